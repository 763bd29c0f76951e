//! A reason: evidence for `check`, and its text, which is rendered on demand.

use std::fmt;

use serde::{Serialize, Serializer};

use super::evidence::Evidence;
use crate::puzzle::Count;

/// Why a bound holds, or why no plan exists. It displays as a sentence for people.
///
/// It serializes as an object with `kind`, `text` and the evidence that `check` needs.
#[derive(Clone, Debug)]
pub struct Reason {
    pub evidence: Evidence,
    pub count: Count,
    /// Whether a plan is known to exist, though the answer has none.
    pub plan_exists: bool,
    /// Whether no plan exists for a site's default clearance, which the user may not know of.
    pub blames_default_clearance: bool,
}

impl Reason {
    #[inline]
    pub fn new(evidence: Evidence, count: Count) -> Reason {
        Reason { evidence, count, plan_exists: false, blames_default_clearance: false }
    }

    /// The kind of evidence, such as `tree-path`. Which one a puzzle gets may change between releases.
    pub fn kind(&self) -> String {
        let evidence = serde_json::to_value(&self.evidence).unwrap_or_default();
        evidence["kind"].as_str().unwrap_or_default().to_owned()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.plan_exists {
            f.write_str("A plan exists, but none could be built within the limits. ")?;
        }
        f.write_str(&fewest_base::words::printable(&self.evidence.explain().text(self.count)))?;
        if self.blames_default_clearance {
            f.write_str(" That is with the default clearance of 1 on a site; a key such as `clearance = 0.6` sets your vehicles' own.")?;
        }
        Ok(())
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithText<'a> {
            #[serde(flatten)]
            evidence: &'a Evidence,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            plan_exists: bool,
            text: String,
        }
        WithText { evidence: &self.evidence, plan_exists: self.plan_exists, text: self.to_string() }
            .serialize(serializer)
    }
}

/// `text` with each cell `[x, y]` as a square such as `e4`, if a board of this `height` has those. Labels, which
/// stand in backticks, are left as they are.
pub fn with_squares(text: &str, height: Option<u32>) -> String {
    let square = |rest: &str| {
        let (pair, after) = rest.split_once(']')?;
        let (x, y) = pair.split_once(", ")?;
        let file = ('a'..='z').nth(x.parse().ok()?)?;
        let rank = height?.checked_sub(y.parse().ok()?).filter(|&rank| rank > 0)?;
        Some(format!("{file}{rank}{after}"))
    };
    let renamed = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            return part.to_owned();
        }
        let mut pieces = part.split('[');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, rest| text + &square(rest).unwrap_or_else(|| format!("[{rest}")))
    };
    text.split('`').enumerate().map(renamed).collect::<Vec<_>>().join("`")
}
