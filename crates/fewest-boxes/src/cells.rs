//! A set of cells, as a fixed number of words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use crate::floor::Cell;

/// Runs the body with `N` as a number of words that holds so many places.
macro_rules! with_size {
    ($places:expr, |$size:ident| $body:expr) => {
        match $places.div_ceil(64) {
            ..=1 => crate::cells::with_size!(@ 1, $size, $body),
            2 => crate::cells::with_size!(@ 2, $size, $body),
            3..=4 => crate::cells::with_size!(@ 4, $size, $body),
            5..=8 => crate::cells::with_size!(@ 8, $size, $body),
            _ => crate::cells::with_size!(@ crate::level::MOST_PLACES / 64, $size, $body),
        }
    };
    (@ $words:expr, $size:ident, $body:expr) => {{
        const $size: usize = $words;
        $body
    }};
}
pub(crate) use with_size;

#[derive(Clone, Copy, Debug, Eq)]
pub struct Cells<const N: usize>([u64; N]);

impl<const N: usize> Cells<N> {
    pub const NONE: Cells<N> = Cells([0; N]);

    #[inline(always)]
    pub fn one(cell: Cell) -> Cells<N> {
        Cells(from_fn(|word| u64::from(word == usize::from(cell / 64)) << (cell % 64)))
    }

    pub fn of(cells: &[Cell]) -> Cells<N> {
        let mut set = Cells::NONE;
        cells.iter().for_each(|&cell| set.add(cell));
        set
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Cell) {
        self.0[usize::from(cell / 64)] |= 1 << (cell % 64);
    }

    /// No set has a [wall](crate::floor::WALL).
    #[inline(always)]
    pub fn has(&self, cell: Cell) -> bool {
        self.0.get(usize::from(cell / 64)).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn with(self, cell: Cell) -> Cells<N> {
        self | Cells::one(cell)
    }

    #[inline(always)]
    pub fn without(self, cell: Cell) -> Cells<N> {
        self - Cells::one(cell)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |bits, word| bits | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Cells<N>) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn is_within(self, other: Cells<N>) -> bool {
        (self - other).is_empty()
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn first(&self) -> Option<Cell> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word as Cell + self.0[word].trailing_zeros() as Cell)
    }

    /// The cells, rising.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let mut word = 0;
        let mut bits = self.0[0];
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let cell = 64 * word as Cell + bits.trailing_zeros() as Cell;
            bits &= bits - 1;
            Some(cell)
        })
    }

    /// Adds 1 to 63 to each cell.
    #[inline(always)]
    pub fn raised(self, by: u32) -> Cells<N> {
        let carry = |word: usize| if word == 0 { 0 } else { self.0[word - 1].wrapping_shr(64 - by) };
        Cells(from_fn(|word| self.0[word].wrapping_shl(by) | carry(word)))
    }

    /// Takes 1 to 63 from each cell.
    #[inline(always)]
    pub fn lowered(self, by: u32) -> Cells<N> {
        let carry = |word: usize| if word + 1 == N { 0 } else { self.0[word + 1].wrapping_shl(64 - by) };
        Cells(from_fn(|word| self.0[word].wrapping_shr(by) | carry(word)))
    }

    /// With each cell of `self`, all the cells of `open` that follow it without a gap, and the cell after those.
    ///
    /// The carry of an addition runs through them at once.
    #[inline(always)]
    pub fn carried_through(self, open: Cells<N>) -> Cells<N> {
        let mut carry = false;
        Cells(from_fn(|word| {
            let sum;
            (sum, carry) = open.0[word].carrying_add(self.0[word] & open.0[word], carry);
            sum ^ open.0[word] | self.0[word]
        }))
    }
}

impl<const N: usize> PartialEq for Cells<N> {
    #[inline(always)]
    fn eq(&self, other: &Cells<N>) -> bool {
        (0..N).fold(0, |bits, word| bits | self.0[word] ^ other.0[word]) == 0
    }
}

impl<const N: usize> std::hash::Hash for Cells<N> {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const N: usize> BitAnd for Cells<N> {
    type Output = Cells<N>;

    #[inline(always)]
    fn bitand(self, other: Cells<N>) -> Cells<N> {
        Cells(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const N: usize> BitOr for Cells<N> {
    type Output = Cells<N>;

    #[inline(always)]
    fn bitor(self, other: Cells<N>) -> Cells<N> {
        Cells(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const N: usize> Sub for Cells<N> {
    type Output = Cells<N>;

    #[inline(always)]
    fn sub(self, other: Cells<N>) -> Cells<N> {
        Cells(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl<const N: usize> BitOrAssign for Cells<N> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Cells<N>) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Cells<N> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Cells<N>) {
        *self = *self - other;
    }
}
