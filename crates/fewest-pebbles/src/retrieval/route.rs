//! A* over the load's own moves, each of which first fetches a hole while the load stands still.
//!
//! With one hole every plan has that form, and the hole is always where the load last stood. So there is a position for
//! each edge and direction, and the route is exact. With more, only the cheapest few positions for each cell of the
//! load are followed, and only holes near the load's way are tried.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Flood, Graph};
use fewest_base::work::Work;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::beam::mixed;

/// The most holes that are tried for one move, and how much further than the nearest they may be.
const MOST_CHOICES: usize = 3;
const MOST_FURTHER: u32 = 2;

/// The load's move, and where the hole that it goes into comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Advance {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) hole: u32,
}

/// How widely to look.
#[derive(Clone, Copy)]
pub(super) enum Breadth {
    /// As if each step to come took three moves. That is the least with one hole, and a quick guess with more.
    Direct,
    /// So many positions for each cell of the load.
    Kept(usize),
}

/// A position, by the last advance and the position before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    advance: Advance,
    parent: usize,
    cost: u64,
    /// Of the changes to the set of holes. With one hole it is equal only for equal sets.
    hash: u64,
}

pub(super) struct Router<'a> {
    graph: &'a Graph,
    to_goal: &'a [u32],
    budget: &'a Budget,
    flood: Flood<'a>,
    is_hole: Vec<bool>,
}

impl<'a> Router<'a> {
    pub(super) fn new(graph: &'a Graph, to_goal: &'a [u32], budget: &'a Budget) -> Router<'a> {
        let flood = Flood::new(graph, budget);
        let is_hole = vec![false; graph.len()];
        Router { graph, to_goal, budget, flood, is_hole }
    }

    pub(super) fn work(&self) -> Work {
        10 * self.flood.visited
    }

    /// A route to a goal in fewer than `enough` moves. After an error the router is of no more use.
    pub(super) fn route(
        &mut self,
        load: u32,
        holes: &[u32],
        breadth: Breadth,
        enough: u64,
    ) -> Result<Option<Vec<Advance>>, Stop> {
        let width = match breadth {
            Breadth::Direct if holes.len() == 1 => usize::MAX,
            Breadth::Direct => MOST_CHOICES,
            Breadth::Kept(width) => width,
        };
        // The first advance changes nothing.
        let first = Node { advance: Advance { from: holes[0], to: load, hole: holes[0] }, parent: 0, cost: 0, hash: 0 };
        let mut queue = BinaryHeap::from([Reverse((0, 0, first))]);
        let mut seen = FxHashSet::default();
        let mut nodes = Vec::<Node>::new();
        let mut all_holes = holes.to_vec();
        let mut kept = vec![0; self.graph.len()];
        let mut memory = self.budget.reserve(0)?;
        let mut ticker = self.budget.ticker();
        while let Some(Reverse((_, _, node))) = queue.pop() {
            let Advance { from, to: load, hole } = node.advance;
            let number = nodes.len();
            ticker.spend(1 + holes.len() / 8)?;
            if kept[load as usize] == width || !seen.insert((load, node.hash)) {
                continue;
            }
            kept[load as usize] += 1;
            nodes.push(node);
            if self.to_goal[load as usize] == 0 {
                let numbers = std::iter::successors(Some(number), |&number| Some(nodes[number].parent));
                let mut advances: Vec<Advance> =
                    numbers.take_while(|&number| number > 0).map(|number| nodes[number].advance).collect();
                advances.reverse();
                return Ok(Some(advances));
            }
            if number > 0 {
                all_holes.extend_from_within(node.parent * holes.len()..(node.parent + 1) * holes.len());
            }
            memory.resize(4 * all_holes.len() + 96 * nodes.len() + 56 * queue.len())?;
            let holes_now = &mut all_holes[number * holes.len()..];
            for cell in holes_now.iter_mut().filter(|cell| **cell == hole) {
                *cell = from;
            }

            for &cell in holes_now.iter() {
                self.is_hole[cell as usize] = true;
            }
            for &to in self.graph.adjacent(load).iter().filter(|&&to| kept[to as usize] < width) {
                for (hole, moves) in self.holes_for(load, to, holes_now.len())? {
                    let cost = node.cost + u64::from(moves) + 1;
                    let hash = node.hash ^ mixed(hole.into()) ^ mixed(load.into());
                    let child = Node { advance: Advance { from: load, to, hole }, parent: number, cost, hash };
                    let [left, behind] = [to, load].map(|cell| u64::from(self.to_goal[cell as usize]));
                    let least = cost + left + 2 * left.saturating_sub(holes.len() as u64);
                    let rank = match breadth {
                        // The hole that the load leaves has up to two moves less to make if it is not behind.
                        Breadth::Direct => cost + 3 * left - (left + 1 - behind),
                        Breadth::Kept(_) => least,
                    };
                    if least < enough {
                        queue.push(Reverse((rank, left, child)));
                    }
                }
            }
            for &cell in holes_now.iter() {
                self.is_hole[cell as usize] = false;
            }
        }
        Ok(None)
    }

    /// The holes that are worth bringing to `to`, of `count` in all, each with the moves that this takes.
    fn holes_for(&mut self, load: u32, to: u32, count: usize) -> Result<SmallVec<[(u32, u32); MOST_CHOICES]>, Stop> {
        let mut found = SmallVec::<[(u32, u32); MOST_CHOICES]>::new();
        let is_enough = |vertex: u32, depth: u32| {
            if found.first().is_some_and(|&(_, least)| depth > least + MOST_FURTHER) {
                return true;
            }
            if self.is_hole[vertex as usize] {
                found.push((vertex, depth));
            }
            found.len() == count.min(MOST_CHOICES) || (depth == 0 && !found.is_empty())
        };
        self.flood.search(&[to], |vertex| vertex != load, is_enough)?;
        Ok(found)
    }
}
