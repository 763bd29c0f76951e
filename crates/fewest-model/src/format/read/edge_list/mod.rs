//! A graph as an edge-list file: what NetworkX, pandas and spreadsheets write, with a lane on each line.

mod columns;
mod comments;
mod dictionary;
mod header;
mod lines;
mod row;
pub(super) mod spelling;

use std::borrow::Cow;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::{self, Column, Reading, Rules, Table, Way};
use crate::puzzle::{LaneSetup, Lanes};
use columns::Split;
use header::Header;
use lines::Line;
use row::{Key, Row};

/// A delimiter, and whether lengths may follow the two cells. The first that suits every line is the file's.
///
/// Commas and spaces are common within names, so for them two columns are likelier than three.
const LAYOUTS: [(u8, bool); 7] =
    [(b'\t', true), (b';', true), (b',', false), (b' ', false), (b',', true), (b' ', true), (b'|', true)];

pub(super) struct EdgeList {
    pub(super) rows: Vec<attributes::Row>,
    pub(super) reading: Reading,
}

/// Where two delimiters suit every line, the one that gives the cells on which the pieces start is taken.
pub(super) fn read(text: &str, starts: &[Cow<'_, str>], rules: &Rules, budget: &Budget) -> Result<EdgeList, Error> {
    let count = |byte: u8| memchr::memchr_iter(byte, text.as_bytes()).count();
    let values: usize = [b',', b';', b'\t', b'|'].into_iter().map(count).sum();
    let _memory = budget.reserve(count(b'\n') * 400 + values * 64 + 2 * text.len())?;
    let lines = lines::read(text)?;
    let (header, mut rows) = rows(text, &lines, starts, budget)?;
    if let Some(lane) = header.as_ref().and_then(|header| as_lane(header, &rows)) {
        rows.insert(0, lane);
    }
    if rows.is_empty() {
        return Err(Error::at(0, "the edge list has no edge"));
    }
    comments::refuse_names(text, &lines, &rows)?;
    let table = table(header.as_ref(), rows, budget)?;
    let reading = attributes::read(&table, rules, budget)?;
    Ok(EdgeList { rows: table.rows, reading })
}

impl EdgeList {
    /// Adds the lane of one row. Its cells are added even if it is closed. `has_lengths` is about the whole board.
    pub(super) fn add(&self, row: usize, lanes: &mut Lanes, has_lengths: bool) -> Result<(), Error> {
        let [mut from, mut to] = self.rows[row].ends.each_ref().map(String::as_str);
        let way = self.reading.ways[row];
        let length = self.reading.lengths[row].as_deref();
        match way {
            Way::Closed => {
                lanes.cell(from).cell(to);
                return Ok(());
            }
            Way::Backward => std::mem::swap(&mut from, &mut to),
            Way::Forward | Way::Both => {}
        }
        let is_two_way = way == Way::Both;
        let Some(details) = self.reading.details.get(row) else {
            return lanes.add([from, to], length.filter(|_| has_lengths), is_two_way);
        };
        let mut lane = LaneSetup { from: from.to_owned(), to: to.to_owned(), is_two_way, ..details.clone() };
        let no_number = |length| Error::new(format!("the length {} is not a number", quoted(length)));
        lane.length = length.map(|length| length.parse().map_err(|_| no_number(length))).transpose()?;
        if way == Way::Backward {
            lane.via.reverse();
        }
        lanes.lane(lane);
        Ok(())
    }
}

/// A first line `source target` is a lane if other lanes lead to those cells.
fn as_lane<'a>(header: &Header, rows: &[Row<'a>]) -> Option<Row<'a>> {
    let [from, to] = &header.names[..] else { return None };
    let is_cell = rows.iter().flat_map(|row| &row.ends).any(|end| end == from || end == to);
    is_cell.then(|| Row {
        ends: [from.clone(), to.clone()],
        values: Default::default(),
        has_dictionary: false,
        at: header.at,
    })
}

fn table(header: Option<&Header>, rows: Vec<Row<'_>>, budget: &Budget) -> Result<Table, Error> {
    let name = |key: Key<'_>| match (key, header) {
        (Key::Name(name), _) => name.to_owned(),
        (Key::Place(place), Some(header)) => header.names[place].clone(),
        (Key::Place(place), None) => format!("column {}", place + 1),
    };
    let mut table = Table { rows: Vec::with_capacity(rows.len()), columns: Vec::new() };
    let mut places = FxHashMap::default();
    let mut ticker = budget.ticker();
    for (number, row) in rows.into_iter().enumerate() {
        ticker.spend(1 + row.values.len())?;
        for (key, value) in row.values {
            let place = *places.entry(key).or_insert(table.columns.len());
            if place == table.columns.len() {
                table.columns.push(Column { name: name(key), values: Vec::new() });
            }
            table.columns[place].values.push((number, value));
        }
        table.rows.push(attributes::Row { ends: row.ends, origin: Some(row.at), has_attributes: row.has_dictionary });
    }
    Ok(table)
}

fn rows<'a>(
    text: &str,
    lines: &'a [Line<'a>],
    starts: &[Cow<'_, str>],
    budget: &Budget,
) -> Result<(Option<Header>, Vec<Row<'a>>), Error> {
    let mut ticker = budget.ticker();
    let mut all = |row: &mut dyn FnMut(&Line<'a>) -> Result<Option<Row<'a>>, Error>| -> Result<Vec<Row<'a>>, Error> {
        lines
            .iter()
            .filter_map(|line| ticker.spend(4).map_err(Error::from).and_then(|()| row(line)).transpose())
            .collect()
    };
    let has_starts = |rows: &[Row<'_>]| {
        let mut missing: FxHashSet<&str> = starts.iter().map(AsRef::as_ref).collect();
        rows.iter().flat_map(|row| &row.ends).any(|end| missing.remove(&**end) && missing.is_empty())
    };
    let mut first_suited = None;
    for &(delimiter, has_lengths) in &LAYOUTS {
        let mut split = Split::new(lines, delimiter);
        match all(&mut |line| split.row(text, line, has_lengths)) {
            // A header leaves no doubt of the delimiter.
            rows if split.header.is_some() => return Ok((split.header, rows?)),
            Ok(rows) if has_starts(&rows) => return Ok((None, rows)),
            Ok(rows) => first_suited = first_suited.or(Some(rows)),
            Err(error) if error.stopped().is_some() => return Err(error),
            Err(_) => {}
        }
    }
    if let Some(rows) = first_suited {
        return Ok((None, rows));
    }
    // A file that was pieced together: each line has a delimiter of its own.
    let mut splits: Vec<Split<'_>> = LAYOUTS.iter().map(|&(delimiter, _)| Split::new(lines, delimiter)).collect();
    let rows = all(&mut |line| {
        let rows: Vec<_> =
            splits.iter_mut().zip(LAYOUTS).map(|(split, layout)| split.row(text, line, layout.1)).collect();
        let (suited, refused): (Vec<_>, Vec<_>) = rows.into_iter().partition(Result::is_ok);
        // The refusal that came furthest says most.
        let furthest = || refused.into_iter().max_by_key(|row| row.as_ref().err().map(Error::origin));
        suited.into_iter().next().or_else(furthest).expect("there are layouts")
    })?;
    Ok((None, rows))
}
