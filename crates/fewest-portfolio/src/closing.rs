//! The time that must be left when the methods stop, since the limit includes replaying, scheduling and writing.

use std::borrow::Cow;
use std::time::Duration;

use fewest_base::budget::{Budget, Stop};

use super::incumbent::Incumbent;
use crate::Options;

/// About how long one move takes to be replayed, and to be written.
const TO_REPLAY: Duration = Duration::from_nanos(20);
const TO_WRITE: Duration = Duration::from_nanos(80);
/// More time than this for each move hardly shortens a schedule.
const TO_SCHEDULE: Duration = Duration::from_millis(2);
/// How far replaying and writing a plan may pass the time limit.
const GRACE: Duration = Duration::from_millis(100);

fn moves(incumbent: &Incumbent) -> u32 {
    incumbent.steps().map_or(0, <[_]>::len).try_into().unwrap_or(u32::MAX)
}

fn time_needed(incumbent: &Incumbent, options: &Options) -> Duration {
    (if options.plan { TO_REPLAY + TO_WRITE } else { TO_REPLAY }) * moves(incumbent)
}

/// The part of the budget that the methods may still use.
pub(super) fn slice<'a>(incumbent: &Incumbent, options: &Options, budget: &'a Budget) -> Cow<'a, Budget> {
    let Some(left) = incumbent.steps().and_then(|_| budget.time_left()) else { return Cow::Borrowed(budget) };
    let asked = options.schedule_time.filter(|_| options.schedule).unwrap_or_default();
    let needed = time_needed(incumbent, options).saturating_sub(GRACE) + asked.min(TO_SCHEDULE * moves(incumbent));
    Cow::Owned(budget.slice(left.saturating_sub(needed)))
}

/// Withdraws a plan that came too late.
pub(super) fn close(incumbent: &mut Incumbent, options: &Options, budget: &Budget) -> Result<(), Stop> {
    if budget.time_left().is_some_and(|left| time_needed(incumbent, options) > left + 3 * GRACE) {
        incumbent.withdraw_plan();
        return Err(Stop::Time);
    }
    Ok(())
}
