//! Whether a group can finish within its allowances, by a search of all that its members can do together.
//!
//! A step wastes its cost plus the potential that it gains, and a piece's extra is the sum of that. The other pieces are
//! taken away, and members may share any cell outside the window. Both only make finishing easier.
//!
//! Outside the window a piece is in nobody's way. So it may as well wait on its first cell there, and later go to
//! a cell of the window in one turn, as cheaply as it can. If it can finish out there, it may as well do so at once.
//! One that steps onto its exit is gone in its next turn, which is taken at once.
//! Nor need cells be searched again that were reached with no member having spent more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::distances::{Goals, NO_POTENTIAL, potential};
use crate::budget::{Budget, Stop};
use crate::check::finding::Doubt;
use crate::check::move_graph::Steps;

/// A cell, and the extra so far.
type Spot = (u32, u64);

/// The spot of a piece that has finished outside the window.
const GONE: Spot = (u32::MAX, 0);

/// `members` are pieces with their allowances. `backward` plays the moves from the goal, which changes no extra.
pub(super) fn is_in_conflict(
    goals: &Goals<'_>,
    members: &[(usize, u64)],
    window: &FxHashSet<u32>,
    backward: bool,
    budget: &Budget,
) -> Result<bool, Doubt> {
    let tables = members.len().saturating_mul(goals.steps(0).len() * 32);
    let mut memory = budget.reserve(tables)?;
    let (mut states, mut first) = (Vec::new(), Vec::new());
    for &(piece, allowance) in members {
        let (mut from, mut ends) = (goals.piece(piece).start, goals.of(goals.piece(piece).label));
        let mut moves = goals.steps(goals.piece(piece).label);
        let leaves = goals.leaves(goals.piece(piece).label);
        if backward && leaves {
            return Err(Doubt::False("a group is searched from its goal, but a member leaves the board".to_owned()));
        } else if backward {
            moves = moves.reversed();
            let [(goal, _)] = &mut ends[..] else {
                return Err(Doubt::False("a group is searched from its goal, but a member has several".to_owned()));
            };
            std::mem::swap(&mut from, goal);
        }
        let (potential, ends) =
            (potential(moves.reversed(), ends.clone(), &[], budget)?, ends.into_iter().map(|end| end.0).collect());
        let mut own = MemberStates {
            moves,
            window,
            potential,
            ends,
            leaves,
            allowance,
            entries: FxHashMap::default(),
            stored: 0,
            budget,
        };
        first.push(own.arrive((from, 0))?);
        states.push(own);
    }

    // Least extra first, so that few positions are outdone later. Then latest first.
    let (mut seen, mut count) = (FxHashMap::<Vec<u32>, Vec<u64>>::default(), 0usize);
    let mut queue = BinaryHeap::from([(Reverse(0), 0, first)]);
    let mut ticker = budget.ticker();
    while let Some((_, _, position)) = queue.pop() {
        ticker.spend(position.len())?;
        let stored: usize = states.iter().map(|own| own.stored).sum();
        memory.resize(tables + stored * 16 + count * (160 + 32 * position.len()))?;
        if states.iter().zip(&position).all(|(own, &spot)| spot == GONE || own.ends.contains(&spot.0)) {
            return Ok(false);
        }
        let mut turns = Vec::new();
        for (member, own) in states.iter_mut().enumerate() {
            turns.extend(own.turns(position[member])?.into_iter().map(|spot| (member, spot)));
        }
        if let Some(&leaving) = turns.iter().find(|&&(_, spot)| spot == GONE) {
            turns = vec![leaving];
        }
        for (member, spot) in turns {
            if !(window.contains(&spot.0) && position.iter().any(|other| other.0 == spot.0)) {
                let mut next = position.clone();
                next[member] = spot;
                let extras = seen.entry(next.iter().map(|spot| spot.0).collect()).or_default();
                ticker.spend(extras.len() / 16)?;
                if !extras.chunks(next.len()).any(|known| known.iter().zip(&next).all(|(&known, spot)| known <= spot.1))
                {
                    extras.extend(next.iter().map(|spot| spot.1));
                    count += 1;
                    queue.push((Reverse(next.iter().map(|spot| u128::from(spot.1)).sum::<u128>()), count, next));
                }
            }
        }
    }
    Ok(true)
}

struct MemberStates<'a> {
    moves: Steps<'a>,
    window: &'a FxHashSet<u32>,
    potential: Vec<i64>,
    ends: FxHashSet<u32>,
    leaves: bool,
    allowance: u64,
    /// For spots outside the window: the spots in it that come next, or `None` if the piece can finish instead.
    entries: FxHashMap<Spot, Option<Vec<Spot>>>,
    /// The size of `entries`, in spots.
    stored: usize,
    budget: &'a Budget,
}

impl MemberStates<'_> {
    fn steps(&self, (cell, extra): Spot) -> impl Iterator<Item = Spot> {
        self.moves.from(cell).filter_map(move |(next, cost)| {
            let (from, to) = (self.potential[cell as usize], self.potential[next as usize]);
            let extra = (to != NO_POTENTIAL)
                .then(|| i128::from(extra) + i128::from(cost) + i128::from(to) - i128::from(from))?;
            (extra <= i128::from(self.allowance)).then_some((next, extra as u64))
        })
    }

    /// Where the piece may be after its next turn, if nobody is there.
    fn turns(&mut self, spot: Spot) -> Result<Vec<Spot>, Stop> {
        if self.leaves && self.ends.contains(&spot.0) {
            return Ok(vec![GONE]);
        } else if self.window.contains(&spot.0) {
            return self.steps(spot).collect::<Vec<_>>().into_iter().map(|next| self.arrive(next)).collect();
        }
        Ok(self.entries.get(&spot).cloned().flatten().unwrap_or_default())
    }

    /// The spot, or `GONE` if the piece can finish from it without touching the window.
    fn arrive(&mut self, spot: Spot) -> Result<Spot, Stop> {
        if !self.window.contains(&spot.0) && !self.entries.contains_key(&spot) {
            let entries = self.find_entries(spot)?;
            self.stored += 4 + entries.as_ref().map_or(0, Vec::len);
            self.entries.insert(spot, entries);
        }
        Ok(if self.entries.get(&spot) == Some(&None) { GONE } else { spot })
    }

    fn find_entries(&self, (cell, extra): Spot) -> Result<Option<Vec<Spot>>, Stop> {
        self.budget.check()?;
        let mut ticker = self.budget.ticker();
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((extra, cell))]), FxHashSet::default());
        let mut entries = Vec::new();
        while let Some(Reverse((extra, cell))) = queue.pop() {
            ticker.tick()?;
            if !seen.insert(cell) {
                continue;
            } else if self.window.contains(&cell) {
                entries.push((cell, extra));
            } else if self.ends.contains(&cell) {
                return Ok(None);
            } else {
                queue.extend(self.steps((cell, extra)).map(|(next, extra)| Reverse((extra, next))));
            }
        }
        Ok(Some(entries))
    }
}
