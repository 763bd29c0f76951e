//! Charges each move of one piece for the way of the hole that it goes into.
//!
//! Follow each hole of a plan. Before the piece first goes into it, it comes from its start or from another piece's
//! exit, and after that from where the piece left it. Those ways share no move, and none is a move of the piece. Any
//! plan is thus a path of this search at no greater cost, since each of these only lowers a price:
//!
//! - no way costs more than the cap, but the first, which goes round the piece's start;
//! - a first hole may be used again once the piece has been further from it than the cap;
//! - it knows `recall` of the holes that it left, at most. Of the others it knows only that none is nearer to the goal
//!   than `forgotten`.
//!
//! What is left costs the piece's distance, and two more for each step, less what a hole that is not behind it saves once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Graph, UNREACHED};
use fewest_base::words::counted;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::finding::{Doubt, require};

const MOST_RECALL: usize = 4;
const MOST_POSITIONS: usize = 1 << 23;
const NOWHERE: u32 = u32::MAX;

pub(super) struct Store<'a> {
    pub(super) graph: &'a Graph,
    pub(super) is_empty: &'a [bool],
    pub(super) to_goal: &'a [u32],
    pub(super) to_exit: &'a [u32],
    pub(super) recall: usize,
    pub(super) budget: &'a Budget,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Position {
    piece: u32,
    /// Cells that it left, unless their holes were used: the last, the one before, and older ones, lowest first.
    behind: [u32; MOST_RECALL],
    /// No hole that it has forgotten is nearer to the goal than this.
    forgotten: u32,
    /// The first holes that it has gone into, as far as they are within the cap.
    used: SmallVec<[u32; 4]>,
}

/// The cells near one, nearest first, with their distances.
type Ball = Vec<(u32, u32)>;

/// The hole that a move of the piece goes into.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hole {
    /// One of which the search knows nothing more.
    Any,
    /// The one that starts on this cell.
    First(u32),
    /// The one at this place in `behind`.
    Behind(usize),
}

/// Each hole that can come for a move, with the price of its way.
type Ways = SmallVec<[(u32, Hole); 16]>;

struct Search<'a> {
    store: &'a Store<'a>,
    start: u32,
    cap: u32,
    /// The levels of the first holes, rising.
    first_levels: Vec<u32>,
    /// By centre and closed cell: the cells within the cap.
    balls: FxHashMap<(u32, u32), Ball>,
    memory: Reservation,
}

impl Store<'_> {
    /// A cell's distance from the goal.
    fn level(&self, cell: u32) -> u32 {
        self.to_goal.get(cell as usize).copied().unwrap_or(UNREACHED)
    }

    /// The cells from `centre` on, round `closed`, up to the first whose distance `is_last`.
    fn ball(&self, centre: u32, closed: u32, is_last: impl Fn(u32, u32) -> bool) -> Result<Ball, Stop> {
        let mut ball = vec![(centre, 0)];
        let mut seen = FxHashSet::from_iter([centre, closed]);
        let mut done = 0;
        let mut ticker = self.budget.ticker();
        while let Some(&(cell, distance)) = ball.get(done)
            && !is_last(cell, distance)
        {
            ticker.spend(self.graph.adjacent(cell).len())?;
            for &next in self.graph.adjacent(cell) {
                if seen.insert(next) {
                    ball.push((next, distance + 1));
                }
            }
            done += 1;
        }
        Ok(ball)
    }

    /// Confirms that no path of the search takes the piece from `start` to a goal for less than `bound`.
    pub(super) fn rule_out(&self, start: u32, bound: u64) -> Result<(), Doubt> {
        require((2..=MOST_RECALL).contains(&self.recall), || format!("its recall is not from 2 to {MOST_RECALL}"))?;
        let mut search = Search::new(self, start)?;
        let mut ticker = self.budget.ticker();
        let first =
            Position { piece: start, behind: [NOWHERE; MOST_RECALL], forgotten: UNREACHED, used: SmallVec::new() };
        let mut least = FxHashMap::from_iter([(first.clone(), 0)]);
        let mut queue = BinaryHeap::new();
        if bound > u64::from(self.level(start)) {
            queue.push(Reverse((0u64, first)));
        }
        while let Some(Reverse((cost, position))) = queue.pop() {
            require(self.level(position.piece) > 0, || {
                format!("its search brings the piece to a goal in {}", counted(cost, "move"))
            })?;
            if least.len() > MOST_POSITIONS {
                return Err(Doubt::Unchecked("the search of the holes is too large to repeat".to_owned()));
            }
            if least[&position] != cost {
                continue;
            }
            for &to in self.graph.adjacent(position.piece) {
                search.add_balls(&position, to)?;
                for (price, hole) in search.ways(&position, to)? {
                    let cost = cost + 1 + u64::from(price);
                    ticker.spend(4)?;
                    if cost + u64::from(self.level(to)) >= bound {
                        continue;
                    }
                    let next = search.after(&position, to, hole);
                    if cost + search.left(&next) < bound && least.get(&next).is_none_or(|&known| cost < known) {
                        search.memory.grow(4 * size_of::<Position>())?;
                        least.insert(next.clone(), cost);
                        queue.push(Reverse((cost, next)));
                    }
                }
            }
        }
        Ok(())
    }
}

impl<'a> Search<'a> {
    fn new(store: &'a Store<'a>, start: u32) -> Result<Search<'a>, Stop> {
        let holes = (0..store.graph.len() as u32).filter(|&cell| store.is_empty[cell as usize]);
        let mut first_levels: Vec<u32> = holes.map(|cell| store.level(cell)).collect();
        first_levels.sort_unstable();
        let cap = store.recall as u32 + 2;
        Ok(Search { store, start, cap, first_levels, balls: FxHashMap::default(), memory: store.budget.reserve(0)? })
    }

    /// Finds the balls that the prices of a move to `to` need.
    fn add_balls(&mut self, position: &Position, to: u32) -> Result<(), Stop> {
        for (centre, closed) in [(to, NOWHERE), (to, position.piece), (position.piece, position.behind[0])] {
            if !self.balls.contains_key(&(centre, closed)) {
                let ball = self.store.ball(centre, closed, |_, distance| distance == self.cap)?;
                self.memory.grow(2 * size_of_val(ball.as_slice()))?;
                self.balls.insert((centre, closed), ball);
            }
        }
        Ok(())
    }

    /// The hole's distance from `centre` round `closed`. Beyond the cap it is a large number to which 1 can be added.
    fn distance(&self, centre: u32, closed: u32, hole: u32) -> u32 {
        let found = self.balls[&(centre, closed)].iter().find(|&&(cell, _)| cell == hole);
        found.map_or(UNREACHED - 1, |&(_, distance)| distance)
    }

    fn ways(&self, position: &Position, to: u32) -> Result<Ways, Stop> {
        let Position { piece, behind, .. } = *position;
        let store = self.store;
        let is_first_move = behind[0] == NOWHERE;
        let of_unknown = if is_first_move {
            let ball = store.ball(to, piece, |cell, _| store.is_empty[cell as usize])?;
            let nearest = ball.iter().find(|&&(cell, _)| store.is_empty[cell as usize]);
            nearest.map_or(UNREACHED, |&(_, distance)| distance.max(self.cap))
        } else {
            position.forgotten.saturating_sub(store.level(to)).min(self.cap)
        };
        let of_any = of_unknown.min(store.to_exit[to as usize]);
        let mut ways = Ways::new();
        if of_any != UNREACHED {
            ways.push((of_any, Hole::Any));
        }

        // To take no known hole at all, for no more, leaves every later choice open.
        let too_dear = of_any.min(self.cap);
        let closed = if is_first_move { piece } else { NOWHERE };
        for &(cell, distance) in &self.balls[&(to, closed)] {
            if store.is_empty[cell as usize] && !position.used.contains(&cell) && distance < too_dear {
                ways.push((distance, Hole::First(cell)));
            }
        }
        for (age, hole) in behind.into_iter().enumerate().filter(|&(_, hole)| hole != NOWHERE) {
            let distance = match age {
                0 => self.distance(to, piece, hole),
                // It can have crossed the piece's cell only while the piece stood on the one before.
                1 => self.distance(to, piece, hole).min(self.distance(piece, behind[0], hole) + 1),
                _ => self.distance(to, NOWHERE, hole),
            };
            if distance < too_dear {
                ways.push((distance, Hole::Behind(age)));
            }
        }
        Ok(ways)
    }

    /// The position after the piece has gone into this hole on `to`.
    fn after(&self, position: &Position, to: u32, hole: Hole) -> Position {
        let store = self.store;
        let kept = |age: usize| if hole == Hole::Behind(age) { NOWHERE } else { position.behind[age] };
        let mut older = [1, 2, 3].map(kept).map(|cell| (store.level(cell), cell));
        older.sort_unstable();
        let (first_beyond_recall, _) = older[store.recall - 2];
        let forgotten = position.forgotten.min(first_beyond_recall).min(store.level(to) + self.cap - 1);
        let known = |(level, cell): (u32, u32)| if level < forgotten { cell } else { NOWHERE };
        let behind = [position.piece, kept(0), known(older[0]), known(older[1])];

        let mut used = position.used.clone();
        if let Hole::First(cell) = hole {
            used.push(cell);
        }
        used.retain(|cell| self.distance(to, NOWHERE, *cell) <= self.cap);
        used.sort_unstable();
        Position { piece: to, behind, forgotten, used }
    }

    /// The least that a position must still cost.
    fn left(&self, position: &Position) -> u64 {
        let store = self.store;
        let distance = store.level(position.piece);
        let has_unknown_holes = position.forgotten <= distance || store.to_exit[position.piece as usize] != UNREACHED;
        if has_unknown_holes || distance > store.level(self.start) {
            return distance.into();
        }
        // A hole that is nearer to the goal than the piece saves 2, and one that is as near saves 1.
        let saving = |&hole: &u32| i64::from(store.level(hole) < distance) + i64::from(store.level(hole) <= distance);
        let by_behind: i64 = position.behind.iter().map(saving).sum();
        let nearer = self.first_levels.partition_point(|&level| level < distance);
        let no_further = self.first_levels.partition_point(|&level| level <= distance);
        let by_unused_firsts = (nearer + no_further) as i64 - position.used.iter().map(saving).sum::<i64>();
        let returns = 2 * i64::from(distance) - by_behind - by_unused_firsts;
        u64::from(distance) + returns.max(0) as u64
    }
}
