//! Safe-interval path planning, or SIPP (Phillips and Likhachev, 2011), over an order of moves.
//!
//! Finds one piece's shortest route among the others' fixed moves, by A* over (cell, safe interval) with wasted moves
//! as the cost. At worst each interval is expanded once for each cost.
//!
//! Waiting is free, and a piece makes any number of moves at one time, so reaching a safe interval earlier is never worse.
//! A safe interval is therefore expanded again only if it is reached strictly earlier than before. Within one cost the search
//! goes depth first, so where nothing is in the way it visits little more than the route.
//!
//! With *penalties* the piece may also run through other pieces' visits at a price. That tells whom to take out.
//!
//! A piece with stops can be in a safe interval once for each leg (Grenouilleau, van Hoeve and Hooker, 2019).

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Queue;
use rustc_hash::FxHashMap;

use super::reservations::ReservationTable;
use super::route::{Arrival, END, Route};
use crate::effort::{Effort, NODE};
use crate::kinds::NOBODY;
use crate::model::Model;

/// An allowance that never binds, or a penalty that is never paid.
pub(super) const UNLIMITED: u64 = 1 << 62;

/// What a route may cost.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The most for its extra.
    pub(crate) allowance: u64,
    /// The most for its extra and its penalties together.
    pub(crate) most: u64,
}

/// One way to be in a safe interval.
#[derive(Clone, Copy)]
struct Label {
    cell: u32,
    leg: u32,
    /// The visit that ends the safe interval.
    interval: u32,
    /// Before the safe interval opens, if the piece runs through the visit that comes before it.
    time: u32,
    parent: u32,
    wasted: u64,
}

/// The `interval` of a label that ends the route, once its surcharge is paid.
const FINISHED: u32 = u32::MAX;
const NO_LABEL: u32 = u32::MAX;

/// About what a hash map takes to say how a safe interval was reached.
const BYTES_PER_MARK: usize = 48;

/// A search for a route without a detour gives up after this many labels for each move of an average route.
const LABELS_PER_MOVE: usize = 16;

/// The price of running through a visit of each piece.
pub(crate) trait Penalties {
    /// Whether any visit can be run through.
    const ANY: bool = true;

    fn of(&self, piece: u32) -> u64;
}

struct Solid;

impl Penalties for Solid {
    const ANY: bool = false;

    fn of(&self, _: u32) -> u64 {
        UNLIMITED
    }
}

impl<F: Fn(u32) -> u64> Penalties for F {
    #[inline]
    fn of(&self, piece: u32) -> u64 {
        self(piece)
    }
}

/// One thread's buffers for exact searches.
pub(super) struct Sipp {
    labels: Vec<Label>,
    /// Its entries are the labels.
    queue: Queue,
    /// By leg and interval: the earliest time at which it was reached. The first leg has that in the table.
    reached_later: FxHashMap<(u32, u32), u32>,
    arrivals: Vec<Arrival>,
    /// A search gives up once it has this many labels.
    most_labels: usize,
    memory: Reservation,
}

impl Sipp {
    pub(super) fn new(budget: &Budget) -> Result<Sipp, Stop> {
        Ok(Sipp {
            labels: Vec::new(),
            queue: Queue::default(),
            reached_later: FxHashMap::default(),
            arrivals: Vec::new(),
            most_labels: usize::MAX,
            memory: budget.reserve(0)?,
        })
    }

    /// A route with the least extra for an absent piece, if that is at most `allowance`.
    pub(super) fn route(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        allowance: u64,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        let found = self.search(model, table, piece, Limits { allowance, most: allowance }, &Solid, effort)?;
        Ok(found.map(|last| self.trace(model, table, piece, last, effort)))
    }

    /// A route without extra, if one turns up after little more than a straight walk.
    pub(super) fn straight(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        self.most_labels = LABELS_PER_MOVE * model.distances as usize / model.pieces().len();
        let found = self.route(model, table, piece, 0, effort);
        self.most_labels = usize::MAX;
        found
    }

    /// Finds a route within the limits whose extra and penalties are low.
    ///
    /// Returns it if it meets nobody, and else the pieces that it runs through.
    pub(super) fn force(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        limits: Limits,
        penalties: &impl Penalties,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Forced>, Stop> {
        let Some(last) = self.search(model, table, piece, limits, penalties, effort)? else {
            return Ok(None);
        };
        let mut blockers = Vec::new();
        for label in path(&self.labels, last) {
            let interval = label.interval as usize;
            let runs_through = label.time < table.opens(label.cell, interval);
            if runs_through && !blockers.contains(&table.visits[interval - 1].piece) {
                blockers.push(table.visits[interval - 1].piece);
            }
        }
        if !blockers.is_empty() {
            return Ok(Some(Forced::Through(blockers)));
        }
        Ok(Some(Forced::Clear(self.trace(model, table, piece, last, effort))))
    }

    /// The label that ends the cheapest route.
    fn search<T: Penalties>(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        limits: Limits,
        penalties: &T,
        effort: &mut Effort<'_>,
    ) -> Result<Option<u32>, Stop> {
        let floor = model.floors[piece as usize];
        self.labels.clear();
        self.reached_later.clear();
        self.queue.reset(model.board.way(piece).is_unit());
        let limits =
            Limits { allowance: limits.allowance.saturating_add(floor), most: limits.most.saturating_add(floor) };
        let found = self.expand(model, table, piece, limits, penalties, effort);
        for label in self.labels.iter().filter(|label| label.interval != FINISHED) {
            table.visits[label.interval as usize].reached = u32::MAX;
        }
        found
    }

    #[inline]
    fn expand<T: Penalties>(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        Limits { allowance, most }: Limits,
        penalties: &T,
        effort: &mut Effort<'_>,
    ) -> Result<Option<u32>, Stop> {
        let guided = model.guided_legs(piece);
        let itinerary = model.board.itinerary(piece);
        let may_park = table.has_spare(model, piece);
        let start = model.start(piece);
        let exit = model.board.exit(piece);
        let interval = table.list(start).start as u32;
        self.push(0, Label { cell: start, leg: 0, interval, time: 1, wasted: 0, parent: NO_LABEL });
        // The order of neighbours decides among equal routes. It varies with the cell, and from search to search.
        let salt = effort.rng.u32(..) | 1;
        while let Some((cost, index)) = self.queue.pop() {
            let label = self.labels[index];
            let index = index as u32;
            if label.interval == FINISHED {
                return Ok(Some(label.parent));
            }
            let next_visit = &mut table.visits[label.interval as usize];
            let reached = match label.leg {
                0 => &mut next_visit.reached,
                leg => self.reached_later.entry((leg, label.interval)).or_insert(u32::MAX),
            };
            if label.time >= *reached {
                continue;
            }
            *reached = label.time;
            let closes = next_visit.enter;
            let next_visitor = next_visit.piece;
            let child = Label { parent: index, ..label };
            let before = self.labels.len();
            let slack = (allowance - label.wasted).min(most - cost);

            let may_end = label.leg == itinerary.last_leg();
            if may_end && exit.binary_search(&label.cell).is_ok() {
                return Ok(Some(index));
            } else if next_visitor == NOBODY {
                if may_end && model.is_required(piece, label.cell) {
                    return Ok(Some(index));
                } else if may_end && may_park && model.is_optional(piece, label.cell) {
                    match model.surcharge(piece, label.cell) {
                        0 => return Ok(Some(index)),
                        more if more > slack => {}
                        more => self.push(cost + more, Label { interval: FINISHED, ..child }),
                    }
                }
            } else if T::ANY && penalties.of(next_visitor) <= most - cost {
                let time = closes.max(1);
                if time < self.reached(table, label.leg, label.interval as usize + 1) {
                    self.push(cost + penalties.of(next_visitor), Label { interval: label.interval + 1, time, ..child });
                }
            }
            if label.time >= closes {
                continue;
            }

            guided[label.leg as usize].for_each_step(
                label.cell,
                salt,
                #[inline(always)]
                |cell, _, waste| {
                    if waste <= slack {
                        let leg = itinerary.leg_after(label.leg, cell);
                        let stepped = Label { cell, leg, wasted: label.wasted + waste, ..child };
                        self.step(table, cost + waste, stepped, closes, most, penalties);
                    }
                },
            );
            effort.spend(1 + (self.labels.len() - before) / 2)?;
            if self.labels.len() > self.most_labels {
                break;
            } else if has_grown_much(before, self.labels.len()) {
                let for_labels =
                    self.labels.capacity().max(self.labels.len() * 2) * (size_of::<Label>() + Queue::BYTES);
                self.memory.resize(for_labels + self.reached_later.len() * BYTES_PER_MARK)?;
            }
        }
        Ok(None)
    }

    /// Adds a label for each safe interval of the child's cell that it can enter from its time on, and before `closes`.
    #[inline(always)]
    fn step<T: Penalties>(
        &mut self,
        table: &ReservationTable,
        cost: u64,
        child: Label,
        closes: u32,
        most: u64,
        penalties: &T,
    ) {
        let list = table.list(child.cell);
        let visits = &table.visits[list.clone()];
        let first = visits.partition_point(|visit| visit.enter <= child.time);
        let opens = if first == 0 { 0 } else { visits[first - 1].leave + 1 };
        let is_held = opens > child.time;
        if T::ANY && is_held && child.time < self.reached(table, child.leg, list.start + first) {
            let penalty = penalties.of(visits[first - 1].piece);
            if penalty <= most - cost {
                self.push(cost + penalty, Label { interval: (list.start + first) as u32, ..child });
            }
        }
        // The earliest safe interval goes on top: it leaves the most open, and so is seldom expanded again.
        let overlapping = visits[first..].iter().take_while(|visit| visit.leave + 1 < closes).count();
        for interval in (first + 1..=first + overlapping).rev() {
            let time = visits[interval - 1].leave + 1;
            if time < visits[interval].enter && time < self.reached(table, child.leg, list.start + interval) {
                self.push(cost, Label { interval: (list.start + interval) as u32, time, ..child });
            }
        }
        let time = opens.max(child.time);
        if time < closes.min(visits[first].enter) && time < self.reached(table, child.leg, list.start + first) {
            self.push(cost, Label { interval: (list.start + first) as u32, time, ..child });
        }
    }

    /// The earliest time at which this search has been in the safe interval on this leg. Else `u32::MAX`.
    #[inline(always)]
    fn reached(&self, table: &ReservationTable, leg: u32, interval: usize) -> u32 {
        match leg {
            0 => table.visits[interval].reached,
            _ => self.reached_later.get(&(leg, interval as u32)).copied().unwrap_or(u32::MAX),
        }
    }

    #[inline]
    fn push(&mut self, cost: u64, label: Label) {
        self.queue.push(cost);
        self.labels.push(label);
    }

    /// The route that ends with this label. Each move comes at one random fraction of the time that it could.
    fn trace(
        &mut self,
        model: &Model,
        table: &ReservationTable,
        piece: u32,
        last: u32,
        effort: &mut Effort<'_>,
    ) -> Route {
        let fraction = random_fraction(effort);
        self.arrivals.clear();
        let mut closes = END;
        for label in path(&self.labels, last) {
            closes = closes.min(table.visits[label.interval as usize].enter);
            let time = if label.parent == NO_LABEL {
                0
            } else {
                let latest = closes.min(table.visits[self.labels[label.parent as usize].interval as usize].enter) - 1;
                label.time + ((u64::from(latest - label.time) * fraction) >> 8) as u32
            };
            self.arrivals.push(Arrival { cell: label.cell, time });
        }
        self.arrivals.reverse();
        effort.work += 2 * NODE * self.arrivals.len() as u64;
        Route::new(model, piece, &self.arrivals)
    }
}

pub(super) enum Forced {
    Clear(Route),
    Through(Vec<u32>),
}

/// Whether a count of labels has passed a multiple of 4096, so that it is time to reserve memory for them.
#[inline]
pub(super) fn has_grown_much(before: usize, now: usize) -> bool {
    now / 4096 != before / 4096
}

/// A fraction in 256ths that keeps away from 0 and 1, so that a move leaves room before and after it.
pub(super) fn random_fraction(effort: &mut Effort<'_>) -> u64 {
    effort.rng.u64(16..240)
}

/// The labels from `last` back to the start.
fn path(labels: &[Label], last: u32) -> impl Iterator<Item = &Label> {
    std::iter::successors(labels.get(last as usize), |label| labels.get(label.parent as usize))
}
