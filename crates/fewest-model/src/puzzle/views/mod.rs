//! A puzzle seen as a simpler one. Each view names the features that it takes, and no other puzzle yields it.

mod compact;
mod itinerary;
mod leapers;
mod pebbles;
mod pooled;
mod two_way;

pub use compact::Compact;
pub use itinerary::Itinerary;
pub use leapers::{Leapers, Way, Ways};
pub use pebbles::{MoveGraph, Pebbles};
