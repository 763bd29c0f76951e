//! The one rule for the columns of an edge list and the attributes of a graph, in a file or in Python.
//!
//! What speaks of direction or closure is obeyed, or refused by its name. So are numbers where no length is named.
//! Nothing else plays a part, and neither does what `ignore` lists.

mod details;
mod lengths;
mod meaning;
mod table;
mod ways;
mod words;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use crate::puzzle::LaneSetup;
pub(super) use lengths::is_number;
use meaning::Meaning;
pub use table::{Column, Row, Table};
pub use ways::Way;
pub(super) use words::switch;

/// How a table is to be read.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// Whether a lane of which nothing else is said goes both ways.
    pub is_two_way: bool,
    /// Whether a lane's ends are in no particular order, as in an undirected graph.
    pub is_unordered: bool,
    /// The one column that holds the lengths, where the user has named it.
    pub length: Option<String>,
    /// The columns that play no part, in any case and with any marks between their words.
    pub ignore: Vec<String>,
}

/// What a table says of its lanes.
#[derive(Debug)]
pub struct Reading {
    /// By row.
    pub ways: Vec<Way>,
    /// By row, as decimal numbers unless they are wrong.
    pub lengths: Vec<Option<String>>,
    /// False if the lengths are all 1 or absent.
    pub has_lengths: bool,
    /// By row: what the keys of a lane's table say beside its ends and its length. Empty if they say nothing.
    pub details: Vec<LaneSetup>,
}

pub fn read(table: &Table, rules: &Rules, budget: &Budget) -> Result<Reading, Error> {
    let columns = heeded(table, rules);
    let ways = ways::read(table, &columns, rules, budget)?;
    let (lengths, has_lengths) = lengths::read(table, &columns, rules, budget)?;
    Ok(Reading { ways, lengths, has_lengths, details: details::read(table, &columns, budget)? })
}

/// For a table with a row for each cell of a graph, at both of its ends: whether each is closed.
pub fn closed_cells(table: &Table, rules: &Rules, budget: &Budget) -> Result<Vec<bool>, Error> {
    let mut columns = heeded(table, rules);
    columns.retain(|heeded| match heeded.meaning {
        Meaning::Closed | Meaning::Open => true,
        Meaning::Status => heeded.column.values.iter().any(|(_, value)| words::way(value) == Some(Way::Closed)),
        _ => false,
    });
    Ok(ways::read(table, &columns, rules, budget)?.into_iter().map(|way| way == Way::Closed).collect())
}

/// Whether `ignore` lists this name.
pub fn is_listed(name: &str, ignore: &[String]) -> bool {
    ignore.iter().any(|listed| words::split(listed).concat() == words::split(name).concat())
}

/// A column that is not ignored.
struct Heeded<'a> {
    column: &'a Column,
    meaning: Meaning,
}

fn heeded<'a>(table: &'a Table, rules: &Rules) -> Vec<Heeded<'a>> {
    let heeded = |column: &'a Column| {
        let meaning = match &rules.length {
            Some(length) if *length == column.name => Meaning::Length,
            _ if is_listed(&column.name, &rules.ignore) => return None,
            Some(_) if Meaning::of(&column.name).is_amount() => return None,
            _ => Meaning::of(&column.name),
        };
        Some(Heeded { column, meaning })
    };
    table.columns.iter().filter_map(heeded).collect()
}
