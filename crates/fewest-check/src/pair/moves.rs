//! The moves of one pebble on an empty board, and breadth-first search over them.

use std::collections::VecDeque;

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::Finite;

use crate::move_graph::beside;

/// The distance of a cell that cannot be reached. It is above the cost of any shortest plan for two pebbles.
pub(super) const FAR: u32 = u32::MAX;

pub(super) struct Moves<'a> {
    puzzle: &'a Finite,
    pub(super) budget: &'a Budget,
}

impl<'a> Moves<'a> {
    /// The puzzle's pieces must be pebbles.
    pub(super) fn new(puzzle: &'a Finite, budget: &'a Budget) -> Moves<'a> {
        Moves { puzzle, budget }
    }

    pub(super) fn slots(&self) -> usize {
        self.puzzle.board.slots()
    }

    /// Visits each cell that is one move from `cell`.
    #[inline]
    pub(super) fn around(&self, cell: u32, visit: impl FnMut(u32)) {
        beside(self.puzzle, cell).for_each(visit);
    }

    pub(super) fn degree(&self, cell: u32) -> usize {
        beside(self.puzzle, cell).count()
    }

    /// The distance of every slot from `from`, by routes that do not touch `avoided`.
    pub(super) fn distances(&self, from: u32, avoided: Option<u32>) -> Result<Vec<u32>, Stop> {
        let mut distances = vec![FAR; self.slots()];
        let mut queue = VecDeque::from([from]);
        let mut ticker = self.budget.ticker();
        distances[from as usize] = 0;
        while let Some(cell) = queue.pop_front() {
            ticker.tick()?;
            self.around(cell, |next| {
                if distances[next as usize] == FAR && Some(next) != avoided {
                    distances[next as usize] = distances[cell as usize] + 1;
                    queue.push_back(next);
                }
            });
        }
        Ok(distances)
    }
}
