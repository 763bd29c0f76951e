//! Refuses a `#` that was read as a comment, where the rest of the file suggests that it is part of a name.

use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{DELIMITERS, Line};
use super::row::Row;
use crate::format::read::attributes::is_number;
use crate::format::read::text::offset_in;

const ADVICE: &str = "put a name that has `#` in double quotes, and a space after the `#` of a comment";

pub(super) fn refuse_names(text: &str, lines: &[Line<'_>], rows: &[Row<'_>]) -> Result<(), Error> {
    if !text.contains('#') {
        return Ok(());
    }
    refuse_merged(text, lines)?;
    let marked: FxHashSet<&str> =
        rows.iter().flat_map(|row| &row.ends).map(String::as_str).filter(|end| end.starts_with('#')).collect();
    let mut first_fields = text.lines().filter_map(|line| Some(line.trim_start().split_once(DELIMITERS)?.0.trim_end()));
    match first_fields.find(|field| marked.contains(field)) {
        Some(name) => Err(Error::at(
            offset_in(text, name),
            format!("{} is a cell, and here it begins a comment; {ADVICE}", quoted(name)),
        )),
        None => Ok(()),
    }
}

/// Cut at their `#`, the last columns `Dock #1` and `Dock #2` would be one cell.
fn refuse_merged(text: &str, lines: &[Line<'_>]) -> Result<(), Error> {
    let mut numbers = FxHashMap::default();
    for line in lines {
        let rest = &text[offset_in(text, line.columns) + line.columns.len()..];
        let comment = rest.strip_prefix('#').and_then(|comment| comment.lines().next()).unwrap_or_default().trim_end();
        let Some((_, stem)) = line.columns.rsplit_once(DELIMITERS) else { continue };
        let is_numbered = comment.starts_with(|first: char| first.is_ascii_digit()) && !is_number(stem.trim());
        if is_numbered && *numbers.entry(stem.trim()).or_insert(comment) != comment {
            let message = format!(
                "without what follows `#`, two different names would both be {}; {ADVICE}",
                quoted(stem.trim())
            );
            return Err(Error::at(offset_in(text, rest), message));
        }
    }
    Ok(())
}
