//! Large-neighbourhood search on a schedule, by ejection chains with simulated annealing.
//!
//! A piece that is late takes an earlier trip through a few others. Those are put back with the time that it gained
//! to spend, and may in turn go through others. The change is kept if the schedule is hardly later than before.

use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_base::machine::in_parallel;
use fewest_base::work::{MILLISECOND, Work};

use super::objective::Objective;
use super::sipp::{Sipp, WORK_PER_TRACED_MOVE};
use super::terms::{PRICE, SOLID, Terms};
use super::timetable::{Timetable, Trip};
use super::worker::Worker;
use crate::effort::Effort;
use crate::plan::route::Arrival;

/// The first temperature of a cycle, in typical moves.
///
/// The figures here were found by trial on the MovingAI maps, and none is delicate.
const FIRST_TEMPERATURE: f64 = 1.5;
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

struct Replacement {
    piece: u32,
    old: Trip,
    new: Trip,
}

type Change = Vec<Replacement>;

/// What the search is willing to pay, which changes as it goes.
#[derive(Clone, Copy)]
struct Weights {
    /// The mean of the lateness that a change may add.
    temperature: f64,
    price: u64,
}

/// One try.
struct Chain<'a, 'b> {
    objective: &'a Objective<'a>,
    table: &'a mut Timetable<'b>,
    weights: Weights,
    /// The pieces that are out. The last is next.
    waiting: Vec<u32>,
    replaced: Vec<(u32, Trip)>,
    /// What their trips may count for together.
    slack: u64,
}

impl Weights {
    #[inline]
    fn value(self, objective: &Objective<'_>, piece: u32, trip: &Trip) -> u64 {
        objective.lateness(piece, trip.arrival) + self.price * objective.clock.pace(piece).least_for(trip.waste)
    }
}

/// Shortens the first worker's schedule until that gains no more. `best` is always the best so far.
///
/// Each cycle cools from the same temperature, for twice as long as the last.
pub(super) fn shorten(
    objective: &Objective<'_>,
    workers: &mut [Worker<'_>],
    best: &mut Vec<Option<Trip>>,
) -> Result<(), Stop> {
    let moves: usize = best.iter().flatten().map(|trip| trip.path.len()).sum();
    let mut work_per_cycle = WORK_PER_MOVE * moves as Work;
    let mut least = objective.total(best);
    let mut idle_cycles = 0;
    let mut price = PRICE;
    workers[0].table.follow(best);
    while least > 0 && idle_cycles < MOST_IDLE_CYCLES {
        let before = least;
        let rounds = (work_per_cycle / ROUND).max(FEWEST_ROUNDS);
        let work_per_round = work_per_cycle / rounds;
        let threads = if work_per_round < ROUND / 4 { 1 } else { workers.len() };
        for round in 0..rounds {
            let part_left = 1.0 - (round + 1) as f64 / rounds as f64;
            let temperature = FIRST_TEMPERATURE * f64::from(objective.clock.typical_move) * part_left;
            run_round(objective, &mut workers[..threads], Weights { temperature, price }, work_per_round)?;
            let table = &workers[0].table;
            let total = objective.total(&table.trips);
            if total < least {
                least = total;
                best.clone_from(&table.trips);
            }
            // The price keeps a little of the allowance in hand, for the pieces that gain most by it.
            let kept_in_hand = 2 * objective.model.unit + objective.most_waste / 200;
            let is_short = objective.most_waste - table.waste < kept_in_hand;
            price = if is_short { (price + 1).min(2 * PRICE) } else { price.saturating_sub(1) };
            if least == 0 {
                break;
            }
        }
        let arrivals: u64 = best.iter().flatten().map(|trip| u64::from(trip.arrival)).sum();
        let has_gained = (before - least) * NEGLIGIBLE > arrivals;
        idle_cycles = if has_gained { 0 } else { idle_cycles + 1 };
        work_per_cycle *= 2;
    }
    Ok(())
}

/// All workers set out from the first one's schedule, and the first then repeats what the others have kept.
fn run_round(objective: &Objective<'_>, workers: &mut [Worker<'_>], weights: Weights, work: Work) -> Result<(), Stop> {
    let current = workers[0].table.trips.clone();
    let changes = in_parallel(&mut *workers, |worker| {
        worker.table.follow(&current);
        let until = worker.effort.work + work;
        let mut changes = Vec::new();
        while worker.effort.work < until {
            if let Some(change) =
                try_change(objective, &mut worker.table, &mut worker.sipp, weights, &mut worker.effort)?
            {
                changes.push(change);
            }
        }
        Ok(changes)
    });
    let changes = changes.into_iter().collect::<Result<Vec<_>, Stop>>()?;
    for change in changes[1..].iter().flatten() {
        repeat(objective, &mut workers[0].table, change);
    }
    Ok(())
}

/// Tries one change, and returns it if it is kept.
fn try_change(
    objective: &Objective<'_>,
    table: &mut Timetable<'_>,
    sipp: &mut Sipp,
    weights: Weights,
    effort: &mut Effort<'_>,
) -> Result<Option<Change>, Stop> {
    let value_of =
        |piece: u32| table.trips[piece as usize].as_ref().map_or(0, |trip| weights.value(objective, piece, trip));
    // The latest of a few, so that late pieces get most of the tries.
    let draws = 1 + effort.rng.usize(..4);
    let first =
        (0..draws).map(|_| effort.rng.u32(objective.model.pieces())).max_by_key(|&piece| value_of(piece)).unwrap_or(0);
    // Annealing's rule of acceptance, drawn beforehand so that it can bound the searches.
    let slack = (-weights.temperature * (1.0 - effort.rng.f64()).ln()) as u64;
    let mut chain = Chain { objective, table, weights, waiting: Vec::new(), replaced: Vec::new(), slack };
    let is_whole = chain.run(first, sipp, effort);
    let replaced = chain.replaced;
    if is_whole == Ok(true) {
        let change =
            |(piece, old): (u32, Trip)| Some(Replacement { piece, old, new: table.trips[piece as usize].clone()? });
        return Ok(replaced.into_iter().map(change).collect());
    }
    for &(piece, _) in &replaced {
        table.remove(piece);
    }
    for (piece, trip) in replaced {
        effort.work += WORK_PER_TRACED_MOVE * trip.path.len() as u64;
        table.add(piece, trip);
    }
    is_whole.map(|_| None)
}

/// Makes a change that another table has kept, if it still applies and fits.
fn repeat(objective: &Objective<'_>, table: &mut Timetable<'_>, change: &Change) {
    let has_old_trip = |Replacement { piece, old, .. }: &Replacement| {
        table.trips[*piece as usize].as_ref().is_some_and(|trip| trip.is(old))
    };
    if !change.iter().all(has_old_trip) {
        return;
    }
    let take_all_out = |table: &mut Timetable<'_>| {
        for replacement in change {
            table.remove(replacement.piece);
        }
    };
    take_all_out(table);
    for Replacement { piece, new, .. } in change {
        let fits = table.waste + new.waste <= objective.most_waste && table.blockers(*piece, new).is_empty();
        if !fits {
            take_all_out(table);
            for Replacement { piece, old, .. } in change {
                table.add(*piece, old.clone());
            }
            return;
        }
        table.add(*piece, new.clone());
    }
}

impl Chain<'_, '_> {
    /// Whether every piece that was taken out is back.
    fn run(&mut self, first: u32, sipp: &mut Sipp, effort: &mut Effort<'_>) -> Result<bool, Stop> {
        let objective = self.objective;
        let price = self.weights.price;
        self.take_out(first);
        // No one penalty suits every board, so each chain draws its own.
        let by_moves = u64::from(objective.clock.typical_move) << effort.rng.u32(..4);
        let by_slack = self.slack >> effort.rng.u32(1..5);
        let penalty = by_moves.max(by_slack);
        if effort.rng.bool() {
            self.take_out_causes_of_waits(&mut effort.rng);
        }
        let mut placed: Vec<u32> = Vec::new();
        while let Some(piece) = self.waiting.pop() {
            let may_evict = self.waiting.len() < WIDTH && placed.len() + self.waiting.len() < LENGTH;
            let penalty = |other: u32| if may_evict && !placed.contains(&other) { penalty } else { SOLID };
            let most =
                if price > 0 { objective.soonest(piece) + self.slack } else { objective.latest(piece, self.slack) };
            let terms = Terms { allowance: objective.most_waste - self.table.waste, price, most, penalty };
            let Some(trip) = sipp.trip(objective.model, self.table, piece, &terms, effort)? else { return Ok(false) };
            let mut blockers = if may_evict { self.table.blockers(piece, &trip) } else { Vec::new() };
            effort.rng.shuffle(&mut blockers);
            for blocker in blockers {
                self.take_out(blocker);
            }
            let Some(left) = self.slack.checked_sub(self.weights.value(objective, piece, &trip)) else {
                return Ok(false);
            };
            self.slack = left;
            self.table.add(piece, trip);
            placed.push(piece);
        }
        Ok(true)
    }

    /// Takes out a few of those for whom the first piece waited. It still goes in first.
    fn take_out_causes_of_waits(&mut self, rng: &mut Rng) {
        let (_, first_trip) = &self.replaced[0];
        let path = first_trip.path.clone();
        let has_waited = |pair: &&[Arrival]| pair[1].time > pair[0].time + self.objective.clock.typical_move;
        let waits: Vec<Arrival> = path.windows(2).filter(has_waited).map(|pair| pair[1]).collect();
        for _ in 0..rng.usize(1..=4) {
            let entered = rng.choice(&waits).copied().unwrap_or_else(|| path[rng.usize(..path.len())]);
            if let Some(before) = self.table.after(entered.cell, entered.time).checked_sub(1) {
                self.take_out(self.table.visits[entered.cell as usize][before].piece);
            }
        }
        self.waiting.reverse();
    }

    fn take_out(&mut self, piece: u32) {
        let Some(trip) = self.table.remove(piece) else { return };
        self.slack += self.weights.value(self.objective, piece, &trip);
        self.waiting.push(piece);
        if self.replaced.iter().all(|&(other, _)| other != piece) {
            self.replaced.push((piece, trip));
        }
    }
}
