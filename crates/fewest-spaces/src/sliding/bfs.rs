//! Breadth-first search from the start and, once the goal's positions are few enough to list, from those too.
//!
//! The end with the smaller layer grows. A known plan prunes both, by the sum of the pieces' own distances.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::Work;
use fewest_model::answer::evidence::search::Searched;
use fewest_portfolio::{Incumbent, Resumable};

use super::layers::{Layers, Seeking};
use super::moves::{BACKWARD, FORWARD};
use super::occupancy::Occupancy;
use super::placements::NOWHERE;
use super::space::{Key, Space};
use super::{METHOD, goals, steps};

/// The goal's positions are first listed after this much work, and again whenever the work has grown fourfold.
const FIRST_LISTING: Work = 400_000;

/// A try takes some 2 ns, so a listing that fails costs a twelfth of the search so far.
const WORK_FOR_A_TRY: Work = 24;

pub(super) struct Bfs<'a, O: Occupancy, const W: usize> {
    space: &'a Space<'a, O, W>,
    threads: usize,
    /// It outlasts any turn.
    budget: &'a Budget,
    forward: Layers<'a, O, W>,
    backward: Option<Layers<'a, O, W>>,
    next_listing: Work,
}

impl<'a, O: Occupancy, const W: usize> Bfs<'a, O, W> {
    pub(super) fn new(space: &'a Space<'a, O, W>, threads: usize, budget: &'a Budget) -> Result<Self, Stop> {
        let forward = Layers::new(space, FORWARD, &[space.start()], threads, budget)?;
        let next_listing = if space.placements.is_reversible { FIRST_LISTING } else { Work::MAX };
        Ok(Bfs { space, threads, budget, forward, backward: None, next_listing })
    }

    fn ends(&self) -> impl Iterator<Item = &Layers<'a, O, W>> {
        [&self.forward].into_iter().chain(&self.backward)
    }

    fn work(&self) -> Work {
        self.ends().map(Layers::work).sum()
    }
}

/// The start must not meet the goal.
impl<O: Occupancy, const W: usize> Resumable for Bfs<'_, O, W> {
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let until = self.work().saturating_add(work.saturating_mul(self.threads as Work));
        let left = self.space.left(&self.space.start());
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        loop {
            let positions = self.ends().map(Layers::positions).sum::<usize>() as u64;
            let is_over = left >= NOWHERE.into() || self.ends().any(|end| end.width() == 0);
            if is_over && !self.ends().any(Layers::has_pruned) {
                incumbent.prove_impossible(METHOD, Searched::Exhausted { positions });
                return Ok(false);
            }
            // The ends have not met, so a plan takes a step more than both have gone.
            let cost = self.ends().map(|end| end.depth as u64).sum::<u64>() + 1;
            let bound = if is_over { enough } else { cost.max(left).min(enough) };
            incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
            if incumbent.is_settled() || self.work() >= until {
                budget.report(Progress { positions: Some(positions), ..incumbent.progress() });
                return Ok(!incumbent.is_settled());
            }
            budget.check()?;
            if let Some(path) = self.round(enough, budget)? {
                incumbent.offer_bound(METHOD, cost, Searched::Search { bound: cost });
                incumbent.offer_plan(METHOD, self.space.placements.puzzle, steps::along(self.space, &path));
                return Ok(false);
            }
        }
    }
}

impl<O: Occupancy, const W: usize> Bfs<'_, O, W> {
    /// Returns a shortest path, once there is one.
    fn round(&mut self, enough: u64, budget: &Budget) -> Result<Option<Vec<Key<W>>>, Stop> {
        let work = self.work();
        let Bfs { forward, backward, .. } = self;
        let Some(backward) = backward else {
            if work >= self.next_listing && !forward.is_growing() {
                self.next_listing = work.saturating_mul(4);
                let tries = (work / WORK_FOR_A_TRY).min(1 << 30) as usize;
                if let Some(goals) = goals::list(self.space, tries, budget)? {
                    *backward = Some(Layers::new(self.space, BACKWARD, &goals, self.threads, self.budget)?);
                }
                return Ok(None);
            }
            return Ok(forward.round(enough, Seeking::Goal)?.map(|goal| forward.path(goal, forward.depth + 1)));
        };
        let goes_back = backward.is_growing() || (!forward.is_growing() && backward.width() < forward.width());
        let (end, other) = if goes_back { (backward, forward) } else { (forward, backward) };
        Ok(end.round(enough, Seeking::Meeting(&other.parts))?.map(|meeting| {
            let mut path = end.path(meeting, end.depth + 1);
            path.extend(other.path(meeting, other.depth).into_iter().rev().skip(1));
            if goes_back {
                path.reverse();
            }
            path
        }))
    }
}
