//! Safe-interval search in real time on roads, where nobody follows and a move holds more than its two cells.
//!
//! It is A* over (pose, safe interval) for the earliest arrival within a limit on waste, like [`sipp`](super::sipp).
//! A move starts once its target and its other places are free for as long as it lasts. At a penalty it starts sooner.

use fewest_base::budget::Stop;
use fewest_base::graph::Queue;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::terms::{Endings, SOLID, Terms};
use super::ticks::{FIRST, NEVER, Time};
use super::timed_roads::TimedRoads;
use super::timetable::{Timetable, Trip, Visit};
use crate::effort::Effort;
use crate::kinds::NOBODY;
use crate::model::Model;
use crate::plan::route::Arrival;
use crate::roads::Drive;

const NO_LABEL: u32 = u32::MAX;
/// The `lane` of a label that makes no move.
const STAYS: u32 = u32::MAX;
/// A search gives up at this many labels, which take some 70 MB.
const MOST_LABELS: usize = 1 << 20;
/// On a site of more places than this, the time that is left counts half as much again (weighted A*). Trips are then
/// found several times as fast, and the search for a better schedule gains more by that than each trip loses.
const LARGE_SITE: usize = 1000;

/// One way to be in a safe interval, or to run through the visits before it.
#[derive(Clone, Copy)]
struct Label {
    pose: u32,
    cell: u32,
    /// The visit that ends the safe interval.
    interval: u32,
    lane: u32,
    /// When the piece has arrived.
    ready: Time,
    parent: u32,
    /// The last piece that it ran through, which is not paid for again.
    paid: u32,
    /// Penalties, and the price of the waste, in ticks.
    charges: u64,
    wasted: u64,
}

#[derive(Default)]
pub(super) struct RoadSipp {
    labels: Vec<Label>,
    queue: Queue,
    endings: Endings,
    /// By pose and interval: the time and the waste with which it was last expanded.
    reached: FxHashMap<(u32, u32), (Time, u64)>,
}

/// One search.
struct Search<'a, P> {
    room: &'a mut RoadSipp,
    roads: &'a TimedRoads<'a>,
    table: &'a Timetable<'a>,
    piece: u32,
    terms: &'a Terms<P>,
}

impl RoadSipp {
    /// A good trip for an absent piece. Whoever it [runs into](Timetable::blockers) must be taken out.
    pub(super) fn trip(
        &mut self,
        model: &Model,
        roads: &TimedRoads<'_>,
        table: &Timetable<'_>,
        piece: u32,
        terms: &Terms<impl Fn(u32) -> u64>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Trip>, Stop> {
        let kind = model.kinds.of(piece);
        self.labels.clear();
        self.reached.clear();
        self.queue.reset(false);
        self.endings.find(if kind.leaves { &[] } else { &table.visits[kind.required[0] as usize] }, terms);
        let last = Search { room: self, roads, table, piece, terms }.run(model, effort)?;
        Ok(last.map(|last| self.trace(roads, last, kind.leaves, effort)))
    }

    fn trace(&self, roads: &TimedRoads<'_>, last: Label, leaves: bool, effort: &mut Effort<'_>) -> Trip {
        let (mut stops, mut lanes) = (Vec::new(), Vec::new());
        for label in std::iter::successors(Some(&last), |label| self.labels.get(label.parent as usize)) {
            if label.lane != STAYS {
                stops.push(Arrival { cell: label.cell, time: label.ready - roads.lasts(label.lane) });
                lanes.push(label.lane);
            } else if label.parent == NO_LABEL {
                stops.push(Arrival { cell: label.cell, time: 0 });
            }
        }
        stops.reverse();
        lanes.reverse();
        effort.work += 200 * stops.len() as u64;
        Trip { waste: last.wasted, ..Trip::on_roads(roads, stops, lanes, leaves) }
    }
}

impl<P: Fn(u32) -> u64> Search<'_, P> {
    /// The label that ends the best trip.
    fn run(&mut self, model: &Model, effort: &mut Effort<'_>) -> Result<Option<Label>, Stop> {
        let (piece, kind) = (self.piece, model.kinds.of(self.piece));
        let (pose, cell) = (self.roads.roads.start(piece), model.start(piece));
        let (lane, parent, paid) = (STAYS, NO_LABEL, NOBODY);
        self.push(Label { pose, cell, interval: 0, lane, ready: FIRST, parent, paid, charges: 0, wasted: 0 });
        while let Some((_, index)) = self.room.queue.pop().filter(|_| self.room.labels.len() < MOST_LABELS) {
            let label = self.room.labels[index];
            if self.is_outdone(&label) {
                continue;
            }
            self.room.reached.insert((label.pose, label.interval), (label.ready, label.wasted));
            let next_visit = self.table.visits[label.cell as usize][label.interval as usize];
            let is_gone = kind.leaves && label.ready <= next_visit.from;
            if label.cell == kind.required[0] && (is_gone || next_visit.piece == NOBODY) {
                return Ok(Some(label));
            }
            let labels_before = self.room.labels.len();
            let staying = Label { parent: index as u32, lane: STAYS, ..label };
            if next_visit.piece != NOBODY {
                self.push_through(Label { interval: label.interval + 1, ..staying }, [next_visit.piece]);
            }
            for (drive, waste) in model.drives(self.roads.roads, piece, label.pose) {
                let passes_exit = model.board.leaves_at(piece, label.cell);
                if waste <= self.terms.allowance - label.wasted && !passes_exit {
                    let charges = label.charges + self.terms.price * self.table.clock.least_for(waste);
                    self.drive(Label { charges, wasted: label.wasted + waste, ..staying }, drive, next_visit.from);
                }
            }
            effort.spend(2 + self.room.labels.len() - labels_before)?;
        }
        Ok(None)
    }

    /// Adds a label for each safe interval of the drive's target that the piece can be in by `must_leave`.
    fn drive(&mut self, from: Label, drive: &Drive, must_leave: Time) {
        let (lasts, table) = (self.roads.lasts(drive.lane), self.table);
        let (held, visits) = (self.roads.held(drive.lane), &table.visits[drive.cell as usize]);
        let Some(latest) = must_leave.min(NEVER - 1).checked_sub(lasts).filter(|&latest| from.ready <= latest) else {
            return;
        };
        let arriving = |start: Time| Label {
            pose: drive.pose,
            cell: drive.cell,
            interval: table.after(drive.cell, start + lasts - 1) as u32,
            lane: drive.lane,
            ready: start + lasts,
            ..from
        };
        let in_the_way = |start: Time| {
            let places = held.iter().chain([&drive.cell]);
            places.flat_map(move |&place| overlapping(&table.visits[place as usize], start, start + lasts))
        };
        let at_once: SmallVec<[u32; 8]> = in_the_way(from.ready).map(|visit| visit.piece).collect();
        if !at_once.is_empty() {
            self.push_through(arriving(from.ready), at_once);
        }
        let mut start = from.ready;
        while start <= latest && self.estimate(&arriving(start)) <= self.terms.most {
            start = in_the_way(start).map(|visit| visit.until).max().unwrap_or_else(|| {
                let label = arriving(start);
                self.push(label);
                visits[label.interval as usize].until
            });
        }
    }

    /// Adds a label that runs through these pieces, if that is allowed.
    fn push_through(&mut self, mut label: Label, others: impl IntoIterator<Item = u32>) {
        let paid_before = label.paid;
        for other in others {
            if other != paid_before && other != label.paid {
                let penalty = (self.terms.penalty)(other);
                if penalty >= SOLID {
                    return;
                }
                label.charges += penalty;
                label.paid = other;
            }
        }
        self.push(label);
    }

    fn push(&mut self, label: Label) {
        let estimate = self.estimate(&label);
        if estimate <= self.terms.most && !self.is_outdone(&label) {
            let is_large = self.roads.places > LARGE_SITE;
            let haste = if is_large { self.roads.time_left(self.piece, label.pose) / 2 } else { 0 };
            self.room.queue.push(estimate + haste);
            self.room.labels.push(label);
        }
    }

    /// About the least that the arrival and all charges can come to.
    fn estimate(&self, label: &Label) -> u64 {
        let soonest = u64::from(label.ready) + self.roads.time_left(self.piece, label.pose);
        label.charges + self.room.endings.best(soonest)
    }

    fn is_outdone(&self, label: &Label) -> bool {
        let reached = self.room.reached.get(&(label.pose, label.interval));
        // Lengths differ by thousandths, so without this a pose would be expanded for every trifle that a way saves.
        let trifle = self.terms.allowance / 8;
        reached.is_some_and(|&(ready, wasted)| ready <= label.ready && wasted <= label.wasted + trifle)
    }
}

/// The visits that hold a place at some time from `start` until just before `end`.
fn overlapping(visits: &[Visit], start: Time, end: Time) -> impl Iterator<Item = &Visit> {
    visits[visits.partition_point(|visit| visit.until <= start)..].iter().take_while(move |visit| visit.from < end)
}
