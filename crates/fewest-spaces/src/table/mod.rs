//! The table of distances: every placement from which the goal can be reached, with the cost from there.
//!
//! It serves exploring from the goal, generating, and batches of puzzles that differ only in their starts.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::Finite;
use fewest_search::Extent;

use crate::free_moves::openings;
use crate::general::{General, Phase};
use crate::map::reporting_in;
use crate::searches::PuzzleSpace;

/// A placement from which the goal can be reached.
#[derive(Clone, Copy)]
pub struct Start {
    pub number: u32,
    pub distance: u64,
}

pub struct Table {
    space: General,
    states: fewest_search::Table,
}

impl Table {
    /// The general space must take the puzzle. A limit that comes once the work has begun leaves a part of the table.
    pub fn new(puzzle: Arc<Finite>, extent: Extent, threads: usize, budget: &Budget) -> Result<Table, Stop> {
        let budget = &reporting_in(puzzle.setting.count, budget);
        let space = General::blind(puzzle, budget)?;
        let states = fewest_search::Table::new(&mut space.copies(threads, budget)?, extent, budget)?;
        Ok(Table { space, states })
    }

    pub fn puzzle(&self) -> &Finite {
        self.space.puzzle()
    }

    /// Every state up to this distance is in the table. `None` if not even the goals are.
    pub fn known(&self) -> Option<u64> {
        self.states.known
    }

    /// Whether the goal can be reached from no other state.
    pub fn is_complete(&self) -> bool {
        self.states.is_complete
    }

    pub fn stopped(&self) -> Option<Stop> {
        self.states.stopped
    }

    /// The states in it, of which a placement has one for each turn.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        8 * self.puzzle().board.slots() + self.states.bytes()
    }

    /// Each known distance that has a placement, with those placements. They are before the first turn.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = (u64, impl Iterator<Item = u32>)> {
        let keys = &self.space.keys;
        let has_phases = !self.puzzle().setting.alternate.is_empty() || self.puzzle().has_counters();
        let is_start = move |&number: &u32| {
            !has_phases || {
                let key = self.states.key(number);
                keys.phase(&key) == Phase::default()
                    && keys.poses(&key).enumerate().all(|(piece, pose)| keys.is_fresh(piece, pose))
            }
        };
        let layers = self.states.layers().filter(move |(_, numbers)| numbers.clone().any(|number| is_start(&number)));
        layers.map(move |(distance, numbers)| (distance, numbers.filter(is_start)))
    }

    /// The placements of all layers, the nearest first.
    pub fn starts(&self) -> impl Iterator<Item = Start> {
        self.layers().flat_map(|(distance, numbers)| numbers.map(move |number| Start { number, distance }))
    }

    /// By number: whether the state has only one optimal solution.
    pub fn unique(&self, budget: &Budget) -> Result<Vec<bool>, Stop> {
        self.states.unique(&mut self.space.copies(1, budget)?, budget)
    }

    /// The cell of each piece.
    pub fn cells(&self, number: u32) -> Vec<u32> {
        let keys = &self.space.keys;
        keys.poses(&self.states.key(number)).map(|pose| keys.cell_of(pose)).collect()
    }

    /// The distance of a position between two turns, unless that is beyond what is known. Cars must be in their lanes.
    pub fn distance(&self, position: &Position<u32>) -> Option<u64> {
        self.states.distance(&self.space.keys.of_position(position))
    }

    /// The same for the puzzle's own start.
    pub fn distance_of_start(&self, budget: &Budget) -> Result<Option<u64>, Stop> {
        Ok(openings(self.puzzle(), budget)?.iter().filter_map(|opening| self.distance(&opening.position)).min())
    }

    /// The same by its parts: `barred` is the cell of the piece that may not take the turn.
    pub fn distance_of(&self, cells: &[u32], turn: usize, barred: Option<u32>) -> Option<u64> {
        self.states.distance(&self.space.keys.pack(cells, Phase { turn, barred, is_opening: false }))
    }

    /// Whether the table would have these cells if the goal could be reached from them.
    pub fn covers(&self, cells: &[u32]) -> bool {
        self.is_complete() && (0..cells.len()).all(|piece| self.space.keys.is_in_lane(piece, cells[piece]))
    }
}
