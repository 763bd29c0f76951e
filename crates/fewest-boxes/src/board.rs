//! The floor as sets of cells, on which the walker's region and all its pushes are found a word at a time.

use crate::cells::Cells;
use crate::floor::{Cell, Direction, Floor, Way, opposite};
use crate::tables::Tables;

/// One push or pull.
#[derive(Clone, Copy)]
pub struct Shove {
    /// The box's cells.
    pub from: Cell,
    pub to: Cell,
    /// The walker's cells.
    pub stand: Cell,
    pub walker: Cell,
}

impl Shove {
    /// The box on `from` goes in this direction.
    #[inline(always)]
    pub fn new(floor: &Floor, way: Way, from: Cell, direction: Direction) -> Shove {
        let to = floor.next(from, direction);
        match way {
            Way::Push => Shove { from, to, stand: floor.next(from, opposite(direction)), walker: from },
            Way::Pull => Shove { from, to, stand: to, walker: floor.next(to, direction) },
        }
    }
}

pub struct Board<const N: usize> {
    width: u32,
    pub floor: Cells<N>,
    /// By direction: the cells that have a neighbour there.
    open: [Cells<N>; 4],
    pub live: Cells<N>,
    /// By way: the cells that must hold a box when a search that way ends.
    pub wanted: [Cells<N>; 2],
    /// By way: those that may.
    pub allowed: [Cells<N>; 2],
    /// The cells on which the walker may end.
    pub ends: Cells<N>,
}

impl<const N: usize> Board<N> {
    pub fn new(tables: &Tables) -> Board<N> {
        let floor = &tables.floor;
        let mut open = [Cells::NONE; 4];
        let all = Cells::of(&floor.cells);
        for &cell in &floor.cells {
            for (open, next) in open.iter_mut().zip(floor.neighbours(cell)) {
                if all.has(next) {
                    open.add(cell);
                }
            }
        }
        let targets = Cells::of(&floor.targets);
        let starts = Cells::of(&floor.boxes);
        Board {
            width: floor.width as u32,
            floor: all,
            open,
            live: Cells::of(&tables.live),
            wanted: [targets, starts],
            allowed: [targets | Cells::of(&floor.parking), starts],
            ends: Cells::of(&floor.ends),
        }
    }

    /// The neighbours of these cells in one direction.
    #[inline(always)]
    pub fn step(&self, cells: Cells<N>, direction: Direction) -> Cells<N> {
        let cells = cells & self.open[direction];
        match direction {
            0 => cells.raised(1),
            1 => cells.lowered(1),
            2 => cells.raised(self.width),
            _ => cells.lowered(self.width),
        }
    }

    /// The cells whose neighbour in this direction is one of these.
    #[inline(always)]
    pub fn before(&self, cells: Cells<N>, direction: Direction) -> Cells<N> {
        self.step(cells, opposite(direction))
    }

    #[inline(always)]
    pub fn around(&self, cells: Cells<N>) -> Cells<N> {
        self.step(cells, 0) | self.step(cells, 1) | self.step(cells, 2) | self.step(cells, 3)
    }

    /// The `free` cells that can be reached from `seeds`, which are among them.
    #[inline]
    pub fn flood(&self, seeds: Cells<N>, free: Cells<N>) -> Cells<N> {
        let joined = free & self.open[0];
        let mut reached = seeds;
        loop {
            let mut grown = reached.carried_through(joined) & free;
            grown |= grown.lowered(1) & joined;
            grown |= (grown.raised(self.width) | grown.lowered(self.width)) & free;
            if grown == reached {
                return reached;
            }
            reached = grown;
        }
    }

    /// The walker's region after a shove, from its `region` before. `free` is the floor without boxes afterwards.
    #[inline(always)]
    pub fn region_after(&self, floor: &Floor, shove: Shove, region: Cells<N>, free: Cells<N>) -> Cells<N> {
        let stays_whole = !region.has(shove.to) || can_be_passed(floor, shove.to, &free);
        let known = if stays_whole { region & free } else { Cells::NONE };
        self.flood(known.with(shove.walker), free)
    }

    /// The `boxes` that a walker in `region` can shove in this direction onto a live cell that is `free`.
    #[inline(always)]
    pub fn movable(
        &self,
        way: Way,
        boxes: Cells<N>,
        region: Cells<N>,
        free: Cells<N>,
        direction: Direction,
    ) -> Cells<N> {
        match way {
            Way::Push => boxes & self.step(region, direction) & self.before(free & self.live, direction),
            Way::Pull => boxes & self.before(region & self.live & self.before(free, direction), direction),
        }
    }

    /// The `boxes` of which none can be the first to move.
    #[inline]
    pub fn frozen(&self, way: Way, boxes: Cells<N>) -> Cells<N> {
        let mut stuck = boxes;
        loop {
            let free = self.floor - stuck;
            let movable = |direction| self.movable(way, stuck, free, free, direction);
            let loose = movable(0) | movable(1) | movable(2) | movable(3);
            stuck -= loose;
            if loose.is_empty() || stuck.is_empty() {
                return stuck;
            }
        }
    }

    /// Whether the box that has just come to `cell` freezes itself or others where they may not stay.
    #[inline(always)]
    pub fn freezes(&self, floor: &Floor, way: Way, cell: Cell, free: Cells<N>) -> bool {
        let can_go = |direction| {
            let shove = Shove::new(floor, way, cell, direction);
            let beside = if way == Way::Push { shove.stand } else { shove.walker };
            free.has(shove.to) && free.has(beside) && self.live.has(shove.to)
        };
        !(0..4).any(can_go) && !self.frozen(way, self.floor - free).is_within(self.allowed[way as usize])
    }

    /// Whether the boxes stand as they must when a search this way ends.
    #[inline(always)]
    pub fn are_home(&self, way: Way, boxes: Cells<N>) -> bool {
        self.wanted[way as usize].is_within(boxes) && boxes.is_within(self.allowed[way as usize])
    }
}

/// Whether the free neighbours of a box's cell are joined by the eight places around it. Then the box parts nothing.
#[inline(always)]
pub fn can_be_passed<const N: usize>(floor: &Floor, cell: Cell, free: &Cells<N>) -> bool {
    let around = floor.neighbours(cell);
    let is_free = around.map(|next| free.has(next));
    let is_joined = |along: usize, across: usize| {
        u8::from(is_free[along] && is_free[across] && free.has(floor.next(around[along], across)))
    };
    let joins = is_joined(0, 2) + is_joined(0, 3) + is_joined(1, 2) + is_joined(1, 3);
    is_free.into_iter().map(u8::from).sum::<u8>() <= joins + 1
}
