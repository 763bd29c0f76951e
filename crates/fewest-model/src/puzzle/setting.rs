//! All of a puzzle but its board and its pieces' places: labels, rules, sides and what is counted.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use fewest_base::decimal;
use fewest_base::int::Int;
use fewest_base::words::{brief, counted};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cell, DECIMALS, Feature, Label, Quota, Rule, Spacing};

/// The unit of cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Count {
    /// Every move counts one.
    #[default]
    Moves,
    /// Consecutive moves of one piece count one together.
    Runs,
    /// Every move counts the length of its lane. Costs and bounds are then in thousandths.
    Length,
    /// Only the moves that push count, one each.
    Pushes,
}

impl Count {
    pub const ALL: [Count; 4] = [Count::Moves, Count::Runs, Count::Length, Count::Pushes];

    /// Whether consecutive moves of one piece count as one. Code asks this, or matches every count.
    #[inline]
    pub fn joins_runs(self) -> bool {
        match self {
            Count::Moves | Count::Length | Count::Pushes => false,
            Count::Runs => true,
        }
    }

    /// Whether a plan's cost is the number of its moves.
    #[inline]
    pub fn is_per_move(self) -> bool {
        match self {
            Count::Moves => true,
            Count::Runs | Count::Length | Count::Pushes => false,
        }
    }

    /// Whether a move costs the length of its lane.
    #[inline]
    pub fn adds_lengths(self) -> bool {
        match self {
            Count::Length => true,
            Count::Moves | Count::Runs | Count::Pushes => false,
        }
    }

    /// Whether a move that pushes nothing is free.
    #[inline]
    pub fn is_per_push(self) -> bool {
        match self {
            Count::Pushes => true,
            Count::Moves | Count::Runs | Count::Length => false,
        }
    }

    /// The digits of a cost that stand after the decimal point.
    pub fn decimals(self) -> u32 {
        if self.adds_lengths() { DECIMALS } else { 0 }
    }

    /// A cost in words, such as "16 moves" or "12.75 units of length".
    pub fn amount(self, cost: impl Into<Int>) -> String {
        self.named(decimal::written(&cost.into(), self.decimals()))
    }

    /// The same, with the middle of a long number left out.
    pub fn brief_amount(self, cost: &Int) -> String {
        self.named(brief(&decimal::written(cost, self.decimals())))
    }

    fn named(self, number: String) -> String {
        match self {
            Count::Length => counted(number, self.unit()) + " of length",
            _ if number == "1" => format!("1 {}", self.unit()),
            _ => format!("{number} {}", self.word()),
        }
    }

    /// As files write it.
    pub fn word(self) -> &'static str {
        match self {
            Count::Moves => "moves",
            Count::Runs => "runs",
            Count::Length => "length",
            Count::Pushes => "pushes",
        }
    }

    /// The unit's name, in the singular.
    pub fn unit(self) -> &'static str {
        match self {
            Count::Moves => "move",
            Count::Runs => "run",
            Count::Length => "unit",
            Count::Pushes => "push",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub title: Option<String>,
    /// The MovingAI map that the board came from, without folders or `.map`.
    pub map_name: Option<String>,
    pub labels: Vec<Label>,
    pub label_numbers: FxHashMap<Arc<str>, u32>,
    /// The rules in use, each once.
    pub rules: Vec<Rule>,
    pub count: Count,
    /// The side that has each turn, over and over. Empty if any piece may move at any time.
    pub alternate: Vec<u32>,
    /// Set only if there are two sides or more.
    pub no_attack: bool,
    pub has_goal: bool,
    /// Whether each label is one rigid piece.
    pub blocks: bool,
    /// Whether blocks of different labels may take each other's places in the goal.
    pub has_alike: bool,
    /// Under `runs`: the start of the piece whose run is under way, so that it may go on at no cost.
    pub open_run: Option<Cell>,
    /// Those of the only goal. Each of several goals has its own.
    pub quotas: Vec<Quota>,
    pub spacing: Option<Arc<Spacing>>,
    /// For a start: the cell from which its piece came there, if some turn after that is forbidden.
    pub came_from: BTreeMap<u32, u32>,
}

/// Labels in sets whose pieces have the same moves on an empty board.
pub struct Mobilities {
    /// The first label of each set.
    pub firsts: Vec<u32>,
    /// By label: its set.
    pub of_label: Vec<u32>,
}

impl Setting {
    #[inline]
    pub fn rule(&self, label: u32) -> &Rule {
        &self.rules[self.labels[label as usize].rule as usize]
    }

    #[inline]
    pub fn side(&self, label: u32) -> u32 {
        self.labels[label as usize].side
    }

    #[inline]
    pub fn name(&self, label: u32) -> &Arc<str> {
        &self.labels[label as usize].name
    }

    /// The *classes*: pieces that nothing tells apart, in play or in the goal. Those of one label always are.
    #[inline]
    pub fn classes(&self) -> impl Iterator<Item = Range<usize>> {
        let classes = self.labels.chunk_by(|_, next| next.joins_class);
        classes.map(|class| class[0].pieces.start..class[class.len() - 1].pieces.end)
    }

    /// Whether the pieces of this label never move by themselves.
    #[inline]
    pub fn is_still(&self, label: u32) -> bool {
        self.rule(label).is_still()
    }

    pub fn has_exits(&self) -> bool {
        self.labels.iter().any(|label| label.exit.is_some())
    }

    pub fn has_stops(&self) -> bool {
        self.labels.iter().any(|label| label.stops.is_some())
    }

    /// Whether some rule pushes, captures or makes chains.
    #[inline]
    pub fn has_effects(&self) -> bool {
        self.rules.iter().any(Rule::has_effects)
    }

    #[inline]
    pub fn has_captures(&self) -> bool {
        self.rules.iter().any(|rule| rule.features().has(Feature::Captures))
    }

    /// Whether a plan may begin with a move that costs nothing.
    #[inline]
    pub fn has_free_moves(&self) -> bool {
        self.count.is_per_push() || self.open_run.is_some()
    }

    /// The sides that have turns but no piece.
    pub fn empty_sides(&self) -> BTreeSet<u32> {
        let mut sides = BTreeSet::from_iter(self.alternate.iter().copied());
        for label in &self.labels {
            sides.remove(&label.side);
        }
        sides
    }

    /// Whether any rule or condition asks for a piece's side.
    pub fn sees_sides(&self) -> bool {
        let mut motions = self.rules.iter().flat_map(Rule::motions);
        self.no_attack
            || !self.alternate.is_empty()
            || motions.any(|motion| motion.gait.sees_sides() || motion.manner.spares_side)
    }

    pub fn mobilities(&self) -> Mobilities {
        let mut firsts = Vec::new();
        let mut numbers = FxHashMap::default();
        let number = |(index, label): (u32, &Label)| {
            *numbers.entry(label.mobility()).or_insert_with(|| {
                firsts.push(index);
                firsts.len() as u32 - 1
            })
        };
        let of_label = (0..).zip(&self.labels).map(number).collect();
        Mobilities { firsts, of_label }
    }

    pub fn find_label(&self, name: &str) -> Option<u32> {
        self.label_numbers.get(name).copied()
    }
}
