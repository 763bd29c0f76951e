//! A prompt schedule from nothing, by rip-up and reroute: the longest trips go in first, and each may run through
//! others, who are taken out and put in again. A piece's penalty rises each time that it is taken out.
//!
//! Where that goes round in circles, a piece is *pinned*: the pinned ones make their moves of the given plan, in its
//! order, and are never taken out. That plan is legal without the others too, so at worst it is what comes of this.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use fewest_base::budget::Stop;
use fewest_base::machine::in_parallel;

use super::aim::Aim;
use super::given::Given;
use super::terms::{PRICE, SOLID, Terms};
use super::timetable::{Timetable, Trip};
use super::worker::Worker;

/// In beats, for a piece that was never taken out. Less gives a more prompt schedule, but takes far longer.
const PENALTY: u64 = 10;
/// The most trips that a thread plans at once. They do not see each other.
const BATCH: usize = 4;
/// The insertions after which a piece is pinned, unless fewer are waiting than ever before. Each that waits adds a tenth.
const PATIENCE: usize = 150;

/// With less time than this for each move, the lowest penalties are not even tried.
const TO_PLACE: Duration = Duration::from_micros(15);

struct Rebuild<'a> {
    aim: &'a Aim<'a>,
    waiting: VecDeque<u32>,
    evictions: Vec<u64>,
    /// The start of each piece that is pinned.
    pinned: Vec<Option<u32>>,
    /// What each piece wastes in the given plan, and what is left for all beyond that.
    shares: Vec<u64>,
    pool: u64,
}

/// Fills the first worker's table, which is empty.
pub(super) fn rebuild(aim: &Aim<'_>, given: &Given, shares: Vec<u64>, workers: &mut [Worker<'_>]) -> Result<(), Stop> {
    let mut waiting: Vec<u32> = aim.model.pieces().collect();
    waiting.sort_by_key(|&piece| Reverse(aim.soonest(piece)));
    let (pool, evictions, pinned) =
        (aim.most_waste - shares.iter().sum::<u64>(), vec![0; shares.len()], vec![None; shares.len()]);
    let mut state = Rebuild { aim, waiting: waiting.into(), evictions, pinned, shares, pool };
    let (budget, mut fewest, mut stalled) = (workers[0].effort.budget, usize::MAX, 0);
    let time = budget.time_left().unwrap_or(Duration::MAX);
    let is_tight = time < TO_PLACE * given.steps.len().try_into().unwrap_or(u32::MAX);
    let leisure = [time / 4, time / 2].map(|share| budget.slice(if is_tight { Duration::ZERO } else { share }));
    while !state.waiting.is_empty() {
        let each = (state.waiting.len() / 8 / workers.len()).min(BATCH);
        let batch: Vec<u32> = state.waiting.drain(..(each * workers.len()).max(1)).collect();
        let current = workers[0].table.trips.clone();
        let haste = leisure.iter().map(|share| if share.check().is_ok() { 1 } else { 3 }).product();
        let planned = in_parallel(workers.iter_mut().zip(batch.chunks(each.max(1))), |(worker, pieces)| {
            worker.table.follow(&current);
            pieces.iter().map(|&piece| state.plan(piece, haste, worker)).collect::<Result<Vec<_>, Stop>>()
        });
        let (first, mut stuck) = (&mut workers[0], Vec::new());
        for (&piece, trip) in
            batch.iter().zip(planned.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten())
        {
            match trip {
                Some(trip) if trip.waste <= state.allowance(piece) => state.force(piece, trip, &mut first.table),
                Some(_) => state.waiting.push_front(piece),
                None => stuck.push(piece),
            }
        }
        stalled = if state.waiting.len() < fewest { 0 } else { stalled + batch.len() };
        fewest = fewest.min(state.waiting.len());
        if stalled > PATIENCE * (10 + state.waiting.len()) / 10 {
            let worst = (0..state.waiting.len()).max_by_key(|&place| state.evictions[state.waiting[place] as usize]);
            stuck.extend(worst.and_then(|place| state.waiting.remove(place)));
            stalled = 0;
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

    /// `haste` multiplies the penalties, which gives a later schedule, but far sooner.
    fn plan(&self, piece: u32, haste: u64, worker: &mut Worker<'_>) -> Result<Option<Trip>, Stop> {
        let beat = u64::from(self.aim.clock.beat) * haste;
        let penalty = |other: u32| match (self.pinned[other as usize], self.evictions[other as usize]) {
            (Some(_), _) => SOLID,
            (None, evictions) => beat.saturating_mul((PENALTY + evictions) * (1 + evictions)).min(SOLID >> 10),
        };
        let terms = Terms { allowance: self.allowance(piece), price: PRICE, most: SOLID - 1, penalty };
        worker.sipp.trip(self.aim.model, &mut worker.table, piece, &terms, &mut worker.effort)
    }

    fn force(&mut self, piece: u32, trip: Trip, table: &mut Timetable<'_>) {
        for blocker in table.blockers(&trip) {
            if let Some(old) = table.remove(blocker) {
                self.pool += old.waste.saturating_sub(self.shares[blocker as usize]);
                self.evictions[blocker as usize] += 1;
                self.waiting.push_back(blocker);
            }
        }
        self.pool -= trip.waste.saturating_sub(self.shares[piece as usize]);
        table.add(piece, trip);
    }

    fn pin(
        &mut self,
        pieces: &[u32],
        given: &Given,
        Worker { table, effort, .. }: &mut Worker<'_>,
    ) -> Result<(), Stop> {
        pieces.iter().for_each(|&piece| self.pinned[piece as usize] = Some(self.aim.model.start(piece)));
        let trips = given.earliest(&self.aim.clock, self.aim.model, &self.pinned);
        let trips: Vec<_> = (0..).zip(trips).filter_map(|(piece, trip)| Some((piece, trip?))).collect();
        trips.iter().for_each(|&(piece, _)| drop(table.remove(piece)));
        effort.spend(given.steps.len() / 32 + trips.iter().map(|(_, trip)| trip.stops.len()).sum::<usize>())?;
        for (piece, trip) in trips {
            self.force(piece, Trip { waste: self.shares[piece as usize], ..trip }, table);
        }
        Ok(())
    }
}
