//! Why pebbles cannot reach their goal. A *region* is a part of the board that no move leaves.

use std::fmt;
use std::sync::Arc;

use fewest_base::words::{brief, counted, listed, quoted};
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use crate::puzzle::{Cell, Count};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Obstacle {
    /// The only piece of its label has its goal in another region.
    CutOff { piece: Standing, goal: Cell },
    /// The region of `cell` has more fixed goals of the label than pieces.
    TooFewPieces { label: Arc<str>, cell: Cell, pieces: u64, goals: u64 },
    /// The region of `cell` has more pieces of these labels than cells on which any of them may end.
    TooFewGoals { labels: Vec<Arc<str>>, cell: Cell, pieces: u64, goals: u64 },
    /// The piece may not end where it starts, and its region is full.
    NoHole { piece: Standing },
    /// Pieces keep their order along a corridor.
    NoPassing(Corridor),
    /// Pieces keep their order around the block with these cells, which is a plain cycle. `pieces` are three that
    /// show it, or none if that takes more.
    RingOrder { ring: Vec<Cell>, pieces: Vec<Standing> },
    /// With one hole, the bipartite block that holds `edge` needs an odd permutation. `pieces` are two in that block.
    Parity { edge: [Cell; 2], cells: u64, pieces: [Standing; 2] },
    /// With one hole, the block with these seven cells cannot take the arrangement that the goal needs.
    SevenCells { cells: Vec<Cell> },
}

/// A piece, by its label and the cell on which it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub label: Arc<str>,
    pub cell: Cell,
}

/// A path that is the only way between the *near* side, behind its first cell, and the *far* side, beyond its last.
///
/// List the pieces from near to far. The first `front` would fill the near side and the others would fill the far
/// side, so neither group can step aside for the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corridor {
    pub corridor: Vec<Cell>,
    /// The first cell's neighbours on the near side. None at a dead end.
    pub near: Vec<Cell>,
    /// Whether the far side has no cell.
    pub sealed: bool,
    pub holes: u64,
    pub front: u64,
    /// One of the first `front` pieces, and one of the others.
    pub pieces: [Standing; 2],
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", quoted(&self.label), short(&self.cell))
    }
}

fn short(cell: &Cell) -> String {
    brief(&cell.to_string())
}

impl Corridor {
    fn text(&self) -> String {
        let [inner, outer] = &self.pieces;
        let length = self.corridor.len();
        let holes = counted(self.holes, "hole");
        let only = format!("there {} only {holes}", if self.holes == 1 { "is" } else { "are" });
        let why = match self.corridor.as_slice() {
            [] => "they share a corridor".to_owned(),
            [gate] => format!("their parts of the board meet in one cell, {}, and {only}", short(gate)),
            _ if self.near.is_empty() && self.sealed => {
                format!("they share a corridor of {length} cells with no side cell")
            }
            [_, .., mouth] if self.near.is_empty() => format!(
                "{} is in a dead end {} deep, behind {}, and {only}: too few for it to come out and step aside",
                quoted(&inner.label),
                counted(length - 1, "cell"),
                short(mouth)
            ),
            [first, .., last] => format!(
                "the corridor of {length} cells from {} to {} keeps them in order. Going through it and stepping \
                 aside takes {} holes, and {only}",
                short(first),
                short(last),
                length + 1
            ),
        };
        format!("{inner} and {outer} cannot pass each other: {why}.")
    }
}

impl Explain for Obstacle {
    fn text(&self, _: Count) -> String {
        match self {
            Obstacle::CutOff { piece, goal } => {
                format!("{piece} cannot reach its goal, {}: no path leads there.", short(goal))
            }
            Obstacle::TooFewPieces { label, cell, pieces, goals } => format!(
                "The part of the board that holds {} has {} for {} but {} with that label, and no path leads in.",
                short(cell),
                counted(goals, "goal"),
                quoted(label),
                if *pieces == 0 { "no piece".to_owned() } else { format!("only {}", counted(pieces, "piece")) }
            ),
            Obstacle::TooFewGoals { labels, cell, pieces, goals } => format!(
                "{} ({}) can reach {} on which to end, in the part of the board that holds {}.",
                counted(pieces, "piece"),
                listed(labels.iter().map(|label| quoted(label))),
                if *goals == 0 { "no cell".to_owned() } else { format!("only {}", counted(goals, "cell")) },
                short(cell)
            ),
            Obstacle::NoHole { piece } => format!("{piece} must move, but its part of the board has no empty cell."),
            Obstacle::NoPassing(corridor) => corridor.text(),
            Obstacle::RingOrder { ring, pieces } => format!(
                "{} can only go round a ring of {} cells, which keeps their order, and the goal has another order.",
                if pieces.is_empty() { "Some pieces".to_owned() } else { listed(pieces) },
                ring.len()
            ),
            Obstacle::Parity { cells, pieces: [first, second], .. } => format!(
                "With one hole, only even permutations can be reached on these {cells} cells, and this one is odd. \
                 Exchanging two pieces, such as {first} and {second}, would make it even."
            ),
            Obstacle::SevenCells { cells } => format!(
                "The cells {} form Wilson's exception: with one hole, their six pieces reach only 120 of their 720 \
                 orders, and the goal is not among those.",
                listed(cells.iter().map(short))
            ),
        }
    }

    fn marks(&self) -> Marks {
        let marks = |pieces: &[Standing], cells: &[Cell]| Marks {
            pieces: pieces.iter().map(|piece| piece.cell.clone()).collect(),
            cells: cells.to_vec(),
        };
        let one = std::slice::from_ref;
        match self {
            Obstacle::CutOff { piece, goal } => marks(one(piece), std::slice::from_ref(goal)),
            Obstacle::TooFewPieces { cell, .. } => Marks { pieces: Vec::new(), cells: vec![cell.clone()] },
            Obstacle::TooFewGoals { cell, .. } => Marks { pieces: vec![cell.clone()], cells: Vec::new() },
            Obstacle::NoHole { piece } => marks(one(piece), &[]),
            Obstacle::NoPassing(corridor) => marks(&corridor.pieces, &corridor.corridor),
            Obstacle::RingOrder { ring, pieces } => marks(pieces, ring),
            Obstacle::Parity { pieces, .. } => marks(pieces, &[]),
            Obstacle::SevenCells { cells } => marks(&[], cells),
        }
    }
}
