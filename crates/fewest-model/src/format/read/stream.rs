//! Puzzles from input that is still arriving: JSON Lines a row at a time, in the memory of one row.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use serde::de::IgnoredAny;
use serde_json::error::Category;

use super::kept_maps::KeptMaps;
use super::reader::{Reader, Source, ending};
use super::text;

/// For the program, and not for other use: input from [`Reader::stream`].
#[doc(hidden)]
pub struct Stream<'a> {
    reader: Reader,
    path: PathBuf,
    maps: Arc<KeptMaps>,
    input: Box<dyn BufRead + 'a>,
    is_transcoded: bool,
    state: State,
    lines: usize,
    /// How many carriage returns were read last. A line feed after them ends no other line.
    returns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Undecided,
    Rows,
    Ended,
}

impl Reader {
    /// For the program, and not for other use: reads `input`, as if it were the file `name`, only as far as it is asked
    /// to. It waits for the first two bytes.
    ///
    /// ```
    /// use fewest::{Budget, Reader};
    /// let rows = "{\"start\": \"A.\", \"goal\": \".A\"}\n{\"start\": \"A\"}\n";
    /// let (mut stream, budget) = (Reader::default().stream(rows.as_bytes(), "-")?, Budget::unlimited());
    /// assert!(stream.next_source(&budget).unwrap()?.only_puzzle(&budget).is_ok());
    /// assert_eq!(stream.next_source(&budget).unwrap()?.only_puzzle(&budget).unwrap_err().place(), Some((2, 1)));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    #[doc(hidden)]
    pub fn stream<'a>(&self, input: impl Read + 'a, name: &str) -> Result<Stream<'a>, Error> {
        let (input, is_transcoded) = text::as_utf8(input).map_err(|error| Error::from(error).in_file(name))?;
        let (reader, path, input) = (self.clone(), name.into(), Box::new(BufReader::with_capacity(1 << 16, input)));
        Ok(Stream {
            reader,
            path,
            maps: Arc::default(),
            input,
            is_transcoded,
            state: State::Undecided,
            lines: 0,
            returns: 0,
        })
    }
}

impl Stream<'_> {
    /// The next row of JSON Lines, or the whole of any other format. After a row that is refused, the next one follows.
    pub fn next_source(&mut self, budget: &Budget) -> Option<Result<Source, Error>> {
        let read = match self.state {
            State::Undecided => self.first(budget).map(Some),
            State::Rows => self.row(budget),
            State::Ended => Ok(None),
        };
        read.map_err(|error| error.in_file(&self.path.to_string_lossy())).transpose()
    }

    /// The next line that is not blank, whatever it holds: for a file with an [answer](Source::answer) on each line.
    pub fn next_line(&mut self, budget: &Budget) -> Option<Result<Source, Error>> {
        if self.state == State::Undecided {
            self.state = State::Rows;
        }
        self.next_source(budget)
    }

    /// Reads no more than it takes to tell whether the input is JSON Lines.
    fn first(&mut self, budget: &Budget) -> Result<Source, Error> {
        let (ending, mut head) = (ending(Some(&self.path)), Vec::new());
        self.state = State::Ended;
        let mut is_rows = matches!(&*ending, "jsonl" | "ndjson") && self.reader.takes_rows();
        let mut filled: Vec<Vec<u8>> = Vec::new();
        while !is_rows
            && ending != "scen"
            && filled.len() < 3
            && let Some(line) = self.line(Some(&mut head), budget)?
        {
            filled.extend(Some(line.trim_ascii().to_vec()).filter(|line| !line.is_empty()));
            let json =
                |bytes: &[u8]| serde_json::from_slice::<IgnoredAny>(bytes).map(drop).map_err(|error| error.classify());
            is_rows = match &filled[..] {
                [] => false,
                [first, ..] if !first.starts_with(b"{") || !self.reader.takes_rows() => break,
                [first] => first.ends_with(b"}") && json(first) != Err(Category::Eof),
                [_, second, ..] => {
                    second.starts_with(b"{") && json(second).is_ok() && json(&head) == Err(Category::Syntax)
                }
            };
        }
        if is_rows {
            let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
            (self.input, self.state, self.lines, self.returns) =
                (Box::new(io::Cursor::new(head).chain(rest)), State::Rows, 0, 0);
            return self.row(budget)?.ok_or_else(|| Error::new("the input is empty"));
        }
        let text = text::decode(text::read_bytes(&mut self.input, head, 0, budget)?, self.is_transcoded)?;
        self.reader.part(text, Some(&self.path), None, self.maps.clone())
    }

    fn row(&mut self, budget: &Budget) -> Result<Option<Source>, Error> {
        loop {
            let above = self.lines;
            let Some(line) = self.line(None, budget)? else { return Ok(None) };
            let row = text::decode(line, self.is_transcoded).map_err(|error| error.below(above))?;
            if !row.trim().is_empty() {
                return self.reader.part(row, Some(&self.path), Some(above), self.maps.clone()).map(Some);
            }
        }
    }

    /// The next line without its end. One that is too long is passed over. `copy` gets all the bytes that were read.
    fn line(&mut self, mut copy: Option<&mut Vec<u8>>, budget: &Budget) -> Result<Option<Vec<u8>>, Error> {
        let (most, mut line, mut len) = (budget.memory_left().min(text::MOST_BYTES as usize), Vec::new(), 0);
        loop {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.inspect_err(|_| self.state = State::Ended)?,
            };
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let (part, ending) = (&bytes[..end.unwrap_or(bytes.len())], end.map(|end| bytes[end]));
            let (taken, is_over) = (part.len(), bytes.is_empty());
            len += taken;
            if len <= most {
                line.extend_from_slice(part);
                copy.iter_mut().for_each(|copy| copy.extend(part.iter().copied().chain(ending)));
            } else if self.state != State::Rows {
                // Only what begins as a row does can have others after it.
                line.extend(part.iter().take(1));
                self.state =
                    if line.trim_ascii_start().starts_with(b"{") { State::Rows } else { return Err(too_long(len)) };
            }
            self.input.consume(taken);
            self.returns *= usize::from(taken == 0);
            ending.into_iter().for_each(|byte| self.end_line(byte));
            match ending.is_some() || is_over {
                true if len > most => return Err(too_long(len)),
                true => return Ok((!is_over || len > 0).then_some(line)),
                false => {}
            }
        }
    }

    fn end_line(&mut self, byte: u8) {
        self.input.consume(1);
        // `\r\n` and `\r\r\n` are one line end each.
        (self.lines, self.returns) = match byte {
            b'\r' => (self.lines + 1, self.returns + 1),
            _ => (self.lines + 1 - self.returns.min(2), 0),
        };
    }
}

fn too_long(len: usize) -> Error {
    if len as u64 > text::MOST_BYTES { text::too_large() } else { Stop::Memory.into() }
}

impl fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("path", &self.path).field("lines", &self.lines).finish_non_exhaustive()
    }
}
