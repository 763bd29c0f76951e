//! Puzzles from files and streams, in whichever format they have.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::counted;

use super::aside::{self, QUICK_BYTES};
use super::context::Context;
use super::files::{Attachments, Files};
use super::kept_maps::KeptMaps;
use super::syntax::{self, Syntax, ending};
use super::text::offset_in;
use super::{board, privacy, puzzle_file, rush_hour, scenario, sokoban, text, tree};
use crate::answer::Answer;
use crate::puzzle::{Count, Puzzle};

/// Reads TOML, JSON, JSON Lines, MovingAI scenarios, Sokoban files and lists of Rush Hour boards.
///
/// Start from the default and set what you need.
///
/// For one puzzle without options, [`Puzzle::load`] and [`str::parse`] are shorter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reader {
    /// Takes the first so many rows of a scenario. Default all.
    pub agents: Option<usize>,
    /// A scenario's map. Default the one that its rows name, beside it.
    pub map: Option<PathBuf>,
    /// Lets any agent of a scenario take any goal.
    pub interchangeable: bool,
    /// Reads only this one of a file's puzzles, from 1. Default all.
    pub level: Option<usize>,
    /// Gives each puzzle this count in place of its own. Default its own.
    pub count: Option<Count>,
    /// Accepts a puzzle that has no `goal`, as exploring does.
    pub goal_optional: bool,
    /// For puzzles that others wrote: they name only files below this folder, and no error quotes those files.
    /// A name that is not found from the puzzle's own folder is looked for from this one. Default no such bound.
    pub files: Option<PathBuf>,
    /// The contents of the files that a puzzle may name, by their names without folders. Default the file system's.
    pub attachments: Option<Arc<Attachments>>,
}

/// The text of one file, which holds one puzzle or several.
#[derive(Clone, Debug)]
pub struct Source {
    reader: Reader,
    name: Option<String>,
    folder: PathBuf,
    maps: Arc<KeptMaps>,
    text: Arc<String>,
    syntax: Syntax,
    /// Where the next puzzle stands, unless all were read.
    next: Option<Range<usize>>,
    /// Where the one before the current puzzle ends, and where that stands.
    after: usize,
    current: Range<usize>,
    /// The current puzzle's number, from 1.
    number: usize,
    /// The lines of the file above it.
    lines_above: usize,
}

/// A puzzle, and the files that it has named.
pub(super) struct Parsed {
    pub(super) puzzle: Puzzle,
    pub(super) files: Vec<PathBuf>,
}

impl Reader {
    /// Reads a file. Its ending tells the format, or failing that its content.
    pub fn open(&self, path: impl AsRef<Path>, budget: &Budget) -> Result<Source, Error> {
        self.source(text::read_file(path.as_ref(), budget)?, Some(path.as_ref()))
    }

    /// Reads a stream to its end, as if it were the file `name`.
    pub fn read(&self, input: impl Read, name: &str, budget: &Budget) -> Result<Source, Error> {
        self.source(text::read(input, 0, budget).map_err(|error| error.in_file(name))?, Some(Path::new(name)))
    }

    /// Reads one puzzle from a text. Files that it names are relative to the working directory.
    pub fn parse(&self, text: &str, budget: &Budget) -> Result<Puzzle, Error> {
        self.source(text::normalised(text.to_owned()), None)?.only_puzzle(budget)
    }

    fn source(&self, text: String, path: Option<&Path>) -> Result<Source, Error> {
        self.part(text, path, None, Arc::default())
    }

    /// Whether it is set up for anything but scenarios.
    pub(super) fn takes_rows(&self) -> bool {
        self.agents.is_none() && self.map.is_none() && !self.interchangeable
    }

    /// A whole file's text, or one row of JSON Lines below so many lines.
    pub(super) fn part(
        &self,
        text: String,
        path: Option<&Path>,
        row: Option<usize>,
        maps: Arc<KeptMaps>,
    ) -> Result<Source, Error> {
        let name = path.map(|path| path.to_string_lossy().into_owned());
        let folder = path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let mut source = Source {
            reader: self.clone(),
            name,
            folder,
            maps,
            text: Arc::new(text),
            syntax: Syntax::JsonLines,
            next: None,
            after: 0,
            current: 0..0,
            number: 0,
            lines_above: row.unwrap_or(0),
        };
        if row.is_none() {
            source.syntax =
                syntax::of(&source.text, &ending(path)).map_err(|error| source.placed(error, &source.text))?;
        }
        if source.syntax != Syntax::Scenario && !self.takes_rows() {
            return Err(
                source.placed(Error::new("`agents`, `map` and `interchangeable` apply to MovingAI scenarios only"), "")
            );
        }
        source.next = source.puzzle_from(0);
        if source.syntax == Syntax::Sokoban && source.next.is_none() {
            return Err(
                source.placed(Error::new("there is no Sokoban board, which is rows of `#`, `@`, `$` and `.`"), "")
            );
        }
        if let Some(level) = self.level.filter(|_| row.is_none()) {
            source.keep_only(level)?;
        }
        Ok(source)
    }
}

/// For a [level](Reader::level) that a file of so many puzzles does not have.
pub(super) fn no_such_level(level: usize, puzzles: usize) -> Error {
    Error::new(format!(
        "there is no level {level}: levels count from 1, and the file has {}",
        counted(puzzles, "puzzle")
    ))
}

/// Refuses the first line of JSON that was spread over several, whose own error would not name the cause.
fn whole_row(row: &str) -> Result<&str, Error> {
    if matches!(row.trim(), "[" | "{" | "[{") {
        return Err(Error::at(0, "JSON Lines has one whole object on each line, and no list around them"));
    }
    Ok(row)
}

impl Source {
    /// Reads the next puzzle. After one of several that is refused, the next call goes on with the one after it.
    pub fn next_puzzle(&mut self, budget: &Budget) -> Option<Result<Puzzle, Error>> {
        Some(self.next_parsed(budget)?.map(|parsed| parsed.puzzle))
    }

    fn next_parsed(&mut self, budget: &Budget) -> Option<Result<Parsed, Error>> {
        self.advance()?;
        if self.reader.level.is_some() {
            self.next = None;
        }
        let parsed = self.parse(self.current.clone(), false, budget).and_then(|mut parsed| {
            if let Some(count) = self.reader.count {
                parsed.puzzle = parsed.puzzle.with_count(count)?;
            }
            Ok(parsed)
        });
        Some(parsed.map_err(|error| self.placed(error, &self.text[self.current.clone()])))
    }

    /// Where the first puzzle from `start` on stands.
    fn puzzle_from(&self, start: usize) -> Option<Range<usize>> {
        let row = |is_row: fn(&str) -> bool| {
            let row = self.text[start..].lines().find(|line| is_row(line))?;
            let first = offset_in(&self.text, row);
            Some(first..first + row.trim_end().len())
        };
        match self.syntax {
            Syntax::JsonLines => row(|line| !line.trim().is_empty()),
            Syntax::RushHour => row(rush_hour::is_row),
            Syntax::Sokoban => sokoban::next_board(&self.text, start),
            Syntax::Toml | Syntax::Json | Syntax::Scenario => (start == 0).then_some(0..self.text.len()),
        }
    }

    /// Makes the next puzzle the current one, if there is one.
    fn advance(&mut self) -> Option<()> {
        let next = self.next.take()?;
        self.lines_above += memchr::memchr_iter(b'\n', self.text[self.current.start..next.start].as_bytes()).count();
        self.next = self.puzzle_from(next.end);
        self.after = self.current.end;
        self.current = next;
        self.number += 1;
        Some(())
    }

    /// Passes over the puzzles before this one, unread.
    fn keep_only(&mut self, level: usize) -> Result<(), Error> {
        while self.number + 1 != level && self.advance().is_some() {}
        match self.next {
            Some(_) => Ok(()),
            None => Err(self.placed(no_such_level(level, self.number), "")),
        }
    }

    /// Reads the puzzle of a source that must hold exactly one.
    pub fn only_puzzle(self, budget: &Budget) -> Result<Puzzle, Error> {
        Ok(self.only_parsed(budget)?.puzzle)
    }

    pub(super) fn only_parsed(mut self, budget: &Budget) -> Result<Parsed, Error> {
        let first = self.next_parsed(budget).unwrap_or_else(|| Err(Error::new("no puzzle is left to read")))?;
        if self.advance().is_none() {
            return Ok(first);
        }
        let second = &self.text[self.current.clone()];
        let why = "one puzzle is needed here, and this is a second; `--level` picks one";
        Err(self.placed(Error::at(offset_in(second, second.trim_start()), why), second))
    }

    /// Reads the text as an [answer](Answer::read) to `puzzle`, with errors at their place in the file.
    pub fn answer(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
        let answer = whole_row(&self.text).and_then(|text| Answer::read(text.as_bytes(), puzzle, budget));
        answer.map_err(|error| self.placed(error, &self.text))
    }

    /// Unless it `is_aside` already, it starts again on another thread once it finds that there is much to read.
    fn parse(&self, range: Range<usize>, is_aside: bool, budget: &Budget) -> Result<Parsed, Error> {
        let part = &self.text[range.clone()];
        let move_aside = || {
            let source = self.clone();
            let range = range.clone();
            aside::run(budget, move |budget| source.parse(range.clone(), true, budget))
        };
        if !is_aside && part.len() > QUICK_BYTES {
            return move_aside();
        }
        let _text = budget.reserve(self.text.len())?;
        let context = Context { source: part, files: Files::new(&self.reader, &self.folder, &self.maps), budget };
        let (root, _tree) = match self.syntax {
            Syntax::Scenario => return Parsed::new(scenario::read(&self.reader, &context), context),
            Syntax::RushHour => return Parsed::new(rush_hour::read(part, &self.text, budget), context),
            Syntax::Sokoban => {
                let puzzle = sokoban::read(&self.text, range, self.after, self.number, budget)?;
                return Ok(Parsed { puzzle, files: Vec::new() });
            }
            Syntax::Toml => tree::from_toml(part, budget)?,
            Syntax::Json => tree::from_json(part, budget)?,
            Syntax::JsonLines => tree::from_json(whole_row(part)?, budget)?,
        };
        if !is_aside && board::names_large_graph(&root, &context) {
            return move_aside();
        }
        Parsed::new(puzzle_file::read(&root, self.reader.goal_optional, &context), context)
    }

    /// For an error in `part`, which begins on the line after those above.
    fn placed(&self, error: Error, part: &str) -> Error {
        self.name.iter().fold(error.locate(part).below(self.lines_above), |error, name| error.in_file(name))
    }
}

impl Parsed {
    /// Ends the reading of a puzzle in its context.
    pub(super) fn new(puzzle: Result<Puzzle, Error>, context: Context<'_>) -> Result<Parsed, Error> {
        match puzzle {
            Ok(puzzle) => Ok(Parsed { puzzle, files: context.files.into_opened() }),
            Err(error) if context.files.are_private() => Err(privacy::without_other_names(error, context.source)),
            Err(error) => Err(error),
        }
    }
}

impl Puzzle {
    /// Reads the one puzzle in a file of any format that a [`Reader`] takes.
    pub fn load(path: impl AsRef<Path>) -> Result<Puzzle, Error> {
        let budget = Budget::unlimited();
        Reader::default().open(path, &budget)?.only_puzzle(&budget)
    }
}

/// Reads TOML, JSON or one Sokoban level.
impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Puzzle, Error> {
        Reader::default().parse(text, &Budget::unlimited())
    }
}
