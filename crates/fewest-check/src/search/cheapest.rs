//! A* for a plan below a bound on a graph or with stops, by the plain rules.
//!
//! What a position must still cost is at least the sum of its pieces' distances to their nearest goals, by way of
//! their stops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Budget;
use fewest_model::plain::Position;
use fewest_model::puzzle::{Finite, Piece};
use rustc_hash::FxHashMap;

use super::ending::Ending;
use crate::finding::Doubt;
use crate::fleet::{Goals, NO_POTENTIAL, Names};

/// The positions that are worth storing: some twenty seconds, and about 2 GiB.
const MOST: usize = 8_000_000;

pub(super) fn search(puzzle: &Finite, bound: u64, budget: &Budget) -> Result<Ending, Doubt> {
    let board = Names::new(puzzle, budget)?;
    let goals = Goals::new(&board, &[], budget)?;
    let Some(starts) = goals.of_starts(budget)? else { return Ok(Ending::Cleared(0)) };
    let first = starts.into_iter().map(|left| left as u128).sum::<u128>();
    if first >= bound.into() {
        return Ok(Ending::Cleared(0));
    }
    let labels = 0..puzzle.setting.labels.len() as u32;
    let poses: usize = labels.clone().map(|label| board.poses(label)).sum::<Result<_, _>>()?;
    let mut memory = budget.reserve(poses.saturating_mul(8))?;
    let left = labels.map(|label| goals.potentials(label, budget)).collect::<Result<Vec<_>, _>>()?;

    // A position is known by its cost so far plus what is left.
    let start = Position::start(puzzle).state(puzzle);
    let mut least = FxHashMap::from_iter([(start.clone(), first)]);
    let mut ticker = budget.ticker();
    let mut queue = BinaryHeap::from([(Reverse(first), 0, start)]);
    while let Some((Reverse(total), _, state)) = queue.pop() {
        if total > least[&state] {
            continue;
        } else if least.len() > MOST {
            return Ok(Ending::TooLarge);
        }
        let mut position = state.position(puzzle);
        if position.misplaced(puzzle) == 0 {
            return Ok(total.try_into().map_or(Ending::TooLarge, Ending::Found));
        }
        for (piece, &Piece { label, .. }) in puzzle.pieces.iter().enumerate() {
            let left = &left[label as usize];
            let from = board.pose(&position, piece);
            position.for_each_move(puzzle, piece, budget, |next, _, price| {
                ticker.tick()?;
                let after = left[board.pose(next, piece) as usize];
                let total = total + u128::from(price) + after as u128 - left[from as usize] as u128;
                if after != NO_POTENTIAL && (total < bound.into() || bound == u64::MAX) {
                    let state = next.state(puzzle);
                    if least.get(&state).is_none_or(|&known| total < known) {
                        memory.grow(200 + 2 * size_of_val(next.cells()))?;
                        least.insert(state.clone(), total);
                        queue.push((Reverse(total), least.len(), state));
                    }
                }
                Ok::<(), Doubt>(())
            })?;
        }
    }
    Ok(Ending::Cleared(least.len() as u64))
}
