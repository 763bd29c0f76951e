//! What it costs a vehicle that is alone to get to a stop, from each pose. Tables are kept while a stop needs them.
//!
//! A table is made by Dijkstra's search from the stop, which goes on in the next call if the time limit comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::in_parallel;
use fewest_base::work::Meter;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clock::Time;
use crate::plan::{Plan, Vehicle};
use crate::site::{Driver, Site};

/// So many tables are kept beyond those in use, since the same stations come up again and again.
const SPARE_TABLES: usize = 64;
/// A table with fewer poses is made sooner than a thread is started.
const WORTH_A_THREAD: usize = 4000;

/// By pose. Single precision halves the memory, and a price only guides a search.
#[derive(Clone)]
pub struct Table(Arc<[f32]>);

impl Table {
    /// `None` if no open lane leads from there to the stop.
    #[inline]
    pub fn from(&self, pose: u32) -> Option<Time> {
        let price = self.0[pose as usize];
        price.is_finite().then_some(price as Time)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    class: u32,
    is_loaded: bool,
    cells: Arc<[u32]>,
}

impl Key {
    /// For the stop that comes after `made` so many.
    fn of(vehicle: &Vehicle, made: usize) -> Option<Key> {
        let cells = vehicle.errand(made)?.cells.clone();
        Some(Key { class: vehicle.class, is_loaded: vehicle.is_loaded_after(made), cells })
    }
}

struct Unfinished {
    prices: Vec<f32>,
    /// A price's bits, which rise with it, and a pose.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Unfinished {
    fn new(site: &Site, cells: &[u32]) -> Unfinished {
        let mut table = Unfinished { prices: vec![f32::INFINITY; site.roads.pose_count()], queue: BinaryHeap::new() };
        for pose in cells.iter().flat_map(|&cell| site.roads.poses_on(cell)) {
            table.prices[pose as usize] = 0.0;
            table.queue.push(Reverse((0, pose)));
        }
        table
    }

    fn finish(&mut self, driver: Driver<'_>, meter: &mut Meter<'_>) -> Result<Table, Stop> {
        let roads = &driver.site.roads;
        while let Some(Reverse((bits, pose))) = self.queue.pop() {
            let price = f32::from_bits(bits);
            if price > self.prices[pose as usize] {
                continue;
            }
            for &lane in roads.entering(pose) {
                let before = price + driver.price(lane) as f32;
                for earlier in roads.poses_on(roads.get(lane).from) {
                    if before < self.prices[earlier as usize] && driver.can_take(earlier, lane) {
                        self.prices[earlier as usize] = before;
                        self.queue.push(Reverse((before.to_bits(), earlier)));
                    }
                }
            }
            meter.spend(64)?;
        }
        Ok(Table(self.prices.as_slice().into()))
    }
}

pub struct Distances {
    threads: usize,
    tables: FxHashMap<Key, Table>,
    unfinished: FxHashMap<Key, Unfinished>,
    /// The number of tables that were left when some were last dropped.
    in_use: usize,
    /// The tables that will be asked for soon, the first last. Spare threads make those.
    expected: Vec<Key>,
}

impl Distances {
    pub fn new(site: &Site, threads: usize) -> Distances {
        let threads = if site.roads.pose_count() < WORTH_A_THREAD { 1 } else { threads.max(1) };
        Distances {
            threads,
            tables: FxHashMap::default(),
            unfinished: FxHashMap::default(),
            in_use: 0,
            expected: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.tables.clear();
        self.unfinished.clear();
        self.in_use = 0;
    }

    /// The table for the vehicle's stop that comes after `made` so many, if it has one.
    pub fn table_for(
        &mut self,
        site: &Site,
        vehicle: &Vehicle,
        made: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Table>, Stop> {
        let Some(key) = Key::of(vehicle, made) else { return Ok(None) };
        if let Some(table) = self.tables.get(&key) {
            return Ok(Some(table.clone()));
        }
        let mut keys = vec![key.clone()];
        while keys.len() < self.threads
            && let Some(other) = self.expected.pop()
        {
            if !keys.contains(&other) && !self.tables.contains_key(&other) {
                keys.push(other);
            }
        }
        self.make(site, keys, meter.budget())?;
        Ok(self.tables.get(&key).cloned())
    }

    /// Makes each table on a thread of its own.
    fn make(&mut self, site: &Site, keys: Vec<Key>, budget: &Budget) -> Result<(), Stop> {
        let jobs: Vec<_> = keys.into_iter().map(|key| (self.unfinished.remove(&key), key)).collect();
        let work = |(begun, key): (Option<Unfinished>, Key)| {
            let mut unfinished = begun.unwrap_or_else(|| Unfinished::new(site, &key.cells));
            let table = unfinished.finish(site.driver(key.class, key.is_loaded), &mut Meter::new(budget));
            (key, unfinished, table)
        };
        let mut outcome = Ok(());
        for (key, unfinished, table) in in_parallel(jobs, work) {
            match table {
                Ok(table) => _ = self.tables.insert(key, table),
                Err(stop) => {
                    self.unfinished.insert(key, unfinished);
                    outcome = Err(stop);
                }
            }
        }
        outcome
    }

    pub fn len(&self) -> usize {
        self.tables.len() + self.unfinished.len()
    }

    /// Expects the tables for each vehicle's next `stops` stops. Once there are too many others, it drops those.
    pub fn prepare(&mut self, plan: &Plan, stops: usize) {
        let keys = |vehicle| (0..stops).map_while(move |ahead| Key::of(vehicle, vehicle.origin.made + ahead));
        let needed = plan.vehicles.iter().filter(|vehicle| !vehicle.is_frozen()).flat_map(keys);
        if self.threads > 1 {
            self.expected = needed.clone().filter(|key| !self.tables.contains_key(key)).collect();
            self.expected.reverse();
        }
        if self.len() > self.in_use + SPARE_TABLES {
            let needed: FxHashSet<Key> = needed.collect();
            self.tables.retain(|key, _| needed.contains(key));
            self.unfinished.retain(|key, _| needed.contains(key));
            self.in_use = self.len();
        }
    }
}
