//! The moves of vehicles on a graph with traffic rules: a clearance, zones, or forbidden turns.
//!
//! A vehicle is in a [pose](LaneTable::pose_count), and a *drive* takes it along one lane to the next. A drive needs its
//! target to be empty, and also the cells that its lane *passes*: those that are too near its track, or in a zone that
//! it touches. A lane that passes a piece which never moves has no drive.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Digraph;
use fewest_model::plain::World;
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{Finite, Label, LaneTable};

pub(super) struct Roads {
    pub(super) table: Arc<LaneTable>,
    /// By lane, each sorted.
    passes: Vec<Box<[u32]>>,
    /// One for each set of labels that have the same moves.
    maps: Vec<RoadMap>,
    /// By piece: an index into `maps`.
    map_numbers: Vec<u32>,
    /// By piece: its first pose.
    starts: Vec<u32>,
    _memory: Reservation,
}

/// The drives that some vehicles have.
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

        let mobilities = puzzle.setting.mobilities();
        let mut maps = Vec::with_capacity(mobilities.firsts.len());
        for &label in &mobilities.firsts {
            budget.check()?;
            let is_open = |lane: u32| !is_shut[lane as usize] && !puzzle.setting.is_still(label);
            let map = RoadMap::new(puzzle, &table, &puzzle.setting.labels[label as usize], is_open);
            memory.grow(12 * table.pose_count() + map.drives.len() * (size_of::<Drive>() + Digraph::BYTES_PER_ARC))?;
            maps.push(map);
        }
        let map_numbers = puzzle.pieces.iter().map(|piece| mobilities.of_label[piece.label as usize]).collect();
        let first_pose = |piece: usize| table.pose(puzzle.pieces[piece].start, puzzle.first_counters(piece).came_from);
        let starts = (0..puzzle.pieces.len()).map(first_pose).collect();
        Ok(Roads { table, passes, maps, map_numbers, starts, _memory: memory })
    }

    #[inline]
    pub(super) fn passes(&self, lane: u32) -> &[u32] {
        &self.passes[lane as usize]
    }

    /// Equal for pieces that have the same drives.
    pub(super) fn map_number(&self, piece: u32) -> u32 {
        self.map_numbers[piece as usize]
    }

    #[inline]
    pub(super) fn map(&self, piece: u32) -> &RoadMap {
        &self.maps[self.map_number(piece) as usize]
    }

    pub(super) fn start(&self, piece: u32) -> u32 {
        self.starts[piece as usize]
    }

    #[inline]
    pub(super) fn cell(&self, pose: u32) -> u32 {
        self.table.of_pose(pose).0
    }

    /// For each pose, the least of distance plus price over these cells, by the arcs of `graph`.
    pub(super) fn distances_to(
        &self,
        graph: &Digraph,
        goals: impl IntoIterator<Item = (u32, i64)>,
        budget: &Budget,
    ) -> Result<Vec<i64>, Stop> {
        let poses =
            goals.into_iter().flat_map(|(cell, price)| self.table.poses_on(cell).map(move |pose| (pose, price)));
        graph.distances_to(&poses.collect::<Vec<_>>(), budget)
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
