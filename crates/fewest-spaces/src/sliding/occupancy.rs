//! The cells that pieces cover: a few words of bits on a small board, and a flag for each cell on a large one.

use smallvec::SmallVec;

pub(super) trait Occupancy: Send {
    /// The cells of one placement.
    type Body: Send + Sync;

    fn empty(cells: usize) -> Self;

    /// How many times the work of one step grows for a body of so many cells.
    fn work(cells: usize) -> usize;

    /// `halo` has the other cells that any one offset would cover.
    fn body(cells: impl Iterator<Item = u32>, halo: impl Iterator<Item = u32>) -> Self::Body;

    /// Sets the body down, or lifts it.
    fn toggle(&mut self, body: &Self::Body);

    /// Lifts these bodies, which are all that there are.
    fn clear<'a>(&mut self, bodies: impl Iterator<Item = &'a Self::Body>)
    where
        Self::Body: 'a;

    fn is_free(&self, body: &Self::Body) -> bool;

    /// False only if the body has no move.
    fn has_room(&self, body: &Self::Body) -> bool;
}

/// For up to `64 * N` cells.
pub(super) struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    fn of(cells: impl Iterator<Item = u32>) -> [u64; N] {
        let mut words = [0; N];
        cells.for_each(|cell| words[cell as usize / 64] |= 1 << (cell % 64));
        words
    }
}

impl<const N: usize> Occupancy for Bits<N> {
    type Body = [[u64; N]; 2];

    fn empty(_: usize) -> Self {
        Bits([0; N])
    }

    fn work(_: usize) -> usize {
        1
    }

    fn body(cells: impl Iterator<Item = u32>, halo: impl Iterator<Item = u32>) -> Self::Body {
        [Self::of(cells), Self::of(halo)]
    }

    #[inline(always)]
    fn toggle(&mut self, [cells, _]: &Self::Body) {
        (0..N).for_each(|word| self.0[word] ^= cells[word]);
    }

    #[inline(always)]
    fn clear<'a>(&mut self, _: impl Iterator<Item = &'a Self::Body>) {
        self.0 = [0; N];
    }

    #[inline(always)]
    fn is_free(&self, [cells, _]: &Self::Body) -> bool {
        (0..N).fold(0, |shared, word| shared | self.0[word] & cells[word]) == 0
    }

    #[inline(always)]
    fn has_room(&self, [_, halo]: &Self::Body) -> bool {
        (0..N).fold(0, |free, word| free | !self.0[word] & halo[word]) != 0
    }
}

pub(super) struct Flags(Vec<bool>);

impl Occupancy for Flags {
    type Body = SmallVec<[u32; 4]>;

    fn empty(cells: usize) -> Self {
        Flags(vec![false; cells])
    }

    fn work(cells: usize) -> usize {
        1 + cells / 2
    }

    fn body(cells: impl Iterator<Item = u32>, _: impl Iterator<Item = u32>) -> Self::Body {
        cells.collect()
    }

    #[inline]
    fn toggle(&mut self, body: &Self::Body) {
        body.iter().for_each(|&cell| self.0[cell as usize] ^= true);
    }

    #[inline]
    fn clear<'a>(&mut self, bodies: impl Iterator<Item = &'a Self::Body>) {
        bodies.for_each(|body| self.toggle(body));
    }

    #[inline]
    fn is_free(&self, body: &Self::Body) -> bool {
        body.iter().all(|&cell| !self.0[cell as usize])
    }

    #[inline]
    fn has_room(&self, _: &Self::Body) -> bool {
        true
    }
}
