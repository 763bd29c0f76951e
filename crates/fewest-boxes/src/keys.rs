//! A position as a key: a bit for each cell that can hold a box, and then the first cell of the walker's region.

use fewest_base::machine::{bits, bits_for};

use crate::floor::Cell;

pub struct Keys {
    pub words: usize,
    /// By bit.
    cells: Vec<Cell>,
    /// By cell that can hold a box.
    bits: Vec<u16>,
    /// Where the walker's cell begins in the last word.
    walker_shift: u32,
}

impl Keys {
    /// For boxes on these cells, of so many places.
    pub fn new(cells: Vec<Cell>, places: usize) -> Keys {
        let mut bits = vec![0; places];
        cells.iter().zip(0..).for_each(|(&cell, bit)| bits[usize::from(cell)] = bit);
        let words = (cells.len() + bits_for(places) as usize).div_ceil(64);
        let walker_shift = cells.len().saturating_sub(64 * (words - 1)) as u32;
        Keys { words, cells, bits, walker_shift }
    }

    /// Adds a box, or takes it away.
    #[inline(always)]
    pub fn flip(&self, key: &mut [u64], cell: Cell) {
        let bit = self.bits[usize::from(cell)];
        key[usize::from(bit / 64)] ^= 1 << (bit % 64);
    }

    /// The key must have no walker yet.
    #[inline(always)]
    pub fn add_walker(&self, key: &mut [u64], cell: Cell) {
        key[self.words - 1] |= u64::from(cell) << self.walker_shift;
    }

    pub fn walker(&self, key: &[u64]) -> Cell {
        (key[self.words - 1] >> self.walker_shift) as Cell
    }

    /// Sets `boxes` to those of a key, rising.
    #[inline(always)]
    pub fn read_boxes(&self, key: &[u64], boxes: &mut Vec<Cell>) {
        boxes.clear();
        for (word, &set) in key.iter().enumerate() {
            let set = if word + 1 == self.words { set & !(u64::MAX << self.walker_shift) } else { set };
            boxes.extend(bits(set).map(|bit| self.cells[64 * word + bit]));
        }
    }
}
