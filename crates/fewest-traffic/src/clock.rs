//! The caller's time, and the plan's.

use fewest_base::error::Error;

/// A forecast, in thousandths of the caller's unit. Prices have the same unit.
pub type Time = i64;

/// Later than any forecast, with room to add to it.
pub const NEVER: Time = Time::MAX / 4;
/// Earlier than any forecast.
pub const PAST: Time = -1;
/// The latest time that a caller may name.
const LATEST: f64 = 1e12;

/// The last time that the caller has named.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock(f64);

impl Clock {
    /// The clock at `now`, unless that is no time or runs backwards.
    pub fn advanced_to(self, now: f64) -> Result<Clock, Error> {
        if !(0.0..=LATEST).contains(&now) {
            return Err(Error::new(format!("the time must be a number from 0 to 10^12, and is {now}")));
        }
        if !Clock(now).has_reached(self.0) {
            return Err(Error::new(format!(
                "the time runs backwards: it is {now}, and an earlier call said {}",
                self.0
            )));
        }
        Ok(Clock(now.max(self.0)))
    }

    /// Allows for the noise in a sum of floats, so that a caller's own `arrival + wait` is the end of that wait.
    pub fn has_reached(self, time: f64) -> bool {
        self.0 >= time - 1e-9 - 8.0 * f64::EPSILON * time
    }

    pub fn exact(self) -> f64 {
        self.0
    }

    pub fn now(self) -> Time {
        forecast(self.0)
    }
}

pub fn forecast(time: f64) -> Time {
    (time * 1000.0).round() as Time
}
