//! A puzzle on a board without walls, whose coordinates may be of any size.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cell, Finite, FiniteBoard, Grid, Piece, Setting, Target, piece};
use crate::int::Int;
use crate::words::brief;

/// Rectangles of up to this many cells are laid out as grids for the solvers of finite boards.
const MOST_LAID_OUT: u64 = 1 << 26;

#[derive(Clone, Debug)]
pub(crate) struct Open {
    pub(crate) setting: Arc<Setting>,
    pub(crate) space: Space,
    /// In order of label: see [`Label::pieces`](super::Label::pieces).
    pub(crate) pieces: SmallVec<[Piece<Point>; 1]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Rectangle {
        width: Int,
        height: Int,
    },
    /// The points with y = 0.
    Line,
    Plane,
}

/// A cell of an open board, or an offset between two.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub(crate) x: Int,
    pub(crate) y: Int,
}

impl Point {
    #[inline]
    pub(crate) fn new(x: impl Into<Int>, y: impl Into<Int>) -> Point {
        Point { x: x.into(), y: y.into() }
    }

    #[inline]
    pub(crate) fn plus(&self, offset: &Point) -> Point {
        Point { x: &self.x + &offset.x, y: &self.y + &offset.y }
    }

    #[inline]
    pub(crate) fn minus(&self, other: &Point) -> Point {
        Point { x: &self.x - &other.x, y: &self.y - &other.y }
    }

    #[inline]
    pub(crate) fn times(&self, factor: &Int) -> Point {
        Point { x: &self.x * factor, y: &self.y * factor }
    }

    /// The n for which this is n times `unit`, which is not zero.
    pub(crate) fn multiple_of(&self, unit: &Point) -> Option<Int> {
        let times = if unit.x == 0 { self.y.div_exact(&unit.y) } else { self.x.div_exact(&unit.x) }?;
        (unit.times(&times) == *self).then_some(times)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.x.heap_bytes() + self.y.heap_bytes()
    }
}

impl Space {
    #[inline]
    pub(crate) fn contains(&self, point: &Point) -> bool {
        match self {
            Space::Rectangle { width, height } => point.x >= 0 && point.y >= 0 && point.x < *width && point.y < *height,
            Space::Line => point.y == 0,
            Space::Plane => true,
        }
    }

    /// The point as answers write it.
    pub(crate) fn name(&self, point: &Point) -> Cell {
        match self {
            Space::Line => Cell::Integer(point.x.clone()),
            _ => Cell::Point(point.x.clone(), point.y.clone()),
        }
    }

    /// The cell's point, or why it is no cell of this board, as a sentence about it.
    pub(crate) fn find(&self, cell: &Cell) -> Result<Point, String> {
        let shown = || brief(&cell.to_string());
        match (self, cell) {
            (Space::Line, Cell::Integer(x)) => Ok(Point::new(x.clone(), 0)),
            (Space::Line, Cell::Name(digits)) => {
                digits.trim().parse::<Int>().map(|x| Point::new(x, 0)).map_err(|error| error.message().to_owned())
            }
            (Space::Line, _) => Err(format!("{} is no cell of the line, where a cell is an integer", shown())),
            (Space::Plane, Cell::Point(x, y)) => Ok(Point::new(x.clone(), y.clone())),
            (Space::Plane, _) => Err(format!("{} is no cell of the plane, where a cell is [x, y]", shown())),
            (Space::Rectangle { width, height }, _) => match cell.on_grid(height).map(|(x, y)| Point { x, y }) {
                Some(point) if self.contains(&point) => Ok(point),
                Some(_) => {
                    let size = brief(&format!("{width}x{height}"));
                    let from_zero =
                        if matches!(cell, Cell::Point(..)) { ", where [x, y] counts from [0, 0]" } else { "" };
                    Err(format!("{} is off the {size} board{from_zero}", shown()))
                }
                None => Err(format!("{} is no cell of a grid, where a cell is [x, y] or a square such as e4", shown())),
            },
        }
    }
}

impl Open {
    /// Gives the only piece another start and goal, which must be on the board.
    #[inline]
    pub(crate) fn set_lone_ends(&mut self, start: Point, goal: Point) {
        assert!(self.pieces.len() == 1 && self.space.contains(&start) && self.space.contains(&goal));
        self.pieces[0] = Piece { label: 0, start, goal: Target::At(goal) };
    }

    /// The number of cells, if the board is a rectangle that is small enough to lay out.
    pub(crate) fn cells_to_lay_out(&self) -> Option<u64> {
        let Space::Rectangle { width, height } = &self.space else { return None };
        (width * height).to_u64().filter(|&cells| cells <= MOST_LAID_OUT)
    }

    /// The same puzzle on a grid, if the board is a rectangle that is small enough.
    pub(crate) fn laid_out(&self) -> Option<Finite> {
        let Space::Rectangle { width, height } = &self.space else { return None };
        self.cells_to_lay_out()?;
        self.cropped(&Point::new(0, 0), width.to_u64()? as usize, height.to_u64()? as usize)
    }

    /// The same puzzle on the part of the board that has its top left at `corner`, if that holds every start and goal.
    pub(crate) fn cropped(&self, corner: &Point, width: usize, height: usize) -> Option<Finite> {
        let grid = Grid::from_fn(width, height, |_, _| true);
        let pieces = piece::renumber(&self.pieces, |point| {
            let Point { x, y } = point.minus(corner);
            grid.cell_at(x.to_i64()?, y.to_i64()?)
        })?;
        Some(Finite { setting: self.setting.clone(), board: FiniteBoard::Grid(grid), pieces })
    }
}
