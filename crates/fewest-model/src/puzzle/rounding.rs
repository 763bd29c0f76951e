//! Refuses lengths that are too short for their unit, since in thousandths a longer route could pass for the shortest.

use fewest_base::words::quoted;

/// The share of a length that rounding may change.
const TOLERANCE: f64 = 0.01;
/// In thousandths. Beside a length of so many, one thousandth more or less is within the tolerance.
const SAFE_LENGTH: u64 = 100;

pub(super) const GIST: &str = "a length is too short for thousandths of its unit; give all lengths in a smaller unit";

/// What is known of a board's lengths so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Rounding {
    /// Such a lane counts as one thousandth.
    has_zero: bool,
    has_short: bool,
}

impl Rounding {
    /// Takes a lane's length or cost as it is written, and as it is kept. An error completes "the lane".
    pub(super) fn admit(&mut self, key: &str, text: &str, thousandths: u64) -> Result<(), String> {
        if thousandths >= SAFE_LENGTH {
            return Ok(());
        }
        let stated = text.parse::<f64>().unwrap_or(0.0) * 1000.0;
        self.has_zero |= stated == 0.0;
        self.has_short |= stated > 0.0;
        let why = if stated > 0.0 && (stated - thousandths as f64).abs() > TOLERANCE * stated {
            "which thousandths cannot hold"
        } else if self.has_zero && self.has_short {
            "and a length of 0, which counts as 0.001, is too coarse beside lengths below 0.1"
        } else {
            return Ok(());
        };
        Err(format!("has the {key} {}, {why}; give all lengths in a smaller unit", quoted(text)))
    }
}
