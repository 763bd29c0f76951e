//! Routes and safe releases for a fleet whose orders keep coming.
//!
//! `site` is what the vehicles drive on. `plan` is their routes, in which every vehicle always comes to rest, and from
//! which moves are released. `planner` changes the plan, and [`Traffic`] is the door to all three.

mod admit;
mod clock;
mod plan;
mod planner;
mod site;
mod stuck;
#[cfg(test)]
mod tests;
mod traffic;

pub use traffic::{Traffic, TrafficOptions};
