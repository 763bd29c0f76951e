//! Puzzles from input that is still arriving: JSON Lines a row at a time, in the memory of one row.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;

use super::kept_maps::KeptMaps;
use super::reader::{Reader, Source, no_such_level};
use super::syntax::{self, ending};
use super::text::{self, MOST_BYTES};

/// A file over the size limit is refused unless it proves to be JSON Lines in lines of at most so many bytes.
const LONGEST_TELLING_LINE: usize = 1 << 24;

/// Input that is read only as far as it is asked for, from [`Reader::stream`] or [`Reader::open_stream`].
pub struct Stream<'a> {
    reader: Reader,
    path: PathBuf,
    maps: Arc<KeptMaps>,
    input: Box<dyn BufRead + 'a>,
    /// How many bytes the input is known to hold.
    size: u64,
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
    /// Reads `input` as if it were the file `name`, and JSON Lines a row at a time. It waits until the input begins.
    ///
    /// ```
    /// use fewest::{Budget, Reader};
    /// let rows = "{\"start\": \"A.\", \"goal\": \".A\"}\n{\"start\": \"A\"}\n";
    /// let mut stream = Reader::default().stream(rows.as_bytes(), "-")?;
    /// let budget = Budget::unlimited();
    /// assert!(stream.next_source(&budget).unwrap()?.only_puzzle(&budget).is_ok());
    /// assert_eq!(stream.next_source(&budget).unwrap()?.only_puzzle(&budget).unwrap_err().place(), Some((2, 1)));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn stream<'a>(&self, input: impl Read + 'a, name: &str) -> Result<Stream<'a>, Error> {
        self.sized_stream(input, Path::new(name), 0)
    }

    /// The same for a file. Unlike [`Reader::open`], it takes JSON Lines of any size.
    pub fn open_stream(&self, path: impl AsRef<Path>) -> Result<Stream<'static>, Error> {
        let file = text::open(path.as_ref())?;
        let size = text::size_of(&file);
        self.sized_stream(file, path.as_ref(), size)
    }

    fn sized_stream<'a>(&self, input: impl Read + 'a, path: &Path, size: u64) -> Result<Stream<'a>, Error> {
        let mut input = Box::new(BufReader::with_capacity(1 << 16, text::as_utf8(input)));
        if let Err(error) = input.fill_buf()
            && error.kind() != io::ErrorKind::Interrupted
        {
            return Err(Error::from(error).in_file(&path.to_string_lossy()));
        }
        Ok(Stream {
            reader: self.clone(),
            path: path.to_owned(),
            maps: Arc::default(),
            input,
            size,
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
            State::Rows => self.wanted_row(budget),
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
        let ending = ending(Some(&self.path));
        let mut head = Vec::new();
        self.state = State::Ended;
        let mut is_rows =
            if self.reader.takes_rows() { syntax::is_json_lines(&head, false, &ending) } else { Some(false) };
        while is_rows.is_none() {
            let start = head.len();
            let is_all = !self.add_line(&mut head, budget)?;
            if is_all || !head[start..].trim_ascii().is_empty() {
                is_rows = syntax::is_json_lines(&head, is_all, &ending);
            }
        }
        if is_rows == Some(true) {
            let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
            self.input = Box::new(io::Cursor::new(head).chain(rest));
            self.state = State::Rows;
            self.lines = 0;
            self.returns = 0;
            return self.wanted_row(budget)?.ok_or_else(|| Error::new("the input is empty"));
        }
        let text = text::decode(text::read_bytes(&mut self.input, head, self.size, budget)?)?;
        self.reader.part(text, Some(&self.path), None, self.maps.clone())
    }

    /// The next row, or only that of the reader's level.
    fn wanted_row(&mut self, budget: &Budget) -> Result<Option<Source>, Error> {
        let Some(level) = self.reader.level else { return self.row(budget) };
        let mut rows = 0;
        let wanted = loop {
            let Some(row) = self.row(budget).transpose() else { break Err(no_such_level(level, rows)) };
            rows += 1;
            if rows == level || self.state == State::Ended {
                break row;
            }
            if let Err(stop) = budget.check() {
                break Err(stop.into());
            }
        };
        self.state = State::Ended;
        wanted.map(Some)
    }

    fn row(&mut self, budget: &Budget) -> Result<Option<Source>, Error> {
        loop {
            let above = self.lines;
            let mut line = Vec::new();
            if !self.add_line(&mut line, budget)? {
                return Ok(None);
            }
            line.pop_if(|last| matches!(last, b'\n' | b'\r'));
            let row = text::decode(line).map_err(|error| error.below(above))?;
            if !row.trim().is_empty() {
                return self.reader.part(row, Some(&self.path), Some(above), self.maps.clone()).map(Some);
            }
        }
    }

    /// Adds the next line and its end to `kept`, and says whether there was one. A row that is too long is passed over.
    fn add_line(&mut self, kept: &mut Vec<u8>, budget: &Budget) -> Result<bool, Error> {
        let most = budget.memory_left().min(MOST_BYTES as usize);
        let start = kept.len();
        let mut len = start;
        loop {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.inspect_err(|_| self.state = State::Ended)?,
            };
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let part = &bytes[..end.unwrap_or(bytes.len())];
            let ending = end.map(|end| bytes[end]);
            let taken = part.len();
            let is_over = bytes.is_empty();
            len += taken;
            if self.state != State::Rows && self.size > MOST_BYTES && len > LONGEST_TELLING_LINE {
                return Err(text::too_large());
            }
            if len <= most {
                kept.extend_from_slice(part);
                kept.extend(ending);
            } else if self.state != State::Rows {
                // Only what begins as a row does can have others after it.
                let first = kept[start..].iter().chain(part).find(|byte| !byte.is_ascii_whitespace());
                self.state = if first == Some(&b'{') { State::Rows } else { return Err(too_long(len)) };
            }
            self.input.consume(taken);
            self.returns *= usize::from(taken == 0);
            ending.into_iter().for_each(|byte| self.end_line(byte));
            match ending.is_some() || is_over {
                true if len > most => return Err(too_long(len)),
                true => return Ok(kept.len() > start),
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
    if len as u64 > MOST_BYTES { text::too_large() } else { Stop::Memory.into() }
}

impl fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").field("path", &self.path).field("lines", &self.lines).finish_non_exhaustive()
    }
}
