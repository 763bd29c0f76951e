//! Evidence about one piece taken alone, and about three checkers on the line.

use fewest_base::int::Int;
use fewest_base::words::{brief, counted, listed};
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use super::fleet::Prices;
use crate::puzzle::{Cell, Count, Named};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Lone {
    /// The only piece's distance on a board without walls, or that it has none.
    Formula {
        rule: Named,
        reachable: bool,
    },
    /// Each piece needs its own distance on the empty board, and each of `sidesteps` costs two moves more.
    FormulaSum {
        sidesteps: u64,
        /// Pieces of one label pay these for their goals, so that no two count on the same.
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        prices: Box<[Prices]>,
    },
    /// No move of the piece that starts on `piece` raises a·x + b·y, and each of its goals has it higher.
    Drift {
        piece: Box<Cell>,
        a: i64,
        b: i64,
    },
    Stride(Box<Stride>),
    /// The pieces that start on these cells of a single row or column would have to pass each other.
    Order {
        pieces: Box<[Cell; 2]>,
    },
    Invariant(Box<Invariant>),
    /// A flood from the only piece's start first meets a goal after `distance` moves.
    Flood {
        distance: u64,
    },
    /// The only piece can reach `cells` cells, and no goal.
    Enclosed {
        piece: Box<Cell>,
        cells: u64,
    },
}

/// No move of the piece that starts on `piece` changes a·x + b·y modulo `modulus`, and each of its goals differs in it.
///
/// A modulus of 0 compares the sums themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invariant {
    pub piece: Cell,
    pub a: Int,
    pub b: Int,
    pub modulus: Int,
}

/// A move of the only piece *wastes* what it adds to a·x + b·y less than the best move does. Any way to the goal wastes
/// this much, even if the `main` moves, which waste nothing, may also be taken back for nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    pub a: i64,
    pub b: i64,
    pub main: Vec<[i64; 2]>,
    pub waste: i64,
}

/// a·x + b·y as people write it.
fn sum(a: &Int, b: &Int) -> String {
    let term = |factor: &Int, name: &str| match factor.to_i64() {
        Some(1) => name.to_owned(),
        Some(-1) => format!("-{name}"),
        _ => format!("{factor}{name}"),
    };
    match (*a == 0, *b == 0) {
        (_, true) => term(a, "x"),
        (true, _) => term(b, "y"),
        _ => format!("{} {} {}", term(a, "x"), if *b < 0 { "-" } else { "+" }, term(&b.abs(), "y")),
    }
}

impl Explain for Lone {
    fn text(&self, _: Count) -> String {
        match self {
            Lone::Formula { rule, reachable } => formula(*rule, *reachable).to_owned(),
            Lone::Drift { piece, a, b } => {
                format!(
                    "No move of the piece on {} raises {}, and its goal has that higher.",
                    brief(&piece.to_string()),
                    sum(&(*a).into(), &(*b).into())
                )
            }
            Lone::Stride(stride) => format!(
                "No move adds more to {} than the best one does, and to land on the goal the piece must fall {} short of that in all.",
                sum(&stride.a.into(), &stride.b.into()),
                stride.waste
            ),
            Lone::FormulaSum { sidesteps, .. } => {
                let aside = match sidesteps {
                    0 => String::new(),
                    _ => format!(" Passing within a row or column takes {} and back.", counted(sidesteps, "sidestep")),
                };
                format!("Each piece needs at least the moves that it would need on the empty board.{aside}")
            }
            Lone::Order { pieces } => {
                let pieces = listed(pieces.iter().map(|cell| brief(&cell.to_string())));
                format!("The pieces on {pieces} must pass each other, and the board is one cell wide.")
            }
            Lone::Invariant(invariant) => {
                let Invariant { piece, a, b, modulus } = &**invariant;
                let sum = sum(a, b);
                let modulo = if *modulus == 0 { String::new() } else { format!(" modulo {modulus}") };
                format!(
                    "No move of the piece on {} changes {sum}{modulo}, and its goal differs in that.",
                    brief(&piece.to_string())
                )
            }
            Lone::Flood { distance } => {
                format!("Spreading out from the start, the goal is first met after {}.", counted(distance, "move"))
            }
            Lone::Enclosed { piece, cells } => {
                format!(
                    "The piece on {piece} can reach {} in all, and its goal is not among them.",
                    counted(cells, "cell")
                )
            }
        }
    }

    fn marks(&self) -> Marks {
        match self {
            Lone::Invariant(invariant) => Marks { pieces: vec![invariant.piece.clone()], cells: Vec::new() },
            Lone::Enclosed { piece, .. } | Lone::Drift { piece, .. } => {
                Marks { pieces: vec![(**piece).clone()], cells: Vec::new() }
            }
            Lone::Order { pieces } => Marks { pieces: pieces.to_vec(), cells: Vec::new() },
            _ => Marks::default(),
        }
    }
}

fn formula(rule: Named, reachable: bool) -> &'static str {
    match (rule, reachable) {
        (Named::Step, _) => "A step changes the column or the row by one, so it takes their two differences together.",
        (Named::King, _) => {
            "A king changes the column and the row by at most one each, so it takes the larger difference."
        }
        (Named::Rook, _) => "A rook's move changes the column or the row, never both.",
        (Named::Queen, _) => "A queen takes one move to a cell on its row, column or diagonal, and two to any other.",
        (Named::Bishop, true) => {
            "A bishop takes one move along its diagonal; otherwise even the widest zigzag needs this many."
        }
        (Named::Bishop, false) => {
            "A bishop keeps to its colour, and cannot move at all on a single row or column: the goal is out of its reach."
        }
        (_, true) => {
            "A knight covers at most two columns or rows a move, and changes colour each time; no shorter way fits this board."
        }
        (_, false) => "The board is too narrow for a knight to get from the start to the goal.",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Mirror {
    /// The distance in the tree of positions.
    #[serde(rename = "tree-path")]
    Path,
    /// Jumping inwards ends at different positions from the start and from the goal.
    #[serde(rename = "tree-roots")]
    Roots { start: Box<[Int; 3]>, goal: Box<[Int; 3]> },
    /// The only path between the two positions ends with the labels in another order.
    #[serde(rename = "tree-labels")]
    Labels,
}

impl Explain for Mirror {
    fn text(&self, _: Count) -> String {
        let cells = |root: &[Int; 3]| listed(root.iter().map(|cell| brief(&cell.to_string())));
        match self {
            Mirror::Path => "Positions form a tree, and this is the only path between these two.".to_owned(),
            Mirror::Roots { start, goal } => format!(
                "Jumping inwards until the gaps are equal ends at {} from the start, and at {} from the goal. No move changes that end.",
                cells(start),
                cells(goal)
            ),
            Mirror::Labels => {
                "Positions form a tree, and the only path to the goal's cells puts the wrong labels on them.".to_owned()
            }
        }
    }
}
