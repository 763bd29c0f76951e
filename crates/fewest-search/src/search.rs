//! What the searches for a path have in common: they work in turns, and keep a proved bound.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;
use smallvec::SmallVec;

use crate::space::{Copies, Space, Way};

/// A state, packed into words.
pub type Key = SmallVec<[u64; 4]>;

/// A way from the start to a goal.
#[derive(Clone, Debug)]
pub struct Path {
    /// The start, the state after each move, and so last the goal.
    pub keys: Vec<Key>,
    /// What its moves cost together.
    pub cost: u64,
}

impl Path {
    /// The path through these states, each time by the cheapest move.
    pub(crate) fn along(keys: Vec<Key>, space: &mut dyn Space) -> Path {
        if !space.has_costs() {
            return Path { cost: keys.len() as u64 - 1, keys };
        }
        let cost_of = |pair: &[Key]| {
            let taken = Way::Forward.list(space, &pair[0]).into_iter().find(|(key, _)| *key == pair[1]);
            taken.expect("a space lists the same moves each time").1
        };
        Path { cost: keys.windows(2).map(cost_of).sum(), keys }
    }
}

/// What a turn of a search can bring.
#[derive(Clone, Debug)]
pub enum Finding {
    /// A path that is cheaper than `enough`. It is the cheapest if the search's [bound](Search::bound) equals its cost.
    Path(Path),
    /// No path costs less than `enough`. If that was `u64::MAX`, there is no path at all.
    Exhausted,
    /// The search can do no more, and has proved nothing by that.
    Spent,
}

/// A search that can pause.
pub trait Search {
    /// Works for about `work` on all threads together, or until it finds something.
    ///
    /// `enough` is the cost of the best path that the caller has, or `u64::MAX`. It must never rise. The search cannot
    /// go on after an error, or after it has found anything but a path above its bound.
    fn advance(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop>;

    /// No path costs less than the lesser of this and `enough`. That holds after an error too.
    fn bound(&self) -> u64;

    /// The work done so far.
    fn work(&self) -> Work;

    /// The states that it has stored.
    fn states(&self) -> u64;
}
