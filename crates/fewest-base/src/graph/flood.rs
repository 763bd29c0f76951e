//! A breadth-first search that stops early and costs only what it visits, so that it can run at every step.

use super::Graph;
use crate::budget::{Budget, Stop, Ticker};

#[derive(Clone, Copy, Default)]
struct Visit {
    round: u32,
    depth: u32,
    from: u32,
}

pub struct Flood<'a> {
    graph: &'a Graph,
    visits: Vec<Visit>,
    round: u32,
    /// The vertices of the last search, in the order in which it met them.
    pub queue: Vec<u32>,
    /// How many vertices all searches have met.
    pub visited: u64,
    ticker: Ticker<'a>,
}

impl<'a> Flood<'a> {
    pub fn new(graph: &'a Graph, budget: &'a Budget) -> Flood<'a> {
        let visits = vec![Visit::default(); graph.len()];
        Flood { graph, visits, round: 1, queue: Vec::new(), visited: 0, ticker: budget.ticker() }
    }

    /// The first vertex that `stop_at` accepts, given with its depth, on paths from `sources` through open vertices.
    #[inline]
    pub fn search(
        &mut self,
        sources: &[u32],
        is_open: impl Fn(u32) -> bool,
        mut stop_at: impl FnMut(u32, u32) -> bool,
    ) -> Result<Option<u32>, Stop> {
        if self.round == u32::MAX {
            self.visits.fill(Visit::default());
            self.round = 0;
        }
        self.round += 1;
        self.queue.clear();
        let round = self.round;
        for &source in sources {
            self.visits[source as usize] = Visit { round, depth: 0, from: source };
            self.queue.push(source);
        }
        let mut found = sources.iter().copied().find(|&source| stop_at(source, 0));
        let mut done = 0;
        while found.is_none() && done < self.queue.len() {
            let from = self.queue[done];
            let depth = self.visits[from as usize].depth + 1;
            let beside = self.graph.adjacent(from);
            self.ticker.spend(beside.len())?;
            done += 1;
            for &next in beside {
                if self.visits[next as usize].round != round && is_open(next) {
                    self.visits[next as usize] = Visit { round, depth, from };
                    self.queue.push(next);
                    if stop_at(next, depth) {
                        found = Some(next);
                        break;
                    }
                }
            }
        }
        self.visited += self.queue.len() as u64 + 2;
        Ok(found)
    }

    /// The vertex's depth in the last search, if that met it.
    #[inline]
    pub fn depth(&self, vertex: u32) -> Option<u32> {
        let visit = self.visits[vertex as usize];
        (visit.round == self.round).then_some(visit.depth)
    }

    /// The last search's path from a vertex that it met back to a source.
    #[inline]
    pub fn back_from(&self, vertex: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(vertex), |&here| Some(self.visits[here as usize].from).filter(|&from| from != here))
    }
}
