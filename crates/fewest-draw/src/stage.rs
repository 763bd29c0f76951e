//! A board as it is drawn. Its cells are *places*: a graph's vertices, or `row * width + column`.

use std::ops::Range;
use std::sync::Arc;

use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_base::words::printable;
use fewest_model::puzzle::{Grid, Network};

/// The most columns or rows. Browsers place shapes with single precision, which blurs beyond this.
const LONGEST_SIDE: usize = 20_000;

#[derive(Clone, Debug)]
pub(super) enum Stage {
    Lattice(Lattice),
    Graph(Arc<Network>),
}

#[derive(Clone, Debug)]
pub(super) struct Lattice {
    /// The name of each column, or `None` where a fold stands for columns that are left out.
    pub(super) columns: Vec<Option<String>>,
    pub(super) rows: Vec<Option<String>>,
    pub(super) naming: Naming,
    pub(super) walls: Option<Grid>,
    /// Whether its cells are [hexagons](super::hex).
    pub(super) is_hex: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Naming {
    /// `e4`
    Squares,
    /// `[4, 4]`
    Points,
    /// `4`
    Line,
}

impl Lattice {
    pub(super) fn of_grid(grid: &Grid, has_squares: bool) -> Result<Lattice, Error> {
        let width = grid.width();
        let height = grid.height();
        let has_walls = grid.has_thin_walls() || grid.cell_count() < width as usize * height as usize;
        check_side(width.max(height) as usize)?;
        let column = |x: u32| if has_squares { char::from(b'a' + x as u8).to_string() } else { x.to_string() };
        let row = |y: u32| if has_squares { height - y } else { y }.to_string();
        Ok(Lattice {
            columns: (0..width).map(column).map(Some).collect(),
            rows: (0..height).map(row).map(Some).collect(),
            naming: if has_squares { Naming::Squares } else { Naming::Points },
            walls: has_walls.then(|| grid.clone()),
            is_hex: grid.is_hex(),
        })
    }

    pub(super) fn width(&self) -> u32 {
        self.columns.len() as u32
    }

    pub(super) fn height(&self) -> u32 {
        self.rows.len() as u32
    }

    /// The column and the row of each place, row by row.
    pub(super) fn squares(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.height()).flat_map(|y| (0..self.width()).map(move |x| (x, y)))
    }

    pub(super) fn is_wall(&self, x: u32, y: u32) -> bool {
        self.walls.as_ref().is_some_and(|grid| !grid.contains(grid.index(x, y)))
    }

    pub(super) fn is_fold(&self, x: u32, y: u32) -> bool {
        self.columns[x as usize].is_none() || self.rows[y as usize].is_none()
    }

    pub(super) fn has_thin_walls(&self) -> bool {
        self.walls.as_ref().is_some_and(Grid::has_thin_walls)
    }

    pub(super) fn has_folds(&self) -> bool {
        self.columns.iter().chain(&self.rows).any(Option::is_none)
    }

    /// The columns of each stretch of cells between the walls of row `y`.
    pub(super) fn stretches(&self, y: u32) -> Vec<Range<u32>> {
        let width = self.width();
        let mut stretches = Vec::new();
        let mut end = 0;
        while let Some(start) = (end..width).find(|&x| !self.is_wall(x, y)) {
            end = match self.walls {
                Some(_) => (start..width).find(|&x| self.is_wall(x, y)).unwrap_or(width),
                None => width,
            };
            stretches.push(start..end);
        }
        stretches
    }
}

impl Stage {
    pub(super) fn network(&self) -> Option<&Network> {
        if let Stage::Graph(network) = self { Some(network) } else { None }
    }

    pub(super) fn is_hex(&self) -> bool {
        matches!(self, Stage::Lattice(lattice) if lattice.is_hex)
    }

    pub(super) fn has_squares(&self) -> bool {
        matches!(self, Stage::Lattice(lattice) if lattice.naming == Naming::Squares)
    }

    /// The cell as an answer's text writes it.
    pub(super) fn name(&self, place: u32) -> String {
        match self {
            Stage::Graph(network) => printable(&network.names[place as usize]).into_owned(),
            Stage::Lattice(lattice) => {
                let x = lattice.columns[(place % lattice.width()) as usize].as_deref().unwrap_or_default();
                let y = lattice.rows[(place / lattice.width()) as usize].as_deref().unwrap_or_default();
                match lattice.naming {
                    Naming::Squares => format!("{x}{y}"),
                    Naming::Points => format!("[{x}, {y}]"),
                    Naming::Line => x.to_owned(),
                }
            }
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        match self {
            Stage::Graph(network) => network.names.len(),
            Stage::Lattice(Lattice { walls: Some(grid), .. }) => grid.cell_count(),
            Stage::Lattice(lattice) => lattice.columns.len() * lattice.rows.len(),
        }
    }
}

pub(super) fn check_side(length: usize) -> Result<(), Error> {
    if length <= LONGEST_SIDE {
        return Ok(());
    }
    Err(too_large(format!("it needs {length} columns or rows, and a picture holds {LONGEST_SIDE}")))
}

pub(super) fn too_large(why: String) -> Error {
    Error::new(format!("this puzzle is too large to draw: {why}; use `solve` with --format text or json"))
}

/// An integer in at most 24 characters.
pub(super) fn short(number: &Int) -> String {
    let digits = number.to_string();
    if digits.len() <= 24 { digits } else { format!("{}…{}", &digits[..8], &digits[digits.len() - 8..]) }
}
