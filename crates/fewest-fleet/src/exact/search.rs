//! Best-first search over the joint poses of some vehicles, guided by the sum of their distances to their nearest goals.
//!
//! That sum is consistent, so in the order of cost plus sum (A*) a position is expanded once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::NO_WAY;
use fewest_base::work::{Meter, Work};
use fewest_model::plain::World;
use fewest_model::puzzle::{Finite, Piece, Step};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::roads::{Drive, Roads};

/// Many small tables, so that growing one never stalls the search.
const SHARDS: usize = 64;
const NO_PARENT: u32 = u32::MAX;
/// The pose of a piece that has left the board.
const GONE: u32 = u32::MAX;
/// Sums of costs below this never overflow.
const MOST_COST: u64 = 1 << 62;
/// Memory is reserved for so many nodes at a time.
const NODES_PER_RESERVATION: usize = 256;
/// The work of one expansion, and of each child apart from its poses.
const WORK_PER_NODE: usize = 200;
const WORK_PER_CHILD: usize = 80;

/// What all searches of one puzzle read.
pub(super) struct Site<'a> {
    puzzle: &'a Finite,
    roads: Roads,
    /// By label: each pose's distance to the nearest cell on which one of its pieces may end, by way of its stops.
    distances: Vec<Vec<i64>>,
    /// The pieces that move.
    pub(super) moving: Vec<u32>,
    _memory: Reservation,
}

impl<'a> Site<'a> {
    pub(super) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Site<'a>, Stop> {
        let roads = Roads::new(puzzle, budget)?;
        let poses: usize = puzzle.setting.labels.iter().map(|label| roads.poses(label.pieces.start as u32)).sum();
        let _memory = budget.reserve(size_of::<i64>() * poses)?;
        let owners: FxHashMap<u32, u32> =
            puzzle.pieces.iter().filter_map(|piece| Some((*piece.goal.fixed()?, piece.label))).collect();
        let mut distances = Vec::with_capacity(puzzle.setting.labels.len());
        for (number, label) in (0..).zip(&puzzle.setting.labels) {
            let listed = Piece::goals_of(&puzzle.pieces[label.pieces.clone()]);
            let goals = listed
                .map_or_else(|| puzzle.board.cells().collect(), |cells| Vec::from_iter(cells.into_iter().copied()));
            let is_free = |cell: &u32| label.exit.is_some() || owners.get(cell).is_none_or(|&owner| owner == number);
            let free_goals = goals.into_iter().filter(is_free).map(|cell| (cell, 0));
            distances.push(roads.costs_to(label.pieces.start as u32, free_goals, budget)?);
        }
        let pieces = 0..puzzle.pieces.len() as u32;
        let moving = pieces.filter(|&piece| !puzzle.setting.is_still(puzzle.pieces[piece as usize].label)).collect();
        Ok(Site { puzzle, roads, distances, moving, _memory })
    }

    /// Whether these pieces have only one position to end in, and no stops.
    pub(super) fn can_go_backward(&self, members: &[u32]) -> bool {
        let has_one_end = |&piece: &u32| self.only_goal(piece).is_some() && self.roads.itinerary(piece).is_empty();
        self.roads.table.turns().is_empty() && members.iter().all(has_one_end)
    }

    fn only_goal(&self, piece: u32) -> Option<u32> {
        let is_alone = self.puzzle.label_of(piece as usize).pieces.len() == 1;
        self.puzzle.pieces[piece as usize].goal.fixed().copied().filter(|_| is_alone)
    }

    fn pose_unless_gone(&self, piece: u32, pose: u32) -> u32 {
        let is_on_exit = self.puzzle.label_of(piece as usize).leaves_at(self.roads.cell(pose));
        if is_on_exit && self.roads.is_on_last_leg(piece, pose) { GONE } else { pose }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// By cost plus distances. The first goal is the cheapest.
    Cheapest,
    /// By distances alone.
    Greedy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    /// From the goals to the starts, against the lanes.
    Backward,
}

pub(super) enum Ending {
    /// The moves in the order of the search. Their labels are still to be filled in.
    Found(Vec<Step>),
    /// No goal can be reached, or none for less than was asked.
    Exhausted,
    Paused,
}

/// The best known way to a position.
#[derive(Clone, Copy)]
struct Node {
    cost: u64,
    parent: u32,
    from: u32,
    to: u32,
}

pub(super) struct Search {
    members: Vec<u32>,
    /// For the whole fleet: the ranges of members that nothing tells apart. Its goal is then the puzzle's own.
    classes: Option<Vec<Range<usize>>>,
    order: Order,
    /// Going backward, by member: each pose's distance from its start.
    from_starts: Option<Vec<Vec<i64>>>,
    /// The members' poses in each node, one node after another.
    poses: Vec<u32>,
    nodes: Vec<Node>,
    seen: Vec<HashTable<u32>>,
    /// The least priority first, and among equals the node that has come furthest.
    open: BinaryHeap<(Reverse<u64>, u64, u32)>,
    bound: u64,
    work: Work,
    memory: Reservation,
}

impl Search {
    pub(super) fn of_fleet(site: &Site<'_>, order: Order, budget: &Budget) -> Result<Search, Stop> {
        let members = (0..site.puzzle.pieces.len() as u32).collect();
        let classes = Some(site.puzzle.setting.classes().collect());
        Search { classes, order, ..Search::empty(members, budget)? }.begin(site)
    }

    /// Each member may end on any cell on which a piece of its label may.
    pub(super) fn of_group(
        site: &Site<'_>,
        members: &[u32],
        direction: Direction,
        budget: &Budget,
    ) -> Result<Search, Stop> {
        let mut search = Search::empty(members.to_vec(), budget)?;
        if direction == Direction::Backward {
            search.memory.grow(members.len() * site.roads.table.pose_count() * size_of::<i64>())?;
            let from_start =
                |&piece: &u32| site.roads.map(piece, 0).cheapest.distances_from(site.roads.start(piece), budget);
            search.from_starts = Some(members.iter().map(from_start).collect::<Result<_, _>>()?);
        }
        search.begin(site)
    }

    fn empty(members: Vec<u32>, budget: &Budget) -> Result<Search, Stop> {
        Ok(Search {
            members,
            classes: None,
            order: Order::Greedy,
            from_starts: None,
            poses: Vec::new(),
            nodes: Vec::new(),
            seen: vec![HashTable::new(); SHARDS],
            open: BinaryHeap::new(),
            bound: 0,
            work: 0,
            memory: budget.reserve(0)?,
        })
    }

    fn begin(mut self, site: &Site<'_>) -> Result<Search, Stop> {
        let first_pose = |&piece: &u32| match site.only_goal(piece).filter(|_| self.from_starts.is_some()) {
            Some(goal) => goal,
            None => site.pose_unless_gone(piece, site.roads.start(piece)),
        };
        let mut poses: Vec<u32> = self.members.iter().map(first_pose).collect();
        if let Some(left) = self.estimate(site, &poses) {
            self.reach(&mut poses, Node { cost: 0, parent: NO_PARENT, from: 0, to: 0 }, left)?;
        }
        Ok(self)
    }

    /// In the cheapest order: no plan that is still wanted costs less. It is `u64::MAX` if there is none.
    pub(super) fn bound(&self) -> u64 {
        self.bound
    }

    pub(super) fn positions(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn work(&self) -> Work {
        self.work
    }

    /// Works for about `work`. In the cheapest order it looks only for a plan that costs less than `enough`.
    pub(super) fn advance(
        &mut self,
        site: &Site<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Ending, Stop> {
        let mut meter = Meter::new(budget);
        let mut is_taken = vec![false; site.puzzle.board.slots()];
        let ending = loop {
            let Some((Reverse(priority), cost, number)) = self.open.pop() else {
                self.bound = u64::MAX;
                break Ending::Exhausted;
            };
            if cost > self.nodes[number as usize].cost {
                continue;
            }
            self.bound = priority;
            let poses = self.poses[number as usize * self.members.len()..][..self.members.len()].to_vec();
            let left = if self.order == Order::Cheapest { priority - cost } else { priority };
            if priority >= enough {
                break Ending::Exhausted;
            } else if left == 0 && self.is_goal(site, &poses) {
                break Ending::Found(self.steps_to(number));
            } else if priority.max(cost) >= MOST_COST {
                return Err(Stop::Memory);
            }
            let cells = || poses.iter().filter(|&&pose| pose != GONE).map(|&pose| site.roads.cell(pose) as usize);
            for cell in cells() {
                is_taken[cell] = true;
            }
            let children = self.expand(site, number, &poses, left, &is_taken, enough)?;
            for cell in cells() {
                is_taken[cell] = false;
            }
            meter.spend(WORK_PER_NODE + children * (WORK_PER_CHILD + 2 * poses.len()))?;
            if meter.total > work {
                break Ending::Paused;
            }
        };
        self.work += meter.total;
        Ok(ending)
    }

    /// Adds the positions that are one move from a node's, and returns how many there are.
    fn expand(
        &mut self,
        site: &Site<'_>,
        parent: u32,
        poses: &[u32],
        left: u64,
        is_taken: &[bool],
        enough: u64,
    ) -> Result<usize, Stop> {
        let mut child = poses.to_vec();
        let mut children = 0;
        let cost = self.nodes[parent as usize].cost;
        for (member, &pose) in poses.iter().enumerate().filter(|&(_, &pose)| pose != GONE) {
            let piece = self.members[member];
            let from = site.roads.cell(pose);
            for drive in self.drives(site, piece, pose) {
                let distances = self.distances(site, member);
                let mut needed = site.roads.passes(drive.lane).iter().chain([&drive.cell]);
                if distances[drive.pose as usize] == NO_WAY || needed.any(|&cell| is_taken[cell as usize]) {
                    continue;
                }
                let left = left - distances[pose as usize] as u64 + distances[drive.pose as usize] as u64;
                let node = Node { cost: cost + drive.cost, parent, from, to: drive.cell };
                if node.cost + left < enough {
                    child.copy_from_slice(poses);
                    child[member] = site.pose_unless_gone(piece, drive.pose);
                    self.reach(&mut child, node, left)?;
                    children += 1;
                }
            }
        }
        Ok(children)
    }

    fn drives(&self, site: &Site<'_>, piece: u32, pose: u32) -> smallvec::SmallVec<[Drive; 8]> {
        if self.from_starts.is_none() {
            return site.roads.leaving(piece, pose).collect();
        }
        // There are no forbidden turns and no stops, so poses are cells.
        let map = site.roads.map(piece, 0);
        let undone = |&before: &u32| {
            let entering = map.leaving(before).iter().filter(move |drive| drive.pose == pose);
            entering.map(move |drive| Drive { pose: before, cell: before, ..*drive })
        };
        map.cheapest.predecessors(pose).0.iter().flat_map(undone).collect()
    }

    fn distances<'a>(&'a self, site: &'a Site<'_>, member: usize) -> &'a [i64] {
        match &self.from_starts {
            Some(from_starts) => &from_starts[member],
            None => &site.distances[site.puzzle.pieces[self.members[member] as usize].label as usize],
        }
    }

    /// The sum of the members' distances. `None` if one of them has no way.
    fn estimate(&self, site: &Site<'_>, poses: &[u32]) -> Option<u64> {
        let on_board = poses.iter().enumerate().filter(|&(_, &pose)| pose != GONE);
        let mut distances = on_board.map(|(member, &pose)| self.distances(site, member)[pose as usize]);
        distances.try_fold(0, |sum: u64, left| (left != NO_WAY).then(|| sum.saturating_add(left as u64).min(MOST_COST)))
    }

    /// Each member has made its stops, and is on a cell that admits it.
    fn is_goal(&self, site: &Site<'_>, poses: &[u32]) -> bool {
        let cell = |(piece, &pose): (usize, &u32)| match &site.puzzle.label_of(piece).exit {
            Some(exit) if pose == GONE => exit.stands[0],
            _ => site.roads.cell(pose),
        };
        if self.classes.is_none() {
            return true;
        }
        let cells: Vec<u32> = poses.iter().enumerate().map(cell).collect();
        site.puzzle.misplaced(|piece| &cells[piece]) == 0
    }

    /// Notes a way to a position and opens it, unless one is known that is as good.
    fn reach(&mut self, poses: &mut [u32], node: Node, left: u64) -> Result<(), Stop> {
        for class in self.classes.iter().flatten() {
            poses[class.clone()].sort_unstable();
        }
        let poses_of = |number: &u32| &self.poses[*number as usize * poses.len()..][..poses.len()];
        let hash = FxBuildHasher.hash_one(&*poses);
        let shard = &mut self.seen[(hash >> 32) as usize % SHARDS];
        let number = match shard.find(hash, |number| poses_of(number) == poses) {
            Some(&known) if self.order == Order::Greedy || self.nodes[known as usize].cost <= node.cost => {
                return Ok(());
            }
            Some(&known) => known,
            None => {
                let number = u32::try_from(self.nodes.len() + 1).map_err(|_| Stop::Memory)? - 1;
                shard.insert_unique(hash, number, |number| FxBuildHasher.hash_one(poses_of(number)));
                self.poses.extend_from_slice(poses);
                self.nodes.push(node);
                if self.nodes.len().is_multiple_of(NODES_PER_RESERVATION) {
                    let bytes_per_node = 2 * size_of_val(poses) + 2 * size_of::<Node>() + 48;
                    self.memory.grow(NODES_PER_RESERVATION * bytes_per_node)?;
                }
                number
            }
        };
        self.nodes[number as usize] = node;
        let priority = if self.order == Order::Cheapest { node.cost + left } else { left };
        self.open.push((Reverse(priority), node.cost, number));
        Ok(())
    }

    fn steps_to(&self, goal: u32) -> Vec<Step> {
        let way = std::iter::successors(self.nodes.get(goal as usize), |node| self.nodes.get(node.parent as usize));
        let moves = way.filter(|node| node.parent != NO_PARENT);
        let mut steps: Vec<Step> = moves.map(|node| Step { label: 0, from: node.from, to: node.to }).collect();
        steps.reverse();
        steps
    }
}
