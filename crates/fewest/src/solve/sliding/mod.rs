//! Searches for sliding blocks and cars, and for any pieces with an exit or several goals.

mod bfs;
mod census;
mod goals;
mod layers;
mod method;
mod moves;
mod occupancy;
mod placements;
mod shard;
mod space;
mod steps;
mod widths;

pub(crate) use method::{SLIDING, applies, take_census};
