//! All of a puzzle that names no cell: labels, rules, sides and what is counted.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Rule;

/// The unit of cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Count {
    /// Every move counts one.
    #[default]
    Moves,
    /// Consecutive moves of one piece count one together.
    Runs,
}

impl Count {
    /// Whether consecutive moves of one piece count as one. Code asks this, or matches every count.
    #[inline]
    pub(crate) fn joins_runs(self) -> bool {
        match self {
            Count::Moves => false,
            Count::Runs => true,
        }
    }

    /// Whether a plan's cost is the number of its moves.
    #[inline]
    pub(crate) fn is_per_move(self) -> bool {
        match self {
            Count::Moves => true,
            Count::Runs => false,
        }
    }

    /// The unit's name, in the singular.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Count::Moves => "move",
            Count::Runs => "run",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) title: Option<String>,
    /// The MovingAI map that the board came from, without folders or `.map`.
    pub(crate) map_name: Option<String>,
    pub(crate) labels: Vec<Label>,
    pub(crate) label_numbers: FxHashMap<Arc<str>, u32>,
    /// The rules in use, each once.
    pub(crate) rules: Vec<Rule>,
    pub(crate) count: Count,
    /// The side that has each turn, over and over. Empty if any piece may move at any time.
    pub(crate) alternate: Vec<u32>,
    /// Set only if there are two sides or more.
    pub(crate) no_attack: bool,
    pub(crate) has_goal: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) name: Arc<str>,
    /// An index into [`Setting::rules`].
    pub(crate) rule: u32,
    /// Equal for labels that play together.
    pub(crate) side: u32,
    /// Where this label's pieces lie in the puzzle's list. Never empty.
    pub(crate) pieces: Range<usize>,
}

impl Setting {
    #[inline]
    pub(crate) fn rule(&self, label: u32) -> &Rule {
        &self.rules[self.labels[label as usize].rule as usize]
    }

    #[inline]
    pub(crate) fn side(&self, label: u32) -> u32 {
        self.labels[label as usize].side
    }

    #[inline]
    pub(crate) fn name(&self, label: u32) -> &Arc<str> {
        &self.labels[label as usize].name
    }

    pub(crate) fn find_label(&self, name: &str) -> Option<u32> {
        self.label_numbers.get(name).copied()
    }
}
