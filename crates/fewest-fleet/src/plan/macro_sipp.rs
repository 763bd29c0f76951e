//! Safe-interval search for a piece that makes macro-moves: A* over (cell, safe interval), with runs or rides as cost.
//!
//! A macro-move is made at one instant, at which its whole path must be clear. The search samples 128 instants, and
//! follows a path with a bit for each at which that holds so far. So it may miss a route, and proves nothing.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Queue;

use super::reservations::ReservationTable;
use super::route::{Arrival, END, Route};
use super::sipp::{Limits, Penalties, has_grown_much};
use crate::effort::{Effort, NODE};
use crate::kinds::NOBODY;
use crate::model::Model;

/// A set of instants.
type Instants = u128;
const INSTANTS: usize = Instants::BITS as usize;
/// At least so many of them are spread evenly over time.
const FEWEST_EVEN: usize = 16;
/// Among runs of one cost the shorter path goes first, up to a detour of so many leaps.
const DETOURS: u64 = 32;
const NO_LABEL: u32 = u32::MAX;
/// The time that is kept free after the last instant, for moves that follow each other without a wait.
const MARGIN: u32 = 1 << 24;
/// To look at so many cells takes the work of one node.
const CELLS_PER_NODE: usize = 16;

#[derive(Clone, Copy)]
enum Stage {
    /// On the cell, in the safe interval before this visit or running through the visit before that.
    Resting {
        interval: u32,
    },
    /// At the end of a macro-move.
    Landing,
    /// In the middle of one, which for a ride began on `origin`.
    Moving {
        origin: u32,
    },
    Finished,
}

#[derive(Clone, Copy)]
struct Label {
    /// For a resting piece, those at which it may have arrived.
    instants: Instants,
    stage: Stage,
    cell: u32,
    parent: u32,
    /// Of a ride, as an index into the piece's rays.
    ray: u32,
    wasted: u64,
}

/// What the search under way knows of a cell.
#[derive(Clone, Copy, Default)]
struct Notes {
    /// When another piece stands there.
    held: Instants,
    /// When the piece has been there at no greater cost: at rest, and in the middle of a run.
    rested: Instants,
    passed: Instants,
    search: u64,
}

/// One thread's buffers for these searches.
pub(super) struct MacroSipp {
    labels: Vec<Label>,
    /// Its entries are the labels, and its costs are in parts of `DETOURS`.
    queue: Queue,
    notes: Vec<Notes>,
    /// The time of each instant, in rising order.
    times: Vec<u32>,
    searches: u64,
    memory: Reservation,
}

/// What stays the same during one search.
struct Search<'a, P> {
    buffers: &'a mut MacroSipp,
    model: &'a Model,
    table: &'a mut ReservationTable,
    piece: u32,
    allowance: u64,
    most: u64,
    penalties: &'a P,
    salt: u32,
}

impl MacroSipp {
    pub(super) fn new(budget: &Budget) -> Result<MacroSipp, Stop> {
        let (labels, queue, notes, times) = Default::default();
        Ok(MacroSipp { labels, queue, notes, times, searches: 0, memory: budget.reserve(0)? })
    }

    /// A route for an absent piece within `allowance`, whose extra and penalties are low, and at most `most` together.
    ///
    /// Whoever it [runs into](ReservationTable::blockers) must be taken out.
    pub(super) fn route(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        Limits { allowance, most }: Limits,
        penalties: &impl Penalties,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        self.reserve_memory(model)?;
        self.notes.resize(model.cells(), Notes::default());
        self.labels.clear();
        self.queue.reset(true);
        self.searches += 1;
        self.sample(table.former[piece as usize].as_ref(), effort);
        let salt = effort.rng.u32(..) | 1;
        let mut search = Search { buffers: self, model, table, piece, allowance, most, penalties, salt };
        let found = search.run(effort);
        for label in &search.buffers.labels {
            if let Stage::Resting { interval } = label.stage {
                search.table.visits[interval as usize].reached = u32::MAX;
            }
        }
        Ok(found?.map(|last| search.trace(last, effort)))
    }

    fn reserve_memory(&mut self, model: &Model) -> Result<(), Stop> {
        let labels = self.labels.capacity().max(self.labels.len() * 2);
        self.memory.resize(labels * (size_of::<Label>() + Queue::BYTES) + model.cells() * size_of::<Notes>())
    }

    /// Spreads the instants evenly. In a deep plan few times are of any use, so those of the former route are added.
    fn sample(&mut self, former: Option<&Route>, effort: &mut Effort<'_>) {
        self.times.clear();
        self.times.extend(former.iter().flat_map(|route| &route.arrivals[1..]).map(|arrival| arrival.time));
        self.times.dedup();
        self.times.truncate(INSTANTS - FEWEST_EVEN);
        let count = (INSTANTS - self.times.len()) as u32;
        let period = (END - MARGIN) / count;
        for index in 0..count {
            self.times.push(index * period + effort.rng.u32(1..period));
        }
        self.times.sort_unstable();
        effort.work += 20 * NODE;
    }

    /// The instants at `time` and after it.
    #[inline]
    fn since(&self, time: u32) -> Instants {
        Instants::MAX.checked_shl(self.times.partition_point(|&instant| instant < time) as u32).unwrap_or(0)
    }

    #[inline]
    fn first(&self, instants: Instants) -> u32 {
        self.times[instants.trailing_zeros() as usize]
    }
}

impl<P: Penalties> Search<'_, P> {
    /// The label that ends the cheapest route.
    fn run(&mut self, effort: &mut Effort<'_>) -> Result<Option<u32>, Stop> {
        let cell = self.model.start(self.piece);
        let stage = Stage::Resting { interval: self.table.list(cell).start as u32 };
        self.push(0, Label { instants: Instants::MAX, stage, cell, parent: NO_LABEL, ray: 0, wasted: 0 });
        while let Some((key, index)) = self.buffers.queue.pop() {
            let label = self.buffers.labels[index];
            let before = self.buffers.labels.len();
            let child = Label { parent: index as u32, ..label };
            let looked_at = match label.stage {
                Stage::Finished => return Ok(Some(label.parent)),
                Stage::Resting { interval } => self.rest(key, child, interval as usize),
                Stage::Landing => self.land(key, child),
                Stage::Moving { .. } if self.model.macros.counts_runs => self.pass(key, child),
                Stage::Moving { origin } => self.ride(key, child, origin),
            };
            effort.spend(1 + (self.buffers.labels.len() - before) / 3 + looked_at / CELLS_PER_NODE)?;
            if has_grown_much(before, self.buffers.labels.len()) {
                self.buffers.reserve_memory(self.model)?;
            }
        }
        Ok(None)
    }

    #[inline]
    fn push(&mut self, key: u64, label: Label) {
        self.buffers.queue.push(key);
        self.buffers.labels.push(label);
    }

    /// Adds the label with this much more waste, if that is allowed.
    #[inline]
    fn push_wasting(&mut self, key: u64, waste: u64, label: Label) {
        if waste <= (self.allowance - label.wasted).min(self.most - key / DETOURS) {
            let key = if waste == 0 { key } else { (key / DETOURS + waste) * DETOURS };
            self.push(key, Label { wasted: label.wasted + waste, ..label });
        }
    }

    /// Adds the label with the penalty for running through `other`, if that is allowed.
    #[inline]
    fn push_through(&mut self, key: u64, other: u32, label: Label) {
        if self.penalties.of(other) <= self.most - key / DETOURS {
            self.push(key + self.penalties.of(other) * DETOURS, label);
        }
    }

    #[inline]
    fn notes(&mut self, cell: u32) -> &mut Notes {
        let buffers = &mut *self.buffers;
        if buffers.notes[cell as usize].search != buffers.searches {
            let stays = self.table.visits[self.table.list(cell)].iter().filter(|visit| visit.enter < visit.leave);
            let held =
                stays.fold(0, |held, visit| held | (buffers.since(visit.enter) & !buffers.since(visit.leave + 1)));
            buffers.notes[cell as usize] = Notes { held, search: buffers.searches, ..Notes::default() };
        }
        &mut buffers.notes[cell as usize]
    }

    /// Ends the route, stays on through the next visit, or sets out. Each of these returns the cells that it looked at.
    fn rest(&mut self, key: u64, label: Label, interval: usize) -> usize {
        let model = self.model;
        let piece = self.piece;
        let cell = label.cell;
        let time = self.buffers.first(label.instants);
        let next_visit = self.table.visits[interval];
        if time >= next_visit.reached {
            return 0;
        }
        self.table.visits[interval].reached = time;
        if model.board.leaves_at(piece, cell) || (next_visit.piece == NOBODY && model.is_required(piece, cell)) {
            self.push(key, Label { stage: Stage::Finished, ..label });
            return 0;
        }
        let instants = self.buffers.since(time) & !self.buffers.since(next_visit.enter.min(next_visit.reached));
        self.notes(cell).rested |= instants;
        let setting_out = Label { instants, stage: Stage::Moving { origin: cell }, ..label };
        let mut looked_at = 0;
        if instants != 0 && model.macros.counts_runs {
            self.push_wasting(key, u64::from(model.is_goal(piece, cell)), setting_out);
        } else if instants != 0 {
            let rays = model.rays(piece).len() as u32;
            for ray in 0..rays {
                looked_at += self.ride(key, Label { ray: (ray + (self.salt >> 8)) % rays, ..setting_out }, cell);
            }
        }
        if next_visit.piece != NOBODY {
            let stage = Stage::Resting { interval: interval as u32 + 1 };
            self.push_through(key, next_visit.piece, Label { stage, ..label });
        } else if self.table.has_spare(model, piece) && model.is_optional(piece, cell) {
            self.push_wasting(key, model.surcharge(piece, cell), Label { stage: Stage::Finished, ..label });
        }
        looked_at
    }

    /// Shares the instants out among the cell's safe intervals and visits. The earliest goes on top.
    fn land(&mut self, key: u64, label: Label) -> usize {
        let mut left = label.instants & !self.notes(label.cell).rested;
        while let Some(last) = left.checked_ilog2() {
            let time = self.buffers.times[last as usize];
            let interval = self.table.after(label.cell, time);
            let opens = self.table.opens(label.cell, interval);
            let stage = Stage::Resting { interval: interval as u32 };
            let is_free = opens <= time;
            let instants =
                left & self.buffers.since(if is_free { opens } else { self.table.visits[interval - 1].enter });
            left &= !instants;
            if self.buffers.first(instants) >= self.table.visits[interval].reached {
                continue;
            } else if is_free {
                self.push(key, Label { instants, stage, ..label });
            } else {
                self.push_through(key, self.table.visits[interval - 1].piece, Label { instants, stage, ..label });
            }
        }
        CELLS_PER_NODE
    }

    /// Takes a run one leap further.
    fn pass(&mut self, key: u64, label: Label) -> usize {
        let model = self.model;
        let piece = self.piece;
        let notes = self.notes(label.cell);
        let instants = label.instants & !notes.passed;
        notes.passed |= instants;
        if instants == 0 {
            return 0;
        }
        model.guided_moves(piece).for_each_step(label.cell, self.salt, |cell, _, detour| {
            let key = key + detour.min(DETOURS - 1 - key % DETOURS);
            let notes = *self.notes(cell);
            let label = Label { instants, cell, ..label };
            if !model.board.leaves_at(piece, cell) {
                if instants & !notes.held & !notes.passed != 0 {
                    self.push(key, Label { instants: instants & !notes.held, ..label });
                }
                self.push_through_stays(key, Label { instants: instants & notes.held & !notes.passed, ..label });
            }
            if instants & !notes.rested != 0 {
                let needs_another_run = !model.is_goal(piece, cell);
                self.push_wasting(key, u64::from(needs_another_run), Label { stage: Stage::Landing, ..label });
            }
        });
        CELLS_PER_NODE
    }

    /// Follows a ride from the label's cell for as long as it is clear at some instant.
    fn ride(&mut self, key: u64, mut label: Label, origin: u32) -> usize {
        let ray = &self.model.rays(self.piece)[label.ray as usize];
        let guided = self.model.guided_moves(self.piece);
        let mut looked_at = 0;
        for cell in ray.from(label.cell) {
            looked_at += 1;
            let notes = *self.notes(cell);
            let waste = guided.waste(origin, cell).unwrap_or(0);
            if label.instants & !notes.rested != 0 {
                self.push_wasting(key, waste, Label { cell, stage: Stage::Landing, ..label });
            }
            if ray.rides {
                self.push_through_stays(key, Label { cell, instants: label.instants & notes.held, ..label });
            }
            label.instants &= !notes.held;
            if label.instants == 0 {
                break;
            }
        }
        looked_at
    }

    /// Goes on through each piece that stands on the cell at one of the label's instants.
    #[inline]
    fn push_through_stays(&mut self, key: u64, label: Label) {
        let mut left = if self.most > key / DETOURS { label.instants } else { 0 };
        for visit in self.table.list(label.cell) {
            let stay = self.table.visits[visit];
            if left == 0 || stay.piece == NOBODY {
                break;
            }
            let instants = left & self.buffers.since(stay.enter) & !self.buffers.since(stay.leave + 1);
            if instants != 0 && stay.enter < stay.leave {
                left &= !instants;
                self.push_through(key, stay.piece, Label { instants, ..label });
            }
        }
    }

    /// The route that ends with this label. Each macro-move comes at a random one of the instants that it could.
    fn trace(&self, last: u32, effort: &mut Effort<'_>) -> Route {
        let buffers = &*self.buffers;
        // Both go back in time: the cells that are entered, and each macro-move's time with its range of those.
        let mut entered = Vec::new();
        let mut moves = Vec::new();
        // The instants at which the piece may have arrived where it is now, and those before its next move.
        let mut instants: Instants = 0;
        let mut in_time = Instants::MAX;
        for label in self.back_from(&buffers.labels[last as usize]) {
            match label.stage {
                Stage::Resting { .. } => instants = label.instants & in_time,
                Stage::Landing => {
                    let skipped = effort.rng.u32(..instants.count_ones());
                    for _ in 0..skipped {
                        instants &= instants - 1;
                    }
                    let time = buffers.first(instants);
                    in_time = !buffers.since(time + 1);
                    let first = entered.len();
                    self.add_path(label, &mut entered);
                    moves.push((time, first..entered.len()));
                }
                Stage::Moving { .. } | Stage::Finished => {}
            }
        }
        let mut route = vec![Arrival { cell: self.model.start(self.piece), time: 0 }];
        for (time, cells) in moves.into_iter().rev() {
            let time = time.max(route[route.len() - 1].time + 1);
            route.extend(entered[cells].iter().rev().map(|&cell| Arrival { cell, time }));
        }
        effort.work += 2 * NODE * route.len() as u64;
        Route::new(self.model, self.piece, &route)
    }

    /// Adds the cells that the macro-move enters which ends with this label, the last first.
    fn add_path(&self, landing: &Label, cells: &mut Vec<u32>) {
        let mut before = self.back_from(landing).skip(1);
        if self.model.macros.counts_runs {
            let passed = before.take_while(|label| matches!(label.stage, Stage::Moving { .. }));
            cells.push(landing.cell);
            cells.extend(passed.map(|label| label.cell));
            // The last of those is where the run began.
            cells.pop();
        } else {
            let origin =
                before.find(|label| matches!(label.stage, Stage::Resting { .. })).map_or(0, |label| label.cell);
            let ray = &self.model.rays(self.piece)[landing.ray as usize];
            let first = cells.len();
            cells.extend(ray.from(origin).take_while(|&cell| cell != landing.cell));
            cells.push(landing.cell);
            cells[first..].reverse();
        }
    }

    /// The labels from this one back to the start.
    fn back_from<'a>(&'a self, last: &'a Label) -> impl Iterator<Item = &'a Label> {
        std::iter::successors(Some(last), |label| self.buffers.labels.get(label.parent as usize))
    }
}
