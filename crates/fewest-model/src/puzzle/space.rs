//! Boards without walls, and their cells, whose coordinates may be of any size.

use fewest_base::int::Int;
use fewest_base::words::brief;

use super::Cell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Space {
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
pub struct Point {
    pub x: Int,
    pub y: Int,
}

impl Point {
    #[inline]
    pub fn new(x: impl Into<Int>, y: impl Into<Int>) -> Point {
        Point { x: x.into(), y: y.into() }
    }

    #[inline]
    pub fn plus(&self, offset: &Point) -> Point {
        Point { x: &self.x + &offset.x, y: &self.y + &offset.y }
    }

    #[inline]
    pub fn minus(&self, other: &Point) -> Point {
        Point { x: &self.x - &other.x, y: &self.y - &other.y }
    }

    #[inline]
    pub fn times(&self, factor: &Int) -> Point {
        Point { x: &self.x * factor, y: &self.y * factor }
    }

    /// The n for which this is n times `unit`, which is not zero.
    pub fn multiple_of(&self, unit: &Point) -> Option<Int> {
        let times = if unit.x == 0 { self.y.div_exact(&unit.y) } else { self.x.div_exact(&unit.x) }?;
        (unit.times(&times) == *self).then_some(times)
    }

    pub fn heap_bytes(&self) -> usize {
        self.x.heap_bytes() + self.y.heap_bytes()
    }
}

impl Space {
    #[inline]
    pub fn contains(&self, point: &Point) -> bool {
        match self {
            Space::Rectangle { width, height } => point.x >= 0 && point.y >= 0 && point.x < *width && point.y < *height,
            Space::Line => point.y == 0,
            Space::Plane => true,
        }
    }

    /// The point as answers write it.
    pub fn name(&self, point: &Point) -> Cell {
        match self {
            Space::Line => Cell::Integer(point.x.clone()),
            _ => Cell::Point(point.x.clone(), point.y.clone()),
        }
    }

    /// The cell's point, or why it is no cell of this board, as a sentence about it.
    pub fn find(&self, cell: &Cell) -> Result<Point, String> {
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
