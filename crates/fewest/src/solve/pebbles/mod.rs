//! Pebble motion on graphs: any piece may move along any edge to an empty vertex, at any time.

pub(crate) mod construct;
pub(crate) mod feasibility;
pub(crate) mod improve;
pub(crate) mod pair;
pub(crate) mod retrieval;
#[cfg(test)]
mod tests;
