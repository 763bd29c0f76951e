//! Families of methods at work in the whole solver, with the checker on its answers.

mod fleet;
