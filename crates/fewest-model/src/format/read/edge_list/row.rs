//! One line of an edge list, before its values have a meaning.

use smallvec::SmallVec;

pub(super) struct Row<'a> {
    pub(super) ends: [String; 2],
    /// All else that is not empty.
    pub(super) values: SmallVec<[(Key<'a>, String); 1]>,
    pub(super) has_dictionary: bool,
    pub(super) at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    /// A column, counted from 0.
    Place(usize),
    Name(&'a str),
}
