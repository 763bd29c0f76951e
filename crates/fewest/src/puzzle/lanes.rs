//! A graph as it was stated: two-way and one-way lanes, their lengths, and where the cells lie.

use super::network::Numbering;
use super::{Board, Cell, FiniteBoard, Network, Shape};
use crate::decimal;
use crate::error::{Error, Origin};
use crate::graph::Lane;
use crate::words::quoted;

/// Lengths are kept in thousandths.
pub(crate) const DECIMALS: u32 = 3;
const LONGEST: u64 = 1_000_000_000_000;
/// So that no route without a loop is longer than 2^62 thousandths.
const MOST_CELLS_WITH_LENGTHS: usize = 1 << 22;

/// Builds a [`Board`] that is a graph with one-way lanes, lengths, or places for its cells.
///
/// All lanes have a length, or none. A length is from 0 to 10^9, and is rounded to the nearest thousandth but not to 0.
/// Of parallel lanes the shortest counts, and a lane from a cell to itself is dropped.
///
/// ```
/// use fewest::{Budget, Lanes, Setup, Solver};
/// let mut lanes = Lanes::default();
/// lanes.edge("dock", "hall", 2.5).arc("hall", "lift", 4.0).arc("lift", "dock", 6.25);
/// let mut setup = Setup::new(lanes.build()?);
/// setup.piece("cart", "lift", "hall");
/// let answer = Solver::default().solve(&setup.build()?, &Budget::unlimited());
/// assert_eq!(answer.cost, Some(8750.into()));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    cells: Numbering,
    arcs: Vec<Lane>,
    places: Vec<(Cell, [f64; 2], Origin)>,
    has_lengths: Option<bool>,
    /// The first thing that was wrong.
    refusal: Option<Error>,
}

impl Lanes {
    /// Adds a cell, which need not have a lane.
    pub fn cell(&mut self, name: &str) -> &mut Lanes {
        self.cells.number(name);
        self
    }

    /// Adds a two-way lane.
    pub fn edge(&mut self, one: &str, other: &str, length: impl Into<Option<f64>>) -> &mut Lanes {
        let length = length.into();
        self.arc(one, other, length).arc(other, one, length)
    }

    /// Adds a one-way lane.
    pub fn arc(&mut self, from: &str, to: &str, length: impl Into<Option<f64>>) -> &mut Lanes {
        let length = length.into().map(|length| length.to_string());
        let added = self.add([from, to], length.as_deref(), false);
        self.refusal = self.refusal.take().or(added.err());
        self
    }

    /// Says where a cell lies, with y upwards. It is for pictures only.
    pub fn xy(&mut self, cell: &str, x: f64, y: f64) -> &mut Lanes {
        self.place(cell, [x, y], None)
    }

    /// Validates the lanes. The error names the lane or the cell that is wrong.
    pub fn build(self) -> Result<Board, Error> {
        self.refusal.map_or(Ok(()), Err)?;
        let has_lengths = self.has_lengths == Some(true);
        if has_lengths && self.cells.names.len() > MOST_CELLS_WITH_LENGTHS {
            return Err(Error::new(format!("a graph with lengths may have at most {MOST_CELLS_WITH_LENGTHS} cells")));
        }
        let network = Network::with_arcs(self.cells, self.arcs, has_lengths);
        let mut xy = vec![None; if self.places.is_empty() { 0 } else { network.names.len() }];
        for (cell, place, origin) in self.places {
            let refusal = |why: String| Error::at(origin, format!("`xy` cannot place that cell: {why}"));
            let number = network.find(&cell).ok_or_else(|| refusal(network.lacks(&cell)))?;
            if !place.iter().all(|part| part.is_finite()) {
                return Err(refusal(format!("the coordinates of {} are not finite", quoted(&cell.to_string()))));
            }
            xy[number as usize] = Some(place);
        }
        Ok(Board(Shape::Finite(FiniteBoard::Network(Network { xy, ..network }))))
    }

    pub(crate) fn place(&mut self, cell: &str, xy: [f64; 2], origin: Origin) -> &mut Lanes {
        self.places.push((cell.into(), xy, origin));
        self
    }

    /// Adds a lane whose length is written as a decimal number.
    pub(crate) fn add(&mut self, ends: [&str; 2], length: Option<&str>, is_two_way: bool) -> Result<(), Error> {
        let refusal = |why: &str| Error::new(format!("the lane from {} to {} {why}", quoted(ends[0]), quoted(ends[1])));
        if *self.has_lengths.get_or_insert(length.is_some()) != length.is_some() {
            let (own, first) = if length.is_some() { ("a", "none") } else { ("no", "one") };
            return Err(refusal(&format!("has {own} length, and the first has {first}; all lanes have one, or none")));
        }
        let read = |text| thousandths(text).map_err(|why| refusal(&format!("has the length {}, {why}", quoted(text))));
        let length = length.map_or(Ok(1), read)?;
        let [from, to] = ends.map(|name| self.cells.number(name));
        self.arcs.push((from, to, length));
        self.arcs.extend(is_two_way.then_some((to, from, length)));
        Ok(())
    }
}

fn thousandths(text: &str) -> Result<u64, &'static str> {
    let Some((length, is_exact)) = decimal::scaled(text, DECIMALS) else {
        let is_infinite = text.parse::<f64>().is_ok_and(f64::is_infinite);
        return Err(if is_infinite { "which is infinite" } else { "which is not a number" });
    };
    if text.starts_with('-') && !(length == 0 && is_exact) {
        return Err("which is negative");
    }
    length.to_u64().filter(|&length| length <= LONGEST).map(|length| length.max(1)).ok_or("which is above 10^9")
}
