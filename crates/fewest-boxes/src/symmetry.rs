//! The turns and reflections that leave a level as it is, but for the walker's start.
//!
//! Positions that they map onto each other are equally far from the goal, and from the nearest image of the start.

use crate::floor::{Cell, Floor};

/// By place: its image.
pub type Symmetry = Vec<Cell>;

/// The identity comes first.
pub fn symmetries(floor: &Floor) -> Vec<Symmetry> {
    let (width, height) = (floor.width, floor.height);
    let image = |kind: u8, cell: Cell| {
        let (x, y) = (usize::from(cell) % width, usize::from(cell) / width);
        let x = if kind & 1 == 0 { x } else { width - 1 - x };
        let y = if kind & 2 == 0 { y } else { height - 1 - y };
        (if kind & 4 == 0 { y * width + x } else { x * width + y }) as Cell
    };
    let keeps_level = |&kind: &u8| {
        let keeps = |cells: &[Cell]| cells.iter().all(|&cell| cells.binary_search(&image(kind, cell)).is_ok());
        kind == 0
            || [&floor.boxes, &floor.targets, &floor.cells, &floor.parking, &floor.ends]
                .iter()
                .all(|cells| keeps(cells))
    };
    let kinds = if width == height { 0..8 } else { 0..4 };
    kinds.filter(keeps_level).map(|kind| (0..floor.places() as Cell).map(|cell| image(kind, cell)).collect()).collect()
}
