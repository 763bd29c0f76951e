//! From a plan to trips in real time, and back.

use fewest_model::puzzle::Step;

use super::clock::Clock;
use super::ticks::FIRST;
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

impl Given {
    /// The trips' moves in order of time, each after the one that frees its target.
    pub(super) fn of(trips: &[Option<Trip>]) -> Given {
        let trips = (0..).zip(trips).filter_map(|(piece, trip)| Some((piece, trip.as_ref()?)));
        let moves = trips.flat_map(|(label, trip)| {
            trip.stops.windows(2).enumerate().map(move |(index, pair)| {
                let lane = trip.driven.as_ref().map(|driven| driven.lanes[index]);
                (pair[1].time, Step { label, from: pair[0].cell, to: pair[1].cell }, lane)
            })
        });
        let mut moves: Vec<_> = moves.collect();
        moves.sort_unstable_by_key(|&(time, step, _)| (time, step.from));
        let mut ordered = Vec::with_capacity(moves.len());
        let mut is_listed = Vec::new();
        for together in moves.chunk_by(|one, other| one.0 == other.0) {
            is_listed.clear();
            is_listed.resize(together.len(), false);
            for follower in 0..together.len() {
                let (first, mut next) = (ordered.len(), Some(follower));
                while let Some(index) = next.filter(|&index| !is_listed[index]) {
                    let (_, step, lane) = together[index];
                    ordered.push((step, lane));
                    is_listed[index] = true;
                    next = together.binary_search_by_key(&step.to, |leader| leader.1.from).ok();
                }
                ordered[first..].reverse();
            }
        }
        let lanes = ordered.iter().filter_map(|&(_, lane)| lane).collect();
        Given { steps: ordered.into_iter().map(|(step, _)| step).collect(), lanes }
    }

    /// The earliest trips that keep its order. Their waste is still to be filled in.
    ///
    /// A piece without a start is left out, which lets the others go sooner.
    pub(super) fn earliest(&self, clock: &Clock<'_>, model: &Model, starts: &[Option<u32>]) -> Vec<Option<Trip>> {
        let at_start = |start: &Option<u32>| start.map(|cell| (vec![Arrival { cell, time: 0 }], Vec::new(), FIRST));
        let mut trips: Vec<_> = starts.iter().map(at_start).collect();
        let mut freed = vec![FIRST; clock.roads.map_or(model.cells(), |roads| roads.places)];
        for (index, &Step { label, from, to }) in self.steps.iter().enumerate() {
            let Some((stops, lanes, ready)) = &mut trips[label as usize] else { continue };
            let on_roads = clock.roads.map(|roads| (roads, self.lanes[index]));
            let held = on_roads.map_or(&[][..], |(roads, lane)| roads.held(lane));
            let lasts = on_roads.map_or_else(|| clock.lasts(from, to), |(roads, lane)| roads.lasts(lane));
            let time = held.iter().chain([&to]).map(|&place| freed[place as usize]).fold(*ready, u32::max);
            stops.push(Arrival { cell: to, time });
            lanes.extend(on_roads.map(|(_, lane)| lane));
            *ready = time + lasts;
            freed[from as usize] = time + clock.lag(lasts);
            held.iter().for_each(|&place| freed[place as usize] = *ready);
            if model.board.leaves_at(label, to) {
                freed[to as usize] = *ready;
            }
        }
        let trip = |piece: u32, (stops, lanes, arrival): (Vec<Arrival>, Vec<u32>, u32)| {
            let leaves = model.kinds.of(piece).leaves;
            match clock.roads {
                Some(roads) => Trip::on_roads(roads, stops, lanes, leaves),
                None => Trip { stops: stops.into(), waste: 0, arrival, leaves, driven: None },
            }
        };
        (0..).zip(trips).map(|(piece, parts)| parts.map(|parts| trip(piece, parts))).collect()
    }
}
