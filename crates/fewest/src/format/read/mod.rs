//! Text into puzzles and answers. Every error names its place.

mod answer;
mod attributes;
mod board;
mod diagram;
mod edge_list;
mod fen;
mod headline;
pub(crate) mod judge;
mod lanes;
mod map;
mod placement;
mod puzzle_file;
mod reader;
mod rules;
mod scenario;
mod schedule;
mod site;
mod stream;
pub(crate) mod text;
mod tree;
mod typed_moves;

pub use reader::{Reader, Source};
pub use stream::Stream;
