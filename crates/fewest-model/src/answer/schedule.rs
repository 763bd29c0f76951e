//! A plan in time: when each move starts and ends, and which move it waits for.

use fewest_base::decimal;
use fewest_base::int::Int;

/// When the moves of a plan are made, if the pieces move at once. A move lasts its length over its speed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The last arrival. A piece arrives when its last move and its last wait are over, or at 0 if it has neither.
    pub makespan: Int,
    /// The sum of the pieces' arrivals.
    pub arrivals: Int,
    /// No schedule has a smaller makespan.
    pub makespan_bound: Int,
    /// No schedule has a smaller sum of arrivals.
    pub arrivals_bound: Int,
    /// Whether a move waits for the end of the move that frees its target, and not only for its start.
    pub no_follow: bool,
    /// The digits of each time that stand after the decimal point: 3 where lanes have lengths or speeds, or a
    /// piece's speed, `ready` time or wait gives fractions. Else it is 0.
    pub decimals: u32,
    /// One for each move of the plan. Empty if the answer has no plan.
    pub times: Vec<Timing>,
}

/// When one move is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// When the piece sets out.
    pub start: i64,
    /// When it is on its target. Its waits at the stops that it makes there come after that.
    pub end: i64,
    /// The indices of the earlier moves that it waits for, in rising order.
    ///
    /// Where only cells are held, that is the last move out of its target, if there is one. With a clearance or a zone
    /// it stands for every earlier move that conflicts. Pieces that each wait for these moves and for their own last
    /// one to end keep the puzzle's rules and never deadlock, however late they run. A move that leaves the board
    /// has ended, for that purpose, when its piece has also waited at its last stops.
    pub after: Vec<usize>,
}

impl Schedule {
    /// The keys of its figures.
    pub const KEYS: [&str; 4] = ["makespan", "arrivals", "makespan_bound", "arrivals_bound"];

    /// Its figures as decimal numbers, in the order of their keys.
    pub fn figures(&self) -> [String; 4] {
        [&self.makespan, &self.arrivals, &self.makespan_bound, &self.arrivals_bound]
            .map(|time| self.written(time.clone()))
    }

    pub fn written(&self, time: impl Into<Int>) -> String {
        decimal::written(&time.into(), self.decimals)
    }
}
