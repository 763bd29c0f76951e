//! What the two searches are asked, and what they answer.

use super::heading::{Exits, Heading, Point};

/// A search for a shortest route that leaves `from` by one of `exits`, and has at most `limit` steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Query {
    pub(super) from: Point,
    pub(super) exits: Exits,
    pub(super) to: Point,
    pub(super) limit: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shortest {
    pub(super) length: u64,
    pub(super) is_unique: bool,
}

/// What a walk from a piece along a corridor comes to first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    DeadEnd,
    Junction,
    /// The other piece, from which the corridor leads back by this heading.
    OtherPiece(Heading),
    /// The corridor is a loop that leaves the piece's cell and returns to it.
    Itself,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Arm {
    pub(super) heading: Heading,
    pub(super) length: u64,
    pub(super) ending: Ending,
}

impl Arm {
    pub(super) fn is_direct(&self) -> bool {
        matches!(self.ending, Ending::OtherPiece(_))
    }
}
