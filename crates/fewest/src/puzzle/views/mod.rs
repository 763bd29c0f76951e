//! A puzzle seen as a simpler one. Each view names the features that it takes, and no other puzzle yields it.

mod compact;
mod leapers;
mod pebbles;
mod pooled;
mod two_way;

pub(crate) use compact::Compact;
pub(crate) use leapers::{Leapers, Way, Ways};
pub(crate) use pebbles::{MoveGraph, Pebbles};
