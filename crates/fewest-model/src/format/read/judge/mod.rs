//! The input formats of the three contest problems.

pub mod bishop;
pub mod checkers;
mod numbers;
pub mod swap;
