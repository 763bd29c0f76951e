//! Positions as a few machine words, with interchangeable pieces counted once.
//!
//! A crowded board is packed as the class on each cell, and a sparse one as the cell of each piece, rising within each
//! class.

use fewest_base::budget::{Budget, Stop};
use fewest_search::{Field, Key, Packing};

use super::StateSpace;
use super::class::Class;
use super::moves::{NOWHERE, Phase, Transition};
use super::position::Position;

pub struct Layout {
    packing: Packing,
    /// Whether there is a field for each cell, and not one for each piece.
    pub by_cell: bool,
    fields: Vec<Field>,
    turn: Field,
    /// One more than the cell of the barred piece, or 0.
    barred: Field,
}

impl Layout {
    pub fn new(cells: usize, classes: &[Class], turns: usize, bars: bool) -> Layout {
        let lay_out = |by_cell: bool, count: usize, largest: usize| {
            let mut packing = Packing::default();
            let fields = (0..count).map(|_| packing.field(largest as u32)).collect();
            let turn = packing.field(turns.saturating_sub(1) as u32);
            let barred = packing.field(if bars { cells as u32 } else { 0 });
            Layout { packing, by_cell, fields, turn, barred }
        };
        let pieces = classes.last().map_or(0, |class| class.pieces.end);
        let by_piece = lay_out(false, pieces, cells.saturating_sub(1));
        if cells > 32 * pieces {
            return by_piece;
        }
        let by_cell = lay_out(true, cells, classes.len());
        if by_cell.words() < by_piece.words() || cells < 2 * pieces { by_cell } else { by_piece }
    }

    pub fn words(&self) -> usize {
        self.packing.words()
    }

    /// Changes the phase in a key, whatever it was.
    pub fn set_phase(&self, key: &mut [u64], phase: Phase) {
        self.turn.set(key, phase.turn);
        self.barred.set(key, phase.barred.wrapping_add(1));
    }
}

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
        ([word], [copy]) => *copy = *word,
        ([first, second], [low, high]) => [*low, *high] = [*first, *second],
        (from, to) => to.copy_from_slice(from),
    }
}

impl StateSpace {
    /// The key of the position in which each piece stands on its entry of `cells`, which rise within each class.
    pub fn pack(&self, cells: &[u32], phase: Phase) -> Key {
        let layout = &self.packing;
        let mut key = layout.packing.blank();
        for (piece, &cell) in cells.iter().enumerate() {
            match layout.by_cell {
                true => layout.fields[cell as usize].flip(&mut key, self.class_of[piece] + 1),
                false => layout.fields[piece].flip(&mut key, cell),
            }
        }
        layout.set_phase(&mut key, phase);
        key
    }

    #[inline]
    pub fn unpack(&self, key: &[u64], position: &mut Position) {
        let layout = &self.packing;
        copy(key, &mut position.key);
        let cells = position.cells.as_mut_slice();
        let occupants = position.occupant.as_mut_slice();
        if layout.by_cell {
            // The holes follow the pieces.
            let next = position.next_of_class.as_mut_slice();
            next[0] = self.piece_count() as u32;
            next[1..].iter_mut().zip(&self.classes).for_each(|(next, class)| *next = class.pieces.start as u32);
            for ((cell, field), occupant) in (0..).zip(&layout.fields).zip(occupants) {
                let piece = &mut next[field.get(key) as usize];
                cells[*piece as usize] = cell;
                *occupant = *piece;
                *piece += 1;
            }
        } else {
            cells.iter().for_each(|&cell| occupants[cell as usize] = NOWHERE);
            for ((piece, field), cell) in (0..).zip(&layout.fields).zip(cells) {
                *cell = field.get(key);
                occupants[*cell as usize] = piece;
            }
        }
        position.phase = Phase { turn: layout.turn.get(key), barred: layout.barred.get(key).wrapping_sub(1) };
    }

    /// Writes the key of the position after a move.
    #[inline(always)]
    pub fn pack_after(&self, position: &Position, step: Transition, key: &mut [u64]) {
        let layout = &self.packing;
        let Transition { mut piece, from, to, phase } = step;
        copy(&position.key, key);
        if layout.by_cell {
            let symbol = self.class_of[piece] + 1;
            layout.fields[from as usize].flip(key, symbol);
            layout.fields[to as usize].flip(key, symbol);
        } else {
            let class = &self.class(piece).pieces;
            let cells = &position.cells;
            while piece + 1 < class.end && cells[piece + 1] < to {
                layout.fields[piece].flip(key, cells[piece] ^ cells[piece + 1]);
                piece += 1;
            }
            while to < from && piece > class.start && cells[piece - 1] > to {
                layout.fields[piece].flip(key, cells[piece] ^ cells[piece - 1]);
                piece -= 1;
            }
            layout.fields[piece].flip(key, cells[piece] ^ to);
        }
        if self.turns.len() > 1 {
            layout.set_phase(key, phase);
        }
    }
}
