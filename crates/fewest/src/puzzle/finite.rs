//! A puzzle on a board whose cells are numbered.

use std::sync::Arc;

use super::{Cell, Grid, Network, Piece, Setting, Space};
use crate::words::{brief, quoted, suggestion};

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
            FiniteBoard::Network(network) => network.find(cell).ok_or_else(|| {
                let name = cell.to_string();
                let near = suggestion(&name, network.names.iter().map(|name| &**name));
                format!("{} is no cell of the graph{near}", quoted(&name))
            }),
        }
    }
}
