//! Bidirectional breadth-first search (Pohl, 1971): the optimum, from about the square root of the positions.
//!
//! While the ends have not met, every plan is longer than the sum of their depths, so the first meeting is
//! a shortest plan. A goal with free pieces becomes an end only once the forward layer is as large as it.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

use super::frontier::{Frontier, Shared};
use crate::search::closed_set::Tag;
use crate::search::finding::Finding;
use crate::search::space::{Phase, StateSpace, Way, goals};

pub(super) struct Bidirectional<'a> {
    shared: Shared<'a>,
    /// By [`Way`]. The second comes when the goals are listed.
    ends: Vec<Frontier>,
    goals: f64,
}

impl<'a> Bidirectional<'a> {
    /// The start must not be a goal.
    pub(super) fn new(space: &'a StateSpace, threads: usize, budget: &'a Budget) -> Result<Bidirectional<'a>, Stop> {
        let mut shared = Shared::new(space, threads, budget)?;
        let ends = vec![Frontier::new(&mut shared, Way::Forward, space.pack(&space.start, Phase::FIRST))?];
        Ok(Bidirectional { shared, ends, goals: if space.bars { f64::INFINITY } else { goals::count(space) } })
    }

    pub(super) fn bound(&self) -> u64 {
        self.ends.iter().map(|end| end.depth).sum::<u64>() + 1
    }

    pub(super) fn work(&self) -> Work {
        self.shared.closed.work
    }

    pub(super) fn positions(&self) -> u64 {
        self.shared.closed.len()
    }

    /// The work that it would take to prove `bound`, if layers go on growing as they have.
    pub(super) fn forecast(&self, bound: u64) -> f64 {
        let growth = |end: &Frontier| {
            let recent = &end.sizes[end.sizes.len().saturating_sub(3)..];
            let ratio = recent[recent.len() - 1] as f64 / recent[0].max(1) as f64;
            if recent.len() < 3 { 4.0 } else { ratio.sqrt().max(1.01) }
        };
        let growth = self.ends.iter().map(growth).fold(f64::INFINITY, f64::min);
        let layers = bound.saturating_sub(self.bound()) as f64 / self.ends.len() as f64;
        self.work() as f64 * growth.powf(layers)
    }

    /// Works for about `work`, or until nothing can cost less than `enough`.
    pub(super) fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        let (space, until) = (self.shared.space, self.work().saturating_add(work));
        while self.work() < until && self.bound() < enough {
            if let [forward] = self.ends.as_slice()
                && forward.is_between_layers()
                && self.goals <= (forward.layer.len() / space.packing.width) as f64
            {
                let keys = goals::list(space, self.shared.budget)?;
                self.ends.push(Frontier::new(&mut self.shared, Way::Backward, keys)?);
            }
            let (seek_goal, left) = (self.ends.len() == 1, until - self.work());
            let end = self.ends.iter_mut().min_by_key(|end| (end.is_between_layers(), end.layer.len()));
            let end = end.expect("there is a forward end");
            if end.layer.is_empty() {
                return Ok(Some(Finding::Exhausted));
            }
            if let Some(record) = end.advance(&mut self.shared, left, seek_goal)? {
                return Ok(Some(Finding::Found(self.plan_through(record))));
            }
        }
        Ok(None)
    }

    fn plan_through(&mut self, mut record: Vec<u64>) -> Vec<(u32, u32)> {
        let Shared { space, closed, scratches, .. } = &mut self.shared;
        let mut halves = [Vec::new(), Vec::new()];
        for tag in [Tag::of(&record), closed.get(&record).expect("the meeting is stored")] {
            tag.stamp(&mut record);
            halves[tag.way() as usize] = closed.trace(space, &record, &mut scratches[0].position);
        }
        halves.concat()
    }
}
