//! Which piece covers each cell.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::puzzle::Finite;

pub(super) struct Floor<'a> {
    puzzle: &'a Finite,
    /// By cell: one more than the piece, or 0.
    occupants: Vec<u32>,
    _memory: Reservation,
}

impl<'a> Floor<'a> {
    pub(super) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Floor<'a>, Stop> {
        let slots = puzzle.board.slots();
        Ok(Floor { puzzle, _memory: budget.reserve(4 * slots)?, occupants: vec![0; slots] })
    }

    /// Sets a piece down, or lifts it again. One that has left covers nothing.
    #[inline]
    pub(super) fn toggle(&mut self, piece: usize, cell: u32) {
        let label = self.puzzle.label_of(piece);
        if !label.leaves_at(cell) {
            self.puzzle.body(label, cell).for_each(|cell| self.occupants[cell as usize] ^= piece as u32 + 1);
        }
    }

    #[inline]
    pub(super) fn occupant(&self, cell: u32) -> Option<usize> {
        (self.occupants[cell as usize] as usize).checked_sub(1)
    }

    /// Whether a piece that is lifted could be set down on `cell`, where it lies on the board.
    #[inline]
    pub(super) fn has_room(&self, piece: usize, cell: u32) -> bool {
        self.occupants[cell as usize] == 0
            && self.puzzle.body(self.puzzle.label_of(piece), cell).all(|cell| self.occupants[cell as usize] == 0)
    }
}
