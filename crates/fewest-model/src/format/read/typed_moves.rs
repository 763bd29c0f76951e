//! Reads `solve`'s own text, and moves as people type them: `a1-b3`, `Nb1-c3`, `1. W [0, 2] -> [1, 0]`.

use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::int::{Int, is_integer};
use fewest_base::words::quoted;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error as Fault;

use super::headline;
use super::schedule::{Stated, read_clearance};
use super::text::{filled_lines, offset_in};
use super::tree::parse_json;
use crate::answer::evidence::basic::Basic;
use crate::answer::{Answer, Entry, LEAVES, Move, PlanBuilder, Reason, Repeat, Status};
use crate::puzzle::{Cell, FiniteBoard, Layout, Puzzle, Space};

/// Within one cell's name. Without a limit, reading a chain of moves would take quadratic time.
const MOST_HYPHENS: usize = 15;
const ARROWS: [&str; 4] = ["->", "→", "–", "—"];

pub(super) fn read(text: &str, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
    let reason = |said: &str| Reason::new(Basic::Unstated { said: said.to_owned() }.into(), puzzle.count());
    let mut answer = Answer::unclaimed(puzzle);
    let typed = Typed { text, puzzle };
    let mut builder = PlanBuilder::new(puzzle, budget)?;
    let mut repeat = None::<Repeat>;
    let mut has_headline = false;
    let mut has_moves = false;
    let mut timed = Stated::default();
    for line in filled_lines(text).filter(|line| !line.starts_with(['#', '│'])) {
        let error = |message: &str| Error::at(offset_in(text, line), message);
        let heading = line.split_once(':').filter(|_| line.starts_with(char::is_alphabetic));
        let name =
            |head: &str| if head.starts_with("Moves (") { "moves".to_owned() } else { head.trim().to_lowercase() };
        let heading = heading.map(|(head, rest)| (name(head), rest.trim()));
        match heading.as_ref().map(|(head, rest)| (head.as_str(), *rest)) {
            Some((head @ ("optimal" | "feasible" | "impossible" | "unknown"), rest)) => {
                if std::mem::replace(&mut has_headline, true) {
                    return Err(error("one answer is needed here, and this is a second"));
                }
                let status =
                    Status::deserialize(head.into_deserializer()).map_err(|fault: Fault| error(&fault.to_string()))?;
                headline::read(status, rest, &mut answer).map_err(|why| error(&why))?;
                continue;
            }
            Some(("reason", said)) => answer.reason = reason(said),
            Some(("puzzle", _)) => {}
            Some(("clearance", rest)) => {
                let digits = rest.split_whitespace().next().unwrap_or_default();
                answer.clearance = Some(read_clearance(digits).map_err(|why| error(&why))?);
            }
            Some(("schedule", rest)) => timed.read_line(rest).map_err(|why| error(&why))?,
            Some(("moves", rest)) if rest.is_empty() || rest == "none" => has_moves = true,
            heading => {
                has_moves = true;
                let moves = heading.filter(|(head, _)| *head == "moves").map_or(line, |(_, rest)| rest);
                let words = words(timed.read_time(moves).map_err(|why| error(&why))?);
                match (words.first().map(|word| word.to_lowercase()).as_deref(), &mut repeat) {
                    (Some("repeat"), None) => repeat = Some(typed.repeat(&words)?),
                    (Some("repeat"), Some(_)) => return Err(error("repeats do not nest")),
                    (Some("end"), Some(_)) if words.len() == 1 => {
                        repeat.take().map_or(Ok(()), |done| builder.push(Entry::Repeat(done)))?
                    }
                    (_, Some(open)) => {
                        open.moves.extend(typed.paths(&words)?.into_iter().flat_map(|path| path.parted(|_, _| false)))
                    }
                    (_, None) => typed.paths(&words)?.into_iter().try_for_each(|path| builder.push_path(path))?,
                }
            }
        }
    }
    match (repeat, has_headline || has_moves) {
        (Some(_), _) => Err(Error::at(text.trim_end().len(), "the input ends early: a `repeat` needs its `end`")),
        (_, false) => Err(Error::at(0, "the answer is empty")),
        _ => {
            let plan = has_moves.then(|| builder.finish());
            Ok(Answer { schedule: timed.finish(puzzle, plan.as_ref()), plan, ..answer })
        }
    }
}

/// A line's words and arrows, without its numbering. Brackets and quotes keep a word together.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut in_quotes = false;
    let mut escaped = false;
    for (at, c) in line.char_indices() {
        match c {
            _ if at < start => {}
            _ if in_quotes => (in_quotes, escaped) = (escaped || c != '"', !escaped && c == '\\'),
            '"' => in_quotes = true,
            '[' | '(' => depth += 1,
            ']' | ')' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ if c.is_whitespace() || matches!(c, ',' | ';') => {
                words.push(&line[start..at]);
                start = at + c.len_utf8();
            }
            _ => {
                if let Some(arrow) = ARROWS.iter().find(|arrow| line[at..].starts_with(**arrow)) {
                    words.extend([&line[start..at], &line[at..at + arrow.len()]]);
                    start = at + arrow.len();
                }
            }
        }
    }
    words.push(&line[start..]);
    words.retain(|word| !word.is_empty() && !word.strip_suffix(['.', ')']).is_some_and(is_integer));
    words
}

struct Typed<'a> {
    text: &'a str,
    puzzle: &'a Puzzle,
}

impl Typed<'_> {
    fn error(&self, word: &str, wanted: &str) -> Error {
        Error::at(offset_in(self.text, word), format!("expected {wanted}, and found {}", quoted(word)))
    }

    fn repeat(&self, words: &[&str]) -> Result<Repeat, Error> {
        let parts = || {
            let [_, times, .., shift] = words else { return None };
            let shift = shift.trim_end_matches(':');
            let shift = point(shift).or_else(|| shift.parse().ok().map(Cell::Integer))?;
            Some(Repeat { times: times.parse().ok()?, shift, moves: Vec::new() })
        };
        parts().ok_or_else(|| self.error(words[0], "`repeat N times, shifting by SHIFT:`"))
    }

    /// Each path has the cells between its ends as `via`, whether it is one chain or several moves.
    fn paths(&self, words: &[&str]) -> Result<Vec<Move>, Error> {
        let is_arrow = |word: &&str| ARROWS.contains(word) || *word == "-" || word.eq_ignore_ascii_case("to");
        let wanted = "a move, such as `a1-b3` or `[0, 0] -> [1, 2]`";
        let mut paths = Vec::new();
        let mut rest = words;
        let mut label = None::<&str>;
        while let Some(&first) = rest.first() {
            let len = 1 + 2 * rest[1..].chunks_exact(2).take_while(|pair| is_arrow(&pair[0])).count();
            let (chain, tail) = rest.split_at(len);
            rest = tail;
            let (prefix, head) = self.split_label(first);
            let cells = match chain {
                [_] => self.hyphenated(head),
                _ => [head]
                    .into_iter()
                    .chain(chain.iter().copied().step_by(2).skip(1))
                    .map(|word| self.cell(word, true))
                    .collect(),
            };
            let Some(cells) = cells else {
                if len > 1 || rest.is_empty() || label.replace(first).is_some() {
                    return Err(self.error(label.filter(|_| len == 1).unwrap_or(first), wanted));
                }
                continue;
            };
            let piece: Arc<str> =
                label.take().or(prefix).map_or(Ok(Arc::default()), |word| self.unquoted(word.trim_end_matches(':')))?;
            let [from, via @ .., to] = &cells[..] else { unreachable!("a path has two cells or more") };
            let mut path = Move { via: via.to_vec(), ..Move::between(&piece, from.clone(), to.clone()) };
            while let [note, tail @ ..] = rest
                && self.read_note(note, &mut path)?
            {
                rest = tail;
            }
            paths.push(path);
        }
        Ok(paths)
    }

    /// Adds what a word such as `(captures b1)` states to the move before it. Returns whether it is such a word.
    fn read_note(&self, word: &str, one: &mut Move) -> Result<bool, Error> {
        let cells = |list: &str| {
            let cell = |word: &str| self.cell(word, true).ok_or_else(|| self.error(word, "a cell"));
            words(list).into_iter().map(cell).collect::<Result<Vec<_>, _>>()
        };
        let note = word.strip_prefix('(').and_then(|note| note.strip_suffix(')')?.split_once(' '));
        match note {
            _ if word == LEAVES => one.leaves = true,
            Some(("lane", id)) => one.lane = Some(self.unquoted(id.trim())?),
            Some(("pushes", list)) => one.pushes.extend(cells(list)?),
            Some(("captures", list)) => one.captures.extend(cells(list)?),
            Some(("stop", made)) => one.stops = Some(made.trim().parse().map_err(|_| self.error(made, "a number"))?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn unquoted(&self, word: &str) -> Result<Arc<str>, Error> {
        if word.starts_with('"') { parse_json(self.text, word) } else { Ok(word.into()) }
    }

    /// Takes a label off the front of a square, as in `Nb1`, unless the whole is a cell of the board.
    fn split_label<'w>(&self, word: &'w str) -> (Option<&'w str>, &'w str) {
        let (label, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        let square = |word: &str| Cell::from(word.split('-').next().unwrap_or(word));
        let is_prefix = self.puzzle.setting().find_label(label).is_some()
            && self.kind() == Kind::Pairs
            && rest.starts_with(|c: char| c.is_ascii_alphabetic())
            && !self.puzzle.has_cell(&square(word));
        if is_prefix { (Some(label), rest) } else { (None, word) }
    }

    /// Two cells or more, joined by hyphens. Cells may hold hyphens too, as signs or within names.
    fn hyphenated(&self, word: &str) -> Option<Vec<Cell>> {
        [false, true].into_iter().find_map(|foreign| {
            let mut cells = Vec::new();
            let mut rest = word;
            loop {
                let may_be_last = !cells.is_empty() && rest.match_indices('-').nth(MOST_HYPHENS).is_none();
                if may_be_last && let Some(last) = self.cell(rest, foreign && !rest.contains('-')) {
                    cells.push(last);
                    return Some(cells);
                }
                let (cell, at) = rest
                    .match_indices('-')
                    .take(MOST_HYPHENS + 1)
                    .find_map(|(at, _)| Some((self.cell(&rest[..at], foreign)?, at)))?;
                cells.push(cell);
                rest = &rest[at + 1..];
            }
        })
    }

    /// A word in the form of this board's cells. `foreign` lets it be a name that the graph lacks.
    fn cell(&self, word: &str, foreign: bool) -> Option<Cell> {
        match self.kind() {
            Kind::Pairs => {
                point(word).or_else(|| Some(Cell::from(word)).filter(|square| square.on_grid(&Int::ONE).is_some()))
            }
            Kind::Integers => word.parse().ok().map(Cell::Integer),
            Kind::Names => Some(Cell::Name(self.unquoted(word).ok()?))
                .filter(|cell| !word.is_empty() && (foreign || self.puzzle.has_cell(cell))),
        }
    }

    fn kind(&self) -> Kind {
        match &self.puzzle.0 {
            Layout::Finite(finite) if matches!(finite.board, FiniteBoard::Network(_)) => Kind::Names,
            Layout::Open(open) if open.space == Space::Line => Kind::Integers,
            _ => Kind::Pairs,
        }
    }
}

/// The form of a board's cells.
#[derive(PartialEq, Eq)]
enum Kind {
    Pairs,
    Integers,
    Names,
}

fn point(word: &str) -> Option<Cell> {
    let (x, y) = word.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?.split_once(',')?;
    Some(Cell::Point(x.trim().parse().ok()?, y.trim().parse().ok()?))
}
