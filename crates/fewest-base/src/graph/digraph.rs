//! A directed graph whose arcs have lengths, and Dijkstra's algorithm on it.

use super::Graph;
use super::queue::Queue;
use crate::budget::{Budget, Stop};

/// The distance of a vertex from which no path leads to a goal.
pub const NO_WAY: i64 = i64::MAX;

/// Its tail, its head and its length.
pub type WeightedArc = (u32, u32, u64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Digraph {
    successors: Lists,
    predecessors: Lists,
    is_unit: bool,
}

/// For each vertex, its neighbours in rising order, and the length of the arc to or from each.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Lists {
    starts: Vec<u32>,
    ends: Vec<u32>,
    lengths: Vec<u64>,
}

impl Lists {
    fn new(len: usize, arcs: &mut Vec<WeightedArc>) -> Lists {
        arcs.sort_unstable();
        arcs.dedup_by_key(|&mut (tail, head, _)| (tail, head));
        let mut starts = vec![0; len + 1];
        arcs.iter().for_each(|&(tail, _, _)| starts[tail as usize + 1] += 1);
        (0..len).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let (ends, lengths) = arcs.iter().map(|&(_, head, length)| (head, length)).unzip();
        Lists { starts, ends, lengths }
    }

    #[inline]
    fn of(&self, vertex: u32) -> (&[u32], &[u64]) {
        let arcs = self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize;
        (&self.ends[arcs.clone()], &self.lengths[arcs])
    }
}

impl Digraph {
    /// What an arc takes, with the list from which it is built.
    pub const BYTES_PER_ARC: usize = 40;

    /// Loops are left out, and of parallel arcs the shortest is kept. Time O(E log E).
    pub fn from_arcs(len: usize, mut arcs: Vec<WeightedArc>) -> Digraph {
        arcs.retain(|(tail, head, _)| tail != head);
        let successors = Lists::new(len, &mut arcs);
        arcs.iter_mut().for_each(|(tail, head, _)| std::mem::swap(tail, head));
        let is_unit = arcs.iter().all(|&(_, _, length)| length == 1);
        Digraph { successors, predecessors: Lists::new(len, &mut arcs), is_unit }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.successors.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The heads of the arcs that leave the vertex, and their lengths.
    #[inline]
    pub fn successors(&self, vertex: u32) -> (&[u32], &[u64]) {
        self.successors.of(vertex)
    }

    /// The tails of the arcs that enter the vertex, and their lengths.
    #[inline]
    pub fn predecessors(&self, vertex: u32) -> (&[u32], &[u64]) {
        self.predecessors.of(vertex)
    }

    #[inline]
    pub fn length(&self, tail: u32, head: u32) -> Option<u64> {
        let (heads, lengths) = self.successors(tail);
        heads.binary_search(&head).ok().map(|index| lengths[index])
    }

    pub fn arcs(&self) -> impl Iterator<Item = WeightedArc> {
        (0..self.len() as u32).flat_map(|tail| {
            let (heads, lengths) = self.successors(tail);
            heads.iter().zip(lengths).map(move |(&head, &length)| (tail, head, length))
        })
    }

    /// Whether every length is 1.
    #[inline]
    pub fn is_unit(&self) -> bool {
        self.is_unit
    }

    /// Whether every arc has its reverse, of any length.
    pub fn is_two_way(&self) -> bool {
        self.successors.starts == self.predecessors.starts && self.successors.ends == self.predecessors.ends
    }

    /// Whether every arc lies on a cycle, so that each part of the graph is strongly connected. Time O(E).
    pub fn has_way_back(&self) -> bool {
        let roots = |lists: &Lists| {
            let mut roots = vec![None; self.len()];
            for root in 0..self.len() as u32 {
                let mut stack = vec![root];
                while let Some(vertex) = stack.pop() {
                    if roots[vertex as usize].is_none() {
                        roots[vertex as usize] = Some(root);
                        stack.extend(lists.of(vertex).0);
                    }
                }
            }
            roots
        };
        // Both name the least vertex of each strong component, and else the least one with a path to it, or from it.
        let ahead = roots(&self.successors);
        let behind = roots(&self.predecessors);
        ahead == behind && self.arcs().all(|(tail, head, _)| ahead[tail as usize] == ahead[head as usize])
    }

    /// The same vertices, with directions and lengths dropped.
    pub fn underlying(&self) -> Graph {
        Graph::from_edges(self.len(), self.arcs().map(|(tail, head, _)| (tail, head)))
    }

    /// For each vertex, the least of distance plus price over all `goals`. The caller accounts for the memory.
    pub fn distances_to(&self, goals: &[(u32, i64)], budget: &Budget) -> Result<Vec<i64>, Stop> {
        self.dijkstra(&self.predecessors, goals, budget)
    }

    /// Each vertex's distance from `start`. The caller accounts for the memory.
    pub fn distances_from(&self, start: u32, budget: &Budget) -> Result<Vec<i64>, Stop> {
        self.dijkstra(&self.successors, &[(start, 0)], budget)
    }

    fn dijkstra(&self, neighbours: &Lists, goals: &[(u32, i64)], budget: &Budget) -> Result<Vec<i64>, Stop> {
        let least = goals.iter().map(|&(_, price)| price).min().unwrap_or(0);
        let mut distances = vec![NO_WAY; self.len()];
        let mut queue = Queue::default();
        let mut entries = Vec::new();
        queue.reset(self.is_unit);
        for &(goal, price) in goals {
            distances[goal as usize] = price;
            entries.push(goal);
            queue.push(price.abs_diff(least));
        }
        let mut ticker = budget.ticker();
        while let Some((cost, entry)) = queue.pop() {
            ticker.tick()?;
            let vertex = entries[entry];
            let distance = least.saturating_add_unsigned(cost);
            if distance > distances[vertex as usize] {
                continue;
            }
            let (ends, lengths) = neighbours.of(vertex);
            for (&next, &length) in ends.iter().zip(lengths) {
                if distance + (length as i64) < distances[next as usize] {
                    distances[next as usize] = distance + length as i64;
                    entries.push(next);
                    queue.push(cost + length);
                }
            }
        }
        Ok(distances)
    }
}
