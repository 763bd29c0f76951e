//! What the searches ask of the processor: prefetching and bits, and a measure of work done.

use crate::budget::{Budget, Stop, Ticker};

/// Starts to load `array[index]` into the cache, so that many loads overlap.
#[inline(always)]
pub(crate) fn prefetch<T>(array: &[T], index: usize) {
    #[cfg(target_feature = "sse2")]
    if let Some(item) = array.get(index) {
        safe_arch::prefetch_t0(item);
    }
    #[cfg(not(target_feature = "sse2"))]
    let _ = (array, index);
}

/// The places of a word's set bits, rising.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The bits, at least one, that hold any number below `count`.
pub(super) fn bits_for(count: usize) -> u32 {
    count.next_power_of_two().ilog2().max(1)
}

/// Work, in rough nanoseconds of one core. It is counted and not clocked, so that runs repeat.
pub(crate) type Work = u64;

pub(crate) const MILLISECOND: Work = 1_000_000;

/// Adds up work, and polls the budget as it does.
pub(crate) struct Meter<'a> {
    ticker: Ticker<'a>,
    pub(crate) total: Work,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Meter<'a> {
        Meter { ticker: budget.ticker(), total: 0 }
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.total += work as Work;
        self.ticker.spend(work.div_ceil(64))
    }
}
