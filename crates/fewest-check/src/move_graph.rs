//! The checker's own move graphs: one for pieces that all have the same offsets, or one for each kind of leaper.

use std::borrow::Cow;
use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Digraph, Graph};
use fewest_model::plain::{Driving, Position, World};
use fewest_model::puzzle::{Finite, FiniteBoard, Grid, Label, Lane, Piece, features, renumber};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{scope, times};

/// The cells that are one edge, or one offset of the first rule, from `cell`.
pub(super) fn beside(puzzle: &Finite, cell: u32) -> impl Iterator<Item = u32> {
    let (edges, grid) = match &puzzle.board {
        FiniteBoard::Network(network) => (network.graph.adjacent(cell), None),
        FiniteBoard::Grid(grid) => (&[][..], Some(grid)),
    };
    let motions = puzzle.setting.rules[0].motions().iter();
    edges.iter().copied().chain(motions.filter_map(move |motion| grid?.shift(cell, motion.dx, motion.dy)))
}

/// Its vertices are indices into `cells`.
pub(super) struct MoveGraph<G = Graph> {
    pub(super) graph: G,
    pub(super) cells: Vec<u32>,
    pub(super) pieces: Vec<Piece<u32>>,
    _memory: Reservation,
}

/// What the arcs of a move graph add up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Cost,
    Moves,
    /// In thousandths.
    Time,
}

/// The moves of each label, with their costs.
pub(super) enum Lanes {
    /// All have these, there and back, at a cost of 1.
    Shared(Graph),
    /// Graphs, and for each label the index of its graph without a load and with one.
    ByLabel(Vec<Digraph>, Vec<[u32; 2]>),
}

/// One label's moves, forwards or backwards in time.
#[derive(Clone, Copy)]
pub(super) enum Steps<'a> {
    Shared(&'a Graph),
    Ahead(&'a Digraph),
    Behind(&'a Digraph),
}

impl<G> MoveGraph<G> {
    fn build(
        puzzle: &Finite,
        budget: &Budget,
        graph: impl FnOnce(&[u32], &[u32], &mut Reservation) -> Result<G, Stop>,
    ) -> Result<MoveGraph<G>, Stop> {
        let len = puzzle.board.cell_count();
        let mut memory = budget.reserve(8 * len + 4 * puzzle.board.slots() + size_of_val(&puzzle.pieces[..]))?;
        let cells = puzzle.board.cells().collect::<Vec<u32>>();
        let mut vertex_of = vec![0; puzzle.board.slots()];
        for (vertex, &cell) in (0..).zip(&cells) {
            vertex_of[cell as usize] = vertex;
        }
        let graph = graph(&cells, &vertex_of, &mut memory)?;
        let pieces = renumber(&puzzle.pieces, |&cell| Some(vertex_of[cell as usize])).expect("every cell has a vertex");
        Ok(MoveGraph { graph, cells, pieces, _memory: memory })
    }
}

impl MoveGraph {
    pub(super) fn new(puzzle: &Finite, budget: &Budget) -> Result<MoveGraph, Stop> {
        MoveGraph::build(puzzle, budget, |cells, vertex_of, memory| shared(puzzle, cells, vertex_of, memory, budget))
    }
}

impl MoveGraph<Lanes> {
    /// Every rule must be of leaps and rides alone. A piece that never moves is a wall to the others.
    ///
    /// A rider's graph has more vertices, after those of the cells. So has one with forbidden turns: its poses.
    pub(super) fn of_leapers(puzzle: &Finite, measure: Measure, budget: &Budget) -> Result<MoveGraph<Lanes>, Stop> {
        MoveGraph::build(puzzle, budget, |cells, vertex_of, memory| {
            if measure != Measure::Time && puzzle.features().are_within(features![..scope::ONE_GRAPH, Stops]) {
                return shared(puzzle, cells, vertex_of, memory, budget).map(Lanes::Shared);
            }
            let walls = &still_cells(puzzle);
            let stated = &puzzle.setting.labels;
            let puzzle = &*without_stops(puzzle);
            let roads = match puzzle.driving() {
                Some(driving) => Some((driving, usable_lanes(driving, walls, budget)?)),
                None => None,
            };
            let numbering = Numbering { cells, vertex_of };
            let mut graph_of = |label: u32, mover: &Label| {
                let rides = || puzzle.setting.rule(label).motions().iter().any(|motion| motion.gait.rides());
                Ok::<_, Stop>(if puzzle.setting.is_still(label) {
                    let poses = puzzle.board.table().map_or(cells.len(), |table| table.pose_count());
                    Digraph::from_arcs(poses, Vec::new())
                } else if let Some(grid) = puzzle.board.grid()
                    && rides()
                {
                    of_rider(puzzle, grid, label, numbering, walls, memory, budget)?
                } else if let Some((driving, usable)) = &roads {
                    of_vehicle(puzzle, *driving, mover, usable, measure, memory, budget)?
                } else {
                    of_leaper(puzzle, label, numbering, walls, measure, memory, budget)?
                })
            };
            let mut graphs = Vec::new();
            let mut known = FxHashMap::default();
            let mut numbers = vec![[u32::MAX; 2]; stated.len()];
            for (number, label) in puzzle.setting.labels.iter().enumerate() {
                for is_loaded in stated[number].loads() {
                    let mover = Label { is_loaded, ..label.clone() };
                    let speed = (measure == Measure::Time).then_some(mover.speed);
                    let index = *known.entry((mover.mobility(), speed)).or_insert(graphs.len());
                    if index == graphs.len() {
                        graphs.push(graph_of(number as u32, &mover)?);
                    }
                    numbers[number][usize::from(is_loaded)] = index as u32;
                }
            }
            Ok(Lanes::ByLabel(graphs, numbers))
        })
    }
}

/// The puzzle whose pieces have the moves that these have before their last stop, when an exit is a cell like any other.
///
/// To let a piece go on from its exit after that too only adds moves, and shortens no way to that exit.
fn without_stops(puzzle: &Finite) -> Cow<'_, Finite> {
    if !puzzle.setting.has_stops() {
        return Cow::Borrowed(puzzle);
    }
    let mut plain = puzzle.clone();
    for label in Arc::make_mut(&mut plain.setting).labels.iter_mut().filter(|label| label.stops.is_some()) {
        label.stops = None;
        label.exit = None;
    }
    Cow::Owned(plain)
}

/// Each vertex's cell, and each cell's vertex.
#[derive(Clone, Copy)]
struct Numbering<'a> {
    cells: &'a [u32],
    vertex_of: &'a [u32],
}

impl Measure {
    pub(super) fn of(self, puzzle: &Finite, label: &Label, lane: &Lane) -> u64 {
        match self {
            Measure::Time => times::along(puzzle, lane, label.speed),
            Measure::Cost if puzzle.setting.count.adds_lengths() => lane.cost,
            Measure::Cost | Measure::Moves => 1,
        }
    }

    /// The same on a board without a table of lanes.
    fn between(self, puzzle: &Finite, label: &Label, from: u32, to: u32) -> u64 {
        match self {
            Measure::Time => times::over(puzzle, puzzle.board.cost(from, to), label.speed),
            Measure::Cost if puzzle.setting.count.adds_lengths() => puzzle.board.cost(from, to),
            Measure::Cost | Measure::Moves => 1,
        }
    }
}

/// The cells on which a piece stands for ever.
pub(super) fn still_cells(puzzle: &Finite) -> FxHashSet<u32> {
    let stays = |piece: &&Piece<u32>| {
        puzzle.setting.is_still(piece.label)
            && !puzzle.setting.labels[piece.label as usize].is_gone_at_once(piece.start)
    };
    puzzle.pieces.iter().filter(stays).map(|piece| piece.start).collect()
}

/// For each lane, whether the pieces on `walls` leave it open.
pub(super) fn usable_lanes(driving: Driving<'_>, walls: &FxHashSet<u32>, budget: &Budget) -> Result<Vec<bool>, Stop> {
    let mut ticker = budget.ticker();
    let is_usable = |lane: &Lane| {
        ticker.spend(1 + walls.len())?;
        Ok(!walls.iter().any(|&cell| lane.ends().contains(&cell) || driving.shuts(lane, cell)))
    };
    driving.table.all().iter().map(is_usable).collect()
}

/// The lanes that a piece of this label may take from a pose when it is alone, each with the pose that it leads to.
pub(super) fn drives<'a>(
    driving: Driving<'a>,
    label: &'a Label,
    is_loaded: bool,
    pose: u32,
) -> impl Iterator<Item = (u32, u32)> + 'a {
    let (cell, came_from) = driving.table.of_pose(pose);
    driving.table.leaving(cell).filter_map(move |number| {
        let lane = driving.table.get(number);
        let is_open = lane.ends().iter().all(|&end| label.may_enter(end)) && label.ban(lane, is_loaded).is_none();
        let is_forbidden = came_from.is_some_and(|from| driving.is_forbidden_turn(label.vehicle, from, lane));
        (is_open && !is_forbidden).then(|| (number, driving.table.pose(lane.to, Some(cell))))
    })
}

fn shared(
    puzzle: &Finite,
    cells: &[u32],
    vertex_of: &[u32],
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Graph, Stop> {
    let mut graph = Graph::with_capacity(cells.len(), 0);
    for chunk in cells.chunks(4096) {
        budget.check()?;
        memory.grow(8 * chunk.iter().map(|&cell| beside(puzzle, cell).count()).sum::<usize>())?;
        for &cell in chunk {
            graph.push_vertex(beside(puzzle, cell).map(|next| vertex_of[next as usize]));
        }
    }
    Ok(graph)
}

/// A vehicle's moves between poses, along the lanes that are `usable`.
fn of_vehicle(
    puzzle: &Finite,
    driving: Driving<'_>,
    label: &Label,
    usable: &[bool],
    measure: Measure,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Digraph, Stop> {
    let poses = driving.table.pose_count();
    memory.grow(Digraph::BYTES_PER_ARC * (driving.table.all().len() + poses))?;
    budget.check()?;
    let arcs = (0..poses as u32).flat_map(|pose| {
        let open = drives(driving, label, label.is_loaded, pose).filter(|&(number, _)| usable[number as usize]);
        open.map(move |(number, next)| (pose, next, measure.of(puzzle, label, driving.table.get(number))))
    });
    Ok(Digraph::from_arcs(poses, arcs.collect()))
}

/// The plain rules give a leaper's moves, wherever the others stand.
fn of_leaper(
    puzzle: &Finite,
    label: u32,
    Numbering { cells, vertex_of }: Numbering<'_>,
    walls: &FxHashSet<u32>,
    measure: Measure,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Digraph, Stop> {
    let label = &puzzle.setting.labels[label as usize];
    let piece = label.pieces.start;
    let mut position = Position::start(puzzle);
    let mut arcs = Vec::new();
    let mut ticker = budget.ticker();
    for &from in cells.iter().filter(|&&cell| label.may_enter(cell)) {
        let known = arcs.len();
        position.put(puzzle, piece, from);
        puzzle.reach(&position, piece, |to| {
            let cost = measure.between(puzzle, label, from, to);
            if !walls.contains(&from) && !walls.contains(&to) {
                arcs.push((vertex_of[from as usize], vertex_of[to as usize], cost));
            }
        });
        ticker.spend(1 + arcs.len() - known)?;
        memory.grow(8 + Digraph::BYTES_PER_ARC * (arcs.len() - known))?;
    }
    Ok(Digraph::from_arcs(cells.len(), arcs))
}

/// A rider's moves on an empty board. Each cell has one more vertex for each motion: the piece as it rides over it.
///
/// Setting out costs 1, and riding on or stopping costs nothing.
fn of_rider(
    puzzle: &Finite,
    grid: &Grid,
    label: u32,
    Numbering { cells, vertex_of }: Numbering<'_>,
    walls: &FxHashSet<u32>,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Digraph, Stop> {
    let motions = puzzle.setting.rule(label).motions();
    let label = &puzzle.setting.labels[label as usize];
    let len = cells.len().saturating_mul(1 + motions.len());
    u32::try_from(len.saturating_mul(3)).map_err(|_| Stop::Memory)?;
    memory.grow(len * (32 + 3 * Digraph::BYTES_PER_ARC))?;
    let mut arcs = Vec::new();
    let mut ticker = budget.ticker();
    for (layer, motion) in (1..).map(|number| number * cells.len() as u32).zip(motions) {
        for (from, &cell) in (0..).zip(cells).filter(|&(_, &cell)| label.may_enter(cell)) {
            ticker.tick()?;
            let Some(to) = puzzle.shift(grid, label, cell, motion.dx, motion.dy) else { continue };
            if walls.contains(&to) {
                continue;
            }
            let to = vertex_of[to as usize];
            arcs.extend([(from, layer + to, 1), (layer + to, to, 0)]);
            if motion.gait.rides() {
                arcs.push((layer + from, layer + to, 0));
            }
        }
    }
    Ok(Digraph::from_arcs(len, arcs))
}

impl Lanes {
    /// Equal for labels that have the same moves.
    pub(super) fn number(&self, label: u32, is_loaded: bool) -> u32 {
        match self {
            Lanes::Shared(_) => 0,
            Lanes::ByLabel(_, numbers) => numbers[label as usize][usize::from(is_loaded)],
        }
    }

    /// The load must be one that the label has at some time.
    pub(super) fn ahead(&self, label: u32, is_loaded: bool) -> Steps<'_> {
        match self {
            Lanes::Shared(graph) => Steps::Shared(graph),
            Lanes::ByLabel(graphs, _) => Steps::Ahead(&graphs[self.number(label, is_loaded) as usize]),
        }
    }
}

impl<'a> Steps<'a> {
    pub(super) fn reversed(self) -> Steps<'a> {
        match self {
            Steps::Shared(_) => self,
            Steps::Ahead(graph) => Steps::Behind(graph),
            Steps::Behind(graph) => Steps::Ahead(graph),
        }
    }

    pub(super) fn len(self) -> usize {
        match self {
            Steps::Shared(graph) => graph.len(),
            Steps::Ahead(graph) | Steps::Behind(graph) => graph.len(),
        }
    }

    /// Where each step from the vertex leads, and what it costs.
    #[inline]
    pub(super) fn from(self, vertex: u32) -> impl Iterator<Item = (u32, i64)> {
        let (ends, costs) = match self {
            Steps::Shared(graph) => (graph.adjacent(vertex), &[][..]),
            Steps::Ahead(graph) => graph.successors(vertex),
            Steps::Behind(graph) => graph.predecessors(vertex),
        };
        ends.iter().enumerate().map(move |(index, &end)| (end, costs.get(index).map_or(1, |&cost| cost as i64)))
    }
}
