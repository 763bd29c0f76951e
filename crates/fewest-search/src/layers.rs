//! The states around one end, a layer of equal distance at a time: breadth-first search, or with costs Dijkstra's.
//!
//! A layer is a range of numbers in the store. Where moves can be taken back, a new state can only repeat one of the last
//! two layers (Korf's frontier search), so the index forgets the others and mostly stays in the cache. No state stores
//! its parent: states are numbered in the order of their parents, so a short list tells where to look for it.

use std::collections::BTreeMap;
use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};

use crate::round::{Costs, Rounds, Seeking, Task};
use crate::search::Key;
use crate::space::{Copies, Space, Way};
use crate::store::Store;
use crate::successors::Successors;

/// The parents that share an entry of `first_children`.
const SIBLINGS: u32 = 16;
/// About the bytes of an entry of a `BTreeMap` with a short vector.
const PENDING_ENTRY: usize = 96;

/// A state of the next layer that a round was seeking.
pub(crate) struct Sought {
    pub(crate) key: Key,
    pub(crate) parent: u32,
}

pub(crate) struct Layers {
    way: Way,
    pub(crate) store: Store,
    /// Where each whole layer starts, and where the last one ends.
    starts: Vec<u32>,
    /// Where moves have costs.
    costed: Option<Costed>,
    /// The states before this one have been expanded.
    expanded: u32,
    /// For each run of [`SIBLINGS`] states: the number that its first new successor would get.
    first_children: Vec<u32>,
    may_forget: bool,
    rounds: Rounds,
    numbers: Vec<u32>,
    memory: Reservation,
}

#[derive(Default)]
struct Costed {
    /// Of each whole layer.
    distances: Vec<u64>,
    /// The keys that moves have led to, by their cost. They are filed when that is the least.
    pending: BTreeMap<u64, Vec<u64>>,
    pending_words: usize,
}

impl Layers {
    /// The keys in `store` are the first layer. With `keeps_all`, every state can be found to the end.
    pub(crate) fn new(
        space: &dyn Space,
        way: Way,
        store: Store,
        keeps_all: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut rounds = Rounds::new();
        // With costs, a state may be listed again at a lower one.
        rounds.drops_repeats = !space.has_costs();
        Ok(Layers {
            way,
            starts: vec![0, store.len()],
            store,
            costed: space.has_costs().then(|| Costed { distances: vec![0], ..Costed::default() }),
            expanded: 0,
            first_children: Vec::new(),
            may_forget: !keeps_all && space.is_reversible() && !space.has_costs(),
            rounds,
            numbers: Vec::new(),
            memory: budget.reserve(0)?,
        })
    }

    pub(crate) fn from_start(space: &mut dyn Space, budget: &Budget) -> Result<Layers, Stop> {
        let mut store = Store::new(space.words(), budget)?;
        store.insert(&space.start(), budget)?;
        Layers::new(space, Way::Forward, store, false, budget)
    }

    /// The index of the last whole layer.
    pub(crate) fn depth(&self) -> usize {
        self.starts.len() - 2
    }

    pub(crate) fn layer(&self, depth: usize) -> Range<u32> {
        self.starts[depth]..self.starts[depth + 1]
    }

    /// The last whole layer. It is empty once all states are known.
    pub(crate) fn last(&self) -> Range<u32> {
        self.layer(self.depth())
    }

    pub(crate) fn distance(&self, depth: usize) -> u64 {
        self.costed.as_ref().map_or(depth as u64, |costed| costed.distances[depth])
    }

    /// The layer of a state, unless that layer is not whole.
    pub(crate) fn depth_of(&self, number: u32) -> Option<usize> {
        (number < self.last().end).then(|| self.starts.partition_point(|&start| start <= number) - 1)
    }

    pub(crate) fn is_between_layers(&self) -> bool {
        self.expanded == self.last().start
    }

    pub(crate) fn work(&self) -> Work {
        self.rounds.work
    }

    /// Does about `work` toward the next layer, without states whose distance plus estimate is above `most`.
    ///
    /// Nothing can go on after an error, or after a round has ended at what it was seeking.
    pub(crate) fn round(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        most: u64,
        seeking: Seeking<'_>,
        budget: &Budget,
    ) -> Result<Option<Sought>, Stop> {
        let size = self.rounds.size(work, copies.threads(), budget);
        self.numbers.clear();
        self.numbers.extend((self.expanded..self.last().end).take(size));
        let costs = Costs::All(self.distance(self.depth()));
        let task = Task { store: &self.store, way: self.way, costs, most, postpones_below: 0, seeking };
        self.rounds.run(copies, task, &self.numbers, budget)?;
        self.expanded += self.numbers.len() as u32;
        let sought = self.rounds.sought().map(|(key, edge)| Sought { key: key.clone(), parent: edge.parent });
        if sought.is_some() && !matches!(seeking, Seeking::Goal) {
            return Ok(sought);
        }
        match &mut self.costed {
            None => self.file(copies.threads(), budget)?,
            Some(costed) => self.rounds.harvests().iter().for_each(|harvest| costed.postpone(&harvest.kept)),
        }
        if self.expanded == self.last().end {
            self.close_layer(copies.threads(), budget)?;
        }
        let pending = self.costed.as_ref().map_or(0, Costed::bytes);
        self.memory.resize(4 * (self.starts.len() + self.first_children.len()) + pending)?;
        Ok(sought)
    }

    fn file(&mut self, threads: usize, budget: &Budget) -> Result<(), Stop> {
        for harvest in self.rounds.harvests() {
            let mut next = self.store.len();
            self.store.insert_all(harvest.kept.keys(), &mut self.numbers, threads, budget)?;
            for (edge, &number) in harvest.kept.edges().iter().zip(&self.numbers) {
                while self.first_children.len() as u32 <= edge.parent / SIBLINGS {
                    self.first_children.push(next);
                }
                next += u32::from(number == next);
            }
        }
        Ok(())
    }

    fn close_layer(&mut self, threads: usize, budget: &Budget) -> Result<(), Stop> {
        let last = self.last();
        if let Some(costed) = &mut self.costed {
            let mut distance = u64::MAX;
            while self.store.len() == last.end
                && let Some((cost, keys)) = costed.pending.pop_first()
            {
                budget.ticker().spend(keys.len())?;
                costed.pending_words -= keys.len();
                self.store.insert_all(&keys, &mut self.numbers, threads, budget)?;
                distance = cost;
            }
            costed.distances.push(distance);
        }
        self.starts.push(self.store.len());
        if self.may_forget {
            self.store.forget_before(last.start);
        }
        Ok(())
    }

    /// The states from the first layer to this one. Moves must have no costs.
    pub(crate) fn path_to(&self, mut number: u32, space: &mut dyn Space) -> Vec<Key> {
        // A path that has been found is given, whatever the limits.
        let unlimited = Budget::unlimited();
        let mut meter = Meter::new(&unlimited);
        let mut listed = Successors::new(self.store.words(), &unlimited).expect("no limit is set");
        let mut keys = vec![self.store.key(number)];
        while number >= self.starts[1] {
            let run = self.first_children.partition_point(|&first| first <= number) as u32 - 1;
            let child = &keys[keys.len() - 1];
            let is_parent = |&candidate: &u32| {
                listed.clear();
                self.way.expand(space, &self.store.key(candidate), &mut listed, &mut meter).expect("no limit is set");
                listed.iter().any(|(key, _)| key == child.as_slice())
            };
            let layer_before = self.layer(self.depth_of(number).map_or(self.depth(), |depth| depth - 1));
            let mut candidates = (run * SIBLINGS).max(layer_before.start)..layer_before.end;
            number = candidates.find(is_parent).expect("a space lists the same moves each time");
            keys.push(self.store.key(number));
        }
        keys.reverse();
        keys
    }
}

impl Costed {
    fn postpone(&mut self, successors: &Successors) {
        for (key, edge) in successors.iter() {
            self.pending.entry(edge.cost).or_default().extend_from_slice(key);
        }
        self.pending_words += successors.keys().len();
    }

    fn bytes(&self) -> usize {
        8 * self.distances.len() + 12 * self.pending_words + PENDING_ENTRY * self.pending.len()
    }
}
