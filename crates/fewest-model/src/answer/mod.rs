//! What is said: a plan, a bound and a reason.

mod builder;
mod cost;
pub mod evidence;
mod plan;
mod reason;
mod recorder;
mod schedule;

use std::borrow::Cow;

use fewest_base::budget::Stop;
use fewest_base::error::Error;
use fewest_base::int::Int;
use serde::{Deserialize, Serialize};

use crate::puzzle::Count;
pub use builder::PlanBuilder;
pub use cost::Cost;
pub use plan::{Detail, Entry, LEAVES, Move, Moves, Plan, Repeat};
pub use reason::{Reason, with_squares};
pub use recorder::Recorder;
pub use schedule::{Schedule, Timing};

/// How much an answer settles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There is a plan, and nothing is shorter.
    Optimal,
    /// There is a plan, and a proved bound below its cost.
    Feasible,
    /// No plan exists.
    Impossible,
    /// There is a proved bound, but neither a plan nor a proof that none exists.
    Unknown,
}

/// What `Solver::solve` found.
#[derive(Clone, Debug)]
pub struct Answer {
    /// How much is settled.
    pub status: Status,
    /// The unit of `cost` and `lower_bound`. A length is in thousandths there.
    ///
    /// The methods [`cost()`](Answer::cost()) and [`lower_bound()`](Answer::lower_bound()) give the same with their unit.
    pub count: Count,
    /// The cost of the best plan, if one was found.
    pub cost: Option<Int>,
    /// No plan costs less. `None` if no plan exists.
    pub lower_bound: Option<Int>,
    /// The limit that ended the work before it was settled.
    pub stopped: Option<Stop>,
    /// The method's name. Which one a puzzle gets may change between releases.
    pub method: Cow<'static, str>,
    /// The plan, if one was found and asked for. A solver has replayed it.
    pub plan: Option<Plan>,
    /// Why the bound holds, or why no plan exists.
    pub reason: Reason,
    /// The plan in time, if that was asked for.
    pub schedule: Option<Box<Schedule>>,
    /// Why there is no schedule, if one was asked for and cannot be given.
    pub schedule_error: Option<Error>,
    /// The [clearance](crate::puzzle::Puzzle::clearance) that the answer keeps, in thousandths. `None` where only cells are held.
    pub clearance: Option<u64>,
}

impl Answer {
    /// All that can be said of a puzzle when a limit comes before it is read: `Unknown`, with a bound of 0.
    pub fn unread(stop: Stop) -> Answer {
        Answer {
            status: Status::Unknown,
            count: Count::Moves,
            cost: None,
            lower_bound: Some(Int::ZERO),
            stopped: Some(stop),
            method: "none".into(),
            plan: None,
            reason: Reason::new(evidence::basic::Basic::Unread.into(), Count::Moves),
            schedule: None,
            schedule_error: None,
            clearance: None,
        }
    }
}
