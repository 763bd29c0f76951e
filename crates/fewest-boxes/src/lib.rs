//! One walker who steps and pushes, among equal boxes that never move by themselves: Sokoban and its near kin.
//!
//! Both searches go from push to push. The proof meets in the middle, and the planner finds some plan where that
//! would take too long.

mod board;
mod cells;
mod corral;
mod deadlocks;
mod distances;
mod floor;
mod keys;
mod level;
mod matching;
mod method;
mod obstacle;
mod planner;
mod proof;
mod sides;
mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod walks;

pub use method::{PLANNER, PROOF, applies};
