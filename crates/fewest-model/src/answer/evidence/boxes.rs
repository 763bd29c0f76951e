//! Evidence that a walker cannot push its boxes to their goals. Boxes that can never move count as walls in it.

use fewest_base::words::listed;
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use crate::puzzle::{Cell, Count};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Boxes {
    /// The box on `piece` cannot be pushed to any cell on which it may end, even with the others out of its way.
    StrandedBox { piece: Cell },
    /// None of these can be the first to move, but to a cell from which it reaches no goal. Not all may end where they are.
    FrozenBoxes { pieces: Vec<Cell> },
    /// Only so many `boxes` can reach any of these targets, and that is too few to fill them.
    ShortOfBoxes { targets: Vec<Cell>, boxes: u64 },
    /// The walker, on `piece`, cannot come to a cell on which it may end.
    WalkerShutIn { piece: Cell },
}

impl Explain for Boxes {
    fn text(&self, _: Count) -> String {
        match self {
            Boxes::StrandedBox { piece } => format!("The box on {piece} can reach no goal, however it is pushed."),
            Boxes::FrozenBoxes { pieces } => format!(
                "The boxes on {} are frozen: none of them can be the first to move towards a goal, and not all stand on one.",
                listed(pieces)
            ),
            Boxes::ShortOfBoxes { targets, boxes } => {
                let subject = match boxes {
                    0 => "No box".to_owned(),
                    1 => "Only one box".to_owned(),
                    _ => format!("Only {boxes} boxes"),
                };
                match &targets[..] {
                    [target] => format!("{subject} can reach the target on {target}."),
                    _ => format!("{subject} can reach any of the {} targets on {}.", targets.len(), listed(targets)),
                }
            }
            Boxes::WalkerShutIn { piece } => {
                format!("The piece on {piece} cannot reach its goal: walls, or boxes that can never move, shut it off.")
            }
        }
    }

    fn marks(&self) -> Marks {
        match self {
            Boxes::StrandedBox { piece } | Boxes::WalkerShutIn { piece } => {
                Marks { pieces: vec![piece.clone()], cells: Vec::new() }
            }
            Boxes::FrozenBoxes { pieces } => Marks { pieces: pieces.clone(), cells: Vec::new() },
            Boxes::ShortOfBoxes { targets, .. } => Marks { pieces: Vec::new(), cells: targets.clone() },
        }
    }
}
