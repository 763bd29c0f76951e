//! The optimal solutions of a start, read off any table of distances by the plain rules.
//!
//! Two solutions differ if they pass through different positions: the ways that one run can take are not told apart,
//! and nor are the walks between two pushes where only those count.

use std::collections::BTreeMap;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::Action;
use rustc_hash::FxHashMap;

use crate::free_moves::{finish, openings, paid_turns_from};
use crate::turns::{Turn, bytes_of};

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
        paid_turns_from(self.world, position, self.budget, is_best)
    }

    fn best_openings(&self) -> Result<Vec<Turn<W::Cell>>, Stop> {
        let mut found = openings(self.world, self.budget)?;
        found.retain(|opening| (self.distance)(&opening.position) == Some(self.cost));
        Ok(found)
    }

    /// Up to `most` of them, by depth-first search. It ends early once they have more than [`MOST_LISTED`] moves.
    pub fn plans(&self, most: usize) -> Result<Vec<Vec<Action<W::Cell>>>, Stop> {
        let mut memory = self.budget.reserve(0)?;
        let mut listed = 0;
        let mut actions = Vec::new();
        let mut plans = Vec::new();
        // Each turn that is yet to be tried, with its memory, the moves made before it and what was left to pay then.
        let mut waiting = Vec::new();
        for opening in self.best_openings()?.into_iter().take(most).rev() {
            waiting.push((self.budget.reserve(opening.bytes())?, opening, 0, self.cost));
        }
        while let Some((_, turn, made, left)) = waiting.pop().filter(|_| plans.len() < most && listed <= MOST_LISTED) {
            actions.truncate(made);
            actions.extend(turn.actions);
            match left - turn.cost {
                0 => {
                    actions.extend(finish(self.world, &turn.position, self.budget)?.expect("its distance is 0"));
                    memory.grow(64 + size_of_val(actions.as_slice()))?;
                    listed += actions.len();
                    plans.push(actions.clone());
                }
                left => {
                    for turn in self.best_turns(&turn.position, left)?.into_iter().take(most - plans.len()).rev() {
                        waiting.push((self.budget.reserve(turn.bytes())?, turn, actions.len(), left));
                    }
                }
            }
        }
        Ok(plans)
    }

    /// How many there are.
    pub fn count(&self) -> Result<Int, Stop> {
        let bytes = bytes_of(&Position::start(self.world));
        // A state alone would not say which car is in which lane.
        let first =
            self.best_openings()?.into_iter().map(|turn| (turn.position.state(self.world), (turn.position, Int::ONE)));
        let mut layers = BTreeMap::from([(self.cost, FxHashMap::from_iter(first))]);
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
