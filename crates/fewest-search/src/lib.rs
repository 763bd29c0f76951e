//! Searches of any state space, in parallel and within limits on time and memory. They know no puzzle.
//!
//! A [`Problem`] is a start, a function that lists the moves, and a test for the goal. One call solves it.
//!
//! ```
//! use fewest_search::{Budget, Problem};
//!
//! // Two jugs hold 3 and 5 litres. Fill, empty and pour until the larger holds 4.
//! let moves = |&(small, large): &(u8, u8), next: &mut Vec<(u8, u8)>| {
//!     let to_large = small.min(5 - large);
//!     let to_small = large.min(3 - small);
//!     next.extend([(3, large), (small, 5), (0, large), (small, 0)]);
//!     next.extend([(small - to_large, large + to_large), (small + to_small, large - to_small)]);
//! };
//! let outcome = Problem::new((0, 0), moves, |&(_, large)| large == 4).solve(&Budget::unlimited());
//! assert_eq!(outcome.optimum(), Some(6));
//! ```
//!
//! Below it lies one trait, [`Space`], whose states are *keys* of a few machine words. Implement it where the size of a
//! state is known only at run time, or where a search must pause and go on.
//!
//! | Search | Gives |
//! |---|---|
//! | [`TwoEnded`] | A shortest path, by breadth-first search from the start and, where it can, from the goals too |
//! | [`BestFirst`] | A cheapest path, by A* |
//! | [`Crossing`] | A cheapest path where costs are small, by Dijkstra's search from both ends |
//! | [`Beam`] | Ever cheaper paths where those would not end, without a proof |
//! | [`Census`] | The number of states at each distance, and of optimal solutions |
//! | [`Table`] | The distance to the goal of every state that has one |
//!
//! Threads expand states and sift out the known ones together. New states are numbered in the order in which one
//! thread would find them, so layers, tables and the paths of [`TwoEnded`] do not depend on the number of threads.

#![warn(missing_docs)]

mod beam;
mod best_first;
mod census;
mod crossing;
mod layers;
mod neighbourhood;
mod packing;
mod problem;
mod queue;
mod recent;
mod round;
mod search;
mod solutions;
mod space;
mod state;
mod store;
mod successors;
mod table;
#[cfg(test)]
mod tests;
mod two_ended;

pub use beam::Beam;
pub use best_first::BestFirst;
pub use census::{Census, Layer};
pub use crossing::Crossing;
pub use fewest_base::budget::{Budget, Progress, Stop};
pub use fewest_base::int::Int;
pub use fewest_base::work::{Meter, Work};
pub use packing::{Field, Packing};
pub use problem::{Distances, Outcome, Problem};
pub use search::{Finding, Key, Path, Search};
pub use space::{Copies, DEAD_END, Goals, Space};
pub use state::State;
pub use store::{ABSENT, Store};
pub use successors::Successors;
pub use table::{Extent, Table};
pub use two_ended::TwoEnded;
