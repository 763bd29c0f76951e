//! Roads in real time: how long each lane lasts, and what a move along it holds meanwhile.
//!
//! A move holds its two cells and some *places*: the cells that it passes, a place for each crossing with another
//! lane, and one for each zone that has no cell. Moves that conflict then have a place in common. So have two that
//! pass one cell on either side, which is more careful than need be. The exact times come later, from the order alone.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Digraph, NO_WAY};
use fewest_base::machine::in_parallel;
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{Finite, Lane};
use rustc_hash::FxHashMap;

use super::pace::Pace;
use super::ticks::{MOST_TICKS, Ticks, Time};
use crate::kinds::Kinds;
use crate::roads::Roads;

/// With fewer lanes times pieces than this, all times are found before a thread would start.
const LEAST_FOR_THREADS: usize = 1 << 16;

pub(super) struct TimedRoads<'a> {
    pub(super) roads: &'a Roads,
    /// By piece and lane. Pieces of one speed share a list.
    durations: Vec<Arc<[Time]>>,
    /// By lane: the places that it holds, but for its two cells.
    held: Vec<Vec<u32>>,
    /// The number of places. The first are the cells.
    pub(super) places: usize,
    /// By piece and pose: the ticks to its goal with the waits that lie ahead, and with nobody in its way.
    time_left: Vec<Vec<Time>>,
    _memory: Reservation,
}

impl<'a> TimedRoads<'a> {
    /// Each piece is a kind of its own.
    pub(super) fn new(
        puzzle: &Finite,
        roads: &'a Roads,
        kinds: &Kinds,
        ticks: Ticks,
        paces: &[Pace<'_>],
        threads: usize,
        budget: &Budget,
    ) -> Result<TimedRoads<'a>, Stop> {
        let lanes = roads.table.all();
        let pieces: Vec<u32> = (0..paces.len() as u32).collect();
        let poses: usize = pieces.iter().map(|&piece| roads.poses(piece)).sum();
        let mut memory = budget.reserve(poses * size_of::<Time>() + lanes.len() * 64)?;
        let (held, places) = held_places(puzzle, roads, &mut memory, budget)?;

        let exact = puzzle.durations();
        let speed_of = |piece: u32| puzzle.label_of(piece as usize).speed;
        let mut by_speed = FxHashMap::<u64, Arc<[Time]>>::default();
        let mut durations = Vec::with_capacity(pieces.len());
        let mut graphs = FxHashMap::<(u32, u64), Digraph>::default();
        let mut for_graphs = budget.reserve(0)?;
        for &piece in &pieces {
            let speed = speed_of(piece);
            let by_lane = by_speed
                .entry(speed)
                .or_insert_with(|| lanes.iter().map(|lane| ticks.of(exact.along(lane, speed))).collect());
            durations.push(by_lane.clone());
            for (leg, &map) in (0..).zip(roads.map_numbers(piece)) {
                let in_time = || roads.map(piece, leg).graph(|drive| by_lane[drive.lane as usize].into());
                graphs.entry((map, speed)).or_insert_with(in_time);
            }
            for_graphs.resize(graphs.len() * lanes.len() * Digraph::BYTES_PER_ARC)?;
            budget.check()?;
        }
        memory.grow(by_speed.len() * lanes.len() * size_of::<Time>())?;
        let time_left = |&piece: &u32| {
            let graph_of = |leg: u32| &graphs[&(roads.map_numbers(piece)[leg as usize], speed_of(piece))];
            let driving =
                roads.distances_to(piece, graph_of, kinds.ends(kinds.of(piece)).map(|goal| (goal, 0)), budget)?;
            let with_waits = |(pose, time): (u32, i64)| match time {
                NO_WAY => Time::MAX,
                _ => time.min(MOST_TICKS as i64) as Time + paces[piece as usize].waits_ahead(roads.leg(pose)),
            };
            Ok((0..).zip(driving).map(with_waits).collect())
        };
        let threads = if lanes.len() * pieces.len() < LEAST_FOR_THREADS { 1 } else { threads };
        let parts = in_parallel(pieces.chunks(pieces.len().div_ceil(threads)), |part| {
            part.iter().map(time_left).collect::<Result<Vec<_>, Stop>>()
        });
        let time_left = parts.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        Ok(TimedRoads { roads, durations, held, places, time_left, _memory: memory })
    }

    #[inline]
    pub(super) fn lasts(&self, piece: u32, lane: u32) -> Time {
        self.durations[piece as usize][lane as usize]
    }

    #[inline]
    pub(super) fn held(&self, lane: u32) -> &[u32] {
        &self.held[lane as usize]
    }

    #[inline]
    pub(super) fn time_left(&self, piece: u32, pose: u32) -> u64 {
        self.time_left[piece as usize][pose as usize].into()
    }
}

/// The places that each lane holds, and the number of places.
fn held_places(
    puzzle: &Finite,
    roads: &Roads,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<(Vec<Vec<u32>>, usize), Stop> {
    let lanes: Vec<&Lane> = roads.table.all().iter().collect();
    let mut held: Vec<Vec<u32>> = (0..lanes.len() as u32).map(|lane| roads.passes(lane).to_vec()).collect();
    memory.grow(held.iter().map(|places| size_of_val(places.as_slice())).sum())?;
    let mut places = puzzle.board.slots();
    let Some((proximity, spacing)) = Proximity::of(puzzle, budget)?.zip(puzzle.setting.spacing.as_ref()) else {
        return Ok((held, places));
    };
    for (lane, held) in lanes.iter().zip(&mut held) {
        let without_cells = spacing.zones_touched(lane).filter(|&zone| spacing.zones()[zone as usize].cells.is_empty());
        held.extend(without_cells.map(|zone| places as u32 + zone));
    }
    places += spacing.zones().len();
    // Both ways of two lanes share one crossing.
    let mut crossings = FxHashMap::default();
    for pair in proximity.near_pairs(&lanes, memory, budget)? {
        let passes_end =
            |one: u32, other: u32| lanes[other as usize].ends().iter().any(|end| roads.passes(one).contains(end));
        if !passes_end(pair[0], pair[1]) && !passes_end(pair[1], pair[0]) {
            let mut ends = pair.map(|lane| lanes[lane as usize].ends());
            ends.sort_unstable();
            let next = (places + crossings.len()) as u32;
            let place = *crossings.entry(ends).or_insert(next);
            for lane in pair {
                held[lane as usize].push(place);
            }
        }
    }
    for places in &mut held {
        places.sort_unstable();
        places.dedup();
    }
    Ok((held, places + crossings.len()))
}
