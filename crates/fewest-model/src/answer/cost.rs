//! A cost together with its unit.

use std::cmp::Ordering;
use std::fmt;

use fewest_base::decimal;
use fewest_base::int::Int;

use super::Answer;
use crate::puzzle::Count;

/// So many moves or runs, or a length. Costs in different units are never equal, and neither is the lesser.
///
/// ```
/// use fewest::{Budget, Puzzle, Solver};
/// let puzzle: Puzzle = r#"{"board": {"edges": [["a", "b", 12.75]]}, "start": {"P": "a"}, "goal": {"P": "b"}}"#.parse()?;
/// let cost = Solver::default().solve(&puzzle, &Budget::unlimited()).cost().unwrap();
/// assert_eq!(cost.to_f64(), 12.75);
/// assert_eq!(cost.to_string(), "12.75 units of length");
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    count: Count,
    /// A length is in thousandths.
    amount: Int,
}

impl Cost {
    /// What is counted.
    pub fn count(&self) -> Count {
        self.count
    }

    /// The exact number as JSON has it, such as `16` or `12.75`. A length is in the puzzle's own unit.
    pub fn number(&self) -> String {
        decimal::written(&self.amount, self.count.decimals())
    }

    /// The float that is nearest to that number.
    pub fn to_f64(&self) -> f64 {
        self.number().parse().expect("a decimal number is a float")
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Cost) -> Option<Ordering> {
        (self.count == other.count).then(|| self.amount.cmp(&other.amount))
    }
}

/// In words, such as `16 moves`.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.count.amount(self.amount.clone()))
    }
}

impl Answer {
    /// The cost of the best plan, with its unit.
    pub fn cost(&self) -> Option<Cost> {
        self.cost.clone().map(|amount| Cost { count: self.count, amount })
    }

    /// The proved bound, with its unit. `None` if no plan exists.
    pub fn lower_bound(&self) -> Option<Cost> {
        self.lower_bound.clone().map(|amount| Cost { count: self.count, amount })
    }
}
