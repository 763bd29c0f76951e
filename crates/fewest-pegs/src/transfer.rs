//! The space of the beam where nothing is captured: positions, ranked by how far their pieces are from the goal.
//!
//! That rank is no lower bound, so a beam must not prune by it.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use fewest_search::{Key, Space, Successors};

use crate::set::{Bits, size};
use crate::tables::Tables;

/// What a piece weighs for each cell of its distance.
const PER_CELL: f64 = 8.0;
/// The work for each move, and for each image of a position.
const PER_MOVE: usize = 40;
const PER_IMAGE: usize = 5;

#[derive(Clone)]
pub struct Transfer<'a, B> {
    tables: &'a Tables<B>,
    /// By cell: a piece's mean distance to the cells on which pieces may end.
    weights: Vec<u64>,
}

impl<'a, B: Bits> Transfer<'a, B> {
    pub fn new(tables: &'a Tables<B>) -> Transfer<'a, B> {
        let game = &tables.game;
        let ends = game.last_cells();
        let sum = |cell: usize| ends.cells().map(|end| game.squared_distance(cell, end).sqrt()).sum::<f64>();
        let weights = (0..game.cells()).map(|cell| (PER_CELL * sum(cell) / size(ends).max(1) as f64) as u64).collect();
        Transfer { tables, weights }
    }
}

impl<B: Bits> Space for Transfer<'_, B> {
    fn words(&self) -> usize {
        B::WORDS
    }

    fn start(&mut self) -> Key {
        B::narrowed(self.tables.game.start).key()
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Tables { forward, canon, .. } = self.tables;
        let position = B::read(key);
        let Some(stock) = forward.stock(position) else { return Ok(()) };
        let weight: u64 = position.cells().map(|cell| self.weights[cell]).sum();
        position.cells().try_for_each(|from| {
            forward.of_piece(position, from, stock, &mut |after, to| {
                let key = canon.of(after);
                let rank =
                    if self.tables.is_goal(key) { 0 } else { 1 + weight - self.weights[from] + self.weights[to] };
                next.add_with(&key.words()[..B::WORDS], 1, rank);
                meter.spend(PER_MOVE + PER_IMAGE * canon.symmetries())
            })
        })
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.tables.is_goal(B::read(key))
    }
}
