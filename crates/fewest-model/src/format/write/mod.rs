//! Answers as JSON, as text, and in other tools' formats; and puzzles as files.

mod buffer;
mod csv;
mod json;
mod lurd;
mod puzzle;
mod text;
mod timed;

pub use json::write_solutions_as_json;
pub use puzzle::position;
pub use text::{squares, write_solutions_as_text};
