//! The moves of vehicles on a graph with traffic rules: a clearance, zones, or forbidden turns.
//!
//! A vehicle is in a [pose](LaneTable::pose_count), and a *drive* takes it along one lane to the next. A drive needs its
//! target to be empty, and also the cells that its lane *passes*: those that are too near its track, or in a zone that
//! it touches. A lane that passes a piece which never moves has no drive.
//!
//! Here a pose also tells the leg of its vehicle's itinerary: each leg has a copy of the table's poses, one after another.
//! A vehicle without stops so has just the table's.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Digraph;
use fewest_model::plain::World;
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{Finite, Itinerary, Label, LaneTable};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::guide::priced_stop;

pub(super) struct Roads {
    pub(super) table: Arc<LaneTable>,
    /// By lane, each sorted.
    passes: Vec<Box<[u32]>>,
    /// One for each set of labels and legs that have the same moves.
    maps: Vec<RoadMap>,
    /// By piece.
    vehicles: Vec<Vehicle>,
    poses_per_leg: u32,
    _memory: Reservation,
}

struct Vehicle {
    /// Its first pose.
    start: u32,
    itinerary: Itinerary,
    /// By leg: an index into the maps.
    map_numbers: SmallVec<[u32; 2]>,
}

/// The drives that some vehicles have on some legs, between the table's poses.
pub(super) struct RoadMap {
    /// By pose: where its drives begin in the list.
    firsts: Vec<u32>,
    drives: Vec<Drive>,
    /// The cheapest drive from each pose to each other.
    pub(super) cheapest: Digraph,
}

#[derive(Clone, Copy)]
pub(super) struct Drive {
    /// The pose that it leads to, and that pose's cell.
    pub(super) pose: u32,
    pub(super) cell: u32,
    pub(super) lane: u32,
    pub(super) cost: u64,
}

impl Roads {
    /// Whether a piece's moves depend on more than its cell and on whether their targets are empty.
    pub(super) fn are_needed(puzzle: &Finite) -> bool {
        puzzle.has_traffic_rules() || puzzle.stops_change_lanes()
    }

    /// The board must be a graph.
    pub(super) fn new(puzzle: &Finite, budget: &Budget) -> Result<Roads, Stop> {
        let table = puzzle.board.network().expect("roads are a graph's").lane_table();
        let mut memory = budget.reserve(table.all().len() * size_of::<Box<[u32]>>())?;
        let mut passes = vec![Box::default(); table.all().len()];
        if let Some(proximity) = Proximity::of(puzzle, budget)? {
            let mut ticker = budget.ticker();
            for (passed, lane) in passes.iter_mut().zip(table.all()) {
                *passed = proximity.passed_by(lane).into_boxed_slice();
                ticker.spend(32 + passed.len())?;
                memory.grow(size_of_val(&**passed))?;
            }
        }
        let blocked = puzzle.blocked_cells();
        let is_blocked = |cell: &u32| blocked.binary_search(cell).is_ok();
        let lanes = table.all().iter().zip(&passes);
        let is_shut: Vec<bool> = lanes.map(|(lane, passed)| lane.ends().iter().chain(passed).any(is_blocked)).collect();

        let mut maps = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut vehicles = Vec::with_capacity(puzzle.pieces.len());
        for (index, piece) in puzzle.pieces.iter().enumerate() {
            let itinerary = Itinerary::new(puzzle, index, |cell| cell);
            u32::try_from(2 * itinerary.legs().saturating_mul(table.pose_count()) as u64).map_err(|_| Stop::Memory)?;
            let mut map_numbers = SmallVec::new();
            for label in (0..=itinerary.last_leg()).map(|leg| puzzle.label_on_leg(index, leg)) {
                let number = *numbers.entry(label.mobility()).or_insert(maps.len());
                if number == maps.len() {
                    budget.check()?;
                    let is_open = |lane: u32| !is_shut[lane as usize] && !puzzle.setting.is_still(piece.label);
                    let map = RoadMap::new(puzzle, &table, &label, is_open);
                    memory.grow(
                        12 * table.pose_count() + map.drives.len() * (size_of::<Drive>() + Digraph::BYTES_PER_ARC),
                    )?;
                    maps.push(map);
                }
                map_numbers.push(number as u32);
            }
            let start = table.pose(piece.start, puzzle.first_counters(index).came_from);
            vehicles.push(Vehicle { start, itinerary, map_numbers });
        }
        Ok(Roads { poses_per_leg: table.pose_count() as u32, table, passes, maps, vehicles, _memory: memory })
    }

    #[inline]
    pub(super) fn passes(&self, lane: u32) -> &[u32] {
        &self.passes[lane as usize]
    }

    #[inline]
    pub(super) fn itinerary(&self, piece: u32) -> &Itinerary {
        &self.vehicles[piece as usize].itinerary
    }

    /// By leg. They are equal where the drives are.
    pub(super) fn map_numbers(&self, piece: u32) -> &[u32] {
        &self.vehicles[piece as usize].map_numbers
    }

    #[inline]
    pub(super) fn map(&self, piece: u32, leg: u32) -> &RoadMap {
        &self.maps[self.map_numbers(piece)[leg as usize] as usize]
    }

    pub(super) fn start(&self, piece: u32) -> u32 {
        self.vehicles[piece as usize].start
    }

    /// The number of the piece's poses.
    pub(super) fn poses(&self, piece: u32) -> usize {
        self.itinerary(piece).legs() * self.poses_per_leg as usize
    }

    #[inline]
    pub(super) fn leg(&self, pose: u32) -> u32 {
        if pose < self.poses_per_leg { 0 } else { pose / self.poses_per_leg }
    }

    #[inline]
    pub(super) fn is_on_last_leg(&self, piece: u32, pose: u32) -> bool {
        pose >= self.first_pose(self.itinerary(piece).last_leg())
    }

    #[inline]
    pub(super) fn first_pose(&self, leg: u32) -> u32 {
        leg * self.poses_per_leg
    }

    #[inline]
    pub(super) fn cell(&self, pose: u32) -> u32 {
        self.table.of_pose(pose - self.first_pose(self.leg(pose))).0
    }

    /// The piece's drives from a pose. One that makes a stop leads to a pose of a later leg.
    #[inline]
    pub(super) fn leaving(&self, piece: u32, pose: u32) -> impl Iterator<Item = Drive> {
        let leg = self.leg(pose);
        let itinerary = self.itinerary(piece);
        let drives = self.map(piece, leg).leaving(pose - self.first_pose(leg)).iter();
        drives.map(move |drive| Drive {
            pose: self.first_pose(itinerary.leg_after(leg, drive.cell)) + drive.pose,
            ..*drive
        })
    }

    /// For each of the piece's poses, the least of cost plus price over these cells, by way of its stops.
    pub(super) fn costs_to(
        &self,
        piece: u32,
        goals: impl IntoIterator<Item = (u32, i64)>,
        budget: &Budget,
    ) -> Result<Vec<i64>, Stop> {
        self.distances_to(piece, |leg| &self.map(piece, leg).cheapest, goals, budget)
    }

    /// The same by the arcs of another [graph](RoadMap::graph) for each leg.
    pub(super) fn distances_to<'a>(
        &self,
        piece: u32,
        graph_of: impl Fn(u32) -> &'a Digraph,
        goals: impl IntoIterator<Item = (u32, i64)>,
        budget: &Budget,
    ) -> Result<Vec<i64>, Stop> {
        let itinerary = self.itinerary(piece);
        let goals =
            goals.into_iter().flat_map(|(cell, price)| self.table.poses_on(cell).map(move |pose| (pose, price)));
        let mut legs = vec![graph_of(itinerary.last_leg()).distances_to(&goals.collect::<Vec<_>>(), budget)?];
        for (leg, stop) in (0..itinerary.last_leg()).zip(&itinerary.stops).rev() {
            let poses: Vec<u32> = stop.cells.iter().flat_map(|&cell| self.table.poses_on(cell)).collect();
            let ends = priced_stop(&poses, &legs[legs.len() - 1])?;
            let graph = graph_of(leg);
            let keeps_lanes = std::ptr::eq(self.map(piece, leg), self.map(piece, leg + 1));
            if keeps_lanes || poses.len() == 1 {
                legs.push(graph.distances_to(&ends, budget)?);
                continue;
            }
            // The stop is made on the first of its cells that the piece comes to, even if the way on is then shut.
            let is_on_stop = |pose: u32| stop.cells.binary_search(&self.cell(pose)).is_ok();
            let arcs = graph.arcs().filter(|&(tail, ..)| !is_on_stop(tail)).collect();
            legs.push(Digraph::from_arcs(graph.len(), arcs).distances_to(&ends, budget)?);
        }
        legs.reverse();
        Ok(if legs.len() == 1 { legs.swap_remove(0) } else { legs.concat() })
    }
}

impl RoadMap {
    fn new(puzzle: &Finite, table: &LaneTable, label: &Label, is_open: impl Fn(u32) -> bool) -> RoadMap {
        let mut firsts = vec![0];
        let mut drives = Vec::new();
        for pose in 0..table.pose_count() as u32 {
            let (cell, came_from) = table.of_pose(pose);
            let forbidden = came_from.map_or(&[][..], |from| table.turns_after(from, cell));
            for number in table.leaving(cell).filter(|&lane| is_open(lane) && label.may_enter(cell)) {
                let lane = table.get(number);
                let is_forbidden_turn = forbidden
                    .iter()
                    .any(|turn| turn.to == lane.to && turn.vehicle.is_none_or(|only| only == label.vehicle));
                if label.may_enter(lane.to) && label.ban(lane, label.is_loaded).is_none() && !is_forbidden_turn {
                    let cost = if puzzle.setting.count.adds_lengths() { lane.cost } else { 1 };
                    drives.push(Drive { pose: table.pose(lane.to, Some(cell)), cell: lane.to, lane: number, cost });
                }
            }
            firsts.push(drives.len() as u32);
        }
        let mut map = RoadMap { firsts, drives, cheapest: Digraph::from_arcs(0, Vec::new()) };
        map.cheapest = map.graph(|drive| drive.cost);
        map
    }

    #[inline]
    pub(super) fn leaving(&self, pose: u32) -> &[Drive] {
        &self.drives[self.firsts[pose as usize] as usize..self.firsts[pose as usize + 1] as usize]
    }

    /// The poses, with an arc of this weight for each drive.
    pub(super) fn graph(&self, weight: impl Fn(&Drive) -> u64) -> Digraph {
        let poses = self.firsts.len() - 1;
        let arcs = (0..poses as u32).flat_map(|pose| self.leaving(pose).iter().map(move |drive| (pose, drive)));
        Digraph::from_arcs(poses, arcs.map(|(pose, drive)| (pose, drive.pose, weight(drive))).collect())
    }
}
