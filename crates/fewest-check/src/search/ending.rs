//! How a search for a plan below some bound ends.

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// There is none, and it took this many positions to show it.
    Cleared(u64),
    /// There is one of this cost.
    Found(u64),
    TooLarge,
}
