//! One piece: formulas where there are no walls, and a flood where there are.

mod bishop;
mod flood;
mod formula;
mod frame;
mod knight;
mod leaper;
#[cfg(test)]
mod tests;

pub use flood::FLOOD;
pub(crate) use formula::Formula;
pub use formula::by_formula;
pub use leaper::LEAPER;
