//! A board as it is saved.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::decimal;
use crate::graph::Lane;
use crate::int::Int;
use crate::puzzle::{Board, DECIMALS, FiniteBoard, Lanes};

#[derive(Serialize, Deserialize)]
pub(super) enum SavedBoard {
    Rectangle(Int, Int),
    Line,
    Plane,
    /// Rows of `.` and `#`.
    Grid(Vec<String>),
    Graph(Vec<Arc<str>>, Vec<(u32, u32)>),
    /// Coordinates are the bits of floats, which JSON would round.
    Lanes {
        names: Vec<Arc<str>>,
        arcs: Vec<Lane>,
        has_lengths: bool,
        xy: Vec<Option<[u64; 2]>>,
    },
}

impl SavedBoard {
    pub(super) fn of(board: &FiniteBoard) -> SavedBoard {
        match board {
            FiniteBoard::Grid(grid) => {
                let mark = |x, y| if grid.contains(grid.index(x, y)) { '.' } else { '#' };
                SavedBoard::Grid((0..grid.height()).map(|y| (0..grid.width()).map(|x| mark(x, y)).collect()).collect())
            }
            FiniteBoard::Network(network) if network.lanes.is_none() && network.xy.is_empty() => {
                SavedBoard::Graph(network.names.clone(), network.graph.edges().map(Into::into).collect())
            }
            FiniteBoard::Network(network) => {
                let leaving = |from| network.successors(from).iter().map(move |&to| (from, to, board.length(from, to)));
                SavedBoard::Lanes {
                    names: network.names.clone(),
                    arcs: board.cells().flat_map(leaving).collect(),
                    has_lengths: network.has_lengths,
                    xy: network.xy.iter().map(|place| place.map(|place| place.map(f64::to_bits))).collect(),
                }
            }
        }
    }

    pub(super) fn build(self) -> Option<Board> {
        match self {
            SavedBoard::Rectangle(width, height) => Board::rectangle(width, height).ok(),
            SavedBoard::Line => Some(Board::line()),
            SavedBoard::Plane => Some(Board::plane()),
            SavedBoard::Grid(rows) => {
                let width = rows.first()?.len();
                let is_even = rows.iter().all(|row| row.len() == width);
                is_even.then(|| Board::grid(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'.').ok())?
            }
            SavedBoard::Graph(names, edges) => {
                let named = |&(a, b): &(u32, u32)| names.get(a as usize).zip(names.get(b as usize));
                Some(Board::graph(edges.iter().map(named).collect::<Option<Vec<_>>>()?, &names))
            }
            SavedBoard::Lanes { names, arcs, has_lengths, xy } => {
                let mut lanes = Lanes::default();
                names.iter().for_each(|name| _ = lanes.cell(name));
                for (from, to, length) in arcs {
                    let length = has_lengths.then(|| decimal::written(&length.into(), DECIMALS));
                    lanes.add([names.get(from as usize)?, names.get(to as usize)?], length.as_deref(), false).ok()?;
                }
                for (name, place) in names.iter().zip(xy).filter_map(|(name, place)| Some((name, place?))) {
                    lanes.place(name, place.map(f64::from_bits), None);
                }
                lanes.build().ok()
            }
        }
    }
}
