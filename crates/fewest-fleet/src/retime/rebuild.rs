//! A prompt schedule from nothing, by rip-up and reroute: the longest trips go in first, and each may run through
//! others, who are taken out and put in again. A piece's penalty rises each time that it is taken out.
//!
//! Where that goes round in circles, a piece is *pinned*: the pinned ones make their moves of the given plan, in its
//! order, and are never taken out. That plan is legal without the others too, so at worst it is what comes of this.

use std::cmp::Reverse;
use std::collections::VecDeque;

use fewest_base::budget::Stop;
use fewest_base::machine::in_parallel;
use fewest_base::work::{MILLISECOND, Work};

use super::given::Given;
use super::objective::Objective;
use super::terms::{PRICE, SOLID, Terms};
use super::timetable::{Timetable, Trip};
use super::worker::Worker;

/// In typical moves, for a piece that was never taken out. Less gives a more prompt schedule, but takes far longer.
const PENALTY: u64 = 10;
/// The most trips that a thread plans at once. They do not see each other.
const BATCH: usize = 4;
/// The insertions after which a piece is pinned, unless fewer are waiting than ever before. Each that waits adds a tenth.
const PATIENCE: usize = 150;

/// All penalties are tripled after this much work, and again after as much more. Most plans need far less.
const WORK_BEFORE_TRIPLING: Work = 100 * MILLISECOND;
const WORK_PER_MOVE_BEFORE_TRIPLING: Work = 8000;

struct Rebuild<'a> {
    objective: &'a Objective<'a>,
    waiting: VecDeque<u32>,
    evictions: Vec<u64>,
    /// The start of each piece that is pinned.
    pinned: Vec<Option<u32>>,
    /// What each piece wastes in the given plan, and what is left for all beyond that.
    shares: Vec<u64>,
    pool: u64,
}

/// Fills the first worker's table, which is empty. The workers have done no work yet.
pub(super) fn rebuild(
    objective: &Objective<'_>,
    given: &Given,
    shares: Vec<u64>,
    workers: &mut [Worker<'_>],
) -> Result<(), Stop> {
    let mut waiting: Vec<u32> = objective.model.pieces().collect();
    waiting.sort_by_key(|&piece| Reverse(objective.soonest(piece)));
    let mut state = Rebuild {
        objective,
        waiting: waiting.into(),
        evictions: vec![0; shares.len()],
        pinned: vec![None; shares.len()],
        pool: objective.most_waste - shares.iter().sum::<u64>(),
        shares,
    };
    let mut fewest_waiting = usize::MAX;
    let mut idle_insertions = 0;
    let work_per_tripling = WORK_BEFORE_TRIPLING + WORK_PER_MOVE_BEFORE_TRIPLING * given.steps.len() as Work;
    while !state.waiting.is_empty() {
        let work: Work = workers.iter().map(|worker| worker.effort.work).sum();
        let factor = 3u64.pow((work / work_per_tripling).min(2) as u32);
        let batch = state.plan_batch(factor, workers)?;
        let batch_size = batch.len();
        let first = &mut workers[0];
        let mut stuck = Vec::new();
        for (piece, trip) in batch {
            match trip {
                Some(trip) if trip.waste <= state.allowance(piece) => state.force(piece, trip, &mut first.table),
                // Another of the batch has drawn on the pool.
                Some(_) => state.waiting.push_front(piece),
                None => stuck.push(piece),
            }
        }
        idle_insertions = if state.waiting.len() < fewest_waiting { 0 } else { idle_insertions + batch_size };
        fewest_waiting = fewest_waiting.min(state.waiting.len());
        if idle_insertions > PATIENCE * (10 + state.waiting.len()) / 10 {
            if let Some(piece) = state.take_most_evicted() {
                stuck.push(piece);
            }
            idle_insertions = 0;
        }
        if !stuck.is_empty() {
            state.pin(&stuck, given, first)?;
        }
    }
    Ok(())
}

impl Rebuild<'_> {
    fn allowance(&self, piece: u32) -> u64 {
        self.shares[piece as usize] + self.pool
    }

    /// Takes the next few waiting pieces, and plans a trip for each among those in the first worker's table.
    fn plan_batch(&mut self, factor: u64, workers: &mut [Worker<'_>]) -> Result<Vec<(u32, Option<Trip>)>, Stop> {
        let per_worker = (self.waiting.len() / 8 / workers.len()).min(BATCH);
        let batch: Vec<u32> = self.waiting.drain(..(per_worker * workers.len()).max(1)).collect();
        let current = workers[0].table.trips.clone();
        let planned = in_parallel(workers.iter_mut().zip(batch.chunks(per_worker.max(1))), |(worker, pieces)| {
            worker.table.follow(&current);
            pieces.iter().map(|&piece| self.plan(piece, factor, worker)).collect::<Result<Vec<_>, Stop>>()
        });
        let planned: Vec<Vec<Option<Trip>>> = planned.into_iter().collect::<Result<_, _>>()?;
        Ok(batch.into_iter().zip(planned.into_iter().flatten()).collect())
    }

    fn take_most_evicted(&mut self) -> Option<u32> {
        let place = (0..self.waiting.len()).max_by_key(|&place| self.evictions[self.waiting[place] as usize])?;
        self.waiting.remove(place)
    }

    /// `factor` multiplies the penalties, which gives a later schedule, but ends a long stall sooner.
    fn plan(&self, piece: u32, factor: u64, worker: &mut Worker<'_>) -> Result<Option<Trip>, Stop> {
        let unit = u64::from(self.objective.clock.typical_move) * factor;
        let penalty = |other: u32| match (self.pinned[other as usize], self.evictions[other as usize]) {
            (Some(_), _) => SOLID,
            (None, evictions) => unit.saturating_mul((PENALTY + evictions) * (1 + evictions)).min(SOLID >> 10),
        };
        let terms = Terms { allowance: self.allowance(piece), price: PRICE, most: SOLID - 1, penalty };
        worker.sipp.trip(self.objective.model, &mut worker.table, piece, &terms, &mut worker.effort)
    }

    /// Adds the trip, and takes out whoever it runs into.
    fn force(&mut self, piece: u32, trip: Trip, table: &mut Timetable<'_>) {
        for blocker in table.blockers(piece, &trip) {
            if let Some(old) = table.remove(blocker) {
                self.pool += old.waste.saturating_sub(self.shares[blocker as usize]);
                self.evictions[blocker as usize] += 1;
                self.waiting.push_back(blocker);
            }
        }
        self.pool -= trip.waste.saturating_sub(self.shares[piece as usize]);
        table.add(piece, trip);
    }

    /// Pins these pieces too, and gives all that are pinned their earliest trips in the given plan's order.
    fn pin(
        &mut self,
        pieces: &[u32],
        given: &Given,
        Worker { table, effort, .. }: &mut Worker<'_>,
    ) -> Result<(), Stop> {
        for &piece in pieces {
            self.pinned[piece as usize] = Some(self.objective.model.start(piece));
        }
        let trips = given.earliest(&self.objective.clock, self.objective.model, &self.pinned);
        let trips: Vec<_> = (0..).zip(trips).filter_map(|(piece, trip)| Some((piece, trip?))).collect();
        for &(piece, _) in &trips {
            table.remove(piece);
        }
        effort.spend(given.steps.len() / 32 + trips.iter().map(|(_, trip)| trip.path.len()).sum::<usize>())?;
        for (piece, trip) in trips {
            self.force(piece, Trip { waste: self.shares[piece as usize], ..trip }, table);
        }
        Ok(())
    }
}
