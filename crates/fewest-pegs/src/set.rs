//! Sets of cells, with a bit for each. A position is the set of the cells that hold a piece.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fewest_search::Key;

pub type Set = u128;

pub const MOST_CELLS: usize = Set::BITS as usize;

pub fn size(set: Set) -> usize {
    set.count_ones() as usize
}

pub fn set_of(cells: impl IntoIterator<Item = usize>) -> Set {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

/// A set in as few words as the board needs, for the searches.
pub trait Bits:
    Copy
    + Ord
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const NONE: Self;
    const WORDS: usize;

    fn narrowed(set: Set) -> Self;

    fn widened(self) -> Set;

    fn only(cell: usize) -> Self;

    /// Takes out the first cell.
    fn pop(&mut self) -> Option<usize>;

    fn size(self) -> u32;

    /// The cells from `8 * index` on.
    fn byte(self, index: usize) -> u8;

    /// In rising order.
    #[inline(always)]
    fn cells(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop())
    }

    #[inline(always)]
    fn has(self, cell: usize) -> bool {
        self & Self::only(cell) != Self::NONE
    }

    #[inline(always)]
    fn includes(self, other: Self) -> bool {
        self & other == other
    }

    #[inline(always)]
    fn read(key: &[u64]) -> Self {
        Self::narrowed(key[..Self::WORDS].iter().rfold(0, |set, &word| set << 64 | Set::from(word)))
    }

    /// The first [`WORDS`](Bits::WORDS) of these are its key.
    #[inline(always)]
    fn words(self) -> [u64; 2] {
        [self.widened() as u64, (self.widened() >> 64) as u64]
    }

    fn key(self) -> Key {
        self.words()[..Self::WORDS].into()
    }
}

macro_rules! bits {
    ($($integer:ty),*) => {$(
        impl Bits for $integer {
            const NONE: Self = 0;
            const WORDS: usize = <$integer>::BITS as usize / 64;

            #[inline(always)]
            fn narrowed(set: Set) -> Self {
                set as $integer
            }

            #[inline(always)]
            fn widened(self) -> Set {
                self as Set
            }

            #[inline(always)]
            fn only(cell: usize) -> Self {
                1 << cell
            }

            #[inline(always)]
            fn pop(&mut self) -> Option<usize> {
                let cell = (*self != 0).then(|| self.trailing_zeros() as usize);
                *self &= self.wrapping_sub(1);
                cell
            }

            #[inline(always)]
            fn size(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn byte(self, index: usize) -> u8 {
                (self >> (8 * index)) as u8
            }
        }
    )*};
}

bits!(u64, u128);
