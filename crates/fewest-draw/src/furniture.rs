//! The boards of pegs, of crates and of hexagons, as SVG.

use fewest_base::error::Error;

use super::geometry::{CELL, Geometry};
use super::hex::{self, hexagon};
use super::looks::{Body, Colour};
use super::markup::{put, ring};
use super::roles::Role;
use super::scene::Scene;
use super::stage::{Lattice, too_large};

/// The most cells that are drawn one by one. Each takes about 100 bytes.
const MOST_CELLS: usize = 250_000;
/// The colour of targets where all crates are alike, which stands out from theirs.
const TARGET: Colour = Colour([0x2f, 0xae, 0x66]);

/// The cells, unless they are plain squares.
pub(super) fn cells(scene: &Scene, lattice: &Lattice, geometry: &Geometry) -> Result<Option<String>, Error> {
    let is_small = scene.stage.cell_count() <= MOST_CELLS;
    if lattice.is_hex && !is_small {
        return Err(too_large(format!("a picture holds a hexagonal board of {MOST_CELLS} cells")));
    }
    let each = |shape: &dyn Fn([i64; 2]) -> String| -> String {
        let cells = lattice.squares().filter(|&(x, y)| !lattice.is_wall(x, y));
        cells.map(|(x, y)| shape(geometry.centre(y * lattice.width() + x))).collect()
    };
    if scene.has(Role::Peg) && is_small {
        let whole_cell = |[x, y]: [i64; 2]| format!("M{} {}h{CELL}v{CELL}h-{CELL}z", x - CELL / 2, y - CELL / 2);
        let slab = if lattice.is_hex { hex::links(lattice) } else { each(&whole_cell) };
        // The stroke makes the rim, unless a tray does.
        let stroke = if lattice.is_hex {
            CELL + 2 * hex::OVERHANG
        } else if geometry.has_tray {
            2
        } else {
            22
        };
        let holes = each(&|centre| ring(centre, 17));
        let slab = format!(r#"<path class="pegboard" stroke-width="{stroke}" d="{slab}"/>"#);
        return Ok(Some(format!(r#"{slab}<path class="hole" d="{holes}"/>"#)));
    }
    Ok(lattice.is_hex.then(|| format!(r#"<path class="cell" d="{}"/>"#, each(&|centre| hexagon(centre, 48)))))
}

/// Whether the goals of a label's pieces are painted on the floor, and so need no other mark.
pub(super) fn has_targets(scene: &Scene, label: u32) -> bool {
    scene.looks[label as usize].body == Body::Role(Role::Crate) && scene.goals.all == 1
}

/// The cells to which crates must be pushed. Each has a frame that a crate on it does not hide.
pub(super) fn targets(scene: &Scene, geometry: &Geometry) -> String {
    let mut svg = String::new();
    for pieces in scene.pieces().chunk_by(|one, next| one.label == next.label) {
        let label = pieces[0].label;
        let goals = pieces.iter().filter_map(|piece| piece.goal.fixed());
        if !has_targets(scene, label) || goals.clone().next().is_none() {
            continue;
        }
        let look = &scene.looks[label as usize];
        let colour = if look.text.is_empty() { TARGET } else { look.colour };
        let frames: String = goals.clone().map(|&place| geometry.pad(place, 46)).collect();
        let spots: String = goals.map(|&place| ring(geometry.centre(place), 13)).collect();
        put!(svg, r#"<path class="crate-target" fill="{colour}" stroke="{colour}" d="{frames}"/>"#);
        put!(svg, r#"<path fill="{colour}" d="{spots}"/>"#);
    }
    svg
}
