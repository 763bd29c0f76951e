//! The table of distances: every placement from which the goal can be reached, with the cost from there.
//!
//! It serves exploring from the goal, generating, and batches of puzzles that differ only in their starts.

mod distances;
mod floor;
mod goals;
mod routes;
mod space;
mod states;
#[cfg(test)]
mod tests;
mod unmoves;

pub use distances::{Extent, Table};
pub use routes::{MOST_LISTED, Routes, turns_from};
pub use space::Lane;
