//! What every part of `fleet` reads: the board, the kinds, and each piece's way to its goal when it is alone.
//!
//! A piece's *extra* is what its steps waste by the potentials of its kind, less the least that they can waste. Any
//! plan costs at least `distances` plus its pieces' extras. A kind with several goals has its goals priced by a
//! flow, so that this holds whichever piece takes which goal. A piece with stops has potentials for each leg,
//! which agree on the stop between two legs.
//!
//! Under runs the potentials only guide a run. A piece then needs one unless it starts on a goal, and any more are extra.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{NO_WAY, is_bipartite};
use fewest_base::machine;
use fewest_model::puzzle::{Compact, Way, Ways};
use smallvec::SmallVec;

use super::guide::{Guide, MOST_COST, Metric, Table};
use super::kinds::{Kind, Kinds};
use super::macro_moves::{MacroMoves, Ray};
use super::potential::{GuidedMoves, Landmarks, Potential};
use super::roads::{Drive, Roads};

/// More table entries than this take longer to fill than landmarks lose in the searches.
pub(super) const MOST_ENTRIES: usize = 1 << 27;
/// Fewer entries than this are filled before a thread would start.
const ENTRIES_PER_THREAD: usize = 1 << 18;
/// The typical detour is measured on so many pieces, and on about so many cells for each.
const SAMPLED_PIECES: usize = 8;
const SAMPLED_CELLS: usize = 256;

pub(super) struct Model {
    pub(super) board: Compact<Ways>,
    pub(super) kinds: Kinds,
    pub(super) macros: MacroMoves,
    /// Under traffic rules these have the true moves, and `board` has more. Potentials are then those of poses.
    pub(super) roads: Option<Roads>,
    /// One for each kind.
    pub(super) guides: Vec<Guide>,
    /// By way.
    landmarks: Vec<Option<Landmarks>>,
    is_bipartite: Vec<bool>,
    /// The least that each piece can waste. It is 0 where potentials are exact.
    pub(super) floors: Vec<u64>,
    /// A lower bound on any plan's cost.
    pub(super) distances: u64,
    /// Half of a typical detour, and so 1 on a grid. Penalties are multiples of it.
    pub(super) unit: u64,
    _memory: Reservation,
}

impl Model {
    /// `None` if some kind has no plan even alone. Tables for single goals are built if they have `most_entries`.
    pub(super) fn new(
        board: Compact<Ways>,
        kinds: Kinds,
        macros: MacroMoves,
        roads: Option<Roads>,
        most_entries: usize,
        threads: usize,
        budget: &Budget,
    ) -> Result<Option<Model>, Stop> {
        let cells = board.len();
        let ways = &board.graph.list;
        let legs = |kind: &Kind| board.itinerary(kind.pieces[0]).legs();
        let all_tables_fit = kinds.list.iter().map(legs).sum::<usize>().saturating_mul(cells)
            <= most_entries.min(budget.memory_left() / 2);
        // For each way that needs landmarks: its graph, and a cell from which to look for them.
        let mut seeds = vec![None; ways.len()];
        let mut bytes_per_cell = 0;
        for kind in &kinds.list {
            let first = kind.pieces[0];
            let is_estimated = !all_tables_fit && only_ends(&board, kind).is_some();
            match board.way(first) {
                _ if let Some(roads) = &roads => {
                    bytes_per_cell += size_of::<i64>() * roads.poses(first).div_ceil(cells)
                }
                _ if macros.lines(board.way_number(first)).is_some() => bytes_per_cell += 1,
                Way::TwoWay(graph) if is_estimated => {
                    seeds[board.way_number(first)].get_or_insert((graph, board.pieces[first as usize].start));
                }
                Way::TwoWay(_) => bytes_per_cell += legs(kind),
                Way::Directed(_) => bytes_per_cell += legs(kind) * size_of::<i64>(),
            }
        }
        let threads = threads.min(bytes_per_cell * cells / ENTRIES_PER_THREAD).max(1);
        bytes_per_cell += seeds.iter().flatten().count() * Landmarks::BYTES_PER_CELL;
        let memory = budget.reserve(bytes_per_cell.saturating_mul(cells) + board.pieces.len() * 256)?;
        let mut landmarks = Vec::with_capacity(seeds.len());
        for seed in seeds {
            landmarks.push(seed.map(|(graph, cell)| Landmarks::new(graph, cell, budget)).transpose()?);
        }

        let guide = |kind: &Kind| {
            let first = kind.pieces[0];
            let start = board.pieces[first as usize].start;
            let lines = macros.lines(board.way_number(first));
            let metric = Metric { way: lines.unwrap_or(board.way(first)), cells, halves: lines.is_some() };
            match (kind.only_goal(), &landmarks[board.way_number(first)]) {
                _ if let Some(roads) = &roads => Guide::on_roads(&board, &kinds, kind, roads, budget),
                (_, Some(landmarks)) if let Some(ends) = only_ends(&board, kind) => {
                    Ok(Some(Guide::by_landmarks(landmarks, start, &ends)))
                }
                (Some(goal), _) if board.itinerary(first).is_empty() => Guide::to_cell(metric, start, goal, budget),
                _ if kind.pieces.len() == 1 && lines.is_none() => Guide::of_one_piece(&board, &kinds, kind, budget),
                _ => Guide::by_flow(&board, &kinds, kind, metric, budget),
            }
        };
        let Some(guides) = map_in_parallel(&kinds.list, threads, guide)? else { return Ok(None) };
        let distances = guides.iter().fold(0, |sum: u64, guide| sum.saturating_add(guide.distances));
        if distances > MOST_COST {
            return Err(Stop::Memory);
        }
        let floors = vec![0; board.pieces.len()];
        let is_bipartite = ways.iter().map(|way| matches!(way, Way::TwoWay(graph) if is_bipartite(graph))).collect();
        let mut model = Model {
            board,
            kinds,
            macros,
            roads,
            guides,
            landmarks,
            is_bipartite,
            floors,
            distances,
            unit: 1,
            _memory: memory,
        };
        if model.macros.counts_runs {
            model.distances = model.pieces().filter(|&piece| !model.is_goal(piece, model.start(piece))).count() as u64;
        } else {
            model.unit = (model.typical_detour() / 2).max(1);
        }
        Ok(Some(model))
    }

    /// The mean waste of the steps that waste anything, over a sample of pieces and cells.
    fn typical_detour(&self) -> u64 {
        let mut sum = 0;
        let mut count = 0;
        for guided in self.pieces().take(SAMPLED_PIECES).map(|piece| self.guided_leg(piece, 0)) {
            let GuidedMoves::Directed(_, potential) = guided else { continue };
            for cell in
                (0..self.cells()).step_by(1 + self.cells() / SAMPLED_CELLS).filter(|&cell| potential[cell] != NO_WAY)
            {
                guided.for_each_step(cell as u32, 0, |_, _, waste| {
                    sum += u128::from(waste);
                    count += u128::from(waste > 0);
                });
            }
        }
        (sum / count.max(1)) as u64
    }

    #[inline]
    pub(super) fn cells(&self) -> usize {
        self.board.len()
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
        matches!(self.guide(piece).tables[0], Table::FromLandmarks(_))
    }

    /// For a piece without stops.
    #[inline]
    pub(super) fn guided_moves(&self, piece: u32) -> GuidedMoves<'_> {
        self.guided_leg(piece, 0)
    }

    pub(super) fn guided_legs(&self, piece: u32) -> SmallVec<[GuidedMoves<'_>; 4]> {
        (0..=self.board.itinerary(piece).last_leg()).map(|leg| self.guided_leg(piece, leg)).collect()
    }

    /// On roads its vertices are the table's poses.
    #[inline]
    pub(super) fn guided_leg(&self, piece: u32, leg: u32) -> GuidedMoves<'_> {
        let tables = &self.guide(piece).tables;
        if let (Some(roads), Table::Whole(table)) = (&self.roads, &tables[0]) {
            return GuidedMoves::Directed(&roads.map(piece, leg).cheapest, &table[roads.first_pose(leg) as usize..]);
        }
        let number = self.board.way_number(piece);
        let way = self.macros.lines(number).unwrap_or(&self.board.graph.list[number]);
        match (way, &tables[leg as usize], &self.landmarks[number]) {
            (Way::TwoWay(graph), Table::Modulo(table), _) => GuidedMoves::TwoWay(graph, Potential::Table(table)),
            (Way::TwoWay(graph), &Table::FromLandmarks(end), Some(landmarks)) => {
                GuidedMoves::TwoWay(graph, landmarks.toward(end))
            }
            (Way::Directed(lanes), Table::Whole(table), _) => GuidedMoves::Directed(lanes, table),
            _ => unreachable!("a guide is built for its own way"),
        }
    }

    /// The piece's drives from a pose after which a goal is in reach, each with what it wastes.
    #[inline]
    pub(super) fn drives<'a>(&'a self, roads: &'a Roads, piece: u32, pose: u32) -> impl Iterator<Item = (Drive, u64)> {
        let Table::Whole(potentials) = &self.guide(piece).tables[0] else { unreachable!("roads have whole tables") };
        roads.leaving(piece, pose).filter_map(move |drive| {
            let here = potentials[pose as usize];
            let there = potentials[drive.pose as usize];
            (there != NO_WAY).then(|| (drive, drive.cost.wrapping_add_signed(there - here)))
        })
    }

    /// Whether each of the piece's moves is one leap, costs 1 and can be taken back.
    #[inline]
    pub(super) fn is_two_way(&self, piece: u32) -> bool {
        matches!(self.board.way(piece), Way::TwoWay(_)) && self.roads.is_none() && !self.makes_macro_moves(piece)
    }

    #[inline]
    pub(super) fn rays(&self, piece: u32) -> &[Ray] {
        self.macros.rays(self.board.way_number(piece))
    }

    #[inline]
    pub(super) fn makes_macro_moves(&self, piece: u32) -> bool {
        self.macros.counts_runs || !self.rays(piece).is_empty()
    }

    pub(super) fn has_exits(&self) -> bool {
        self.board.graph.exits.iter().any(|exit| !exit.is_empty())
    }

    /// Whether each of the piece's steps wastes 0 or 2 moves, so that its extra is even. Stops change nothing in that.
    pub(super) fn is_even(&self, piece: u32) -> bool {
        self.is_bipartite[self.board.way_number(piece)] && self.kinds.of(piece).only_goal().is_some()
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

    #[inline]
    pub(super) fn is_goal(&self, piece: u32, cell: u32) -> bool {
        self.is_required(piece, cell) || self.is_optional(piece, cell)
    }

    /// What it wastes to end on this cell, or on roads in this pose.
    pub(super) fn surcharge(&self, piece: u32, end: u32) -> u64 {
        if self.macros.counts_runs {
            return 0;
        }
        self.guide(piece).surcharges.get(&end).copied().unwrap_or(0)
    }

    /// The cost and the extra of a piece that visits these cells, from its start to a goal.
    pub(super) fn cost_and_extra(&self, piece: u32, cells: impl Iterator<Item = u32>) -> (u64, u64) {
        let way = self.board.way(piece);
        let guided = self.guided_legs(piece);
        let itinerary = self.board.itinerary(piece);
        let mut leg = 0;
        let rides = self.makes_macro_moves(piece);
        let mut last = self.start(piece);
        let mut cost = 0;
        let mut wasted = 0;
        for cell in cells.skip(1) {
            cost += if rides { 1 } else { way.cost(last, cell) };
            wasted += guided[leg as usize].waste(last, cell).expect("a route ends on a goal");
            leg = itinerary.leg_after(leg, cell);
            last = cell;
        }
        (cost, wasted + self.surcharge(piece, last) - self.floors[piece as usize])
    }
}

/// The cell on which each leg ends, if the kind is one piece that has no choice of any.
fn only_ends(board: &Compact<Ways>, kind: &Kind) -> Option<Vec<u32>> {
    let stops = board.itinerary(kind.pieces[0]).stops.iter();
    let cells = stops.map(|stop| (stop.cells.len() == 1).then(|| stop.cells[0]));
    cells.chain([kind.only_goal()]).collect()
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
