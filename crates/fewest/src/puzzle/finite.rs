//! A puzzle on a board whose cells are numbered.

use std::sync::Arc;

use super::{Cell, Count, Grid, Label, Network, Piece, Setting, Space, Step};
use crate::words::brief;

#[derive(Clone, Debug)]
pub(crate) struct Finite {
    pub(crate) setting: Arc<Setting>,
    pub(crate) board: FiniteBoard,
    /// In order of label: see [`Label::pieces`](super::Label::pieces).
    pub(crate) pieces: Vec<Piece<u32>>,
}

#[derive(Clone, Debug)]
pub(crate) enum FiniteBoard {
    Grid(Grid),
    Network(Network),
}

impl Finite {
    #[inline]
    pub(crate) fn label_of(&self, piece: usize) -> &Label {
        &self.setting.labels[self.pieces[piece].label as usize]
    }

    /// Whether a fifth of the cells or fewer are empty, so that pieces can hardly be routed one by one.
    ///
    /// Pieces that are all alike never are: they need only a flow.
    pub(crate) fn is_crowded(&self) -> bool {
        let (cells, pieces) = (self.board.cell_count(), self.pieces.len());
        5 * (cells - pieces) <= cells && self.setting.labels.len() > 1
    }

    /// What a legal plan costs.
    pub(crate) fn cost_of(&self, steps: &[Step]) -> u128 {
        match self.setting.count {
            Count::Moves => steps.len() as u128,
            // A move continues a run exactly when it starts where the last one ended.
            Count::Runs => steps.chunk_by(|last, next| last.to == next.from).count() as u128,
            Count::Length => steps.iter().map(|step| u128::from(self.board.length(step.from, step.to))).sum(),
        }
    }
}

impl FiniteBoard {
    /// Every cell's number is below this.
    pub(crate) fn slots(&self) -> usize {
        match self {
            FiniteBoard::Grid(grid) => grid.slots(),
            FiniteBoard::Network(network) => network.graph.len(),
        }
    }

    pub(crate) fn cell_count(&self) -> usize {
        match self {
            FiniteBoard::Grid(grid) => grid.cell_count(),
            FiniteBoard::Network(network) => network.graph.len(),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, cell: u32) -> bool {
        match self {
            FiniteBoard::Grid(grid) => (cell as usize) < grid.slots() && grid.contains(cell),
            FiniteBoard::Network(network) => (cell as usize) < network.graph.len(),
        }
    }

    /// Whether lengths and times are in thousandths.
    pub(crate) fn has_lengths(&self) -> bool {
        matches!(self, FiniteBoard::Network(network) if network.has_lengths)
    }

    /// The length of the lane between two cells, which is how long a move along it lasts. It is 1 where none is given.
    #[inline]
    pub(crate) fn length(&self, from: u32, to: u32) -> u64 {
        match self {
            FiniteBoard::Grid(_) => 1,
            FiniteBoard::Network(network) => {
                network.lanes.as_ref().and_then(|lanes| lanes.length(from, to)).unwrap_or(1)
            }
        }
    }

    /// All cells in rising order, which on a grid is reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = u32> {
        (0..self.slots() as u32).filter(|&cell| self.contains(cell))
    }

    /// The cell as answers write it.
    pub(crate) fn name(&self, cell: u32) -> Cell {
        match self {
            FiniteBoard::Grid(grid) => grid.coordinates(cell).into(),
            FiniteBoard::Network(network) => Cell::Name(network.names[cell as usize].clone()),
        }
    }

    /// The cell's number, or why it is no cell of this board, as a sentence about it.
    pub(crate) fn find(&self, cell: &Cell) -> Result<u32, String> {
        match self {
            FiniteBoard::Grid(grid) => {
                let point = Space::Rectangle { width: grid.width().into(), height: grid.height().into() }.find(cell)?;
                let found = point.x.to_i64().zip(point.y.to_i64()).and_then(|(x, y)| grid.cell_at(x, y));
                found.ok_or_else(|| format!("{} is a wall", brief(&cell.to_string())))
            }
            FiniteBoard::Network(network) => network.find(cell).ok_or_else(|| network.lacks(cell)),
        }
    }
}
