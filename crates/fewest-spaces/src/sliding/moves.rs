//! The positions that one move, or under `runs` one whole run, leads to.

use fewest_base::machine::{apart, bits};
use fewest_base::work::Work;

use super::occupancy::Occupancy;
use super::placements::{Group, NOWHERE};
use super::space::{Key, Space};

/// Which end of a search moves. It indexes [`Placement::left`](super::placements::Placement::left).
pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;

pub(super) struct Successor<const W: usize> {
    pub(super) key: Key<W>,
    /// What must still be paid to reach the other end.
    pub(super) left: u64,
    /// The placement that the piece has reached.
    pub(super) to: u32,
}

/// One thread's room to list moves in.
pub(super) struct Mover<'a, O: Occupancy, const W: usize> {
    space: &'a Space<'a, O, W>,
    covered: O,
    at: Vec<u32>,
    /// Room for the placements that a piece reaches, and by placement the number of the last run that reached it.
    reached: Vec<u32>,
    marks: Vec<u64>,
    runs: u64,
    pub(super) work: Work,
}

impl<'a, O: Occupancy, const W: usize> Mover<'a, O, W> {
    pub(super) fn new(space: &'a Space<'a, O, W>) -> Self {
        let puzzle = space.placements.puzzle;
        let marks = apart(0, if puzzle.setting.count.joins_runs() { space.bodies.len() } else { 0 });
        let (covered, at) = (O::empty(puzzle.board.cell_count()), apart(0, space.fields.len()));
        // Several rides may reach one placement.
        let room = |group: &Group| group.placements.len() * (1 + group.slides.len());
        let links = space.placements.all.iter().map(|placement| placement.links.len()).max().unwrap_or(0);
        let reached = apart(0, 1 + links + space.placements.groups.iter().map(room).max().unwrap_or(0));
        Mover { space, covered, at, reached, marks, runs: 0, work: 0 }
    }

    /// A successor may be listed more than once.
    #[inline(always)]
    pub(super) fn expand(&mut self, key: &Key<W>, end: usize, mut visit: impl FnMut(Successor<W>)) {
        let Mover { space, covered, at, reached, marks, runs, work } = self;
        let (placements, bodies) = (&space.placements, &space.bodies[..]);
        let (mut sum, mut listed) = (0, 0);
        for (at, field) in at.iter_mut().zip(&space.fields) {
            *at = field.get(key);
            covered.toggle(&bodies[*at as usize]);
            sum += u64::from(placements.all[*at as usize].left[end]);
        }
        for first in (0..at.len()).step_by(64) {
            // Found without a branch, since which pieces have room is hard to predict.
            let has_room = |(bit, &at): (usize, &u32)| u64::from(covered.has_room(&bodies[at as usize])) << bit;
            let movable = at[first..].iter().take(64).enumerate().map(has_room).fold(0, |all, bit| all | bit);
            for piece in bits(movable).map(|bit| first + bit) {
                let (from, group) = (at[piece], &placements.groups[space.fields[piece].group as usize]);
                covered.toggle(&bodies[from as usize]);
                let mut len = 0;
                if marks.is_empty() {
                    space.hops(covered, group, from, |to, is_legal| {
                        reached[len] = to;
                        len += usize::from(is_legal);
                    });
                } else {
                    *runs += 1;
                    marks[from as usize] = *runs;
                    let (mut via, mut done) = (from, 0);
                    loop {
                        space.hops(covered, group, via, |to, is_legal| {
                            let mark = &mut marks[to as usize];
                            reached[len] = to;
                            len += usize::from(is_legal & (*mark != *runs));
                            *mark = if is_legal { *runs } else { *mark };
                        });
                        if done == len {
                            break;
                        }
                        (via, done) = (reached[done], done + 1);
                    }
                }
                covered.toggle(&bodies[from as usize]);
                let others = sum - u64::from(placements.all[from as usize].left[end]);
                for &to in &reached[..len] {
                    let left = others + u64::from(placements.all[to as usize].left[end]);
                    visit(Successor { key: space.moved(key, at, group, piece, to), left, to });
                }
                listed += len as Work;
            }
        }
        covered.clear(at.iter().map(|&at| &bodies[at as usize]));
        *work += 4 * at.len() as Work + 12 * listed;
    }

    /// The keys of the successors, each once.
    pub(super) fn successors(&mut self, key: &Key<W>) -> Vec<Key<W>> {
        let mut keys = Vec::new();
        self.expand(key, FORWARD, |next| keys.push(next.key));
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

impl<O: Occupancy, const W: usize> Space<'_, O, W> {
    /// Visits placements, each with whether one move takes a lifted piece there. That is too hard to predict to branch on.
    #[inline(always)]
    fn hops(&self, covered: &O, group: &Group, from: u32, mut visit: impl FnMut(u32, bool)) {
        let placements = &self.placements;
        let is_free = |placement: u32| self.bodies.get(placement as usize).is_some_and(|body| covered.is_free(body));
        let lands = |placement: u32| placements.all[placement as usize].lands;
        // A piece that is gone has no links.
        let Some((slides, leaps)) = placements.links_of(from).split_at_checked(group.slides.len()) else { return };
        for &to in leaps {
            visit(lands(to), is_free(to));
        }
        for (way, (&first, gait)) in slides.iter().zip(&group.slides).enumerate() {
            let (mut last, mut next) = (from, first);
            while is_free(next) {
                (last, next) = (next, placements.links_of(next)[way]);
                if gait.rides() {
                    visit(lands(last), true);
                }
            }
            if gait.glides() && last != from && (next != NOWHERE || gait.stops_at_walls()) {
                visit(lands(last), true);
            }
        }
    }

    /// The key with one piece moved, and its group in order again.
    #[inline(always)]
    fn moved(&self, key: &Key<W>, at: &[u32], group: &Group, mut piece: usize, to: u32) -> Key<W> {
        let mut key = *key;
        self.fields[piece].toggle(&mut key, at[piece]);
        let mut pass = |gap: usize, other: usize| {
            self.fields[other].toggle(&mut key, at[other]);
            self.fields[gap].toggle(&mut key, at[other]);
            other
        };
        if to > at[piece] {
            while piece + 1 < group.pieces.end && at[piece + 1] < to {
                piece = pass(piece, piece + 1);
            }
        } else {
            while piece > group.pieces.start && at[piece - 1] > to {
                piece = pass(piece, piece - 1);
            }
        }
        self.fields[piece].toggle(&mut key, to);
        key
    }
}
