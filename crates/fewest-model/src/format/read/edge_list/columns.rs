//! An edge list's lines as rows, under one delimiter.

use csv::{ReaderBuilder, StringRecord};
use fewest_base::error::Error;
use fewest_base::words::quoted;
use smallvec::SmallVec;

use super::dictionary;
use super::header::{self, Header};
use super::lines::Line;
use super::row::{Key, Row};
use crate::format::read::attributes::{is_number, switch};
use crate::format::read::text::offset_in;

/// The lines' columns, a line at a time.
pub(super) struct Split<'a> {
    reader: csv::Reader<Box<dyn std::io::Read + 'a>>,
    record: StringRecord,
    delimiter: char,
    pub(super) header: Option<Header>,
}

impl<'a> Split<'a> {
    pub(super) fn new(lines: &'a [Line<'a>], delimiter: u8) -> Split<'a> {
        let reader = Box::new(Joined { lines: lines.iter(), delimiter, line: Default::default() }) as Box<_>;
        let reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(reader);
        Split { reader, record: StringRecord::new(), delimiter: delimiter.into(), header: None }
    }

    /// The next line's columns. A tuple such as `(0, 1)` is one, and several spaces are one delimiter.
    fn columns(&mut self) -> Vec<String> {
        let mut columns = Vec::<String>::new();
        let mut depth = 0;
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
        let filled = columns.iter().filter(|column| self.delimiter != ' ' || !column.is_empty());
        filled.map(|column| bare(column.trim())).collect()
    }

    /// `None` for a header, which files that were joined have several times.
    pub(super) fn row(&mut self, text: &str, line: &Line<'a>, has_lengths: bool) -> Result<Option<Row<'a>>, Error> {
        let is_first = self.reader.position().record() == 0;
        let mut columns = self.columns();
        let at = offset_in(text, line.columns);
        if is_first
            && line.attributes.is_empty()
            && let Some(ends) = header::ends_in(&columns)
        {
            self.header = Some(Header { names: columns, ends, at });
            return Ok(None);
        }
        let places = match &self.header {
            Some(_) if self.record.iter().any(|field| field.contains('\n')) => {
                return Err(Error::at(at, "a quote on this line is never closed; no value may hold a line break"));
            }
            Some(header) if header.names == columns => return Ok(None),
            Some(header) => header.fault_in(&columns).map_or(Ok(header.ends), |why| Err(Error::at(at, why)))?,
            None => {
                columns.retain(|column| !column.is_empty());
                admit_unnamed(&columns, line, has_lengths, is_first)
                    .map_err(|error| error.map_origin(|offset| Some(at + offset)))?;
                [0, 1]
            }
        };
        let [from, to] = places.map(|place| columns.get_mut(place).map(std::mem::take).filter(|end| !end.is_empty()));
        let lone = || Error::at(at, "an edge needs two cells; a title, a total or a note begins with `#`");
        let ends = from.zip(to).ok_or_else(lone)?.into();
        let key =
            |place: usize| if place == 2 && self.header.is_none() { Key::Name("weight") } else { Key::Place(place) };
        let filled = columns.into_iter().enumerate().filter(|(_, value)| !value.is_empty());
        let mut values: SmallVec<_> = filled.map(|(place, value)| (key(place), value)).collect();
        let attributes = dictionary::items(text, line.attributes)?;
        values.extend(attributes.into_iter().map(|(name, value)| (Key::Name(name), value.to_owned())));
        Ok(Some(Row { ends, values, has_dictionary: !line.attributes.is_empty(), at }))
    }
}

/// Without a header, only the third column may be a number. Errors carry offsets into the line.
fn admit_unnamed(columns: &[String], line: &Line<'_>, has_lengths: bool, is_first: bool) -> Result<(), Error> {
    let place = |column: &str| line.columns.rfind(column).unwrap_or(0);
    match columns {
        [_, _, third, ..] if !has_lengths => Err(Error::at(0, format!("{} is a third column", quoted(third)))),
        [_, _, third, ..] if !is_number(third) => {
            let advice = match is_first {
                _ if header::ends_in(columns).is_some() => {
                    "a header must be the first line, and a title begins with `#`"
                }
                true => "a header names `source` and `target`, and a name that holds the delimiter needs double quotes",
                false => "put a name that holds the delimiter in double quotes",
            };
            Err(Error::at(place(third), format!("{} is no length; {advice}", quoted(third))))
        }
        [_, _, _, more @ ..] if let Some(other) = more.iter().find(|column| is_number(column)) => Err(Error::at(
            place(other),
            "either number could be the length; add a header with `source`, `target` and `weight`",
        )),
        [_, _, _, more @ ..]
            if let Some(other) = more.iter().find(|column| column.len() > 1 && switch(column).is_some()) =>
        {
            Err(Error::at(
                place(other),
                "this yes or no may make the lane one-way, or close it; add a header that names the columns",
            ))
        }
        _ => Ok(()),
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
