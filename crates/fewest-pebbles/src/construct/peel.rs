//! Solves a graph from the outside in: each leaf or ear gets its final pieces, and is then left alone.
//!
//! What remains can still be solved as long as it keeps its holes and its classes. Ears leave their bicomponents whole.
//! Leaves go deepest first, so a junction is lost only when it has two leaves, and the dead end that takes its place
//! can be emptied if its corridor could be crossed. A hole is left behind only while there are more than any corridor
//! needs; otherwise the goal's pieces are drawn outwards, and those moves are taken back at the end.

use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Graph;

use super::ears::{Ear, Part};
use super::queue;
use super::recorder::{Halt, Recorder, must};
use super::route::Router;
use super::steps::{BareSteps, undone};
use crate::feasibility::region::NONE;

/// However many holes there are, a piece is pushed at most so much further to get it off a route.
const MOST_PUSH_ASIDE: usize = 24;
/// With more pieces than this for each hole, holes are scarce.
const PIECES_PER_SCARCE_HOLE: usize = 16;

pub(super) struct Peeler<'a> {
    pub(super) now: Router<'a>,
    pub(super) goal: Recorder<'a>,
    /// The holes and the pieces on open vertices.
    holes: usize,
    pieces: usize,
    /// The holes that must never be left behind.
    reserve: usize,
}

impl<'a> Peeler<'a> {
    /// Kinds are numbers below that of the vertices, and pieces of one kind are of one class.
    pub(super) fn new(
        graph: &'a Graph,
        start: &[u32],
        goal: &[u32],
        reserve: usize,
        budget: &'a Budget,
    ) -> Result<Peeler<'a>, Stop> {
        let holes = start.iter().filter(|&&kind| kind == NONE).count();
        let now = Router::new(Recorder::new(graph, start.to_vec(), budget)?, budget);
        Ok(Peeler {
            now,
            goal: Recorder::new(graph, goal.to_vec(), budget)?,
            holes,
            pieces: start.len() - holes,
            reserve,
        })
    }

    /// Takes away all parts but the first `kept`.
    pub(super) fn peel(&mut self, parts: &[Part], kept: usize) -> Result<(), Halt> {
        let mut agenda = Agenda::new(parts, kept, self.goal.at.len());
        while self.pieces > 0
            && let Some(part) = agenda.next(self)?
        {
            self.finish_ear(&parts[part].ear)?;
            agenda.release(part);
        }
        Ok(())
    }

    pub(super) fn finish_ear(&mut self, ear: &Ear) -> Result<(), Halt> {
        let inner = ear.inner.as_slice();
        self.now.most_push_aside = (self.holes / 4).min(MOST_PUSH_ASIDE) as u32;
        if inner.len() <= 1 || self.holes > self.reserve + inner.len() {
            // There are holes enough to treat the two halves as dead ends.
            let (first, second) = inner.split_at(inner.len() / 2);
            return second.iter().chain(first.iter().rev()).try_for_each(|&vertex| self.finish_vertex(vertex));
        }
        let mut kinds = Vec::new();
        for &vertex in inner.iter().take(self.pieces) {
            must(self.goal.fill(vertex, &[])?)?;
            self.goal.set_closed(&[vertex], true);
            kinds.push(self.goal.at[vertex as usize]);
        }
        if !self.is_right(ear) {
            queue::fill(&mut self.now, ear, &kinds)?;
        }
        self.now.board.set_closed(inner, true);
        self.pieces -= kinds.len();
        Ok(())
    }

    fn finish_vertex(&mut self, vertex: u32) -> Result<(), Halt> {
        if self.goal.is_empty(vertex) && (self.holes > self.reserve || self.pieces == 0) {
            must(self.now.board.clear(vertex, &[])?)?;
            self.holes -= 1;
        } else {
            must(self.goal.fill(vertex, &[])?)?;
            self.now.bring(self.goal.at[vertex as usize], vertex)?;
            self.pieces -= 1;
        }
        self.now.board.set_closed(&[vertex], true);
        self.goal.set_closed(&[vertex], true);
        Ok(())
    }

    fn is_right(&self, ear: &Ear) -> bool {
        ear.inner.iter().all(|&vertex| self.now.board.at[vertex as usize] == self.goal.at[vertex as usize])
    }

    /// The whole plan once the two boards agree, and the work that its searches took.
    pub(super) fn into_plan(self) -> Result<(BareSteps<'a>, u64), Stop> {
        let work = self.now.from_target.visited + self.now.board.probe.visited + self.goal.probe.visited;
        let mut hops = self.now.board.hops;
        hops.extend(undone(&self.goal.hops))?;
        Ok((hops, work))
    }
}

/// The order of peeling. Any ear on which nothing hangs may be next; a leaf only if there is no such ear.
struct Agenda<'a> {
    parts: &'a [Part],
    kept: usize,
    /// How many parts rest on each, or `NONE` once it has been taken.
    resting_on: Vec<u32>,
    /// Parts that have just lost the last that rested on them.
    fresh: Vec<usize>,
    ears: BinaryHeap<usize>,
    leaves: BinaryHeap<(u32, usize)>,
    /// For each kind, a free ear that needs it first.
    wanted_by: Vec<u32>,
}

impl<'a> Agenda<'a> {
    fn new(parts: &'a [Part], kept: usize, kinds: usize) -> Agenda<'a> {
        let mut resting_on = vec![0; parts.len()];
        for base in parts.iter().flat_map(|part| part.rests_on).filter(|&base| base != NONE) {
            resting_on[base as usize] += 1;
        }
        let fresh = (kept..parts.len()).filter(|&part| resting_on[part] == 0).collect();
        Agenda {
            parts,
            kept,
            resting_on,
            fresh,
            ears: BinaryHeap::new(),
            leaves: BinaryHeap::new(),
            wanted_by: vec![NONE; kinds],
        }
    }

    fn release(&mut self, part: usize) {
        self.resting_on[part] = NONE;
        for base in self.parts[part].rests_on.into_iter().filter(|&base| base != NONE).map(|base| base as usize) {
            self.resting_on[base] -= 1;
            if self.resting_on[base] == 0 && base >= self.kept {
                self.fresh.push(base);
            }
        }
    }

    fn next(&mut self, peeler: &mut Peeler<'_>) -> Result<Option<usize>, Stop> {
        while let Some(part) = self.fresh.pop() {
            let Part { ear, depth, .. } = &self.parts[part];
            if let Some(depth) = *depth {
                self.leaves.push((depth, part));
                continue;
            }
            let first_kind = ear.inner.last().map_or(NONE, |&vertex| peeler.goal.at[vertex as usize]);
            if ear.inner.is_empty() || (first_kind != NONE && peeler.is_right(ear)) {
                return Ok(Some(part));
            }
            self.ears.push(part);
            if let Some(entry) = self.wanted_by.get_mut(first_kind as usize) {
                *entry = part as u32;
            }
        }
        while self.ears.peek().is_some_and(|&part| self.resting_on[part] == NONE) {
            self.ears.pop();
        }
        let Some(&outermost) = self.ears.peek() else { return Ok(self.leaves.pop().map(|(_, part)| part)) };
        // Where holes are scarce, fetching one is a large part of the cost, so the piece nearest to the last goes next.
        let Recorder { at, closed, probe, hops, .. } = &mut peeler.now.board;
        let are_holes_scarce = PIECES_PER_SCARCE_HOLE * peeler.holes < peeler.pieces;
        let Some(last) = hops.last().filter(|_| are_holes_scarce) else { return Ok(Some(outermost)) };
        let wanting = |vertex: u32| {
            let part = *self.wanted_by.get(at[vertex as usize] as usize)? as usize;
            (*self.resting_on.get(part)? == 0).then_some(part)
        };
        let found = probe.search(&[last.from], |next| !closed[next as usize], |next, _| wanting(next).is_some())?;
        Ok(found.and_then(wanting).or(Some(outermost)))
    }
}
