//! Threads one piece into a timetable: A* over (cell, gap), with wasted moves as the cost.
//!
//! Waiting is free, and a piece makes any number of moves at one time, so reaching a gap earlier is never worse.
//! A gap is therefore expanded again only if it is reached strictly earlier than before. Within one cost the search
//! goes depth first, so where nothing is in the way it visits little more than the route.
//!
//! With *tolls* the piece may also run through other pieces' visits at a price. That tells whom to take out.

use super::reservations::Timetable;
use super::route::{Arrival, END, Route};
use crate::budget::{Budget, Reservation, Stop};
use crate::solve::fleet::effort::Effort;
use crate::solve::fleet::kinds::NOBODY;
use crate::solve::fleet::model::Model;
use crate::solve::fleet::potential::waste;

/// One way to be in a gap.
#[derive(Clone, Copy)]
struct Label {
    cell: u32,
    /// The visit that ends the gap.
    gap: u32,
    /// Before the gap opens, if the piece runs through the visit that comes before it.
    time: u32,
    wasted: u32,
    parent: u32,
    /// The label below this one in its bucket.
    below: u32,
}

/// The `gap` of a label that ends the route, once its surcharge is paid.
const FINISHED: u32 = u32::MAX;
const NO_LABEL: u32 = u32::MAX;

/// What a glance may take, for each move of an average route.
const LABELS_PER_MOVE: usize = 16;

/// The price of running through a visit of each piece.
pub(crate) trait Tolls {
    /// Whether any visit can be run through.
    const ANY: bool = true;

    fn of(&self, piece: u32) -> u32;
}

struct Solid;

impl Tolls for Solid {
    const ANY: bool = false;

    fn of(&self, _: u32) -> u32 {
        u32::MAX
    }
}

impl<F: Fn(u32) -> u32> Tolls for F {
    #[inline]
    fn of(&self, piece: u32) -> u32 {
        self(piece)
    }
}

/// One thread's room for exact searches.
pub(super) struct Exact {
    labels: Vec<Label>,
    /// The top label of each cost.
    buckets: Vec<u32>,
    arrivals: Vec<Arrival>,
    /// A search gives up once it has this many labels.
    most_labels: usize,
    memory: Reservation,
}

impl Exact {
    pub(super) fn new(budget: &Budget) -> Result<Exact, Stop> {
        Ok(Exact {
            labels: Vec::new(),
            buckets: Vec::new(),
            arrivals: Vec::new(),
            most_labels: usize::MAX,
            memory: budget.reserve(0)?,
        })
    }

    /// A route with the least extra for an absent piece, if that is at most `allowance`.
    pub(super) fn route(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        allowance: u32,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        let found = self.search(model, timetable, piece, (allowance, allowance), &Solid, effort)?;
        Ok(found.map(|last| self.trace(model, timetable, piece, last, effort)))
    }

    /// A route without extra, if one turns up after little more than a straight walk.
    pub(super) fn glance(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        self.most_labels = LABELS_PER_MOVE * model.distances as usize / model.pieces().len();
        let found = self.route(model, timetable, piece, 0, effort);
        self.most_labels = usize::MAX;
        found
    }

    /// Finds a route within `allowance` whose extra and tolls are low, and at most `most` together.
    ///
    /// Returns it if it meets nobody, and else the pieces that it runs through.
    pub(super) fn force(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        (allowance, most): (u32, u32),
        tolls: &impl Tolls,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Forced>, Stop> {
        let Some(last) = self.search(model, timetable, piece, (allowance, most), tolls, effort)? else {
            return Ok(None);
        };
        let mut blockers = Vec::new();
        for label in path(&self.labels, last) {
            let gap = label.gap as usize;
            if label.time < timetable.opens(label.cell, gap) && !blockers.contains(&timetable.visits[gap - 1].piece) {
                blockers.push(timetable.visits[gap - 1].piece);
            }
        }
        Ok(Some(match blockers.is_empty() {
            true => Forced::Clear(self.trace(model, timetable, piece, last, effort)),
            false => Forced::Through(blockers),
        }))
    }

    /// The label that ends the cheapest route.
    fn search<T: Tolls>(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        (allowance, most): (u32, u32),
        tolls: &T,
        effort: &mut Effort<'_>,
    ) -> Result<Option<u32>, Stop> {
        let floor = model.floors[piece as usize];
        self.labels.clear();
        self.buckets.clear();
        let found = self.expand(
            model,
            timetable,
            piece,
            (allowance.saturating_add(floor), most.saturating_add(floor)),
            tolls,
            effort,
        );
        for label in self.labels.iter().filter(|label| label.gap != FINISHED) {
            timetable.visits[label.gap as usize].reached = u32::MAX;
        }
        found
    }

    #[inline]
    fn expand<T: Tolls>(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        (allowance, most): (u32, u32),
        tolls: &T,
        effort: &mut Effort<'_>,
    ) -> Result<Option<u32>, Stop> {
        let (graph, heights) = (model.graph(), model.heights(piece));
        let may_park = timetable.has_spare(model, piece);
        let start = model.start(piece);
        let gap = timetable.list(start).start as u32;
        self.push(0, Label { cell: start, gap, time: 1, wasted: 0, parent: NO_LABEL, below: 0 });
        // The order of neighbours decides among equal routes. It varies with the cell, and from search to search.
        let salt = effort.rng.u32(..) | 1;
        let mut cost = 0;
        while let Some(&index) = self.buckets.get(cost as usize) {
            if index == NO_LABEL {
                cost += 1;
                continue;
            }
            let label = self.labels[index as usize];
            self.buckets[cost as usize] = label.below;
            if label.gap == FINISHED {
                return Ok(Some(label.parent));
            }
            let ender = &mut timetable.visits[label.gap as usize];
            if label.time >= ender.reached {
                continue;
            }
            ender.reached = label.time;
            let (closes, next_visitor) = (ender.enter, ender.piece);
            let child = Label { parent: index, ..label };
            let before = self.labels.len();

            if next_visitor == NOBODY {
                if model.is_required(piece, label.cell) {
                    return Ok(Some(index));
                } else if may_park && model.is_optional(piece, label.cell) {
                    match model.surcharge(piece, label.cell) {
                        0 => return Ok(Some(index)),
                        more if more > (allowance - label.wasted).min(most - cost) => {}
                        more => self.push(cost + more, Label { gap: FINISHED, ..child }),
                    }
                }
            } else if T::ANY && tolls.of(next_visitor) <= most - cost {
                let time = closes.max(1);
                if time < timetable.visits[label.gap as usize + 1].reached {
                    self.push(cost + tolls.of(next_visitor), Label { gap: label.gap + 1, time, ..child });
                }
            }
            if label.time >= closes {
                continue;
            }

            let (neighbours, height) = (graph.adjacent(label.cell), heights.at(label.cell));
            let turn = ((u64::from((label.cell + 1).wrapping_mul(salt)) * neighbours.len() as u64) >> 32) as usize;
            let slack = (allowance - label.wasted).min(most - cost);
            for &cell in neighbours[turn..].iter().chain(&neighbours[..turn]) {
                let waste = waste(height, heights.at(cell));
                if waste > slack {
                    continue;
                }
                let (cost, child) = (cost + waste, Label { cell, wasted: label.wasted + waste, ..child });
                let list = timetable.list(cell);
                let visits = &timetable.visits[list.clone()];
                let first = visits.partition_point(|visit| visit.enter <= label.time);
                let opens = if first == 0 { 0 } else { visits[first - 1].leave + 1 };
                if T::ANY && opens > label.time && label.time < visits[first].reached {
                    let toll = tolls.of(visits[first - 1].piece);
                    if toll <= most - cost {
                        self.push(cost + toll, Label { gap: (list.start + first) as u32, ..child });
                    }
                }
                // The earliest gap goes on top: it leaves the most open, and so is seldom expanded again.
                let overlapping = visits[first..].iter().take_while(|visit| visit.leave + 1 < closes).count();
                for gap in (first + 1..=first + overlapping).rev() {
                    let time = visits[gap - 1].leave + 1;
                    if time < visits[gap].enter.min(visits[gap].reached) {
                        self.push(cost, Label { gap: (list.start + gap) as u32, time, ..child });
                    }
                }
                let time = opens.max(label.time);
                if time < closes.min(visits[first].enter).min(visits[first].reached) {
                    self.push(cost, Label { gap: (list.start + first) as u32, time, ..child });
                }
            }
            effort.spend(1 + (self.labels.len() - before) / 2)?;
            if self.labels.len() > self.most_labels {
                break;
            } else if self.labels.len() >> 12 != before >> 12 {
                self.memory.resize(self.labels.capacity().max(self.labels.len() * 2) * size_of::<Label>())?;
            }
        }
        Ok(None)
    }

    #[inline]
    fn push(&mut self, cost: u32, label: Label) {
        if cost as usize >= self.buckets.len() {
            self.buckets.resize(cost as usize + 1, NO_LABEL);
        }
        let below = std::mem::replace(&mut self.buckets[cost as usize], self.labels.len() as u32);
        self.labels.push(Label { below, ..label });
    }

    /// The route that ends with this label. Each move comes at one random fraction of the time that it could.
    fn trace(&mut self, model: &Model, timetable: &Timetable, piece: u32, last: u32, effort: &mut Effort<'_>) -> Route {
        let fraction = effort.rng.u64(16..240);
        self.arrivals.clear();
        let mut closes = END;
        for label in path(&self.labels, last) {
            closes = closes.min(timetable.visits[label.gap as usize].enter);
            let time = if label.parent == NO_LABEL {
                0
            } else {
                let latest = closes.min(timetable.visits[self.labels[label.parent as usize].gap as usize].enter) - 1;
                label.time + ((u64::from(latest - label.time) * fraction) >> 8) as u32
            };
            self.arrivals.push(Arrival { cell: label.cell, time });
        }
        self.arrivals.reverse();
        effort.work += 2 * self.arrivals.len() as u64;
        Route::new(model, piece, &self.arrivals)
    }
}

pub(super) enum Forced {
    Clear(Route),
    Through(Vec<u32>),
}

/// The labels from `last` back to the start.
fn path(labels: &[Label], last: u32) -> impl Iterator<Item = &Label> {
    std::iter::successors(labels.get(last as usize), |label| labels.get(label.parent as usize))
}
