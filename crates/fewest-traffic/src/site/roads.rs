//! A grid or a graph as numbered cells, poses and one-way lanes.
//!
//! A *pose* is a cell, with the cell before it where a turn after that is forbidden. Each cell is the pose of its own
//! number. A graph keeps its table's numbers. A grid has a lane for each leap that any vehicle's rule allows.

use std::ops::Range;
use std::sync::Arc;

use fewest_model::puzzle::{Finite, FiniteBoard, Grid, Lane, LaneTable};
use rustc_hash::FxHashMap;

use super::lists::Lists;

#[derive(Clone, Copy, Debug)]
pub struct Road {
    pub from: u32,
    pub to: u32,
    /// The pose in which it leaves a vehicle.
    pub pose: u32,
    /// An index into [`Roads::sorts`].
    pub sort: u32,
}

pub struct Roads {
    /// By cell: the puzzle's own number for it, rising.
    slots: Vec<u32>,
    /// `None` on a grid.
    pub table: Option<Arc<LaneTable>>,
    /// Sorted by their cells.
    pub lanes: Vec<Road>,
    /// One lane for all those that take any vehicle as long, and cost it as much.
    pub sorts: Vec<Lane>,
    /// By cell: the first lane that leaves it.
    firsts: Vec<u32>,
    /// By pose: the lanes that end in it.
    entering: Lists,
}

impl Roads {
    pub fn new(puzzle: &Finite) -> Roads {
        let slots: Vec<u32> = puzzle.board.cells().collect();
        let table = puzzle.board.network().map(|network| network.lane_table());
        let (lanes, sorts) = match (&puzzle.board, &table) {
            (FiniteBoard::Grid(grid), _) => (leaps(puzzle, grid, &slots), vec![Lane::plain(0, 0, 1)]),
            (_, table) => table.as_deref().map(lanes_and_sorts).unwrap_or_default(),
        };
        let first = |cell: u32| lanes.partition_point(|lane: &Road| lane.from < cell) as u32;
        let firsts = (0..=slots.len() as u32).map(first).collect();
        let poses = table.as_ref().map_or(slots.len(), |table| table.pose_count());
        let entering = Lists::new(poses, lanes.iter().map(|lane| lane.pose).zip(0..).collect());
        Roads { slots, table, lanes, sorts, firsts, entering }
    }

    pub fn cell_count(&self) -> usize {
        self.slots.len()
    }

    pub fn pose_count(&self) -> usize {
        self.table.as_ref().map_or(self.slots.len(), |table| table.pose_count())
    }

    /// The cell that the puzzle knows by this number.
    pub fn cell_at(&self, slot: u32) -> u32 {
        self.slots.partition_point(|&other| other < slot) as u32
    }

    pub fn slot_of(&self, cell: u32) -> u32 {
        self.slots[cell as usize]
    }

    #[inline]
    pub fn get(&self, lane: u32) -> Road {
        self.lanes[lane as usize]
    }

    #[inline]
    pub fn leaving(&self, cell: u32) -> Range<u32> {
        self.firsts[cell as usize]..self.firsts[cell as usize + 1]
    }

    #[inline]
    pub fn entering(&self, pose: u32) -> &[u32] {
        self.entering.get(pose)
    }

    /// The lanes between two cells, both ways.
    pub fn joining(&self, [one, other]: [u32; 2]) -> impl Iterator<Item = u32> {
        let between = move |from, to| self.leaving(from).filter(move |&lane| self.get(lane).to == to);
        between(one, other).chain(between(other, one))
    }

    #[inline]
    pub fn cell_of(&self, pose: u32) -> u32 {
        self.table.as_ref().map_or(pose, |table| table.of_pose(pose).0)
    }

    pub fn pose(&self, cell: u32, came_from: Option<u32>) -> u32 {
        self.table.as_ref().map_or(cell, |table| table.pose(cell, came_from))
    }

    #[inline]
    pub fn poses_on(&self, cell: u32) -> impl Iterator<Item = u32> {
        let turning = self.table.as_ref().filter(|table| !table.turns().is_empty());
        std::iter::once(cell).chain(turning.into_iter().flat_map(move |table| table.poses_on(cell).skip(1)))
    }

    /// Whether a vehicle of this type, in this pose, may not turn into the lane.
    #[inline]
    pub fn forbids_turn(&self, vehicle_type: u32, pose: u32, lane: u32) -> bool {
        if (pose as usize) < self.slots.len() {
            return false;
        }
        let Some(table) = &self.table else { return false };
        let (at, Some(from)) = table.of_pose(pose) else { return false };
        let mut turns = table.turns_after(from, at).iter();
        turns.any(|turn| turn.to == self.get(lane).to && turn.vehicle.is_none_or(|only| only == vehicle_type))
    }
}

fn leaps(puzzle: &Finite, grid: &Grid, slots: &[u32]) -> Vec<Road> {
    let motions = puzzle.setting.rules.iter().flat_map(|rule| rule.motions());
    let mut offsets: Vec<(i32, i32)> = motions.map(|motion| (motion.dy, motion.dx)).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let mut lanes = Vec::new();
    for (from, &slot) in (0..).zip(slots) {
        for target in offsets.iter().filter_map(|&(dy, dx)| grid.shift(slot, dx, dy)) {
            let to = slots.partition_point(|&other| other < target) as u32;
            lanes.push(Road { from, to, pose: to, sort: 0 });
        }
    }
    lanes
}

fn lanes_and_sorts(table: &LaneTable) -> (Vec<Road>, Vec<Lane>) {
    let mut numbers = FxHashMap::default();
    let mut sorts = Vec::new();
    let mut lanes = Vec::with_capacity(table.all().len());
    for lane in table.all() {
        let key = (lane.length, lane.cost, lane.speed, lane.speed_percent, lane.wait);
        let sort = *numbers.entry(key).or_insert(sorts.len() as u32);
        if sort as usize == sorts.len() {
            sorts.push(lane.clone());
        }
        lanes.push(Road { from: lane.from, to: lane.to, pose: table.pose(lane.to, Some(lane.from)), sort });
    }
    (lanes, sorts)
}
