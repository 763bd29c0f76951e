//! Positions as a few machine words, with interchangeable pieces counted once.
//!
//! A crowded board is packed as the class on each cell, and a sparse one as the cell of each piece, rising
//! within each class. The upper half of the last word is left free for a tag.

use super::game::{Class, Game};
use super::moves::NOWHERE;
use super::position::{Move, Phase, Position};

/// The bits of a key's last word that are no tag.
pub(crate) const UNTAGGED: u64 = u32::MAX as u64;

#[derive(Clone, Copy, Default)]
struct Field {
    word: u32,
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline(always)]
    fn get(self, key: &[u64]) -> u32 {
        (key[self.word as usize] >> self.shift) as u32 & self.mask
    }

    #[inline(always)]
    fn flip(self, key: &mut [u64], bits: u32) {
        key[self.word as usize] ^= u64::from(bits) << self.shift;
    }
}

pub(crate) struct Packing {
    /// Words in a key.
    pub(crate) width: usize,
    /// Whether there is a field for each cell, and not one for each piece.
    pub(crate) by_cell: bool,
    fields: Vec<Field>,
    /// Of the turn, and of the barred piece.
    phase: [Field; 2],
}

impl Packing {
    pub(super) fn new(cells: usize, classes: &[Class], turns: usize, bars: bool) -> Packing {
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
    pub(crate) fn set_phase(&self, key: &mut [u64], phase: Phase) {
        for (field, value) in self.phase.into_iter().zip([phase.turn, phase.barred.wrapping_add(1)]) {
            field.flip(key, field.get(key) ^ value);
        }
    }
}

#[inline(always)]
fn copy(from: &[u64], to: &mut [u64]) {
    match (from, to) {
        ([a], [x]) => *x = *a,
        ([a, b], [x, y]) => (*x, *y) = (*a, *b),
        (from, to) => to.copy_from_slice(from),
    }
}

impl Game {
    /// The key of the position in which each piece stands on its entry of `cells`, which rise within each class.
    pub(crate) fn pack(&self, cells: &[u32], phase: Phase) -> Vec<u64> {
        let packing = &self.packing;
        let mut key = vec![0; packing.width];
        for (piece, &cell) in cells.iter().enumerate() {
            match packing.by_cell {
                true => packing.fields[cell as usize].flip(&mut key, self.class_of[piece] + 1),
                false => packing.fields[piece].flip(&mut key, cell),
            }
        }
        packing.set_phase(&mut key, phase);
        key
    }

    /// Sets `position` from a key, whose tag is ignored.
    #[inline]
    pub(crate) fn unpack(&self, key: &[u64], position: &mut Position) {
        let packing = &self.packing;
        copy(key, &mut position.key);
        position.key[packing.width - 1] &= UNTAGGED;
        let (cells, occupant) = (position.cells.as_mut_slice(), position.occupant.as_mut_slice());
        if packing.by_cell {
            let next = position.next_of_class.as_mut_slice();
            next[0] = self.piece_count() as u32;
            next[1..].iter_mut().zip(&self.classes).for_each(|(next, class)| *next = class.pieces.start as u32);
            for ((cell, field), occupant) in (0..).zip(&packing.fields).zip(occupant) {
                let piece = &mut next[field.get(key) as usize];
                (cells[*piece as usize], *occupant) = (cell, *piece);
                *piece += 1;
            }
        } else {
            cells.iter().for_each(|&cell| occupant[cell as usize] = NOWHERE);
            for ((piece, field), cell) in (0..).zip(&packing.fields).zip(cells) {
                *cell = field.get(key);
                occupant[*cell as usize] = piece;
            }
        }
        position.phase = Phase { turn: packing.phase[0].get(key), barred: packing.phase[1].get(key).wrapping_sub(1) };
    }

    /// Writes the key of the position after a move.
    #[inline(always)]
    pub(crate) fn pack_after(&self, position: &Position, step: Move, key: &mut [u64]) {
        let (packing, Move { mut piece, from, to, phase }) = (&self.packing, step);
        copy(&position.key, key);
        if packing.by_cell {
            let symbol = self.class_of[piece] + 1;
            packing.fields[from as usize].flip(key, symbol);
            packing.fields[to as usize].flip(key, symbol);
        } else {
            let (own, cells) = (&self.class(piece).pieces, &position.cells);
            while piece + 1 < own.end && cells[piece + 1] < to {
                packing.fields[piece].flip(key, cells[piece] ^ cells[piece + 1]);
                piece += 1;
            }
            while to < from && piece > own.start && cells[piece - 1] > to {
                packing.fields[piece].flip(key, cells[piece] ^ cells[piece - 1]);
                piece -= 1;
            }
            packing.fields[piece].flip(key, cells[piece] ^ to);
        }
        if self.turns.len() > 1 {
            packing.set_phase(key, phase);
        }
    }
}
