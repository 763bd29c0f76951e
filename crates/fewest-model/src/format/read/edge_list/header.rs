//! An edge list's header. No column that might hold a length or a direction is dropped in silence.

use fewest_base::words::{counted, quoted};

use super::lengths::{is_number, is_one};

/// The names of the columns of the two cells, the weight and the length.
const NAMES: [&[&str]; 4] = [&["source", "from"], &["target", "to"], &["weight"], &["length"]];

const DIRECTIONS: [&str; 6] = ["directed", "direction", "oneway", "one_way", "bidirectional", "two_way"];

pub(super) struct Header {
    names: Vec<String>,
    /// In the order of [`NAMES`].
    pub(super) columns: [Option<usize>; 4],
    /// Where no column is named as the length, those that might hold it.
    others: Vec<usize>,
}

fn find(columns: &[impl AsRef<str>], names: &[&str]) -> Option<usize> {
    columns.iter().position(|column| names.iter().any(|name| column.as_ref().eq_ignore_ascii_case(name)))
}

/// Two columns alone are a lane, whatever they hold. A column `|` shows that this is the delimiter, and not the spaces.
pub(super) fn names_ends(columns: &[impl AsRef<str>]) -> bool {
    columns.len() > 2
        && find(columns, &["|"]).is_none()
        && NAMES[..2].iter().all(|names| find(columns, names).is_some())
}

/// Whether a column of this name numbers the rows.
fn is_index(name: &str) -> bool {
    let name = name.to_lowercase();
    matches!(&*name, "" | "key" | "index" | "#") || name.ends_with("id") || name.starts_with("unnamed")
}

impl Header {
    pub(super) fn new(names: Vec<String>) -> Header {
        let columns = NAMES.map(|own| find(&names, own));
        let may_be_length = |&column: &usize| !columns.contains(&Some(column)) && !is_index(&names[column]);
        let others = (0..names.len()).filter(may_be_length).filter(|_| columns[2..] == [None, None]).collect();
        Header { names, columns, others }
    }

    /// Why no row can be read under it.
    pub(super) fn fault(&self) -> Option<String> {
        let name = quoted(&self.names[find(&self.names, &DIRECTIONS)?]);
        Some(format!("the column {name} is not read; give the one-way lanes as `arcs` and the others as `edges`"))
    }

    /// Why this row cannot be read under it.
    pub(super) fn fault_in(&self, row: &[String]) -> Option<String> {
        let len = row.iter().rposition(|column| !column.is_empty()).map_or(0, |last| last + 1);
        if len > self.names.len() {
            let (own, named) = (counted(len, "column"), self.names.len());
            return Some(format!(
                "this line has {own}, and the header {named}; put a value that holds the delimiter in double quotes"
            ));
        }
        let says_more = |&&column: &&usize| is_number(&row[column]) && !is_one(&row[column]);
        let name = quoted(&self.names[*self.others.iter().take_while(|&&column| column < len).find(says_more)?]);
        Some(format!("the column {name} holds numbers; name it `weight` or `length` if they are lengths, or remove it"))
    }
}
