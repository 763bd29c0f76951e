//! A box in a doorway parts the floor, and it matters on which side the walker is.
//!
//! A *stance* is a box's cell with one such side, as if there were no other box. Most cells have one stance. The side
//! changes only when that box is moved, since the walker never crosses it.

use std::ops::Range;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Biconnected, Graph};

use crate::floor::{Cell, Floor, WALL};

pub type Stance = u16;

pub struct Sides {
    /// By place, and one more: its first stance. That is the side which no other one is.
    first: Vec<Stance>,
    /// By cell: its place in a depth-first tree, in which the cells of any other side follow each other.
    order: Vec<u16>,
    /// By stance: those places.
    spans: Vec<Range<u16>>,
}

impl Sides {
    pub fn of(floor: &Floor, budget: &Budget) -> Result<Sides, Stop> {
        let places = floor.places() as Cell;
        let open_around = |cell: Cell| floor.neighbours(cell).into_iter().filter(|&next| next != WALL).map(u32::from);
        let mut graph = Graph::with_capacity(places.into(), 4 * floor.cells.len());
        (0..places).for_each(|cell| graph.push_vertex(open_around(cell)));
        let tree = Biconnected::new(&graph, floor.walker.into(), budget)?;
        let mut first = Vec::with_capacity(floor.places() + 1);
        let mut spans = Vec::with_capacity(2 * floor.places());
        for cell in 0..places {
            first.push(spans.len() as Stance);
            spans.push(0..0);
            let is_cut_off = |&next: &u32| tree.parent(next) == u32::from(cell) && tree.head(next) == next;
            let span = |next: u32| tree.place(next) as u16..(tree.place(next) + tree.size(next)) as u16;
            spans.extend(open_around(cell).filter(is_cut_off).map(span));
        }
        first.push(spans.len() as Stance);
        Ok(Sides { first, order: (0..places).map(|cell| tree.place(cell.into()) as u16).collect(), spans })
    }

    /// Every stance is below this.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn stances(&self, cell: Cell) -> Range<Stance> {
        self.first[usize::from(cell)]..self.first[usize::from(cell) + 1]
    }

    /// The stance of a box while the walker is on another cell.
    #[inline(always)]
    pub fn stance(&self, cell: Cell, walker: Cell) -> Stance {
        let Range { start, end } = self.stances(cell);
        let holds = |&stance: &Stance| self.spans[usize::from(stance)].contains(&self.order[usize::from(walker)]);
        (start + 1..end).find(holds).unwrap_or(start)
    }
}
