//! What a puzzle is read with: its text, its limits, and the files that it names.

use fewest_base::budget::Budget;

use super::files::Files;

/// The text that is being read.
pub(super) struct Context<'a> {
    /// The whole text, which offsets point into.
    pub(super) source: &'a str,
    pub(super) files: Files<'a>,
    pub(super) budget: &'a Budget,
}
