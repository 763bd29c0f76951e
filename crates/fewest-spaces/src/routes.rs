//! The optimal solutions of a start, read off any table of distances by the plain rules.
//!
//! Two solutions differ if they pass through different positions: the ways that one run can take are not told apart.

use std::collections::BTreeMap;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::Step;
use rustc_hash::FxHashMap;

use crate::turns::{Turn, bytes_of, turns_from};

/// The most moves that several listed plans have together. So many are written in a fraction of a second.
pub const MOST_LISTED: usize = 1 << 21;

/// The optimal ways from a puzzle's start.
pub struct Routes<'a, W, F> {
    pub world: &'a W,
    /// The start's distance.
    pub cost: u64,
    /// The distance of a position, which must be known if it lies on an optimal way.
    pub distance: F,
    pub budget: &'a Budget,
}

impl<W: World, F: Fn(&Position<W::Cell>) -> Option<u64>> Routes<'_, W, F> {
    fn best_turns(&self, position: &Position<W::Cell>, left: u64) -> Result<Vec<Turn<W::Cell>>, Stop> {
        let is_best = |next: &Position<W::Cell>, cost: u64| cost <= left && (self.distance)(next) == Some(left - cost);
        turns_from(self.world, position, self.budget, is_best)
    }

    /// Up to `most` of them, by depth-first search. It ends early once they have more than [`MOST_LISTED`] moves.
    pub fn plans(&self, most: usize) -> Result<Vec<Vec<Step<W::Cell>>>, Stop> {
        let start = Turn { steps: Vec::new(), cost: 0, position: Position::start(self.world) };
        let mut memory = self.budget.reserve(0)?;
        let mut listed = 0;
        let mut steps = Vec::new();
        let mut plans = Vec::new();
        // Each turn that is yet to be tried, with its memory, the moves made before it and what was left to pay then.
        let mut waiting = vec![(self.budget.reserve(0)?, start, 0, self.cost)];
        while let Some((_, turn, made, left)) = waiting.pop().filter(|_| plans.len() < most && listed <= MOST_LISTED) {
            steps.truncate(made);
            steps.extend(turn.steps);
            match left - turn.cost {
                0 => {
                    memory.grow(64 + size_of_val(steps.as_slice()))?;
                    listed += steps.len();
                    plans.push(steps.clone());
                }
                left => {
                    for turn in self.best_turns(&turn.position, left)?.into_iter().take(most - plans.len()).rev() {
                        waiting.push((self.budget.reserve(turn.bytes())?, turn, steps.len(), left));
                    }
                }
            }
        }
        Ok(plans)
    }

    /// How many there are.
    pub fn count(&self) -> Result<Int, Stop> {
        let start = Position::start(self.world);
        let bytes = bytes_of(&start);
        // A state alone would not say which car is in which lane.
        let mut layers =
            BTreeMap::from([(self.cost, FxHashMap::from_iter([(start.state(self.world), (start, Int::ONE))]))]);
        while let Some((left, layer)) = layers.pop_last() {
            if left == 0 {
                return Ok(layer.values().fold(Int::ZERO, |sum, (_, ways)| &sum + ways));
            }
            let _memory = self.budget.reserve(2 * bytes * layer.len())?;
            for (position, ways) in layer.into_values() {
                for turn in self.best_turns(&position, left)? {
                    let entry = layers.entry(left - turn.cost).or_default().entry(turn.position.state(self.world));
                    let (_, sum) = entry.or_insert((turn.position, Int::ZERO));
                    *sum = &*sum + &ways;
                }
            }
        }
        Ok(Int::ZERO)
    }
}
