//! Evidence that counts what any plan must contain, whatever its order.

use std::sync::Arc;

use fewest_base::words::{brief, counted, quoted};
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use crate::puzzle::{Cell, Count};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Counting {
    /// So many pieces must move. They form `cycles` in which each stands on the next one's goal, and one of each moves twice.
    Cycles { pieces: u64, cycles: u64 },
    /// The piece that starts on this cell may not end there, and its side never has a turn.
    Frozen { piece: Box<Cell> },
    /// No plan of fewer than `bound` moves gives each side turns that its pieces can use to end on their goals.
    Turns { bound: u64 },
    /// In a single file, the label `ahead` goes `cells` one way and the other label the other, and `passes` pairs pass.
    Passes { ahead: Arc<str>, cells: i64, passes: i64 },
}

impl Explain for Counting {
    fn text(&self, _: Count) -> String {
        match self {
            Counting::Cycles { pieces, cycles } => format!(
                "{} must move. They form {} in which each stands on the next one's goal, so one of each must first step aside.",
                counted(pieces, "piece"),
                counted(cycles, "cycle")
            ),
            Counting::Frozen { piece } => {
                format!("The piece on {} must move, and its side never has a turn.", brief(&piece.to_string()))
            }
            Counting::Turns { bound } => {
                format!(
                    "The sides take turns, and with fewer than {} some side's turns do not fit its pieces' ways.",
                    counted(bound, "move")
                )
            }
            Counting::Passes { ahead, cells, passes } => format!(
                "{} and the other pieces must go {} toward and past each other, and {} must pass. A move goes one cell, or two if it passes.",
                quoted(ahead),
                counted(cells, "cell"),
                counted(passes, "pair")
            ),
        }
    }

    fn marks(&self) -> Marks {
        match self {
            Counting::Frozen { piece } => Marks { pieces: vec![(**piece).clone()], cells: Vec::new() },
            Counting::Cycles { .. } | Counting::Turns { .. } | Counting::Passes { .. } => Marks::default(),
        }
    }
}
