//! How a solver works, as opposed to the limits of one call.

use std::path::PathBuf;
use std::time::Duration;

use fewest_base::error::Error;
use fewest_base::int::Int;

/// Settings of a `Solver`. Start from the default and set what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most threads that one call uses. Default 1; 0 is taken as 1.
    pub threads: usize,
    /// Seeds the random choices. With one thread and no limit reached, the same seed gives the same answer.
    pub seed: u64,
    /// Whether answers hold their plan. Default true.
    pub plan: bool,
    /// A folder in which large tables are kept between runs. Default none.
    pub cache: Option<PathBuf>,
    /// Accepts any plan within this share above the proved bound. Default 0.
    pub gap: Gap,
    /// Among plans of no greater cost, looks for one that is over soon when the pieces move at once. Default false.
    ///
    /// Where none applies to the puzzle, the answer's `schedule_error` says why. `Schedule::applies_to` tells beforehand.
    pub schedule: bool,
    /// In a schedule, a move waits until the move that frees its target has ended, not only begun. Default false.
    pub no_follow: bool,
    /// The most time that goes into shortening a schedule. Default none but the budget's.
    pub schedule_time: Option<Duration>,
}

impl Default for Options {
    fn default() -> Options {
        let (gap, schedule, no_follow, schedule_time) = Default::default();
        Options { threads: 1, seed: 0, plan: true, cache: None, gap, schedule, no_follow, schedule_time }
    }
}

/// How far above the proved bound a plan may cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gap {
    billionths: u64,
}

const BILLION: u64 = 1_000_000_000;

impl Gap {
    /// Fails unless `percent` is from 0 to 10^9.
    pub fn percent(percent: f64) -> Result<Gap, Error> {
        if !(0.0..=1e9).contains(&percent) {
            return Err(Error::new("a gap is a number of per cent from 0 to 10^9, such as 5 or 0.5"));
        }
        Ok(Gap { billionths: (percent * 1e7).round() as u64 })
    }

    /// The one stopping rule: the greatest cost at which a plan needs no more work.
    #[inline]
    pub fn ceiling(self, bound: &Int) -> Int {
        if self.billionths == 0 {
            return bound.clone();
        }
        bound + &(bound * &Int::from(self.billionths)).div_floor(&BILLION.into())
    }
}
