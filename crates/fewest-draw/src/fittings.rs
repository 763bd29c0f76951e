//! What a toy's board has besides cells, as SVG: a tray, walls between cells, and exits.

use std::collections::BTreeSet;

use fewest_model::puzzle::Offset;

use super::geometry::{CELL, Geometry, RIM};
use super::looks::Body;
use super::markup::{put, ring, square};
use super::scene::Scene;
use super::skins::outline;
use super::stage::{Lattice, Stage};

const SIDES: [Offset; 4] = [(0, 1), (1, 0), (-1, 0), (0, -1)];

/// The frame and the floor under the cells.
pub(super) fn tray(scene: &Scene, lattice: &Lattice) -> String {
    let (width, height) = (lattice.width(), lattice.height());
    let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let cells: Vec<Offset> = all.filter(|&(x, y)| !lattice.is_wall(x, y)).map(|(x, y)| (x as i32, y as i32)).collect();
    let [across, down] = [width, height].map(|side| i64::from(side) * CELL + 2 * RIM);
    let stuff = if scene.looks.iter().any(|look| look.body == Body::Block) { "wood" } else { "slate" };
    format!(
        r#"<rect class="tray {stuff}" x="-{RIM}" y="-{RIM}" width="{across}" height="{down}" rx="26"/><path class="bed" transform="translate(50 50)" d="{}"/>"#,
        outline(&cells, [-3; 4], 13)
    )
}

/// All that lies on top of the cells.
pub(super) fn fittings(scene: &Scene, geometry: &Geometry) -> String {
    let mut svg = String::new();
    for (places, label) in &scene.exits {
        let colour = scene.looks[*label as usize].colour;
        let (mut pads, mut arrows) = (String::new(), String::new());
        for &place in places {
            let centre = geometry.mark_centre(place);
            pads += &if let Stage::Graph(_) = scene.stage { ring(centre, 45) } else { square(centre, 46) };
            let way = ways_out(scene, place).next();
            arrows += &[-11, 15].map(|ahead| chevron(centre, way.unwrap_or((1, 0)), ahead, 19)).concat();
        }
        put!(
            svg,
            r#"<path class="exit" fill="{colour}" stroke="{colour}" d="{pads}"/><path class="way" d="{arrows}"/>"#
        );
        let doors = places.iter().filter_map(|&place| Some((place, ways_out(scene, place).next()?)));
        svg += &gates(geometry, doors, *label, scene);
    }
    svg + &home_gate(scene, geometry) + &thin_walls(&scene.stage)
}

/// The directions in which a place borders on the outside of a grid.
fn ways_out(scene: &Scene, place: u32) -> impl Iterator<Item = Offset> {
    SIDES.into_iter().filter(move |&(dx, dy)| {
        let Stage::Lattice(lattice) = &scene.stage else { return false };
        let (width, height) = (lattice.width(), lattice.height());
        let is_inside =
            (place % width).wrapping_add_signed(dx) < width && (place / width).wrapping_add_signed(dy) < height;
        !is_inside && if dx == 0 { height > 1 } else { width > 1 }
    })
}

/// Where one block alone has a goal, and that lies at one edge, the tray has a gate there, as the toys do.
fn home_gate(scene: &Scene, geometry: &Geometry) -> String {
    let mut homing = scene.pieces().iter().filter_map(|piece| Some((piece.label, *piece.goal.fixed()?)));
    let (Some((label, goal)), None, true) = (homing.next(), homing.next(), scene.setting.blocks) else {
        return String::new();
    };
    let motions = scene.setting.rule(label).motions();
    let doors = scene.body(label, goal).flat_map(|place| ways_out(scene, place).map(move |way| (place, way)));
    let doors: Vec<_> = doors.filter(|(_, way)| motions.iter().any(|motion| (motion.dx, motion.dy) == *way)).collect();
    let is_one_gate = scene.goals.shown.len() == 1
        && scene.goals.shown[0].places == 1
        && doors.iter().all(|door| door.1 == doors[0].1);
    gates(geometry, doors.into_iter().filter(|_| is_one_gate), label, scene)
}

/// A piece of the rim in a label's colour beyond each of these places, which pieces never hide.
fn gates(geometry: &Geometry, doors: impl Iterator<Item = (u32, Offset)>, label: u32, scene: &Scene) -> String {
    let (mut bars, mut arrows) = (String::new(), String::new());
    for (place, (dx, dy)) in doors.filter(|_| geometry.has_tray) {
        let [x, y] = geometry.centre(place);
        let [dx, dy] = [dx, dy].map(i64::from);
        let [x, y] = [x + dx * (CELL + RIM + 3) / 2, y + dy * (CELL + RIM + 3) / 2];
        put!(bars, "M{} {}l{} {}", x - dy * CELL / 2, y - dx * CELL / 2, dy * CELL, dx * CELL);
        arrows += &chevron([x, y], (dx as i32, dy as i32), 4, 8);
    }
    if bars.is_empty() {
        return bars;
    }
    let colour = scene.looks[label as usize].colour;
    format!(r#"<path stroke="{colour}" stroke-width="{}" d="{bars}"/><path class="gate" d="{arrows}"/>"#, RIM - 3)
}

/// A `>` whose tip is `ahead` of a point.
pub(super) fn chevron([x, y]: [i64; 2], (dx, dy): Offset, ahead: i64, size: i64) -> String {
    let [dx, dy] = [dx, dy].map(i64::from);
    let (x, y) = (x + dx * (ahead + size / 3), y + dy * (ahead + size / 3));
    let wing = |side: i64| format!("{} {}", x - (dx + side * dy) * size, y - (dy + side * dx) * size);
    format!("M{}L{x} {y}L{}", wing(1), wing(-1))
}

fn thin_walls(stage: &Stage) -> String {
    let Stage::Lattice(Lattice { walls: Some(grid), .. }) = stage else { return String::new() };
    let mut path = String::new();
    for [(x, y), (next_x, next_y)] in grid.thin_walls().map(|sides| sides.map(|side| grid.coordinates(side))) {
        let way = if next_x > x && next_y == y { 'v' } else { 'h' };
        put!(path, "M{} {}{way}{CELL}", i64::from(next_x) * CELL, i64::from(next_y) * CELL);
    }
    if path.is_empty() {
        return path;
    }
    // A cell that is walled in on all sides looks solid, as the hub of a toy's board does.
    let is_shut = |&(x, y): &(u32, u32)| {
        SIDES.iter().all(|&(dx, dy)| grid.shift(grid.index(x, y), dx, dy).is_none()) && grid.contains(grid.index(x, y))
    };
    let beside_walls: BTreeSet<_> = grid.thin_walls().flatten().map(|cell| grid.coordinates(cell)).collect();
    let solid = |(x, y): (u32, u32)| format!("M{} {}h100v100h-100z", i64::from(x) * CELL, i64::from(y) * CELL);
    let shut: String = beside_walls.into_iter().filter(is_shut).map(solid).collect();
    format!(r#"<path class="shut" d="{shut}"/><path class="thin-wall" d="{path}"/>"#)
}
