//! A rectangle with walls, as one bit for each cell.
//!
//! Rows follow each other with one wall between them, and a row of walls lies above and below.
//! So all eight neighbours of a cell are at fixed offsets, and none wraps round to another cell.

use std::sync::Arc;

use fewest_base::machine::bits;

use super::HEX_OFFSETS;

/// The most cells, walls included, that a grid may have.
pub const MOST_CELLS: usize = 1 << 28;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: u32,
    height: u32,
    /// Shared, since a batch may have many puzzles on one large map.
    bits: Arc<[u64]>,
    cell_count: usize,
    /// Walls between places: two bits for each, for its right side and its bottom. Empty if there is none.
    thin_walls: Vec<u64>,
    /// Whether it holds a [hexagonal board](super::Board::hex), so that no two cells share a side.
    is_hex: bool,
}

impl Grid {
    /// Whether a grid of this size may be made.
    pub fn fits(width: usize, height: usize) -> bool {
        width.checked_mul(height).is_some_and(|cells| (1..=MOST_CELLS).contains(&cells))
    }

    fn without_bits(width: u32, height: u32) -> Grid {
        Grid { width, height, bits: Arc::default(), cell_count: 0, thin_walls: Vec::new(), is_hex: false }
    }

    fn counted(self) -> Grid {
        Grid { cell_count: self.bits.iter().map(|word| word.count_ones() as usize).sum(), ..self }
    }

    /// Nothing but walls. The size must [fit](Grid::fits).
    pub fn walled(width: usize, height: usize) -> Grid {
        let mut grid = Grid::without_bits(width as u32, height as u32);
        grid.bits = std::iter::repeat_n(0, grid.slots().div_ceil(64)).collect();
        grid
    }

    /// The size must [fit](Grid::fits).
    pub fn from_fn(width: usize, height: usize, mut is_cell: impl FnMut(usize, usize) -> bool) -> Grid {
        let mut grid = Grid::walled(width, height);
        let corner = grid.index(0, 0) as usize;
        let stride = grid.stride() as usize;
        let bits = Arc::make_mut(&mut grid.bits);
        for y in 0..height {
            let first = corner + y * stride;
            for x in 0..width {
                bits[(first + x) / 64] |= u64::from(is_cell(x, y)) << ((first + x) % 64);
            }
        }
        grid.counted()
    }

    /// It must have a cell, and `x + y` must have one parity on all.
    pub(crate) fn into_hex(self) -> Grid {
        Grid { is_hex: true, ..self }
    }

    #[inline]
    pub fn is_hex(&self) -> bool {
        self.is_hex
    }

    /// The offsets from a cell to those that touch it, in reading order.
    pub fn neighbour_offsets(&self) -> &'static [(i32, i32)] {
        if self.is_hex { &HEX_OFFSETS } else { &[(0, -1), (-1, 0), (1, 0), (0, 1)] }
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.bits.iter().enumerate().flat_map(|(at, &word)| bits(word).map(move |bit| (64 * at + bit) as u32))
    }

    /// Like `==`, but at once where one is a copy of the other.
    pub fn is_same(&self, other: &Grid) -> bool {
        let Grid { width, height, bits, cell_count: _, thin_walls, is_hex } = self;
        (*width, *height, thin_walls, *is_hex) == (other.width, other.height, &other.thin_walls, other.is_hex)
            && (Arc::ptr_eq(bits, &other.bits) || *bits == other.bits)
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The difference between a cell and the one below it.
    #[inline]
    pub fn stride(&self) -> u32 {
        self.width + 1
    }

    /// Every cell, and each of its eight neighbours, has a number below this.
    #[inline]
    pub fn slots(&self) -> usize {
        (self.height as usize + 2) * self.stride() as usize + 1
    }

    pub fn cell_count(&self) -> usize {
        self.cell_count
    }

    /// The number of a place inside the rectangle, wall or not.
    #[inline]
    pub fn index(&self, x: u32, y: u32) -> u32 {
        (y + 1) * self.stride() + x + 1
    }

    /// Whether this number, which is below `slots`, is a cell and not a wall.
    #[inline]
    pub fn contains(&self, index: u32) -> bool {
        self.bits[index as usize / 64] >> (index % 64) & 1 == 1
    }

    /// The 64 places from `(x, y)` rightwards, lowest bit first. Places outside the rectangle are walls.
    #[inline]
    pub fn row_bits(&self, x: u32, y: u32) -> u64 {
        if x >= self.width || y >= self.height {
            return 0;
        }
        let index = self.index(x, y) as usize;
        let high = self.bits.get(index / 64 + 1).copied().unwrap_or(0);
        let window = (u128::from(high) << 64 | u128::from(self.bits[index / 64])) >> (index % 64);
        window as u64 & u64::MAX >> 64u32.saturating_sub(self.width - x)
    }

    #[inline]
    pub fn coordinates(&self, cell: u32) -> (u32, u32) {
        (cell % self.stride() - 1, cell / self.stride() - 1)
    }

    /// The cell at these coordinates, unless they are outside or a wall.
    #[inline]
    pub fn cell_at(&self, x: i64, y: i64) -> Option<u32> {
        let inside = (0..i64::from(self.width)).contains(&x) && (0..i64::from(self.height)).contains(&y);
        inside.then(|| self.index(x as u32, y as u32)).filter(|&index| self.contains(index))
    }

    /// Whether `to` is the cell at this offset from `cell`.
    #[inline]
    pub fn is_shift(&self, cell: u32, dx: i32, dy: i32, to: u32) -> bool {
        i64::from(to) - i64::from(cell) == i64::from(dy) * i64::from(self.stride()) + i64::from(dx)
            && self.shift(cell, dx, dy).is_some()
    }

    /// The cell at this offset from `cell`, if there is one and no thin wall stops the way.
    #[inline(always)]
    pub fn shift(&self, cell: u32, dx: i32, dy: i32) -> Option<u32> {
        let to = if dx.unsigned_abs() | dy.unsigned_abs() <= 1 {
            Some(cell.wrapping_add_signed(dy * self.stride() as i32 + dx)).filter(|&index| self.contains(index))
        } else {
            let (x, y) = self.coordinates(cell);
            self.cell_at(i64::from(x) + i64::from(dx), i64::from(y) + i64::from(dy))
        };
        to.filter(|&to| !self.has_thin_walls() || !self.is_parted(cell, to))
    }

    #[inline]
    pub fn has_thin_walls(&self) -> bool {
        !self.thin_walls.is_empty()
    }

    /// Whether two places lie in one row or column, with a thin wall between them.
    pub fn is_parted(&self, one: u32, other: u32) -> bool {
        let first = one.min(other) as usize;
        let last = one.max(other) as usize;
        let stride = self.stride() as usize;
        let has = |bit: usize| self.thin_walls.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1);
        match last - first {
            1 => has(2 * first),
            gap if gap.is_multiple_of(stride) => (first..last).step_by(stride).any(|place| has(2 * place + 1)),
            _ => first / stride == last / stride && (first..last).any(|place| has(2 * place)),
        }
    }

    /// Puts a thin wall between two places that are neighbours.
    pub(super) fn part(&mut self, one: u32, other: u32) {
        let bit = 2 * one.min(other) as usize + usize::from(one.abs_diff(other) > 1);
        self.thin_walls.resize(self.slots().div_ceil(32), 0);
        self.thin_walls[bit / 64] |= 1 << (bit % 64);
    }

    /// The two places beside each thin wall, in reading order.
    pub fn thin_walls(&self) -> impl Iterator<Item = [u32; 2]> {
        let walls = self.thin_walls.iter().enumerate().flat_map(|(at, &word)| bits(word).map(move |bit| 64 * at + bit));
        walls.map(|bit| [bit as u32 / 2, bit as u32 / 2 + if bit % 2 == 0 { 1 } else { self.stride() }])
    }
}

/// Builds a grid in reading order, up to 64 places at a time. Its memory grows with the places given.
pub struct GridWriter {
    width: u32,
    height: u32,
    /// The places so far, whole words only, from the word that holds the first.
    words: Vec<u64>,
    /// The `filled` places that follow them.
    partial: u64,
    filled: u32,
}

impl GridWriter {
    /// The size must [fit](Grid::fits).
    pub fn new(width: usize, height: usize) -> GridWriter {
        // Untouched capacity is free, and spares boards of the usual sizes every copy.
        let words = Vec::with_capacity(((height + 2) * (width + 1) / 64 + 2).min(1 << 16));
        GridWriter { width: width as u32, height: height as u32, words, partial: 0, filled: (width as u32 + 2) % 64 }
    }

    /// Adds `count` places, at most 64, to the row. `cells` has no bit beyond them.
    #[inline]
    pub fn push(&mut self, cells: u64, count: u32) {
        self.partial |= cells << self.filled;
        if self.filled + count >= 64 {
            self.words.push(self.partial);
            self.partial = cells >> 1 >> (63 - self.filled);
        }
        self.filled = (self.filled + count) % 64;
    }

    /// Ends a row, which must be complete.
    #[inline]
    pub fn end_row(&mut self) {
        self.push(0, 1);
    }

    /// Every row must have been ended.
    pub fn finish(mut self) -> Grid {
        self.words.push(self.partial);
        self.words.splice(..0, std::iter::repeat_n(0, (self.width as usize + 2) / 64));
        let mut grid = Grid::without_bits(self.width, self.height);
        self.words.resize(grid.slots().div_ceil(64), 0);
        grid.bits = self.words.into();
        grid.counted()
    }
}
