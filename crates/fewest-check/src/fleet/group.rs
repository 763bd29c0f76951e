//! Whether a group can finish within its allowances, by a search of all that its members can do together.
//!
//! A step wastes its cost plus the potential that it gains, and a piece's extra is the sum of that. The other pieces are
//! taken away, unless they never move. A member is in the way only while it stands on a cell of the window: nobody may
//! then enter that cell, or take a lane that a piece there shuts. Both changes only make finishing easier.
//! A pose also tells the leg, so a piece that makes a stop goes on among the poses of the next.
//!
//! A pose is *watched* if it is on a cell of the window, or if a piece on such a cell would shut a lane from it.
//! Elsewhere a piece is in nobody's way, and nobody is in its way. So it may as well wait on its first pose there, and
//! later go to a watched one in one turn, as cheaply as it can. If it can finish out there, it may as well do so at once.
//! One that steps onto its exit is gone in its next turn, which is taken at once.
//! Nor need poses be searched again that were reached with no member having spent more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::Driving;
use fewest_model::puzzle::{Feature, Lane};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::distances::{Goals, NO_POTENTIAL, potential};
use crate::finding::Doubt;
use crate::move_graph::{Measure, drives, still_cells, usable_lanes};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Spot {
    pose: u32,
    /// So far.
    extra: u64,
}

/// The spot of a piece that has finished where it is not watched.
const GONE: Spot = Spot { pose: u32::MAX, extra: 0 };

/// Where a piece may be after its next turn, and the lane that must be open for that, if a piece could shut it.
type Turn<'a> = (Spot, Option<&'a Lane>);

/// What all groups of one puzzle are searched on.
pub(super) struct Arena<'a> {
    goals: &'a Goals<'a>,
    /// Where a piece can shut a lane: the lanes, and whether the pieces that never move leave each open.
    spaced: Option<(Driving<'a>, Vec<bool>)>,
    budget: &'a Budget,
}

impl<'a> Arena<'a> {
    pub(super) fn new(goals: &'a Goals<'a>, budget: &'a Budget) -> Result<Arena<'a>, Stop> {
        let puzzle = goals.board.puzzle;
        let spaced = match puzzle.driving().filter(|_| puzzle.setting.spacing.is_some()) {
            Some(driving) => Some((driving, usable_lanes(driving, &still_cells(puzzle), budget)?)),
            None => None,
        };
        Ok(Arena { goals, spaced, budget })
    }

    /// `members` are pieces, each with its allowance if it has one. `backward` plays the moves from the goal, which
    /// changes no extra.
    pub(super) fn is_in_conflict(
        &self,
        members: &[(usize, Option<u64>)],
        window: &FxHashSet<u32>,
        backward: bool,
    ) -> Result<bool, Doubt> {
        let mut tables = 0usize;
        for &(piece, _) in members {
            tables = tables.saturating_add(self.goals.board.poses(self.goals.piece(piece).label)?.saturating_mul(32));
        }
        let mut memory = self.budget.reserve(tables)?;
        let mut searches = Vec::new();
        let mut first = Vec::new();
        for &(piece, allowance) in members {
            let (mut member, start) = Member::new(self, piece, allowance, window, backward)?;
            first.push(member.arrive(Spot { pose: start, extra: 0 })?);
            searches.push(member);
        }

        // Least extra first, so that few positions are outdone later. Then latest first.
        let mut seen = FxHashMap::<Vec<u32>, Vec<u64>>::default();
        let mut count = 0usize;
        let mut queue = BinaryHeap::from([(Reverse(0), 0, first)]);
        let mut ticker = self.budget.ticker();
        while let Some((_, _, position)) = queue.pop() {
            ticker.spend(position.len() * position.len())?;
            let stored: usize = searches.iter().map(|member| member.stored).sum();
            memory.resize(tables + stored * 16 + count * (160 + 32 * position.len()))?;
            if searches.iter().zip(&position).all(|(member, &spot)| spot == GONE || member.ends.contains(&spot.pose)) {
                return Ok(false);
            }
            for (index, spot) in self.open_turns(&mut searches, &position, window)? {
                let mut next = position.clone();
                next[index] = spot;
                let extras = seen.entry(next.iter().map(|spot| spot.pose).collect()).or_default();
                ticker.spend(extras.len() / 16)?;
                let outdoes = |known: &[u64]| known.iter().zip(&next).all(|(&known, spot)| known <= spot.extra);
                if !extras.chunks(next.len()).any(outdoes) {
                    extras.extend(next.iter().map(|spot| spot.extra));
                    count += 1;
                    let total: u128 = next.iter().map(|spot| u128::from(spot.extra)).sum();
                    queue.push((Reverse(total), count, next));
                }
            }
        }
        Ok(true)
    }

    /// Each member with each spot that it can go to while nobody is in its way. One that can be gone is the only one.
    fn open_turns(
        &self,
        members: &mut [Member<'_>],
        position: &[Spot],
        window: &FxHashSet<u32>,
    ) -> Result<Vec<(usize, Spot)>, Stop> {
        let mut turns = Vec::new();
        for (index, member) in members.iter_mut().enumerate() {
            for (spot, lane) in member.turns(position[index])? {
                let target = self.cell(spot);
                let others = position.iter().enumerate().filter(|&(other, _)| other != index);
                let mut held = others.filter_map(|(_, &other)| self.cell(other)).filter(|cell| window.contains(cell));
                if !held.any(|cell| Some(cell) == target || self.shuts(lane, cell)) {
                    turns.push((index, spot));
                }
            }
        }
        if let Some(&leaving) = turns.iter().find(|&&(_, spot)| spot == GONE) {
            turns = vec![leaving];
        }
        Ok(turns)
    }

    fn cell(&self, spot: Spot) -> Option<u32> {
        (spot != GONE).then(|| self.goals.board.cell_of(spot.pose))
    }

    fn shuts(&self, lane: Option<&Lane>, cell: u32) -> bool {
        lane.zip(self.spaced.as_ref()).is_some_and(|(lane, (driving, _))| driving.shuts(lane, cell))
    }
}

struct Member<'a> {
    arena: &'a Arena<'a>,
    label: u32,
    backward: bool,
    window: &'a FxHashSet<u32>,
    potential: Vec<i64>,
    ends: FxHashSet<u32>,
    leaves: bool,
    allowance: Option<u64>,
    watched: FxHashMap<u32, bool>,
    /// For spots that are not watched: the watched ones that come next, or `None` if the piece can finish instead.
    entries: FxHashMap<Spot, Option<Vec<Spot>>>,
    /// The size of `entries`, in spots.
    stored: usize,
}

impl<'a> Member<'a> {
    /// The member, and the pose that its search starts from.
    fn new(
        arena: &'a Arena<'a>,
        piece: usize,
        allowance: Option<u64>,
        window: &'a FxHashSet<u32>,
        backward: bool,
    ) -> Result<(Member<'a>, u32), Doubt> {
        let goals = arena.goals;
        let label = goals.piece(piece).label;
        let mut start = goals.board.start_pose(piece);
        let mut ends = goals.poses_of(label);
        let last_leg = goals.board.stops_ahead(label).len() as u32;
        let leaves = goals.leaves(label);
        let potential = if backward {
            let refusal = |why: &str| Err(Doubt::False(format!("a group is searched from its goal, but {why}")));
            match &mut ends[..] {
                _ if leaves => return refusal("a member leaves the board"),
                _ if last_leg > 0 => return refusal("a member has stops"),
                _ if goals.board.puzzle.features().has(Feature::NoTurn) => return refusal("turns are forbidden"),
                [(goal, _)] => std::mem::swap(&mut start, goal),
                _ => return refusal("a member has several"),
            }
            potential(goals.board.steps(label, 0), ends.clone(), &[], arena.budget)?
        } else {
            goals.potentials(label, arena.budget)?
        };
        let member = Member {
            arena,
            label,
            backward,
            window,
            potential,
            ends: ends.into_iter().map(|(pose, _)| last_leg * goals.board.poses_per_leg() + pose).collect(),
            leaves,
            allowance,
            watched: FxHashMap::default(),
            entries: FxHashMap::default(),
            stored: 0,
        };
        Ok((member, start))
    }

    /// Each move from a pose: where it leads, what it costs, and its lane if a piece could shut that.
    fn arcs(&self, pose: u32) -> SmallVec<[(u32, i64, Option<&'a Lane>); 8]> {
        let board = self.arena.goals.board;
        let leg = pose / board.poses_per_leg();
        let pose = pose % board.poses_per_leg();
        let on_its_leg =
            |next: u32| board.leg_after(self.label, leg, board.cell_of(next)) * board.poses_per_leg() + next;
        let steps = board.steps(self.label, leg);
        let plain = if self.backward { steps.reversed() } else { steps }.from(pose);
        let Some((driving, usable)) = &self.arena.spaced else {
            return plain.map(|(next, cost)| (on_its_leg(next), cost, None)).collect();
        };
        let label = board.label(self.label);
        let is_loaded = board.is_loaded(self.label, leg);
        let parallel = |(next, _): (u32, i64)| {
            let (tail, head) = if self.backward { (next, pose) } else { (pose, next) };
            let open = drives(*driving, label, is_loaded, tail)
                .filter(move |&(number, to)| to == head && usable[number as usize]);
            let lanes = open.map(|(number, _)| driving.table.get(number));
            lanes.map(move |lane| (on_its_leg(next), Measure::Cost.of(board.puzzle, label, lane) as i64, Some(lane)))
        };
        plain.flat_map(parallel).collect()
    }

    fn steps(&self, Spot { pose, extra }: Spot) -> impl Iterator<Item = Turn<'a>> {
        self.arcs(pose).into_iter().filter_map(move |(next, cost, lane)| {
            let from = self.potential[pose as usize];
            let to = self.potential[next as usize];
            if to == NO_POTENTIAL {
                return None;
            }
            let Some(allowance) = self.allowance else { return Some((Spot { pose: next, extra: 0 }, lane)) };
            let extra = i128::from(extra) + i128::from(cost) + i128::from(to) - i128::from(from);
            (extra <= i128::from(allowance)).then_some((Spot { pose: next, extra: extra as u64 }, lane))
        })
    }

    fn is_watched(&mut self, pose: u32) -> bool {
        let is_in_window = self.window.contains(&self.arena.goals.board.cell_of(pose));
        if is_in_window || self.arena.spaced.is_none() {
            return is_in_window;
        }
        if let Some(&known) = self.watched.get(&pose) {
            return known;
        }
        let can_be_shut = |lane: Option<&Lane>| self.window.iter().any(|&cell| self.arena.shuts(lane, cell));
        let is_watched = self.arcs(pose).into_iter().any(|(.., lane)| can_be_shut(lane));
        self.watched.insert(pose, is_watched);
        is_watched
    }

    fn turns(&mut self, spot: Spot) -> Result<Vec<Turn<'a>>, Stop> {
        if spot == GONE {
            return Ok(Vec::new());
        } else if self.leaves && self.ends.contains(&spot.pose) {
            return Ok(vec![(GONE, None)]);
        } else if self.is_watched(spot.pose) {
            let steps: Vec<_> = self.steps(spot).collect();
            return steps.into_iter().map(|(next, lane)| Ok((self.arrive(next)?, lane))).collect();
        }
        Ok(self.entries.get(&spot).into_iter().flatten().flatten().map(|&entry| (entry, None)).collect())
    }

    /// The spot, or `GONE` if the piece can finish from it without being watched.
    fn arrive(&mut self, spot: Spot) -> Result<Spot, Stop> {
        if !self.is_watched(spot.pose) && !self.entries.contains_key(&spot) {
            let entries = self.find_entries(spot)?;
            self.stored += 4 + entries.as_ref().map_or(0, Vec::len);
            self.entries.insert(spot, entries);
        }
        Ok(if self.entries.get(&spot) == Some(&None) { GONE } else { spot })
    }

    fn find_entries(&mut self, Spot { pose, extra }: Spot) -> Result<Option<Vec<Spot>>, Stop> {
        self.arena.budget.check()?;
        let mut ticker = self.arena.budget.ticker();
        let mut queue = BinaryHeap::from([Reverse((extra, pose))]);
        let mut seen = FxHashSet::default();
        let mut entries = Vec::new();
        while let Some(Reverse((extra, pose))) = queue.pop() {
            ticker.tick()?;
            if !seen.insert(pose) {
                continue;
            }
            let spot = Spot { pose, extra };
            if self.is_watched(pose) {
                entries.push(spot);
            } else if self.ends.contains(&pose) {
                return Ok(None);
            } else {
                queue.extend(self.steps(spot).map(|(next, _)| Reverse((next.extra, next.pose))));
            }
        }
        Ok(Some(entries))
    }
}
