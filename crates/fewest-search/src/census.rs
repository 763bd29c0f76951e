//! All that the start can reach, counted by distance. Time and memory are linear in the states.

use std::ops::Range;

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::int::Int;
use fewest_base::work::Work;

use crate::layers::Layers;
use crate::round::Seeking;
use crate::search::Key;
use crate::solutions;
use crate::space::{Copies, DEAD_END, Space};
use crate::store::Store;
use crate::table::Extent;

/// The most states that are kept of the farthest layer.
const SAMPLES: usize = 10;

/// The states at one distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// The least cost of reaching them.
    pub distance: u64,
    /// How many they are.
    pub states: u64,
}

/// What lies at each distance from the start.
#[derive(Clone, Debug)]
pub struct Census<S = Key> {
    /// The whole layers that have a state, from the start's own.
    pub layers: Vec<Layer>,
    /// Whether the start can reach no other state.
    pub is_complete: bool,
    /// Up to ten states of the last layer.
    pub farthest: Vec<S>,
    /// The distance of the nearest goal, if one was reached.
    pub goal_distance: Option<u64>,
    /// The number of cheapest sequences of states to a goal, if that is known. Moves that cost 0 leave it unknown.
    pub solutions: Option<Int>,
    /// The limit that ended the work.
    pub stopped: Option<Stop>,
}

impl<S> Census<S> {
    /// The states in all layers.
    pub fn states(&self) -> u64 {
        self.layers.iter().map(|layer| layer.states).sum()
    }
}

impl Census {
    /// Counts the layers within `extent`. With `seeks_goal`, it also counts the optimal solutions.
    pub fn take(copies: &mut Copies<'_>, extent: Extent, seeks_goal: bool, budget: &Budget) -> Result<Census, Stop> {
        let space = copies.first();
        let mut counting = Counting {
            layers: Layers::from_start(space, budget)?,
            merged: space.merges_states().then(|| Store::new(space.words(), budget)).transpose()?,
            farthest: 0..0,
            states: 0,
            seeks_goal,
            census: Census {
                layers: Vec::new(),
                is_complete: false,
                farthest: Vec::new(),
                goal_distance: None,
                solutions: None,
                stopped: None,
            },
        };
        counting.census.stopped = counting.run(copies, extent, budget).err();
        let store = counting.merged.as_ref().unwrap_or(&counting.layers.store);
        Ok(Census { farthest: least_keys(store, counting.farthest), ..counting.census })
    }
}

struct Counting {
    layers: Layers,
    /// Where the space merges states: those that are counted in their place.
    merged: Option<Store>,
    /// The numbers of the states in the last layer that was counted.
    farthest: Range<u32>,
    states: u64,
    seeks_goal: bool,
    census: Census,
}

impl Counting {
    fn run(&mut self, copies: &mut Copies<'_>, extent: Extent, budget: &Budget) -> Result<(), Stop> {
        let has_costs = copies.first().has_costs();
        let mut may_have_goal = true;
        while !self.layers.last().is_empty() {
            let depth = self.layers.depth();
            let distance = self.layers.distance(depth);
            if distance > extent.distance {
                return Ok(());
            }
            self.count_layer(distance, copies.first(), budget)?;
            if self.seeks_goal && may_have_goal {
                self.seek_goal(distance, copies.first(), budget)?;
            }
            if distance == extent.distance && !has_costs {
                return Ok(());
            }
            // With costs, a round does not tell in which layer a goal will lie.
            may_have_goal = has_costs;
            while self.layers.depth() == depth {
                let seeking = if self.seeks_goal && !may_have_goal { Seeking::Goal } else { Seeking::Nothing };
                may_have_goal |= self.layers.round(copies, Work::MAX, DEAD_END, seeking, budget)?.is_some();
                if self.layers.store.len() as usize > extent.states {
                    return Err(Stop::Memory);
                }
            }
        }
        self.census.is_complete = true;
        if self.seeks_goal {
            self.census.solutions = Some(Int::ZERO);
        }
        Ok(())
    }

    fn count_layer(&mut self, distance: u64, space: &mut dyn Space, budget: &Budget) -> Result<(), Stop> {
        let mut counted = self.layers.last();
        if let Some(merged) = &mut self.merged {
            let first = merged.len();
            let mut ticker = budget.ticker();
            for number in counted {
                ticker.tick()?;
                let mut key = self.layers.store.key(number);
                space.merge(&mut key);
                merged.insert(&key, budget)?;
            }
            counted = first..merged.len();
        }
        let states = counted.len() as u64;
        match self.census.layers.last_mut() {
            _ if states == 0 => return Ok(()),
            Some(last) if last.distance == distance => {
                last.states += states;
                self.farthest.end = counted.end;
            }
            _ => {
                self.census.layers.push(Layer { distance, states });
                self.farthest = counted;
            }
        }
        self.states += states;
        if self.census.layers.len() <= 1024 || self.census.layers.len().is_multiple_of(1024) {
            let cost = self.census.goal_distance;
            budget.report(Progress { cost, lower_bound: distance, positions: Some(self.states), decimals: 0 });
        }
        Ok(())
    }

    fn seek_goal(&mut self, distance: u64, space: &mut dyn Space, budget: &Budget) -> Result<(), Stop> {
        let mut goals = Vec::new();
        let mut ticker = budget.ticker();
        let ticks = self.layers.store.words() + space.goal_work() / 64;
        for number in self.layers.last() {
            ticker.spend(ticks)?;
            if space.is_goal(&self.layers.store.key(number)) {
                goals.push(number);
            }
        }
        if !goals.is_empty() {
            self.seeks_goal = false;
            self.census.goal_distance = Some(distance);
            self.census.solutions = solutions::count(&self.layers, &goals, space, budget)?;
        }
        Ok(())
    }
}

fn least_keys(store: &Store, numbers: Range<u32>) -> Vec<Key> {
    let mut least = Vec::<Key>::new();
    let mut key = Key::from_elem(0, store.words());
    for number in numbers {
        store.read(number, &mut key);
        if least.get(SAMPLES - 1).is_none_or(|last| key < *last) {
            least.insert(least.partition_point(|other| *other < key), key.clone());
            least.truncate(SAMPLES);
        }
    }
    least
}
