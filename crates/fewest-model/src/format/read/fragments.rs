//! Stops and places that come by themselves, as JSON, for a puzzle that is already built.

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::placement::{cell_nodes, read_cell, read_place};
use super::tree::{Value, from_json};
use super::trips::read_stop;
use crate::puzzle::{FiniteBoard, Layout, Place, Puzzle, TripStop};

impl Puzzle {
    /// Reads one label's `stops` from JSON, as this puzzle's file would have them. Their cells are not looked up.
    pub fn read_stops(&self, json: &str) -> Result<Vec<TripStop>, Error> {
        let (root, _memory) = from_json(json, &Budget::unlimited())?;
        let has_pairs = !self.is_on_graph();
        cell_nodes(&root, has_pairs).iter().map(|stop| read_stop(stop, has_pairs)).collect()
    }

    /// Reads a cell, or a lane as a list of two cells, from JSON. On a grid, two numbers are one cell.
    pub fn read_place(&self, json: &str) -> Result<Place, Error> {
        let (root, _memory) = from_json(json, &Budget::unlimited())?;
        match (cell_nodes(&root, true), &root.value) {
            _ if self.is_on_graph() => read_place(&root),
            ([one, other], Value::List(_)) => Ok(Place::Lane([read_cell(one)?, read_cell(other)?])),
            _ => read_cell(&root).map(Place::Cell),
        }
    }

    fn is_on_graph(&self) -> bool {
        matches!(&self.0, Layout::Finite(finite) if matches!(finite.board, FiniteBoard::Network(_)))
    }
}
