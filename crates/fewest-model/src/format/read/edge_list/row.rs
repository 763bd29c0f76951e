//! One lane of an edge list, before its length is chosen.

pub(super) struct Row {
    pub(super) ends: [String; 2],
    /// Its `weight` or third column, and its `length`, as they are written.
    pub(super) lengths: [Option<String>; 2],
    pub(super) at: usize,
}
