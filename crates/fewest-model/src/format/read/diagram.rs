//! Diagrams: rows of cells, walls and pieces. Errors carry offsets into the diagram's own text.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::{counted, printable, quoted};
use unicode_segmentation::UnicodeSegmentation;

use super::text::offset_in;
use crate::puzzle::{Board, Grid, GridWriter};

/// What stands for an empty cell in a start that has no `.`, in order of precedence.
pub(super) const OTHER_EMPTY_MARKS: [&str; 4] = ["_", "-", "*", "0"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark<'a> {
    Empty,
    Wall,
    /// `?`
    Free,
    Piece(&'a str),
}

/// A mark with its column, its row and its offset in the text.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub(super) mark: Mark<'a>,
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) at: usize,
}

impl Spot<'_> {
    pub(super) fn place(&self) -> (usize, usize) {
        (self.x, self.y)
    }
}

/// A diagram or a FEN.
pub(super) struct Picture<'a> {
    pub(super) grid: Grid,
    /// The pieces and the `?`s, in reading order.
    pub(super) spots: Vec<Spot<'a>>,
}

pub(super) struct Diagram<'a> {
    text: &'a str,
    rows: Vec<&'a str>,
    /// Whether cells are separated, so that a label may have several characters.
    is_split: bool,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == '|'
}

/// Whether this is nothing but `.` and `#`, as most of a large diagram is. Without a branch, it is vectorised.
fn is_bare(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, &byte| all & (byte == b'.' || byte == b'#'))
}

impl<'a> Diagram<'a> {
    pub(super) fn new(text: &'a str) -> Result<Diagram<'a>, Error> {
        let ends = memchr::memchr3_iter(b'\n', b'\r', b'/', text.as_bytes()).chain([text.len()]);
        let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
        let mut rows = Vec::new();
        let mut is_split = false;
        for line in lines.filter(|line| !line.trim().is_empty()) {
            if memchr::memchr2(b',', b'|', line.as_bytes()).is_some() {
                let between = line.split([',', '|']).skip(1).collect::<Vec<_>>();
                if let Some(gap) = between.iter().rev().skip(1).rfind(|cell| cell.trim().is_empty()) {
                    let message = "nothing stands between these separators; `.` is an empty cell";
                    return Err(Error::at(offset_in(text, gap), message));
                }
            }
            let row = line.trim_matches(is_separator);
            is_split = is_split || row.as_bytes().chunks(64).any(|chunk| !is_bare(chunk)) && row.contains(is_separator);
            rows.push(row);
        }
        if rows.is_empty() {
            return Err(Error::at(0, "the diagram is empty"));
        }
        Ok(Diagram { text, rows, is_split })
    }

    /// Whether each byte of the row is a cell.
    fn is_bytewise(&self, row: &str) -> bool {
        !self.is_split && row.is_ascii()
    }

    fn try_for_each_token<E>(&self, row: &'a str, visit: impl FnMut(&'a str) -> Result<(), E>) -> Result<(), E> {
        if self.is_split {
            row.split(is_separator).filter(|token| !token.is_empty()).try_for_each(visit)
        } else if self.is_bytewise(row) {
            (0..row.len()).map(|index| &row[index..=index]).try_for_each(visit)
        } else {
            row.graphemes(true).try_for_each(visit)
        }
    }

    fn width_of(&self, row: &'a str) -> usize {
        if self.is_bytewise(row) {
            return row.len();
        }
        let mut width = 0;
        let Ok(()) = self.try_for_each_token::<std::convert::Infallible>(row, |_| {
            width += 1;
            Ok(())
        });
        width
    }

    /// The mark that means an empty cell, besides `.`, in this start and in its goal.
    pub(super) fn empty_mark(&self) -> &'static str {
        let has = |mark: &&str| {
            self.rows
                .iter()
                .any(|row| self.try_for_each_token(row, |token| if token == *mark { Err(()) } else { Ok(()) }).is_err())
        };
        ["."].into_iter().chain(OTHER_EMPTY_MARKS).find(has).unwrap_or(".")
    }

    /// Reads the cells. If they must match a `board`, the error points at the first that does not. `?` matches a wall too.
    pub(super) fn read(&self, empty_mark: &str, board: Option<&Grid>, budget: &Budget) -> Result<Picture<'a>, Error> {
        let (width, height) = (self.width_of(self.rows[0]), self.rows.len());
        for (row, number) in self.rows.iter().zip(1..) {
            let cells = self.width_of(row);
            if cells != width || cells == 0 {
                let split = if self.is_split { " (rows are split at white space, commas and `|`)" } else { "" };
                let message =
                    format!("ragged rows: row {number} has {}, and row 1 has {width}{split}", counted(cells, "cell"));
                return Err(Error::at(offset_in(self.text, row), message));
            }
        }
        Board::check_size(width, height).map_err(|error| error.or_at(0))?;
        same_size(width, height, board)?;

        let mut ticker = budget.ticker();
        let mut memory = budget.reserve(width * height / 8)?;
        let mut writer = GridWriter::new(width, height);
        let mut spots = Vec::new();
        for (y, row) in self.rows.iter().enumerate() {
            let mut x = 0;
            for part in self.parts(row) {
                if self.is_bytewise(part) && is_bare(part.as_bytes()) {
                    let cells = part.bytes().rev().fold(0, |cells, byte| cells << 1 | u64::from(byte == b'.'));
                    if board.is_none_or(|grid| {
                        grid.row_bits(x as u32, y as u32) << (64 - part.len()) == cells << (64 - part.len())
                    }) {
                        writer.push(cells, part.len() as u32);
                        x += part.len();
                        continue;
                    }
                }
                self.try_for_each_token(part, |token| {
                    let at = offset_in(self.text, token);
                    let spot = Spot { mark: mark(token, empty_mark).map_err(|error| error.or_at(at))?, x, y, at };
                    board.map_or(Ok(()), |grid| same_wall(&spot, grid))?;
                    writer.push(u64::from(spot.mark != Mark::Wall), 1);
                    if matches!(spot.mark, Mark::Free | Mark::Piece(_)) {
                        spots.push(spot);
                    }
                    x += 1;
                    Ok::<(), Error>(())
                })?;
            }
            writer.end_row();
            ticker.spend(width)?;
            memory.resize(width * height / 8 + size_of_val(spots.as_slice()))?;
        }
        Ok(Picture { grid: board.cloned().unwrap_or_else(|| writer.finish()), spots })
    }

    /// A row in parts of up to 64 cells where each byte is one, and else whole.
    fn parts(&self, row: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let len = if self.is_bytewise(row) { 64 } else { row.len() };
        (0..row.len()).step_by(len).map(move |start| &row[start..row.len().min(start + len)])
    }
}

pub(super) fn same_wall(&Spot { mark, x, y, at }: &Spot<'_>, board: &Grid) -> Result<(), Error> {
    if mark == Mark::Free || board.cell_at(x as i64, y as i64).is_some() != (mark == Mark::Wall) {
        return Ok(());
    }
    let no_cell = if board.is_hex() { "no cell" } else { "a wall" };
    let (here, there) = if mark == Mark::Wall { ("a wall", "a cell") } else { ("a cell", no_cell) };
    Err(Error::at(at, format!("the diagrams disagree: [{x}, {y}] is {here} here, and {there} on the board")))
}

pub(super) fn same_size(width: usize, height: usize, board: Option<&Grid>) -> Result<(), Error> {
    match board.map(|grid| (grid.width() as usize, grid.height() as usize)) {
        Some((columns, rows)) if (columns, rows) != (width, height) => Err(Error::at(
            0,
            format!("the sizes disagree: this is {width}x{height}, and the board is {columns}x{rows}"),
        )),
        _ => Ok(()),
    }
}

#[inline]
pub(super) fn mark<'a>(token: &'a str, empty_mark: &str) -> Result<Mark<'a>, Error> {
    match token.as_bytes() {
        b"." => Ok(Mark::Empty),
        b"#" => Ok(Mark::Wall),
        b"?" => Ok(Mark::Free),
        [byte] if empty_mark.as_bytes() == [*byte] => Ok(Mark::Empty),
        _ => match token.chars().find(|c| c.is_ascii() && !c.is_ascii_alphanumeric()) {
            None if printable(token) == token && !token.starts_with(['\u{200b}', '\u{feff}', '\u{2060}']) => {
                Ok(Mark::Piece(token))
            }
            None => {
                Err(Error::new(format!("the invisible character in `{}` cannot be a piece", token.escape_default())))
            }
            Some(reserved) => {
                let hint = match token {
                    _ if OTHER_EMPTY_MARKS.contains(&token) => format!("here an empty cell is `{empty_mark}`"),
                    _ if token.len() > 1 => "where one row has separators, every cell must be separated".to_owned(),
                    _ => "a piece is a letter, a digit or a symbol outside ASCII".to_owned(),
                };
                Err(Error::new(format!("{} is reserved in a diagram; {hint}", quoted(&reserved.to_string()))))
            }
        },
    }
}
