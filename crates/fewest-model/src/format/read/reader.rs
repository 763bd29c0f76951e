//! Puzzles from files and streams, in whichever format they have.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::aside::{self, QUICK_BYTES};
use super::context::Context;
use super::files::{Attachments, Files};
use super::kept_maps::KeptMaps;
use super::syntax::{self, Syntax, ending};
use super::text::offset_in;
use super::{board, privacy, puzzle_file, rush_hour, scenario, text, tree};
use crate::answer::Answer;
use crate::puzzle::Puzzle;

/// Reads TOML, JSON, JSON Lines, MovingAI scenarios and lists of Rush Hour boards. Start from the default and set what you need.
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
    /// Accepts a puzzle that has no `goal`, as exploring does.
    pub goal_optional: bool,
    /// For puzzles that others wrote: they name only files below this folder, and no error quotes those files.
    /// A name that is not found from the puzzle's own folder is looked for from this one. Default no such bound.
    pub files: Option<PathBuf>,
    /// The contents of the files that a puzzle may name, by their names without folders. Default the file system's.
    pub attachments: Option<Arc<Attachments>>,
}

/// The text of one file, which holds one puzzle or, a line for each, several.
#[derive(Clone, Debug)]
pub struct Source {
    reader: Reader,
    name: Option<String>,
    folder: PathBuf,
    maps: Arc<KeptMaps>,
    text: Arc<String>,
    syntax: Syntax,
    /// Where the next puzzle begins, unless all were read.
    next: Option<usize>,
    /// The lines of the file above that place.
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
        let (reader, lines_above) = (self.clone(), row.unwrap_or(0));
        let text = Arc::new(text);
        let mut source =
            Source { reader, name, folder, maps, text, syntax: Syntax::JsonLines, next: Some(0), lines_above };
        if row.is_none() {
            source.syntax =
                syntax::of(&source.text, &ending(path)).map_err(|error| source.placed(error, &source.text))?;
        }
        if source.syntax != Syntax::Scenario && !self.takes_rows() {
            return Err(
                source.placed(Error::new("`agents`, `map` and `interchangeable` apply to MovingAI scenarios only"), "")
            );
        }
        Ok(source)
    }
}

/// Refuses the first line of JSON that was spread over several, whose own error would not name the cause.
fn whole_row(row: &str) -> Result<&str, Error> {
    if matches!(row.trim(), "[" | "{" | "[{") {
        return Err(Error::at(0, "JSON Lines has one whole object on each line, and no list around them"));
    }
    Ok(row)
}

impl Source {
    /// Reads the next puzzle. After a line of several that is refused, the next call goes on with the next line.
    pub fn next_puzzle(&mut self, budget: &Budget) -> Option<Result<Puzzle, Error>> {
        Some(self.next_parsed(budget)?.map(|parsed| parsed.puzzle))
    }

    fn next_parsed(&mut self, budget: &Budget) -> Option<Result<Parsed, Error>> {
        let rest = &self.text[self.next.take()?..];
        let mut part = rest;
        let is_rush_hour = self.syntax == Syntax::RushHour;
        let is_row = |line: &str| if is_rush_hour { rush_hour::is_row(line) } else { !line.trim().is_empty() };
        if matches!(self.syntax, Syntax::JsonLines | Syntax::RushHour) {
            let (blank, row) = rest.lines().enumerate().find(|(_, line)| is_row(line))?;
            (self.lines_above, part) = (self.lines_above + blank, row.trim_end());
        }
        let start = offset_in(&self.text, part);
        let end = start + part.len();
        self.next = self.text[end..].lines().any(is_row).then_some(end);
        Some(self.parse(start..end, false, budget).map_err(|error| self.placed(error, part)))
    }

    /// Reads the puzzle of a source that must hold exactly one.
    pub fn only_puzzle(self, budget: &Budget) -> Result<Puzzle, Error> {
        Ok(self.only_parsed(budget)?.puzzle)
    }

    pub(super) fn only_parsed(mut self, budget: &Budget) -> Result<Parsed, Error> {
        let first = self.next_parsed(budget).unwrap_or_else(|| Err(Error::new("no puzzle is left to read")))?;
        match self.next {
            Some(end) => {
                let rest = &self.text[end..];
                Err(self.placed(
                    Error::at(offset_in(rest, rest.trim_start()), "one puzzle is needed here, and this is a second"),
                    rest,
                ))
            }
            None => Ok(first),
        }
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
            let (source, range) = (self.clone(), range.clone());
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

/// Reads TOML or JSON.
impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Puzzle, Error> {
        Reader::default().parse(text, &Budget::unlimited())
    }
}
