//! What the pieces must move even if they may pass through each other.
//!
//! Give a piece the potential `min(distance to g + price of g)` over the goals `g` that its label allows. Its moves plus
//! the price of its last cell are at least the potential of its start. No two pieces end on one cell, so the pieces of
//! one price list pay at most the sum of that list, provided that each cell with a negative price must be filled.
//! Pieces that leave the board may end on any cell of their exit, however many do, and so have no prices.
//! The distance of a piece with stops is that by way of them: a stop's cells are priced by what is left from there.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use fewest_base::budget::{Budget, Reservation};
use fewest_base::words::quoted;
use fewest_model::answer::evidence::fleet::Prices;
use fewest_model::puzzle::{Piece, Target};
use rustc_hash::FxHashMap;

use super::names::Names;
use super::taxicab::TaxicabSearch;
use crate::finding::{Doubt, require};
use crate::move_graph::Steps;

/// The potential of a cell that was not reached.
pub(crate) const NO_POTENTIAL: i64 = i64::MAX;
/// With a distance, which is below 2^62, a price of this size still fits.
const HIGHEST_PRICE: u64 = 1 << 61;

pub(crate) struct Goals<'a> {
    pub(super) board: &'a Names<'a>,
    lists: Vec<FxHashMap<u32, i64>>,
    /// Each label's price list, if it has one.
    list_of: Vec<Option<usize>>,
    /// The label that must fill each fixed goal.
    fixed: FxHashMap<u32, u32>,
    _memory: Reservation,
}

impl<'a> Goals<'a> {
    pub(crate) fn new(board: &'a Names<'a>, prices: &[Prices], budget: &Budget) -> Result<Goals<'a>, Doubt> {
        let setting = &board.puzzle.setting;
        let pieces = &board.compact.pieces;
        let _memory = budget.reserve(board.compact.cells.len() * 48 + pieces.len() * 64)?;
        let fixed: FxHashMap<u32, u32> =
            pieces.iter().filter_map(|piece| Some((*piece.goal.fixed()?, piece.label))).collect();
        let mut list_of = vec![None; setting.labels.len()];
        let mut lists = Vec::new();
        for (number, list) in prices.iter().enumerate() {
            for name in &list.labels {
                let label =
                    setting.find_label(name).ok_or_else(|| Doubt::False(format!("no piece is {}", quoted(name))))?;
                require(setting.labels[label as usize].exit.is_none(), || {
                    format!("{} leaves, and has no prices", quoted(name))
                })?;
                require(list_of[label as usize].is_none(), || format!("{} has two prices", quoted(name)))?;
                list_of[label as usize] = Some(number);
            }
            let mut by_vertex = FxHashMap::default();
            for (cell, price) in &list.cells {
                let vertex = board.vertex(cell)?;
                let must_be_filled = fixed.get(&vertex).is_some_and(|&label| list_of[label as usize] == Some(number));
                require(*price >= 0 || must_be_filled, || format!("{cell} has a negative price, but may stay empty"))?;
                require(price.unsigned_abs() <= HIGHEST_PRICE, || format!("{cell} has a price above any distance"))?;
                require(!by_vertex.contains_key(&vertex), || format!("{cell} has two prices"))?;
                by_vertex.insert(vertex, *price);
            }
            lists.push(by_vertex);
        }
        Ok(Goals { board, lists, list_of, fixed, _memory })
    }

    pub(super) fn piece(&self, piece: usize) -> &Piece<u32> {
        &self.board.compact.pieces[piece]
    }

    fn pieces_of(&self, label: u32) -> &[Piece<u32>] {
        &self.board.compact.pieces[self.board.puzzle.setting.labels[label as usize].pieces.clone()]
    }

    pub(super) fn leaves(&self, label: u32) -> bool {
        self.board.puzzle.setting.labels[label as usize].exit.is_some()
    }

    /// The cells on which a piece of this label may end, with their prices.
    pub(super) fn of(&self, label: u32) -> Vec<(u32, i64)> {
        let pieces = self.pieces_of(label);
        let mut cells: Vec<u32> = pieces.iter().filter_map(|piece| piece.goal.fixed().copied()).collect();
        let is_unclaimed = |cell: &u32| self.leaves(label) || !self.fixed.contains_key(cell);
        match pieces.last().map(|piece| &piece.goal) {
            Some(Target::Within(list)) => cells.extend(list.iter().copied().filter(is_unclaimed)),
            Some(Target::Anywhere) => cells.extend((0..self.board.compact.cells.len() as u32).filter(is_unclaimed)),
            Some(Target::At(_)) | None => {}
        }
        let list = self.list_of[label as usize].map(|list| &self.lists[list]);
        cells.into_iter().map(|cell| (cell, list.and_then(|list| list.get(&cell)).copied().unwrap_or(0))).collect()
    }

    /// The same for each pose on those cells.
    pub(super) fn poses_of(&self, label: u32) -> Vec<(u32, i64)> {
        let goals = self.of(label).into_iter();
        goals.flat_map(|(cell, price)| self.board.poses_on(cell).map(move |pose| (pose, price))).collect()
    }

    /// Each pose's potential for a piece of this label, on all legs.
    pub(crate) fn potentials(&self, label: u32, budget: &Budget) -> Result<Vec<i64>, Doubt> {
        let last_leg = self.board.stops_ahead(label).len() as u32;
        let mut legs = Vec::new();
        self.back_from(label, last_leg, self.poses_of(label), budget, |potentials| legs.push(potentials))?;
        Ok(legs.into_iter().rev().flatten().collect())
    }

    /// The potential of a piece's start, by way of its stops to these priced ends of one leg.
    pub(super) fn of_start(
        &self,
        piece: usize,
        leg: u32,
        ends: Vec<(u32, i64)>,
        budget: &Budget,
    ) -> Result<i64, Doubt> {
        let start = self.board.start_pose(piece) as usize;
        let mut found = NO_POTENTIAL;
        self.back_from(self.piece(piece).label, leg, ends, budget, |potentials| found = potentials[start])?;
        Ok(found)
    }

    /// Gives `keep` the potentials on a leg that has these priced ends, and then those on each leg before it.
    fn back_from(
        &self,
        label: u32,
        leg: u32,
        ends: Vec<(u32, i64)>,
        budget: &Budget,
        mut keep: impl FnMut(Vec<i64>),
    ) -> Result<(), Doubt> {
        let board = self.board;
        let mut potentials = potential(board.steps(label, leg).reversed(), ends, &[], budget)?;
        for (leg, stop) in (0..leg).zip(board.stops_ahead(label)).rev() {
            let mut is_on_stop = vec![false; potentials.len()];
            let mut ends = Vec::new();
            for pose in board.poses_of_stop(stop) {
                is_on_stop[pose as usize] = true;
                match potentials[pose as usize] {
                    NO_POTENTIAL => {}
                    left if left.unsigned_abs() <= HIGHEST_PRICE => ends.push((pose, left)),
                    _ => return Err(Doubt::Unchecked("the distances are too large".to_owned())),
                }
            }
            keep(potentials);
            // The leg ends on the first cell of the stop that the piece comes to.
            let may_enter = |pose: u32| !is_on_stop[pose as usize];
            potentials = potential_within(board.steps(label, leg).reversed(), ends, &[], may_enter, budget)?;
        }
        keep(potentials);
        Ok(())
    }

    /// The potential of each piece's start. `None` if a piece can reach no goal.
    pub(crate) fn of_starts(&self, budget: &Budget) -> Result<Option<Vec<i64>>, Doubt> {
        let board = self.board;
        // Labels with the same moves, no stops, the same free goal and the same prices need only one search.
        let mut alike: FxHashMap<_, (u32, Vec<usize>)> = FxHashMap::default();
        for (label, list) in (0..).zip(&self.list_of) {
            let goal = &self.pieces_of(label)[0].goal;
            let moves = board.compact.graph.number(label, board.is_loaded(label, 0));
            let is_unique = goal.fixed().is_some() || !board.stops_ahead(label).is_empty();
            let ends = (is_unique.then_some(label), goal.cells().map(<[u32]>::as_ptr));
            let (_, pieces) = alike.entry((moves, ends, list)).or_insert((label, Vec::new()));
            pieces.extend(board.label(label).pieces.clone());
        }
        let mut search = TaxicabSearch::new(board);
        let mut found = vec![NO_POTENTIAL; board.compact.pieces.len()];
        for (label, pieces) in alike.into_values() {
            let goals = self.poses_of(label);
            let stops = board.stops_ahead(label);
            let starts: Vec<u32> = pieces.iter().map(|&piece| board.start_pose(piece)).collect();
            if let (Some(search), &[start], &[(goal, price)]) = (&mut search, &starts[..], &goals[..])
                && stops.iter().all(|stop| stop.cells.len() == 1)
            {
                let on_stops = stops.iter().flat_map(|stop| board.poses_of_stop(stop));
                let distance = search.distance_by(start, on_stops.chain([goal]), budget)?;
                found[pieces[0]] = distance.map_or(NO_POTENTIAL, |distance| distance as i64 + price);
            } else if stops.is_empty() {
                let potential = potential(board.steps(label, 0).reversed(), goals, &starts, budget)?;
                for (piece, start) in pieces.into_iter().zip(starts) {
                    found[piece] = potential[start as usize];
                }
            } else {
                found[pieces[0]] = self.of_start(pieces[0], stops.len() as u32, goals, budget)?;
            }
        }
        Ok((!found.contains(&NO_POTENTIAL)).then_some(found))
    }

    /// The potentials of all starts, less all prices. If a piece can reach no goal, any number is a bound.
    pub(super) fn total(&self, budget: &Budget) -> Result<i128, Doubt> {
        let prices: i128 = self.lists.iter().flat_map(|list| list.values()).map(|&price| i128::from(price)).sum();
        Ok(self.of_starts(budget)?.map_or(i128::MAX, |all| all.into_iter().map(i128::from).sum::<i128>() - prices))
    }
}

/// Each cell's least price plus distance from one of `sources`, by Dijkstra's algorithm.
///
/// If any cells are `wanted`, it stops once they have theirs. What comes in order waits in a plain queue, so where
/// every step costs the same this is a breadth-first search.
pub(super) fn potential(
    steps: Steps<'_>,
    sources: Vec<(u32, i64)>,
    wanted: &[u32],
    budget: &Budget,
) -> Result<Vec<i64>, Doubt> {
    potential_within(steps, sources, wanted, |_| true, budget)
}

/// The same by steps only onto cells that it `may_enter`.
fn potential_within(
    steps: Steps<'_>,
    sources: Vec<(u32, i64)>,
    wanted: &[u32],
    may_enter: impl Fn(u32) -> bool,
    budget: &Budget,
) -> Result<Vec<i64>, Doubt> {
    budget.check()?;
    let mut potential = vec![NO_POTENTIAL; steps.len()];
    for &(cell, price) in &sources {
        potential[cell as usize] = price;
    }
    let mut others: BinaryHeap<_> = sources.into_iter().map(|(cell, price)| Reverse((price, cell))).collect();
    let mut in_order = VecDeque::new();
    let mut missing = wanted;
    let mut ticker = budget.ticker();
    loop {
        let is_other_first =
            others.peek().is_some_and(|Reverse(other)| in_order.front().is_none_or(|first| other < first));
        let nearest = if is_other_first { others.pop().map(|Reverse(other)| other) } else { in_order.pop_front() };
        let Some((level, cell)) = nearest else { break };
        ticker.tick()?;
        while missing.first().is_some_and(|&cell| potential[cell as usize] <= level) {
            missing = &missing[1..];
        }
        if missing.is_empty() && !wanted.is_empty() {
            break;
        }
        for (next, cost) in steps.from(cell) {
            if level + cost < potential[next as usize] && may_enter(next) {
                potential[next as usize] = level + cost;
                if cost == 0 {
                    in_order.push_front((level, next));
                } else if in_order.back().is_none_or(|&(last, _)| last <= level + cost) {
                    in_order.push_back((level + cost, next));
                } else {
                    others.push(Reverse((level + cost, next)));
                }
            }
        }
    }
    Ok(potential)
}
