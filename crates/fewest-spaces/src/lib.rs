//! A puzzle's positions as state spaces on the search engine, and the few searches that suit one space alone.
//!
//! | Space | Takes | Is |
//! |---|---|---|
//! | [`tokens`] | Pieces of one cell with any gait, and turns | Fast, with pattern databases |
//! | [`sliding`] | Blocks, exits and lists of goals, without turns or jumps | Fast |
//! | [`general`] | Any puzzle on a finite board | The literal rules forwards, and its own moves backwards |
//! | `open` | Any puzzle on an open board, for a [`Map`] only | The literal rules |

mod free_moves;
pub mod general;
pub mod gliders;
mod map;
mod open;
mod routes;
mod searches;
pub mod sliding;
mod table;
#[cfg(test)]
mod tests;
pub mod tokens;
mod turns;

pub use fewest_search::Extent;
pub use free_moves::{finish, openings, paid_turns_from};
pub use map::{Map, SAMPLES, Sample};
pub use routes::{MOST_LISTED, Routes};
pub use table::{Start, Table};
pub use turns::turns_from;
