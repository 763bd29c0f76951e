//! One glider with a goal, the *hero*, among interchangeable helpers, as in Ricochet Robots.

mod board;
mod search;
#[cfg(test)]
mod tests;

use fewest_model::puzzle::{Features, Finite, features};
use fewest_portfolio::{Share, Started, Task, resumed};

use board::Board;
use search::{Search, table_bytes};

pub const TAKES: Features = features![Grid, Walls, Glides, SharedLabels, Zones, FreePieces];

/// Four robots on 16 by 16 take 88 MB. A far larger table would be too sparse to beat hashing.
const LARGEST_TABLE: u64 = 1 << 30;

pub fn exact<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    let grid = puzzle.board.grid()?;
    let hero = board::hero(puzzle)?;
    if table_bytes(puzzle) > LARGEST_TABLE.min(task.budget.memory_left() as u64 / 2) {
        return None;
    }
    let tables = move |_: &_| Ok((puzzle, Board::new(puzzle, grid, hero)));
    resumed(task, share, tables, |(puzzle, board), task| {
        let threads = task.options.threads;
        Ok(match puzzle.pieces.len() - 1 {
            1 => Box::new(Search::<1>::new(puzzle, board, threads, &task.budget)?),
            2 => Box::new(Search::<2>::new(puzzle, board, threads, &task.budget)?),
            3 => Box::new(Search::<3>::new(puzzle, board, threads, &task.budget)?),
            _ => Box::new(Search::<{ board::MOST_HELPERS }>::new(puzzle, board, threads, &task.budget)?),
        })
    })
}
