//! Text into puzzles and answers. Every error names its place.

mod answer;
mod board;
mod diagram;
mod edge_list;
mod fen;
pub(crate) mod judge;
mod map;
mod placement;
mod puzzle_file;
mod reader;
mod rules;
mod scenario;
pub(crate) mod text;
mod tree;
mod typed_moves;

pub use reader::{Reader, Source};
