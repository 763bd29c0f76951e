//! The list of methods, and the [`Solver`] that sets them to work on a puzzle, a batch, or a puzzle's whole space.

mod explore;
mod family;
mod goal_list;
mod many;
mod methods;
mod open_search;
mod scheduling;
mod searches;
mod shared_tables;
#[cfg(test)]
mod soak;
mod solver;
#[cfg(test)]
mod tests;

pub use explore::{Exploration, ExploreOptions, GenerateOptions, Generated};
pub use solver::Solver;
