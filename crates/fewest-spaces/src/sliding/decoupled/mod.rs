//! Star-topology decoupled search (Gnad and Hoffmann, 2018), for pieces that keep to lanes.
//!
//! Lanes that share no cell, such as the rows of Rush Hour, are *leaves*, and all other pieces the *centre*. The search
//! branches on the centre's moves alone. Beside each path it keeps the least *price* of every state of every leaf, so
//! it never tries the orders in which leaves could move.

mod cells;
mod leaf;
mod search;
mod star;

pub(super) use search::Search;
pub(super) use star::Star;
