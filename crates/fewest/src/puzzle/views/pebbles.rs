//! Pieces that share one symmetric union of leaps, seen as pebbles on that rule's move graph.

use crate::budget::{Budget, Reservation, Stop};
use crate::graph::{Adjacency, Graph};
use crate::puzzle::{Count, Features, Finite, FiniteBoard, Grid, Motion, Named, Piece, Setting, Step, features, piece};

/// A puzzle in which any piece may move along any edge to an empty cell, at any time.
#[derive(Clone, Copy)]
pub(crate) struct Pebbles<'a> {
    pub(crate) puzzle: &'a Finite,
    /// Its vertices are the board's cells.
    pub(crate) graph: MoveGraph<'a>,
}

/// Match on this once, outside the loops, to get code that is tuned to each kind.
#[derive(Clone, Copy)]
pub(crate) enum MoveGraph<'a> {
    Steps(Steps<'a>),
    Leaps(Leaps<'a>),
    Edges(&'a Graph),
}

/// A grid with four neighbours, never expanded into lists.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a>(pub(crate) &'a Grid);

/// A grid with any symmetric leaps, never expanded into lists.
#[derive(Clone, Copy)]
pub(crate) struct Leaps<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) motions: &'a [Motion],
}

/// The move graph as lists, on vertices numbered from 0 in the order of [`FiniteBoard::cells`].
pub(crate) struct Compact {
    pub(crate) graph: Graph,
    /// The board's cell for each vertex.
    pub(crate) cells: Vec<u32>,
    /// The puzzle's pieces, in the same order, on vertices.
    pub(crate) pieces: Vec<Piece<u32>>,
    _memory: Reservation,
}

impl Finite {
    /// The puzzle as pebbles, if it is that. Either count is allowed.
    pub(crate) fn pebbles(&self) -> Option<Pebbles<'_>> {
        if !self.features().are_within(Pebbles::TAKES) {
            return None;
        }
        let rule = &self.setting.rules[0];
        let graph = match &self.board {
            FiniteBoard::Network(network) => MoveGraph::Edges(&network.graph),
            FiniteBoard::Grid(grid) if rule.name() == Some(Named::Step) => MoveGraph::Steps(Steps(grid)),
            FiniteBoard::Grid(grid) => MoveGraph::Leaps(Leaps { grid, motions: rule.motions() }),
        };
        Some(Pebbles { puzzle: self, graph })
    }

    /// The puzzle with leaps for its rides, counted in runs, if that makes pebbles of its pieces.
    ///
    /// A ride is a row of leaps through empty cells, and a leap is a short ride. So both puzzles reach the same positions.
    pub(crate) fn stepwise(&self) -> Option<Finite> {
        let rule = self.setting.rules.first()?.stepwise();
        let is_shared = self.setting.rules.iter().all(|other| other.stepwise() == rule)
            && rule.features().are_within(Pebbles::TAKES);
        (is_shared && self.features().are_within(Pebbles::RIDERS)).then(|| {
            let mut setting = Setting { rules: vec![rule], count: Count::Runs, ..(*self.setting).clone() };
            setting.labels.iter_mut().for_each(|label| label.rule = 0);
            Finite { setting: setting.into(), ..self.clone() }
        })
    }
}

impl Pebbles<'_> {
    pub(crate) const TAKES: Features = features![Grid, Graph, Leaps, Runs, SharedLabels, Zones, FreePieces];
    /// What [`Finite::stepwise`] takes.
    pub(crate) const RIDERS: Features = features![..Pebbles::TAKES, Rides, Toward, MixedRules];
    /// Whether a fifth of the cells or fewer are empty, so that pieces can hardly be routed one by one.
    ///
    /// Pieces that are all alike never are: they need only a flow.
    pub(crate) fn is_crowded(&self) -> bool {
        let (cells, pieces) = (self.puzzle.board.cell_count(), self.puzzle.pieces.len());
        5 * (cells - pieces) <= cells && self.puzzle.setting.labels.len() > 1
    }

    pub(crate) fn compact(&self, budget: &Budget) -> Result<Compact, Stop> {
        match &self.graph {
            MoveGraph::Steps(steps) => self.expand(steps, budget),
            MoveGraph::Leaps(leaps) => self.expand(leaps, budget),
            MoveGraph::Edges(graph) => self.expand(*graph, budget),
        }
    }

    fn expand(&self, moves: &impl Adjacency, budget: &Budget) -> Result<Compact, Stop> {
        let len = self.puzzle.board.cell_count();
        let arcs = match self.graph {
            MoveGraph::Edges(graph) => graph.vertices().map(|vertex| graph.adjacent(vertex).len()).sum(),
            _ => len.saturating_mul(self.puzzle.setting.rules[0].motions().len()),
        };
        u32::try_from(arcs).map_err(|_| Stop::Memory)?;
        let memory = budget.reserve(4 * (2 * len + arcs) + size_of_val(self.puzzle.pieces.as_slice()))?;
        let _scratch = budget.reserve(4 * moves.slots())?;
        let mut ticker = budget.ticker();
        let mut cells = Vec::with_capacity(len);
        let mut vertex_of = vec![0; moves.slots()];
        for cell in moves.vertices() {
            ticker.tick()?;
            vertex_of[cell as usize] = cells.len() as u32;
            cells.push(cell);
        }
        let mut graph = Graph::with_capacity(len, arcs);
        for &cell in &cells {
            ticker.tick()?;
            graph.push_vertex(moves.neighbours(cell).map(|neighbour| vertex_of[neighbour as usize]));
        }
        let pieces = piece::renumber(&self.puzzle.pieces, |&cell| Some(vertex_of[cell as usize]));
        Ok(Compact { graph, cells, pieces: pieces.expect("every cell has a vertex"), _memory: memory })
    }
}

impl Compact {
    /// Turns moves between vertices into moves between the board's cells.
    pub(crate) fn on_board(&self, mut steps: Vec<Step>) -> Vec<Step> {
        for step in &mut steps {
            (step.from, step.to) = (self.cells[step.from as usize], self.cells[step.to as usize]);
        }
        steps
    }

    /// The same for legal moves whose labels are still to be filled in.
    pub(crate) fn labelled_on_board(&self, mut steps: Vec<Step>) -> Vec<Step> {
        let mut label_on = vec![0; self.graph.len()];
        self.pieces.iter().for_each(|piece| label_on[piece.start as usize] = piece.label);
        for step in &mut steps {
            step.label = label_on[step.from as usize];
            label_on[step.to as usize] = step.label;
        }
        self.on_board(steps)
    }
}

impl Adjacency for Steps<'_> {
    fn slots(&self) -> usize {
        self.0.slots()
    }

    #[inline]
    fn contains(&self, cell: u32) -> bool {
        self.0.contains(cell)
    }

    #[inline]
    fn neighbours(&self, cell: u32) -> impl Iterator<Item = u32> {
        let stride = self.0.stride();
        [cell - stride, cell - 1, cell + 1, cell + stride].into_iter().filter(|&next| self.0.contains(next))
    }
}

impl Adjacency for Leaps<'_> {
    fn slots(&self) -> usize {
        self.grid.slots()
    }

    #[inline]
    fn contains(&self, cell: u32) -> bool {
        self.grid.contains(cell)
    }

    #[inline]
    fn neighbours(&self, cell: u32) -> impl Iterator<Item = u32> {
        let (x, y) = self.grid.coordinates(cell);
        let land = move |motion: &Motion| {
            self.grid.cell_at(i64::from(x) + i64::from(motion.dx), i64::from(y) + i64::from(motion.dy))
        };
        self.motions.iter().filter_map(land)
    }
}
