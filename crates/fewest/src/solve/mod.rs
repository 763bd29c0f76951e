//! The methods, and the portfolio in which they work on a puzzle together.

mod fleet;
mod many;
mod methods;
mod options;
mod pebbles;
mod portfolio;
mod riders;
mod search;
mod single;
#[cfg(test)]
mod soak;
mod solver;
mod unbounded;

pub use options::Options;
pub(crate) use search::{Census, SAMPLES, Sample};
pub use solver::Solver;
#[cfg(test)]
use solver::alone;
