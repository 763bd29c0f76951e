//! Exploring from the goal: the layers of the table of distances.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_model::puzzle::{Layout, Puzzle};
use fewest_spaces::{Extent, Routes, SAMPLES, Table};

use super::exploration::{Exploration, placement};
use super::frame::Frame;

pub(super) fn explore(puzzle: &Puzzle, distance: u64, threads: usize, budget: &Budget) -> Result<Exploration, Error> {
    let frame = Frame::new(puzzle, distance)?;
    // Counting the layers and the start's solutions needs a little of the time.
    let share = budget.time_left().map_or_else(|| budget.clone(), |left| budget.slice(left - left / 16));
    let table = Table::new(frame.finite.clone(), Extent { distance, ..Extent::WHOLE }, threads, &share)?;
    let (layers, distances) = layers(&table);
    let mut map = Exploration {
        count: puzzle.count(),
        layers,
        distances,
        complete: table.is_complete(),
        farthest_positions: Vec::new(),
        goal_distance: if frame.has_start { table.distance_of_start(budget)? } else { None },
        optimal_solutions: table.is_complete().then_some(Int::ZERO),
        stopped: table.stopped(),
        from_goal: true,
        solutions: None,
        lists_solutions: false,
        puzzle: puzzle.clone(),
    };
    let labels = || frame.finite.pieces.iter().map(|piece| piece.label);
    let samples = table.layers().next_back().into_iter().flat_map(|(_, numbers)| numbers).take(SAMPLES);
    let named = |cells: Vec<u32>| match &puzzle.0 {
        Layout::Finite(finite) => placement(&**finite, labels().zip(cells).collect()),
        Layout::Open(open) => placement(open, labels().zip(frame.points(&cells)).collect()),
    };
    map.farthest_positions = samples.map(|number| named(table.cells(number))).collect();
    if let Some(cost) = map.goal_distance {
        let count = Routes { world: &*frame.finite, cost, distance: |at: &_| table.distance(at), budget }.count();
        map.stopped = map.stopped.or(count.as_ref().err().copied());
        map.optimal_solutions = count.ok();
    }
    Ok(map)
}

/// The size of each layer, and where lengths are counted, its distance.
fn layers(table: &Table) -> (Vec<u64>, Option<Vec<u64>>) {
    let mut sizes = Vec::from_iter(table.known().map(|_| 0));
    let mut distances = sizes.clone();
    let adds_lengths = table.puzzle().setting.count.adds_lengths();
    for (distance, numbers) in table.layers() {
        if adds_lengths && distance > 0 {
            distances.push(distance);
        }
        let layer = if adds_lengths { distances.len() - 1 } else { distance as usize };
        sizes.resize(layer + 1, 0);
        sizes[layer] += numbers.count() as u64;
    }
    (sizes, adds_lengths.then_some(distances))
}
