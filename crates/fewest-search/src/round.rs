//! One round of a search: all threads expand some states, and sift out the successors that the store knows.
//!
//! The store is only read meanwhile. The caller then files what is left, in order, on one thread.

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::{apart, in_parallel};
use fewest_base::work::{MILLISECOND, Meter, Work};

use crate::recent::Recent;
use crate::search::Key;
use crate::space::{Copies, DEAD_END, GoalTest, Space, Way};
use crate::store::{ABSENT, BATCH, Records, Store};
use crate::successors::{Edge, Successors};

/// What the engine spends on each successor, and on each of its words.
const PER_SUCCESSOR: usize = 14;
const PER_WORD: usize = 3;
/// What it spends on a state that is filed.
const PER_FILING: Work = 25;
/// Each thread's part of a round. Starting a thread takes a twentieth of that.
const LONGEST_ROUND: Work = 3 * MILLISECOND;
const LEAST_FOR_A_THREAD: Work = MILLISECOND / 3;
/// A search that ends with less work would spend too much of it on a table of [`Recent`] successors.
const WORTH_A_TABLE: Work = MILLISECOND / 20;
/// Costs stay below this, so that adding two never overflows.
const MOST_COST: u64 = 1 << 62;

/// What reaching the parents has cost.
#[derive(Clone, Copy)]
pub(crate) enum Costs<'a> {
    /// The same for all. A successor that the store has is then dropped.
    All(u64),
    /// By state. A successor is dropped unless it is new or has come cheaper.
    ByState(&'a Records),
}

/// Which successor a round reports.
#[derive(Clone, Copy)]
pub(crate) enum Seeking<'a> {
    Nothing,
    /// The cheapest that is a goal.
    Goal,
    /// The first that is a goal. The round ends there.
    FirstGoal,
    /// The first that is in this store. The round ends there.
    Meeting(&'a Store),
    /// None. The round keeps the successors that are in this store, and no others.
    AllIn(&'a Store),
}

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(crate) store: &'a Store,
    pub(crate) way: Way,
    pub(crate) costs: Costs<'a>,
    /// The greatest cost plus estimate that is wanted.
    pub(crate) most: u64,
    /// A parent is postponed if a successor's cost plus estimate is above `most`, but below this.
    pub(crate) postpones_below: u64,
    pub(crate) seeking: Seeking<'a>,
}

/// What one thread has made of its parents. Aligned so that threads share no cache line.
#[repr(align(128))]
pub(crate) struct Harvest {
    pub(crate) kept: Successors,
    /// Parents, each with the least cost plus estimate among its successors that were not wanted.
    pub(crate) postponed: Vec<(u32, u64)>,
    sought: Option<(Key, Edge)>,
    listed: Successors,
    recent: Option<Recent>,
    /// The listed successors that are still in question: their keys, their indices, and their numbers in the store.
    keys: Vec<u64>,
    places: Vec<u32>,
    numbers: Vec<u32>,
    parent: Vec<u64>,
}

pub(crate) struct Rounds {
    harvests: Vec<Harvest>,
    /// The harvests that the last round filled.
    filled: usize,
    /// What one parent has lately cost.
    work_per_parent: Work,
    pub(crate) wants_atoms: bool,
    /// Whether a successor is of no more use once it has been listed, in whatever round.
    pub(crate) drops_repeats: bool,
    pub(crate) work: Work,
}

impl Rounds {
    pub(crate) fn new() -> Rounds {
        Rounds {
            harvests: Vec::new(),
            filled: 0,
            work_per_parent: 0,
            wants_atoms: false,
            drops_repeats: false,
            work: 0,
        }
    }

    /// How many parents to give to one round, if no more than about `work` is wanted.
    pub(crate) fn size(&self, work: Work, threads: usize, budget: &Budget) -> usize {
        // Buffers take at most a few bytes for each unit of work.
        let work = work.min(LONGEST_ROUND * threads as Work).min(budget.memory_left() as Work / 16);
        work.checked_div(self.work_per_parent).unwrap_or(1).max(1) as usize
    }

    pub(crate) fn run(
        &mut self,
        copies: &mut Copies<'_>,
        task: Task<'_>,
        parents: &[u32],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let threads = (parents.len() as Work * self.work_per_parent / LEAST_FOR_A_THREAD) as usize;
        let shares = parents.chunks(parents.len().div_ceil(threads.clamp(1, copies.threads())).max(1));
        self.filled = shares.len();
        while self.harvests.len() < self.filled {
            self.harvests.push(Harvest::new(task.store.words(), budget)?);
        }
        for harvest in &mut self.harvests {
            harvest.listed.wants_atoms = self.wants_atoms;
            if self.drops_repeats && harvest.recent.is_none() && self.work > WORTH_A_TABLE {
                harvest.recent = Recent::new(&task.store.key(0));
            }
        }
        let jobs = shares.zip(&mut self.harvests).zip(&mut copies.0);
        let mut work = 0;
        for spent in in_parallel(jobs, |((parents, harvest), space)| harvest.reap(&mut **space, task, parents, budget))
        {
            work += spent?;
        }
        work += PER_FILING * self.harvests().iter().map(|harvest| harvest.kept.len() as Work).sum::<Work>();
        let per_parent = work / parents.len().max(1) as Work + 1;
        self.work_per_parent = per_parent.max((3 * self.work_per_parent + per_parent) / 4);
        self.work += work + 200;
        budget.ticker().spend(8)
    }

    /// In the order of their parents.
    pub(crate) fn harvests(&self) -> &[Harvest] {
        &self.harvests[..self.filled]
    }

    /// The successor that the last round was [seeking](Seeking).
    pub(crate) fn sought(&self) -> Option<&(Key, Edge)> {
        self.harvests().iter().filter_map(|harvest| harvest.sought.as_ref()).min_by_key(|(_, edge)| edge.cost)
    }
}

impl Harvest {
    fn new(words: usize, budget: &Budget) -> Result<Harvest, Stop> {
        Ok(Harvest {
            kept: Successors::new(words, budget)?,
            postponed: Vec::new(),
            sought: None,
            listed: Successors::new(words, budget)?,
            recent: None,
            keys: Vec::new(),
            places: Vec::new(),
            numbers: Vec::new(),
            parent: apart(0, words),
        })
    }

    /// Returns the work that it took.
    fn reap(&mut self, space: &mut dyn Space, task: Task<'_>, parents: &[u32], budget: &Budget) -> Result<Work, Stop> {
        const AHEAD: usize = 8;
        let mut meter = Meter::new(budget);
        self.kept.clear();
        self.postponed.clear();
        self.sought = None;
        self.listed.want_up_to(task.most);
        self.listed.seeks_goal = matches!(task.seeking, Seeking::Goal | Seeking::FirstGoal);
        for (place, &parent) in parents.iter().enumerate() {
            let cost = match task.costs {
                Costs::All(cost) => cost,
                Costs::ByState(costs) => {
                    parents.get(place + AHEAD).inspect(|&&later| task.store.prefetch(later));
                    costs.value(parent as usize)
                }
            };
            if cost >= MOST_COST {
                return Err(Stop::Memory);
            }
            task.store.read(parent, &mut self.parent);
            self.listed.begin(parent, cost);
            task.way.expand(space, &self.parent, &mut self.listed, &mut meter)?;
            if self.listed.least_refused() < task.postpones_below {
                self.postponed.push((parent, self.listed.least_refused()));
            }
            if self.listed.len() >= BATCH - BATCH / 8 || place + 1 == parents.len() {
                meter.spend(self.listed.len() * (PER_SUCCESSOR + PER_WORD * self.parent.len()))?;
                let first_fresh = self.kept.len();
                self.sift(task)?;
                self.seek(first_fresh, task.seeking, space, &mut meter)?;
                if self.sought.is_some() && !matches!(task.seeking, Seeking::Goal) {
                    break;
                }
            }
        }
        Ok(meter.total)
    }

    /// Keeps those of the listed successors that the store lacks, or else those that the round is seeking.
    fn sift(&mut self, task: Task<'_>) -> Result<(), Stop> {
        let Harvest { kept, listed, recent, keys, places, numbers, .. } = self;
        let store = if let Seeking::AllIn(other) = task.seeking { other } else { task.store };
        let keeps_known = matches!(task.seeking, Seeking::AllIn(_));
        if let Some(recent) = recent.as_mut().filter(|_| !keeps_known) {
            recent.sift(listed.keys(), keys, places);
            store.find_all(keys, numbers);
        } else {
            places.clear();
            places.extend(0..listed.len() as u32);
            store.find_all(listed.keys(), numbers);
        }
        match task.costs {
            _ if keeps_known => retain(places, numbers, |_, number| number != ABSENT),
            Costs::All(_) => retain(places, numbers, |_, number| number == ABSENT),
            Costs::ByState(costs) => {
                // An absent state reads the start's cost, so that no branch is needed.
                let record = |number: u32| if number == ABSENT { 0 } else { number as usize };
                numbers.iter().for_each(|&number| costs.prefetch(record(number)));
                let edges = listed.edges();
                let is_cheaper = |place: u32, number: u32| edges[place as usize].cost < costs.value(record(number));
                retain(places, numbers, |place, number| (number == ABSENT) | is_cheaper(place, number));
            }
        }
        kept.extend_from(listed, places)?;
        listed.clear();
        Ok(())
    }

    /// Looks for what the round is seeking among the kept successors, from the `first` on.
    fn seek(
        &mut self,
        first: usize,
        seeking: Seeking<'_>,
        space: &mut dyn Space,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let words = self.parent.len();
        let keys = &self.kept.keys()[first * words..];
        let mut fresh = keys.chunks_exact(words).zip(&self.kept.edges()[first..]);
        match seeking {
            Seeking::Nothing | Seeking::AllIn(_) => {}
            Seeking::Goal | Seeking::FirstGoal => {
                let mut goal_test = GoalTest::new(space);
                let mut to_beat = self.sought.as_ref().map_or(DEAD_END, |(_, edge)| edge.cost);
                for (key, edge) in fresh {
                    if edge.estimate == 0 && edge.cost < to_beat && goal_test.passes(key, meter)? {
                        self.sought = Some((key.into(), *edge));
                        to_beat = edge.cost;
                    }
                }
            }
            Seeking::Meeting(other) => {
                other.find_all(keys, &mut self.numbers);
                if let Some(place) = self.numbers.iter().position(|&number| number != ABSENT) {
                    self.sought = fresh.nth(place).map(|(key, edge)| (key.into(), *edge));
                }
            }
        }
        Ok(())
    }
}

/// Keeps some of the places, each of which has a number. Which ones is hard to predict, so it takes no branch.
#[inline(always)]
fn retain(places: &mut Vec<u32>, numbers: &[u32], keeps: impl Fn(u32, u32) -> bool) {
    let mut len = 0;
    for (index, &number) in numbers.iter().enumerate() {
        let place = places[index];
        places[len] = place;
        len += usize::from(keeps(place, number));
    }
    places.truncate(len);
}
