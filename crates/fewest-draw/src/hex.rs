//! A board on which each cell has six neighbours. A column is half a cell wide, and every other place is no cell.

use super::geometry::{CELL, ruler_size};
use super::markup::put;
use super::stage::Lattice;

/// From the middle of one row to that of the next, so that all six neighbours are a cell away.
pub(super) const ROW: i64 = 87;
/// The room that the corners of the outer cells, and a rim around them, take beyond a square's.
pub(super) const OVERHANG: i64 = 16;

/// `board.js` of the player and `lattice.js` of the playground place cells alike.
pub(super) fn centre(x: u32, y: u32) -> [i64; 2] {
    [(i64::from(x) + 1) * CELL / 2, i64::from(y) * ROW + CELL / 2]
}

/// The width and the height that the cells take.
pub(super) fn size(lattice: &Lattice) -> [i64; 2] {
    centre(lattice.width() - 1, lattice.height() - 1).map(|part| part + CELL / 2)
}

/// A hexagon that stands on a corner and reaches `r` to each side, as part of a path.
pub(super) fn hexagon([x, y]: [i64; 2], r: i64) -> String {
    let rise = (r * 58 + 50) / 100;
    let side = 2 * rise;
    format!("M{x} {}l{r} {rise}v{side}l-{r} {rise}l-{r}-{rise}v-{side}z", y - side)
}

/// A dot on each cell and a line to each neighbour, as a path. A broad stroke makes that a board with smooth edges.
pub(super) fn links(lattice: &Lattice) -> String {
    let is_cell = |x: u32, y: u32| x < lattice.width() && y < lattice.height() && !lattice.is_wall(x, y);
    let mut path = String::new();
    for (x, y) in lattice.squares().filter(|&(x, y)| is_cell(x, y)) {
        let [from_x, from_y] = centre(x, y);
        for (next_x, next_y) in [(x, y), (x + 2, y), (x + 1, y + 1), (x.wrapping_sub(1), y + 1)] {
            if is_cell(next_x, next_y) {
                let [to_x, to_y] = centre(next_x, next_y);
                put!(path, "M{from_x} {from_y}L{to_x} {to_y}");
            }
        }
    }
    path
}

/// The names of the columns below the board, and those of the rows to its left.
pub(super) fn rulers(lattice: &Lattice) -> String {
    let text_size = ruler_size(lattice);
    let [_, height] = size(lattice);
    let mut svg = format!(r#"<g class="ruler" font-size="{text_size}" text-anchor="middle">"#);
    for (name, column) in lattice.columns.iter().flatten().zip(0..) {
        let [x, _] = centre(column, 0);
        put!(svg, r#"<text x="{x}" y="{}">{name}</text>"#, height + OVERHANG + 6 + text_size);
    }
    for (name, row) in lattice.rows.iter().flatten().zip(0..) {
        let [_, y] = centre(0, row);
        put!(svg, r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#, -OVERHANG - 10, y + text_size / 3);
    }
    svg + "</g>"
}
