//! Whole solves, for what no one method decides.

mod lanes;
mod schedules;
mod simulator;
mod vehicles;
