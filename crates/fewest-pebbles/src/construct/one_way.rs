//! A two-way plan on one-way lanes (Ardizzoni, Saccani, Consolini and Locatelli, 2022).
//!
//! A move against a lane is made by going round a cycle through that lane: the piece stops one cell short of a whole
//! round, and every other piece on the cycle makes a whole one. Their order is kept, so nobody is ever stuck.

use std::collections::hash_map::Entry;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Digraph, NO_WAY};
use fewest_model::puzzle::{Finite, Step};
use rustc_hash::FxHashMap;

/// `None` if a lane that the plan uses backwards lies on no cycle.
pub(super) fn along_lanes(
    puzzle: &Finite,
    lanes: &Digraph,
    two_way: &[Step],
    budget: &Budget,
) -> Result<Option<Vec<Step>>, Stop> {
    let mut label_on = vec![None; lanes.len()];
    for piece in &puzzle.pieces {
        label_on[piece.start as usize] = Some(piece.label);
    }
    let mut steps = Vec::new();
    let mut cycles = FxHashMap::default();
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    for &Step { from, to, .. } in two_way {
        let before = steps.len();
        if lanes.length(from, to).is_some() {
            play(from, to, &mut label_on, &mut steps);
        } else {
            let cycle = match cycles.entry((from, to)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(path(lanes, from, to, budget)?),
            };
            let Some(cycle) = cycle else { return Ok(None) };
            go_round(cycle, &mut label_on, &mut steps);
        }
        ticker.spend(steps.len() - before)?;
        memory.grow(2 * size_of_val(&steps[before..]))?;
    }
    Ok(Some(steps))
}

fn play(from: u32, to: u32, label_on: &mut [Option<u32>], steps: &mut Vec<Step>) {
    if let Some(label) = label_on[from as usize] {
        steps.push(Step { label, from, to });
    }
    label_on.swap(from as usize, to as usize);
}

/// The cells of a shortest path, with both ends.
fn path(lanes: &Digraph, from: u32, to: u32, budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
    let distances = lanes.distances_to(&[(to, 0)], budget)?;
    let nearer = |&cell: &u32| {
        let (heads, lengths) = lanes.successors(cell);
        let is_tight =
            |&(&head, &length): &(&u32, &u64)| distances[head as usize] == distances[cell as usize] - length as i64;
        heads.iter().zip(lengths).find(is_tight).map(|(&head, _)| head)
    };
    Ok((distances[from as usize] != NO_WAY).then(|| std::iter::successors(Some(from), nearer).collect()))
}

/// Brings the piece on the first cell of the cycle to the last, which is empty.
fn go_round(cycle: &[u32], label_on: &mut [Option<u32>], steps: &mut Vec<Step>) {
    let len = cycle.len();
    // Each piece's place along the cycle, and the place at which it is done, counted on beyond one round.
    let taken = (0..len).filter(|&place| label_on[cycle[place] as usize].is_some());
    let mut pieces: Vec<_> = taken.map(|place| (place, place + len - usize::from(place == 0))).collect();
    while pieces.iter().any(|(place, last)| place < last) {
        for (place, last) in pieces.iter_mut().rev() {
            while place < last && label_on[cycle[(*place + 1) % len] as usize].is_none() {
                play(cycle[*place % len], cycle[(*place + 1) % len], label_on, steps);
                *place += 1;
            }
        }
    }
}
