//! What a piece costs on each vertex: its distance from the nearest goal of its kind, to the power 1.5.
//!
//! The cost grows faster than the distance, so that no piece is left far behind to be fetched on its own.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Adjacency, Graph};

use crate::feasibility::region::NONE;

/// The cost of a piece one step from its goal. With 2^14 vertices, the sum for all pieces stays below 2^51.
pub(super) const UNIT: i64 = 1 << 16;

pub(super) struct Costs {
    len: usize,
    /// A row for each kind.
    distances: Vec<u16>,
    by_distance: Vec<i64>,
    _memory: Reservation,
}

impl Costs {
    /// The graph is connected and has at most 2^14 vertices, and kinds are numbered from 0 without gaps.
    pub(super) fn new(graph: &Graph, goal: &[u32], budget: &Budget) -> Result<Costs, Stop> {
        let len = graph.len();
        let mut goals: Vec<u32> = graph.vertices().filter(|&vertex| goal[vertex as usize] != NONE).collect();
        goals.sort_unstable_by_key(|&vertex| goal[vertex as usize]);
        let by_kind = || goals.chunk_by(|&a, &b| goal[a as usize] == goal[b as usize]);
        let size = by_kind().count() * len;
        let memory = budget.reserve(2 * size)?;
        let mut distances = Vec::with_capacity(size);
        let mut queue = Vec::new();
        let mut ticker = budget.ticker();
        for sources in by_kind() {
            ticker.spend(len)?;
            let first = distances.len();
            distances.resize(first + len, u16::MAX);
            flood(graph, sources, &mut distances[first..], &mut queue);
        }
        let cost = |distance: u64| (distance * (distance << 32).isqrt()) as i64;
        Ok(Costs { len, distances, by_distance: (0..len as u64).map(cost).collect(), _memory: memory })
    }

    #[inline]
    pub(super) fn of(&self, kind: u32, vertex: u32) -> i64 {
        self.by_distance[self.distances[kind as usize * self.len + vertex as usize] as usize]
    }

    /// How many distances it holds.
    pub(super) fn size(&self) -> usize {
        self.distances.len()
    }
}

fn flood(graph: &Graph, sources: &[u32], row: &mut [u16], queue: &mut Vec<u32>) {
    queue.clear();
    queue.extend(sources);
    for &source in sources {
        row[source as usize] = 0;
    }
    let mut done = 0;
    while let Some(&vertex) = queue.get(done) {
        done += 1;
        for &next in graph.adjacent(vertex) {
            if row[next as usize] == u16::MAX {
                row[next as usize] = row[vertex as usize] + 1;
                queue.push(next);
            }
        }
    }
}
