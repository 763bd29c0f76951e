//! Safe-interval path planning in real time, with a limit on waste, and with soft collisions (Li et al., 2022).
//!
//! Finds one piece's earliest arrival among the others' trips, by A* over (cell, safe interval). An interval is
//! expanded again only if it is reached sooner or with less waste. At a penalty the piece may run through others.
//!
//! For a piece with stops an interval is expanded just once on each leg. That halves the work, and its trips are as good.

use fewest_base::budget::Stop;
use fewest_base::graph::Queue;
use rustc_hash::FxHashMap;

use super::pace::Pace;
use super::road_sipp::RoadSipp;
use super::terms::{Endings, SOLID, Terms};
use super::ticks::{NEVER, Time};
use super::timetable::{Reached, Timetable, Trip, UNREACHED, Visit};
use crate::effort::Effort;
use crate::kinds::NOBODY;
use crate::model::Model;
use crate::plan::route::Arrival;

/// The `interval` of a label that ends the trip.
const FINISHED: u32 = u32::MAX;
const NO_LABEL: u32 = u32::MAX;
/// It outdoes every later label.
const CLOSED: Reached = Reached { ready: 0, waste: 0 };
/// A search gives up at this many labels, which take some 50 MB.
const MOST_LABELS: usize = 1 << 20;
/// What it takes to trace one move of a trip, or to enter it in the timetable.
pub(super) const WORK_PER_TRACED_MOVE: u64 = 60;

/// One way to be in a safe interval, or to run through the visit before it.
#[derive(Clone, Copy)]
struct Label {
    cell: u32,
    leg: u32,
    interval: u32,
    /// When the move onto the cell starts, and when it and the waits at its stops are over.
    start: Time,
    ready: Time,
    parent: u32,
    /// The last piece that it ran through, which is not paid for again.
    paid: u32,
    /// Penalties, and the price of the waste, in ticks.
    charges: u64,
    wasted: u64,
}

impl Label {
    #[inline]
    fn reached(&self, pace: &Pace<'_>) -> Reached {
        Reached { ready: self.ready, waste: pace.least_for(self.wasted).min(NEVER.into()) as u32 }
    }

    /// Whether its safe interval was reached as soon before, and with no more waste.
    #[inline]
    fn is_outdone(&self, known: Reached, pace: &Pace<'_>) -> bool {
        known.ready <= self.ready && known.waste <= self.reached(pace).waste
    }
}

#[derive(Default)]
pub(super) struct Sipp {
    labels: Vec<Label>,
    /// For each label, the cost that is left to the goal.
    costs_left: Vec<u64>,
    /// Its entries are the labels, ordered by how far their estimates lie above the first one's.
    queue: Queue,
    endings: Endings,
    /// By leg, cell and interval. The first leg has this in the table.
    reached_later: FxHashMap<[u32; 3], Reached>,
    on_roads: RoadSipp,
}

/// The expansion of one label.
struct Expansion<'a, P> {
    buffers: &'a mut Sipp,
    table: &'a Timetable<'a>,
    pace: &'a Pace<'a>,
    terms: &'a Terms<P>,
    label: Label,
    index: u32,
    /// The first label's estimate, and how far this one's lies above it.
    base: u64,
    above: u64,
}

impl Sipp {
    /// A good trip for an absent piece. Whoever it [runs into](Timetable::blockers) must be taken out.
    pub(super) fn trip(
        &mut self,
        model: &Model,
        table: &mut Timetable<'_>,
        piece: u32,
        terms: &Terms<impl Fn(u32) -> u64>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Trip>, Stop> {
        if let Some(roads) = table.clock.roads {
            return self.on_roads.trip(model, roads, table, piece, terms, effort);
        }
        self.labels.clear();
        self.costs_left.clear();
        self.reached_later.clear();
        self.queue.reset(table.clock.pace(piece).has_short_steps());
        let found = self.search(model, table, piece, terms, effort);
        for label in self.labels.iter().filter(|label| label.interval != FINISHED) {
            table.visits[label.cell as usize][label.interval as usize].reached = UNREACHED;
        }
        Ok(found?.map(|last| self.trace(table, piece, last, model.kinds.of(piece).leaves, effort)))
    }

    fn search(
        &mut self,
        model: &Model,
        table: &mut Timetable<'_>,
        piece: u32,
        terms: &Terms<impl Fn(u32) -> u64>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<u32>, Stop> {
        let guided = model.guided_legs(piece);
        let itinerary = model.board.itinerary(piece);
        let pace = table.clock.pace(piece);
        let is_goal = |cell: u32| model.kinds.is_end_of(piece, cell);
        let leaves = model.kinds.of(piece).leaves;
        self.endings.find(table.visits_of_goal(model.kinds.of(piece)), terms);
        let distance = model.guides[piece as usize].distances;
        let first = Label {
            cell: model.start(piece),
            leg: 0,
            interval: 0,
            start: 0,
            ready: table.clock.outset(model, piece),
            parent: NO_LABEL,
            paid: NOBODY,
            charges: 0,
            wasted: 0,
        };
        let base = self.estimate(&first, distance, pace);
        let salt = effort.rng.u32(..) | 1;
        if base > terms.most {
            return Ok(None);
        }
        self.labels.push(first);
        self.costs_left.push(distance);
        self.queue.push(0);
        while let Some((above, index)) = self.queue.pop() {
            let label = self.labels[index];
            let left = self.costs_left[index];
            let labels_before = self.labels.len();
            if label.interval == FINISHED {
                return Ok(Some(label.parent));
            }
            let next_visit = &mut table.visits[label.cell as usize][label.interval as usize];
            let reached = match label.leg {
                0 => &mut next_visit.reached,
                leg => self.reached_later.entry([leg, label.cell, label.interval]).or_insert(UNREACHED),
            };
            if label.is_outdone(*reached, pace) {
                continue;
            }
            *reached = if itinerary.is_empty() { label.reached(pace) } else { CLOSED };
            let closes = next_visit.from;
            let next_visitor = next_visit.piece;
            let is_gone = leaves && label.ready <= closes;
            let is_on_goal = label.leg == itinerary.last_leg() && is_goal(label.cell);
            if is_on_goal && (next_visitor == NOBODY || is_gone) {
                return Ok(Some(index as u32));
            } else if is_on_goal && leaves {
                continue;
            }

            let mut expansion =
                Expansion { buffers: self, table, pace, terms, label, index: index as u32, base, above };
            if is_on_goal {
                expansion.stay_for_good();
            }
            if next_visitor != NOBODY {
                expansion.stay_through_next_visit(left);
            }
            guided[label.leg as usize].for_each_step(
                label.cell,
                salt,
                #[inline(always)]
                |cell, cost, waste| {
                    let leg = itinerary.leg_after(label.leg, cell);
                    let is_other_exit =
                        || !is_goal(cell) && leg == itinerary.last_leg() && model.board.leaves_at(piece, cell);
                    if waste <= terms.allowance - label.wasted && !(leaves && is_other_exit()) {
                        expansion.step(leg, cell, waste, left + waste - cost, closes);
                    }
                },
            );
            effort.spend(1 + (self.labels.len() - labels_before) / 3)?;
            if self.labels.len() > MOST_LABELS {
                break;
            }
        }
        Ok(None)
    }

    /// The least that the arrival and all charges can come to, with so much cost `left` to the goal.
    #[inline]
    fn estimate(&self, label: &Label, left: u64, pace: &Pace<'_>) -> u64 {
        label.charges + self.endings.best(u64::from(label.ready + pace.waits_ahead(label.leg)) + pace.least_for(left))
    }

    /// The trip that ends with this label. One that meets nobody waits either as late as it can, or as early.
    fn trace(&self, table: &Timetable<'_>, piece: u32, last: u32, leaves: bool, effort: &mut Effort<'_>) -> Trip {
        let labels_back =
            std::iter::successors(self.labels.get(last as usize), |label| self.labels.get(label.parent as usize));
        let end = self.labels[last as usize];
        let clock = table.clock;
        let sets_out_late = end.paid == NOBODY && effort.rng.bool();
        let mut path: Vec<Arrival> = Vec::new();
        let pace = clock.pace(piece);
        let mut arrival = pace.arrival_in_place;
        for label in labels_back {
            let Some(parent) = self.labels.get(label.parent as usize) else {
                path.push(Arrival { cell: label.cell, time: 0 });
                break;
            };
            if parent.cell != label.cell {
                let lasts = pace.lasts(parent.cell, label.cell);
                let closes = table.visits[parent.cell as usize][parent.interval as usize].from - clock.lag(lasts);
                let with_waits = label.ready - label.start;
                let latest = path.last().filter(|_| sets_out_late).map(|next| closes.min(next.time - with_waits));
                arrival = arrival.max(label.ready);
                path.push(Arrival { cell: label.cell, time: latest.unwrap_or(label.start) });
            }
        }
        path.reverse();
        effort.work += WORK_PER_TRACED_MOVE * path.len() as u64;
        Trip { path: path.into(), waste: end.wasted, arrival, leaves, driven: None }
    }
}

impl<P: Fn(u32) -> u64> Expansion<'_, P> {
    /// Ends the trip on the goal, by running through all who come there later.
    #[inline]
    fn stay_for_good(&mut self) {
        let later = &self.table.visits[self.label.cell as usize][self.label.interval as usize..];
        let without_sentinel = &later[..later.len() - 1];
        if let Some(last) =
            without_sentinel.iter().try_fold(self.label, |label, visit| self.through(label, visit.piece))
        {
            self.push(Label { interval: FINISHED, ..last }, 0, u64::from(last.ready) + last.charges);
        }
    }

    #[inline]
    fn stay_through_next_visit(&mut self, left: u64) {
        let label = self.label;
        let later = &self.table.visits[label.cell as usize][label.interval as usize..];
        let Some(paid) = self.through(label, later[0].piece) else { return };
        let stays = Label { interval: label.interval + 1, ready: label.ready.max(later[0].from), ..paid };
        if !self.is_outdone(&stays, &later[1]) {
            self.push(stays, left, self.estimate(&stays, left));
        }
    }

    /// Adds a label for each safe interval of `cell` that the piece can enter before its own `closes`.
    #[inline(always)]
    fn step(&mut self, leg: u32, cell: u32, waste: u64, left: u64, closes: Time) {
        let Expansion { table, pace, terms, label, .. } = *self;
        let clock = &table.clock;
        let lasts = pace.lasts(label.cell, cell);
        let with_waits = lasts + pace.wait(label.leg, leg);
        let ready = label.ready.max(pace.departure);
        let latest = closes.saturating_sub(clock.lag(lasts)).min(NEVER - with_waits - 1);
        if ready > latest {
            return;
        }
        let charges = label.charges + if waste > 0 { terms.price * pace.least_for(waste) } else { 0 };
        let entering = |interval: usize, start: Time| Label {
            cell,
            leg,
            interval: interval as u32,
            start,
            ready: start + with_waits,
            charges,
            wasted: label.wasted + waste,
            ..label
        };
        let visits = &table.visits[cell as usize];
        let first = table.after(cell, ready);
        let is_held = first > 0 && visits[first - 1].until > ready;
        if is_held
            && let Some(child) = self.through(entering(first, ready), visits[first - 1].piece)
            && !self.is_outdone(&child, &visits[first])
        {
            self.push(child, left, self.estimate(&child, left));
        }
        for interval in first..visits.len() {
            let opens = if interval == 0 { 0 } else { visits[interval - 1].until };
            let start = opens.max(ready).min(NEVER);
            if start > latest {
                break;
            }
            let mut child = entering(interval, start);
            let total = self.estimate(&child, left);
            if total > terms.most {
                break;
            }
            if opens == closes
                && let Some(other) = table.closes_cycle(label.cell, cell, opens)
            {
                let Some(paid) = self.through(child, other) else { continue };
                child = paid;
            }
            if start < visits[interval].from && !self.is_outdone(&child, &visits[interval]) {
                self.push(child, left, total + child.charges - charges);
            }
        }
    }

    /// The label with the penalty for running through `other`, if that is allowed.
    #[inline]
    fn through(&self, label: Label, other: u32) -> Option<Label> {
        let penalty = if other == label.paid { 0 } else { (self.terms.penalty)(other) };
        (penalty < SOLID).then_some(Label { paid: other, charges: label.charges + penalty, ..label })
    }

    #[inline]
    fn estimate(&self, label: &Label, left: u64) -> u64 {
        self.buffers.estimate(label, left, self.pace)
    }

    /// `next_visit` ends the label's safe interval.
    #[inline(always)]
    fn is_outdone(&self, label: &Label, next_visit: &Visit) -> bool {
        let known = match label.leg {
            0 => Some(&next_visit.reached),
            leg => self.buffers.reached_later.get(&[leg, label.cell, label.interval]),
        };
        known.is_some_and(|&known| label.is_outdone(known, self.pace))
    }

    #[inline]
    fn push(&mut self, child: Label, left: u64, total: u64) {
        if total <= self.terms.most {
            self.buffers.labels.push(Label { parent: self.index, ..child });
            self.buffers.costs_left.push(left);
            self.buffers.queue.push(total.saturating_sub(self.base).max(self.above));
        }
    }
}
