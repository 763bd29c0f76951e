//! Two people who must exchange cells in a maze: `H W ra ca rb cb`, then H rows of `#` and `.`.
//!
//! The input passes through one small buffer straight into the grid's bits, since touching fresh
//! memory for the whole file would take longer than solving it.

mod stream;
#[cfg(test)]
mod tests;

use std::io::Read;

use fewest_base::error::Error;
use fewest_base::words::{counted, quoted};

use crate::puzzle::{Board, Grid, GridWriter, Puzzle, Setup};
use stream::{Place, Stream};

/// A number of the header, and where it stands.
#[derive(Clone, Copy)]
struct Number {
    value: usize,
    place: Place,
}

pub fn read(input: &mut dyn Read) -> Result<Puzzle, Error> {
    let mut stream = Stream::new(input);
    let height = number(&mut stream, "the height H")?;
    let width = number(&mut stream, "the width W")?;
    Board::check_size(width.value, height.value).map_err(|error| height.place.error(error.message()))?;
    let mut person = |name: &str| {
        let row = coordinate(&mut stream, &format!("the row of {name}"), height.value)?;
        let column = coordinate(&mut stream, &format!("the column of {name}"), width.value)?;
        Ok::<_, Error>(((column.value - 1, row.value - 1), row.place))
    };
    let ((a, a_place), (b, b_place)) = (person("A")?, person("B")?);
    let named = |(x, y): (usize, usize)| format!("row {}, column {}", y + 1, x + 1);
    if a == b {
        return Err(b_place.error(format!("A and B stand on one cell, at {}", named(a))));
    }

    let grid = rows(&mut stream, width.value, height.value)?;
    for (name, (x, y), place) in [("A", a, a_place), ("B", b, b_place)] {
        if grid.cell_at(x as i64, y as i64).is_none() {
            return Err(place.error(format!("{name} stands on a wall, at {}", named((x, y)))));
        }
    }
    let mut setup = Setup::new(grid.into());
    setup.piece("A", a, b).piece("B", b, a);
    setup.build()
}

fn number(stream: &mut Stream<'_>, what: &str) -> Result<Number, Error> {
    stream.skip_white_space()?;
    let place = stream.place();
    let word = stream.word()?;
    if word.is_empty() {
        return Err(place.error(format!("the input ends before {what}; the header is `H W ra ca rb cb`")));
    }
    let is_digits = word.bytes().all(|byte| byte.is_ascii_digit());
    match word.parse() {
        Ok(value) if stream.peek()?.is_none_or(|byte| byte.is_ascii_whitespace()) => Ok(Number { value, place }),
        _ if is_digits => Err(place.error(format!("{what} is too large: {}", quoted(&word)))),
        _ => Err(place.error(format!("expected {what}, a positive whole number, but found {}", quoted(&word)))),
    }
}

fn coordinate(stream: &mut Stream<'_>, what: &str, last: usize) -> Result<Number, Error> {
    let number = number(stream, what)?;
    if (1..=last).contains(&number.value) {
        return Ok(number);
    }
    Err(number.place.error(format!("{what} is {}, which is off the board: they run from 1 to {last}", number.value)))
}

fn rows(stream: &mut Stream<'_>, width: usize, height: usize) -> Result<Grid, Error> {
    let mut grid = GridWriter::new(width, height);
    for row in 1..=height {
        if stream.skip_white_space()?.is_none() {
            let cause = format!("the input ends after {}, but the header promises {height}", counted(row - 1, "row"));
            return Err(stream.place().error(cause));
        }
        let length = stream.cells(width, &mut grid)?;
        if length < width || !stream.ends_line()? {
            return Err(bad_row(stream, row, length, width)?);
        }
        grid.end_row();
    }
    match stream.skip_white_space()? {
        None => Ok(grid.finish()),
        Some(_) => {
            Err(stream.place().error(format!("the input goes on after the header's {}", counted(height, "row"))))
        }
    }
}

/// Why a row stops making sense after `length` good cells.
#[cold]
fn bad_row(stream: &mut Stream<'_>, row: usize, length: usize, width: usize) -> Result<Error, Error> {
    let place = stream.place();
    let cells = counted(length, "cell");
    Ok(place.error(match stream.word()?.chars().next() {
        Some('#' | '.') => format!("row {row} is longer than the header's width of {width}"),
        Some(other) => format!("{} is no cell: rows hold only `#` and `.`", quoted(&other.to_string())),
        None if stream.peek()?.is_none() => format!("the input ends in row {row}, after {cells} of {width}"),
        None if stream.skip_white_space()?.is_some() && stream.place().line == place.line => {
            format!("row {row} has white space inside it")
        }
        None => format!("row {row} has {cells}, but the header's width is {width}"),
    }))
}
