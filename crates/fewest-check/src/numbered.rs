//! A puzzle on numbered cells, and its size.

use std::sync::Arc;

use fewest_model::puzzle::{Finite, Puzzle, Target};

use super::scope;

/// The puzzle on numbered cells. Where any piece may take any goal, evidence calls them all `piece`.
pub(super) fn finite(puzzle: &Puzzle) -> Option<Arc<Finite>> {
    let finite = puzzle.finite()?;
    let Target::Within(cells) = &finite.pieces[0].goal else { return Some(finite) };
    let is_shared = |list: &[u32]| std::ptr::eq(list, &**cells) || list == &**cells;
    let are_alike = finite.features().are_within(scope::POOLING)
        && finite.pieces.iter().all(|piece| piece.goal.fixed().is_none() && piece.goal.cells().is_some_and(is_shared));
    let is_pooled = are_alike && finite.setting.labels.len() > 1 && cells.len() >= finite.pieces.len();
    Some(if is_pooled { finite.with_one_label(cells).into() } else { finite })
}

/// About how many ways there are to put the pieces on the board.
pub(super) fn arrangements(puzzle: &Finite) -> f64 {
    let cells = puzzle.board.cell_count();
    // A captured piece has one more place, which any number of them share.
    let cells = if puzzle.setting.has_captures() { cells + puzzle.pieces.len() } else { cells };
    let places = puzzle.setting.labels.iter().flat_map(|label| label.pieces.clone().zip(1u32..));
    places
        .map(|(placed, alike)| (cells.saturating_sub(placed).max(1) as f64 / f64::from(alike)).ln())
        .sum::<f64>()
        .exp()
}
