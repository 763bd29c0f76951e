//! Readers, writers, the literal rules and play, with the solver and the checker at hand.

mod effects;
mod format;
mod limits;
mod own_rules;
mod plain;
mod play;
mod site;
mod snapshot;
