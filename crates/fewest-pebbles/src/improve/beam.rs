//! Beam search for moves that bring pieces nearer to their goals, on a board with few holes.
//!
//! A hole that wanders through a shuffled board can nearly always find a piece that wants to go its way, so most of
//! the distances can be worked off at little more than one move each. Only the moves of the kept positions are stored,
//! as a tree, and one board is carried from each to the next.
//!
//! Pieces are bound inwards on the whole, so cost alone would trap the holes in the corners. Therefore each vertex
//! gathers a *penalty* while the beam has a hole on it, and positions with holes on such vertices rank lower.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Graph;

use super::costs::{Costs, UNIT};
use crate::construct::steps::BareStep;
use crate::feasibility::region::NONE;

/// Above every kind.
const FIRST_HOLE: u32 = 1 << 16;
/// The fall in cost that a move must buy to be worth keeping.
const PRICE: i64 = UNIT / 4;
/// How many holes may be filled next.
const HOLES_SERVED: usize = 4;

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    from: u16,
    to: u16,
}

#[derive(Clone, Copy)]
struct State {
    cost: i64,
    /// The cost, and the penalties under the holes.
    rank: i64,
    hash: u64,
    node: Node,
    /// The hole that moved, by its index.
    hole: u32,
}

/// How hard to look.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many positions are kept after each move.
    pub(super) width: usize,
    /// The search ends after this many moves without a better position.
    pub(super) patience: usize,
    pub(super) most_moves: usize,
    /// How fast penalties grow, in thousandths of the mean cost for each move.
    pub(super) penalty_growth: i64,
}

pub(super) struct Beam<'a> {
    graph: &'a Graph,
    costs: &'a Costs,
    /// The kind on each vertex, or for a hole `FIRST_HOLE` plus its index.
    board: Vec<u32>,
    holes: Vec<u32>,
    nodes: Vec<Node>,
    /// The node whose position is on the board.
    here: u32,
    trail: Vec<u32>,
    /// Hashes of recent positions, each in the slot that it names. A clash only loses a position.
    seen: Vec<u32>,
    penalties: Vec<i64>,
    /// The penalties under the holes, but for a constant that all positions of a layer share.
    under_holes: i64,
    /// How many moves have been tried or made.
    pub(super) visited: u64,
}

impl<'a> Beam<'a> {
    pub(super) fn new(graph: &'a Graph, costs: &'a Costs, start: &[u32]) -> Beam<'a> {
        let holes: Vec<u32> = (0..).zip(start).filter(|(_, kind)| **kind == NONE).map(|(vertex, _)| vertex).collect();
        let mut board = start.to_vec();
        for (mark, &vertex) in (FIRST_HOLE..).zip(&holes) {
            board[vertex as usize] = mark;
        }
        let nodes = vec![Node { parent: 0, from: u16::MAX, to: u16::MAX }];
        Beam {
            graph,
            costs,
            board,
            holes,
            nodes,
            here: 0,
            trail: Vec::new(),
            seen: Vec::new(),
            penalties: vec![0; start.len()],
            under_holes: 0,
            visited: 0,
        }
    }

    /// The moves to the goal, or else to the best position found. `seed` breaks ties. To be called once.
    pub(super) fn descend(&mut self, effort: Effort, seed: u64, budget: &Budget) -> Result<Vec<BareStep>, Stop> {
        let pieces = (0..).zip(&self.board).filter(|(_, kind)| **kind < FIRST_HOLE);
        let cost: i64 = pieces.map(|(vertex, &kind)| self.costs.of(kind, vertex)).sum();
        let slots = (64 * effort.width).next_power_of_two().max(1 << 12);
        let mut prune_at = 32 * effort.width + 4096;
        let mut memory = budget.reserve(4 * slots)?;
        self.seen = vec![0; slots];
        let mut layer = vec![State { cost, rank: cost, hash: seed, node: self.nodes[0], hole: 0 }];
        let mut next = Vec::new();
        let mut keys = Vec::new();
        let mut ticker = budget.ticker();
        let mut best = cost;
        let mut best_node = 0;
        let mut best_depth = 0;
        let penalty_growth = cost / self.board.len() as i64 * effort.penalty_growth / 1000;
        for depth in 1..=effort.most_moves {
            if layer.is_empty() || best == 0 || depth - best_depth > effort.patience {
                break;
            }
            if self.nodes.len() > prune_at {
                self.prune(layer.len(), &mut best_node);
                prune_at = prune_at.max(3 * self.nodes.len());
            }
            for (node, state) in ((self.nodes.len() - layer.len()) as u32..).zip(&layer) {
                self.go_to(node);
                ticker.spend(self.expand(node, state, &mut next))?;
                if next.len() >= 8 * effort.width {
                    keep_cheapest(&mut next, effort.width, &mut keys);
                }
            }
            keep_cheapest(&mut next, effort.width, &mut keys);
            self.reserve_memory(&mut memory, next.capacity() + layer.capacity())?;
            std::mem::swap(&mut layer, &mut next);
            next.clear();
            self.under_holes = 0;
            let per_state = penalty_growth / layer.len().max(1) as i64;
            for state in &layer {
                self.penalties[state.node.from as usize] += per_state;
                let score = if state.cost == 0 { 0 } else { state.cost + PRICE * depth as i64 };
                if score < best {
                    best = score;
                    best_node = self.nodes.len() as u32;
                    best_depth = depth;
                }
                self.nodes.push(state.node);
            }
        }
        Ok(self.moves_to(best_node))
    }

    fn reserve_memory(&self, memory: &mut Reservation, states: usize) -> Result<(), Stop> {
        // Pruning takes a number for each node, and choosing takes a key for each state.
        let nodes = self.nodes.capacity() * (size_of::<Node>() + 4);
        memory.resize(4 * self.seen.len() + nodes + states * (size_of::<State>() + 16))
    }

    /// The moves into the hole that moved last and into the next few that have any, so that every hole can have its turn.
    /// Returns the work done.
    #[inline]
    fn expand(&mut self, node: u32, state: &State, next: &mut Vec<State>) -> usize {
        let mut work = 0;
        let mut served = 0;
        for hole in (state.hole as usize..self.holes.len()).chain(0..state.hole as usize) {
            let to = self.holes[hole];
            let before = next.len();
            work += self.graph.adjacent(to).len();
            for &from in self.graph.adjacent(to) {
                let kind = self.board[from as usize];
                if kind >= FIRST_HOLE || (from as u16, to as u16) == (state.node.to, state.node.from) {
                    continue;
                }
                let key = |vertex: u32| mix(u64::from(kind << 16 | vertex));
                let hash = state.hash ^ key(from) ^ key(to);
                let slot = hash as usize & (self.seen.len() - 1);
                let fingerprint = (hash >> 32) as u32;
                if self.seen[slot] != fingerprint {
                    self.seen[slot] = fingerprint;
                    let cost = state.cost + self.costs.of(kind, to) - self.costs.of(kind, from);
                    let node = Node { parent: node, from: from as u16, to: to as u16 };
                    let rank = cost + self.under_holes + self.penalties[from as usize] - self.penalties[to as usize];
                    next.push(State { cost, rank, hash, node, hole: hole as u32 });
                }
            }
            served += usize::from(next.len() > before);
            if served == HOLES_SERVED {
                break;
            }
        }
        self.visited += work as u64;
        work
    }

    #[inline]
    fn play(&mut self, from: u16, to: u16) {
        self.holes[(self.board[to as usize] - FIRST_HOLE) as usize] = from.into();
        self.board.swap(from as usize, to as usize);
        self.under_holes += self.penalties[from as usize] - self.penalties[to as usize];
    }

    /// A node comes after its parent, so of two nodes the later is no ancestor of the other.
    #[inline]
    fn go_to(&mut self, node: u32) {
        let mut up = self.here;
        let mut down = node;
        self.here = node;
        while up != down {
            if up > down {
                let Node { parent, from, to } = self.nodes[up as usize];
                self.play(to, from);
                up = parent;
            } else {
                self.trail.push(down);
                down = self.nodes[down as usize].parent;
            }
        }
        self.visited += self.trail.len() as u64 / 2;
        while let Some(node) = self.trail.pop() {
            let Node { from, to, .. } = self.nodes[node as usize];
            self.play(from, to);
        }
    }

    /// Drops the nodes that lead neither to the last `live` ones, nor to `best`, nor to the board's position.
    fn prune(&mut self, live: usize, best: &mut u32) {
        let len = self.nodes.len();
        let mut number = vec![NONE; len];
        for node in (len - live..len).chain([0, *best as usize, self.here as usize]) {
            number[node] = 0;
        }
        for node in (0..len).rev() {
            if number[node] != NONE {
                number[self.nodes[node].parent as usize] = 0;
            }
        }
        let mut kept = 0;
        for node in 0..len {
            if number[node] != NONE {
                number[node] = kept as u32;
                self.nodes[kept] = Node { parent: number[self.nodes[node].parent as usize], ..self.nodes[node] };
                kept += 1;
            }
        }
        self.nodes.truncate(kept);
        *best = number[*best as usize];
        self.here = number[self.here as usize];
    }

    fn moves_to(&self, node: u32) -> Vec<BareStep> {
        let ancestors = std::iter::successors(Some(node), |&node| Some(self.nodes[node as usize].parent));
        let nodes = ancestors.take_while(|&node| node != 0).map(|node| self.nodes[node as usize]);
        let mut hops: Vec<BareStep> =
            nodes.map(|node| BareStep { from: node.from.into(), to: node.to.into() }).collect();
        hops.reverse();
        hops
    }
}

/// The states stay in the order of their parents, which keeps the way from each to the next short.
fn keep_cheapest(states: &mut Vec<State>, width: usize, keys: &mut Vec<(i64, u64)>) {
    if states.len() > width {
        keys.clear();
        keys.extend(states.iter().map(|state| (state.rank, state.hash)));
        let limit = *keys.select_nth_unstable(width).1;
        states.retain(|state| (state.rank, state.hash) < limit);
    }
}

/// A hash whose bits are all well mixed.
#[inline]
fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(26)
}
