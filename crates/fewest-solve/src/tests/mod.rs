//! Whole solves, for what no one method decides.

mod lanes;
mod schedules;
pub(crate) mod simulator;
mod site;
mod trips;
mod vehicles;
mod world;
