//! A bishop on the chessboard: `T`, then T lines `X1 Y1 X2 Y2` in 1..8.

use fewest_base::error::Error;
use fewest_base::words::brief;

use super::numbers::Numbers;
use crate::puzzle::{Board, Layout, Named, Point, Puzzle, Setup};

const SIDE: i64 = 8;

/// Calls `answer` with the puzzle of each query, in order.
pub fn read(text: &str, mut answer: impl FnMut(&Puzzle)) -> Result<(), Error> {
    let mut numbers = Numbers::new(text);
    let promised = numbers.next(|| "it needs the number of queries".to_owned())?;
    if promised < 0 {
        return Err(Error::at(numbers.at, "the number of queries cannot be negative"));
    }
    let mut setup = Setup::new(Board::rectangle(SIDE, SIDE)?);
    setup.rule(Named::Bishop.into()).piece("B", (0, 0), (0, 0));
    let mut puzzle = setup.build()?;
    for done in 0..promised.to_u64().unwrap_or(u64::MAX) {
        let mut coordinate = || {
            let value = numbers
                .next(|| format!("the header promises {} queries, and it has {done}", brief(&promised.to_string())))?;
            let on_board = value.to_i64().filter(|value| (1..=SIDE).contains(value));
            on_board.map(|value| value - 1).ok_or_else(|| {
                Error::at(
                    numbers.at,
                    format!("{} is off the board, whose coordinates are 1 to {SIDE}", brief(&value.to_string())),
                )
            })
        };
        let start = Point::new(coordinate()?, coordinate()?);
        let goal = Point::new(coordinate()?, coordinate()?);
        if let Layout::Open(open) = &mut puzzle.0 {
            open.set_lone_ends(start, goal);
        }
        answer(&puzzle);
    }
    numbers.finish("the queries that its header promises")
}
