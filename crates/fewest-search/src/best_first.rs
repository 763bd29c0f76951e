//! A* (Hart, Nilsson and Raphael, 1968), in batches that all threads share.
//!
//! A state that is reached more cheaply is expanded again. So estimates need only be lower bounds, and better ones may
//! take over at any time. A batch is a small part of the work so far, so a search that needs few states expands few.
//!
//! With *partial expansion* (Yoshizumi, Miura and Ishida, 2000), only the successors within the bound are stored. Their
//! parent waits for the least bound that admits another. That saves most of the memory where states have many moves.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Work;

use crate::queue::Queue;
use crate::round::{Costs, Rounds, Seeking, Task};
use crate::search::{Finding, Key, Path, Search};
use crate::space::{Copies, Way};
use crate::store::{Records, Store};

/// Where costs vary, a batch may take states above the bound, up to one for so many that were expanded.
const EXPANDED_PER_GUESS: usize = 256;
/// A path is taken to have a move for each unit of its cost, up to so many.
const LONG_PATH: u64 = 256;

/// Finds a cheapest path, with the help of the space's estimates.
pub struct BestFirst {
    store: Store,
    /// By state: the least cost so far, and the state from which it has that.
    costs: Records,
    parents: Records,
    queue: Queue,
    rounds: Rounds,
    expands_partially: bool,
    bound: u64,
    /// The work when the bound last rose.
    work_before: Work,
    expanded: usize,
    starts_on_goal: bool,
    batch: Vec<u32>,
    memory: Reservation,
}

impl BestFirst {
    /// Every successor is stored when it is first listed.
    pub fn new(copies: &mut Copies<'_>, budget: &Budget) -> Result<BestFirst, Stop> {
        let space = copies.first();
        let start = space.start();
        let mut search = BestFirst {
            store: Store::new(space.words(), budget)?,
            costs: Records::new(1, budget)?,
            parents: Records::new(1, budget)?,
            queue: Queue::default(),
            rounds: Rounds::new(),
            expands_partially: false,
            bound: 0,
            work_before: 0,
            expanded: 0,
            starts_on_goal: space.is_goal(&start),
            batch: Vec::new(),
            memory: budget.reserve(0)?,
        };
        search.store.insert(&start, budget)?;
        search.costs.set_value(0, 0);
        search.parents.set_value(0, 0);
        search.queue.push(0, 0, 0);
        Ok(search)
    }

    /// A successor is stored only once its cost plus estimate is the bound. That suits small whole costs.
    pub fn with_partial_expansion(copies: &mut Copies<'_>, budget: &Budget) -> Result<BestFirst, Stop> {
        Ok(BestFirst { expands_partially: true, ..BestFirst::new(copies, budget)? })
    }

    /// Fills the batch with the best states that have not come cheaper since they were queued.
    fn take_batch(&mut self, has_costs: bool, threads: usize, enough: u64, budget: &Budget) {
        // A path needs a round for each of its moves.
        let rounds = 2 * self.bound.min(LONG_PATH) + 16;
        let at_bound = self.rounds.size((self.rounds.work - self.work_before) / rounds, threads, budget);
        let may_guess = has_costs && !self.expands_partially;
        let guesses = if may_guess { self.expanded / EXPANDED_PER_GUESS } else { 0 };
        let in_all = at_bound.max(guesses.min(self.rounds.size(Work::MAX, threads, budget)));
        self.batch.clear();
        while let Some(front) = self.queue.front().filter(|front| front.total < enough) {
            let before = self.batch.len();
            let room = in_all - before;
            if room == 0 || (front.total > self.bound && (!may_guess || front.len > room)) {
                break;
            }
            self.queue.take(room, &mut self.batch);
            self.batch[before..].iter().for_each(|&number| self.costs.prefetch(number as usize));
            let mut len = before;
            for place in before..self.batch.len() {
                self.batch[len] = self.batch[place];
                len += usize::from(self.costs.value(self.batch[place] as usize) == front.cost);
            }
            self.batch.truncate(len);
        }
        self.expanded += self.batch.len();
    }

    fn file(&mut self, threads: usize, budget: &Budget) -> Result<(), Stop> {
        let numbers = &mut self.batch;
        // Filing changes costs, and a state that comes cheaper is queued for that anyway.
        for &(parent, total) in self.rounds.harvests().iter().flat_map(|harvest| &harvest.postponed) {
            self.queue.push(total, self.costs.value(parent as usize), parent);
        }
        for harvest in self.rounds.harvests() {
            let edges = harvest.kept.edges();
            self.costs.make_room(edges.len(), edges.iter().fold(0, |bits, edge| bits | edge.cost))?;
            self.parents.make_room(edges.len(), self.store.len().into())?;
            self.store.insert_all(harvest.kept.keys(), numbers, threads, budget)?;
            for (edge, &number) in edges.iter().zip(numbers.iter()) {
                let place = number as usize;
                if place == self.costs.len() || edge.cost < self.costs.value(place) {
                    self.costs.set_value(place, edge.cost);
                    self.parents.set_value(place, edge.parent.into());
                    self.queue.push((edge.cost + edge.estimate).max(self.bound), edge.cost, number);
                }
            }
        }
        self.memory.resize(self.queue.bytes())
    }

    fn ancestors(&self, number: u32) -> impl Iterator<Item = u32> {
        let parent = |&number: &u32| (number != 0).then(|| self.parents.value(number as usize) as u32);
        std::iter::successors(Some(number), parent)
    }

    fn path(&self, goal: Key, parent: u32, copies: &mut Copies<'_>) -> Path {
        let mut keys: Vec<Key> = self.ancestors(parent).map(|number| self.store.key(number)).collect();
        keys.reverse();
        keys.push(goal);
        Path::along(keys, copies.first())
    }
}

impl Search for BestFirst {
    fn advance(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        if self.starts_on_goal && enough > 0 {
            return Ok(Some(Finding::Path(Path { keys: vec![self.store.key(0)], cost: 0 })));
        }
        let until = self.rounds.work.saturating_add(work);
        let has_costs = copies.first().has_costs();
        loop {
            let Some(front) = self.queue.front().filter(|front| front.total < enough) else {
                return Ok(Some(Finding::Exhausted));
            };
            if front.total > self.bound {
                self.bound = front.total;
                self.work_before = self.rounds.work;
            }
            if self.rounds.work >= until {
                return Ok(None);
            }
            self.take_batch(has_costs, copies.threads(), enough, budget);
            let task = Task {
                store: &self.store,
                way: Way::Forward,
                costs: Costs::ByState(&self.costs),
                most: if self.expands_partially { self.bound } else { enough - 1 },
                postpones_below: enough,
                seeking: Seeking::Goal,
            };
            self.rounds.run(copies, task, &self.batch, budget)?;
            let path = self.rounds.sought().map(|(goal, edge)| self.path(goal.clone(), edge.parent, copies));
            if path.as_ref().is_none_or(|path| path.cost > self.bound) {
                self.file(copies.threads(), budget)?;
            }
            if let Some(path) = path {
                return Ok(Some(Finding::Path(path)));
            }
        }
    }

    fn bound(&self) -> u64 {
        self.bound
    }

    fn work(&self) -> Work {
        self.rounds.work
    }

    fn states(&self) -> u64 {
        self.store.len().into()
    }
}
