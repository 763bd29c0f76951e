//! Families of methods at work in the whole solver, with the checker on its answers.

mod answers;
mod endless;
mod fleet;
mod obstacle_evidence;
mod pair_evidence;
mod pebble_limits;
mod pebble_reasons;
