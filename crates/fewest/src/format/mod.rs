//! Text in and out: puzzle files, MovingAI files, the judges' formats and answers.

mod answer_in;
mod answer_json;
mod answer_text;
mod board;
mod diagram;
mod edge_list;
mod fen;
pub(crate) mod judge;
mod map;
mod move_writer;
mod placement;
mod puzzle_file;
mod reader;
mod rules;
mod scenario;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod timed;
mod tree;
mod typed_moves;

pub(crate) use answer_text::squares;
pub use reader::{Reader, Source};
pub use timed::Timed;
