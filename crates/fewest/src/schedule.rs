//! A plan's moves side by side in time, each as early as the order of moves on its cells allows.
//!
//! A piece may enter a cell in the step in which another leaves it. Moves that share a step depend only on
//! earlier moves of the plan, so no two pieces exchange cells and no full cycle turns.

use rustc_hash::FxHashMap;

use crate::puzzle::{Finite, Step};

/// A move's piece, as an index into the puzzle's pieces, and its time step, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) piece: u32,
    pub(crate) time: u32,
}

/// A slot for each move of a legal plan of leaps, in the plan's order. `None` if a move starts on an empty cell.
pub(crate) fn schedule(puzzle: &Finite, steps: &[Step]) -> Option<Vec<Slot>> {
    // For an occupied cell, its piece and when that came; for any other that was used, when it was left.
    let mut occupied: FxHashMap<u32, Slot> =
        puzzle.pieces.iter().zip(0..).map(|(own, piece)| (own.start, Slot { piece, time: 0 })).collect();
    let mut left = FxHashMap::<u32, u32>::default();
    let place = |step: &Step| {
        let came = occupied.remove(&step.from)?;
        let slot = Slot { piece: came.piece, time: (came.time + 1).max(left.get(&step.to).copied().unwrap_or(0)) };
        left.insert(step.from, slot.time);
        occupied.insert(step.to, slot);
        Some(slot)
    };
    steps.iter().map(place).collect()
}
