//! Evidence from an exact search. It can only be confirmed by searching again.

use fewest_base::words::counted;
use serde::{Deserialize, Serialize};

use super::explain::Explain;
use crate::puzzle::Count;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Searched {
    /// No plan costs less than `bound`.
    Search { bound: u64 },
    /// No position that the start can reach is a goal. The search looked at this many.
    Exhausted { positions: u64 },
}

impl Explain for Searched {
    fn text(&self, count: Count) -> String {
        match self {
            Searched::Search { bound } => {
                format!("A search ruled out every plan of fewer than {}.", count.amount(*bound))
            }
            Searched::Exhausted { positions } => {
                format!(
                    "A search of {} left no move untried that could lead to the goal.",
                    counted(positions, "position")
                )
            }
        }
    }
}
