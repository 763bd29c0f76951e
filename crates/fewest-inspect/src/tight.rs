//! The cells and lanes that exclude each other under a clearance.
//!
//! The solvers' own index says which are too near, so that the report and the plans agree. Only distances are added.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{DECIMALS, Finite, Lane};

use super::findings::{BlockedLane, NearCells, NearLanes};
use super::gaps::{Curve, Gap};
use super::json::to_thousandths;
use super::size::{track, tracks};

/// What a finding takes beyond its own size: its lanes' ids, and room for its list to grow.
const OVERHEAD: usize = 3;

#[derive(Default)]
pub(super) struct TightPlaces {
    pub(super) near_cells: Vec<NearCells>,
    pub(super) blocked_lanes: Vec<BlockedLane>,
    pub(super) near_lanes: Vec<NearLanes>,
}

pub(super) fn places(puzzle: &Finite, memory: &mut Reservation, budget: &Budget) -> Result<TightPlaces, Stop> {
    let mut found = TightPlaces::default();
    let spacing = puzzle.setting.spacing.as_deref().filter(|spacing| spacing.clearance > 0);
    let (Some(spacing), Some(driving)) = (spacing, puzzle.driving()) else { return Ok(found) };
    let board = &puzzle.board;
    let network = driving.network;
    let table = driving.table;
    let proximity = Proximity::new(network, spacing, budget)?;
    let reach = spacing.clearance as f64 / 10f64.powi(DECIMALS as i32);
    let place = |cell: u32| network.place(cell).unwrap_or_default();
    let mut ticker = budget.ticker();

    for cell in board.cells() {
        let near = proximity.cells_near(&Lane::plain(cell, cell, 0));
        ticker.spend(16 + near.len())?;
        for other in near.into_iter().filter(|&other| other > cell) {
            memory.grow(OVERHEAD * size_of::<NearCells>())?;
            let distance = Gap::between(place(cell), place(other)).thousandths();
            found.near_cells.push(NearCells { cells: [cell, other].map(|cell| board.name(cell)), distance });
        }
    }

    let numbers = tracks(table, budget)?;
    let lanes: Vec<&Lane> = numbers.iter().map(|&number| table.get(number)).collect();
    let mut scratch = budget.reserve(0)?;
    let pairs = proximity.near_pairs(&lanes, &mut scratch, budget)?;
    for (index, (&number, lane)) in (0..).zip(numbers.iter().zip(&lanes)) {
        let cells = proximity.cells_near(lane);
        ticker.spend(16 * (1 + lane.via.len()) + cells.len())?;
        let later = &pairs[pairs.partition_point(|pair| pair[0] < index)..];
        let later = &later[..later.partition_point(|pair| pair[0] == index)];
        if cells.is_empty() && later.is_empty() {
            continue;
        }
        let _curve = budget.reserve((2 + lane.via.len()) * Curve::BYTES_PER_POINT)?;
        let curve = Curve::new(network.track(lane));
        for cell in cells {
            memory.grow(OVERHEAD * size_of::<BlockedLane>())?;
            let distance = curve.gap([place(cell); 2].into_iter(), reach, &mut ticker)?.thousandths();
            found.blocked_lanes.push(BlockedLane {
                cell: board.name(cell),
                lane: track(board, table, number),
                distance,
            });
        }
        for other in later.iter().map(|pair| numbers[pair[1] as usize]) {
            memory.grow(OVERHEAD * size_of::<NearLanes>())?;
            let gap = curve.gap(network.track(table.get(other)), reach, &mut ticker)?;
            found.near_lanes.push(NearLanes {
                lanes: [number, other].map(|number| track(board, table, number)),
                distance: gap.thousandths(),
                at: gap.middle.map(to_thousandths),
            });
        }
    }
    found.near_cells.sort_by_cached_key(|pair| pair.distance);
    found.blocked_lanes.sort_by_cached_key(|pair| pair.distance);
    found.near_lanes.sort_by_cached_key(|pair| pair.distance);
    Ok(found)
}
