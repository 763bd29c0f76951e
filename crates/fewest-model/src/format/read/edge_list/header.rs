//! An edge list's header.

use fewest_base::words::counted;

use crate::format::read::attributes::is_number;

/// The names of the columns of the two cells, without the marks between their words.
const ENDS: [&[&str]; 2] = [
    &["source", "from", "src", "sourcenode", "fromnode", "sourceid", "fromid"],
    &["target", "to", "dst", "targetnode", "tonode", "targetid", "toid"],
];

pub(super) struct Header {
    pub(super) names: Vec<String>,
    /// The columns of the two cells.
    pub(super) ends: [usize; 2],
    /// Where it stands in the file.
    pub(super) at: usize,
}

/// The columns of the two cells, if these are a header's.
///
/// A column `|` shows that this is the delimiter, and not the spaces. A length or a dictionary shows a lane.
pub(super) fn ends_in(columns: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let names = || columns.iter().map(AsRef::as_ref);
    if names().any(|name| name == "|" || name.starts_with('{') || is_number(name)) {
        return None;
    }
    let find = |known: &&str| names().position(|name| name.replace([' ', '_', '-'], "").eq_ignore_ascii_case(known));
    let [from, to] = ENDS.map(|known| known.iter().find_map(find));
    Some([from?, to?])
}

impl Header {
    /// Why this row cannot be read under it.
    pub(super) fn fault_in(&self, row: &[String]) -> Option<String> {
        let len = row.iter().rposition(|column| !column.is_empty()).map_or(0, |last| last + 1);
        (len > self.names.len()).then(|| {
            let found = counted(len, "column");
            let named = self.names.len();
            format!(
                "this line has {found}, and the header {named}; put a value that holds the delimiter in double quotes"
            )
        })
    }
}
