//! Bad input, with its place and its cause.

use std::fmt;

use crate::budget::Stop;
use crate::words::printable;

/// Where something stood in the text that it was read from, in bytes.
pub type Origin = Option<usize>;

/// A part of the input, and where it was stated.
pub type Stated<T> = (T, Origin);

/// Input that was refused. It displays as `file:line:column: cause`, with the parts that are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    message: String,
    gist: Option<&'static str>,
    origin: Origin,
    file: Option<String>,
    place: Option<(usize, usize)>,
    excerpt: Option<String>,
    stopped: Option<Stop>,
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Error {
        Error(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// An error at a byte offset, which [`Error::locate`] later turns into a line and a column.
    #[cold]
    pub fn at(origin: impl Into<Origin>, message: impl Into<String>) -> Error {
        Error::new(message).or_at(origin)
    }

    /// An error at a line and a column, both counted from 1.
    #[cold]
    pub fn on_line(line: usize, column: usize, message: impl Into<String>) -> Error {
        let mut error = Error::new(message);
        error.0.place = Some((line, column));
        error
    }

    /// Not a fault of the input, but work that is too much for the limits.
    #[cold]
    pub fn at_limit(stop: Stop, message: impl Into<String>) -> Error {
        let mut error = Error::new(message);
        error.0.stopped = Some(stop);
        error
    }

    /// Adds the cause in fixed words, for a reader who must not see the input.
    #[must_use]
    pub fn with_gist(mut self, gist: &'static str) -> Error {
        self.0.gist = Some(gist);
        self
    }

    /// The cause in words that quote nothing, if it has such.
    pub fn gist(&self) -> Option<&'static str> {
        self.0.gist
    }

    /// Begins the cause with what it is about, such as one level of a file. A limit is about no such thing.
    #[must_use]
    pub fn about(mut self, subject: &str) -> Error {
        if self.0.stopped.is_none() {
            self.0.message = format!("{subject}: {}", self.0.message);
        }
        self
    }

    /// Gives the error this origin unless it has one.
    pub fn or_at(mut self, origin: impl Into<Origin>) -> Error {
        self.0.origin = self.0.origin.or(origin.into());
        self
    }

    pub fn origin(&self) -> Origin {
        self.0.origin
    }

    /// Rewrites the origin, as when a string's own offsets become the file's.
    pub fn map_origin(mut self, map: impl FnOnce(usize) -> Origin) -> Error {
        self.0.origin = self.0.origin.and_then(map);
        self
    }

    /// Finds the line, the column and an excerpt in the `text` that the origin points into.
    pub fn locate(mut self, text: &str) -> Error {
        const CONTEXT: usize = 50;
        let (None, Some(offset)) = (self.0.place, self.0.origin) else { return self };
        let offset = (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let (before, after) = text.split_at(offset);
        let left = before.rsplit('\n').next().unwrap_or("");
        let column = left.chars().count();
        self.0.place = Some((memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1, column + 1));
        let shown = |part: String| printable(&part.replace('\t', " ")).into_owned();
        let left = shown(left.chars().skip(column.saturating_sub(CONTEXT)).collect());
        let right = shown(after.chars().take_while(|&c| c != '\n').take(CONTEXT).collect());
        if !(left.is_empty() && right.is_empty()) {
            self.0.excerpt = Some(format!("{left}{right}\n{}^", " ".repeat(left.chars().count())));
        }
        self
    }

    /// For an error that was located in one row of a file, below so many lines.
    pub fn below(mut self, lines: usize) -> Error {
        if let (None, Some((line, _))) = (&self.0.file, &mut self.0.place) {
            *line += lines;
        }
        self
    }

    /// Names the file that the error is in, unless it names one already.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Error {
        self.0.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line and the column, both counted from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.place
    }

    /// Two lines: the offending text, and a caret under the place.
    pub fn excerpt(&self) -> Option<&str> {
        self.0.excerpt.as_deref()
    }

    /// The limit that ended the work, if it was that and not a fault of the input.
    pub fn stopped(&self) -> Option<Stop> {
        self.0.stopped
    }
}

impl From<Stop> for Error {
    #[cold]
    fn from(stop: Stop) -> Error {
        Error::at_limit(stop, stop.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        let cause = error.to_string();
        Error::new(format!("cannot be read: {}", cause.split(" (os error").next().unwrap_or(&cause)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.place) {
            (Some(file), Some((line, column))) => write!(f, "{}:{line}:{column}: ", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some((line, column))) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(&self.0.message))
    }
}

impl std::error::Error for Error {}
