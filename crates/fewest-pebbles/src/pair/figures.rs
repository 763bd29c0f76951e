//! The answer in numbers, for one assignment of goals.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Figures {
    /// The optimum is `extra` above the sum of the distances.
    Solved { distances: [u64; 2], extra: u64, at_junction: bool },
    /// This piece cannot reach its goal.
    Apart { piece: usize },
    /// The pieces would have to pass in a path of this many cells.
    Corridor { distances: [u64; 2], cells: u64 },
}
