//! A graph as an edge-list file: what NetworkX, pandas and spreadsheets write, with a lane on each line.

mod attributes;
mod columns;
mod header;
mod lengths;
mod lines;
mod row;

use std::borrow::Cow;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use rustc_hash::FxHashSet;

use columns::Split;
use lines::Line;
use row::Row;

/// A delimiter, and whether lengths may follow the two cells. The first that suits every line is the file's.
///
/// Commas and spaces are common within names, so for them two columns are likelier than three.
const LAYOUTS: [(u8, bool); 7] =
    [(b'\t', true), (b';', true), (b',', false), (b' ', false), (b',', true), (b' ', true), (b'|', true)];

pub(super) struct EdgeList {
    pub(super) lanes: Vec<Lane>,
    /// False if the weights are all 1 or absent.
    pub(super) has_lengths: bool,
}

pub(super) struct Lane {
    pub(super) ends: [String; 2],
    pub(super) length: Option<String>,
    pub(super) at: usize,
}

/// Where two delimiters suit every line, the one that gives the cells on which the pieces start is taken.
pub(super) fn read(text: &str, starts: &[Cow<'_, str>], budget: &Budget) -> Result<EdgeList, Error> {
    let _memory = budget.reserve(memchr::memchr_iter(b'\n', text.as_bytes()).count() * 400 + 2 * text.len())?;
    let mut rows = rows(text, &lines::read(text)?, starts, budget)?;
    if rows.is_empty() {
        return Err(Error::at(0, "the edge list has no edge"));
    }
    let column = lengths::choose(&mut rows)?;
    let lane = |mut row: Row| Lane { length: row.lengths[column.unwrap_or(0)].take(), ends: row.ends, at: row.at };
    Ok(EdgeList { lanes: rows.into_iter().map(lane).collect(), has_lengths: column.is_some() })
}

fn rows(text: &str, lines: &[Line<'_>], starts: &[Cow<'_, str>], budget: &Budget) -> Result<Vec<Row>, Error> {
    let mut ticker = budget.ticker();
    let mut all = |row: &mut dyn FnMut(&Line<'_>) -> Result<Option<Row>, Error>| -> Result<Vec<Row>, Error> {
        lines
            .iter()
            .filter_map(|line| ticker.spend(4).map_err(Error::from).and_then(|()| row(line)).transpose())
            .collect()
    };
    let has_starts = |rows: &[Row]| {
        let mut missing: FxHashSet<&str> = starts.iter().map(AsRef::as_ref).collect();
        rows.iter().flat_map(|row| &row.ends).any(|end| missing.remove(&**end) && missing.is_empty())
    };
    let mut first_suited = None;
    for &(delimiter, has_lengths) in &LAYOUTS {
        let mut split = Split::new(lines, delimiter);
        match all(&mut |line| split.row(text, line, has_lengths)) {
            // A header leaves no doubt of the delimiter.
            rows if split.has_header() => return rows,
            Ok(rows) if has_starts(&rows) => return Ok(rows),
            Ok(rows) => first_suited = first_suited.or(Some(rows)),
            Err(error) if error.stopped().is_some() => return Err(error),
            Err(_) => {}
        }
    }
    if let Some(rows) = first_suited {
        return Ok(rows);
    }
    // A file that was pieced together: each line has a delimiter of its own.
    let mut splits: Vec<Split<'_>> = LAYOUTS.iter().map(|&(delimiter, _)| Split::new(lines, delimiter)).collect();
    all(&mut |line| {
        let rows: Vec<_> =
            splits.iter_mut().zip(LAYOUTS).map(|(split, layout)| split.row(text, line, layout.1)).collect();
        let (suited, refused): (Vec<_>, Vec<_>) = rows.into_iter().partition(Result::is_ok);
        // The refusal that came furthest says most.
        let furthest = || refused.into_iter().max_by_key(|row| row.as_ref().err().map(Error::origin));
        suited.into_iter().next().or_else(furthest).expect("there are layouts")
    })
}
