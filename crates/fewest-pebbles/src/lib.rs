//! Pebble motion on graphs: any piece may move along any edge to an empty vertex, at any time.

pub mod construct;
pub mod feasibility;
pub mod improve;
pub mod pair;
pub mod retrieval;
#[cfg(test)]
mod tests;
