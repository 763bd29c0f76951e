//! A block that slides by one cell needs room only at its front, so a long ride costs its width and not its area.

use smallvec::SmallVec;

use super::Position;
use crate::puzzle::{Finite, Grid, Motion, Offset};

/// The cells of a block that have none of its others right ahead of them.
pub(super) struct Front<'a> {
    puzzle: &'a Finite,
    grid: &'a Grid,
    piece: usize,
    motion: Motion,
    offsets: SmallVec<[Offset; 8]>,
}

fn has(shape: &[Offset], (dx, dy): Offset) -> bool {
    shape.binary_search_by_key(&(dy, dx), |&(dx, dy)| (dy, dx)).is_ok()
}

impl<'a> Front<'a> {
    /// The motion goes by one cell along a row or a column, as those of all blocks do.
    pub(super) fn new(puzzle: &'a Finite, grid: &'a Grid, piece: usize, motion: Motion) -> Front<'a> {
        let shape = puzzle.label_of(piece).offsets();
        let offsets = shape.iter().copied().filter(|&(dx, dy)| !has(shape, (dx + motion.dx, dy + motion.dy))).collect();
        Front { puzzle, grid, piece, motion, offsets }
    }

    fn place(&self, cell: u32, (dx, dy): Offset) -> u32 {
        cell.wrapping_add_signed(dy * self.grid.stride() as i32 + dx)
    }

    /// As [`Finite::shift`], for a block that fits on `cell`.
    pub(super) fn shift(&self, cell: u32) -> Option<u32> {
        let Motion { dx, dy, .. } = self.motion;
        let label = self.puzzle.label_of(self.piece);
        let to = self.place(cell, (dx, dy));
        let is_cut_at = |offset: Offset| {
            let beside = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(dx, dy)| (offset.0 + dx, offset.1 + dy));
            let mut joined = beside.into_iter().filter(|&other| has(label.offsets(), other));
            joined.any(|other| self.grid.is_parted(self.place(to, offset), self.place(to, other)))
        };
        let may_enter = |&offset: &Offset| {
            self.grid.shift(self.place(cell, offset), dx, dy).is_some_and(|entered| label.may_enter(entered))
        };
        let is_cut = || self.grid.has_thin_walls() && self.offsets.iter().copied().any(is_cut_at);
        (self.offsets.iter().all(may_enter) && !is_cut()).then_some(to)
    }

    /// Whether no other piece is in the way on `cell`, if none was on the cell before it.
    pub(super) fn is_clear(&self, position: &Position<u32>, cell: u32) -> bool {
        let occupant = |&offset: &Offset| position.occupant(&self.place(cell, offset));
        self.offsets.iter().filter_map(occupant).all(|other| other == self.piece)
    }
}
