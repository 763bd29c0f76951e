//! A position that records its moves, and ways to move holes about when it does not matter which pieces give way.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Flood, Graph};

use super::steps::{BareStep, BareSteps};
use crate::feasibility::region::NONE;

/// Why a manoeuvre was not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Limit(Stop),
    /// It cannot be done from this position.
    Stuck,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Limit(stop)
    }
}

pub(super) struct Recorder<'a> {
    pub(super) graph: &'a Graph,
    /// The kind on each vertex.
    pub(super) at: Vec<u32>,
    /// Vertices that no search enters, so that their pieces are left alone.
    pub(super) closed: Vec<bool>,
    pub(super) hops: BareSteps<'a>,
    /// For short searches, whose results are used at once.
    pub(super) probe: Flood<'a>,
    path: Vec<u32>,
    _memory: Reservation,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(graph: &'a Graph, at: Vec<u32>, budget: &'a Budget) -> Result<Recorder<'a>, Stop> {
        let memory = budget.reserve(32 * graph.len())?;
        let closed = vec![false; graph.len()];
        let probe = Flood::new(graph, budget);
        Ok(Recorder { graph, at, closed, hops: BareSteps::new(budget)?, probe, path: Vec::new(), _memory: memory })
    }

    #[inline]
    pub(super) fn is_empty(&self, vertex: u32) -> bool {
        self.at[vertex as usize] == NONE
    }

    #[inline]
    pub(super) fn open_beside(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.graph.adjacent(vertex).iter().copied().filter(|&next| !self.closed[next as usize])
    }

    pub(super) fn set_closed(&mut self, vertices: &[u32], closed: bool) {
        for &vertex in vertices {
            self.closed[vertex as usize] = closed;
        }
    }

    #[inline]
    pub(super) fn hop(&mut self, from: u32, to: u32) -> Result<(), Stop> {
        debug_assert!(!self.is_empty(from) && self.is_empty(to) && self.graph.adjacent(from).contains(&to));
        self.hops.push(BareStep { from, to })?;
        self.at.swap(from as usize, to as usize);
        Ok(())
    }

    /// Takes back every move after the first `kept`.
    pub(super) fn rewind(&mut self, kept: usize) {
        for hop in self.hops[kept..].iter().rev() {
            self.at.swap(hop.from as usize, hop.to as usize);
        }
        self.hops.truncate(kept);
    }

    /// Moves the hole that is on the first of these vertices along them.
    pub(super) fn walk_hole(&mut self, walk: &[u32]) -> Result<(), Stop> {
        walk.windows(2).try_for_each(|pair| self.hop(pair[1], pair[0]))
    }

    /// The nearest open vertex to `sources` that is empty, or that is not, on a path that passes no `walls`.
    #[inline]
    pub(super) fn nearest(&mut self, empty: bool, sources: &[u32], walls: &[u32]) -> Result<Option<u32>, Stop> {
        let Recorder { at, closed, probe, .. } = self;
        let is_open = |vertex: u32| !closed[vertex as usize] && !walls.contains(&vertex);
        probe.search(sources, is_open, |vertex, _| (at[vertex as usize] == NONE) == empty)
    }

    /// Empties the source from which the last probe found this `hole`, and returns it. The hole is filled, and the
    /// vertices between them stay as full or as empty as they were.
    pub(super) fn fetch(&mut self, hole: u32) -> Result<u32, Stop> {
        let mut path = std::mem::take(&mut self.path);
        path.clear();
        path.extend(self.probe.back_from(hole));
        let mut free = 0;
        for index in 1..path.len() {
            if !self.is_empty(path[index]) {
                for step in (free..index).rev() {
                    self.hop(path[step + 1], path[step])?;
                }
                free = index;
            }
        }
        let source = path[path.len() - 1];
        self.path = path;
        Ok(source)
    }

    /// Empties the vertex, if a hole can come without passing `walls`.
    pub(super) fn clear(&mut self, vertex: u32, walls: &[u32]) -> Result<bool, Stop> {
        let Some(hole) = self.nearest(true, &[vertex], walls)? else { return Ok(false) };
        self.fetch(hole)?;
        Ok(true)
    }

    /// Brings the nearest piece to the vertex, if one can come without passing `walls`.
    pub(super) fn fill(&mut self, vertex: u32, walls: &[u32]) -> Result<bool, Stop> {
        let Some(piece) = self.nearest(false, &[vertex], walls)? else { return Ok(false) };
        let path: Vec<u32> = self.probe.back_from(piece).collect();
        for pair in path.windows(2) {
            self.hop(pair[0], pair[1])?;
        }
        Ok(true)
    }
}

/// Stuck unless `done`.
pub(super) fn must(done: bool) -> Result<(), Halt> {
    if done { Ok(()) } else { Err(Halt::Stuck) }
}
