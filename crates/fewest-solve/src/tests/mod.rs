//! Whole solves, for what no one method decides.

mod lanes;
mod schedules;
pub(crate) mod simulator;
mod site;
mod vehicles;
mod world;
