//! A* over the centre's positions, each with a price list for every leaf.
//!
//! A node is dropped if another with the same centre reaches each of its positions at no greater cost.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::Step;
use fewest_portfolio::{Incumbent, Resumable};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cells::Cells;
use super::leaf::{BARRED, Hop, Price, PriceLists};
use super::star::{InLeaves, MOST_LEAVES, Star};
use crate::searches::{SEARCH, note_exhaustion};
use crate::sliding::placements::NOWHERE;
use crate::sliding::steps::{self, Leg};

const NONE: u32 = u32::MAX;
/// Many small tables, so that growing one never stalls the search.
const SHARDS: usize = 61;

#[derive(Clone, Copy)]
struct Node {
    centre: u128,
    /// The centre's moves, and each leaf's lowest price.
    cost: u32,
    parent: u32,
    /// The next node with the same centre.
    sibling: u32,
    /// The piece that moved, and which of its sweeps it made.
    piece: u8,
    sweep: u8,
    is_dropped: bool,
}

/// A node of a path.
#[derive(Default)]
struct Stage {
    /// The move that led here, unless this is the start.
    centre: Option<Hop>,
    /// The cells that that move swept, and those that the centre covers after it.
    swept: InLeaves,
    blocked: InLeaves,
    /// The moves that the leaves then make, the last first.
    leaves: Vec<Hop>,
}

type Row = SmallVec<[u32; MOST_LEAVES]>;

pub(in crate::sliding) struct Search<'a> {
    star: &'a Star<'a>,
    price_lists: Vec<PriceLists<'a>>,
    nodes: Vec<Node>,
    /// By node and leaf: the price list.
    rows: Vec<u32>,
    /// By centre: the first of its nodes that are not dropped.
    firsts: Vec<FxHashMap<u128, u32>>,
    /// Nodes by their cost plus what is left.
    open: Vec<Vec<u32>>,
    lowest: usize,
    memory: Reservation,
}

impl<'a> Search<'a> {
    pub(in crate::sliding) fn new(star: &'a Star<'a>, budget: &Budget) -> Result<Search<'a>, Stop> {
        let price_lists = star.leaves.iter().map(PriceLists::new).collect();
        let firsts = vec![FxHashMap::default(); SHARDS];
        let nodes = Vec::new();
        let rows = Vec::new();
        let open = Vec::new();
        let memory = budget.reserve(0)?;
        let mut search = Search { star, price_lists, nodes, rows, firsts, open, lowest: 0, memory };
        let mut row = Row::new();
        for ((leaf, price_lists), blocked) in
            star.leaves.iter().zip(&mut search.price_lists).zip(star.blocked(star.start))
        {
            let prices = leaf.after(&leaf.at_start(), 0, blocked);
            let Some(priced) = price_lists.number(prices, &mut search.memory)? else { return Ok(search) };
            row.push(priced.list);
        }
        let start =
            Node { centre: star.start, cost: 0, parent: NONE, sibling: NONE, piece: 0, sweep: 0, is_dropped: false };
        search.add(start, &row, search.centre_left(star.start), &mut Meter::new(budget))?;
        Ok(search)
    }

    fn row(&self, node: u32) -> &[u32] {
        &self.rows[node as usize * self.price_lists.len()..][..self.price_lists.len()]
    }

    fn centre_left(&self, centre: u128) -> u64 {
        self.star.unpack(centre).map(|placement| self.star.left(placement)).sum()
    }

    #[inline]
    fn dominates(&self, cost: u32, row: &[u32], other_cost: u32, other_row: &[u32]) -> bool {
        let mut slack = i64::from(other_cost) - i64::from(cost);
        for (price_lists, (&list, &other_list)) in self.price_lists.iter().zip(row.iter().zip(other_row)) {
            if slack < 0 {
                break;
            }
            slack -= price_lists.excess(list, other_list);
        }
        slack >= 0
    }

    fn add(&mut self, mut node: Node, row: &[u32], centre_left: u64, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let shard = (node.centre as u64 ^ (node.centre >> 64) as u64) as usize % SHARDS;
        let first = self.firsts[shard].get(&node.centre).copied().unwrap_or(NONE);
        let mut siblings = SmallVec::<[u32; 16]>::new();
        let mut next = first;
        while let Some(other) = self.nodes.get(next as usize) {
            if self.dominates(other.cost, self.row(next), node.cost, row) {
                return meter.spend(100 + 40 * siblings.len());
            }
            siblings.push(next);
            next = other.sibling;
        }
        meter.spend(200 + 60 * siblings.len())?;
        if centre_left >= u64::from(NOWHERE) {
            return Ok(());
        }
        for other in siblings.into_iter().rev() {
            let is_dropped = self.dominates(node.cost, row, self.nodes[other as usize].cost, self.row(other));
            self.nodes[other as usize].is_dropped = is_dropped;
            if !is_dropped {
                self.nodes[other as usize].sibling = node.sibling;
                node.sibling = other;
            }
        }
        let number = u32::try_from(self.nodes.len()).ok().filter(|&number| number != NONE).ok_or(Stop::Memory)?;
        if number % 256 == 0 {
            self.memory.grow(256 * (size_of::<Node>() + size_of_val(row) + 80))?;
        }
        let left: u32 =
            self.price_lists.iter().zip(row).map(|(price_lists, &list)| price_lists.all[list as usize].left).sum();
        let total = self.lowest.max((node.cost + left) as usize + centre_left as usize);
        self.open.resize(self.open.len().max(total + 1), Vec::new());
        self.open[total].push(number);
        self.firsts[shard].insert(node.centre, number);
        self.nodes.push(node);
        self.rows.extend(row);
        Ok(())
    }

    fn expand(&mut self, parent: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let star = self.star;
        let Node { centre, cost, .. } = self.nodes[parent as usize];
        let row = Row::from(self.row(parent));
        let blocked = star.blocked(centre);
        let left = self.centre_left(centre);
        let at: SmallVec<[usize; 32]> = star.unpack(centre).collect();
        for (piece, (hub, &from)) in star.centre.iter().zip(&at).enumerate() {
            let other_pieces = at.iter().enumerate().filter(|&(other, _)| other != piece);
            let others = other_pieces.fold(Cells::default(), |all, (_, &placement)| all | star.stands[placement].body);
            meter.spend(50)?;
            'sweeps: for (number, sweep) in star.stands[from].sweeps.iter().enumerate() {
                if sweep.cells.meets(others) {
                    continue;
                }
                let to = sweep.to as usize;
                let body_before = star.body_in_leaves(from);
                let body_after = star.body_in_leaves(to);
                let mut row = row.clone();
                let mut cost = cost + 1;
                for (leaf, &swept) in star.sweep_in_leaves(from, number).iter().enumerate() {
                    if swept == 0 {
                        continue;
                    }
                    let blocked = blocked[leaf] ^ body_before[leaf] ^ body_after[leaf];
                    let change = self.price_lists[leaf].after(row[leaf], swept, blocked, &mut self.memory)?;
                    let Some(priced) = change else { continue 'sweeps };
                    row[leaf] = priced.list;
                    cost += priced.lowest;
                }
                let node = Node {
                    centre: centre ^ hub.bits(from as u32) ^ hub.bits(sweep.to),
                    cost,
                    parent,
                    sibling: NONE,
                    piece: piece as u8,
                    sweep: number as u8,
                    is_dropped: false,
                };
                self.add(node, &row, left - star.left(from) + star.left(to), meter)?;
            }
        }
        Ok(())
    }

    /// The cost of the cheapest goal among the node's positions.
    fn goal_cost(&self, node: u32) -> Option<u64> {
        let goals =
            self.price_lists.iter().zip(self.row(node)).map(|(price_lists, &list)| price_lists.all[list as usize].goal);
        let leaves: u64 = goals.map(|price| (price < BARRED).then_some(price as u64)).sum::<Option<_>>()?;
        let Node { centre, cost, .. } = self.nodes[node as usize];
        (self.centre_left(centre) == 0).then_some(u64::from(cost) + leaves)
    }

    /// Each move of the centre, and after it the moves that the leaves make until the next.
    fn steps(&self, goal: u32) -> Vec<Step> {
        let star = self.star;
        let mut stages = self.stages(goal);
        for leaf in 0..star.leaves.len() {
            self.add_hops(leaf, &mut stages);
        }
        let leg = |hop: Hop| {
            let to = &star.placements.all[hop.to as usize];
            Leg { from: star.placements.all[hop.from as usize].cell, to: (!to.is_gone).then_some(to.cell) }
        };
        let hops = |stage: Stage| stage.centre.into_iter().chain(stage.leaves.into_iter().rev());
        steps::of_legs(star.placements.puzzle, stages.into_iter().flat_map(hops).map(leg))
    }

    /// The centre's path from the start to a node.
    fn stages(&self, mut number: u32) -> Vec<Stage> {
        let star = self.star;
        let mut stages = Vec::new();
        while let Some(node) = self.nodes.get(number as usize) {
            let mut stage = Stage { blocked: star.blocked(node.centre), ..Stage::default() };
            if let Some(parent) = self.nodes.get(node.parent as usize) {
                let from = star.unpack(parent.centre).nth(node.piece.into()).expect("the piece is in the centre");
                let sweep = usize::from(node.sweep);
                stage.centre = Some(Hop { from: from as u32, to: star.stands[from].sweeps[sweep].to });
                stage.swept = *star.sweep_in_leaves(from, sweep);
            }
            stages.push(stage);
            number = node.parent;
        }
        stages.reverse();
        stages
    }

    /// Follows the centre's path with one leaf, and then goes back from that leaf's cheapest goal.
    fn add_hops(&self, number: usize, stages: &mut [Stage]) {
        let leaf = &self.star.leaves[number];
        let states = &leaf.0;
        let mut prices: Vec<Vec<Price>> = vec![leaf.at_start()];
        for (index, stage) in stages.iter().enumerate() {
            prices.push(leaf.after(&prices[index], stage.swept[number], stage.blocked[number]));
        }
        let goals = (0..states.len()).filter(|&state| states[state].left == 0);
        let mut state = goals.min_by_key(|&state| prices[stages.len()][state]).expect("the leaf has a goal");
        for (index, stage) in stages.iter_mut().enumerate().rev() {
            let before = &prices[index];
            let now = &prices[index + 1];
            while before[state] != now[state] || states[state].covered & stage.swept[number] != 0 {
                let hop_from = |earlier: usize| {
                    let mut legal =
                        states[earlier].shifts.iter().filter(|shift| shift.swept & stage.blocked[number] == 0);
                    legal.find(|shift| shift.state == state).map(|shift| (earlier, shift.hop))
                };
                let mut cheaper = (0..states.len()).filter(|&earlier| now[earlier] + 1 == now[state]);
                let (earlier, hop) = cheaper.find_map(hop_from).expect("a price comes from a cheaper state");
                stage.leaves.push(hop);
                state = earlier;
            }
        }
    }

    /// At least this many positions were reached.
    fn positions(&self) -> u64 {
        let open = |(price_lists, &list): (&PriceLists<'_>, &u32)| {
            price_lists.all[list as usize].prices.iter().filter(|&&price| price < BARRED).count() as u64
        };
        let of_node = |&node: &u32| self.price_lists.iter().zip(self.row(node)).map(open).fold(1, u64::saturating_mul);
        self.firsts.iter().flat_map(FxHashMap::values).map(of_node).fold(0, u64::saturating_add).max(1)
    }
}

impl Resumable for Search<'_> {
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let mut meter = Meter::new(budget);
        while self.lowest < self.open.len() {
            let bound = incumbent.cost().unwrap_or(u64::MAX).min(self.lowest as u64);
            incumbent.offer_bound(SEARCH, bound, Searched::Search { bound });
            while !incumbent.is_settled() && meter.total < work {
                let Some(node) = self.open[self.lowest].pop() else { break };
                if !self.nodes[node as usize].is_dropped {
                    if self.goal_cost(node).is_some_and(|cost| incumbent.cost().is_none_or(|known| cost < known)) {
                        incumbent.offer_plan(SEARCH, self.star.placements.puzzle, self.steps(node));
                    }
                    self.expand(node, &mut meter)?;
                }
            }
            if incumbent.is_settled() || meter.total >= work {
                budget.report(incumbent.progress());
                return Ok(!incumbent.is_settled());
            }
            self.lowest += 1;
        }
        note_exhaustion(self.positions(), incumbent);
        Ok(false)
    }
}
