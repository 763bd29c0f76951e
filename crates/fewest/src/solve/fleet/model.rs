//! What every part of `fleet` reads: the board, the kinds, and each piece's way to its goal when it is alone.
//!
//! A piece's *extra* is what its steps waste by the potentials of its kind, less the least that they can waste. Any
//! plan costs at least `distances` plus its pieces' extras. A kind with several goals has its goals priced by a
//! flow, so that this holds whichever piece takes which goal.

use rustc_hash::FxHashMap;

use super::kinds::{Kind, Kinds};
use super::potential::{Landmarks, Potential, waste};
use crate::budget::{Budget, Reservation, Stop};
use crate::graph::{Graph, UNREACHED, distances, is_bipartite, priced_distances};
use crate::machine;
use crate::puzzle::Compact;

/// More table entries than this take longer to fill than landmarks lose in the searches.
pub(super) const MOST_ENTRIES: usize = 1 << 27;

/// Fewer entries than this are filled before a thread would start.
const ENTRIES_PER_THREAD: usize = 1 << 18;

pub(super) struct Model {
    pub(super) board: Compact,
    pub(super) kinds: Kinds,
    /// One for each kind.
    pub(super) guides: Vec<Guide>,
    landmarks: Option<Landmarks>,
    /// The least that each piece can waste. It is 0 where potentials are exact.
    pub(super) floors: Vec<u32>,
    /// A lower bound on any plan's moves.
    pub(super) distances: u64,
    is_bipartite: bool,
    _memory: Reservation,
}

/// The way to one kind's goals.
#[derive(Default)]
pub(super) struct Guide {
    /// Empty if landmarks stand in for it.
    table: Vec<u8>,
    pub(super) prices: Vec<(u32, i64)>,
    /// What ending on an optional cell wastes, where that is anything.
    surcharges: FxHashMap<u32, u32>,
    distances: u64,
}

impl Model {
    /// `None` if some kind has no plan even alone. Tables for single goals are built if they have `most_entries`.
    pub(super) fn new(
        board: Compact,
        kinds: Kinds,
        most_entries: usize,
        threads: usize,
        budget: &Budget,
    ) -> Result<Option<Model>, Stop> {
        let cells = board.graph.len();
        let all_fit = kinds.list.len().saturating_mul(cells) <= most_entries.min(budget.memory_left() / 2);
        let tables = kinds.list.iter().filter(|kind| all_fit || kind.only_goal().is_none()).count();
        let per_cell = tables + if all_fit { 0 } else { Landmarks::BYTES_PER_CELL };
        let memory = budget.reserve(per_cell.saturating_mul(cells) + board.pieces.len() * 256)?;
        let landmarks = (!all_fit).then(|| Landmarks::new(&board.graph, board.pieces[0].start, budget)).transpose()?;

        let guide = |kind: &Kind| {
            let start = board.pieces[kind.pieces[0] as usize].start;
            match (kind.only_goal(), &landmarks) {
                (Some(goal), Some(landmarks)) => {
                    Ok(Some(Guide { distances: landmarks.estimate(start, goal).into(), ..Guide::default() }))
                }
                (Some(goal), None) => Guide::to_cell(&board.graph, start, goal, budget),
                (None, _) => Guide::by_flow(&board, &kinds, kind, budget),
            }
        };
        let threads = threads.min(tables * cells / ENTRIES_PER_THREAD).max(1);
        let Some(guides) = map_in_parallel(&kinds.list, threads, guide)? else { return Ok(None) };
        let distances = guides.iter().map(|guide| guide.distances).sum();
        let floors = vec![0; board.pieces.len()];
        let is_bipartite = is_bipartite(&board.graph);
        Ok(Some(Model { board, kinds, guides, landmarks, floors, distances, is_bipartite, _memory: memory }))
    }

    #[inline]
    pub(super) fn graph(&self) -> &Graph {
        &self.board.graph
    }

    pub(super) fn pieces(&self) -> std::ops::Range<u32> {
        0..self.board.pieces.len() as u32
    }

    #[inline]
    pub(super) fn start(&self, piece: u32) -> u32 {
        self.board.pieces[piece as usize].start
    }

    #[inline]
    fn guide(&self, piece: u32) -> &Guide {
        &self.guides[self.kinds.of_piece[piece as usize] as usize]
    }

    /// Whether landmarks stand in for the piece's table.
    pub(super) fn is_estimated(&self, piece: u32) -> bool {
        self.guide(piece).table.is_empty()
    }

    #[inline]
    pub(super) fn potential(&self, piece: u32) -> Potential<'_> {
        let table = &self.guide(piece).table;
        match &self.landmarks {
            Some(landmarks) if table.is_empty() => landmarks.toward(self.kinds.of(piece).required[0]),
            _ => Potential::Table(table),
        }
    }

    /// Whether each of the piece's steps wastes 0 or 2 moves, so that its extra is even.
    pub(super) fn is_even(&self, piece: u32) -> bool {
        self.is_bipartite && self.kinds.of(piece).only_goal().is_some()
    }

    /// Whether the cell is a goal that the piece's kind must fill.
    #[inline]
    pub(super) fn is_required(&self, piece: u32, cell: u32) -> bool {
        self.kinds.owner[cell as usize] == self.kinds.of_piece[piece as usize]
    }

    #[inline]
    pub(super) fn is_optional(&self, piece: u32, cell: u32) -> bool {
        self.kinds.is_optional(self.kinds.of(piece), cell)
    }

    pub(super) fn surcharge(&self, piece: u32, end: u32) -> u32 {
        self.guide(piece).surcharges.get(&end).copied().unwrap_or(0)
    }

    /// The extra of a piece that visits these cells, from its start to a goal.
    pub(super) fn extra(&self, piece: u32, cells: impl Iterator<Item = u32>) -> u32 {
        let potential = self.potential(piece);
        let (mut last, mut wasted) = (self.start(piece), 0);
        for cell in cells.skip(1) {
            wasted += waste(potential.at(last), potential.at(cell));
            last = cell;
        }
        wasted + self.surcharge(piece, last) - self.floors[piece as usize]
    }
}

impl Guide {
    fn to_cell(graph: &Graph, start: u32, goal: u32, budget: &Budget) -> Result<Option<Guide>, Stop> {
        let _scratch = budget.reserve(graph.len() * 8)?;
        budget.check()?;
        let distance = distances(graph, [goal], budget)?;
        Ok((distance[start as usize] != UNREACHED).then(|| Guide {
            table: distance.iter().map(|&level| level as u8).collect(),
            distances: distance[start as usize].into(),
            ..Guide::default()
        }))
    }

    fn by_flow(board: &Compact, kinds: &Kinds, kind: &Kind, budget: &Budget) -> Result<Option<Guide>, Stop> {
        budget.check()?;
        let Some(prices) = kinds.flow(kind, board, budget)?.map(|flow| flow.prices) else { return Ok(None) };
        let _scratch = budget.reserve(board.graph.len() * 48)?;
        let priced: FxHashMap<u32, i64> = prices.iter().copied().collect();
        let unpriced: Vec<u32> = kinds.optional(kind).into_iter().filter(|cell| !priced.contains_key(cell)).collect();
        let goals = prices.iter().copied().chain(unpriced.iter().map(|&cell| (cell, 0))).collect();
        let potential = priced_distances(&board.graph, goals, budget)?;
        let level = |cell: u32| potential[cell as usize].unwrap_or(0);
        let paid: i64 = kind.pieces.iter().map(|&piece| level(board.pieces[piece as usize].start)).sum();
        let below_price = unpriced.into_iter().filter(|&cell| level(cell) < 0);
        Ok(Some(Guide {
            table: (0..board.graph.len() as u32).map(|cell| level(cell) as u8).collect(),
            surcharges: below_price.map(|cell| (cell, level(cell).unsigned_abs() as u32)).collect(),
            distances: (paid - prices.iter().map(|&(_, price)| price).sum::<i64>()) as u64,
            prices,
        }))
    }
}

/// `work` on each item, in order, unless it gives `None` for one.
fn map_in_parallel<T: Sync, U: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> Result<Option<U>, Stop> + Sync,
) -> Result<Option<Vec<U>>, Stop> {
    let run = |part: &[T]| part.iter().map(&work).collect::<Result<Option<Vec<U>>, Stop>>();
    let parts = machine::in_parallel(items.chunks(items.len().div_ceil(threads)), run);
    Ok(parts.into_iter().collect::<Result<Option<Vec<_>>, _>>()?.map(|parts| parts.into_iter().flatten().collect()))
}
