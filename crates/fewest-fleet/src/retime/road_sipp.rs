//! Safe-interval search in real time on roads, where nobody follows and a move holds more than its two cells.
//!
//! It is A* over (pose, safe interval) for the earliest arrival within a limit on waste, like [`sipp`](super::sipp).
//! A move starts once its target and its other places are free for as long as it lasts. At a penalty it starts sooner.

use fewest_base::budget::Stop;
use fewest_base::graph::Queue;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::terms::{Endings, SOLID, Terms};
use super::ticks::{NEVER, Time};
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
/// What it takes to trace one move of a trip, and to enter it in the timetable.
const WORK_PER_TRACED_MOVE: u64 = 200;

/// One way to be in a safe interval, or to run through the visits before it.
#[derive(Clone, Copy)]
struct Label {
    pose: u32,
    cell: u32,
    /// The visit that ends the safe interval.
    interval: u32,
    lane: u32,
    /// When the move starts, and when it and the waits at its stops are over.
    start: Time,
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
    buffers: &'a mut RoadSipp,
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
        self.endings.find(table.visits_of_goal(kind), terms);
        let last = Search { buffers: self, roads, table, piece, terms }.run(model, effort)?;
        Ok(last.map(|last| self.trace(roads, piece, last, kind.leaves, effort)))
    }

    fn trace(&self, roads: &TimedRoads<'_>, piece: u32, last: Label, leaves: bool, effort: &mut Effort<'_>) -> Trip {
        let mut path = Vec::new();
        let mut lanes = Vec::new();
        for label in std::iter::successors(Some(&last), |label| self.labels.get(label.parent as usize)) {
            if label.lane != STAYS {
                path.push(Arrival { cell: label.cell, time: label.start });
                lanes.push(label.lane);
            } else if label.parent == NO_LABEL {
                path.push(Arrival { cell: label.cell, time: 0 });
            }
        }
        path.reverse();
        lanes.reverse();
        effort.work += WORK_PER_TRACED_MOVE * path.len() as u64;
        Trip { waste: last.wasted, ..Trip::on_roads(roads, piece, path, lanes, last.ready, leaves) }
    }
}

impl<P: Fn(u32) -> u64> Search<'_, P> {
    /// The label that ends the best trip.
    fn run(&mut self, model: &Model, effort: &mut Effort<'_>) -> Result<Option<Label>, Stop> {
        let piece = self.piece;
        let kind = model.kinds.of(self.piece);
        let pace = self.table.clock.pace(piece);
        let pose = self.roads.roads.start(piece);
        let cell = model.start(piece);
        self.push(Label {
            pose,
            cell,
            interval: 0,
            lane: STAYS,
            start: 0,
            ready: self.table.clock.outset(model, piece),
            parent: NO_LABEL,
            paid: NOBODY,
            charges: 0,
            wasted: 0,
        });
        while self.buffers.labels.len() < MOST_LABELS
            && let Some((_, index)) = self.buffers.queue.pop()
        {
            let label = self.buffers.labels[index];
            if self.is_outdone(&label) {
                continue;
            }
            self.buffers.reached.insert((label.pose, label.interval), (label.ready, label.wasted));
            let next_visit = self.table.visits[label.cell as usize][label.interval as usize];
            let is_gone = kind.leaves && label.ready <= next_visit.from;
            let may_end = self.roads.roads.is_on_last_leg(piece, label.pose);
            if may_end && (is_gone || next_visit.piece == NOBODY) && model.kinds.is_end_of(piece, label.cell) {
                return Ok(Some(label));
            }
            let labels_before = self.buffers.labels.len();
            let staying = Label { parent: index as u32, lane: STAYS, ..label };
            if next_visit.piece != NOBODY {
                self.push_through(Label { interval: label.interval + 1, ..staying }, [next_visit.piece]);
            }
            for (drive, waste) in model.drives(self.roads.roads, piece, label.pose) {
                let passes_exit = may_end && model.board.leaves_at(piece, label.cell);
                if waste <= self.terms.allowance - label.wasted && !passes_exit {
                    let charges = label.charges + self.terms.price * pace.least_for(waste);
                    let ready = label.ready.max(pace.departure);
                    self.drive(
                        Label { ready, charges, wasted: label.wasted + waste, ..staying },
                        &drive,
                        next_visit.from,
                    );
                }
            }
            effort.spend(2 + self.buffers.labels.len() - labels_before)?;
        }
        Ok(None)
    }

    /// Adds a label for each safe interval of the drive's target that the piece can be in by `must_leave`.
    fn drive(&mut self, from: Label, drive: &Drive, must_leave: Time) {
        let lasts = self.roads.lasts(self.piece, drive.lane);
        let table = self.table;
        let wait = table.clock.pace(self.piece).wait(self.roads.roads.leg(from.pose), self.roads.roads.leg(drive.pose));
        let held = self.roads.held(drive.lane);
        let visits = &table.visits[drive.cell as usize];
        let Some(latest) = must_leave.min(NEVER - wait - 1).checked_sub(lasts).filter(|&latest| from.ready <= latest)
        else {
            return;
        };
        let arriving = |start: Time| Label {
            pose: drive.pose,
            cell: drive.cell,
            interval: table.after(drive.cell, start + lasts - 1) as u32,
            lane: drive.lane,
            start,
            ready: start + lasts + wait,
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
            if let Some(all_gone) = in_the_way(start).map(|visit| visit.until).max() {
                start = all_gone;
            } else {
                let label = arriving(start);
                self.push(label);
                start = visits[label.interval as usize].until;
            }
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
            let overweight = if is_large { self.roads.time_left(self.piece, label.pose) / 2 } else { 0 };
            self.buffers.queue.push(estimate + overweight);
            self.buffers.labels.push(label);
        }
    }

    /// About the least that the arrival and all charges can come to.
    fn estimate(&self, label: &Label) -> u64 {
        let soonest = u64::from(label.ready) + self.roads.time_left(self.piece, label.pose);
        label.charges + self.buffers.endings.best(soonest)
    }

    fn is_outdone(&self, label: &Label) -> bool {
        let reached = self.buffers.reached.get(&(label.pose, label.interval));
        // Lengths differ by thousandths, so without this a pose would be expanded for every trifle that a way saves.
        let negligible = self.terms.allowance / 8;
        // Over several legs the ways to be a little sooner or thriftier multiply, and more searches gain more than they do.
        let has_stops = !self.roads.roads.itinerary(self.piece).is_empty();
        reached
            .is_some_and(|&(ready, wasted)| has_stops || (ready <= label.ready && wasted <= label.wasted + negligible))
    }
}

/// The visits that hold a place at some time from `start` until just before `end`.
fn overlapping(visits: &[Visit], start: Time, end: Time) -> impl Iterator<Item = &Visit> {
    visits[visits.partition_point(|visit| visit.until <= start)..].iter().take_while(move |visit| visit.from < end)
}
