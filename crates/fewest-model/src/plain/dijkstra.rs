//! Uniform-cost search (Dijkstra, 1959) over whole positions, for moves that cost their lengths, or nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::position::{State, actions_through};
use super::{Outcome, Position, World};

/// The least cost so far, and the state before the last move.
type Reached<C> = (u64, Option<State<C>>);

pub(super) fn search<W: World>(world: &W, enough: u64, budget: &Budget) -> Outcome<W::Cell> {
    let mut bound = 0;
    run(world, enough, budget, &mut bound).unwrap_or_else(|stop| Outcome::Unfinished { bound, stop: Some(stop) })
}

fn run<W: World>(world: &W, enough: u64, budget: &Budget, bound: &mut u64) -> Result<Outcome<W::Cell>, Stop> {
    let start = Position::start(world).state(world);
    let mut reached = FxHashMap::<_, Reached<W::Cell>>::from_iter([(start.clone(), (0, None))]);
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let pieces = world.pieces().len();
    while let Some(Reverse((cost, state))) = queue.pop() {
        if cost > reached[&state].0 {
            continue;
        }
        *bound = cost;
        let mut position = state.clone().position(world);
        ticker.spend(world.goal_work())?;
        if position.misplaced(world) == 0 {
            let way: Vec<_> = std::iter::successors(Some(&state), |state| reached[*state].1.as_ref()).collect();
            let actions = actions_through(world, way.into_iter().rev().skip(1).cloned(), budget)?;
            return Ok(Outcome::Found { cost, bound: cost, actions });
        } else if cost >= enough {
            return Ok(Outcome::Unfinished { bound: cost, stop: None });
        }
        for piece in 0..pieces {
            position.for_each_move(world, piece, budget, |next, _, price| {
                ticker.spend(4 * pieces)?;
                let cost = cost.checked_add(price).ok_or(Stop::Memory)?;
                let next_state = next.state(world);
                if reached.get(&next_state).is_none_or(|known| cost < known.0) {
                    memory.grow(400 + 3 * size_of_val(next.cells()))?;
                    reached.insert(next_state.clone(), (cost, Some(state.clone())));
                    queue.push(Reverse((cost, next_state)));
                }
                Ok::<(), Stop>(())
            })?;
        }
    }
    Ok(Outcome::Exhausted { positions: reached.len() as u64 })
}
