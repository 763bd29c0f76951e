//! One glider with a goal, the *hero*, among interchangeable helpers, as in Ricochet Robots.

mod board;
mod search;
#[cfg(test)]
mod tests;

use fewest_base::work::MILLISECOND;
use fewest_model::puzzle::features;
use fewest_portfolio::{Entry, Start, resumed};

use board::Board;
use search::{Search, table_bytes};

/// Four robots on 16 by 16 take 88 MB. A far larger table would be too sparse to beat hashing.
const LARGEST_TABLE: u64 = 1 << 30;

pub const GLIDERS: Entry = Entry {
    name: "gliders",
    takes: features![Grid, Walls, Glides, SharedLabels, Zones, FreePieces],
    start: Start::Finite(|puzzle, task| {
        let (grid, hero) = (puzzle.board.grid()?, board::hero(puzzle)?);
        if table_bytes(puzzle) > LARGEST_TABLE.min(task.budget.memory_left() as u64 / 2) {
            return None;
        }
        // It is many times faster than `search`, which only gets a part in case a plan is all that can be had.
        resumed(
            task,
            2000 * MILLISECOND,
            |_| 2.0,
            move |_| Ok((puzzle, Board::new(puzzle, grid, hero))),
            |(puzzle, board), task| {
                let (threads, budget) = (task.options.threads, &task.budget);
                Ok(match puzzle.pieces.len() - 1 {
                    1 => Box::new(Search::<1>::new(puzzle, board, threads, budget)?),
                    2 => Box::new(Search::<2>::new(puzzle, board, threads, budget)?),
                    3 => Box::new(Search::<3>::new(puzzle, board, threads, budget)?),
                    _ => Box::new(Search::<{ board::MOST_HELPERS }>::new(puzzle, board, threads, budget)?),
                })
            },
        )
    }),
};
