//! The optimal solutions of a start, read off any table of distances by the plain rules.
//!
//! Two solutions differ if they pass through different positions: the ways that one run can take are not told apart.

use std::collections::BTreeMap;
use std::hash::Hash;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::Step;
use rustc_hash::{FxHashMap, FxHashSet};

use super::space::turns;

/// The most moves that several listed plans have together. So many are written in a fraction of a second.
pub const MOST_LISTED: usize = 1 << 21;

/// One move, or one whole run.
pub struct Turn<C> {
    pub steps: Vec<Step<C>>,
    pub cost: u64,
    /// Its runner is set only if that piece may not take the next turn.
    pub position: Position<C>,
}

impl<C: Clone + Ord + Hash> Turn<C> {
    /// About the memory that it holds.
    fn bytes(&self) -> usize {
        bytes_of(&self.position) + self.steps.capacity() * size_of::<Step<C>>()
    }
}

/// About the memory that a position holds, with its place in a set.
fn bytes_of<C: Clone + Ord + Hash>(position: &Position<C>) -> usize {
    200 + 8 * size_of_val(position.cells())
}

/// A position that one piece's moves lead to, the one that it came from, and the move.
type Via<C> = (Position<C>, Option<usize>, Step<C>);

/// The turns that lead to a wanted position, one for each position and cost. A piece with too many moves is a lack of memory.
pub fn turns_from<W: World>(
    world: &W,
    position: &Position<W::Cell>,
    budget: &Budget,
    is_wanted: impl Fn(&Position<W::Cell>, u64) -> bool,
) -> Result<Vec<Turn<W::Cell>>, Stop> {
    let (setting, has_turns, mut ticker) = (world.setting(), turns(world) > 1, budget.ticker());
    let (mut found, mut seen, mut first) = (Vec::new(), FxHashSet::default(), position.clone());
    let (barred, mut found_bytes) = (first.runner.take(), 0);
    for piece in (0..world.pieces().len()).filter(|&piece| Some(piece) != barred) {
        let (mut run, mut reached, mut via) = (Vec::<Via<W::Cell>>::new(), FxHashSet::default(), None::<usize>);
        loop {
            let mut later = via.map(|via| run[via].0.clone());
            let from = later.as_mut().unwrap_or(&mut first);
            let cell = from.cells()[piece].clone();
            let is_listed = from.for_each_move(world, piece, budget, |next, to, price| {
                ticker.spend(world.pieces().len())?;
                let step = Step { label: world.pieces()[piece].label, from: cell.clone(), to: to.clone() };
                if setting.count.joins_runs() {
                    if !reached.insert((next.cells()[piece].clone(), next.counters(piece))) {
                        return Ok(());
                    }
                    run.push((next.clone(), via, step.clone()));
                }
                let (mut position, cost) = (next.clone(), price.max(1));
                position.runner =
                    next.runner.filter(|_| has_turns && setting.alternate[next.turn] == world.side_of(piece));
                position.turn *= usize::from(has_turns);
                if is_wanted(&position, cost) && seen.insert((position.state(world), cost)) {
                    let before = std::iter::successors(via, |&via| run[via].1).map(|via| run[via].2.clone());
                    let mut steps: Vec<_> = std::iter::once(step).chain(before).collect();
                    steps.reverse();
                    ticker.spend(steps.len())?;
                    let turn = Turn { steps, cost, position };
                    found_bytes += turn.bytes();
                    found.push(turn);
                }
                Ok::<(), Stop>(())
            })?;
            if !is_listed
                || run.len().saturating_mul(bytes_of(position)).saturating_add(found_bytes) > budget.memory_left()
            {
                return Err(Stop::Memory);
            }
            via = Some(via.map_or(0, |via| via + 1)).filter(|&via| via < run.len());
            if via.is_none() {
                break;
            }
        }
    }
    Ok(found)
}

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
        let (mut memory, mut listed) = (self.budget.reserve(0)?, 0);
        let (mut steps, mut plans) = (Vec::new(), Vec::new());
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
