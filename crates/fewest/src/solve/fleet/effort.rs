//! One thread's random choices and its count of the work done. Effort is counted and never timed, so that runs repeat.

use fastrand::Rng;

use crate::budget::{Budget, Stop};

/// About how long a unit of work takes.
pub(super) const NANOSECONDS_PER_WORK: u64 = 100;

pub(super) struct Effort<'a> {
    pub(super) rng: Rng,
    pub(super) budget: &'a Budget,
    pub(super) work: u64,
    next_poll: u64,
}

impl<'a> Effort<'a> {
    pub(super) fn new(rng: Rng, work: u64, budget: &'a Budget) -> Effort<'a> {
        Effort { rng, budget, work, next_poll: 0 }
    }

    /// Counts work, and now and then looks at the limits.
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work as u64;
        if self.work < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.work + 4096;
        self.budget.check()
    }
}
