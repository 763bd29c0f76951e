//! What the searches know of a state space.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{Meter, Work};

use crate::search::Key;
use crate::successors::Successors;

/// The estimate of a state from which no path leads to the other end.
pub const DEAD_END: u64 = u64::MAX;

/// Takes the key of each goal. A goal may be given twice.
pub type Goals<'a> = dyn FnMut(&[u64]) -> Result<(), Stop> + 'a;

/// A start, moves and goals. Each state is a *key* of a fixed number of words, and equal states have equal keys.
///
/// Every thread has a [copy](Copies) of its own, so a space may keep buffers in `self`. Only the first four methods are
/// needed. Each of the others opens a faster search, and a search is wrong if they claim what is not true.
pub trait Space: Send {
    /// The words in a key, at least one. The high bytes of the last word take no memory while they are 0 in all keys.
    fn words(&self) -> usize;

    /// The key of the start.
    fn start(&mut self) -> Key;

    /// Lists the states that one move leads to, in the same order each time. A state may be listed twice.
    ///
    /// What this costs is spent from `meter`, which fails once a limit has come.
    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop>;

    /// Whether the state is a goal. It is asked only of the start, and of states whose estimate is 0.
    fn is_goal(&mut self, key: &[u64]) -> bool;

    /// About the most nanoseconds that [`is_goal`](Space::is_goal) takes, if that may be far more than listing a state's
    /// moves does. The searches then check their limits more often.
    fn goal_work(&self) -> usize {
        0
    }

    /// Whether any move costs other than 1.
    fn has_costs(&self) -> bool {
        false
    }

    /// Whether every move can be taken back by another. Breadth-first search then looks up only its last layers.
    fn is_reversible(&self) -> bool {
        false
    }

    /// Whether [`predecessors`](Space::predecessors) is implemented.
    fn lists_predecessors(&self) -> bool {
        false
    }

    /// Lists the states from which one move leads to this one. Their estimates are of the cost from the start.
    fn predecessors(&mut self, _key: &[u64], _earlier: &mut Successors, _meter: &mut Meter<'_>) -> Result<(), Stop> {
        unreachable!("the space does not list predecessors")
    }

    /// Lists all goals, unless that takes much more than `work`. Returns whether it has listed them all.
    fn goals(&mut self, _work: Work, _goals: &mut Goals<'_>, _budget: &Budget) -> Result<bool, Stop> {
        Ok(false)
    }

    /// Whether a census counts several states as one. It then asks [`merge`](Space::merge).
    fn merges_states(&self) -> bool {
        false
    }

    /// Changes a key to that of the state which a census counts in its place.
    fn merge(&mut self, _key: &mut [u64]) {}
}

/// Asks a space whether states are goals, and keeps the limits meanwhile.
pub(crate) struct GoalTest<'a, 'b> {
    space: &'a mut (dyn Space + 'b),
    work: usize,
}

impl<'a, 'b> GoalTest<'a, 'b> {
    pub(crate) fn new(space: &'a mut (dyn Space + 'b)) -> GoalTest<'a, 'b> {
        GoalTest { work: space.goal_work(), space }
    }

    #[inline]
    pub(crate) fn passes(&mut self, key: &[u64], meter: &mut Meter<'_>) -> Result<bool, Stop> {
        meter.poll(self.work)?;
        Ok(self.space.is_goal(key))
    }
}

/// One copy of a space for each thread that a search may use.
pub struct Copies<'a>(pub(crate) Vec<Box<dyn Space + 'a>>);

impl<'a> Copies<'a> {
    /// Calls `copy` once for each of so many threads, and at least once.
    pub fn new<S: Space + 'a>(threads: usize, mut copy: impl FnMut() -> Result<S, Stop>) -> Result<Copies<'a>, Stop> {
        let mut copies = Vec::<Box<dyn Space + 'a>>::new();
        for _ in 0..threads.max(1) {
            copies.push(Box::new(copy()?));
        }
        Ok(Copies(copies))
    }

    /// One copy of each of these spaces, which must be alike. There must be one at least.
    pub fn of<S: Space + 'a>(spaces: impl IntoIterator<Item = S>) -> Copies<'a> {
        Copies(spaces.into_iter().map(|space| Box::new(space) as _).collect())
    }

    /// The copy that the calling thread uses.
    pub fn first(&mut self) -> &mut (dyn Space + 'a) {
        &mut *self.0[0]
    }

    /// The number of copies.
    pub fn threads(&self) -> usize {
        self.0.len()
    }

    /// The states that one move leads to, with its cost, sorted and each once. It is for tests, and keeps no limit.
    pub fn successors(&mut self, key: &[u64]) -> Vec<(Key, u64)> {
        Way::Forward.list(self.first(), key)
    }

    /// The same for the states from which one move leads here.
    pub fn predecessors(&mut self, key: &[u64]) -> Vec<(Key, u64)> {
        Way::Backward.list(self.first(), key)
    }
}

/// The direction in which a search follows the moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Forward,
    Backward,
}

impl Way {
    /// Each state once, with its cheapest move.
    pub(crate) fn list(self, space: &mut dyn Space, key: &[u64]) -> Vec<(Key, u64)> {
        let unlimited = Budget::unlimited();
        let mut listed = Successors::new(key.len(), &unlimited).expect("no limit is set");
        self.expand(space, key, &mut listed, &mut Meter::new(&unlimited)).expect("no limit is set");
        let mut states: Vec<(Key, u64)> = listed.iter().map(|(key, edge)| (key.into(), edge.cost)).collect();
        states.sort_unstable();
        states.dedup_by(|later, earlier| later.0 == earlier.0);
        states
    }

    #[inline]
    pub(crate) fn expand(
        self,
        space: &mut dyn Space,
        key: &[u64],
        next: &mut Successors,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        match self {
            Way::Forward => space.successors(key, next, meter)?,
            Way::Backward => space.predecessors(key, next, meter)?,
        }
        next.has_room()
    }
}
