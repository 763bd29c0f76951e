//! The reservation table (Silver, 2005): each cell's visits in order. A route goes in or out in time about its length.
//!
//! A cell is free in the *safe interval* before each of its visits, and before the sentinel that ends its list.

use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop};

use super::route::{Arrival, BYTES_PER_STEP, END, Route, Routes, same};
use super::slots::{BLOCK, MOST_WORDS, Slots, last_set};
use crate::effort::Effort;
use crate::kinds::NOBODY;
use crate::model::Model;

/// Slots are kept for this many pieces or more, if they take at most this many words for each move.
const FEWEST_FOR_SLOTS: usize = 24;
const WORDS_PER_MOVE: usize = 8;
/// A search of slots has an entry for each cell on each leg.
const MOST_LEGS_FOR_SLOTS: usize = 32;
/// A deeper plan than fits into so many words gets fewer slots for each round, since searches gain more than they miss.
const AMPLE_WORDS: usize = 32;

/// A piece holds a cell from `enter` to `leave`, both included.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub(crate) enter: u32,
    pub(crate) leave: u32,
    pub(crate) piece: u32,
    /// The earliest time at which the search under way has reached the safe interval before this visit. Else `u32::MAX`.
    pub(crate) reached: u32,
}

const SENTINEL: Visit = Visit { enter: END, leave: END, piece: NOBODY, reached: u32::MAX };

/// Where one cell's list lies, its sentinel included.
#[derive(Clone, Copy)]
struct List {
    first: u32,
    len: u32,
    room: u32,
}

pub(crate) struct ReservationTable {
    /// All the lists. One that outgrows its room moves to the end.
    pub(crate) visits: Vec<Visit>,
    lists: Vec<List>,
    pub(crate) routes: Routes,
    /// For a piece that makes macro-moves, the route with which it was last taken out.
    pub(crate) former: Routes,
    pub(crate) slots: Slots,
    /// The rounds of the shuffle for which the slots were cut.
    pub(crate) rounds: u32,
    moves: usize,
    cost: u64,
    /// For each kind, how many more of its pieces may end on optional cells.
    spare: Vec<u32>,
    memory: Reservation,
    slot_memory: Reservation,
    /// Whether any piece could use slots.
    has_two_way: bool,
}

impl ReservationTable {
    /// A board with no piece on it.
    pub(crate) fn new(model: &Model, budget: &Budget) -> Result<ReservationTable, Stop> {
        let mut table = ReservationTable {
            visits: Vec::new(),
            lists: Vec::new(),
            routes: Vec::new(),
            former: vec![None; model.pieces().len()],
            slots: Slots::default(),
            rounds: 0,
            moves: 0,
            cost: 0,
            spare: Vec::new(),
            memory: budget.reserve(0)?,
            slot_memory: budget.reserve(0)?,
            has_two_way: model.pieces().any(|piece| model.is_two_way(piece)),
        };
        table.load(model, &vec![None; model.pieces().len()], budget)?;
        Ok(table)
    }

    pub(crate) fn moves(&self) -> usize {
        self.moves
    }

    pub(crate) fn cost(&self) -> u64 {
        self.cost
    }

    /// A copy of each piece's arrivals. An absent piece has none.
    pub(crate) fn arrivals(&self) -> Vec<Vec<Arrival>> {
        self.routes.iter().map(|route| route.as_ref().map_or(Vec::new(), |route| route.arrivals.to_vec())).collect()
    }

    /// Where the cell's visits and its sentinel lie in `visits`.
    #[inline]
    pub(crate) fn list(&self, cell: u32) -> Range<usize> {
        let List { first, len, .. } = self.lists[cell as usize];
        first as usize..(first + len) as usize
    }

    /// The first of the cell's visits that begins after `time`, which is before `END`.
    #[inline]
    pub(crate) fn after(&self, cell: u32, time: u32) -> usize {
        let list = self.list(cell);
        list.start + self.visits[list].partition_point(|visit| visit.enter <= time)
    }

    /// The first time in the safe interval before this visit of the cell.
    #[inline]
    pub(crate) fn opens(&self, cell: u32, visit: usize) -> u32 {
        if visit == self.lists[cell as usize].first as usize { 0 } else { self.visits[visit - 1].leave + 1 }
    }

    pub(crate) fn extra(&self, piece: u32) -> u64 {
        self.routes[piece as usize].as_ref().map_or(0, |route| route.extra)
    }

    /// Whether the piece may end on an optional cell, and leave enough others for the required ones.
    pub(crate) fn has_spare(&self, model: &Model, piece: u32) -> bool {
        self.spare[model.kinds.of_piece[piece as usize] as usize] > 0
    }

    /// Whether the route of an absent piece may be added.
    pub(crate) fn admits(&self, model: &Model, piece: u32, route: &Route) -> bool {
        let is_free = |(cell, enter, leave)| {
            let next = self.after(cell, enter);
            self.opens(cell, next) <= enter && (leave < self.visits[next].enter || self.visits[next].piece == NOBODY)
        };
        (model.is_required(piece, route.end()) || self.has_spare(model, piece)) && route.stays().all(is_free)
    }

    /// The pieces that the route of an absent piece runs into.
    pub(crate) fn blockers(&self, route: &Route) -> Vec<u32> {
        let mut blockers = Vec::new();
        for (cell, enter, leave) in route.stays() {
            let first = self.slots.of(enter);
            let last = self.slots.of(leave);
            if self.slots.words() > 0 && last_set(first, last, |word| self.slots.busy(cell)[word]).is_none() {
                continue;
            }
            for visit in &self.visits[self.list(cell)] {
                let overlaps = visit.enter <= leave && enter <= visit.leave;
                if overlaps && visit.piece != NOBODY && !blockers.contains(&visit.piece) {
                    blockers.push(visit.piece);
                }
            }
        }
        blockers
    }

    /// Whether there are slots to search, and potentials that guide the piece all the way.
    pub(crate) fn suits_bit_sipp(&self, model: &Model, piece: u32) -> bool {
        self.slots.words() > 0
            && model.floors[piece as usize] == 0
            && model.is_two_way(piece)
            && model.board.itinerary(piece).legs() <= MOST_LEGS_FOR_SLOTS
            && !model.board.leaves_at(piece, model.start(piece))
    }

    /// Whether the cells have fewer visits than words of slots, so that a route is likely to meet nobody.
    pub(crate) fn is_sparse(&self) -> bool {
        self.moves < self.slots.words() * self.lists.len()
    }

    /// Keeps slots of which one fits between any two of so many rounds, unless there are too few visits for them to pay.
    pub(crate) fn cut_into_slots(&mut self, rounds: u32, effort: &mut Effort<'_>) -> Result<(), Stop> {
        let cells = self.lists.len();
        let words = self.words_for(rounds);
        let has_enough_pieces = self.routes.iter().flatten().count() >= FEWEST_FOR_SLOTS;
        let is_small_enough = words * cells <= WORDS_PER_MOVE * self.moves && words <= MOST_WORDS;
        let pays = self.has_two_way && has_enough_pieces && is_small_enough;
        let is_kept = pays && self.slot_memory.resize(16 * words * cells).is_ok();
        self.rounds = rounds;
        self.slots.reset(cells, if is_kept { words } else { 0 });
        self.mark_slots(effort.budget)?;
        effort.spend(if is_kept { self.moves / 8 + words * cells / 128 } else { 0 })
    }

    /// The length of a row of slots: two and a half slots for each round, or on a dense board as few as half a slot.
    fn words_for(&self, rounds: u32) -> usize {
        let with_half_slots = |per_round: usize| (rounds as usize * per_round / 128 + 1).next_multiple_of(BLOCK);
        let is_dense = 4 * self.routes.len() >= self.lists.len();
        if !is_dense {
            return with_half_slots(5);
        }
        let fine = with_half_slots(5).min(AMPLE_WORDS);
        let coarse = with_half_slots(3).min(MOST_WORDS);
        fine.max(coarse).max(with_half_slots(1))
    }

    fn mark_slots(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.slots.words() == 0 {
            return Ok(());
        }
        let mut ticker = budget.ticker();
        for cell in 0..self.lists.len() as u32 {
            let list = self.list(cell);
            ticker.spend(list.len())?;
            for visit in &self.visits[list.start..list.end - 1] {
                self.slots.set(cell, self.slots.touched(visit.enter, visit.leave), true);
            }
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, model: &Model, piece: u32, route: Route) -> Result<(), Stop> {
        for (cell, enter, leave) in route.stays() {
            if self.lists[cell as usize].len == self.lists[cell as usize].room {
                self.enlarge(cell)?;
            }
            let place = self.after(cell, enter);
            let end = self.list(cell).end;
            self.visits.copy_within(place..end, place + 1);
            self.visits[place] = Visit { enter, leave, piece, ..SENTINEL };
            self.lists[cell as usize].len += 1;
            if self.slots.words() > 0 {
                self.slots.set(cell, self.slots.touched(enter, leave), true);
            }
        }
        self.count_in(model, piece, route);
        Ok(())
    }

    pub(crate) fn remove(&mut self, model: &Model, piece: u32) -> Option<Route> {
        let route = self.routes[piece as usize].take()?;
        for (cell, enter, leave) in route.stays() {
            let next = self.after(cell, enter);
            let list = self.list(cell);
            if self.slots.words() > 0 {
                // Its first and last slots stay busy if the visits beside it touch them.
                let slots = &mut self.slots;
                let after = self.visits[next];
                let free_from = if next - 1 == list.start { 0 } else { slots.of(self.visits[next - 2].leave) + 1 };
                let free_until = if after.piece == NOBODY { usize::MAX } else { slots.of(after.enter) };
                slots.set(cell, slots.of(enter).max(free_from)..(slots.of(leave) + 1).min(free_until), false);
            }
            self.visits.copy_within(next..list.end, next - 1);
            self.lists[cell as usize].len -= 1;
        }
        self.moves -= route.moves();
        self.cost -= route.cost;
        self.spare[model.kinds.of_piece[piece as usize] as usize] += u32::from(!model.is_required(piece, route.end()));
        if model.makes_macro_moves(piece) {
            self.former[piece as usize] = Some(route.clone());
        }
        Some(route)
    }

    /// Makes these the routes, in time that grows with how much they differ from the present ones.
    pub(crate) fn follow(&mut self, model: &Model, routes: &Routes, budget: &Budget) -> Result<(), Stop> {
        let differs = |piece: &u32| !same(&self.routes[*piece as usize], &routes[*piece as usize]);
        let changed: Vec<u32> = model.pieces().filter(differs).collect();
        let either = changed.iter().flat_map(|&piece| [&self.routes[piece as usize], &routes[piece as usize]]);
        let changed_moves: usize = either.flatten().map(Route::moves).sum();
        let is_quicker_to_load = 2 * changed_moves > self.moves + self.lists.len();
        if is_quicker_to_load {
            return self.load(model, routes, budget);
        }
        let mut ticker = budget.ticker();
        for &piece in &changed {
            let old = self.remove(model, piece);
            ticker.spend(old.map_or(0, |route| route.moves()))?;
        }
        for piece in changed {
            if let Some(route) = &routes[piece as usize] {
                ticker.spend(route.moves())?;
                self.add(model, piece, route.clone())?;
            }
        }
        Ok(())
    }

    /// Lays out all the lists anew, each with a little room to grow.
    fn load(&mut self, model: &Model, routes: &Routes, budget: &Budget) -> Result<(), Stop> {
        let cells = model.cells();
        let visits: usize = routes.iter().flatten().map(Route::visits).sum();
        self.visits.clear();
        self.routes = vec![None; routes.len()];
        self.make_room(visits + visits / 4 + 3 * cells)?;
        self.lists.clear();
        self.lists.resize(cells, List { first: 0, len: 0, room: 0 });
        let mut ticker = budget.ticker();
        for route in routes.iter().flatten() {
            ticker.spend(route.moves())?;
            for (cell, ..) in route.stays() {
                self.lists[cell as usize].room += 1;
            }
        }
        for list in &mut self.lists {
            list.first = self.visits.len() as u32;
            list.room += list.room / 4 + 3;
            ticker.spend(list.room as usize / 4)?;
            self.visits.resize((list.first + list.room) as usize, SENTINEL);
        }
        self.moves = 0;
        self.cost = 0;
        self.spare = model.kinds.list.iter().map(|kind| (kind.pieces.len() - kind.required.len()) as u32).collect();
        for (piece, route) in (0..).zip(routes).filter_map(|(piece, route)| Some((piece, route.as_ref()?))) {
            ticker.spend(route.moves())?;
            for (cell, enter, leave) in route.stays() {
                let list = &mut self.lists[cell as usize];
                self.visits[(list.first + list.len) as usize] = Visit { enter, leave, piece, ..SENTINEL };
                list.len += 1;
            }
            self.count_in(model, piece, route.clone());
        }
        for list in &mut self.lists {
            ticker.spend(list.len as usize + 1)?;
            // A run may pass a cell at the very time at which it ends there.
            self.visits[list.first as usize..][..list.len as usize]
                .sort_unstable_by_key(|visit| (visit.enter, visit.leave));
            list.len += 1;
        }
        self.slots.reset(cells, self.slots.words());
        self.mark_slots(budget)
    }

    fn count_in(&mut self, model: &Model, piece: u32, route: Route) {
        self.moves += route.moves();
        self.cost += route.cost;
        self.spare[model.kinds.of_piece[piece as usize] as usize] -= u32::from(!model.is_required(piece, route.end()));
        self.routes[piece as usize] = Some(route);
    }

    #[cold]
    fn enlarge(&mut self, cell: u32) -> Result<(), Stop> {
        let old = self.list(cell);
        let first = self.visits.len();
        let room = old.len() * 2;
        if first + room > self.visits.capacity() {
            self.make_room((first + room) * 3 / 2)?;
        }
        self.visits.extend_from_within(old.clone());
        self.visits.resize(first + room, SENTINEL);
        self.lists[cell as usize] = List { first: first as u32, len: old.len() as u32, room: room as u32 };
        Ok(())
    }

    /// The reservation also covers the routes, an older copy of them, and the plan that is written out at the end.
    fn make_room(&mut self, visits: usize) -> Result<(), Stop> {
        u32::try_from(visits).map_err(|_| Stop::Memory)?;
        let per_visit = size_of::<Visit>() + 8 + BYTES_PER_STEP / 2;
        self.memory.resize(visits.max(self.visits.capacity()) * per_visit + self.routes.len() * 128)?;
        self.visits.reserve_exact(visits.saturating_sub(self.visits.len()));
        Ok(())
    }
}
