//! Cells of a grid, and the four ways out of them.

use fewest_model::puzzle::Grid;

/// Column and row. One step outside the grid wraps round, and is a wall.
pub(super) type Point = [u32; 2];

/// Left, right, up or down, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading(pub(super) u8);

/// A set of headings, as a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Exits(pub(super) u8);

impl Heading {
    /// 0 along a row, 1 along a column.
    #[inline]
    pub(super) fn axis(self) -> usize {
        usize::from(self.0 >> 1 & 1)
    }

    /// Whether the coordinate rises.
    #[inline]
    pub(super) fn is_forward(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn back(self) -> Heading {
        Heading(self.0 ^ 1)
    }

    #[inline]
    pub(super) fn step(self, [x, y]: Point) -> Point {
        let (dx, dy) = [(-1, 0), (1, 0), (0, -1), (0, 1)][usize::from(self.0 & 3)];
        [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)]
    }
}

impl Exits {
    pub(super) const ALL: Exits = Exits(0b1111);

    pub(super) fn at(grid: &Grid, cell: Point) -> Exits {
        let is_open = |[x, y]: Point| grid.cell_at(x.into(), y.into()).is_some();
        Exits(Exits::ALL.iter().filter(|heading| is_open(heading.step(cell))).map(|heading| 1 << heading.0).sum())
    }

    #[inline]
    pub(super) fn without(self, heading: Heading) -> Exits {
        Exits(self.0 & !(1 << heading.0))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(super) fn iter(mut self) -> impl Iterator<Item = Heading> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let heading = Heading(self.0.trailing_zeros() as u8);
            self = self.without(heading);
            Some(heading)
        })
    }
}
