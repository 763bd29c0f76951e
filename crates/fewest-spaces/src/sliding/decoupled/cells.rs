//! Sets of cells, and moves as the cells that they sweep.

use std::ops::{BitAnd, BitOr};

use fewest_base::machine::bits;

pub(super) const WORDS: usize = 4;

/// A set of cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cells(pub(super) [u64; WORDS]);

impl Cells {
    #[inline]
    pub(super) fn meets(self, other: Cells) -> bool {
        (self & other).0.into_iter().fold(0, u64::bitor) != 0
    }

    pub(super) fn len(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    /// One bit for each cell of `lane`.
    pub(super) fn within(self, lane: Cells) -> u32 {
        let cells = (0..WORDS).flat_map(|word| bits(lane.0[word]).map(move |bit| (word, bit)));
        (0..).zip(cells).map(|(place, (word, bit))| ((self.0[word] >> bit & 1) as u32) << place).sum()
    }
}

impl BitOr for Cells {
    type Output = Cells;

    #[inline]
    fn bitor(self, other: Cells) -> Cells {
        Cells(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Cells {
    type Output = Cells;

    #[inline]
    fn bitand(self, other: Cells) -> Cells {
        Cells(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

/// A move, or under `runs` a run. It is legal if no other piece stands on a swept cell.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub(super) to: u32,
    pub(super) cells: Cells,
}

/// What a placement covers, and its moves.
pub(super) struct Stand {
    pub(super) body: Cells,
    pub(super) sweeps: Vec<Sweep>,
}
