//! Evidence about equal pieces that jump, as in peg solitaire.

use fewest_base::words::{counted, listed};
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use crate::puzzle::{Cell, Count};

/// A longer list of cells is left to the picture and to JSON.
const MOST_NAMED: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Jumping {
    /// Every jump or step changes an even number of the cells of each set. Each position that meets the goal differs
    /// from the start on an odd number of the cells of one set.
    PositionClass { sets: Vec<Vec<Cell>> },
    /// No jump or step raises the sum of the pieces' weights, by any of the functions. A cell that one leaves out weighs
    /// 0. Each position that meets the goal weighs more than the start by one of them, or one of the `sets` rules it out.
    Pagoda { functions: Vec<Vec<(Cell, i64)>>, sets: Vec<Vec<Cell>> },
    /// No position that has a piece meets the goal.
    NoSurvivor,
    /// The start fills these disjoint regions, and each jump that captures in one begins or ends in it.
    /// The goal leaves at least `opened` of them with an empty cell.
    Regions { regions: Vec<Vec<Cell>>, opened: u64 },
    /// So many pieces must be captured, and no move captures two.
    Captures { pieces: u64 },
}

fn named(cells: &[Cell]) -> String {
    match cells.len() {
        1..=MOST_NAMED => listed(cells.iter().map(Cell::to_string)),
        count => format!("a set of {}", counted(count, "cell")),
    }
}

impl Explain for Jumping {
    fn text(&self, count: Count) -> String {
        const CLASS: &str = "The start is of another position class than the goal.";
        match self {
            Jumping::PositionClass { sets } if let [cells] = &sets[..] => format!(
                "{CLASS} No move changes whether an odd or an even number of pieces stand on {}, and the two differ in that.",
                named(cells)
            ),
            Jumping::PositionClass { sets } => format!(
                "{CLASS} On each of {} of cells, no move changes whether the number of pieces is odd or even, and every way to meet the goal differs from the start in that.",
                counted(sets.len(), "set")
            ),
            Jumping::Pagoda { functions, sets } => format!(
                "The cells have weights such that no move makes the pieces weigh more ({}), and {} weighs more than the start.",
                if functions.len() == 1 {
                    "a pagoda function".to_owned()
                } else {
                    counted(functions.len(), "pagoda function")
                },
                if sets.is_empty() { "the goal" } else { "every goal of the start's position class" }
            ),
            Jumping::NoSurvivor => {
                "No position that has a piece meets the goal, and the last piece cannot be captured.".to_owned()
            }
            Jumping::Regions { regions, opened } if regions.iter().all(|region| region.len() == 1) => format!(
                "No jump can capture {} where they stand, and {opened} of them must leave, which takes {}.",
                counted(regions.len(), "piece"),
                count.amount(*opened)
            ),
            Jumping::Regions { regions, opened } => format!(
                "The start fills {} that no jump from outside can open, and {opened} must be opened, which takes {}.",
                counted(regions.len(), "region"),
                count.amount(*opened)
            ),
            Jumping::Captures { pieces } => {
                format!("{} must be captured, and no move captures more than one.", counted(pieces, "piece"))
            }
        }
    }

    fn marks(&self) -> Marks {
        let cells = match self {
            Jumping::PositionClass { sets } if let [cells] = &sets[..] => cells.clone(),
            Jumping::Regions { regions, .. } => regions.concat(),
            Jumping::PositionClass { .. } | Jumping::Pagoda { .. } | Jumping::NoSurvivor | Jumping::Captures { .. } => {
                Vec::new()
            }
        };
        Marks { pieces: Vec::new(), cells }
    }
}
