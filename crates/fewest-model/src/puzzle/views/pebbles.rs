//! Pieces that share one symmetric union of leaps, seen as pebbles on that rule's move graph.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Graph};

use super::compact::{Compact, lists};
use crate::puzzle::{Count, Features, Finite, FiniteBoard, Grid, Motion, Named, Setting, features};

/// A puzzle in which any piece may move along any edge to an empty cell, at any time.
#[derive(Clone, Copy)]
pub struct Pebbles<'a> {
    pub puzzle: &'a Finite,
    /// Its vertices are the board's cells.
    pub graph: MoveGraph<'a>,
}

/// Match on this once, outside the loops, to get code that is tuned to each kind.
#[derive(Clone, Copy)]
pub enum MoveGraph<'a> {
    Steps(Steps<'a>),
    Leaps(Leaps<'a>),
    Edges(&'a Graph),
}

/// A grid with four neighbours, never expanded into lists.
#[derive(Clone, Copy)]
pub struct Steps<'a>(pub &'a Grid);

/// A grid with any symmetric leaps, never expanded into lists.
#[derive(Clone, Copy)]
pub struct Leaps<'a> {
    pub grid: &'a Grid,
    pub motions: &'a [Motion],
}

impl Finite {
    /// The puzzle as pebbles, if it is that. Either count is allowed.
    pub fn pebbles(&self) -> Option<Pebbles<'_>> {
        if !self.features().are_within(Pebbles::TAKES) {
            return None;
        }
        let rule = &self.setting.rules[0];
        let graph = match &self.board {
            FiniteBoard::Network(network) => MoveGraph::Edges(&network.graph),
            FiniteBoard::Grid(grid) if rule.name() == Some(Named::Step) && !grid.has_thin_walls() => {
                MoveGraph::Steps(Steps(grid))
            }
            FiniteBoard::Grid(grid) => MoveGraph::Leaps(Leaps { grid, motions: rule.motions() }),
        };
        Some(Pebbles { puzzle: self, graph })
    }

    /// The puzzle with leaps for its rides, counted in runs, if that makes pebbles of its pieces.
    ///
    /// A ride is a row of leaps through empty cells, and a leap is a short ride. So both puzzles reach the same positions.
    pub fn stepwise(&self) -> Option<Finite> {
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
    pub const TAKES: Features = features![Grid, Hex, Graph, Walls, Leaps, Runs, SharedLabels, Zones, FreePieces];
    /// What [`Finite::stepwise`] takes.
    pub const RIDERS: Features = features![..Pebbles::TAKES, Rides, Toward, MixedRules];
    pub fn compact(&self, budget: &Budget) -> Result<Compact, Stop> {
        match &self.graph {
            MoveGraph::Steps(steps) => self.expand(steps, budget),
            MoveGraph::Leaps(leaps) => self.expand(leaps, budget),
            MoveGraph::Edges(graph) => self.expand(*graph, budget),
        }
    }

    fn expand(&self, moves: &impl Adjacency, budget: &Budget) -> Result<Compact, Stop> {
        Compact::new(self.puzzle, budget, |cells, vertex_of, memory| {
            lists((cells, vertex_of), self.puzzle.most_leaps(0), |cell| moves.neighbours(cell), memory, budget)
        })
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
        self.motions
            .iter()
            .filter_map(land)
            .filter(move |&to| !self.grid.has_thin_walls() || !self.grid.is_parted(cell, to))
    }
}
