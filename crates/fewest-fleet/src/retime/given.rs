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
    /// When the last of them ends.
    ready: Time,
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
        let at_start = |start: &Option<u32>| {
            start.map(|cell| Draft { path: vec![Arrival { cell, time: 0 }], lanes: Vec::new(), ready: FIRST })
        };
        let mut trips: Vec<_> = starts.iter().map(at_start).collect();
        let mut freed = vec![FIRST; clock.roads.map_or(model.cells(), |roads| roads.places)];
        for (index, &Step { label, from, to }) in self.steps.iter().enumerate() {
            let Some(Draft { path, lanes, ready }) = &mut trips[label as usize] else { continue };
            let on_roads = clock.roads.map(|roads| (roads, self.lanes[index]));
            let held = on_roads.map_or(&[][..], |(roads, lane)| roads.held(lane));
            let lasts = on_roads.map_or_else(|| clock.lasts(from, to), |(roads, lane)| roads.lasts(lane));
            let time = held.iter().chain([&to]).map(|&place| freed[place as usize]).fold(*ready, u32::max);
            path.push(Arrival { cell: to, time });
            lanes.extend(on_roads.map(|(_, lane)| lane));
            *ready = time + lasts;
            freed[from as usize] = time + clock.lag(lasts);
            for &place in held {
                freed[place as usize] = *ready;
            }
            if model.board.leaves_at(label, to) {
                freed[to as usize] = *ready;
            }
        }
        let trip = |piece: u32, Draft { path, lanes, ready: arrival }: Draft| {
            let leaves = model.kinds.of(piece).leaves;
            match clock.roads {
                Some(roads) => Trip::on_roads(roads, path, lanes, leaves),
                None => Trip { path: path.into(), waste: 0, arrival, leaves, driven: None },
            }
        };
        (0..).zip(trips).map(|(piece, draft)| draft.map(|draft| trip(piece, draft))).collect()
    }
}
