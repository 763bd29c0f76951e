//! The fewest pushes or moves, by BAE* (Sadhukhan, 2012): best-first search from both ends at once.
//!
//! Each end takes its visits by the *rank* 2g + h - h', where g is the cost so far, h the matching to the far end and
//! h' that to the near one. Both matchings are consistent, so a plan that has not been found costs at least half the
//! sum of the two lowest ranks. With spare boxes only the start is searched from, by the rank 2(g + h) of A*.
//!
//! Threads expand a batch of one rank together, and one of them then files what they found.

mod expander;
mod graph;
mod images;
mod open;

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::in_parallel;
use fewest_base::work::{Meter, Work};

use crate::cells::with_size;
use crate::floor::{Cell, Way};
use crate::tables::Tables;
use crate::walks;
use expander::{Expand, Expander, Harvest, Job};
use graph::{Graph, Meeting};
use open::Open;

/// For each thread. A larger batch would leave the cache.
const LARGEST_BATCH: usize = 1024;

/// When the search takes up what pays only in a long one. No result depends on it.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// A batch has one visit for so many that were expanded before, so that an easy level's search goes deep at once.
    pub expanded_per_batch: usize,
    /// Fewer visits would not pay for starting a thread.
    pub least_for_a_thread: usize,
    /// Deadlocks are sought once so many visits have been expanded.
    pub deadlocks_after: usize,
}

impl Tuning {
    pub const USUAL: Tuning = Tuning { expanded_per_batch: 64, least_for_a_thread: 128, deadlocks_after: 4000 };
}

pub struct Proof {
    tables: Arc<Tables>,
    counts_walks: bool,
    graph: Graph,
    /// By way.
    open: [Open; 2],
    threads: usize,
    tuning: Tuning,
    workers: Vec<Worker>,
    batch: Vec<u32>,
    expanded: usize,
    /// The cheapest plan that this search has found, until it is taken.
    meeting: Option<Meeting>,
    /// The cost of the cheapest plan from any source, or `u32::MAX`.
    enough: u32,
    bound: u32,
}

struct Worker {
    expander: Box<dyn Expand>,
    harvest: Harvest,
}

impl Proof {
    /// It counts every move if it `counts_walks`, and else only pushes.
    pub fn new(
        tables: Arc<Tables>,
        counts_walks: bool,
        threads: usize,
        tuning: Tuning,
        budget: &Budget,
    ) -> Result<Proof, Stop> {
        let mut proof = Proof {
            graph: Graph::new(&tables, counts_walks, budget)?,
            open: Default::default(),
            threads,
            tuning,
            workers: Vec::new(),
            batch: Vec::new(),
            expanded: 0,
            meeting: None,
            enough: u32::MAX,
            bound: tables.least_pushes,
            counts_walks,
            tables,
        };
        proof.hire(1, budget)?;
        for &way in proof.tables.floor.ways() {
            let Worker { expander, harvest } = &mut proof.workers[0];
            expander.begin(way, harvest);
            proof.file(way, 1, budget)?;
        }
        Ok(proof)
    }

    /// No plan costs less than this. It is `u32::MAX` if there is no plan.
    pub fn bound(&self) -> u32 {
        self.bound.min(self.enough)
    }

    pub fn is_finished(&self) -> bool {
        self.bound >= self.enough
    }

    pub fn positions(&self) -> u64 {
        self.graph.positions() as u64
    }

    /// The walker's cells in the cheapest plan that has been found since the last call.
    pub fn take_route(&mut self) -> Option<Vec<Cell>> {
        let layouts = self.graph.layouts(self.meeting.take()?, &self.tables.keys);
        Some(walks::route(&self.tables.floor, &self.tables.symmetries, &layouts))
    }

    /// Works for about `work` on each thread. `enough` is the cost of a plan that the caller has.
    ///
    /// The bound and the plan hold after an error too, but the search cannot go on.
    pub fn advance(&mut self, work: Work, enough: u32, budget: &Budget) -> Result<(), Stop> {
        self.enough = self.enough.min(enough);
        let mut meter = Meter::new(budget);
        loop {
            self.raise_bound();
            if self.is_finished() || meter.total >= work {
                return Ok(());
            }
            let pulls = self.graph.has_two_ends && self.open[1].len() < self.open[0].len();
            let way = if pulls { Way::Pull } else { Way::Push };
            self.take_batch(way);
            let threads = (self.batch.len() / self.tuning.least_for_a_thread).clamp(1, self.threads);
            self.hire(threads, budget)?;
            meter.spend(self.expand(way, threads, budget)? as usize)?;
            self.file(way, threads, budget)?;
        }
    }

    fn hire(&mut self, threads: usize, budget: &Budget) -> Result<(), Stop> {
        while self.workers.len() < threads {
            let tables = self.tables.clone();
            let expander: Box<dyn Expand> =
                with_size!(tables.floor.places(), |N| Box::new(Expander::<N>::new(tables, self.counts_walks, budget)?));
            self.workers.push(Worker { expander, harvest: Harvest::default() });
        }
        Ok(())
    }

    fn raise_bound(&mut self) {
        let ways = self.tables.floor.ways();
        let ranks: Option<u32> = ways.iter().map(|&way| self.open[way as usize].lowest_rank()).sum();
        let Some(ranks) = ranks else {
            self.bound = u32::MAX;
            return;
        };
        let mut bound = ranks.div_ceil(2);
        // Each push changes the colour of one box's cell, as on a chessboard.
        if !self.counts_walks && self.graph.has_two_ends {
            bound += (bound ^ self.tables.least_pushes) & 1;
        }
        self.bound = self.bound.max(bound);
    }

    /// Takes visits of the lowest rank, but none that has come cheaper since it was queued or is of no more use.
    fn take_batch(&mut self, way: Way) {
        let size = (self.expanded / self.tuning.expanded_per_batch).clamp(1, LARGEST_BATCH * self.threads);
        let rank = self.open[way as usize].take(size, &mut self.batch);
        self.graph.prefetch_visits(&self.batch);
        self.batch.retain(|&visit| self.graph.rank(visit) == rank && self.graph.least_total(visit) < self.enough);
        self.expanded += self.batch.len();
    }

    /// Returns the work of the busiest thread.
    fn expand(&mut self, way: Way, threads: usize, budget: &Budget) -> Result<Work, Stop> {
        let seeks_deadlocks = self.expanded >= self.tuning.deadlocks_after;
        let job = Job { graph: &self.graph, way, enough: self.enough, seeks_deadlocks, budget };
        if threads == 1 {
            let Worker { expander, harvest } = &mut self.workers[0];
            return expander.expand(job, &self.batch, harvest);
        }
        let parts = self.workers.iter_mut().zip(self.batch.chunks(self.batch.len().div_ceil(threads)));
        let works = in_parallel(parts, |(Worker { expander, harvest }, visits)| expander.expand(job, visits, harvest));
        works.into_iter().try_fold(0, |most, work| Ok(work?.max(most)))
    }

    fn file(&mut self, way: Way, threads: usize, budget: &Budget) -> Result<(), Stop> {
        for Worker { harvest, .. } in &mut self.workers[..threads] {
            let open = &mut self.open[way as usize];
            self.graph.file(way, harvest, open, self.threads, budget)?;
            if let Some(meeting) = harvest.meeting.filter(|meeting| meeting.cost < self.enough) {
                self.enough = meeting.cost;
                self.meeting = Some(meeting);
            }
            harvest.clear();
        }
        Ok(())
    }
}
