//! A* over the centre's positions, each with a tariff for every leaf.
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
use super::leaf::{BARRED, Price, Tariffs};
use super::star::{MOST_LEAVES, Star};
use crate::searches::{SEARCH, note_exhaustion};
use crate::sliding::placements::NOWHERE;
use crate::sliding::steps;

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
    sweep: (u8, u8),
    is_dropped: bool,
}

type Row = SmallVec<[u32; MOST_LEAVES]>;

pub(in crate::sliding) struct Search<'a> {
    star: &'a Star<'a>,
    tariffs: Vec<Tariffs<'a>>,
    nodes: Vec<Node>,
    /// By node and leaf: the tariff.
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
        let (tariffs, firsts) = (star.leaves.iter().map(Tariffs::new).collect(), vec![FxHashMap::default(); SHARDS]);
        let (nodes, rows, open, memory) = (Vec::new(), Vec::new(), Vec::new(), budget.reserve(0)?);
        let mut search = Search { star, tariffs, nodes, rows, firsts, open, lowest: 0, memory };
        let mut row = Row::new();
        for ((leaf, tariffs), blocked) in star.leaves.iter().zip(&mut search.tariffs).zip(star.blocked(star.start)) {
            let Some((number, _)) = tariffs.number(leaf.after(&leaf.at_start(), 0, blocked), &mut search.memory)?
            else {
                return Ok(search);
            };
            row.push(number);
        }
        let start = Node { centre: star.start, cost: 0, parent: NONE, sibling: NONE, sweep: (0, 0), is_dropped: false };
        search.add(start, &row, search.centre_left(star.start), &mut Meter::new(budget))?;
        Ok(search)
    }

    fn row(&self, node: u32) -> &[u32] {
        &self.rows[node as usize * self.tariffs.len()..][..self.tariffs.len()]
    }

    fn centre_left(&self, centre: u128) -> u64 {
        self.star.unpack(centre).map(|own| u64::from(self.star.placements.all[own].left[0])).sum()
    }

    #[inline]
    fn dominates(&self, (cost, row): (u32, &[u32]), (other_cost, other_row): (u32, &[u32])) -> bool {
        let mut slack = i64::from(other_cost) - i64::from(cost);
        slack >= 0
            && self.tariffs.iter().zip(row.iter().zip(other_row)).all(|(tariffs, (&one, &other))| {
                slack -= tariffs.excess(one, other);
                slack >= 0
            })
    }

    fn add(&mut self, mut node: Node, row: &[u32], centre_left: u64, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let shard = (node.centre as u64 ^ (node.centre >> 64) as u64) as usize % SHARDS;
        let first = self.firsts[shard].get(&node.centre).copied().unwrap_or(NONE);
        let (mut siblings, mut next) = (SmallVec::<[u32; 16]>::new(), first);
        while let Some(other) = self.nodes.get(next as usize) {
            if self.dominates((other.cost, self.row(next)), (node.cost, row)) {
                return meter.spend(100 + 40 * siblings.len());
            }
            siblings.push(std::mem::replace(&mut next, other.sibling));
        }
        meter.spend(200 + 60 * siblings.len())?;
        if centre_left >= u64::from(NOWHERE) {
            return Ok(());
        }
        for other in siblings.into_iter().rev() {
            let is_dropped = self.dominates((node.cost, row), (self.nodes[other as usize].cost, self.row(other)));
            self.nodes[other as usize].is_dropped = is_dropped;
            if !is_dropped {
                self.nodes[other as usize].sibling = std::mem::replace(&mut node.sibling, other);
            }
        }
        let number = u32::try_from(self.nodes.len()).ok().filter(|&number| number != NONE).ok_or(Stop::Memory)?;
        if number % 256 == 0 {
            self.memory.grow(256 * (size_of::<Node>() + size_of_val(row) + 80))?;
        }
        let left: u32 = self.tariffs.iter().zip(row).map(|(tariffs, &own)| tariffs.all[own as usize].left).sum();
        let total = self.lowest.max((node.cost + left) as usize + centre_left as usize);
        self.open.resize(self.open.len().max(total + 1), Vec::new());
        self.open[total].push(number);
        self.firsts[shard].insert(node.centre, number);
        self.nodes.push(node);
        self.rows.extend(row);
        Ok(())
    }

    fn expand(&mut self, parent: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (star, Node { centre, cost, .. }, row) =
            (self.star, self.nodes[parent as usize], Row::from(self.row(parent)));
        let (blocked, left) = (star.blocked(centre), self.centre_left(centre));
        let at: SmallVec<[usize; 32]> = star.unpack(centre).collect();
        for (piece, (hub, &from)) in star.centre.iter().zip(&at).enumerate() {
            let others = at.iter().enumerate().filter(|own| own.0 != piece);
            let others = others.fold(Cells::default(), |all, (_, &own)| all | star.stands[own].body);
            meter.spend(50)?;
            'sweeps: for (number, sweep) in star.stands[from].sweeps.iter().enumerate() {
                if sweep.cells.meets(others) {
                    continue;
                }
                let (own, after) = (&star.in_leaves[from], &star.in_leaves[sweep.to as usize][0]);
                let (mut row, mut cost) = (row.clone(), cost + 1);
                for (leaf, &swept) in own[1 + number].iter().enumerate().filter(|(_, swept)| **swept != 0) {
                    let blocked = blocked[leaf] ^ own[0][leaf] ^ after[leaf];
                    let change = self.tariffs[leaf].after(row[leaf], swept, blocked, &mut self.memory)?;
                    let Some((tariff, paid)) = change else { continue 'sweeps };
                    (row[leaf], cost) = (tariff, cost + paid);
                }
                let centre = centre ^ u128::from((from as u32 - hub.first) ^ (sweep.to - hub.first)) << hub.shift;
                let node =
                    Node { centre, cost, parent, sibling: NONE, sweep: (piece as u8, number as u8), is_dropped: false };
                let [before, after] = [from, sweep.to as usize].map(|own| u64::from(star.placements.all[own].left[0]));
                self.add(node, &row, left - before + after, meter)?;
            }
        }
        Ok(())
    }

    /// The cost of the cheapest goal among the node's positions.
    fn goal_cost(&self, node: u32) -> Option<u64> {
        let goals = self.tariffs.iter().zip(self.row(node)).map(|(tariffs, &own)| tariffs.all[own as usize].goal);
        let leaves: u64 = goals.map(|price| (price < BARRED).then_some(price as u64)).sum::<Option<_>>()?;
        let Node { centre, cost, .. } = self.nodes[node as usize];
        (self.centre_left(centre) == 0).then_some(u64::from(cost) + leaves)
    }

    /// Follows the centre's path with each leaf, and then goes back from that leaf's cheapest goal.
    fn steps(&self, goal: u32) -> Vec<Step> {
        let (star, node) = (self.star, |number: u32| self.nodes.get(number as usize));
        let mut path: Vec<&Node> = std::iter::successors(node(goal), |own| node(own.parent)).collect();
        path.reverse();
        // By node of the path: the moves that end there, the last first.
        let (mut moves, mut swept) = (vec![Vec::new(); path.len()], vec![Default::default()]);
        let mut sweeps = vec![None];
        for pair in path.windows(2) {
            let (piece, number) = (usize::from(pair[1].sweep.0), usize::from(pair[1].sweep.1));
            let from = star.unpack(pair[0].centre).nth(piece).expect("the piece is in the centre");
            sweeps.push(Some((from as u32, star.stands[from].sweeps[number].to)));
            swept.push(star.in_leaves[from][1 + number]);
        }
        for (number, leaf) in star.leaves.iter().enumerate() {
            let blocked = |stage: usize| star.blocked(path[stage].centre)[number];
            let mut prices: Vec<Vec<Price>> = vec![leaf.at_start()];
            (0..path.len())
                .for_each(|stage| prices.push(leaf.after(&prices[stage], swept[stage][number], blocked(stage))));
            let goals = (0..leaf.0.len()).filter(|&state| leaf.0[state].left == 0);
            let mut state = goals.min_by_key(|&state| prices[path.len()][state]).expect("the leaf has a goal");
            for stage in (0..path.len()).rev() {
                let (before, now) = (&prices[stage], &prices[stage + 1]);
                while before[state] != now[state] || leaf.0[state].covered & swept[stage][number] != 0 {
                    let cheaper = (0..leaf.0.len()).filter(|&earlier| now[earlier] + 1 == now[state]);
                    let mut shifts =
                        cheaper.flat_map(|earlier| leaf.0[earlier].shifts.iter().map(move |own| (earlier, own)));
                    let found = shifts.find(|(_, shift)| shift.state == state && shift.swept & blocked(stage) == 0);
                    let (earlier, shift) = found.expect("a price comes from a cheaper state");
                    moves[stage].push(shift.placements);
                    state = earlier;
                }
            }
        }
        let all = &star.placements.all;
        let leg = |(from, to): (u32, u32)| {
            (all[from as usize].cell, Some(&all[to as usize]).filter(|to| !to.is_gone).map(|to| to.cell))
        };
        let legs =
            sweeps.into_iter().zip(moves).flat_map(|(sweep, own)| sweep.into_iter().chain(own.into_iter().rev()));
        steps::of_legs(star.placements.puzzle, legs.map(leg))
    }

    /// At least this many positions were reached.
    fn positions(&self) -> u64 {
        let open = |(tariffs, &own): (&Tariffs<'_>, &u32)| {
            tariffs.all[own as usize].prices.iter().filter(|&&price| price < BARRED).count() as u64
        };
        let of_node = |&node: &u32| self.tariffs.iter().zip(self.row(node)).map(open).fold(1, u64::saturating_mul);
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
