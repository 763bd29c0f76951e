//! What the pieces must move even if they may pass through each other.
//!
//! Give a piece the potential `min(distance to g + price of g)` over the goals `g` that its label allows. Its moves plus
//! the price of its last cell are at least the potential of its start. No two pieces end on one cell, so the pieces of
//! one price list pay at most the sum of that list, provided that each cell with a negative price must be filled.

use rustc_hash::FxHashMap;

use super::names::Names;
use super::taxicab::TaxicabSearch;
use crate::answer::evidence::fleet::Prices;
use crate::budget::{Budget, Reservation};
use crate::check::finding::{Doubt, require};
use crate::graph::Graph;
use crate::puzzle::{Piece, Target};
use crate::words::quoted;

/// The potential of a cell that was not reached.
pub(super) const NO_POTENTIAL: i64 = i64::MAX;

pub(super) struct Goals<'a> {
    board: &'a Names<'a>,
    lists: Vec<FxHashMap<u32, i64>>,
    /// Each label's price list, if it has one.
    list_of: Vec<Option<usize>>,
    /// The label that must fill each fixed goal.
    fixed: FxHashMap<u32, u32>,
    _memory: Reservation,
}

impl<'a> Goals<'a> {
    pub(super) fn new(board: &'a Names<'a>, prices: &[Prices], budget: &Budget) -> Result<Goals<'a>, Doubt> {
        let (setting, pieces) = (&board.puzzle.setting, &board.compact.pieces);
        let _memory = budget.reserve(board.compact.graph.len() * 48 + pieces.len() * 64)?;
        let fixed: FxHashMap<u32, u32> =
            pieces.iter().filter_map(|piece| Some((*piece.goal.fixed()?, piece.label))).collect();
        let mut list_of = vec![None; setting.labels.len()];
        let mut lists = Vec::new();
        for (number, list) in prices.iter().enumerate() {
            for name in &list.labels {
                let label =
                    setting.find_label(name).ok_or_else(|| Doubt::False(format!("no piece is {}", quoted(name))))?;
                require(list_of[label as usize].replace(number).is_none(), || {
                    format!("{} has two prices", quoted(name))
                })?;
            }
            let mut by_vertex = FxHashMap::default();
            for (cell, price) in &list.cells {
                let vertex = board.vertex(cell)?;
                let must_be_filled = fixed.get(&vertex).is_some_and(|&label| list_of[label as usize] == Some(number));
                require(*price >= 0 || must_be_filled, || format!("{cell} has a negative price, but may stay empty"))?;
                require(by_vertex.insert(vertex, i64::from(*price)).is_none(), || format!("{cell} has two prices"))?;
            }
            lists.push(by_vertex);
        }
        Ok(Goals { board, lists, list_of, fixed, _memory })
    }

    pub(super) fn graph(&self) -> &Graph {
        &self.board.compact.graph
    }

    pub(super) fn piece(&self, piece: usize) -> &Piece<u32> {
        &self.board.compact.pieces[piece]
    }

    fn pieces_of(&self, label: u32) -> &[Piece<u32>] {
        &self.board.compact.pieces[self.board.puzzle.setting.labels[label as usize].pieces.clone()]
    }

    /// The cells on which a piece of this label may end, with their prices.
    pub(super) fn of(&self, label: u32) -> Vec<(u32, i64)> {
        let pieces = self.pieces_of(label);
        let mut cells: Vec<u32> = pieces.iter().filter_map(|piece| piece.goal.fixed().copied()).collect();
        let is_unclaimed = |cell: &u32| !self.fixed.contains_key(cell);
        match pieces.last().map(|piece| &piece.goal) {
            Some(Target::Within(list)) => cells.extend(list.iter().copied().filter(is_unclaimed)),
            Some(Target::Anywhere) => cells.extend((0..self.graph().len() as u32).filter(is_unclaimed)),
            Some(Target::At(_)) | None => {}
        }
        let list = self.list_of[label as usize].map(|list| &self.lists[list]);
        cells.into_iter().map(|cell| (cell, list.and_then(|list| list.get(&cell)).copied().unwrap_or(0))).collect()
    }

    /// The potentials of all starts, less all prices. If a piece can reach no goal, any number is a bound.
    pub(super) fn total(&self, budget: &Budget) -> Result<i128, Doubt> {
        let mut total: i128 = self.lists.iter().flat_map(|list| list.values()).map(|&price| -i128::from(price)).sum();
        // Labels with the same free goal and the same prices need only one search.
        let mut alike: FxHashMap<_, (u32, Vec<u32>)> = FxHashMap::default();
        for (label, list) in (0..).zip(&self.list_of) {
            let pieces = self.pieces_of(label);
            let goal = (pieces[0].goal.fixed().map(|_| label), pieces[0].goal.cells().map(<[u32]>::as_ptr));
            alike.entry((goal, list)).or_insert((label, Vec::new())).1.extend(pieces.iter().map(|piece| piece.start));
        }
        let mut search = TaxicabSearch::new(self.board);
        for (label, starts) in alike.into_values() {
            let goals = self.of(label);
            if let (Some(search), [start], [(goal, price)]) = (&mut search, &starts[..], &goals[..]) {
                let Some(distance) = search.distance(*start, *goal, budget)? else { return Ok(i128::MAX) };
                total += i128::from(distance) + i128::from(*price);
                continue;
            }
            let potential = potential(self.graph(), goals, &starts, budget)?;
            for start in starts {
                if potential[start as usize] == NO_POTENTIAL {
                    return Ok(i128::MAX);
                }
                total += i128::from(potential[start as usize]);
            }
        }
        Ok(total)
    }
}

/// Each cell's least distance plus price over `sources`. If any cells are `wanted`, it stops once they have theirs.
pub(super) fn potential(
    graph: &Graph,
    mut sources: Vec<(u32, i64)>,
    wanted: &[u32],
    budget: &Budget,
) -> Result<Vec<i64>, Doubt> {
    budget.check()?;
    sources.sort_unstable_by_key(|&(_, price)| -price);
    let mut potential = vec![NO_POTENTIAL; graph.len()];
    let mut missing = wanted;
    let mut ticker = budget.ticker();
    let (mut layer, mut next, mut level) = (Vec::new(), Vec::new(), 0);
    while !(layer.is_empty() && sources.is_empty()) {
        if layer.is_empty() {
            level = sources[sources.len() - 1].1;
        }
        while let Some((cell, _)) = sources.pop_if(|source| source.1 == level) {
            if potential[cell as usize] == NO_POTENTIAL {
                potential[cell as usize] = level;
                layer.push(cell);
            }
        }
        while missing.first().is_some_and(|&cell| potential[cell as usize] != NO_POTENTIAL) {
            missing = &missing[1..];
        }
        if missing.is_empty() && !wanted.is_empty() {
            break;
        }
        level += 1;
        ticker.spend(layer.len())?;
        for cell in layer.drain(..) {
            for &neighbour in graph.adjacent(cell) {
                if potential[neighbour as usize] == NO_POTENTIAL {
                    potential[neighbour as usize] = level;
                    next.push(neighbour);
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(potential)
}
