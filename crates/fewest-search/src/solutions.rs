//! Counts the cheapest sequences of states from the start to the goals, in integers of any size.
//!
//! It goes from the goals back to the start, and holds a count only for states on some cheapest path.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::int::Int;
use fewest_base::work::Meter;

use crate::layers::Layers;
use crate::space::{Space, Way};
use crate::store::{ABSENT, BATCH, Store};
use crate::successors::Successors;

/// States, each with its distance from the start and its number of cheapest ways to a goal.
struct Tally {
    store: Store,
    entries: Vec<(u64, Int)>,
    memory: Reservation,
}

impl Tally {
    fn new(words: usize, budget: &Budget) -> Result<Tally, Stop> {
        Ok(Tally { store: Store::new(words, budget)?, entries: Vec::new(), memory: budget.reserve(0)? })
    }

    fn add(&mut self, key: &[u64], distance: u64, ways: &Int, budget: &Budget) -> Result<(), Stop> {
        let (number, is_new) = self.store.insert(key, budget)?;
        if is_new {
            self.memory.grow(2 * size_of::<(u64, Int)>() + ways.heap_bytes())?;
            self.entries.push((distance, ways.clone()));
        } else {
            let sum = &mut self.entries[number as usize].1;
            *sum = &*sum + ways;
        }
        Ok(())
    }
}

/// The goals lie in the last whole layer. `None` if a move before them costs 0.
pub(crate) fn count(
    layers: &Layers,
    goals: &[u32],
    space: &mut dyn Space,
    budget: &Budget,
) -> Result<Option<Int>, Stop> {
    let mut counter = Counter {
        layers,
        later: Tally::new(space.words(), budget)?,
        listed: Successors::new(space.words(), budget)?,
        numbers: Vec::new(),
        meter: Meter::new(budget),
        budget,
    };
    for &goal in goals {
        counter.later.add(&layers.store.key(goal), layers.distance(layers.depth()), &Int::ONE, budget)?;
    }
    let way_back = match (space.lists_predecessors(), space.is_reversible()) {
        _ if space.has_costs() => None,
        (true, _) => Some(Way::Backward),
        (false, true) => Some(Way::Forward),
        (false, false) => None,
    };
    for depth in (0..layers.depth()).rev() {
        match way_back {
            Some(way) => counter.by_predecessors(depth, way, space)?,
            None => counter.by_successors(depth, space)?,
        }
    }
    // A free move may also lead to a goal from the goals' own layer.
    let suspects = if space.has_costs() { layers.last() } else { 0..0 };
    for number in suspects {
        counter.listed.clear();
        Way::Forward.expand(space, &layers.store.key(number), &mut counter.listed, &mut counter.meter)?;
    }
    if counter.listed.has_free_move {
        return Ok(None);
    }
    let start = counter.later.store.find(&layers.store.key(0)).expect("every path begins at the start");
    Ok(Some(counter.later.entries.swap_remove(start as usize).1))
}

struct Counter<'a> {
    layers: &'a Layers,
    /// The states on a cheapest path, in the layer that was last counted. With costs, also those in all later layers.
    later: Tally,
    listed: Successors,
    numbers: Vec<u32>,
    meter: Meter<'a>,
    budget: &'a Budget,
}

impl Counter<'_> {
    /// Expands only states on a cheapest path, and then picks those of their predecessors that lie in the layer.
    fn by_predecessors(&mut self, depth: usize, way: Way, space: &mut dyn Space) -> Result<(), Stop> {
        let words = space.words();
        let mut candidates = Tally::new(words, self.budget)?;
        for (number, (_, ways)) in (0..).zip(&self.later.entries) {
            self.listed.clear();
            way.expand(space, &self.later.store.key(number), &mut self.listed, &mut self.meter)?;
            let mut keys: Vec<&[u64]> = self.listed.keys().chunks_exact(words).collect();
            keys.sort_unstable();
            keys.dedup();
            self.meter.spend(keys.len() * (100 + ways.heap_bytes()))?;
            keys.into_iter().try_for_each(|key| candidates.add(key, depth as u64, ways, self.budget))?;
        }
        self.later = Tally::new(words, self.budget)?;
        let layer = self.layers.layer(depth);
        let mut keys = Vec::new();
        for first in layer.clone().step_by(BATCH) {
            let batch = (first..layer.end).take(BATCH);
            keys.resize(batch.len() * words, 0);
            batch.zip(keys.chunks_exact_mut(words)).for_each(|(number, key)| self.layers.store.read(number, key));
            candidates.store.find_all(&keys, &mut self.numbers);
            self.meter.spend(8 * keys.len())?;
            for (key, &number) in keys.chunks_exact(words).zip(&self.numbers).filter(|(_, number)| **number != ABSENT) {
                self.later.add(key, depth as u64, &candidates.entries[number as usize].1, self.budget)?;
            }
        }
        Ok(())
    }

    /// Expands every state of the layer.
    fn by_successors(&mut self, depth: usize, space: &mut dyn Space) -> Result<(), Stop> {
        let distance = self.layers.distance(depth);
        let mut found = (!space.has_costs()).then(|| Tally::new(space.words(), self.budget)).transpose()?;
        for number in self.layers.layer(depth) {
            let key = self.layers.store.key(number);
            self.listed.clear();
            self.listed.begin(number, distance);
            Way::Forward.expand(space, &key, &mut self.listed, &mut self.meter)?;
            self.meter.spend(20 * (1 + self.listed.len()))?;
            self.later.store.find_all(self.listed.keys(), &mut self.numbers);
            let mut edges = self.listed.edges().iter();
            let entries = &self.later.entries;
            self.numbers
                .retain(|&next| edges.next().map(|edge| edge.cost) == entries.get(next as usize).map(|at| at.0));
            self.numbers.sort_unstable();
            self.numbers.dedup();
            let ways = self.numbers.iter().fold(Int::ZERO, |sum, &next| &sum + &entries[next as usize].1);
            if !self.numbers.is_empty() {
                found.as_mut().unwrap_or(&mut self.later).add(&key, distance, &ways, self.budget)?;
            }
        }
        if let Some(found) = found {
            self.later = found;
        }
        Ok(())
    }
}
