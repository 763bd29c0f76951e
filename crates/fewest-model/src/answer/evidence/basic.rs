//! Evidence that needs no method.

use fewest_base::words::counted;
use serde::{Deserialize, Serialize};

use super::explain::Explain;
use crate::puzzle::Count;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Basic {
    /// This many pieces must each move at least once.
    Misplaced { pieces: u64 },
    /// The bound is 0, since some moves cost nothing.
    FreeMoves,
    /// The bound is 0: a limit came before the puzzle was read.
    Unread,
    /// The bound is 0: a solver's plan failed its replay, so nothing that it said is trusted.
    Fault { detail: String },
    /// An answer that was read gave only words, a kind that this release does not know, or one without all its evidence.
    Unstated { said: String },
    /// An answer that was read gave a known kind with evidence that cannot be its own.
    Malformed { detail: String },
}

impl Explain for Basic {
    fn text(&self, _: Count) -> String {
        match self {
            Basic::Misplaced { pieces: 0 } => "The start already meets the goal.".to_owned(),
            Basic::Misplaced { pieces } => format!("{} must move at least once.", counted(pieces, "piece")),
            Basic::FreeMoves => "Some moves count nothing, but no plan counts less than nothing.".to_owned(),
            Basic::Unstated { said } => said.clone(),
            Basic::Malformed { detail } => format!("The evidence cannot be read: {detail}."),
            Basic::Unread => "A limit came before the puzzle was read.".to_owned(),
            Basic::Fault { detail } => {
                format!("A plan failed its replay and was withheld ({detail}). This is a fault in fewest.")
            }
        }
    }
}
