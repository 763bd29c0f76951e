//! A plan: single moves, and on open boards repeats of them.

use std::borrow::Cow;
use std::sync::Arc;

use fewest_base::int::Int;

use crate::plain::World;
use crate::puzzle::{Cell, Effects, Finite, Network, Step};

/// What follows a move that [leaves](Move::leaves), in text.
pub const LEAVES: &str = "(leaves)";

/// One piece's move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The piece's label.
    pub piece: Arc<str>,
    /// The cell that it leaves. For a block, that is the first of its cells in reading order.
    pub from: Cell,
    /// The cell that it enters.
    pub to: Cell,
    /// Whether that cell is its exit, so that it is gone from the board afterwards.
    pub leaves: bool,
    /// The id of the lane that it takes, if that has one. A move that names none takes the cheapest that is open.
    pub lane: Option<Arc<str>>,
    /// A chain's landings before the last.
    pub via: Vec<Cell>,
    /// The cells on which the pieces that it pushes stood, the nearest first.
    pub pushes: Vec<Cell>,
    /// The cells of the pieces that it removes, in the order in which it meets them.
    pub captures: Vec<Cell>,
    /// If stops are made after it: the number that its piece has then made.
    pub stops: Option<u32>,
}

/// What a move on numbered cells does besides its step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detail {
    pub effects: Option<Arc<Effects>>,
    /// These two are as in a [`Move`].
    pub stops: Option<u32>,
    pub leaves: bool,
}

impl Move {
    /// A move for [`Puzzle::after`](crate::puzzle::Puzzle::after). An empty label stands for whichever piece is on `from`.
    pub fn new(piece: &str, from: impl Into<Cell>, to: impl Into<Cell>) -> Move {
        Move::between(&piece.into(), from.into(), to.into())
    }

    /// A move between cells that are known by name.
    pub fn between(piece: &Arc<str>, from: Cell, to: Cell) -> Move {
        Move {
            piece: piece.clone(),
            from,
            to,
            leaves: false,
            lane: None,
            via: Vec::new(),
            pushes: Vec::new(),
            captures: Vec::new(),
            stops: None,
        }
    }

    pub(crate) fn with_effects<W: World>(self, world: &W, effects: &Effects<W::Cell>) -> Move {
        let names = |cells: &[W::Cell]| cells.iter().map(|cell| world.name(cell)).collect();
        Move { via: names(&effects.via), pushes: names(&effects.pushes), captures: names(&effects.captures), ..self }
    }

    /// Whether it states landings, pushes, captures or stops.
    pub fn has_details(&self) -> bool {
        !(self.via.is_empty() && self.pushes.is_empty() && self.captures.is_empty()) || self.stops.is_some()
    }

    /// A move on a finite board, perhaps by the lane of this number.
    fn of(puzzle: &Finite, Step { label, from, to }: Step, lane: Option<u32>, detail: Option<&Detail>) -> Move {
        let label = &puzzle.setting.labels[label as usize];
        let lane = lane.zip(puzzle.board.table()).and_then(|(lane, table)| table.get(lane).id.clone());
        let one = Move {
            leaves: detail.map_or_else(|| label.leaves_at(to), |detail| detail.leaves),
            lane,
            stops: detail.and_then(|detail| detail.stops),
            ..Move::between(&label.name, puzzle.board.name(from), puzzle.board.name(to))
        };
        match detail.and_then(|detail| detail.effects.as_deref()) {
            Some(effects) => one.with_effects(puzzle, effects),
            None => one,
        }
    }
}

/// Moves that are made several times, with all their cells shifted further each time after the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repeat {
    /// The number of rounds.
    pub times: Int,
    /// The shift from one round to the next: a point, or on the line an integer.
    pub shift: Cell,
    /// The first round.
    pub moves: Vec<Move>,
}

/// A part of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// One move.
    Move(Move),
    /// Many rounds of the same moves. Only the line, the plane and open rectangles have these.
    Repeat(Repeat),
}

/// The moves from a start to a goal.
#[derive(Clone, Debug)]
pub struct Plan(pub Moves);

#[derive(Clone, Debug)]
pub enum Moves {
    /// Twelve bytes a move, since these plans run to millions.
    Numbered {
        puzzle: Arc<Finite>,
        steps: Vec<Step>,
        /// Each move's lane, if the board has a table of lanes and the plan says which it takes. Else empty.
        lanes: Vec<u32>,
        /// One for each move if the puzzle [has details](Finite::has_details). Else empty.
        details: Vec<Detail>,
    },
    Listed(Vec<Entry>),
}

impl Plan {
    /// The entries, in order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        let len = match &self.0 {
            Moves::Numbered { steps, .. } => steps.len(),
            Moves::Listed(entries) => entries.len(),
        };
        (0..len).map(|index| match &self.0 {
            Moves::Listed(entries) => entries[index].clone(),
            Moves::Numbered { puzzle, steps, lanes, details } => {
                Entry::Move(Move::of(puzzle, steps[index], lanes.get(index).copied(), details.get(index)))
            }
        })
    }

    /// Whether its moves are on numbered cells, and are written with nothing but their steps and `leaves`.
    pub(crate) fn is_bare(&self) -> bool {
        matches!(&self.0, Moves::Numbered { details, .. } if details.is_empty()) && !self.names_lanes()
    }

    /// Whether each move is written with its lane, even one that has no id.
    pub fn names_lanes(&self) -> bool {
        match &self.0 {
            Moves::Numbered { puzzle, .. } => puzzle.board.network().is_some_and(Network::names_lanes),
            Moves::Listed(entries) => {
                entries.iter().any(|entry| matches!(entry, Entry::Move(Move { lane: Some(_), .. })))
            }
        }
    }

    /// The single moves on a finite board, with repeats unrolled. `None` if one names a cell or a label that it lacks.
    pub fn steps_on(&self, puzzle: &Arc<Finite>) -> Option<Cow<'_, [Step]>> {
        if let Moves::Numbered { puzzle: numbered_for, steps, .. } = &self.0
            && Arc::ptr_eq(numbered_for, puzzle)
        {
            return Some(steps.into());
        }
        let mut steps = Vec::new();
        let mut push = |one: &Move, dx: &Int, dy: &Int| {
            let find = |cell: &Cell| match cell {
                Cell::Point(x, y) => puzzle.board.find(&Cell::Point(x + dx, y + dy)).ok(),
                _ => puzzle.board.find(cell).ok().filter(|_| *dx == 0 && *dy == 0),
            };
            steps.push(Step {
                label: puzzle.setting.find_label(&one.piece)?,
                from: find(&one.from)?,
                to: find(&one.to)?,
            });
            Some(())
        };
        for entry in self.entries() {
            match entry {
                Entry::Move(one) => push(&one, &Int::ZERO, &Int::ZERO)?,
                // A shift that is not zero leaves the board after a bounded number of rounds.
                Entry::Repeat(Repeat { times, shift: Cell::Point(dx, dy), moves })
                    if (dx != 0 || dy != 0) && !moves.is_empty() =>
                {
                    for round in 0..times.to_i64()? {
                        moves.iter().try_for_each(|one| push(one, &(&dx * round), &(&dy * round)))?;
                    }
                }
                Entry::Repeat(_) => return None,
            }
        }
        Some(steps.into())
    }
}
