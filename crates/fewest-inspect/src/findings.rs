//! The parts of an inspection. JSON has them under the same names.

use std::sync::Arc;

use fewest_model::puzzle::Cell;
use serde::Serialize;

use super::json::{optional_units, units};

/// How large a board is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BoardSize {
    /// The number of cells.
    pub cells: usize,
    /// The number of lanes. Those along one track count once, whichever way they go. On a grid they join neighbours.
    pub lanes: usize,
    /// How many of them go one way only.
    pub one_way: usize,
    /// Their lengths together, in thousandths, if they have lengths.
    #[serde(serialize_with = "optional_units")]
    pub length: Option<u128>,
    /// The width and the height: a grid's columns and rows, or the extent of a graph's places in their own unit.
    pub extent: Option<[f64; 2]>,
    /// The number of levels, which is 1 where cells name none.
    pub levels: usize,
}

/// A cell with one neighbour, whichever way the lanes between them go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DeadEnd {
    /// The cell.
    pub cell: Cell,
    /// The number of cells in the aisle that ends there, itself included.
    pub depth: usize,
    /// The cell at which that aisle branches off. `None` if it has a dead end on both sides.
    pub junction: Option<Cell>,
}

/// Where one kind of vehicle can go when it has the board to itself, but for pieces that never move.
///
/// The *main part* is the largest set of cells among which it can go on driving from each to every other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// The labels of this kind in a puzzle. It is empty on a bare board, and for a piece that only steps where the
    /// puzzle's own pieces jump, glide or are blocks.
    pub labels: Vec<Arc<str>>,
    /// Its vehicle type, where the board has types.
    pub vehicle: Option<Arc<str>>,
    /// Whether it has a load, where some lane asks.
    pub loaded: Option<bool>,
    /// The number of cells in the main part.
    pub main: usize,
    /// The cells that it may never stand on, for its `keep_out` or for a piece that never moves.
    pub closed: Vec<Cell>,
    /// All other cells outside the main part, in connected groups.
    pub parts: Vec<BoardPart>,
    /// The lanes out of the main part, as `[from, to]`, after which no way leads back into it.
    pub no_return: Vec<[Cell; 2]>,
}

/// Connected cells outside the main part. They cannot be reached, or cannot be left, or neither.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BoardPart {
    /// The cells.
    pub cells: Vec<Cell>,
    /// Whether a way leads there from the main part.
    pub can_be_reached: bool,
    /// Whether a way leads from there to the main part. Where they can be reached, this is for a vehicle that drove in.
    pub can_be_left: bool,
}

/// Cells and lanes that hold one vehicle at a time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Zone {
    /// The cells.
    pub cells: Vec<Cell>,
    /// The two cells of each lane.
    pub lanes: Vec<[Cell; 2]>,
}

/// The lanes that run along one line between two cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Track {
    /// The cell that they leave.
    pub from: Cell,
    /// The cell that they enter.
    pub to: Cell,
    /// Whether a lane also leads back along the same line.
    pub two_way: bool,
    /// The ids of those that have one.
    pub ids: Vec<Arc<str>>,
    /// The number of one of them.
    #[serde(skip)]
    pub(crate) number: u32,
}

/// Two cells on which two vehicles may not stand together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NearCells {
    /// The cells.
    pub cells: [Cell; 2],
    /// How far apart they are, in thousandths.
    #[serde(serialize_with = "units")]
    pub distance: u64,
}

/// A lane that nobody may take while a vehicle stands on a cell beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockedLane {
    /// The cell, which is no end of the lane.
    pub cell: Cell,
    /// The lane.
    pub lane: Track,
    /// How far the cell is from the lane's track, in thousandths.
    #[serde(serialize_with = "units")]
    pub distance: u64,
}

/// Two lanes that share no cell, and that two vehicles may not take at one time.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NearLanes {
    /// The lanes.
    pub lanes: [Track; 2],
    /// How near their tracks come, in thousandths. It is 0 where they cross.
    #[serde(serialize_with = "units")]
    pub distance: u64,
    /// The point midway between them, where they are nearest.
    pub at: [f64; 2],
}
