//! A plan: single moves, and on open boards repeats of them.

use std::borrow::Cow;
use std::sync::Arc;

use fewest_base::int::Int;

use crate::puzzle::{Cell, Finite, Network, Step};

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
}

impl Move {
    /// A move for [`Puzzle::after`](crate::puzzle::Puzzle::after). An empty label stands for whichever piece is on `from`.
    pub fn new(piece: &str, from: impl Into<Cell>, to: impl Into<Cell>) -> Move {
        Move { piece: piece.into(), from: from.into(), to: to.into(), leaves: false, lane: None }
    }

    /// A move between cells that are known by name.
    pub fn between(piece: &Arc<str>, from: Cell, to: Cell) -> Move {
        Move { piece: piece.clone(), from, to, leaves: false, lane: None }
    }

    /// A move on a finite board, perhaps by the lane of this number.
    pub fn of(puzzle: &Finite, Step { label, from, to }: Step, lane: Option<u32>) -> Move {
        let label = &puzzle.setting.labels[label as usize];
        let lane = lane.zip(puzzle.board.table()).and_then(|(lane, table)| table.get(lane).id.clone());
        Move {
            leaves: label.leaves_at(to),
            lane,
            ..Move::between(&label.name, puzzle.board.name(from), puzzle.board.name(to))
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
            Moves::Numbered { puzzle, steps, lanes } => {
                Entry::Move(Move::of(puzzle, steps[index], lanes.get(index).copied()))
            }
        })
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
        if let Moves::Numbered { puzzle: own, steps, .. } = &self.0
            && Arc::ptr_eq(own, puzzle)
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
