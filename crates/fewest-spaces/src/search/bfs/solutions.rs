//! Counts the shortest sequences of positions, from the goals back to the start.
//!
//! Only positions on some shortest path are visited, and only two layers of them are held.

use std::hash::Hash;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use rustc_hash::FxHashMap;

/// `goals` lie at `distance`. `nearer` lists the positions one nearer to the start with a move to the given one.
pub(super) fn count<K: Hash + Ord>(
    goals: Vec<K>,
    distance: u64,
    key_bytes: usize,
    budget: &Budget,
    mut nearer: impl FnMut(&K, u64, &mut Vec<K>) -> Result<(), Stop>,
) -> Result<Int, Stop> {
    let entry_bytes = 2 * (key_bytes + size_of::<Int>());
    let mut memory = budget.reserve(goals.len() * entry_bytes)?;
    let mut layer: Vec<(K, Int)> = goals.into_iter().map(|goal| (goal, Int::ONE)).collect();
    let (mut ticker, mut found) = (budget.ticker(), Vec::new());
    for distance in (1..=distance).rev() {
        let mut next = FxHashMap::<K, Int>::default();
        for (key, ways) in &layer {
            nearer(key, distance, &mut found)?;
            // Two rules may make the same move.
            found.sort_unstable();
            found.dedup();
            ticker.spend(1 + found.len())?;
            memory.resize((layer.len() + next.len() + found.len()) * (entry_bytes + ways.heap_bytes()))?;
            for key in found.drain(..) {
                let total = next.entry(key).or_insert(Int::ZERO);
                *total = &*total + ways;
            }
        }
        layer = next.into_iter().collect();
        // Neighbouring keys share most of their reading.
        if layer.len() < 1 << 20 {
            layer.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        }
    }
    Ok(layer.iter().fold(Int::ZERO, |total, (_, ways)| &total + ways))
}
