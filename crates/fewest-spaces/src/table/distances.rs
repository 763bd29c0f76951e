//! Retrograde analysis: breadth-first search, or for lengths Dijkstra's, backwards from all placements that meet the goal.
//!
//! A state has one optimal solution exactly if one state follows it on an optimal way, and that has one too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use fewest_base::budget::{Budget, Progress, Reservation, Stop};
use fewest_model::plain::Position;
use fewest_model::puzzle::{Features, Finite, features};

use super::goals;
use super::space::{Key, Phase, Space};
use super::states::States;
use super::unmoves::Unmover;

/// Memory is reserved for so many states at a time.
const CHUNK: usize = 256;
/// Listing the placements that meet the goal may take so many steps for each state that is allowed.
const TRIES_PER_STATE: usize = 64;

#[derive(Clone, Copy)]
struct Node {
    distance: u64,
    /// The first state that was found to follow it on an optimal way.
    next: u32,
    is_unique: bool,
}

/// A placement from which the goal can be reached.
#[derive(Clone, Copy)]
pub struct Start {
    pub number: usize,
    pub distance: u64,
    /// Whether it has only one optimal solution.
    pub is_unique: bool,
}

/// How far a table is filled, short of a limit.
#[derive(Clone, Copy)]
pub struct Extent {
    pub distance: u64,
    /// More states than this count as a lack of memory.
    pub states: usize,
    /// Whether to end at the distance of the puzzle's own start.
    pub to_start: bool,
}

impl Extent {
    pub const WHOLE: Extent = Extent { distance: u64::MAX, states: u32::MAX as usize - 1, to_start: false };
}

pub struct Table {
    space: Space,
    nodes: Nodes,
    /// Every state up to this distance is in the table, with its true distance. `None` if not even the goals are.
    pub known: Option<u64>,
    /// Whether the goal can be reached from no other state.
    pub is_complete: bool,
    pub stopped: Option<Stop>,
}

struct Nodes {
    states: States,
    all: Vec<Node>,
    /// Where lengths are counted. Else the states come in order of distance.
    queue: Option<BinaryHeap<Reverse<(u64, u32)>>>,
    most: usize,
    memory: Reservation,
}

impl Nodes {
    #[inline]
    fn add(&mut self, key: &[u64], node: Node) -> Result<(), Stop> {
        let number = match self.states.find(key) {
            Some(number) => {
                let own = &mut self.all[number];
                if own.distance <= node.distance {
                    own.is_unique &= own.distance < node.distance || own.next == node.next;
                    return Ok(());
                }
                *own = node;
                self.memory.grow(size_of::<(u64, u32)>())?;
                number
            }
            None => {
                if self.all.len() >= self.most {
                    return Err(Stop::Memory);
                } else if self.all.len().is_multiple_of(CHUNK) {
                    let queued = self.queue.as_ref().map_or(0, |_| size_of::<(u64, u32)>());
                    self.memory.grow(CHUNK * (self.states.bytes_each() + size_of::<Node>() + queued))?;
                }
                self.states.push(key, self.all.len() as u32);
                self.all.push(node);
                self.all.len() - 1
            }
        };
        self.queue.iter_mut().for_each(|queue| queue.push(Reverse((node.distance, number as u32))));
        Ok(())
    }

    /// The nearest state that is not among the `done`.
    #[inline]
    fn pop(&mut self, done: usize) -> Option<usize> {
        let Some(queue) = &mut self.queue else { return (done < self.all.len()).then_some(done) };
        let is_current =
            |&Reverse((distance, number)): &Reverse<(u64, u32)>| self.all[number as usize].distance == distance;
        std::iter::from_fn(|| queue.pop()).find(is_current).map(|entry| entry.0.1 as usize)
    }
}

impl Table {
    pub const TAKES: Features = features![
        Grid,
        Graph,
        OneWay,
        KeepOut,
        Walls,
        Leaps,
        Rides,
        Glides,
        GlidesToPieces,
        Jumps,
        SidedJumps,
        Mirrors,
        Toward,
        MixedRules,
        Runs,
        Length,
        Turns,
        NoAttack,
        SharedLabels,
        Zones,
        FreePieces,
        Exits,
        GoalList,
        Blocks,
        Alike,
        Still,
        ClosedLanes,
        NoTurn,
        Clearance,
        Exclusive
    ];

    /// The puzzle must be within [`Table::TAKES`]. A limit that comes once the work has begun leaves a part of the table.
    pub fn new(puzzle: Arc<Finite>, extent: Extent, budget: &Budget) -> Result<Table, Stop> {
        let queue = puzzle.setting.count.adds_lengths().then(BinaryHeap::new);
        let space = Space::new(puzzle, budget)?;
        let (states, memory) = (States::new(&space, budget)?, budget.reserve(0)?);
        let nodes = Nodes { states, all: Vec::new(), queue, most: extent.states.min(Extent::WHOLE.states), memory };
        let mut table = Table { space, nodes, known: None, is_complete: false, stopped: None };
        table.stopped = table.fill(extent, budget).err();
        Ok(table)
    }

    fn fill(&mut self, extent: Extent, budget: &Budget) -> Result<(), Stop> {
        let Table { space, nodes, known, is_complete, .. } = self;
        let tries = if extent.states < Extent::WHOLE.states {
            extent.states.saturating_mul(TRIES_PER_STATE)
        } else {
            usize::MAX
        };
        goals::for_each(space, tries, budget, |cells| {
            let mut phases = (0..space.turns).flat_map(|turn| space.phases(cells, turn));
            phases.try_for_each(|phase| {
                nodes.add(&space.pack(cells, phase), Node { distance: 0, next: 0, is_unique: true })
            })
        })?;
        let start =
            extent.to_start.then(|| space.pack(&space.poses(&Position::start(&*space.puzzle)), Phase::default()));
        let (mut unmover, mut done) = (Unmover::new(space, budget)?, 0);
        while let Some(number) = nodes.pop(done) {
            let Node { distance, is_unique, .. } = nodes.all[number];
            *known = Some(distance.min(extent.distance));
            let is_near = |key: &Key| nodes.states.find(key).is_some_and(|start| nodes.all[start].distance <= distance);
            if distance >= extent.distance || start.as_ref().is_some_and(is_near) {
                return Ok(());
            } else if done % (1 << 16) == 0 {
                let (positions, decimals) = (Some(nodes.all.len() as u64), space.puzzle.setting.count.decimals());
                budget.report(Progress { cost: None, lower_bound: distance, positions, decimals });
            }
            unmover.for_each(&Key::from_slice(nodes.states.key(number)), |key, cost| {
                nodes.add(
                    key,
                    Node { distance: distance.checked_add(cost).ok_or(Stop::Memory)?, next: number as u32, is_unique },
                )
            })?;
            done += 1;
        }
        (*known, *is_complete) = (known.or(Some(0)), true);
        Ok(())
    }

    pub fn puzzle(&self) -> &Finite {
        &self.space.puzzle
    }

    /// The states in it, of which a placement has one for each turn.
    pub fn len(&self) -> usize {
        self.nodes.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        16 * self.puzzle().board.slots() + self.len() * (self.nodes.states.bytes_each() + size_of::<Node>())
    }

    /// The placements up to the known distance, before the first turn.
    pub fn starts(&self) -> impl Iterator<Item = Start> {
        let is_start = |start: &Start| {
            let key = self.nodes.states.key(start.number);
            let has_poses = self.space.cells.len() > self.puzzle().board.cell_count();
            Some(start.distance) <= self.known
                && self.space.phase(key) == Phase::default()
                && !(has_poses && self.space.unpack(key).any(|pose| self.space.cell_of(pose) != pose))
        };
        let start = |(number, &Node { distance, is_unique, .. }): (usize, &Node)| Start { number, distance, is_unique };
        self.nodes.all.iter().enumerate().map(start).filter(is_start)
    }

    /// The cell of each piece.
    pub fn cells(&self, number: usize) -> Vec<u32> {
        self.space.unpack(self.nodes.states.key(number)).collect()
    }

    /// The distance of a position between two turns, unless that is beyond what is known. Cars must be in their lanes.
    pub fn distance(&self, position: &Position<u32>) -> Option<u64> {
        let poses = self.space.poses(position);
        self.distance_of(&poses, position.turn, position.runner.map(|piece| poses[piece]))
    }

    /// The same by its parts: `barred` is the cell of the piece that may not take the turn.
    pub fn distance_of(&self, cells: &[u32], turn: usize, barred: Option<u32>) -> Option<u64> {
        let number = self.nodes.states.find(&self.space.pack(cells, Phase { turn, barred }))?;
        Some(self.nodes.all[number].distance).filter(|&distance| Some(distance) <= self.known)
    }

    /// Whether the table would have these cells if the goal could be reached from them.
    pub fn covers(&self, cells: &[u32]) -> bool {
        self.is_complete && (0..cells.len()).all(|piece| self.space.is_in_lane(piece, cells[piece]))
    }
}
