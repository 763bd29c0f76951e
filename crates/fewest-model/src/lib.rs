//! What is asked and what is said: puzzles, their literal rules, answers with their evidence, and text in and out.

pub mod answer;
pub mod format;
pub mod plain;
mod play;
pub mod proximity;
pub mod puzzle;
pub mod schedule;
