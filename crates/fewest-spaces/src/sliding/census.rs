//! `explore` on this state space: every layer from the start, and the shortest paths to the goal.

use fewest_base::budget::{Budget, Stop};

use super::layers::{Layers, Seeking};
use super::moves::FORWARD;
use super::occupancy::Occupancy;
use super::space::{Key, Space};
use crate::search::{Census, SAMPLES};

/// Goes no further than `distance`.
pub(super) fn take<O: Occupancy, const W: usize>(
    space: &Space<'_, O, W>,
    census: &mut Census<u32>,
    distance: u64,
    threads: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut layers = Layers::new(space, FORWARD, &[space.start()], threads, budget)?;
    let labels = || space.placements.puzzle.pieces.iter().map(|piece| piece.label);
    while layers.width() > 0 {
        let depth = layers.depth;
        // The least keys, which are the same however many threads there are.
        let mut least: Vec<Key<W>> = Vec::new();
        for key in layers.layer(depth) {
            if least.get(SAMPLES - 1).is_none_or(|last| key < last) {
                least.insert(least.partition_point(|other| other < key), *key);
                least.truncate(SAMPLES);
            }
        }
        let samples = least.iter().map(|key| labels().zip(space.cells(key)).collect()).collect();
        census.add_layer(depth as u64, layers.width() as u64, samples, budget);
        if census.seeks_goal() {
            let goals: Vec<Key<W>> = layers.layer(depth).filter(|key| space.is_goal(key)).copied().collect();
            if !goals.is_empty() {
                census.goal_distance = Some(depth as u64);
                census.optimal_solutions = Some(layers.count_paths(goals, budget)?);
            }
        }
        if depth as u64 == distance {
            return Ok(());
        }
        while layers.depth == depth {
            budget.check()?;
            layers.round(u64::MAX, Seeking::Nothing)?;
        }
    }
    census.finish();
    Ok(())
}
