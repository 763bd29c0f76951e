//! What a schedule may cost, and what makes one better than another.

use super::clock::Clock;
use super::ticks::Time;
use super::timetable::Trip;
use crate::model::Model;

/// What a tick beyond the least makespan counts for, besides itself. With less, a few pieces are left far behind.
const OVERTIME: u64 = 5;

pub(super) struct Objective<'a> {
    /// Each piece is a kind of its own, whose goal is mostly where the given plan takes it.
    pub(super) model: &'a Model,
    pub(super) clock: Clock<'a>,
    /// For all trips together.
    pub(super) most_waste: u64,
    /// No schedule is over sooner.
    horizon: u64,
}

impl<'a> Objective<'a> {
    pub(super) fn new(model: &'a Model, clock: Clock<'a>, most_waste: u64) -> Objective<'a> {
        let mut objective = Objective { model, clock, most_waste, horizon: 0 };
        objective.horizon = model.pieces().map(|piece| objective.soonest(piece)).max().unwrap_or(0);
        objective
    }

    /// When the piece would arrive alone, at the earliest.
    #[inline]
    pub(super) fn soonest(&self, piece: u32) -> u64 {
        let pace = self.clock.pace(piece);
        let alone = match self.clock.roads {
            Some(roads) => roads.time_left(piece, roads.roads.start(piece)),
            None => pace.least_for(self.model.guides[piece as usize].distances) + u64::from(pace.waits_ahead(0)),
        };
        u64::from(self.clock.outset(self.model, piece)) + alone
    }

    /// What an arrival counts for: its delay, and more for the part of that which adds to the makespan.
    #[inline]
    pub(super) fn lateness(&self, piece: u32, arrival: Time) -> u64 {
        let arrival = u64::from(arrival);
        arrival.saturating_sub(self.soonest(piece)) + OVERTIME * arrival.saturating_sub(self.horizon)
    }

    /// The latest arrival whose lateness is at most so much.
    pub(super) fn latest(&self, piece: u32, lateness: u64) -> u64 {
        let arrival = self.soonest(piece) + lateness;
        arrival.min(self.horizon + arrival.saturating_sub(self.horizon) / (1 + OVERTIME))
    }

    pub(super) fn total(&self, trips: &[Option<Trip>]) -> u64 {
        (0..).zip(trips).filter_map(|(piece, trip)| Some(self.lateness(piece, trip.as_ref()?.arrival))).sum()
    }
}
