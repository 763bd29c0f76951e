//! A board's size, and its lanes gathered into tracks.

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::{FiniteBoard, Grid, Lane, LaneTable, Network};

use super::findings::{BoardSize, Track};
use super::json::to_thousandths;
use super::listing::lane_table;

/// The numbers of the lanes that run along the same line as this one, either way.
fn along<'a>(table: &'a LaneTable, lane: &'a Lane) -> impl Iterator<Item = u32> + 'a {
    let ahead = table.between(lane.from, lane.to).filter(|&other| table.get(other).via == lane.via);
    let back = table.between(lane.to, lane.from).filter(|&other| table.get(other).via.iter().rev().eq(&*lane.via));
    ahead.chain(back)
}

fn is_two_way(table: &LaneTable, lane: &Lane) -> bool {
    along(table, lane).any(|other| table.get(other).from == lane.to)
}

/// The number of the first lane along each track.
pub(super) fn tracks(table: &LaneTable, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut ticker = budget.ticker();
    let mut firsts = Vec::new();
    for (number, lane) in (0..).zip(table.all()) {
        ticker.spend(table.between(lane.from, lane.to).len())?;
        if along(table, lane).all(|other| other >= number) {
            firsts.push(number);
        }
    }
    Ok(firsts)
}

pub(super) fn track(board: &FiniteBoard, table: &LaneTable, number: u32) -> Track {
    let lane = table.get(number);
    let mut ids: Vec<_> = along(table, lane).filter_map(|other| table.get(other).id.clone()).collect();
    ids.sort_unstable();
    ids.dedup();
    Track { from: board.name(lane.from), to: board.name(lane.to), two_way: is_two_way(table, lane), ids, number }
}

pub(super) fn of(board: &FiniteBoard, budget: &Budget) -> Result<BoardSize, Stop> {
    match board {
        FiniteBoard::Grid(grid) => of_grid(board, grid, budget),
        FiniteBoard::Network(network) => of_graph(network, budget),
    }
}

fn of_grid(board: &FiniteBoard, grid: &Grid, budget: &Budget) -> Result<BoardSize, Stop> {
    let mut ticker = budget.ticker();
    let mut lanes = 0;
    for cell in board.cells() {
        ticker.tick()?;
        lanes += grid.neighbour_offsets().iter().filter(|&&(dx, dy)| grid.shift(cell, dx, dy) > Some(cell)).count();
    }
    let extent = Some([grid.width(), grid.height()].map(f64::from));
    Ok(BoardSize { cells: grid.cell_count(), lanes, one_way: 0, length: None, extent, levels: 1 })
}

fn of_graph(network: &Network, budget: &Budget) -> Result<BoardSize, Stop> {
    let (table, _memory) = lane_table(network, budget)?;
    let lanes: Vec<&Lane> = tracks(&table, budget)?.into_iter().map(|number| table.get(number)).collect();
    let points = || network.xy.iter().flatten().chain(lanes.iter().flat_map(|lane| &*lane.via));
    let side = |axis: usize| {
        let low = points().map(|point| point[axis]).reduce(f64::min)?;
        let high = points().map(|point| point[axis]).reduce(f64::max)?;
        Some(to_thousandths(high - low))
    };
    Ok(BoardSize {
        cells: network.names.len(),
        lanes: lanes.len(),
        one_way: lanes.iter().filter(|lane| !is_two_way(&table, lane)).count(),
        length: network.has_lengths.then(|| lanes.iter().map(|lane| u128::from(lane.length)).sum()),
        extent: side(0).zip(side(1)).map(Into::into),
        levels: network.level_names.len().max(1),
    })
}
