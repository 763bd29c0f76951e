//! Positions as a few machine words, with interchangeable pieces counted once.
//!
//! A crowded board is packed as the class on each cell, and a sparse one as the cell of each piece, rising
//! within each class. The upper half of the last word is left free for a tag.

use super::class::Class;
use super::moves::Phase;

/// The bits of a key's last word that are no tag.
pub const UNTAGGED: u64 = u32::MAX as u64;

#[derive(Clone, Copy, Default)]
pub struct Field {
    word: u32,
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline(always)]
    pub fn get(self, key: &[u64]) -> u32 {
        (key[self.word as usize] >> self.shift) as u32 & self.mask
    }

    #[inline(always)]
    pub fn flip(self, key: &mut [u64], bits: u32) {
        key[self.word as usize] ^= u64::from(bits) << self.shift;
    }
}

pub struct Packing {
    /// Words in a key.
    pub width: usize,
    /// Whether there is a field for each cell, and not one for each piece.
    pub by_cell: bool,
    pub fields: Vec<Field>,
    /// Of the turn, and of the barred piece.
    pub phase: [Field; 2],
}

impl Packing {
    pub fn new(cells: usize, classes: &[Class], turns: usize, bars: bool) -> Packing {
        let pieces = classes.last().map_or(0, |class| class.pieces.end);
        let phase = [turns.saturating_sub(1), if bars { cells } else { 0 }];
        let by_piece = Packing::lay_out(false, pieces, cells.saturating_sub(1), phase);
        if cells > 32 * pieces {
            return by_piece;
        }
        let by_cell = Packing::lay_out(true, cells, classes.len(), phase);
        if by_cell.width < by_piece.width || cells < 2 * pieces { by_cell } else { by_piece }
    }

    fn lay_out(by_cell: bool, count: usize, largest: usize, phase: [usize; 2]) -> Packing {
        let (mut word, mut used) = (0, 0);
        let mut place = |largest: usize| {
            let bits = usize::BITS - largest.leading_zeros();
            if bits == 0 {
                return Field::default();
            }
            if used + bits > 64 {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: used - bits, mask: u32::MAX >> (32 - bits) }
        };
        let fields = (0..count).map(|_| place(largest)).collect();
        let phase = phase.map(place);
        Packing { width: word as usize + if used > 32 { 2 } else { 1 }, by_cell, fields, phase }
    }

    /// Changes the phase in a key, whatever it was.
    pub fn set_phase(&self, key: &mut [u64], phase: Phase) {
        for (field, value) in self.phase.into_iter().zip([phase.turn, phase.barred.wrapping_add(1)]) {
            field.flip(key, field.get(key) ^ value);
        }
    }
}
