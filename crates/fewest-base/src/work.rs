//! A measure of the work that a search has done.

use crate::budget::{Budget, Stop, Ticker};

/// Work, in rough nanoseconds of one core. It is counted and not clocked, so that runs repeat.
pub type Work = u64;

pub const MILLISECOND: Work = 1_000_000;

/// Adds up work, and polls the budget as it does.
pub struct Meter<'a> {
    ticker: Ticker<'a>,
    pub total: Work,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Meter<'a> {
        Meter { ticker: budget.ticker(), total: 0 }
    }

    pub fn budget(&self) -> &'a Budget {
        self.ticker.budget()
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.total += work as Work;
        self.poll(work)
    }

    /// Only polls the budget, for work that is added up elsewhere or is seldom as much as this.
    #[inline]
    pub fn poll(&mut self, work: usize) -> Result<(), Stop> {
        self.ticker.spend(work.div_ceil(64))
    }
}
