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

pub(crate) fn knob(i: usize) -> f64 {
    static K: std::sync::OnceLock<[f64; 32]> = std::sync::OnceLock::new();
    K.get_or_init(|| {
        let mut k = [0.0; 32];
        k[..22].copy_from_slice(&[
            1.0, 0.3, 1.1, 2.0, 16.0, 6.0, 0.0, 0.7, 20.0, 0.25, 6.0, 0.4, 200.0, 6.0, 30.0, 80.0, 5.0, 135.0, 0.5,
            1.0, 0.0, 0.7,
        ]);
        for pair in std::env::var("K").unwrap_or_default().split(',').filter(|p| !p.is_empty()) {
            let (a, b) = pair.split_once('=').unwrap();
            k[a.parse::<usize>().unwrap()] = b.parse().unwrap();
        }
        k
    })[i]
}
