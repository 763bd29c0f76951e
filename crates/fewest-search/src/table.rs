//! Retrograde analysis: the layers around all goals, by following the moves backwards.

use std::ops::Range;

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{Meter, Work};

use crate::layers::Layers;
use crate::round::Seeking;
use crate::search::Key;
use crate::space::{Copies, DEAD_END, Way};
use crate::store::{ABSENT, Store};
use crate::successors::Successors;

/// Listing the goals may take so much work for each state that is allowed.
const LISTING_PER_STATE: Work = 1500;

/// How far a [`Table`] or a [`Census`](crate::Census) goes, short of a limit.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// The greatest distance that is wanted.
    pub distance: u64,
    /// More states than this count as a lack of memory.
    pub states: usize,
    /// Whether a table ends at the distance of the space's start.
    pub to_start: bool,
}

impl Extent {
    /// As far as there are states.
    pub const WHOLE: Extent = Extent { distance: u64::MAX, states: usize::MAX, to_start: false };
}

/// The states from which a goal can be reached, numbered in order of their distance to it.
pub struct Table {
    layers: Layers,
    /// The layers that it answers for.
    whole: usize,
    /// Every state up to this distance is in the table. `None` if not even the goals are.
    pub known: Option<u64>,
    /// Whether a goal can be reached from no other state.
    pub is_complete: bool,
    /// The limit that ended the work.
    pub stopped: Option<Stop>,
}

impl Table {
    /// The space must list its predecessors and its goals. A limit that comes once the work has begun leaves a part.
    pub fn new(copies: &mut Copies<'_>, extent: Extent, budget: &Budget) -> Result<Table, Stop> {
        let space = copies.first();
        assert!(space.lists_predecessors(), "a table follows the moves backwards");
        let mut goals = Store::new(space.words(), budget)?;
        let mut add = |key: &[u64]| match goals.insert(key, budget)? {
            (number, true) if number as usize >= extent.states => Err(Stop::Memory),
            _ => Ok(()),
        };
        let listed = space.goals((extent.states as Work).saturating_mul(LISTING_PER_STATE), &mut add, budget);
        let layers = Layers::new(space, Way::Backward, goals, true, budget)?;
        let mut table = Table { layers, whole: 0, known: None, is_complete: false, stopped: None };
        table.stopped = match listed {
            Ok(true) => table.fill(copies, extent, budget).err(),
            Ok(false) => Some(Stop::Memory),
            Err(stop) => Some(stop),
        };
        Ok(table)
    }

    fn fill(&mut self, copies: &mut Copies<'_>, extent: Extent, budget: &Budget) -> Result<(), Stop> {
        let start = extent.to_start.then(|| copies.first().start());
        let mut reported = 0;
        while !self.layers.last().is_empty() {
            let depth = self.layers.depth();
            let distance = self.layers.distance(depth);
            self.known = Some(distance.min(extent.distance));
            if distance > extent.distance {
                return Ok(());
            }
            self.whole = depth + 1;
            let has_start = start.as_ref().is_some_and(|start| self.distance(start).is_some());
            if has_start || (distance == extent.distance && !copies.first().has_costs()) {
                return Ok(());
            }
            if depth == 0 || self.len() > reported + (1 << 16) {
                reported = self.len();
                budget.report(Progress {
                    lower_bound: distance,
                    positions: Some(reported as u64),
                    ..Progress::default()
                });
            }
            while self.layers.depth() == depth {
                self.layers.round(copies, Work::MAX, DEAD_END, Seeking::Nothing, budget)?;
                if self.len() > extent.states {
                    return Err(Stop::Memory);
                }
            }
        }
        self.known = self.known.or(Some(0));
        self.is_complete = true;
        Ok(())
    }

    /// The states that it has seen, those beyond the known distance too.
    pub fn len(&self) -> usize {
        self.layers.store.len() as usize
    }

    /// Whether it has seen no state.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        self.layers.store.bytes()
    }

    /// Each known distance that occurs, with the numbers of its states.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = (u64, Range<u32>)> {
        (0..self.whole).map(|depth| (self.layers.distance(depth), self.layers.layer(depth)))
    }

    /// The state that has this number.
    pub fn key(&self, number: u32) -> Key {
        self.layers.store.key(number)
    }

    /// The distance of a state, unless that is beyond what is known.
    pub fn distance(&self, key: &[u64]) -> Option<u64> {
        self.distance_of(self.layers.store.find(key)?)
    }

    /// The same for many keys, one after another. That is several times faster than asking for each.
    pub fn distances(&self, keys: &[u64]) -> impl Iterator<Item = Option<u64>> + use<'_> {
        let mut numbers = Vec::new();
        self.layers.store.find_all(keys, &mut numbers);
        numbers.into_iter().map(|number| self.distance_of(number))
    }

    fn distance_of(&self, number: u32) -> Option<u64> {
        self.layers.depth_of(number).filter(|&depth| depth < self.whole).map(|depth| self.layers.distance(depth))
    }

    /// By number: whether only one cheapest way leads from there to a goal.
    ///
    /// Two ways differ if their moves that cost something lead to different states.
    pub fn unique(&self, copies: &mut Copies<'_>, budget: &Budget) -> Result<Vec<bool>, Stop> {
        const UNKNOWN: u32 = ABSENT;
        const SEVERAL: u32 = ABSENT - 1;
        let space = copies.first();
        let has_costs = space.has_costs();
        let _memory = budget.reserve(5 * self.len())?;
        // By number: the state after the next move that costs something, if there is only one way.
        let mut next_paid = vec![UNKNOWN; self.len()];
        let mut listed = Successors::new(space.words(), budget)?;
        let mut earlier = Vec::new();
        let mut meter = Meter::new(budget);
        let mut again = Vec::new();
        for (distance, layer) in self.layers() {
            if distance == 0 {
                next_paid[layer.start as usize..layer.end as usize].fill(0);
            }
            let mut fresh = layer.clone();
            while let Some(number) = again.pop().or_else(|| fresh.next()) {
                listed.clear();
                listed.begin(number, distance);
                Way::Backward.expand(space, &self.key(number), &mut listed, &mut meter)?;
                meter.spend(30 * (1 + listed.len()))?;
                self.layers.store.find_all(listed.keys(), &mut earlier);
                let known = next_paid[number as usize];
                for (index, &other) in earlier.iter().enumerate() {
                    let cost = if has_costs { listed.edges()[index].cost } else { distance + 1 };
                    let is_best = if has_costs {
                        self.distance_of(other) == Some(cost)
                    } else {
                        (layer.end..ABSENT).contains(&other)
                    };
                    if !is_best {
                        continue;
                    }
                    let is_free = cost == distance;
                    let offered = if is_free || known == SEVERAL { known } else { number };
                    let before = next_paid[other as usize];
                    let merged = if before == UNKNOWN || before == offered { offered } else { SEVERAL };
                    next_paid[other as usize] = merged;
                    // Only a free move leads from a state that has had its turn.
                    if merged != before && other < fresh.start {
                        again.push(other);
                    }
                }
            }
        }
        Ok(next_paid.into_iter().map(|next| next < SEVERAL).collect())
    }
}
