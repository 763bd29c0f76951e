//! A* (Hart, Nilsson and Raphael, 1968) for moves that cost their lengths: the optimum, in exponential time and memory.
//!
//! The heuristic is the sum of each piece's distance to the nearest cell that admits it. That is consistent, so a
//! position is expanded once. Positions that cannot beat the incumbent are never stored.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use fewest_base::budget::{Budget, Progress, Reservation, Stop};
use fewest_base::graph::{Digraph, NO_WAY};
use fewest_base::work::{MILLISECOND, Meter, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Finite, features};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::method::position_bits;
use super::space::{Merging, Position, StateSpace, Way};
use super::turns::spell;

pub const CHEAPEST: Entry = Entry {
    name: "cheapest",
    takes: features![..StateSpace::TAKES, Length],
    start: Start::Finite(|puzzle, _| {
        let method = || Cheapest { puzzle, bits: position_bits(puzzle), search: None };
        puzzle.setting.count.adds_lengths().then(|| Box::new(method()) as _)
    }),
};

const METHOD: &str = "search";
/// Many small tables, so that growing one never stalls the search.
const SHARDS: usize = 64;
const NO_PARENT: u32 = u32::MAX;

struct Cheapest<'a> {
    puzzle: &'a Finite,
    bits: f64,
    search: Option<Search>,
}

impl Method for Cheapest<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match self.bits {
            _ if self.puzzle.leapers().is_none() => Demand::Part(1.0),
            // Some thousands of positions are all seen before `fleet` has a proof.
            ..=16.0 if self.search.is_none() => Demand::Now(20 * MILLISECOND),
            _ if incumbent.cost().is_none() && !incumbent.plan_exists && self.bits <= 160.0 => Demand::Part(0.3),
            ..=40.0 => Demand::Part(0.4),
            ..=64.0 => Demand::Part(0.05),
            _ => Demand::Part(0.0),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::new(self.puzzle, budget)?),
        };
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        let goal = search.advance(self.puzzle, work, enough, budget);
        let (bound, positions) = (search.bound.min(enough), search.nodes.len() as u64);
        if bound == u64::MAX {
            incumbent.prove_impossible(METHOD, Searched::Exhausted { positions });
        }
        incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
        if let Some(goal) = goal? {
            incumbent.offer_plan(METHOD, self.puzzle, spell(self.puzzle, &search.space, &search.moves_to(goal))?);
        }
        budget.report(Progress { positions: Some(positions), ..incumbent.progress() });
        Ok(Some(work))
    }
}

/// The cheapest known way to a position.
#[derive(Clone, Copy)]
struct Node {
    cost: u64,
    parent: u32,
    from: u32,
    to: u32,
}

struct Search {
    space: StateSpace,
    position: Position,
    /// By class and cell.
    distances: Vec<Vec<i64>>,
    /// The nodes' keys, one after another.
    keys: Vec<u64>,
    nodes: Vec<Node>,
    seen: Vec<HashTable<u32>>,
    /// The least total first, and among equals the one that has come furthest.
    open: BinaryHeap<(Reverse<u64>, u64, u32)>,
    /// No plan that is still wanted costs less. It is `u64::MAX` if there is none.
    bound: u64,
    memory: Reservation,
}

impl Search {
    fn new(puzzle: &Finite, budget: &Budget) -> Result<Search, Stop> {
        let space = StateSpace::new(puzzle, Merging::Role, budget)?;
        let (position, memory) =
            (Position::start(&space, budget)?, budget.reserve(8 * space.len() * space.classes.len())?);
        let (mut lanes, mut distances) = (vec![None; space.moves.rule_count()], Vec::new());
        for class in &space.classes {
            let leaving = |from: u32| {
                let heads = space.moves.leaps(class.rule, Way::Forward, from).iter();
                heads.map(move |&to| (from, to, puzzle.board.cost(from, to)))
            };
            let own = || Digraph::from_arcs(space.len(), (0..space.len() as u32).flat_map(leaving).collect());
            let goals: Vec<_> =
                class.fixed.iter().copied().chain(space.loose_cells(class)).map(|cell| (cell, 0)).collect();
            distances.push(lanes[class.rule as usize].get_or_insert_with(own).distances_to(&goals, budget)?);
        }
        let (keys, nodes, seen) = (Vec::new(), Vec::new(), vec![HashTable::new(); SHARDS]);
        let mut search =
            Search { space, position, distances, keys, nodes, seen, open: BinaryHeap::new(), bound: 0, memory };
        let left = |(&cell, &class): (&u32, &u32)| {
            Some(search.distances[class as usize][cell as usize]).filter(|&left| left != NO_WAY)
        };
        let mut parts = search.space.start.iter().zip(&search.space.class_of).map(left);
        if let Some(total) = parts.try_fold(0, |sum: u64, left| Some(sum.saturating_add(left? as u64).min(1 << 62))) {
            let start = search.position.key.clone();
            search.reach(&start, Node { cost: 0, parent: NO_PARENT, from: 0, to: 0 }, total)?;
        }
        Ok(search)
    }

    /// Works for about `work`, or until nothing can cost less than `enough`. Returns a goal once it has the cheapest.
    fn advance(&mut self, puzzle: &Finite, work: Work, enough: u64, budget: &Budget) -> Result<Option<u32>, Stop> {
        let (width, mut meter) = (self.space.packing.width, Meter::new(budget));
        let (mut keys, mut children) = (Vec::new(), Vec::new());
        while meter.total <= work && self.bound < enough {
            let Some((Reverse(total), cost, parent)) = self.open.pop() else {
                self.bound = u64::MAX;
                break;
            };
            if cost > self.nodes[parent as usize].cost {
                continue;
            }
            self.bound = total;
            let Search { space, position, distances, .. } = self;
            space.unpack(&self.keys[parent as usize * width..][..width], position);
            if total == cost && space.disorder(&position.cells) == 0 {
                return Ok(Some(parent));
            } else if total >= 1 << 62 {
                return Err(Stop::Memory);
            }
            position.for_each_move(space, Way::Forward, &mut meter, |position, step| {
                let (left, length) =
                    (&distances[space.class_of[step.piece] as usize], puzzle.board.cost(step.from, step.to));
                let total =
                    (total + length - left[step.from as usize] as u64).saturating_add(left[step.to as usize] as u64);
                if left[step.to as usize] != NO_WAY && total < enough {
                    keys.resize(keys.len() + width, 0);
                    space.pack_after(position, step, &mut keys[children.len() * width..]);
                    children.push((Node { cost: cost + length, parent, from: step.from, to: step.to }, total));
                }
            })?;
            meter.spend(200 + 80 * children.len())?;
            for (key, (node, total)) in keys.chunks_exact(width).zip(children.drain(..)) {
                self.reach(key, node, total)?;
            }
            keys.clear();
        }
        Ok(None)
    }

    fn reach(&mut self, key: &[u64], node: Node, total: u64) -> Result<(), Stop> {
        let key_of = |number: &u32| &self.keys[*number as usize * key.len()..][..key.len()];
        let hash = FxBuildHasher.hash_one(key);
        let shard = &mut self.seen[(hash >> 32) as usize % SHARDS];
        let number = match shard.find(hash, |number| key_of(number) == key) {
            Some(&known) if self.nodes[known as usize].cost <= node.cost => return Ok(()),
            Some(&known) => known,
            None => {
                let number = u32::try_from(self.nodes.len() + 1).map_err(|_| Stop::Memory)? - 1;
                shard.insert_unique(hash, number, |number| FxBuildHasher.hash_one(key_of(number)));
                self.keys.extend_from_slice(key);
                self.nodes.push(node);
                if number % 1024 == 0 {
                    self.memory.grow(1024 * (size_of_val(key) + 2 * size_of::<Node>() + 32))?;
                }
                number
            }
        };
        self.nodes[number as usize] = node;
        self.open.push((Reverse(total), node.cost, number));
        Ok(())
    }

    fn moves_to(&self, goal: u32) -> Vec<(u32, u32)> {
        let way = std::iter::successors(self.nodes.get(goal as usize), |node| self.nodes.get(node.parent as usize));
        let mut moves: Vec<_> = way.filter(|node| node.parent != NO_PARENT).map(|node| (node.from, node.to)).collect();
        moves.reverse();
        moves
    }
}
