//! A *haul* takes one box anywhere, by any number of pushes or pulls, while the others stay.

use crate::board::{Board, Shove};
use crate::cells::Cells;
use crate::floor::{Cell, Floor, Way, opposite};

#[derive(Clone, Copy)]
pub struct Haul<const N: usize> {
    pub to: Cell,
    pub walker: Cell,
    pub region: Cells<N>,
    /// The haul that is one shove shorter.
    shorter: usize,
}

#[derive(Default)]
pub struct Hauls<const N: usize> {
    /// In order of length. The first leaves the box where it is.
    pub list: Vec<Haul<N>>,
}

impl<const N: usize> Hauls<N> {
    /// Lists the hauls of the box on `from`, one for each cell and region. `free` is the floor without the other boxes.
    pub fn find(&mut self, board: &Board<N>, floor: &Floor, way: Way, from: Cell, region: Cells<N>, free: Cells<N>) {
        self.list.clear();
        self.list.push(Haul {
            to: from,
            walker: region.first().expect("a region holds the walker"),
            region,
            shorter: 0,
        });
        // By direction: the cells on which the box has been with the walker able to stand on that side of it.
        let mut seen = [Cells::<N>::NONE; 4];
        let note = |seen: &mut [Cells<N>; 4], cell: Cell, region: Cells<N>| {
            for (seen, next) in seen.iter_mut().zip(floor.neighbours(cell)) {
                if region.has(next) {
                    seen.add(cell);
                }
            }
        };
        note(&mut seen, from, region);
        let mut done = 0;
        while let Some(&Haul { to: from, region, .. }) = self.list.get(done) {
            for direction in 0..4 {
                let shove = Shove::new(floor, way, from, direction);
                let side = if way == Way::Push { opposite(direction) } else { direction };
                let is_legal = region.has(shove.stand) && free.has(shove.to) && free.has(shove.walker);
                if is_legal && board.live.has(shove.to) && !seen[side].has(shove.to) {
                    let region = board.region_after(floor, shove, region, free.without(shove.to));
                    note(&mut seen, shove.to, region);
                    self.list.push(Haul { to: shove.to, walker: shove.walker, region, shorter: done });
                }
            }
            done += 1;
        }
    }

    /// The box's cells in the haul that ends on `to` with the walker able to reach that cell, from the last to the first.
    pub fn track(&self, to: Cell, walker: Cell) -> impl Iterator<Item = Cell> {
        let last = self.list.iter().position(|haul| haul.to == to && haul.region.has(walker));
        let shorter = |&index: &usize| (index > 0).then(|| self.list[index].shorter);
        std::iter::successors(last, shorter).map(|index| self.list[index].to)
    }
}
