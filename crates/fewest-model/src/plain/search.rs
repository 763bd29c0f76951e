//! Breadth-first search over whole positions, one layer of equal cost at a time.
//!
//! Under `runs` a piece that has just moved goes on for free, so each layer is first closed under those moves.

use std::hash::BuildHasher;
use std::ops::Range;

use fewest_base::budget::{Budget, Progress, Reservation, Stop};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::position::actions_through;
use super::{Counters, Outcome, Position, World};
use crate::puzzle::Action;

/// Many small tables, so that growing one never stalls the search.
const SHARDS: usize = 64;
const NOBODY: u32 = u32::MAX;

/// Why a layer ends early.
enum Halt {
    Wanted,
    Limit(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Limit(stop)
    }
}

/// What a position holds besides its cells, and how it was first reached.
#[derive(Clone, Copy)]
struct Node {
    turn: u32,
    runner: u32,
    parent: u32,
}

pub struct Search<'a, W: World> {
    world: &'a W,
    budget: &'a Budget,
    /// Each position's cells, sorted within each class.
    cells: Vec<W::Cell>,
    /// Their counters likewise, if the puzzle has any.
    counters: Vec<Counters>,
    nodes: Vec<Node>,
    /// A position's number and its hash.
    seen: Vec<HashTable<(u32, u32)>>,
    memory: Reservation,
    unreserved: usize,
    layer: Range<usize>,
    depth: u64,
    /// Whether the first layer lacks the moves by which a run that is under way goes on.
    is_opening: bool,
    /// The least cost at which a position may have been missed, once some move was left out.
    first_missed: Option<u64>,
}

impl<'a, W: World> Search<'a, W> {
    pub fn new(world: &'a W, budget: &'a Budget) -> Result<Self, Stop> {
        let mut search = Search {
            world,
            budget,
            cells: Vec::new(),
            counters: Vec::new(),
            nodes: Vec::new(),
            seen: vec![HashTable::new(); SHARDS],
            memory: budget.reserve(0)?,
            unreserved: 0,
            layer: 0..1,
            depth: 0,
            is_opening: world.setting().open_run.is_some(),
            first_missed: None,
        };
        search.insert(&Position::start(world), NOBODY)?;
        Ok(search)
    }

    /// The numbers of the positions, with their turn and runner, that cost `depth` to reach.
    pub fn layer(&self) -> Range<usize> {
        self.layer.clone()
    }

    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// The cost of the layer that is made next.
    pub fn next_depth(&self) -> u64 {
        if self.is_opening { 0 } else { self.depth + 1 }
    }

    /// Whether every move has been tried. Only then are depths the least costs.
    pub fn is_complete(&self) -> bool {
        self.first_missed.is_none()
    }

    /// What no plan can cost less than, given that the search found none that costs less than `depth`.
    fn proved(&self, depth: u64) -> u64 {
        self.first_missed.map_or(depth, |missed| depth.min(missed))
    }

    pub fn cells(&self, number: usize) -> &[W::Cell] {
        let len = self.world.pieces().len();
        &self.cells[number * len..][..len]
    }

    pub fn position(&self, number: usize) -> Position<W::Cell> {
        let Node { turn, runner, .. } = self.nodes[number];
        let len = self.counters.len() / self.nodes.len();
        let counters = self.counters[number * len..][..len].to_vec();
        let mut position = Position::with_counters(self.world, self.cells(number).to_vec(), counters);
        position.turn = turn as usize;
        position.runner = (runner != NOBODY).then_some(runner as usize);
        position
    }

    /// Makes the next layer. It ends early with the first new position that `wanted` accepts.
    pub fn advance(&mut self, wanted: impl Fn(&Position<W::Cell>) -> bool) -> Result<Option<usize>, Stop> {
        let Search { world, budget, .. } = *self;
        let previous = if self.is_opening { 0..0 } else { self.layer() };
        let mut ticker = budget.ticker();
        let mut number = previous.start;
        while number < self.nodes.len() {
            let is_old = number < previous.end;
            if is_old || self.nodes[number].runner != NOBODY {
                let mut position = self.position(number);
                for piece in 0..world.pieces().len() {
                    if is_old == (position.runner == Some(piece)) {
                        continue;
                    }
                    ticker.spend(world.threat_work())?;
                    let complete = position.for_each_move(world, piece, budget, |next, _, _| {
                        ticker.spend(world.goal_work() + W::heap_bytes(&next.cells()[piece]) / 8)?;
                        let is_wanted = self.insert(next, number as u32)? && wanted(next);
                        if is_wanted { Err(Halt::Wanted) } else { Ok(()) }
                    });
                    match complete {
                        Ok(true) => {}
                        Ok(false) => self.first_missed = self.first_missed.or(Some(self.next_depth())),
                        Err(Halt::Wanted) => return Ok(Some(self.nodes.len() - 1)),
                        Err(Halt::Limit(stop)) => return Err(stop),
                    }
                }
            }
            number += 1;
        }
        self.layer = previous.end..self.nodes.len();
        self.depth = self.next_depth();
        self.is_opening = false;
        Ok(None)
    }

    /// Runs until a goal, the end, a limit, or until it is known that no plan costs less than `enough`.
    pub fn run(&mut self, enough: u64) -> Outcome<W::Cell> {
        let world = self.world;
        let is_goal = |position: &Position<W::Cell>| position.misplaced(world) == 0;
        if is_goal(&self.position(0)) {
            return Outcome::Found { cost: 0, bound: 0, actions: Vec::new() };
        }
        while !self.layer.is_empty() && self.next_depth() < enough {
            match self.advance(is_goal) {
                Ok(None) => {}
                Ok(Some(goal)) => {
                    let cost = self.next_depth();
                    let bound = self.proved(cost);
                    return match self.actions_to(goal) {
                        Ok(actions) => Outcome::Found { cost, bound, actions },
                        Err(stop) => Outcome::Unfinished { bound, stop: Some(stop) },
                    };
                }
                Err(stop) => return Outcome::Unfinished { bound: self.proved(self.next_depth()), stop: Some(stop) },
            }
            let positions = Some(self.nodes.len() as u64);
            self.budget.report(Progress {
                lower_bound: self.proved(self.next_depth()),
                positions,
                ..Progress::default()
            });
        }
        if self.layer.is_empty() && self.is_complete() {
            return Outcome::Exhausted { positions: self.nodes.len() as u64 };
        }
        Outcome::Unfinished { bound: self.proved(self.next_depth()), stop: None }
    }

    /// Stores the position unless it is known, and says whether it was new.
    fn insert(&mut self, position: &Position<W::Cell>, parent: u32) -> Result<bool, Stop> {
        let len = position.cells().len();
        let number = self.nodes.len();
        self.cells.extend_from_slice(position.cells());
        let (known, cells) = self.cells.split_at_mut(number * len);
        let runner = position.sort(self.world, cells);
        let node = Node { turn: position.turn as u32, runner: runner.map_or(NOBODY, |piece| piece as u32), parent };
        let counters = position.sorted_counters(self.world);
        let hash = FxBuildHasher.hash_one((&*cells, &counters, node.turn, node.runner));
        let shard = &mut self.seen[(hash >> 32) as usize % SHARDS];
        let short = hash as u32;
        let spread = |short: u32| u64::from(short).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let is_same = |&(other, other_hash): &(u32, u32)| {
            let Node { turn, runner, .. } = self.nodes[other as usize];
            other_hash == short
                && (turn, runner) == (node.turn, node.runner)
                && known[other as usize * len..][..len] == *cells
                && self.counters[other as usize * counters.len()..][..counters.len()] == *counters
        };
        if shard.find(spread(short), is_same).is_some() {
            self.cells.truncate(number * len);
            return Ok(false);
        }
        shard.insert_unique(spread(short), (number as u32, short), |entry| spread(entry.1));
        self.nodes.push(node);
        self.unreserved += size_of_val(counters.as_slice());
        self.counters.extend(counters);
        // A table's 9-byte slots are at worst 7/16 full.
        self.unreserved += size_of_val(cells) + cells.iter().map(W::heap_bytes).sum::<usize>() + size_of::<Node>() + 21;
        if self.unreserved > 1 << 14 {
            self.memory.grow(std::mem::take(&mut self.unreserved))?;
        }
        if self.nodes.len() == NOBODY as usize { Err(Stop::Memory) } else { Ok(true) }
    }

    fn actions_to(&self, goal: usize) -> Result<Vec<Action<W::Cell>>, Stop> {
        let parent = |&number: &usize| {
            Some(self.nodes[number].parent).filter(|&parent| parent != NOBODY).map(|parent| parent as usize)
        };
        let way: Vec<usize> = std::iter::successors(Some(goal), parent).collect();
        actions_through(
            self.world,
            way.iter().rev().skip(1).map(|&number| self.position(number).state(self.world)),
            self.budget,
        )
    }
}
