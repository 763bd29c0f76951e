//! A move as solvers give it: a step, and what it does besides.

use std::sync::Arc;

/// A piece with this label goes from one cell to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step<C = u32> {
    pub label: u32,
    pub from: C,
    pub to: C,
}

/// What a move does besides its step. Each list is in the order in which the mover meets its cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effects<C = u32> {
    /// A chain's landings before the last.
    pub via: Vec<C>,
    /// The cells on which the pushed pieces stood. Each goes to the next one's.
    pub pushes: Vec<C>,
    /// Where the last of them goes.
    pub pushed_to: Option<C>,
    /// The cells of the pieces that are removed.
    pub captures: Vec<C>,
}

impl<C> Effects<C> {
    pub const NONE: Effects<C> = Effects { via: Vec::new(), pushes: Vec::new(), pushed_to: None, captures: Vec::new() };

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.via.is_empty() && !self.touches_others()
    }

    /// Whether a piece besides the mover is shifted or removed.
    #[inline]
    pub fn touches_others(&self) -> bool {
        !self.pushes.is_empty() || !self.captures.is_empty()
    }
}

/// A whole move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action<C = u32> {
    pub step: Step<C>,
    /// `None` in place of empty ones, which most moves have.
    pub effects: Option<Arc<Effects<C>>>,
}

impl<C: Clone> Action<C> {
    pub fn new(step: Step<C>, effects: &Effects<C>) -> Action<C> {
        Action { step, effects: (!effects.is_empty()).then(|| Arc::new(effects.clone())) }
    }
}

impl<C> From<Step<C>> for Action<C> {
    fn from(step: Step<C>) -> Action<C> {
        Action { step, effects: None }
    }
}
