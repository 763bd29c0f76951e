//! Text into puzzles and answers. Every error names its place.

mod answer;
mod aside;
pub mod attributes;
mod board;
mod board_file;
mod context;
mod diagram;
mod edge_list;
mod fen;
mod files;
mod headline;
pub mod judge;
mod kept_maps;
mod lanes;
mod map;
mod placement;
mod privacy;
mod puzzle_file;
mod reader;
mod rules;
mod rush_hour;
mod scenario;
mod schedule;
mod site;
mod sokoban;
mod stream;
mod syntax;
pub mod text;
mod tree;
mod trips;
mod typed_moves;
mod vehicles;
mod walls;

pub use board_file::{BoardFile, BoardKeys, BoardSource};
pub use reader::{Reader, Source};
pub use stream::Stream;
