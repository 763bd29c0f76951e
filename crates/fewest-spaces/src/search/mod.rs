//! Exact search of a puzzle's state space, under any rules.

mod astar;
mod beam;
mod bfs;
mod census;
mod cheapest;
mod closed_set;
mod finding;
mod heuristic;
mod ida;
mod informed;
mod method;
mod space;
#[cfg(test)]
mod tests;
mod turns;

pub use census::{Census, SAMPLES, Sample};
pub use cheapest::CHEAPEST;
pub use heuristic::databases::DatabaseCache;
pub use method::{SEARCH, position_bits};
