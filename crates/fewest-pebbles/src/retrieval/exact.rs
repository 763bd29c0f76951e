//! Breadth-first search over the load and a few holes, for a plan below a given cost.
//!
//! It drops a position by the count in [`fetch`](super), made sharper in two ways: a hole that is behind the load must
//! get ahead even for its first use, and each hole is tried as the one that comes to the load first.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Graph, distances};
use rustc_hash::FxHashSet;

pub(super) const MOST_HOLES: usize = 7;
pub(super) const MOST_CELLS: usize = UNUSED as usize;

const UNUSED: u16 = u16::MAX;

/// The load's cell, and then the holes' in rising order.
type Position = [u16; 1 + MOST_HOLES];

pub(super) enum Ending {
    /// A cheapest plan, as the cells from and to which each move goes.
    Found(Vec<(u32, u32)>),
    /// There is none. It took so many positions, and no plan costs less than `bound`.
    Cleared {
        positions: usize,
        bound: u64,
    },
    TooLarge,
}

pub(super) struct Exact<'a> {
    graph: &'a Graph,
    to_goal: &'a [u32],
    start: Position,
    holes: usize,
    /// The distances from each cell on which the load has stood, and nothing for the others.
    from_load: Vec<Vec<u32>>,
    budget: &'a Budget,
    memory: Reservation,
}

impl<'a> Exact<'a> {
    /// `holes` are in rising order, and the load is not on a goal.
    pub(super) fn new(
        graph: &'a Graph,
        to_goal: &'a [u32],
        load: u32,
        holes: &[u32],
        budget: &'a Budget,
    ) -> Result<Exact<'a>, Stop> {
        let mut start = [UNUSED; 1 + MOST_HOLES];
        for (slot, &cell) in start.iter_mut().zip([load].iter().chain(holes)) {
            *slot = cell as u16;
        }
        let from_load = vec![Vec::new(); graph.len()];
        let memory = budget.reserve(24 * graph.len())?;
        Ok(Exact { graph, to_goal, start, holes: holes.len(), from_load, budget, memory })
    }

    /// Looks for a plan of fewer than `enough` moves, among at most `most` positions.
    pub(super) fn search(&mut self, enough: u64, most: usize) -> Result<Ending, Stop> {
        // Each position, with the number of the one before it.
        let mut found = vec![(self.start, 0)];
        let mut seen = FxHashSet::from_iter([self.start]);
        let mut memory = self.budget.reserve(0)?;
        let mut ticker = self.budget.ticker();
        let mut layer = 0..1;
        let mut cost = 0;
        let mut bound = u64::MAX;
        while !layer.is_empty() {
            cost += 1;
            for number in layer.clone() {
                let (position, _) = found[number];
                for (slot, from) in moves(self.graph, &position, self.holes) {
                    ticker.tick()?;
                    let next = after(position, slot, from);
                    let least = cost + self.estimate(&next)?;
                    if least >= enough {
                        bound = bound.min(least);
                    } else if seen.insert(next) {
                        found.push((next, number));
                        if least == cost {
                            return Ok(Ending::Found(trace(&found)));
                        }
                    }
                }
                if found.len() > most {
                    return Ok(Ending::TooLarge);
                }
                if number % 1024 == 0 {
                    memory.resize(64 * found.len())?;
                }
            }
            layer = layer.end..found.len();
        }
        Ok(Ending::Cleared { positions: found.len(), bound })
    }

    /// A lower bound, which is 0 exactly at a goal.
    fn estimate(&mut self, position: &Position) -> Result<u64, Stop> {
        let load = usize::from(position[0]);
        let holes = &position[1..=self.holes];
        let distance = u64::from(self.to_goal[load]);
        if distance == 0 {
            return Ok(0);
        }
        if self.from_load[load].is_empty() {
            self.memory.grow(4 * self.graph.len())?;
            self.from_load[load] = distances(self.graph, [load as u32], self.budget)?;
        }
        let saves = |hole: &u16| (distance + 1).saturating_sub(self.to_goal[usize::from(*hole)].into()).min(2);
        let saved: u64 = holes.iter().map(saves).sum();
        let if_first = |hole: &u16| {
            let approach = u64::from(self.from_load[load][usize::from(*hole)]) - 1;
            approach + (2 * (distance - 1)).saturating_sub(saved - saves(hole))
        };
        Ok(distance + holes.iter().map(if_first).min().unwrap_or(0))
    }
}

/// Each hole's slot, with each cell from which a piece can go into it.
fn moves(graph: &Graph, position: &Position, holes: usize) -> impl Iterator<Item = (usize, u16)> {
    let beside = move |slot: usize| graph.adjacent(position[slot].into()).iter().map(move |&from| (slot, from as u16));
    (1..=holes).flat_map(beside).filter(|(_, from)| !position[1..].contains(from))
}

fn after(mut position: Position, slot: usize, from: u16) -> Position {
    if position[0] == from {
        position[0] = position[slot];
    }
    position[slot] = from;
    position[1..].sort_unstable();
    position
}

/// The moves to the last position. Each fills a hole of the position before it, and makes another.
fn trace(found: &[(Position, usize)]) -> Vec<(u32, u32)> {
    let only_in = |one: &Position, other: &Position| {
        u32::from(*one[1..].iter().find(|hole| !other[1..].contains(hole)).expect("a move changes one hole"))
    };
    let mut moves = Vec::new();
    let mut number = found.len() - 1;
    while number > 0 {
        let (after, earlier) = &found[number];
        let (before, _) = &found[*earlier];
        moves.push((only_in(after, before), only_in(before, after)));
        number = *earlier;
    }
    moves.reverse();
    moves
}
