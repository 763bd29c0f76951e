//! Breadth-first search from both ends (Pohl, 1971): a shortest path, from about the square root of the states.
//!
//! While the ends have not met, every path is longer than the sum of their depths, so the first meeting is a shortest
//! path. The search begins at the start alone. The goals become its second end once the space can afford to list them.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

use crate::layers::Layers;
use crate::round::Seeking;
use crate::search::{Finding, Key, Path, Search};
use crate::space::{Copies, Space, Way};
use crate::store::Store;

/// Finds a shortest path where every move costs 1. Estimates only prune what cannot beat a known path.
pub struct TwoEnded {
    forward: Layers,
    backward: Option<Layers>,
    starts_on_goal: bool,
}

impl TwoEnded {
    /// Panics if the space has costs.
    pub fn new(copies: &mut Copies<'_>, budget: &Budget) -> Result<TwoEnded, Stop> {
        let space = copies.first();
        assert!(!space.has_costs(), "breadth-first search needs moves of cost 1");
        let forward = Layers::from_start(space, budget)?;
        let starts_on_goal = space.is_goal(&forward.store.key(0));
        Ok(TwoEnded { forward, backward: None, starts_on_goal })
    }

    fn ends(&self) -> impl Iterator<Item = &Layers> {
        [&self.forward].into_iter().chain(&self.backward)
    }

    /// The work that it would take in all to prove `bound`, if layers go on growing as they have.
    pub fn forecast(&self, bound: u64) -> f64 {
        let growth = |end: &Layers| match end.depth().checked_sub(2) {
            Some(earlier) => (end.last().len() as f64 / end.layer(earlier).len().max(1) as f64).sqrt().max(1.01),
            None => 4.0,
        };
        let growth = self.ends().map(growth).fold(f64::INFINITY, f64::min);
        let layers = bound.saturating_sub(self.bound()) as f64 / self.ends().count() as f64;
        self.work() as f64 * growth.powf(layers)
    }

    fn list_goals(&mut self, space: &mut dyn Space, budget: &Budget) -> Result<(), Stop> {
        let mut goals = Store::new(space.words(), budget)?;
        if space.goals(self.work(), &mut |key| goals.insert(key, budget).map(drop), budget)? {
            self.backward = Some(Layers::new(space, Way::Backward, goals, false, budget)?);
        }
        Ok(())
    }

    /// Returns the keys of a shortest path, once there is one.
    fn round(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Key>>, Stop> {
        let Some(backward) = &mut self.backward else {
            let goal = self.forward.round(copies, work, enough - 1, Seeking::FirstGoal, budget)?;
            return Ok(goal.map(|goal| [self.forward.path_to(goal.parent, copies.first()), vec![goal.key]].concat()));
        };
        // An end finishes its layer before the other goes on.
        let urgency = |end: &Layers| (end.is_between_layers(), end.last().len());
        let goes_back = urgency(backward) < urgency(&self.forward);
        let (end, other) = if goes_back { (backward, &mut self.forward) } else { (&mut self.forward, backward) };
        let Some(meeting) = end.round(copies, work, enough - 1, Seeking::Meeting(&other.store), budget)? else {
            return Ok(None);
        };
        let number = other.store.find(&meeting.key).expect("the ends meet on it");
        let mut keys = end.path_to(meeting.parent, copies.first());
        keys.extend(other.path_to(number, copies.first()).into_iter().rev());
        if goes_back {
            keys.reverse();
        }
        Ok(Some(keys))
    }
}

impl Search for TwoEnded {
    fn advance(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        if self.starts_on_goal && enough > 0 {
            return Ok(Some(Finding::Path(Path { keys: vec![self.forward.store.key(0)], cost: 0 })));
        }
        let until = self.work().saturating_add(work);
        loop {
            if self.backward.is_none() && self.forward.is_between_layers() && copies.first().lists_predecessors() {
                self.list_goals(copies.first(), budget)?;
            }
            if self.bound() >= enough || self.ends().any(|end| end.last().is_empty()) {
                return Ok(Some(Finding::Exhausted));
            }
            if self.work() >= until {
                return Ok(None);
            }
            if let Some(keys) = self.round(copies, until - self.work(), enough, budget)? {
                return Ok(Some(Finding::Path(Path { cost: keys.len() as u64 - 1, keys })));
            }
        }
    }

    fn bound(&self) -> u64 {
        self.ends().map(|end| end.depth() as u64).sum::<u64>() + u64::from(!self.starts_on_goal)
    }

    fn work(&self) -> Work {
        self.ends().map(Layers::work).sum()
    }

    fn states(&self) -> u64 {
        self.ends().map(|end| u64::from(end.store.len())).sum()
    }
}
