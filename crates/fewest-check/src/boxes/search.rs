//! Dijkstra's search from push to push, for a plan below some bound.
//!
//! It leaves out a position in which a box can reach no goal, or is frozen off one, and a position whose cost and the
//! boxes' distances to their nearest goals come to the bound.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use fewest_base::budget::{Budget, Stop};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::level::{Level, NEVER, Walk};
use crate::search::Ending;

/// A search of more positions would take minutes.
const MOST_POSITIONS: usize = 12_000_000;

/// The boxes' cells, rising, and then the walker's. Where walks are free, that is the first cell that it can reach.
type Position = SmallVec<[u16; 12]>;

pub(crate) fn search(level: &Level<'_>, are_walks_free: bool, bound: u64, budget: &Budget) -> Result<Ending, Stop> {
    if level.grid.slots() > usize::from(u16::MAX) {
        return Ok(Ending::TooLarge);
    }
    let mut search = Search {
        level,
        are_walks_free,
        bound,
        distances: level.pushes_to_goal(),
        is_free: level.floor_without(&[]),
        walk: Walk::new(level),
        costs: FxHashMap::default(),
        waiting: BTreeMap::new(),
        pushes: Vec::new(),
    };
    let mut start: Position = level.starts().map(|cell| cell as u16).collect();
    start.sort_unstable();
    start.push(level.walker.start as u16);
    let bytes = 4 * size_of::<Position>() + if start.spilled() { 4 * start.len() + 32 } else { 0 };
    search.waiting.insert(0, vec![start.clone()]);
    search.costs.insert(start, 0);
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    while let Some((cost, positions)) = search.waiting.pop_first() {
        for position in positions {
            if search.costs[&position] == cost {
                search.expand(&position, cost);
            }
            ticker.spend(level.grid.cell_count())?;
            if search.costs.len() > MOST_POSITIONS
                || memory.resize(search.costs.len().next_multiple_of(256) * bytes).is_err()
            {
                return Ok(if search.bound < bound { Ending::Found(search.bound) } else { Ending::TooLarge });
            }
        }
    }
    Ok(if search.bound < bound { Ending::Found(search.bound) } else { Ending::Cleared(search.costs.len() as u64) })
}

struct Search<'a> {
    level: &'a Level<'a>,
    are_walks_free: bool,
    /// It falls to the cost of each plan that is found.
    bound: u64,
    distances: Vec<u32>,
    /// By place, with the boxes of the position that is being expanded.
    is_free: Vec<bool>,
    walk: Walk,
    costs: FxHashMap<Position, u64>,
    waiting: BTreeMap<u64, Vec<Position>>,
    /// Those of that position: which box, where it goes, and the cost afterwards.
    pushes: Vec<(usize, u32, u64)>,
}

impl Search<'_> {
    fn expand(&mut self, position: &[u16], cost: u64) {
        let level = self.level;
        let (&walker, boxes) = position.split_last().expect("a position has its walker");
        let distance_of = |cell: u16| u64::from(self.distances[usize::from(cell)]);
        let distance: u64 = boxes.iter().copied().map(distance_of).sum();
        boxes.iter().for_each(|&cell| self.is_free[usize::from(cell)] = false);
        self.walk.spread(level, walker.into(), &self.is_free);
        let price = |steps: u32| if self.are_walks_free { 0 } else { u64::from(steps) };
        let is_done = distance == 0 && level.targets.iter().all(|&cell| !self.is_free[cell as usize]);
        if is_done && let Some(steps) = self.walk.steps_to_end(level) {
            self.bound = self.bound.min(cost + price(steps));
        }
        for (index, &cell) in boxes.iter().enumerate().filter(|_| distance < u64::from(NEVER)) {
            for (stand, to) in level.pushes(cell.into()) {
                if let Some(steps) = self.walk.steps_to(stand)
                    && self.is_free[to as usize]
                    && self.distances[to as usize] != NEVER
                {
                    let cost = cost + price(steps) + 1;
                    if cost + distance - distance_of(cell) + distance_of(to as u16) < self.bound {
                        self.pushes.push((index, to, cost));
                    }
                }
            }
        }
        while let Some((index, to, cost)) = self.pushes.pop() {
            self.push(boxes, index, to, cost);
        }
        boxes.iter().for_each(|&cell| self.is_free[usize::from(cell)] = true);
    }

    fn push(&mut self, boxes: &[u16], index: usize, to: u32, cost: u64) {
        let from = boxes[index];
        self.is_free[usize::from(from)] = true;
        self.is_free[to as usize] = false;
        if !self.freezes(to) {
            let mut next = Position::from_slice(boxes);
            next[index] = to as u16;
            next.sort_unstable();
            let mut walker = from;
            if self.are_walks_free {
                self.walk.spread(self.level, from.into(), &self.is_free);
                walker = self.walk.cells.iter().min().map_or(from, |&first| first as u16);
            }
            next.push(walker);
            self.queue(next, cost);
        }
        self.is_free[to as usize] = true;
        self.is_free[usize::from(from)] = false;
    }

    fn queue(&mut self, position: Position, cost: u64) {
        match self.costs.entry(position.clone()) {
            Entry::Occupied(known) if *known.get() <= cost => {}
            entry => {
                entry.insert_entry(cost);
                self.waiting.entry(cost).or_default().push(position);
            }
        }
    }

    /// Whether the box on this cell fills a square of four places with walls and boxes, not all of those on goals.
    fn freezes(&self, cell: u32) -> bool {
        let row = self.level.grid.stride();
        let is_misplaced = |&place: &u32| self.level.grid.contains(place) && self.distances[place as usize] != 0;
        [cell - row - 1, cell - row, cell - 1, cell].into_iter().any(|corner| {
            let square = [corner, corner + 1, corner + row, corner + row + 1];
            square.iter().all(|&place| !self.is_free[place as usize]) && square.iter().any(is_misplaced)
        })
    }
}
