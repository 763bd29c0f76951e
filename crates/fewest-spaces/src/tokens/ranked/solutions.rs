//! Counts the shortest sequences of positions, from the goals back to the start.
//!
//! Only positions on some shortest path are visited, and only two layers of them are held.

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use rustc_hash::FxHashMap;

use super::RankedBfs;

/// `goals` are the numbers of positions at `distance`.
pub(crate) fn count(ranked: &RankedBfs<'_>, goals: Vec<usize>, distance: u64, budget: &Budget) -> Result<Int, Stop> {
    let entry_bytes = 2 * size_of::<(usize, Int)>();
    let mut memory = budget.reserve(goals.len() * entry_bytes)?;
    let mut layer: Vec<(usize, Int)> = goals.into_iter().map(|goal| (goal, Int::ONE)).collect();
    let mut neighbours = ranked.neighbours()?;
    let mut found = Vec::new();
    for distance in (1..=distance).rev() {
        let mut next = FxHashMap::<usize, Int>::default();
        for (number, ways) in &layer {
            neighbours.for_each_nearer(*number, distance, |nearer, _, _| found.push(nearer))?;
            // Two rules may make the same move.
            found.sort_unstable();
            found.dedup();
            memory.resize((layer.len() + next.len() + found.len()) * (entry_bytes + ways.heap_bytes()))?;
            for nearer in found.drain(..) {
                let total = next.entry(nearer).or_insert(Int::ZERO);
                *total = &*total + ways;
            }
        }
        layer = next.into_iter().collect();
        // Neighbouring numbers share most of their reading.
        if layer.len() < 1 << 20 {
            layer.sort_unstable_by_key(|(number, _)| *number);
        }
    }
    Ok(layer.iter().fold(Int::ZERO, |total, (_, ways)| &total + ways))
}
