//! Answers as JSON, as text, and in other tools' formats.

mod buffer;
mod csv;
mod json;
mod text;
mod timed;

pub(crate) use text::squares;
pub use timed::Timed;
