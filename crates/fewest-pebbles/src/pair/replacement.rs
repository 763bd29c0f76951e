//! Replacement paths: the exact distance between the ends of a shortest route without each of its cells.
//!
//! Take a tree of shortest paths from the start that holds the route, and call the *branch* of a vertex
//! the last cell of the route on its tree path. A path that avoids cell i enters a later branch for the
//! first time by some edge, and from there a shortest path to the goal avoids i. That edge leaves
//! either an earlier branch, whose tree paths avoid i, or branch i itself, which is searched again from
//! the earlier ones. The branches are disjoint, so all of those searches together are one.
//!
//! Time O(E log V). Tested against a search for each cell.

use std::collections::VecDeque;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, UNREACHED};

use super::fields::Journey;

/// For each cell of the journey's shortest `route`, the distance without it, or at least `useful` if it is that long.
pub(super) fn lengths_without(
    graph: &impl Adjacency,
    Journey { from, to }: Journey<'_>,
    route: &[u32],
    useful: u32,
    budget: &Budget,
) -> Result<Vec<u32>, Stop> {
    let mut memory = budget.reserve(9 * graph.slots() + 8 * route.len())?;
    let mut ticker = budget.ticker();
    let mut lengths = RangeMinima::new(route.len());
    // Branches count from 1. Vertices that lie on no useful path keep 0.
    let mut branch = vec![0; graph.slots()];
    for (&cell, number) in route.iter().zip(1u32..) {
        branch[cell as usize] = number;
    }
    // Edges into a later branch, as the distance of their far end by that edge, and that end.
    let mut entries: Vec<(u32, u32)> = Vec::new();

    let mut stack = Vec::new();
    for (index, &root) in route.iter().enumerate().rev() {
        let current = index as u32 + 1;
        stack.push((index as u32, root));
        while let Some((depth, vertex)) = stack.pop() {
            ticker.tick()?;
            let room = entries.capacity();
            for next in graph.neighbours(vertex) {
                match branch[next as usize] {
                    0 if from.plain(next) == depth + 1 && depth + 1 + to.plain(next) < useful => {
                        branch[next as usize] = current;
                        stack.push((depth + 1, next));
                    }
                    later if later > current => {
                        if later > current + 1 {
                            lengths.lower(index + 1..later as usize - 1, depth + 1 + to.plain(next));
                        }
                        if next != route[later as usize - 1] {
                            entries.push((depth + 1, next));
                        }
                    }
                    _ => {}
                };
            }
            if entries.capacity() > room {
                memory.grow(8 * (entries.capacity() - room))?;
            }
        }
    }
    let mut lengths = lengths.finish();

    // A breadth-first search whose sources join as their distances come.
    entries.sort_unstable_by_key(|&(depth, _)| depth);
    let mut entries = entries.into_iter().peekable();
    let mut queue: VecDeque<(u32, u32)> = VecDeque::new();
    let mut seen = vec![false; graph.slots()];
    loop {
        let is_due = |&(depth, _): &(u32, u32)| queue.front().is_none_or(|&(next_depth, _)| depth <= next_depth);
        let Some((depth, vertex)) = entries.next_if(is_due).or_else(|| queue.pop_front()) else { break };
        ticker.tick()?;
        if seen[vertex as usize] {
            continue;
        }
        seen[vertex as usize] = true;
        let current = branch[vertex as usize];
        let index = current as usize - 1;
        for next in graph.neighbours(vertex) {
            if branch[next as usize] > current {
                lengths[index] = lengths[index].min(depth + 1 + to.plain(next));
            } else if branch[next as usize] == current && next != route[index] && !seen[next as usize] {
                queue.push_back((depth + 1, next));
            }
        }
    }
    Ok(lengths)
}

/// Numbers that are lowered a range at a time and read once at the end: a segment tree, leaves last.
struct RangeMinima(Vec<u32>);

impl RangeMinima {
    fn new(len: usize) -> RangeMinima {
        RangeMinima(vec![UNREACHED; 2 * len])
    }

    fn lower(&mut self, range: std::ops::Range<usize>, value: u32) {
        let leaves = self.0.len() / 2;
        let mut first = leaves + range.start;
        let mut end = leaves + range.end;
        while first < end {
            if first % 2 == 1 {
                self.0[first] = self.0[first].min(value);
            }
            if end % 2 == 1 {
                self.0[end - 1] = self.0[end - 1].min(value);
            }
            first = first.div_ceil(2);
            end /= 2;
        }
    }

    fn finish(mut self) -> Vec<u32> {
        for node in 2..self.0.len() {
            self.0[node] = self.0[node].min(self.0[node / 2]);
        }
        self.0.drain(..self.0.len() / 2);
        self.0
    }
}
