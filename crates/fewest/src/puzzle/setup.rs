//! A puzzle as it was stated, before it is validated.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::clash;
use super::{Board, Cell, Count, Rule};
use crate::error::{Error, Origin};

/// Where pieces of one label must end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// One piece ends on this cell.
    At(Cell),
    /// One piece may end anywhere.
    OneFree,
    /// Every piece that has no other goal may end anywhere.
    AllFree,
    /// Every piece that has no other goal ends on one of these cells.
    AnyOf(Vec<Cell>),
}

/// Builds a [`Puzzle`](crate::Puzzle) without text. Nothing is checked until [`Setup::build`].
///
/// ```
/// use fewest::{Board, Rule, Setup};
/// let mut setup = Setup::new(Board::rectangle(8, 8)?);
/// setup.rule(Rule::named("knight")?).piece("N", "a1", "h8").piece("n", (7, 0), (0, 7));
/// let puzzle = setup.build()?;
/// assert!(puzzle.has_goal());
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    pub(super) board: Board,
    pub(super) title: Option<String>,
    pub(crate) map_name: Option<String>,
    pub(super) names: Vec<Arc<str>>,
    pub(super) numbers: FxHashMap<Arc<str>, u32>,
    pub(super) starts: Vec<Stated<(u32, Cell)>>,
    pub(super) goals: Vec<Stated<(u32, Goal)>>,
    /// The `?` cells of a goal diagram, on which the pieces that it does not show must end.
    pub(crate) spare_cells: Option<Stated<Vec<Cell>>>,
    pub(super) rule: Option<Stated<Rule>>,
    pub(super) label_rules: Vec<Stated<(u32, Rule)>>,
    pub(super) sides: Vec<Stated<(String, u32)>>,
    pub(super) alternate: Vec<Stated<String>>,
    pub(super) keep_out: Vec<Stated<(String, Vec<Stated<Cell>>)>>,
    pub(super) count: Option<Stated<Count>>,
    pub(super) no_attack: bool,
    /// Where the part that is stated next stands in its file.
    pub(super) origin: Origin,
}

/// A part of a setup, and where it was stated.
pub(crate) type Stated<T> = (T, Origin);

impl Setup {
    /// A board without pieces. Pieces move by `step` unless they are given a rule.
    pub fn new(board: Board) -> Setup {
        Setup {
            board,
            title: None,
            map_name: None,
            names: Vec::new(),
            numbers: FxHashMap::default(),
            starts: Vec::new(),
            goals: Vec::new(),
            spare_cells: None,
            rule: None,
            label_rules: Vec::new(),
            sides: Vec::new(),
            alternate: Vec::new(),
            keep_out: Vec::new(),
            count: None,
            no_attack: false,
            origin: None,
        }
    }

    /// Gives the puzzle a title.
    pub fn title(&mut self, title: &str) -> &mut Setup {
        self.title = Some(title.to_owned());
        self
    }

    /// Adds a piece with a start and a fixed goal. Pieces with the same label may take each other's goals.
    pub fn piece(&mut self, label: &str, start: impl Into<Cell>, goal: impl Into<Cell>) -> &mut Setup {
        self.start(label, start).goal(label, Goal::At(goal.into()))
    }

    /// Adds a piece to the start.
    pub fn start(&mut self, label: &str, cell: impl Into<Cell>) -> &mut Setup {
        let label = self.number(label);
        self.starts.push(((label, cell.into()), self.origin));
        self
    }

    /// Adds to the goal. Once there is a goal, every piece needs a place in it.
    pub fn goal(&mut self, label: &str, goal: Goal) -> &mut Setup {
        let label = self.number(label);
        self.goals.push(((label, goal), self.origin));
        self
    }

    /// Sets the rule of every label that has none of its own.
    pub fn rule(&mut self, rule: Rule) -> &mut Setup {
        self.rule = Some((rule, self.origin));
        self
    }

    /// Sets the rule of one label.
    pub fn rule_for(&mut self, label: &str, rule: Rule) -> &mut Setup {
        let label = self.number(label);
        self.label_rules.push(((label, rule), self.origin));
        self
    }

    /// Puts a label on a side. A label that is put on none is a side of its own name.
    pub fn side(&mut self, side: &str, label: &str) -> &mut Setup {
        let label = self.number(label);
        self.sides.push(((side.to_owned(), label), self.origin));
        self
    }

    /// Adds turns to the order in which sides must move. A side that has no turn never moves.
    pub fn alternate<'a>(&mut self, sides: impl IntoIterator<Item = &'a str>) -> &mut Setup {
        self.alternate.extend(sides.into_iter().map(|side| (side.to_owned(), self.origin)));
        self
    }

    /// Makes these cells walls to the pieces of a label, or of a side.
    pub fn keep_out(&mut self, who: &str, cells: impl IntoIterator<Item = impl Into<Cell>>) -> &mut Setup {
        let origin = self.origin;
        self.keep_out_of(who, cells.into_iter().map(|cell| (cell.into(), origin)).collect())
    }

    pub(crate) fn keep_out_of(&mut self, who: &str, cells: Vec<Stated<Cell>>) -> &mut Setup {
        self.keep_out.push(((who.to_owned(), cells), self.origin));
        self
    }

    /// Sets the unit of cost. It is [`Count::Length`] where lanes have lengths, and else [`Count::Moves`].
    pub fn count(&mut self, count: Count) -> &mut Setup {
        self.count = Some((count, self.origin));
        self
    }

    /// Forbids every move after which a piece could move onto a piece of another side.
    pub fn no_attack(&mut self, no_attack: bool) -> &mut Setup {
        self.no_attack = no_attack;
        self
    }

    /// Refuses labels that look the same, since pieces of one label are interchangeable and those of two are not.
    pub(crate) fn refuse_look_alikes(&self) -> Result<(), Error> {
        let Some((name, clash)) = clash(self.names.iter().map(|name| &**name), |name| self.numbers.contains_key(name))
        else {
            return Ok(());
        };
        let (starts, goals) =
            (self.starts.iter().map(|own| (own.0.0, own.1)), self.goals.iter().map(|own| (own.0.0, own.1)));
        let origin = starts.chain(goals).find(|(label, _)| *label == self.numbers[name]).and_then(|found| found.1);
        Err(Error::at(origin, format!("the labels {clash}")))
    }

    /// Makes room for so many pieces, each with a label of its own.
    pub(crate) fn reserve(&mut self, pieces: usize) {
        self.numbers.reserve(pieces);
        self.starts.reserve(pieces);
        self.goals.reserve(pieces);
    }

    /// Makes errors about the parts that are stated next point at `origin`.
    pub(crate) fn at(&mut self, origin: impl Into<Origin>) -> &mut Setup {
        self.origin = origin.into();
        self
    }

    fn number(&mut self, label: &str) -> u32 {
        self.numbers.get(label).copied().unwrap_or_else(|| {
            let name: Arc<str> = label.into();
            self.numbers.insert(name.clone(), self.names.len() as u32);
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }
}
