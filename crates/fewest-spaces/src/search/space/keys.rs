//! Turns positions into [packed](super::packing) keys and back.

use fewest_base::budget::{Budget, Stop};

use super::StateSpace;
use super::moves::{NOWHERE, Phase, Transition};
use super::packing::UNTAGGED;
use super::position::Position;

impl Position {
    pub fn start(space: &StateSpace, budget: &Budget) -> Result<Position, Stop> {
        let mut position = Position::blank(space, budget)?;
        space.unpack(&space.pack(&space.start, Phase::FIRST), &mut position);
        Ok(position)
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

impl StateSpace {
    /// The key of the position in which each piece stands on its entry of `cells`, which rise within each class.
    pub fn pack(&self, cells: &[u32], phase: Phase) -> Vec<u64> {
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
    pub fn unpack(&self, key: &[u64], position: &mut Position) {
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
    pub fn pack_after(&self, position: &Position, step: Transition, key: &mut [u64]) {
        let (packing, Transition { mut piece, from, to, phase }) = (&self.packing, step);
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
