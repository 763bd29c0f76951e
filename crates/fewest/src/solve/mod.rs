//! The methods, and the portfolio in which they work on a puzzle together.

mod counting;
mod family;
mod fleet;
mod gliders;
mod goal_list;
mod last_resort;
mod many;
mod methods;
mod options;
mod pebbles;
mod portfolio;
mod scheduling;
mod search;
mod shared_tables;
mod single;
pub(crate) mod sliding;
#[cfg(test)]
mod soak;
mod solver;
#[cfg(test)]
mod tests;
mod unbounded;

pub use options::{Gap, Options};
pub(crate) use search::{Census, SAMPLES, Sample};
pub use solver::Solver;
#[cfg(test)]
use solver::{alone, by_method};
