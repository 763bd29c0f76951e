//! A board of any kind, before pieces are put on it.

use fewest_base::error::Error;
use fewest_base::int::Int;

use super::grid::MOST_CELLS;
use super::network::Numbering;
use super::{FiniteBoard, Grid, Network, Space};

/// The cells that pieces stand on.
#[derive(Clone, Debug)]
pub struct Board(pub Shape);

#[derive(Clone, Debug)]
pub enum Shape {
    Finite(FiniteBoard),
    Open(Space),
}

impl Board {
    /// A rectangle without walls, of any size. Fails if a side is below 1.
    pub fn rectangle(width: impl Into<Int>, height: impl Into<Int>) -> Result<Board, Error> {
        let (width, height) = (width.into(), height.into());
        if width < 1 || height < 1 {
            return Err(Error::new("a board needs at least one column and one row"));
        }
        Ok(Board(Shape::Open(Space::Rectangle { width, height })))
    }

    /// The endless line of integers.
    pub fn line() -> Board {
        Board(Shape::Open(Space::Line))
    }

    /// The endless plane.
    pub fn plane() -> Board {
        Board(Shape::Open(Space::Plane))
    }

    /// A rectangle with a wall wherever `is_cell(x, y)` is false. Fails if it is empty or too large.
    pub fn grid(width: usize, height: usize, is_cell: impl FnMut(usize, usize) -> bool) -> Result<Board, Error> {
        Board::check_size(width, height)?;
        Ok(Grid::from_fn(width, height, is_cell).into())
    }

    /// An undirected graph. Its cells are the ends of `edges`, and `cells`, which may name isolated ones.
    ///
    /// [`Lanes`](crate::puzzle::Lanes) builds one with directions or lengths.
    pub fn graph<N: AsRef<str>>(edges: impl IntoIterator<Item = (N, N)>, cells: impl IntoIterator<Item = N>) -> Board {
        let mut names = Numbering::default();
        for cell in cells {
            names.number(cell.as_ref());
        }
        let edges = edges.into_iter().map(|(a, b)| (names.number(a.as_ref()), names.number(b.as_ref()))).collect();
        Board(Shape::Finite(FiniteBoard::Network(Box::new(Network::new(names, edges)))))
    }

    /// The same board with numbered cells. `what` is the key that needs them.
    pub fn bounded(self, what: &str) -> Result<Board, Error> {
        match &self.0 {
            Shape::Finite(_) => Ok(self),
            Shape::Open(Space::Rectangle { width, height }) => {
                let side =
                    |length: &Int| length.to_u64().and_then(|length| length.try_into().ok()).unwrap_or(usize::MAX);
                Board::grid(side(width), side(height), |_, _| true)
            }
            Shape::Open(Space::Line | Space::Plane) => {
                Err(Error::new(format!("{what} needs a bounded board, not the line or the plane")))
            }
        }
    }

    /// Refuses a grid with walls that is empty or too large, before anything is allocated for it.
    pub fn check_size(width: usize, height: usize) -> Result<(), Error> {
        if Grid::fits(width, height) {
            return Ok(());
        }
        Err(Error::new(format!("a board with walls has 1 to {MOST_CELLS} cells, and this one is {width}x{height}")))
    }
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Board {
        Board(Shape::Finite(FiniteBoard::Grid(grid)))
    }
}
