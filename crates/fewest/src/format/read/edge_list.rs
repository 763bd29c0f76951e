//! A graph as an edge-list file: what NetworkX, pandas and spreadsheets write, with a lane on each line.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use rustc_hash::FxHashSet;

use super::attributes;
use super::text::{filled_lines, offset_in};
use crate::budget::Budget;
use crate::decimal;
use crate::error::Error;
use crate::words::quoted;

/// A delimiter, and whether lengths may follow the two cells. The first that suits every line is the file's.
///
/// Commas and spaces are common within names, so for them two columns are likelier than three.
const LAYOUTS: [(u8, bool); 7] =
    [(b'\t', true), (b';', true), (b',', false), (b' ', false), (b',', true), (b' ', true), (b'|', true)];

pub(super) struct Row {
    pub(super) ends: [String; 2],
    /// Its `weight` or third column, and its `length`, as they are written.
    pub(super) lengths: [Option<String>; 2],
    pub(super) at: usize,
}

/// A line's columns, and NetworkX's dictionary after them.
struct Line<'a> {
    columns: &'a str,
    attributes: &'a str,
}

/// Where two delimiters suit every line, the one that gives the cells on which the pieces start is taken.
pub(super) fn read(text: &str, starts: &[Cow<'_, str>], budget: &Budget) -> Result<Vec<Row>, Error> {
    let _memory = budget.reserve(memchr::memchr_iter(b'\n', text.as_bytes()).count() * 400 + 2 * text.len())?;
    let lines: Vec<Line<'_>> = filled_lines(text).filter(|line| !line.starts_with('#')).map(Line::new).collect();
    if lines.is_empty() {
        return Err(Error::at(0, "the edge list has no edge"));
    }
    let mut splits: Vec<Split<'_>> = LAYOUTS.iter().map(|&(delimiter, _)| Split::new(&lines, delimiter)).collect();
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
        let mut split = Split::new(&lines, delimiter);
        match all(&mut |line| split.row(text, line, has_lengths)) {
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
    all(&mut |line| {
        let rows: Vec<_> =
            splits.iter_mut().zip(LAYOUTS).map(|(split, layout)| split.row(text, line, layout.1)).collect();
        let (suited, refused): (Vec<_>, Vec<_>) = rows.into_iter().partition(Result::is_ok);
        // The refusal that came furthest says most.
        let furthest = || refused.into_iter().max_by_key(|row| row.as_ref().err().map(Error::origin));
        suited.into_iter().next().or_else(furthest).expect("there are layouts")
    })
}

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Line<'a> {
        let mut is_quoted = false;
        let end = line.find(|c| {
            is_quoted ^= c == '"';
            !is_quoted && matches!(c, '{' | '#')
        });
        let (columns, rest) = line.split_at(end.unwrap_or(line.len()));
        Line { columns, attributes: if rest.starts_with('{') { rest } else { "" } }
    }
}

/// The lines' columns under one delimiter, a line at a time.
struct Split<'a> {
    reader: csv::Reader<Box<dyn std::io::Read + 'a>>,
    record: StringRecord,
    delimiter: char,
    /// The columns of the two cells, the weight and the length, once a header has named them.
    header: Option<[Option<usize>; 4]>,
}

impl<'a> Split<'a> {
    fn new(lines: &'a [Line<'a>], delimiter: u8) -> Split<'a> {
        let reader = Box::new(Joined { lines: lines.iter(), delimiter, line: Default::default() }) as Box<_>;
        let reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(reader);
        Split { reader, record: StringRecord::new(), delimiter: delimiter.into(), header: None }
    }

    /// The next line's columns. A tuple such as `(0, 1)` is one.
    fn columns(&mut self) -> Vec<String> {
        let (mut columns, mut depth) = (Vec::<String>::new(), 0);
        let is_read = self.reader.read_record(&mut self.record).unwrap_or(false);
        for field in self.record.iter().filter(|_| is_read) {
            match columns.last_mut().filter(|_| depth > 0) {
                Some(last) => last.extend([self.delimiter].into_iter().chain(field.chars())),
                None => columns.push(field.to_owned()),
            }
            depth += field.matches('(').count() as i64 - field.matches(')').count() as i64;
        }
        if depth > 0 {
            columns = self.record.iter().map(str::to_owned).collect();
        }
        // The library leaves the quotes on where a space comes before them.
        let bare = |column: &str| {
            column.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(column).to_owned()
        };
        columns.iter().map(|column| bare(column.trim())).collect()
    }

    /// `None` for a header.
    fn row(&mut self, text: &str, line: &Line<'_>, has_lengths: bool) -> Result<Option<Row>, Error> {
        let (is_first, mut columns, at) =
            (self.reader.position().record() == 0, self.columns(), offset_in(text, line.columns));
        let find = |names: &[&str]| {
            columns.iter().position(|column| names.iter().any(|name| column.eq_ignore_ascii_case(name)))
        };
        if is_first
            && columns.len() > 2
            && let [Some(_), Some(_)] = [find(&["source", "from"]), find(&["target", "to"])]
        {
            self.header = Some([&["source", "from"][..], &["target", "to"], &["weight"], &["length"]].map(find));
            // Whatever else it names might be a length, and is not dropped in silence.
            return if self.header.is_some_and(|header| header[2].or(header[3]).is_some())
                || find(&["cost", "distance"]).is_none()
            {
                Ok(None)
            } else {
                Err(Error::at(at + 1, "the column of lengths must be named `weight` or `length`"))
            };
        }
        let header = self.header.unwrap_or_else(|| {
            columns.retain(|column| !column.is_empty());
            [Some(0), Some(1), Some(2), None]
        });
        let place = |column: &str| at + line.columns.rfind(column).unwrap_or(0);
        let is_number =
            |column: &String| decimal::scaled(&column.replace(',', "."), 0).is_some() || column.parse::<f64>().is_ok();
        match &columns[..] {
            _ if self.header.is_some() => {}
            [_, _, third, ..] if !has_lengths => {
                return Err(Error::at(at, format!("{} is a third column", quoted(third))));
            }
            [_, _, third, ..] if !is_number(third) => {
                let message =
                    format!("{} is no length; put a name that holds the delimiter in double quotes", quoted(third));
                return Err(Error::at(place(third), message));
            }
            [_, _, _, more @ ..] if let Some(other) = more.iter().find(|column| is_number(column)) => {
                return Err(Error::at(
                    place(other),
                    "either number could be the length; add a header with `source`, `target` and `weight`",
                ));
            }
            _ => {}
        }
        let [from, to, weight, length] =
            header.map(|column| columns.get_mut(column?).map(std::mem::take).filter(|own| !own.is_empty()));
        let ends = from.zip(to).ok_or_else(|| Error::at(at, "an edge needs two cells"))?.into();
        let [stated_weight, stated_length] = attributes::lengths(text, line.attributes)?;
        Ok(Some(Row { ends, lengths: [weight.or(stated_weight), length.or(stated_length)], at }))
    }
}

/// The lines' columns as a stream in which every line is one record.
struct Joined<'a> {
    lines: std::slice::Iter<'a, Line<'a>>,
    delimiter: u8,
    line: std::io::Cursor<Vec<u8>>,
}

impl std::io::Read for Joined<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64
            && let Some(Line { columns, .. }) = self.lines.next()
        {
            let columns =
                if self.delimiter == b' ' { columns.replace(char::is_whitespace, " ") } else { (*columns).to_owned() };
            // A quote that is left open would swallow the lines below.
            let end = if columns.matches('"').count() % 2 == 1 && columns.starts_with('"') { "\"\n" } else { " \n" };
            self.line = std::io::Cursor::new((columns + end).into_bytes());
        }
        self.line.read(buffer)
    }
}
