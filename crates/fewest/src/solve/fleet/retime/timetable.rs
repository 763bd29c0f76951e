//! A reservation table in real time: each cell's visits in order, and each piece's trip.

use std::sync::Arc;

use super::clock::{Clock, FIRST, NEVER, Time};
use crate::puzzle::Step;
use crate::solve::fleet::kinds::NOBODY;
use crate::solve::fleet::model::Model;
use crate::solve::fleet::plan::route::Arrival;

/// One piece's part of a schedule.
#[derive(Clone)]
pub(super) struct Trip {
    /// The start at time 0, and then each move's target with the time at which the move starts.
    pub(super) stops: Arc<[Arrival]>,
    /// What it costs beyond the potential of its start.
    pub(super) waste: u64,
    /// When its last move ends.
    pub(super) arrival: Time,
    /// Whether that move takes it off the board.
    pub(super) leaves: bool,
}

/// A piece holds a cell from `from` until just before `until`, and then goes to `next`.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) from: Time,
    pub(super) until: Time,
    pub(super) piece: u32,
    next: u32,
    /// The time and the waste with which the search under way has reached the safe interval before this visit.
    pub(super) reached: [u32; 2],
}

pub(super) const UNREACHED: [u32; 2] = [u32::MAX; 2];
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
    pub(super) fn is(&self, other: &Trip) -> bool {
        Arc::ptr_eq(&self.stops, &other.stops)
    }

    fn visits<'a>(&'a self, clock: &'a Clock<'_>, piece: u32) -> impl Iterator<Item = (u32, Visit)> + 'a {
        self.stops.iter().enumerate().map(move |(index, &Arrival { cell, time })| {
            let leaves = |next: &Arrival| {
                (next.time + if clock.no_follow { clock.lasts(cell, next.cell) } else { 0 }, next.cell)
            };
            let last = || if self.leaves { time + clock.to_leave(self.arrival - time) } else { NEVER };
            let (until, next) = self.stops.get(index + 1).map_or_else(|| (last(), NOBODY), leaves);
            (cell, Visit { from: time, until, piece, next, reached: UNREACHED })
        })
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
        for stop in trip.stops.iter() {
            let place = self.after(stop.cell, stop.time) - 1;
            self.visits[stop.cell as usize].remove(place);
        }
        self.waste -= trip.waste;
        Some(trip)
    }

    /// Makes these the trips, in time that grows with how much they differ from the present ones.
    pub(super) fn follow(&mut self, trips: &[Option<Trip>]) {
        let is_same =
            |piece: usize| self.trips[piece].as_ref().zip(trips[piece].as_ref()).is_some_and(|(a, b)| a.is(b));
        let changed: Vec<usize> = (0..trips.len()).filter(|&piece| !is_same(piece)).collect();
        changed.iter().for_each(|&piece| drop(self.remove(piece as u32)));
        for piece in changed {
            trips[piece].iter().for_each(|trip| self.add(piece as u32, trip.clone()));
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
    pub(super) fn blockers(&self, trip: &Trip) -> Vec<u32> {
        let mut blockers = Vec::new();
        for (cell, own) in trip.visits(&self.clock, NOBODY) {
            let visits = &self.visits[cell as usize];
            let later = &visits[visits.partition_point(|visit| visit.until <= own.from)..];
            blockers.extend(later.iter().take_while(|visit| visit.from < own.until).map(|visit| visit.piece));
            if own.next != NOBODY && later.iter().any(|visit| visit.from == own.until) {
                blockers.extend(self.closes_cycle(cell, own.next, own.until));
            }
        }
        blockers
    }
}

/// The moves in order of time, each after the one that frees its target. Their labels are still to be filled in.
pub(super) fn steps(trips: &[Option<Trip>]) -> Vec<Step> {
    let pairs = trips.iter().flatten().flat_map(|trip| trip.stops.windows(2));
    let mut moves: Vec<_> = pairs.map(|pair| (pair[1].time, pair[0].cell, pair[1].cell, false)).collect();
    moves.sort_unstable();
    let mut steps = Vec::with_capacity(moves.len());
    for together in moves.chunk_by_mut(|a, b| a.0 == b.0) {
        for follower in 0..together.len() {
            let (first, mut next) = (steps.len(), Some(follower));
            while let Some(index) = next.filter(|&index| !together[index].3) {
                let (_, from, to, _) = together[index];
                steps.push(Step { label: 0, from, to });
                together[index].3 = true;
                next = together.binary_search_by_key(&to, |other| other.1).ok();
            }
            steps[first..].reverse();
        }
    }
    steps
}

/// The earliest trips that keep the order of a legal plan, whose labels are the numbers of its pieces.
///
/// Their waste is still to be filled in. A piece without a start is left out, which lets the others go sooner.
pub(super) fn earliest(clock: &Clock<'_>, model: &Model, starts: &[Option<u32>], steps: &[Step]) -> Vec<Option<Trip>> {
    let mut trips: Vec<_> =
        starts.iter().map(|start| start.map(|cell| (vec![Arrival { cell, time: 0 }], FIRST))).collect();
    let mut freed = vec![FIRST; model.cells()];
    for &Step { label, from, to } in steps {
        let Some((stops, ready)) = &mut trips[label as usize] else { continue };
        let (time, lasts) = (freed[to as usize].max(*ready), clock.lasts(from, to));
        stops.push(Arrival { cell: to, time });
        (*ready, freed[from as usize]) = (time + lasts, time + clock.lag(lasts));
        if model.board.leaves_at(label, to) {
            freed[to as usize] = time + clock.to_leave(lasts);
        }
    }
    let trip = |piece: u32, (stops, arrival): (Vec<Arrival>, Time)| Trip {
        stops: stops.into(),
        waste: 0,
        arrival,
        leaves: model.kinds.of(piece).leaves,
    };
    (0..).zip(trips).map(|(piece, own)| own.map(|own| trip(piece, own))).collect()
}
