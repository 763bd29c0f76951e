//! A reservation table in real time: each cell's visits in order, and each piece's trip.

use std::sync::Arc;

use super::clock::Clock;
use super::ticks::{NEVER, Time};
use super::timed_roads::TimedRoads;
use crate::kinds::{Kind, NOBODY};
use crate::plan::route::Arrival;

/// One piece's part of a schedule.
#[derive(Clone)]
pub(super) struct Trip {
    /// The start at time 0, and then each move's target with the time at which the move starts.
    pub(super) path: Arc<[Arrival]>,
    /// What it costs beyond the potential of its start.
    pub(super) waste: u64,
    /// When its last move and its last wait are over.
    pub(super) arrival: Time,
    /// Whether that move takes it off the board.
    pub(super) leaves: bool,
    /// On roads.
    pub(super) driven: Option<Arc<Driven>>,
}

/// What a trip on roads has besides its cells.
pub(super) struct Driven {
    /// One for each move.
    pub(super) lanes: Vec<u32>,
    /// No two for one place overlap.
    spans: Vec<Span>,
}

/// A place is held from `from` until just before `until`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    place: u32,
    from: Time,
    until: Time,
}

/// A piece holds a cell from `from` until just before `until`, and then goes to `next`.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) from: Time,
    pub(super) until: Time,
    pub(super) piece: u32,
    next: u32,
    /// How the search under way has reached the safe interval before this visit, on its first leg.
    pub(super) reached: Reached,
}

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) ready: Time,
    /// In ticks.
    pub(super) waste: u32,
}

pub(super) const UNREACHED: Reached = Reached { ready: u32::MAX, waste: u32::MAX };
/// It ends each cell's list.
const SENTINEL: Visit = Visit { from: NEVER, until: NEVER, piece: NOBODY, next: NOBODY, reached: UNREACHED };

#[derive(Clone)]
pub(super) struct Timetable<'a> {
    pub(super) clock: Clock<'a>,
    pub(super) visits: Vec<Vec<Visit>>,
    pub(super) trips: Vec<Option<Trip>>,
    /// Of all trips.
    pub(super) waste: u64,
}

impl Trip {
    /// A trip whose moves take these lanes. Its waste is still to be filled in.
    pub(super) fn on_roads(
        roads: &TimedRoads<'_>,
        piece: u32,
        path: Vec<Arrival>,
        lanes: Vec<u32>,
        arrival: Time,
        leaves: bool,
    ) -> Trip {
        let mut spans = Vec::new();
        for (pair, &lane) in path.windows(2).zip(&lanes) {
            let until = pair[1].time + roads.lasts(piece, lane);
            spans.push(Span { place: pair[0].cell, from: pair[0].time, until });
            spans.extend(roads.held(lane).iter().map(|&place| Span { place, from: pair[1].time, until }));
        }
        let last = path[path.len() - 1];
        spans.push(Span { place: last.cell, from: last.time, until: if leaves { arrival } else { NEVER } });
        spans.sort_unstable();
        spans.dedup_by(|later, earlier| {
            let is_joined = later.place == earlier.place && later.from <= earlier.until;
            if is_joined {
                earlier.until = earlier.until.max(later.until);
            }
            is_joined
        });
        Trip { path: path.into(), waste: 0, arrival, leaves, driven: Some(Arc::new(Driven { lanes, spans })) }
    }

    pub(super) fn is(&self, other: &Trip) -> bool {
        Arc::ptr_eq(&self.path, &other.path)
    }

    fn visits<'a>(&'a self, clock: &'a Clock<'_>, piece: u32) -> impl Iterator<Item = (u32, Visit)> + 'a {
        let (path, spans) = match &self.driven {
            Some(driven) => (&[][..], &driven.spans[..]),
            None => (&self.path[..], &[][..]),
        };
        let on_cells = path.iter().enumerate().map(move |(index, &Arrival { cell, time })| {
            let leaves = |next: &Arrival| {
                (next.time + if clock.no_follow { clock.pace(piece).lasts(cell, next.cell) } else { 0 }, next.cell)
            };
            let last = || if self.leaves { self.arrival } else { NEVER };
            let (until, next) = self.path.get(index + 1).map_or_else(|| (last(), NOBODY), leaves);
            (cell, Visit { from: time, until, piece, next, reached: UNREACHED })
        });
        on_cells.chain(
            spans.iter().map(move |&Span { place, from, until }| (place, Visit { from, until, piece, ..SENTINEL })),
        )
    }
}

impl<'a> Timetable<'a> {
    /// About what one takes, with its trips.
    pub(super) fn bytes(cells: usize, moves: usize) -> usize {
        (cells + moves) * 2 * size_of::<Visit>() + cells * size_of::<Vec<Visit>>() + moves * 2 * size_of::<Arrival>()
    }

    pub(super) fn new(clock: Clock<'a>, cells: usize, pieces: usize) -> Timetable<'a> {
        Timetable { clock, visits: vec![vec![SENTINEL]; cells], trips: vec![None; pieces], waste: 0 }
    }

    /// The first of the cell's visits that begins after `time`.
    #[inline]
    pub(super) fn after(&self, cell: u32, time: Time) -> usize {
        self.visits[cell as usize].partition_point(|visit| visit.from <= time)
    }

    /// The visits, with their sentinel, that must be over before a piece of this kind can end. None if it leaves, or has a choice.
    pub(super) fn visits_of_goal(&self, kind: &Kind) -> &[Visit] {
        kind.only_goal().filter(|_| !kind.leaves).map_or(&[], |goal| &self.visits[goal as usize])
    }

    pub(super) fn add(&mut self, piece: u32, trip: Trip) {
        for (cell, visit) in trip.visits(&self.clock, piece) {
            let visits = &mut self.visits[cell as usize];
            visits.insert(visits.partition_point(|other| other.from <= visit.from), visit);
        }
        self.waste += trip.waste;
        self.trips[piece as usize] = Some(trip);
    }

    pub(super) fn remove(&mut self, piece: u32) -> Option<Trip> {
        let trip = self.trips[piece as usize].take()?;
        match &trip.driven {
            Some(driven) => {
                for span in &driven.spans {
                    self.erase(span.place, span.from);
                }
            }
            None => {
                for entered in trip.path.iter() {
                    self.erase(entered.cell, entered.time);
                }
            }
        }
        self.waste -= trip.waste;
        Some(trip)
    }

    #[inline]
    fn erase(&mut self, cell: u32, from: Time) {
        let index = self.after(cell, from) - 1;
        self.visits[cell as usize].remove(index);
    }

    /// Makes these the trips, in time that grows with how much they differ from the present ones.
    pub(super) fn follow(&mut self, trips: &[Option<Trip>]) {
        let is_same =
            |piece: usize| self.trips[piece].as_ref().zip(trips[piece].as_ref()).is_some_and(|(a, b)| a.is(b));
        let changed: Vec<usize> = (0..trips.len()).filter(|&piece| !is_same(piece)).collect();
        for &piece in &changed {
            self.remove(piece as u32);
        }
        for piece in changed {
            if let Some(trip) = &trips[piece] {
                self.add(piece as u32, trip.clone());
            }
        }
    }

    /// For a move at `time` onto a cell that another piece leaves just then: that piece, if those who lead it go
    /// round to `from`. No order of single moves turns such a cycle.
    #[inline]
    pub(super) fn closes_cycle(&self, from: u32, to: u32, time: Time) -> Option<u32> {
        let leaving = |cell: u32| {
            let visits = self.visits.get(cell as usize)?;
            visits[..self.after(cell, time - 1)].last().filter(|visit| visit.until == time && !self.clock.no_follow)
        };
        let first = leaving(to)?;
        let mut leaders = std::iter::successors(Some(first), |visit| leaving(visit.next));
        leaders.any(|visit| visit.next == from).then_some(first.piece)
    }

    /// The pieces that the trip of an absent piece runs into, some perhaps twice.
    pub(super) fn blockers(&self, piece: u32, trip: &Trip) -> Vec<u32> {
        let mut blockers = Vec::new();
        for (cell, stay) in trip.visits(&self.clock, piece) {
            let visits = &self.visits[cell as usize];
            let later = &visits[visits.partition_point(|visit| visit.until <= stay.from)..];
            blockers.extend(later.iter().take_while(|visit| visit.from < stay.until).map(|visit| visit.piece));
            if stay.next != NOBODY && later.iter().any(|visit| visit.from == stay.until) {
                blockers.extend(self.closes_cycle(cell, stay.next, stay.until));
            }
        }
        blockers
    }
}
