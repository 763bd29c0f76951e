//! A plan in time: when each move starts and ends, and which move it waits for.

use crate::decimal;
use crate::int::Int;

/// When the moves of a plan are made, if the pieces move at once. A move lasts its lane's length, or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// The time at which the last move ends.
    pub makespan: Int,
    /// The sum of the times at which each piece's last move ends.
    pub arrivals: Int,
    /// No schedule has a smaller makespan.
    pub makespan_bound: Int,
    /// No schedule has a smaller sum of arrivals.
    pub arrivals_bound: Int,
    /// Whether a move waits for the end of the move that frees its target, and not only for its start.
    pub no_follow: bool,
    /// The digits of each time that stand after the decimal point: 3 where lanes have lengths, and else 0.
    pub decimals: u32,
    /// One for each move of the plan. Empty if the answer has no plan.
    pub times: Vec<Timing>,
}

/// When one move is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// When the piece sets out.
    pub start: i64,
    /// When it arrives.
    pub end: i64,
    /// The index of the last earlier move out of this one's target.
    ///
    /// Pieces that each wait for that move to end never collide or deadlock, however late they run.
    pub after: Option<usize>,
}

impl Schedule {
    /// The keys of its figures.
    pub(crate) const KEYS: [&str; 4] = ["makespan", "arrivals", "makespan_bound", "arrivals_bound"];

    /// Its figures as decimal numbers, in the order of their keys.
    pub(crate) fn figures(&self) -> [String; 4] {
        [&self.makespan, &self.arrivals, &self.makespan_bound, &self.arrivals_bound]
            .map(|time| self.written(time.clone()))
    }

    pub(crate) fn written(&self, time: impl Into<Int>) -> String {
        decimal::written(&time.into(), self.decimals)
    }
}
