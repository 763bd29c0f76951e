//! What a toy's board has besides cells, as SVG: a tray, walls between cells, and exits.

use std::collections::BTreeSet;

use fewest_model::puzzle::Offset;

use super::geometry::{CELL, Geometry, RIM};
use super::looks::Body;
use super::markup::{put, ring};
use super::scene::Scene;
use super::skins::outline;
use super::stage::{Lattice, Stage};

const SIDES: [Offset; 4] = [(0, 1), (1, 0), (-1, 0), (0, -1)];

/// The frame and the floor under the cells.
pub(super) fn tray(scene: &Scene, lattice: &Lattice) -> String {
    let open = lattice.squares().filter(|&(x, y)| !lattice.is_wall(x, y));
    let cells: Vec<Offset> = open.map(|(x, y)| (x as i32, y as i32)).collect();
    let [across, down] = [lattice.width(), lattice.height()].map(|side| i64::from(side) * CELL + 2 * RIM);
    let material = if scene.looks.iter().any(|look| look.body == Body::Block) { "wood" } else { "slate" };
    format!(
        r#"<rect class="tray {material}" x="-{RIM}" y="-{RIM}" width="{across}" height="{down}" rx="26"/><path class="bed" transform="translate(50 50)" d="{}"/>"#,
        outline(&cells, [-3; 4], 13)
    )
}

/// All that lies on top of the cells.
pub(super) fn fittings(scene: &Scene, geometry: &Geometry) -> String {
    let mut svg = String::new();
    for (places, label) in &scene.exits {
        let colour = scene.looks[*label as usize].colour;
        let mut pads = String::new();
        let mut arrows = String::new();
        for &place in places {
            let centre = geometry.mark_centre(place);
            pads += &if let Stage::Graph(_) = scene.stage { ring(centre, 45) } else { geometry.pad(place, 46) };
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
        let width = lattice.width();
        let height = lattice.height();
        let next_x = (place % width).wrapping_add_signed(dx);
        let next_y = (place / width).wrapping_add_signed(dy);
        let is_outside = next_x >= width || next_y >= height;
        // A single row or column is left only by its ends.
        let length_that_way = if dx == 0 { height } else { width };
        is_outside && length_that_way > 1
    })
}

/// Where one block alone has a goal, and that lies at one edge, the tray has a gate there, as the toys do.
fn home_gate(scene: &Scene, geometry: &Geometry) -> String {
    let has_one_goal = scene.goals.shown.len() == 1 && scene.goals.shown[0].places == 1;
    if !scene.setting.blocks || !has_one_goal {
        return String::new();
    }
    let goals: Vec<(u32, u32)> =
        scene.pieces().iter().filter_map(|piece| Some((piece.label, *piece.goal.fixed()?))).collect();
    let [(label, goal)] = goals[..] else { return String::new() };
    let motions = scene.setting.rule(label).motions();
    let can_go = |way: &Offset| motions.iter().any(|motion| (motion.dx, motion.dy) == *way);
    let mut doors = Vec::new();
    for place in scene.body(label, goal) {
        doors.extend(ways_out(scene, place).filter(can_go).map(|way| (place, way)));
    }
    let is_at_one_edge = doors.windows(2).all(|pair| pair[0].1 == pair[1].1);
    if is_at_one_edge { gates(geometry, doors.into_iter(), label, scene) } else { String::new() }
}

/// A piece of the rim in a label's colour beyond each of these places, which pieces never hide.
fn gates(geometry: &Geometry, doors: impl Iterator<Item = (u32, Offset)>, label: u32, scene: &Scene) -> String {
    if !geometry.has_tray {
        return String::new();
    }
    let mut bars = String::new();
    let mut arrows = String::new();
    for (place, (dx, dy)) in doors {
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
    let reach = ahead + size / 3;
    let [x, y] = [x + dx * reach, y + dy * reach];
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
