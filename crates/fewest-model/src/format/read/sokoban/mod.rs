//! Levels and moves in version 0.17 of the Sokoban File Format.

mod level;
pub(super) mod lurd;
mod rows;
mod run_length;
mod sections;

pub(super) use level::read;
pub(super) use sections::{is_collection, next_board};
