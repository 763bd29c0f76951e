//! Text in and out: puzzle files, MovingAI files, the judges' formats and answers.

mod lurd;
pub mod read;
mod write;

pub use read::{Reader, Source, Stream};
pub use write::{position, squares, write_solutions_as_json, write_solutions_as_text};
