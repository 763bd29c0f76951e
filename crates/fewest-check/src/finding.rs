//! What testing some evidence comes to.

use fewest_base::budget::Stop;
use fewest_base::int::Int;

/// What evidence proves about the puzzle. The driver compares that with what the answer claims.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// No plan costs less, in the puzzle's own count.
    Bound(Int),
    Impossible,
}

/// Why evidence proves nothing, as a clause for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It does not hold for this puzzle.
    False(String),
    /// It was not refuted, but could not be confirmed. The driver then tries a plain search.
    Unchecked(String),
}

impl From<Stop> for Doubt {
    fn from(stop: Stop) -> Doubt {
        Doubt::Unchecked(stop.to_string())
    }
}

/// Refutes the evidence unless `holds`.
pub(super) fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Doubt> {
    if holds { Ok(()) } else { Err(Doubt::False(otherwise())) }
}
