//! Searches for sliding blocks and cars, and for any pieces with an exit or several goals.

mod beam;
mod bfs;
mod census;
mod decoupled;
mod goals;
mod layers;
mod method;
mod moves;
mod neighbourhood;
mod occupancy;
mod placements;
mod shard;
mod space;
mod steps;
#[cfg(test)]
mod tests;
mod widths;

pub use method::{BEAM, DECOUPLED, SLIDING, applies, take_census};

const METHOD: &str = "search";
