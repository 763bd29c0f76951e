//! The moves that push, capture or are chains of jumps, on a grid.

use fewest_base::budget::{Budget, Stop};
use rustc_hash::FxHashSet;

use super::{MoveWithEffects, Position, World};
use crate::puzzle::{Effects, Finite, Grid, Motion};

/// One piece's chains that capture can be exponentially many. More than this count as a lack of memory.
const MOST_CHAINS: usize = 1 << 20;

/// A piece that is about to move.
#[derive(Clone, Copy)]
pub(super) struct Mover<'a> {
    puzzle: &'a Finite,
    grid: &'a Grid,
    position: &'a Position<u32>,
    piece: usize,
    start: u32,
}

/// One jump.
struct Hop {
    over: u32,
    to: u32,
    captures: bool,
}

impl<'a> Mover<'a> {
    /// `None` unless the piece is on the board, and has a move with effects in its rule.
    #[inline]
    pub(super) fn new(puzzle: &'a Finite, position: &'a Position<u32>, piece: usize) -> Option<Mover<'a>> {
        let can_move =
            puzzle.setting.rule(puzzle.pieces[piece].label).has_effects() && !position.is_gone(puzzle, piece);
        let grid = puzzle.board.grid().filter(|_| can_move)?;
        Some(Mover { puzzle, grid, position, piece, start: position.cells()[piece] })
    }

    fn motions(self) -> impl Iterator<Item = Motion> {
        let rule = self.puzzle.setting.rule(self.puzzle.pieces[self.piece].label);
        rule.motions().iter().copied().filter(|motion| motion.has_effects())
    }

    /// Where the offset takes a piece from `cell` on an empty board.
    fn shift(self, piece: usize, cell: u32, motion: Motion) -> Option<u32> {
        self.puzzle.shift(self.grid, self.puzzle.label_of(piece), cell, motion.dx, motion.dy)
    }

    /// The other piece that stands on a cell, once those on `captured` are removed.
    fn other_on(self, cell: u32, captured: &[u32]) -> Option<usize> {
        self.position.occupant(&cell).filter(|&other| other != self.piece && !captured.contains(&cell))
    }

    fn is_foe(self, other: usize) -> bool {
        self.puzzle.side_of(other) != self.puzzle.side_of(self.piece)
    }

    /// The moves that are no chains.
    fn single_moves(self) -> impl Iterator<Item = MoveWithEffects<u32>> {
        self.motions().filter(|motion| !motion.manner.chains).filter_map(move |motion| {
            if motion.gait.pushes() {
                self.push(motion)
            } else if motion.gait.hurdles() {
                let hop = self.hop(self.start, motion, &[]).filter(|hop| self.other_on(hop.to, &[]).is_none())?;
                Some((hop.to, Effects { captures: vec![hop.over], ..Effects::NONE }))
            } else {
                self.capture_by_landing(motion)
            }
        })
    }

    fn push(self, motion: Motion) -> Option<MoveWithEffects<u32>> {
        let to = self.shift(self.piece, self.start, motion)?;
        let mut pushes = Vec::new();
        let mut ahead = to;
        while let Some(pushed) = self.other_on(ahead, &[]) {
            if pushes.len() == motion.manner.at_most as usize {
                return None;
            }
            pushes.push(ahead);
            ahead = self.shift(pushed, ahead, motion)?;
        }
        (!pushes.is_empty()).then_some((to, Effects { pushes, pushed_to: Some(ahead), ..Effects::NONE }))
    }

    fn capture_by_landing(self, motion: Motion) -> Option<MoveWithEffects<u32>> {
        let next = |&cell: &u32| self.shift(self.piece, cell, motion);
        let longest = if motion.gait.leaps() { 1 } else { motion.manner.at_most as usize };
        let mut ray = std::iter::successors(next(&self.start), next).take(longest);
        let (to, victim) = ray.find_map(|cell| Some((cell, self.other_on(cell, &[])?)))?;
        let may_take = !motion.manner.spares_side || self.is_foe(victim);
        may_take.then(|| (to, Effects { captures: vec![to], ..Effects::NONE }))
    }

    /// The jump from `from`, if its landing were empty.
    fn hop(self, from: u32, motion: Motion, captured: &[u32]) -> Option<Hop> {
        let over = self.shift(self.piece, from, motion)?;
        self.other_on(over, captured).filter(|&hurdle| !motion.gait.sees_sides() || self.is_foe(hurdle))?;
        Some(Hop { over, to: self.shift(self.piece, over, motion)?, captures: motion.manner.captures })
    }

    /// The jumps by which a chain could go on from `from`, if their landings were empty.
    fn hops(self, from: u32, captured: &[u32]) -> impl Iterator<Item = Hop> {
        self.motions().filter(|motion| motion.manner.chains).filter_map(move |motion| self.hop(from, motion, captured))
    }

    /// By breadth-first search over where the piece is and what it has captured. The first is the chain of no jumps.
    fn chains(self, budget: &Budget) -> Result<Vec<MoveWithEffects<u32>>, Stop> {
        let mut chains = vec![(self.start, Effects::NONE)];
        let mut seen = FxHashSet::from_iter([(self.start, Vec::new())]);
        let mut memory = budget.reserve(0)?;
        let mut ticker = budget.ticker();
        let mut done = 0;
        while let Some((from, so_far)) = chains.get(done).cloned() {
            ticker.spend(8 + so_far.via.len())?;
            for hop in self.hops(from, &so_far.captures).filter(|hop| self.other_on(hop.to, &so_far.captures).is_none())
            {
                let mut effects = so_far.clone();
                if done > 0 {
                    effects.via.push(from);
                }
                if hop.captures {
                    effects.captures.push(hop.over);
                }
                let mut captured = effects.captures.clone();
                captured.sort_unstable();
                if seen.insert((hop.to, captured)) {
                    memory.grow(200 + 12 * effects.via.len())?;
                    chains.push((hop.to, effects));
                }
            }
            if chains.len() > MOST_CHAINS {
                return Err(Stop::Memory);
            }
            done += 1;
        }
        Ok(chains)
    }

    pub(super) fn moves(self, budget: &Budget) -> Result<Vec<MoveWithEffects<u32>>, Stop> {
        let mut moves: Vec<_> = self.single_moves().collect();
        if self.motions().any(|motion| motion.manner.chains) {
            moves.extend(self.chains(budget)?.into_iter().skip(1));
        }
        Ok(moves)
    }

    /// Visits each cell on which a chain would end if that cell were empty. No rule may capture.
    pub(super) fn threats(self, mut visit: impl FnMut(u32)) {
        let mut landings = vec![self.start];
        let mut seen = FxHashSet::from_iter([self.start]);
        while let Some(from) = landings.pop() {
            for hop in self.hops(from, &[]).filter(|hop| seen.insert(hop.to)) {
                visit(hop.to);
                if self.other_on(hop.to, &[]).is_none() {
                    landings.push(hop.to);
                }
            }
        }
    }

    /// As [`World::effects_of`].
    pub(super) fn effects_of(self, to: u32, stated: &Effects) -> Vec<Effects> {
        let mut found = Vec::new();
        if stated.via.is_empty() {
            found.extend(self.single_moves().filter(|(end, _)| *end == to).map(|(_, effects)| effects));
        }
        for captures in self.captures_along(to, stated) {
            if to != self.start || !captures.is_empty() {
                found.push(Effects { via: stated.via.clone(), captures, ..Effects::NONE });
            }
        }
        found
    }

    /// What a chain by these landings can capture. Where a jump may capture or not, it does only as stated.
    fn captures_along(self, to: u32, stated: &Effects) -> Vec<Vec<u32>> {
        let mut ways = vec![Vec::new()];
        let mut from = self.start;
        for &landing in stated.via.iter().chain([&to]) {
            let mut longer = Vec::new();
            for captured in ways.into_iter().filter(|captured| self.other_on(landing, captured).is_none()) {
                let hops: Vec<Hop> = self.hops(from, &captured).filter(|hop| hop.to == landing).collect();
                let may_spare = hops.iter().any(|hop| !hop.captures);
                let is_stated = |hop: &Hop| stated.captures.get(captured.len()) == Some(&hop.over);
                if let Some(hop) = hops.iter().find(|hop| hop.captures && (!may_spare || is_stated(hop))) {
                    longer.push([&captured[..], &[hop.over]].concat());
                }
                if may_spare {
                    longer.push(captured);
                }
            }
            // Those that stray from what is stated serve only to say so, and one of them will do.
            longer.sort_unstable_by_key(|captured| (!stated.captures.starts_with(captured), captured.len()));
            let as_stated = longer.partition_point(|captured| stated.captures.starts_with(captured));
            longer.truncate(as_stated.max(1));
            longer.dedup();
            ways = longer;
            from = landing;
        }
        ways
    }
}
