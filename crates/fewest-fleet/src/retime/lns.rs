//! Large-neighbourhood search on a schedule, by ejection chains with simulated annealing.
//!
//! A piece that is late takes an earlier trip through a few others. Those are put back with the time that it gained
//! to spend, and may in turn go through others. The change is kept if the schedule is hardly later than before.

use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_base::machine::in_parallel;
use fewest_base::work::{MILLISECOND, Work};

use super::aim::Aim;
use super::sipp::Sipp;
use super::terms::{PRICE, SOLID, Terms};
use super::timetable::{Timetable, Trip};
use super::worker::Worker;
use crate::effort::Effort;
use crate::plan::route::Arrival;

/// In beats. The figures here were found by trial on the MovingAI maps, and none is delicate.
const HEAT: f64 = 1.5;
/// A piece may run through others while fewer than so many are out, and fewer than so many are in the chain.
const WIDTH: usize = 3;
const LENGTH: usize = 12;
/// The first cycle's work, for each move of the plan.
const WORK_PER_MOVE: Work = 10_000;
/// Long enough that starting threads is cheap, and short enough that their changes seldom clash.
const ROUND: Work = 3 * MILLISECOND;
const FEWEST_ROUNDS: Work = 8;
/// A cycle is idle if it gains less than one part in this many of the arrivals.
const NEGLIGIBLE: u64 = 1000;
const MOST_IDLE_CYCLES: u32 = 3;

/// For each piece that it concerns, its old trip and its new one.
type Change = Vec<(u32, Trip, Trip)>;

/// What the search is willing to pay, which changes as it goes.
#[derive(Clone, Copy)]
struct Mood {
    /// The mean of the lateness that a change may add.
    heat: f64,
    price: u64,
}

/// One try.
struct Chain<'a, 'b> {
    aim: &'a Aim<'a>,
    table: &'a mut Timetable<'b>,
    mood: Mood,
    /// The pieces that are out. The last is next.
    waiting: Vec<u32>,
    replaced: Vec<(u32, Trip)>,
    /// What their trips may count for together.
    slack: u64,
}

impl Mood {
    #[inline]
    fn value(self, aim: &Aim<'_>, piece: u32, trip: &Trip) -> u64 {
        aim.lateness(piece, trip.arrival) + self.price * aim.clock.least_for(trip.waste)
    }
}

/// Shortens the first worker's schedule until that gains no more. `best` is always the best so far.
///
/// Each cycle cools from the same heat, for twice as long as the last. In a round all workers set out from one schedule,
/// and the first then repeats what the others have kept.
pub(super) fn shorten(aim: &Aim<'_>, workers: &mut [Worker<'_>], best: &mut Vec<Option<Trip>>) -> Result<(), Stop> {
    let moves: usize = best.iter().flatten().map(|trip| trip.stops.len()).sum();
    let (mut cycle, mut least, mut idle_cycles, mut price) = (WORK_PER_MOVE * moves as Work, aim.total(best), 0, PRICE);
    workers[0].table.follow(best);
    while least > 0 && idle_cycles < MOST_IDLE_CYCLES {
        let (before, rounds) = (least, (cycle / ROUND).max(FEWEST_ROUNDS));
        let crew = if cycle / rounds < ROUND / 4 { 1 } else { workers.len() };
        for round in 0..rounds {
            let heat = HEAT * f64::from(aim.clock.beat) * (1.0 - (round + 1) as f64 / rounds as f64);
            let (mood, current) = (Mood { heat, price }, workers[0].table.trips.clone());
            let changes = in_parallel(&mut workers[..crew], |worker| {
                worker.table.follow(&current);
                let (until, mut changes) = (worker.effort.work + cycle / rounds, Vec::new());
                while worker.effort.work < until {
                    changes.extend(try_change(aim, &mut worker.table, &mut worker.sipp, mood, &mut worker.effort)?);
                }
                Ok(changes)
            });
            let table = &mut workers[0].table;
            let changes = changes.into_iter().collect::<Result<Vec<_>, Stop>>()?;
            changes[1..].iter().flatten().for_each(|change| repeat(aim, table, change));
            let total = aim.total(&table.trips);
            if total < least {
                (least, *best) = (total, table.trips.clone());
            }
            // The price keeps a little of the allowance in hand, for the pieces that gain most by it.
            let is_short = aim.most_waste - table.waste < 2 * aim.model.unit + aim.most_waste / 200;
            price = if is_short { (price + 1).min(2 * PRICE) } else { price.saturating_sub(1) };
            if least == 0 {
                break;
            }
        }
        let arrivals: u64 = best.iter().flatten().map(|trip| u64::from(trip.arrival)).sum();
        idle_cycles = if (before - least) * NEGLIGIBLE > arrivals { 0 } else { idle_cycles + 1 };
        cycle *= 2;
    }
    Ok(())
}

/// Tries one change, and returns it if it is kept.
fn try_change(
    aim: &Aim<'_>,
    table: &mut Timetable<'_>,
    sipp: &mut Sipp,
    mood: Mood,
    effort: &mut Effort<'_>,
) -> Result<Option<Change>, Stop> {
    let value_of = |piece: u32| table.trips[piece as usize].as_ref().map_or(0, |trip| mood.value(aim, piece, trip));
    // The latest of a few, so that late pieces get most of the tries.
    let draws = 1 + effort.rng.usize(..4);
    let first =
        (0..draws).map(|_| effort.rng.u32(aim.model.pieces())).max_by_key(|&piece| value_of(piece)).unwrap_or(0);
    let slack = (-mood.heat * (1.0 - effort.rng.f64()).ln()) as u64;
    let mut chain = Chain { aim, table, mood, waiting: Vec::new(), replaced: Vec::new(), slack };
    let is_whole = chain.run(first, sipp, effort);
    let replaced = chain.replaced;
    if is_whole == Ok(true) {
        let change = |(piece, old): (u32, Trip)| Some((piece, old, table.trips[piece as usize].clone()?));
        return Ok(replaced.into_iter().map(change).collect());
    }
    replaced.iter().for_each(|&(piece, _)| drop(table.remove(piece)));
    for (piece, trip) in replaced {
        effort.work += 60 * trip.stops.len() as u64;
        table.add(piece, trip);
    }
    is_whole.map(|_| None)
}

/// Makes a change that another table has kept, if it still applies and fits.
fn repeat(aim: &Aim<'_>, table: &mut Timetable<'_>, change: &Change) {
    if !change.iter().all(|(piece, old, _)| table.trips[*piece as usize].as_ref().is_some_and(|own| own.is(old))) {
        return;
    }
    change.iter().for_each(|&(piece, ..)| drop(table.remove(piece)));
    let fits = change.iter().all(|(piece, _, new)| {
        let fits = table.waste + new.waste <= aim.most_waste && table.blockers(new).is_empty();
        fits.then(|| table.add(*piece, new.clone())).is_some()
    });
    if !fits {
        change.iter().for_each(|&(piece, ..)| drop(table.remove(piece)));
        change.iter().for_each(|(piece, old, _)| table.add(*piece, old.clone()));
    }
}

impl Chain<'_, '_> {
    /// Whether every piece that was taken out is back.
    fn run(&mut self, first: u32, sipp: &mut Sipp, effort: &mut Effort<'_>) -> Result<bool, Stop> {
        let (aim, price) = (self.aim, self.mood.price);
        self.take_out(first);
        // No one penalty suits every board, so each chain draws its own.
        let penalty = (u64::from(aim.clock.beat) << effort.rng.u32(..4)).max(self.slack >> effort.rng.u32(1..5));
        if effort.rng.bool() {
            self.take_out_hindrances(&mut effort.rng);
        }
        let mut placed: Vec<u32> = Vec::new();
        while let Some(piece) = self.waiting.pop() {
            let may_evict = self.waiting.len() < WIDTH && placed.len() + self.waiting.len() < LENGTH;
            let penalty = |other: u32| if may_evict && !placed.contains(&other) { penalty } else { SOLID };
            let most = if price > 0 { aim.soonest(piece) + self.slack } else { aim.latest(piece, self.slack) };
            let terms = Terms { allowance: aim.most_waste - self.table.waste, price, most, penalty };
            let Some(trip) = sipp.trip(aim.model, self.table, piece, &terms, effort)? else { return Ok(false) };
            let mut blockers = if may_evict { self.table.blockers(&trip) } else { Vec::new() };
            effort.rng.shuffle(&mut blockers);
            blockers.into_iter().for_each(|blocker| self.take_out(blocker));
            let Some(left) = self.slack.checked_sub(self.mood.value(aim, piece, &trip)) else { return Ok(false) };
            self.slack = left;
            self.table.add(piece, trip);
            placed.push(piece);
        }
        Ok(true)
    }

    /// Takes out a few of those for whom the first piece waited. It still goes in first.
    fn take_out_hindrances(&mut self, rng: &mut Rng) {
        let stops = self.replaced[0].1.stops.clone();
        let has_waited = |pair: &&[Arrival]| pair[1].time > pair[0].time + self.aim.clock.beat;
        let waits: Vec<Arrival> = stops.windows(2).filter(has_waited).map(|pair| pair[1]).collect();
        for _ in 0..rng.usize(1..=4) {
            let stop = rng.choice(&waits).copied().unwrap_or_else(|| stops[rng.usize(..stops.len())]);
            if let Some(before) = self.table.after(stop.cell, stop.time).checked_sub(1) {
                self.take_out(self.table.visits[stop.cell as usize][before].piece);
            }
        }
        self.waiting.reverse();
    }

    fn take_out(&mut self, piece: u32) {
        let Some(trip) = self.table.remove(piece) else { return };
        self.slack += self.mood.value(self.aim, piece, &trip);
        self.waiting.push(piece);
        if self.replaced.iter().all(|&(other, _)| other != piece) {
            self.replaced.push((piece, trip));
        }
    }
}
