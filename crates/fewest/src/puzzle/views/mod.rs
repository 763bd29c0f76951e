//! A puzzle seen as a simpler one. Each view names the features that it takes, and no other puzzle yields it.

mod pebbles;
mod pooled;

pub(crate) use pebbles::{Compact, MoveGraph, Pebbles};
