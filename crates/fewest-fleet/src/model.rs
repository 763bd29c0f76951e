//! What every part of `fleet` reads: the board, the kinds, and each piece's way to its goal when it is alone.
//!
//! A piece's *extra* is what its steps waste by the potentials of its kind, less the least that they can waste. Any
//! plan costs at least `distances` plus its pieces' extras. A kind with several goals has its goals priced by a
//! flow, so that this holds whichever piece takes which goal.
//!
//! Under runs the potentials only guide a run. A piece then needs one unless it starts on a goal, and any more are extra.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{NO_WAY, UNREACHED, distances, is_bipartite, priced_distances};
use fewest_base::machine;
use fewest_model::puzzle::{Compact, Way, Ways};
use rustc_hash::FxHashMap;

use super::kinds::{Kind, Kinds};
use super::macro_moves::{MacroMoves, Ray};
use super::potential::{GuidedMoves, Landmarks, Potential};
use super::roads::{Drive, Roads};

/// More table entries than this take longer to fill than landmarks lose in the searches.
pub(super) const MOST_ENTRIES: usize = 1 << 27;
/// Fewer entries than this are filled before a thread would start.
const ENTRIES_PER_THREAD: usize = 1 << 18;
/// Sums of costs below this never overflow.
const MOST_COST: u64 = 1 << 61;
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

/// The way to one kind's goals.
#[derive(Default)]
pub(super) struct Guide {
    table: Table,
    pub(super) prices: Vec<(u32, i64)>,
    /// What ending on an optional cell or pose wastes, where that is anything.
    surcharges: FxHashMap<u32, u64>,
    pub(super) distances: u64,
}

/// Each cell's potential.
#[derive(Default)]
enum Table {
    #[default]
    FromLandmarks,
    Modulo(Vec<u8>),
    Whole(Vec<i64>),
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
        let all_tables_fit = kinds.list.len().saturating_mul(cells) <= most_entries.min(budget.memory_left() / 2);
        // For each way that needs landmarks: its graph, and a cell from which to look for them.
        let mut seeds = vec![None; ways.len()];
        let mut bytes_per_cell = 0;
        for kind in &kinds.list {
            let first = kind.pieces[0];
            let is_estimated = !all_tables_fit && kind.only_goal().is_some();
            match board.way(first) {
                _ if let Some(roads) = &roads => {
                    bytes_per_cell += size_of::<i64>() * roads.table.pose_count().div_ceil(cells)
                }
                _ if macros.lines(board.way_number(first)).is_some() => bytes_per_cell += 1,
                Way::TwoWay(graph) if is_estimated => {
                    seeds[board.way_number(first)].get_or_insert((graph, board.pieces[first as usize].start));
                }
                Way::TwoWay(_) => bytes_per_cell += 1,
                Way::Directed(_) => bytes_per_cell += size_of::<i64>(),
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
                (Some(goal), Some(landmarks)) => {
                    Ok(Some(Guide { distances: landmarks.estimate(start, goal).into(), ..Guide::default() }))
                }
                (Some(goal), None) => Guide::to_cell(metric, start, goal, budget),
                (None, _) => Guide::by_flow(&board, &kinds, kind, metric, budget),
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
        for guided in self.pieces().take(SAMPLED_PIECES).map(|piece| self.guided_moves(piece)) {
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
        matches!(self.guide(piece).table, Table::FromLandmarks)
    }

    #[inline]
    pub(super) fn guided_moves(&self, piece: u32) -> GuidedMoves<'_> {
        let number = self.board.way_number(piece);
        let way = self.macros.lines(number).unwrap_or(&self.board.graph.list[number]);
        match (way, &self.guide(piece).table, &self.landmarks[number]) {
            (_, Table::Whole(table), _) if let Some(roads) = &self.roads => {
                GuidedMoves::Directed(&roads.map(piece).cheapest, table)
            }
            (Way::TwoWay(graph), Table::Modulo(table), _) => GuidedMoves::TwoWay(graph, Potential::Table(table)),
            (Way::TwoWay(graph), Table::FromLandmarks, Some(landmarks)) => {
                GuidedMoves::TwoWay(graph, landmarks.toward(self.kinds.of(piece).required[0]))
            }
            (Way::Directed(lanes), Table::Whole(table), _) => GuidedMoves::Directed(lanes, table),
            _ => unreachable!("a guide is built for its own way"),
        }
    }

    /// The piece's drives from a pose after which a goal is in reach, each with what it wastes.
    #[inline]
    pub(super) fn drives<'a>(
        &'a self,
        roads: &'a Roads,
        piece: u32,
        pose: u32,
    ) -> impl Iterator<Item = (&'a Drive, u64)> {
        let Table::Whole(potentials) = &self.guide(piece).table else { unreachable!("roads have whole tables") };
        roads.map(piece).leaving(pose).iter().filter_map(move |drive| {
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

    /// Whether each of the piece's steps wastes 0 or 2 moves, so that its extra is even.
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
        let guided = self.guided_moves(piece);
        let rides = self.makes_macro_moves(piece);
        let mut last = self.start(piece);
        let mut cost = 0;
        let mut wasted = 0;
        for cell in cells.skip(1) {
            cost += if rides { 1 } else { way.cost(last, cell) };
            wasted += guided.waste(last, cell).expect("a route ends on a goal");
            last = cell;
        }
        (cost, wasted + self.surcharge(piece, last) - self.floors[piece as usize])
    }
}

/// The graph in which a kind's distances are measured.
#[derive(Clone, Copy)]
struct Metric<'a> {
    way: &'a Way,
    /// Its first so many vertices are the board's.
    cells: usize,
    /// Whether a move is two of its edges, as a ride is.
    halves: bool,
}

impl Guide {
    fn to_cell(metric: Metric<'_>, start: u32, goal: u32, budget: &Budget) -> Result<Option<Guide>, Stop> {
        let _scratch = budget.reserve(metric.cells * 8)?;
        let shift = u32::from(metric.halves);
        budget.check()?;
        let (distance, table) = match metric.way {
            Way::TwoWay(graph) => {
                let all = distances(graph, [goal], budget)?;
                let is_reached = all[start as usize] != UNREACHED;
                let table = all[..metric.cells].iter().map(|&distance| (distance >> shift) as u8).collect();
                (is_reached.then_some(u64::from(all[start as usize] >> shift)), Table::Modulo(table))
            }
            Way::Directed(lanes) => {
                let all = lanes.distances_to(&[(goal, 0)], budget)?;
                ((all[start as usize] != NO_WAY).then_some(all[start as usize] as u64), Table::Whole(all))
            }
        };
        Ok(distance.map(|distances| Guide { table, distances, ..Guide::default() }))
    }

    /// The prices come from a flow on the cells, which has more moves. Any prices give a true bound.
    fn on_roads(
        board: &Compact<Ways>,
        kinds: &Kinds,
        kind: &Kind,
        roads: &Roads,
        budget: &Budget,
    ) -> Result<Option<Guide>, Stop> {
        budget.check()?;
        let first = kind.pieces[0];
        let prices = match kind.only_goal() {
            Some(goal) => vec![(goal, 0)],
            None if kind.leaves => Vec::new(),
            None => match kinds.flow(kind, board, board.way(first), budget)? {
                Ok(flow) => flow.prices,
                Err(_) => return Ok(None),
            },
        };
        let mut goals: FxHashMap<u32, i64> = kinds.optional(kind).into_iter().map(|cell| (cell, 0)).collect();
        goals.extend(prices.iter().copied());
        let potentials = roads.distances_to(
            &roads.map(first).cheapest,
            goals.iter().map(|(&cell, &price)| (cell, price)),
            budget,
        )?;
        let of_starts = kind.pieces.iter().map(|&piece| potentials[roads.start(piece) as usize]);
        if of_starts.clone().any(|potential| potential == NO_WAY) {
            return Ok(None);
        }
        let distances = less_prices(of_starts, &prices);
        let ends = goals.iter().flat_map(|(&cell, &price)| roads.table.poses_on(cell).map(move |pose| (pose, price)));
        let surcharges = ends.map(|(pose, price)| (pose, price.abs_diff(potentials[pose as usize])));
        Ok(Some(Guide {
            surcharges: surcharges.filter(|&(_, surcharge)| surcharge > 0).collect(),
            distances,
            table: Table::Whole(potentials),
            prices,
        }))
    }

    /// Any number of pieces may leave by one exit, so those need no flow and no prices.
    fn by_flow(
        board: &Compact<Ways>,
        kinds: &Kinds,
        kind: &Kind,
        Metric { way, cells, halves }: Metric<'_>,
        budget: &Budget,
    ) -> Result<Option<Guide>, Stop> {
        budget.check()?;
        let shift = u32::from(halves);
        let mut prices = Vec::new();
        if !kind.leaves {
            let Ok(flow) = kinds.flow(kind, board, way, budget)? else { return Ok(None) };
            prices = flow.prices;
        }
        for (_, price) in &mut prices {
            *price >>= shift;
        }
        let _scratch = budget.reserve(board.len() * 48)?;
        let priced: FxHashMap<u32, i64> = prices.iter().copied().collect();
        let unpriced: Vec<u32> = kinds.optional(kind).into_iter().filter(|cell| !priced.contains_key(cell)).collect();
        let goals: Vec<_> = prices.iter().copied().chain(unpriced.iter().map(|&cell| (cell, 0))).collect();
        let potentials: Vec<i64> = match way {
            Way::TwoWay(graph) => {
                let goals = goals.into_iter().map(|(cell, price)| (cell, price << shift)).collect();
                let potentials = priced_distances(graph, goals, budget)?.into_iter().take(cells);
                potentials.map(|potential| potential.map_or(NO_WAY, |potential| potential >> shift)).collect()
            }
            Way::Directed(lanes) => lanes.distances_to(&goals, budget)?,
        };
        let of_starts = kind.pieces.iter().map(|&piece| potentials[board.pieces[piece as usize].start as usize]);
        if of_starts.clone().any(|potential| potential == NO_WAY) {
            return Ok(None);
        }
        let below_price = unpriced.into_iter().filter(|&cell| potentials[cell as usize] < 0);
        Ok(Some(Guide {
            surcharges: below_price.map(|cell| (cell, potentials[cell as usize].unsigned_abs())).collect(),
            distances: less_prices(of_starts, &prices),
            table: match way {
                Way::TwoWay(_) => Table::Modulo(potentials.iter().map(|&potential| potential as u8).collect()),
                Way::Directed(_) => Table::Whole(potentials),
            },
            prices,
        }))
    }
}

/// A kind's share of the bound: the potentials of its starts, less all its prices.
fn less_prices(of_starts: impl Iterator<Item = i64>, prices: &[(u32, i64)]) -> u64 {
    let potentials: i128 = of_starts.map(i128::from).sum();
    let prices: i128 = prices.iter().map(|&(_, price)| i128::from(price)).sum();
    (potentials - prices).max(0) as u64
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
