//! How a plain search ends.

use fewest_base::budget::Stop;

use crate::puzzle::Action;

pub enum Outcome<C> {
    /// `bound` is below `cost` only if a piece had too many moves to try them all.
    Found { cost: u64, bound: u64, actions: Vec<Action<C>> },
    /// Every position was seen, and none is the goal.
    Exhausted { positions: u64 },
    /// Nothing costs less than `bound`; the search ended at a limit, or at the cost that was asked for.
    Unfinished { bound: u64, stop: Option<Stop> },
}
