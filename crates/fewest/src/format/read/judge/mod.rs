//! The input formats of the three contest problems.

pub(crate) mod bishop;
pub(crate) mod checkers;
mod numbers;
pub(crate) mod swap;
