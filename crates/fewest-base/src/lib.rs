//! What every part of `fewest` uses, with no thought of puzzles.

pub mod budget;
pub mod decimal;
pub mod error;
pub mod graph;
pub mod int;
pub mod machine;
pub mod words;
pub mod work;
