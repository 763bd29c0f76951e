//! The map of all that the start can reach.
//!
//! It begins with the engine's census. If the positions can be numbered and enough of them turn out to be reachable, it
//! begins again with three bits for each number.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_model::puzzle::Finite;
use fewest_search::Extent;

use super::ranked::{RankedBfs, solutions};
use super::space::{Merging, Position, StateSpace};
use super::walker::Walker;
use crate::map::{Map, SAMPLES, Sample};

/// Hashing gives way once it has found one position for this many bytes of the numbering.
const BYTES_PER_POSITION: usize = 512;

/// Counts the layers up to `distance`. When a limit comes, it keeps the whole ones.
pub(crate) fn take(
    puzzle: &Finite,
    map: &mut Map<u32>,
    distance: u64,
    threads: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let space = &StateSpace::new(puzzle, Merging::Label, budget)?;
    let numbering = RankedBfs::bytes(space).filter(|&bytes| bytes < budget.memory_left());
    let states = numbering.map_or(usize::MAX, |bytes| bytes / BYTES_PER_POSITION);
    match hashed(space, map, Extent { distance, states, ..Extent::WHOLE }, threads, budget) {
        Err(Stop::Memory) if numbering.is_some() => numbered(space, map, distance, threads, budget),
        ended => ended,
    }
}

pub(crate) fn hashed(
    space: &StateSpace,
    map: &mut Map<u32>,
    extent: Extent,
    threads: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let census = map.census(&mut Walker::copies(space, threads, budget)?, extent, budget)?;
    map.adopt(census, |key| sample(space, key))
}

pub(super) fn sample(space: &StateSpace, key: &[u64]) -> Sample<u32> {
    let mut position = Position::blank(space, &Budget::unlimited()).expect("no limit is set");
    space.unpack(key, &mut position);
    on_board(space, space.class_of.iter().map(|&class| class as usize).zip(position.cells))
}

/// From the class and the cell of each piece.
fn on_board(space: &StateSpace, pieces: impl IntoIterator<Item = (usize, u32)>) -> Sample<u32> {
    pieces.into_iter().map(|(class, cell)| (space.classes[class].label, space.board_cells[cell as usize])).collect()
}

/// It keeps what the map has.
pub(crate) fn numbered(
    space: &StateSpace,
    map: &mut Map<u32>,
    distance: u64,
    threads: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut ranked = RankedBfs::new(space, threads.max(1), budget)?;
    let mut positions = 0;
    while ranked.layer > 0 {
        let depth = ranked.depth;
        positions += ranked.layer;
        if map.add_layer(depth, ranked.layer) {
            let mut neighbours = ranked.neighbours()?;
            let samples =
                ranked.positions().take(SAMPLES).map(|number| Ok(on_board(space, neighbours.pieces(number)?)));
            map.samples = samples.collect::<Result<_, Stop>>()?;
            budget.report(Progress {
                cost: map.goal_distance,
                lower_bound: depth,
                positions: Some(positions),
                decimals: 0,
            });
        }
        // Goals are only noticed as their layer is expanded.
        if depth == distance && !map.seeks_goal() {
            return Ok(());
        }
        let goals = ranked.advance(map.seeks_goal())?;
        if !goals.is_empty() {
            map.goal_distance = Some(depth);
            map.optimal_solutions = Some(solutions::count(&ranked, goals, depth, budget)?);
        }
        if depth == distance {
            return Ok(());
        }
    }
    map.complete = true;
    if map.seeks_goal() {
        map.optimal_solutions = Some(0.into());
    }
    Ok(())
}
