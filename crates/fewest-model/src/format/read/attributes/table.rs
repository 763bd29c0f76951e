//! Lanes with their columns or attributes, as they are written.

use fewest_base::error::{Error, Origin};
use fewest_base::words::quoted;

#[derive(Debug, Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
}

#[derive(Debug)]
pub struct Row {
    pub ends: [String; 2],
    pub origin: Origin,
    /// Whether it is NetworkX's, where an edge without a `weight` weighs 1.
    pub has_attributes: bool,
}

#[derive(Debug)]
pub struct Column {
    pub name: String,
    /// Each value with the number of its row, in rising order. A row may have none.
    pub values: Vec<(usize, String)>,
}

impl Table {
    /// A column's value in each row.
    pub(super) fn by_row<'a>(&self, column: &'a Column) -> Vec<Option<&'a str>> {
        let mut values = vec![None; self.rows.len()];
        for (row, value) in &column.values {
            values[*row].get_or_insert(value.as_str());
        }
        values
    }

    /// Says that a column cannot be obeyed in this row, why not, and how to go on without it.
    pub(super) fn refusal(&self, row: usize, column: &Column, why: &str) -> Error {
        let Row { ends: [from, to], origin, .. } = &self.rows[row];
        let place = match from == to {
            true => format!("at {}", quoted(from)),
            false => format!("from {} to {}", quoted(from), quoted(to)),
        };
        let message = format!(
            "{} cannot be obeyed {place}: {why}; to plan without it, list it in `ignore`",
            quoted(&column.name)
        );
        Error::at(*origin, message)
            .with_gist("a column or an attribute cannot be obeyed here, and `ignore` does not list it")
    }
}
