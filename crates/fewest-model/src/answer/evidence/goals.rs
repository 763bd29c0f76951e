//! Evidence for a list of goals: a reason for each.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::explain::Explain;
use crate::puzzle::Count;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Goals {
    /// The evidence for the puzzle with each goal alone, in the list's order. The least of what they prove holds.
    EachGoal { impossible: bool, goals: Vec<Value> },
}

impl Goals {
    pub fn each(evidence: impl Iterator<Item = impl Serialize>, impossible: bool) -> Goals {
        Goals::EachGoal {
            impossible,
            goals: evidence.map(|reason| serde_json::to_value(reason).unwrap_or_default()).collect(),
        }
    }
}

impl Explain for Goals {
    fn text(&self, _: Count) -> String {
        let Goals::EachGoal { impossible, goals } = self;
        let finding = if *impossible { "can be reached" } else { "is nearer than that" };
        format!("Each of the {} goals was taken alone, and none {finding}.", goals.len())
    }
}
