//! The cells with one neighbour, and the aisles that lead to them.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::puzzle::FiniteBoard;

use super::findings::DeadEnd;

/// The cells that a lane joins to this one, either way, or that touch it on a grid.
pub(super) fn neighbours(board: &FiniteBoard, cell: u32) -> impl Iterator<Item = u32> {
    let joined = board.network().into_iter().flat_map(move |network| network.graph.adjacent(cell));
    let offsets = board.grid().into_iter().flat_map(|grid| grid.neighbour_offsets());
    let touching = offsets.filter_map(move |&(dx, dy)| board.grid()?.shift(cell, dx, dy));
    joined.copied().chain(touching)
}

/// An aisle is walked from each of its dead ends, so at most twice.
pub(super) fn of(board: &FiniteBoard, memory: &mut Reservation, budget: &Budget) -> Result<Vec<DeadEnd>, Stop> {
    let degree = |cell: u32| neighbours(board, cell).take(3).count();
    let mut ticker = budget.ticker();
    let mut dead_ends = Vec::new();
    for end in board.cells() {
        ticker.tick()?;
        if degree(end) != 1 {
            continue;
        }
        let mut before = end;
        let mut cell = end;
        let mut depth = 1;
        let junction = loop {
            ticker.tick()?;
            let Some(next) = neighbours(board, cell).find(|&next| next != before) else { break None };
            if degree(next) > 2 {
                break Some(board.name(next));
            }
            before = cell;
            cell = next;
            depth += 1;
        };
        memory.grow(2 * size_of::<DeadEnd>())?;
        dead_ends.push(DeadEnd { cell: board.name(end), depth, junction });
    }
    Ok(dead_ends)
}
