//! A box that is frozen on a target is a wall from then on, and may cut other boxes off from other targets.
//!
//! The *room* is what the walker can still reach. For each room that occurs, the cells are found from which a lone box
//! can reach each target. Too few boxes on those cells, or a box on none of them, makes a position dead.

use fewest_base::work::Work;
use rustc_hash::FxHashMap;

use crate::board::Board;
use crate::cells::Cells;
use crate::floor::{Cell, Way};

/// What is kept takes no more than about this.
const MOST_BYTES: usize = 4 << 20;

pub struct Blockades<const N: usize> {
    way: Way,
    rooms: FxHashMap<Cells<N>, Needs<N>>,
    /// About what the rooms take.
    pub bytes: usize,
    /// What the tests have cost since this was last set to 0.
    pub work: Work,
}

struct Needs<const N: usize> {
    /// The cells from which a box can reach one on which it may stay.
    live: Cells<N>,
    /// Sets of cells, each with the number of targets that can be reached from nowhere else.
    supplies: Vec<(Cells<N>, u32)>,
}

impl<const N: usize> Blockades<N> {
    pub fn new(way: Way) -> Blockades<N> {
        Blockades { way, rooms: FxHashMap::default(), bytes: 0, work: 0 }
    }

    pub fn is_dead(&mut self, board: &Board<N>, boxes: Cells<N>, region: Cells<N>) -> bool {
        let way = self.way as usize;
        if !boxes.meets(board.allowed[way]) {
            return false;
        }
        self.work += 30 * N as Work;
        let frozen = board.frozen(self.way, boxes);
        if frozen.is_empty() {
            return false;
        }
        let room = board.flood(region, board.floor - frozen);
        if !(boxes - room).is_within(board.allowed[way]) || !(board.wanted[way] - room).is_within(boxes) {
            return true;
        }
        if self.bytes > MOST_BYTES {
            self.rooms.clear();
            self.bytes = 0;
        }
        let needs = self.rooms.entry(room).or_insert_with(|| {
            let needs = Needs::of(board, self.way, room);
            self.bytes += (6 + needs.supplies.len()) * size_of::<(Cells<N>, u32)>();
            self.work += Work::from(board.wanted[way].len()) * 100 * N as Work;
            needs
        });
        !(boxes & room).is_within(needs.live)
            || needs.supplies.iter().any(|&(cells, count)| (boxes & cells).len() < count)
    }
}

impl<const N: usize> Needs<N> {
    fn of(board: &Board<N>, way: Way, room: Cells<N>) -> Needs<N> {
        let movable = [0, 1, 2, 3].map(|direction| board.movable(way, room, room, room, direction));
        let leading_to = |ends: Cells<N>| {
            let mut cells = ends;
            loop {
                let before = cells;
                for (direction, &movable) in movable.iter().enumerate() {
                    cells |= board.before(cells, direction) & movable;
                }
                if cells == before {
                    return cells;
                }
            }
        };
        let wanted = board.wanted[way as usize] & room;
        let sources: Vec<Cells<N>> = wanted.iter().map(|cell: Cell| leading_to(Cells::one(cell))).collect();
        let mut supplies: Vec<(Cells<N>, u32)> = Vec::new();
        for cells in sources {
            // Whatever leads to a target among these cells is among them too.
            if supplies.iter().all(|(known, _)| *known != cells) {
                supplies.push((cells, (cells & wanted).len()));
            }
        }
        Needs { live: leading_to(board.allowed[way as usize] & room), supplies }
    }
}
