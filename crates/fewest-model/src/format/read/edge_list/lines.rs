//! The lines of an edge list that hold a lane or the header, without their comments.

use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::header;
use crate::format::read::attributes::is_number;
use crate::format::read::text::{is_spreadsheet_error, offset_in};

/// The delimiters that spreadsheets write.
pub(super) const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// A line's columns, and NetworkX's dictionary after them.
pub(super) struct Line<'a> {
    pub(super) columns: &'a str,
    pub(super) attributes: &'a str,
}

pub(super) fn read(text: &str) -> Result<Vec<Line<'_>>, Error> {
    let mut lines = Vec::new();
    let mut has_header = false;
    for whole in text.lines() {
        let line = whole.trim();
        let fields = || whole.split(DELIMITERS).map(str::trim);
        let error = line.contains('#').then(|| fields().find(|field| is_spreadsheet_error(field))).flatten();
        let error = error.filter(|_| line.contains(DELIMITERS));
        let is_comment = line.starts_with('#') && error != fields().next();
        // Excel names its delimiter in a first line such as `sep=;`.
        let is_hint = lines.is_empty()
            && line.trim_matches('"').strip_prefix("sep=").is_some_and(|separator| separator.len() <= 1);
        if is_comment || is_hint || fields().all(|field| matches!(field, "" | "\"\"")) {
            continue;
        }
        if let Some(error) = error {
            let message = format!("{} is a spreadsheet's error, where a name or a length belongs", quoted(error));
            return Err(Error::at(offset_in(text, error), message));
        }
        if lines.is_empty() {
            has_header = header::ends_in(&fields().map(|field| field.trim_matches('"')).collect::<Vec<_>>()).is_some();
        }
        // Under a header a tab at the start ends an empty column, as over the index that pandas writes.
        lines.push(Line::new(if has_header { whole.trim_end().trim_start_matches(' ') } else { line }, has_header));
    }
    Ok(lines)
}

impl<'a> Line<'a> {
    /// CSV has no comments and no dictionaries, so its writers leave a name such as `Dock #1` without quotes.
    fn new(line: &'a str, has_header: bool) -> Line<'a> {
        let ends_in_length = || {
            let is_csv = |delimiter: char| {
                let mut fields = line.rsplit(delimiter);
                fields.next().is_some_and(|last| is_number(last.trim())) && fields.nth(1).is_some()
            };
            DELIMITERS.into_iter().any(is_csv)
        };
        let is_csv = has_header || (line.contains('#') && ends_in_length());
        let mut is_quoted = false;
        let end = line.char_indices().find(|&(at, c)| {
            is_quoted ^= c == '"';
            match c {
                _ if is_quoted => false,
                '#' => !is_csv || line[at + 1..].chars().next().is_none_or(char::is_whitespace),
                '{' => !has_header || line[..at].trim_end_matches(' ').ends_with(DELIMITERS),
                _ => false,
            }
        });
        let (columns, rest) = line.split_at(end.map_or(line.len(), |(at, _)| at));
        Line { columns, attributes: if rest.starts_with('{') { rest } else { "" } }
    }
}
