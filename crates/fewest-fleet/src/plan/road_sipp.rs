//! Safe-interval search on roads, where a move needs the cells that its lane passes to be empty too.
//!
//! It is A* over (pose, safe interval) with waste and penalties as the cost, like [`sipp`](super::sipp). A move is made
//! at the first time at which its target and all that it passes are free. At a penalty it is made sooner, and whoever
//! the route then runs into must be taken out.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Queue;
use rustc_hash::FxHashMap;

use super::reservations::ReservationTable;
use super::route::{Arrival, END, Route};
use super::sipp::{Limits, Penalties, has_grown_much, random_fraction};
use crate::effort::{Effort, NODE};
use crate::kinds::NOBODY;
use crate::model::Model;
use crate::potential::rotation;
use crate::roads::{Drive, Roads};

/// The `interval` of a label that ends the route, once its surcharge is paid.
const FINISHED: u32 = u32::MAX;
const NO_LABEL: u32 = u32::MAX;
/// The `lane` of a label that makes no move.
const STAYS: u32 = u32::MAX;

/// One way to be in a safe interval.
#[derive(Clone, Copy)]
struct Label {
    pose: u32,
    cell: u32,
    /// The visit that ends the safe interval.
    interval: u32,
    /// Before the safe interval opens, if the piece runs through the visit that comes before it.
    time: u32,
    lane: u32,
    parent: u32,
    /// The last piece that it ran into. One that stands beside several lanes in a row is paid for once.
    paid: u32,
    wasted: u64,
}

/// One thread's buffers for searches.
pub(super) struct RoadSipp {
    labels: Vec<Label>,
    /// Its entries are the labels.
    queue: Queue,
    /// By pose and interval: the earliest time at which it was reached. A pose that is a cell has that in the table.
    reached: FxHashMap<(u32, u32), u32>,
    memory: Reservation,
}

/// One search.
struct Search<'a, P> {
    buffers: &'a mut RoadSipp,
    model: &'a Model,
    roads: &'a Roads,
    table: &'a mut ReservationTable,
    piece: u32,
    allowance: u64,
    /// The most for waste and penalties together.
    most: u64,
    penalties: &'a P,
}

impl RoadSipp {
    pub(super) fn new(budget: &Budget) -> Result<RoadSipp, Stop> {
        let memory = budget.reserve(0)?;
        Ok(RoadSipp { labels: Vec::new(), queue: Queue::default(), reached: FxHashMap::default(), memory })
    }

    /// A route within `allowance` for an absent piece, whose extra and penalties are low, and at most `most` together.
    pub(super) fn route(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        Limits { allowance, most }: Limits,
        penalties: &impl Penalties,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        let roads = model.roads.as_ref().expect("this search is for roads");
        self.labels.clear();
        self.reached.clear();
        self.queue.reset((0..=roads.itinerary(piece).last_leg()).all(|leg| roads.map(piece, leg).cheapest.is_unit()));
        let mut search = Search { buffers: self, model, roads, table, piece, allowance, most, penalties };
        let found = search.run(effort);
        for label in search.buffers.labels.iter().filter(|label| label.interval != FINISHED) {
            search.table.visits[label.interval as usize].reached = u32::MAX;
        }
        Ok(found?.map(|last| search.trace(last, effort)))
    }
}

impl<P: Penalties> Search<'_, P> {
    /// The label that ends the cheapest route.
    fn run(&mut self, effort: &mut Effort<'_>) -> Result<Option<u32>, Stop> {
        let model = self.model;
        let piece = self.piece;
        let pose = self.roads.start(piece);
        let cell = model.start(piece);
        let interval = self.table.list(cell).start as u32;
        self.push(0, Label { pose, cell, interval, time: 1, lane: STAYS, parent: NO_LABEL, paid: NOBODY, wasted: 0 });
        let may_park = self.table.has_spare(model, piece);
        // The order of drives decides among equal routes. It varies with the pose, and from search to search.
        let salt = effort.rng.u32(..) | 1;
        while let Some((cost, index)) = self.buffers.queue.pop() {
            let label = self.buffers.labels[index];
            if label.interval == FINISHED {
                return Ok(Some(label.parent));
            }
            if label.time >= self.reached(&label) {
                continue;
            }
            self.mark_reached(&label);
            let may_end = self.roads.is_on_last_leg(piece, label.pose);
            if may_end && model.board.leaves_at(piece, label.cell) {
                return Ok(Some(index as u32));
            }
            let labels_before = self.buffers.labels.len();
            let staying = Label { parent: index as u32, lane: STAYS, ..label };
            let next_visit = self.table.visits[label.interval as usize];
            if next_visit.piece != NOBODY {
                let through = Label { interval: label.interval + 1, time: next_visit.enter.max(label.time), ..staying };
                self.push_through(cost, through, [next_visit.piece].into_iter());
            } else if may_end
                && (model.is_required(piece, label.cell) || (may_park && model.is_optional(piece, label.cell)))
            {
                match model.surcharge(piece, label.pose) {
                    0 => return Ok(Some(index as u32)),
                    more if more > self.slack(cost, &label) => {}
                    more => self.push(cost + more, Label { interval: FINISHED, ..staying }),
                }
            }
            if label.time < next_visit.enter {
                let drives = || model.drives(self.roads, piece, label.pose);
                let first = rotation(label.pose, salt, drives().count());
                for (drive, waste) in drives().skip(first).chain(drives().take(first)) {
                    if waste <= self.slack(cost, &label) {
                        self.drive(cost + waste, Label { wasted: label.wasted + waste, ..staying }, &drive);
                    }
                }
            }
            effort.spend(2 + self.buffers.labels.len() - labels_before)?;
            if has_grown_much(labels_before, self.buffers.labels.len()) {
                self.buffers.memory.resize(2 * self.buffers.labels.len() * (size_of::<Label>() + Queue::BYTES))?;
            }
        }
        Ok(None)
    }

    /// What a label that costs so much may still waste.
    fn slack(&self, cost: u64, label: &Label) -> u64 {
        (self.allowance - label.wasted).min(self.most - cost)
    }

    #[inline]
    fn reached(&self, label: &Label) -> u32 {
        if label.pose == label.cell {
            self.table.visits[label.interval as usize].reached
        } else {
            self.buffers.reached.get(&(label.pose, label.interval)).copied().unwrap_or(u32::MAX)
        }
    }

    fn mark_reached(&mut self, label: &Label) {
        if label.pose == label.cell {
            self.table.visits[label.interval as usize].reached = label.time;
        } else {
            self.buffers.reached.insert((label.pose, label.interval), label.time);
        }
    }

    /// Adds a label for each safe interval of the drive's target that the piece can enter before it must leave `from`.
    #[inline]
    fn drive(&mut self, cost: u64, from: Label, drive: &Drive) {
        let must_leave = self.table.visits[from.interval as usize].enter;
        let passed = self.roads.passes(drive.lane);
        let first = self.table.after(drive.cell, from.time);
        let opens_in_time = |&interval: &usize| self.table.opens(drive.cell, interval) < must_leave;
        let later = (first + 1..self.table.list(drive.cell).end).take_while(opens_in_time).count();
        // The earliest safe interval goes on top: it leaves the most open, and so is seldom expanded again.
        for interval in (first..=first + later).rev() {
            let child =
                Label { pose: drive.pose, cell: drive.cell, interval: interval as u32, lane: drive.lane, ..from };
            let opens = self.table.opens(drive.cell, interval);
            let closes = must_leave.min(self.table.visits[interval].enter);
            let clear = first_clear(self.table, passed, opens.max(from.time), closes);
            let soonest = if interval == first { from.time } else { opens };
            if P::ANY && clear != Some(soonest) && soonest < closes {
                let held = passed.iter().chain([&drive.cell]).filter_map(|&cell| holder(self.table, cell, soonest));
                let held: smallvec::SmallVec<[u32; 8]> = held.collect();
                self.push_through(cost, Label { time: soonest, ..child }, held.into_iter());
            }
            if let Some(time) = clear.filter(|&time| time < self.reached(&child)) {
                self.push(cost, Label { time, ..child });
            }
        }
    }

    /// Adds a label that runs into these pieces, if their penalties can be paid.
    fn push_through(&mut self, mut cost: u64, mut label: Label, others: impl Iterator<Item = u32>) {
        let paid_before = label.paid;
        for other in others {
            if other != paid_before && other != label.paid {
                cost = cost.saturating_add(self.penalties.of(other));
                label.paid = other;
            }
        }
        if P::ANY && cost <= self.most && label.time < self.reached(&label) {
            self.push(cost, label);
        }
    }

    #[inline]
    fn push(&mut self, cost: u64, label: Label) {
        self.buffers.queue.push(cost);
        self.buffers.labels.push(label);
    }

    /// The route that ends with this label. If it meets nobody, each move comes at one random fraction of the time
    /// that it could, which leaves room between times.
    fn trace(&self, last: u32, effort: &mut Effort<'_>) -> Route {
        let labels = &self.buffers.labels;
        let fraction = if labels[last as usize].paid == NOBODY { random_fraction(effort) } else { 0 };
        let path = std::iter::successors(labels.get(last as usize), |label| labels.get(label.parent as usize));
        let mut arrivals = Vec::new();
        let mut lanes = Vec::new();
        let mut closes = END;
        for label in path.filter(|label| label.lane != STAYS) {
            let passed = self.roads.passes(label.lane).iter().map(|&cell| self.table.after(cell, label.time));
            let ends = [label.interval, labels[label.parent as usize].interval].map(|interval| interval as usize);
            closes = passed.chain(ends).map(|visit| self.table.visits[visit].enter).fold(closes, u32::min);
            let leeway = u64::from(closes.saturating_sub(label.time + 1));
            arrivals.push(Arrival { cell: label.cell, time: label.time + ((leeway * fraction) >> 8) as u32 });
            lanes.push(label.lane);
        }
        arrivals.push(Arrival { cell: self.model.start(self.piece), time: 0 });
        arrivals.reverse();
        lanes.reverse();
        effort.work += 4 * NODE * arrivals.len() as u64;
        Route::on_roads(self.model, self.roads, self.piece, &arrivals, lanes)
    }
}

/// The piece that holds a cell at this time.
#[inline]
fn holder(table: &ReservationTable, cell: u32, time: u32) -> Option<u32> {
    let next = table.after(cell, time);
    (table.opens(cell, next) > time).then(|| table.visits[next - 1].piece)
}

/// The first time from `time` on, and before `closes`, at which all these cells are free.
#[inline]
fn first_clear(table: &ReservationTable, cells: &[u32], mut time: u32, closes: u32) -> Option<u32> {
    while time < closes {
        let free_from = cells.iter().map(|&cell| table.opens(cell, table.after(cell, time))).fold(time, u32::max);
        if free_from == time {
            return Some(time);
        }
        time = free_from;
    }
    None
}
