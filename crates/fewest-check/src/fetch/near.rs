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
use std::collections::hash_map::Entry;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Graph, UNREACHED};
use fewest_base::words::counted;
use rustc_hash::FxHashMap;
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

    forgotten: u32,
    used: SmallVec<[u32; 4]>,
}

/// The cells near one, nearest first, with their distances.
type Ball = Vec<(u32, u32)>;

impl Store<'_> {
    /// The cells from `centre` on, round `closed`, up to the first whose distance `is_last`.
    fn ball(&self, centre: u32, closed: u32, is_last: impl Fn(u32, u32) -> bool) -> Result<Ball, Stop> {
        let (mut ball, mut seen, mut done) = (vec![(centre, 0)], rustc_hash::FxHashSet::from_iter([centre, closed]), 0);
        let mut ticker = self.budget.ticker();
        while let Some(&(cell, distance)) = ball.get(done).filter(|own| !is_last(own.0, own.1)) {
            ticker.spend(self.graph.adjacent(cell).len())?;
            ball.extend(
                self.graph.adjacent(cell).iter().filter(|&&next| seen.insert(next)).map(|&next| (next, distance + 1)),
            );
            done += 1;
        }
        Ok(ball)
    }

    pub(super) fn rule_out(&self, start: u32, bound: u64) -> Result<(), Doubt> {
        require((2..=MOST_RECALL).contains(&self.recall), || format!("its recall is not from 2 to {MOST_RECALL}"))?;
        let (cap, level) =
            (self.recall as u32 + 2, |cell: u32| self.to_goal.get(cell as usize).copied().unwrap_or(UNREACHED));
        let (mut memory, mut ticker) = (self.budget.reserve(0)?, self.budget.ticker());
        let mut balls = FxHashMap::<(u32, u32), Ball>::default();
        let first =
            Position { piece: start, behind: [NOWHERE; MOST_RECALL], forgotten: UNREACHED, used: SmallVec::new() };
        let mut firsts: Vec<u32> =
            (0..self.graph.len() as u32).filter(|&cell| self.is_empty[cell as usize]).map(level).collect();
        firsts.sort_unstable();
        let left = |position: &Position| {
            let distance = level(position.piece);
            let saving = |hole: u32| i64::from(hole < distance) + i64::from(hole <= distance);
            let known = position.behind.iter().map(|&hole| level(hole)).map(saving).sum::<i64>();
            let all =
                firsts.partition_point(|&hole| hole < distance) + firsts.partition_point(|&hole| hole <= distance);
            let saved = known + all as i64 - position.used.iter().map(|&hole| saving(level(hole))).sum::<i64>();
            let has_more = position.forgotten <= distance || self.to_exit[position.piece as usize] != UNREACHED;
            u64::from(distance)
                + if has_more || distance > level(start) { 0 } else { (2 * i64::from(distance) - saved).max(0) as u64 }
        };
        let mut least = FxHashMap::from_iter([(first.clone(), 0)]);
        let mut queue = BinaryHeap::from_iter((bound > u64::from(level(start))).then_some(Reverse((0u64, first))));
        while let Some(Reverse((cost, position))) = queue.pop() {
            let Position { piece, behind, .. } = position;
            require(level(piece) > 0, || {
                format!("its search brings the piece to a goal in {}", counted(cost, "move"))
            })?;
            if least.len() > MOST_POSITIONS {
                return Err(Doubt::Unchecked("the search of the holes is too large to repeat".to_owned()));
            }
            for &to in self.graph.adjacent(piece).iter().filter(|_| least[&position] == cost).collect::<Vec<_>>() {
                for key in [(to, NOWHERE), (to, piece), (piece, behind[0])] {
                    if let Entry::Vacant(new) = balls.entry(key) {
                        memory.grow(
                            2 * size_of_val(&**new.insert(self.ball(key.0, key.1, |_, distance| distance == cap)?)),
                        )?;
                    }
                }
                let within =
                    |key, hole: u32| balls[&key].iter().find(|own| own.0 == hole).map_or(UNREACHED - 1, |own| own.1);
                // By price: a first hole or none, and the place in `behind` that is used.
                let mut ways: SmallVec<[(u32, Option<u32>, usize); 16]> = SmallVec::new();
                let any = match behind[0] {
                    NOWHERE => {
                        let ball = self.ball(to, piece, |cell, _| self.is_empty[cell as usize])?;
                        ball.iter().find(|own| self.is_empty[own.0 as usize]).map_or(UNREACHED, |own| own.1.max(cap))
                    }
                    _ => position.forgotten.saturating_sub(level(to)).min(cap),
                };
                let any = any.min(self.to_exit[to as usize]);
                ways.extend((any != UNREACHED).then_some((any, None, usize::MAX)));
                let firsts = balls[&(to, if behind[0] == NOWHERE { piece } else { NOWHERE })].iter();
                let firsts = firsts.filter(|own| self.is_empty[own.0 as usize] && !position.used.contains(&own.0));
                let firsts = firsts.map(|&(hole, distance)| (distance, Some(hole), usize::MAX));
                let recent = behind.iter().enumerate().filter(|(_, hole)| **hole != NOWHERE).map(|(age, &hole)| {
                    let distance = match age {
                        0 => within((to, piece), hole),
                        // It can have crossed the piece's cell only while the piece stood on the one before.
                        1 => within((to, piece), hole).min(within((piece, behind[0]), hole) + 1),
                        _ => within((to, NOWHERE), hole),
                    };
                    (distance, None, age)
                });
                // To take no hole at all, for no more, leaves every later choice open.
                ways.extend(firsts.chain(recent).filter(|own| own.0 < any.min(cap)));
                for (price, hole, age) in ways {
                    let cost = cost + 1 + u64::from(price);
                    ticker.spend(4)?;
                    if cost + u64::from(level(to)) >= bound {
                        continue;
                    }
                    let kept = |own: usize| if own == age { NOWHERE } else { behind[own] };
                    let mut older = [1, 2, 3].map(kept).map(|hole| (level(hole), hole));
                    older.sort_unstable();
                    let forgotten = position.forgotten.min(older[self.recall - 2].0).min(level(to) + cap - 1);
                    let known = |own: usize| if older[own].0 < forgotten { older[own].1 } else { NOWHERE };
                    let behind = [piece, kept(0), known(0), known(1)];
                    let used =
                        position.used.iter().copied().chain(hole).filter(|&hole| within((to, NOWHERE), hole) <= cap);
                    let mut next = Position { piece: to, behind, forgotten, used: used.collect() };
                    next.used.sort_unstable();
                    if cost + left(&next) < bound && least.get(&next).is_none_or(|&known| cost < known) {
                        memory.grow(4 * size_of::<Position>())?;
                        least.insert(next.clone(), cost);
                        queue.push(Reverse((cost, next)));
                    }
                }
            }
        }
        Ok(())
    }
}
