//! A cell as files and answers write it.

use std::fmt;
use std::sync::Arc;

use fewest_base::int::Int;
use fewest_base::words::printable;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

/// A cell of any board. Convert from `(x, y)`, an integer or a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// Column, then row, from 0 at the top left of a grid or the plane.
    Point(Int, Int),
    /// A cell of the line.
    Integer(Int),
    /// A cell of a graph, or a square such as `e4` on a bounded grid.
    Name(Arc<str>),
}

/// A part of a graph that a zone holds, or that a piece keeps out of. Convert from a name or an integer for a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
pub enum Place {
    /// A cell, or all those of a station.
    Cell(Cell),
    /// The lanes between two cells, both ways.
    Lane([Cell; 2]),
}

impl Place {
    /// The lanes between two cells, both ways.
    pub fn lane(one: impl Into<Cell>, other: impl Into<Cell>) -> Place {
        Place::Lane([one.into(), other.into()])
    }
}

impl<C: Into<Cell>> From<C> for Place {
    fn from(cell: C) -> Place {
        Place::Cell(cell.into())
    }
}

impl Cell {
    /// The column and the row on a grid of this height, whether or not they lie on it.
    pub fn on_grid(&self, height: &Int) -> Option<(Int, Int)> {
        match self {
            Cell::Point(x, y) => Some((x.clone(), y.clone())),
            Cell::Integer(_) => None,
            Cell::Name(square) => {
                let square = square.trim();
                let (file, rank) = square.split_at(square.find(|c: char| !c.is_ascii_alphabetic())?);
                let well_formed = (1..=3).contains(&file.len()) && rank.bytes().all(|byte| byte.is_ascii_digit());
                let rank: Int = well_formed.then(|| rank.parse().ok())??;
                // Files go on after z as spreadsheets' columns do: aa, ab, ...
                let letters = file.bytes().map(|letter| i64::from(letter.to_ascii_lowercase() - b'a') + 1);
                Some(((letters.fold(0, |file, letter| file * 26 + letter) - 1).into(), height - rank))
            }
        }
    }
}

impl<X: Into<Int>, Y: Into<Int>> From<(X, Y)> for Cell {
    fn from((x, y): (X, Y)) -> Cell {
        Cell::Point(x.into(), y.into())
    }
}

macro_rules! from_integer {
    ($($type:ty),*) => {$(
        impl From<$type> for Cell {
            fn from(value: $type) -> Cell {
                Cell::Integer(value.into())
            }
        }
    )*};
}

from_integer!(i32, u32, i64, u64, usize, Int);

impl From<&str> for Cell {
    fn from(name: &str) -> Cell {
        Cell::Name(name.into())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Point(x, y) => write!(f, "[{x}, {y}]"),
            Cell::Integer(value) => write!(f, "{value}"),
            Cell::Name(name) => f.write_str(&printable(name)),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Cell::Point(x, y) => (x, y).serialize(serializer),
            Cell::Integer(value) => value.serialize(serializer),
            Cell::Name(name) => serializer.serialize_str(name),
        }
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cell, D::Error> {
        struct AnyCell;
        impl<'de> Visitor<'de> for AnyCell {
            type Value = Cell;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a cell: [x, y], an integer or a name")
            }
            fn visit_i64<E>(self, value: i64) -> Result<Cell, E> {
                Ok(value.into())
            }
            fn visit_u64<E>(self, value: u64) -> Result<Cell, E> {
                Ok(value.into())
            }
            fn visit_str<E>(self, name: &str) -> Result<Cell, E> {
                Ok(name.into())
            }
            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Cell, A::Error> {
                match (items.next_element()?, items.next_element()?, items.next_element::<IgnoredAny>()?) {
                    (Some(x), Some(y), None) => Ok(Cell::Point(x, y)),
                    _ => Err(de::Error::custom("a cell has two coordinates, [x, y]")),
                }
            }
        }
        deserializer.deserialize_any(AnyCell)
    }
}
