//! Deadlocks that take a small search to see: a few boxes around a corral, which cannot be cleared even on their own.
//!
//! Taking boxes off the floor only makes a position easier. So the search has only the boxes near the corral, and
//! takes off each one that is pushed away from there. If it runs out of pushes before the rest stand on targets, every
//! position with those boxes is dead. Verdicts are kept, since the same few boxes recur in many positions.

use fewest_base::work::Work;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::{Board, Shove};
use crate::cells::Cells;
use crate::floor::{Cell, Floor, Way};

/// A search that has seen so many positions is given up.
const MOST_POSITIONS: usize = 100;
/// The verdicts take no more than about this.
const MOST_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Deadlocks<const N: usize> {
    /// By boxes and the first cell of the walker's region: whether that is known to be dead.
    verdicts: FxHashMap<(Cells<N>, Cell), bool>,
    seen: FxHashSet<(Cells<N>, Cell)>,
    /// Boxes, and the walker's region.
    waiting: Vec<(Cells<N>, Cells<N>)>,
    /// What the searches have cost since this was last set to 0.
    pub work: Work,
}

enum Outcome<const N: usize> {
    Dead,
    Unknown,
    /// A box can be pushed away. The position is dead if the other boxes then are, with the walker on this cell.
    Fewer(Cells<N>, Cell),
}

impl<const N: usize> Deadlocks<N> {
    /// About what the verdicts take, in a table that may be half empty.
    pub fn bytes(&self) -> usize {
        self.verdicts.len() * 2 * size_of::<((Cells<N>, Cell), bool)>()
    }

    /// Looks at the corrals near the boxes that have `moved`.
    pub fn is_dead(
        &mut self,
        board: &Board<N>,
        floor: &Floor,
        boxes: Cells<N>,
        region: Cells<N>,
        moved: Cells<N>,
    ) -> bool {
        let unreached = board.floor - boxes - region;
        let near = moved | board.around(moved) & boxes;
        let mut left = board.around(near) & unreached;
        while let Some(cell) = left.first() {
            let corral = board.flood(Cells::one(cell), unreached);
            left -= corral;
            let fence = board.around(corral) & boxes;
            let group = fence | board.around(fence) & boxes;
            if group != boxes && self.verdict(board, floor, group, region) {
                return true;
            }
        }
        false
    }

    /// Whether these boxes alone are dead, if the walker can reach `seeds`.
    fn verdict(&mut self, board: &Board<N>, floor: &Floor, boxes: Cells<N>, seeds: Cells<N>) -> bool {
        let region = board.flood(seeds, board.floor - boxes);
        let key = (boxes, first_of(region));
        self.work += 20 + 20 * N as Work;
        if let Some(&is_dead) = self.verdicts.get(&key) {
            return is_dead;
        }
        let is_dead = match self.search(board, floor, boxes, region) {
            Outcome::Dead => true,
            Outcome::Unknown => false,
            Outcome::Fewer(rest, walker) => self.verdict(board, floor, rest, Cells::one(walker)),
        };
        if self.bytes() > MOST_BYTES {
            self.verdicts.retain(|_, is_dead| *is_dead);
            if self.bytes() > MOST_BYTES / 2 {
                self.verdicts.clear();
            }
        }
        self.verdicts.insert(key, is_dead);
        is_dead
    }

    fn search(&mut self, board: &Board<N>, floor: &Floor, boxes: Cells<N>, region: Cells<N>) -> Outcome<N> {
        let inside = board.floor - region;
        if inside == boxes {
            return Outcome::Unknown;
        }
        self.seen.clear();
        self.waiting.clear();
        self.seen.insert((boxes, first_of(region)));
        self.waiting.push((boxes, region));
        let mut done = 0;
        while let Some(&(boxes, region)) = self.waiting.get(done) {
            if boxes.is_within(board.allowed[Way::Push as usize]) || self.seen.len() > MOST_POSITIONS {
                return Outcome::Unknown;
            }
            for direction in 0..4 {
                for from in board.movable(Way::Push, boxes, region, board.floor - boxes, direction).iter() {
                    self.work += 30 + 20 * N as Work;
                    let shove = Shove::new(floor, Way::Push, from, direction);
                    let after = boxes.without(from).with(shove.to);
                    let free = board.floor - after;
                    if board.freezes(floor, Way::Push, shove.to, free) {
                        continue;
                    }
                    if !inside.has(shove.to) {
                        return if done == 0 { Outcome::Fewer(boxes.without(from), from) } else { Outcome::Unknown };
                    }
                    let region = board.region_after(floor, shove, region, free);
                    if self.seen.insert((after, first_of(region))) {
                        self.waiting.push((after, region));
                    }
                }
            }
            done += 1;
        }
        Outcome::Dead
    }
}

fn first_of<const N: usize>(region: Cells<N>) -> Cell {
    region.first().expect("a region holds the walker")
}
