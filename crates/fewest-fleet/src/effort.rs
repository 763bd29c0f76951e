//! One thread's random choices and its count of the work done. Effort is counted and never timed, so that runs repeat.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

/// About what it takes to expand one node of a search, in which all of `fleet` counts its effort.
pub(super) const NODE: Work = 100;

/// The work between two looks at the limits.
const WORK_BETWEEN_POLLS: Work = 4096 * NODE;

pub(super) struct Effort<'a> {
    pub(super) rng: Rng,
    pub(super) budget: &'a Budget,
    pub(super) work: Work,
    next_poll: Work,
}

impl<'a> Effort<'a> {
    pub(super) fn new(rng: Rng, work: Work, budget: &'a Budget) -> Effort<'a> {
        Effort { rng, budget, work, next_poll: 0 }
    }

    /// Counts work, and now and then looks at the limits.
    #[inline]
    pub(super) fn spend(&mut self, nodes: usize) -> Result<(), Stop> {
        self.work += nodes as Work * NODE;
        if self.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.work + WORK_BETWEEN_POLLS;
        self.budget.check()
    }
}
