//! A puzzle on numbered cells, and its size.

use std::sync::Arc;

use crate::puzzle::{Finite, Puzzle};

/// The puzzle on numbered cells, as the methods for finite boards are given it.
pub(super) fn finite(puzzle: &Puzzle) -> Option<Arc<Finite>> {
    puzzle.finite().map(|finite| finite.pooled().map_or(finite, Arc::new))
}

pub(super) fn arrangements(puzzle: &Finite) -> f64 {
    let cells = puzzle.board.cell_count();
    let places = puzzle.setting.labels.iter().flat_map(|label| label.pieces.clone().zip(1u32..));
    places.map(|(placed, alike)| ((cells - placed) as f64 / f64::from(alike)).ln()).sum::<f64>().exp()
}
