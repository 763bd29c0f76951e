//! From a plan to trips in real time, and back.

use fewest_model::puzzle::Step;

use super::clock::Clock;
use super::ticks::{FIRST, Time};
use super::timetable::Trip;
use crate::model::Model;
use crate::plan::route::Arrival;

/// A legal plan on vertices.
pub(super) struct Given {
    /// Their labels are the numbers of the pieces.
    pub(super) steps: Vec<Step>,
    /// Each move's, on roads.
    pub(super) lanes: Vec<u32>,
}

#[derive(Clone, Copy)]
struct TimedMove {
    time: Time,
    step: Step,
    lane: Option<u32>,
}

/// A trip while its moves are added.
struct Draft {
    path: Vec<Arrival>,
    lanes: Vec<u32>,
    leg: u32,
    /// When the last of them and its waits are over.
    arrival: Time,
}

impl Given {
    /// The trips' moves in order of time, each after the one that frees its target.
    pub(super) fn of(trips: &[Option<Trip>]) -> Given {
        let trips = (0..).zip(trips).filter_map(|(piece, trip)| Some((piece, trip.as_ref()?)));
        let moves = trips.flat_map(|(label, trip)| {
            trip.path.windows(2).enumerate().map(move |(index, pair)| {
                let lane = trip.driven.as_ref().map(|driven| driven.lanes[index]);
                TimedMove { time: pair[1].time, step: Step { label, from: pair[0].cell, to: pair[1].cell }, lane }
            })
        });
        let mut moves: Vec<_> = moves.collect();
        moves.sort_unstable_by_key(|timed| (timed.time, timed.step.from));
        let mut ordered = Vec::with_capacity(moves.len());
        let mut is_listed = Vec::new();
        for together in moves.chunk_by(|one, other| one.time == other.time) {
            is_listed.clear();
            is_listed.resize(together.len(), false);
            for follower in 0..together.len() {
                // List the follower and then those who lead it, and turn that round.
                let first = ordered.len();
                let mut next = Some(follower);
                while let Some(index) = next
                    && !is_listed[index]
                {
                    ordered.push(together[index]);
                    is_listed[index] = true;
                    next = together.binary_search_by_key(&together[index].step.to, |leader| leader.step.from).ok();
                }
                ordered[first..].reverse();
            }
        }
        let lanes = ordered.iter().filter_map(|timed| timed.lane).collect();
        Given { steps: ordered.into_iter().map(|timed| timed.step).collect(), lanes }
    }

    /// The earliest trips that keep its order. Their waste is still to be filled in.
    ///
    /// A piece without a start is left out, which lets the others go sooner.
    pub(super) fn earliest(&self, clock: &Clock<'_>, model: &Model, starts: &[Option<u32>]) -> Vec<Option<Trip>> {
        let at_start = |(piece, start): (u32, &Option<u32>)| {
            let arrival = clock.pace(piece).arrival_in_place;
            start.map(|cell| Draft { path: vec![Arrival { cell, time: 0 }], lanes: Vec::new(), leg: 0, arrival })
        };
        let mut trips: Vec<_> = (0..).zip(starts).map(at_start).collect();
        let mut freed = vec![FIRST; clock.roads.map_or(model.cells(), |roads| roads.places)];
        for (index, &Step { label: piece, from, to }) in self.steps.iter().enumerate() {
            let Some(Draft { path, lanes, leg, arrival }) = &mut trips[piece as usize] else { continue };
            let pace = clock.pace(piece);
            let on_roads = clock.roads.map(|roads| (roads, self.lanes[index]));
            let held = on_roads.map_or(&[][..], |(roads, lane)| roads.held(lane));
            let lasts = on_roads.map_or_else(|| pace.lasts(from, to), |(roads, lane)| roads.lasts(piece, lane));
            let ready = pace.departure.max(*arrival);
            let time = held.iter().chain([&to]).map(|&place| freed[place as usize]).fold(ready, u32::max);
            path.push(Arrival { cell: to, time });
            lanes.extend(on_roads.map(|(_, lane)| lane));
            let itinerary = model.board.itinerary(piece);
            let next_leg = itinerary.leg_after(*leg, to);
            *arrival = time + lasts + pace.wait(*leg, next_leg);
            *leg = next_leg;
            freed[from as usize] = time + clock.lag(lasts);
            for &place in held {
                freed[place as usize] = time + lasts;
            }
            if next_leg == itinerary.last_leg() && model.board.leaves_at(piece, to) {
                freed[to as usize] = *arrival;
            }
        }
        let trip = |piece: u32, Draft { path, lanes, arrival, .. }: Draft| {
            let leaves = model.kinds.of(piece).leaves;
            match clock.roads {
                Some(roads) => Trip::on_roads(roads, piece, path, lanes, arrival, leaves),
                None => Trip { path: path.into(), waste: 0, arrival, leaves, driven: None },
            }
        };
        (0..).zip(trips).map(|(piece, draft)| draft.map(|draft| trip(piece, draft))).collect()
    }
}
