//! Depth-first search of a small group's joint positions, where only the cells of a *window* hold one piece at a time.
//!
//! Letting pieces share the other cells only makes the task easier, so a conflict core here is a conflict core on the real board. It
//! also removes most interleavings. Outside the window a piece waits on the first cell that it reaches, and next
//! steps straight to a cell of the window. One that can finish outside it does so at once, and is gone.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::region::{Course, Region};
use crate::budget::Stop;
use crate::solve::fleet::effort::Effort;

pub(super) const MOST_MEMBERS: usize = 16;

/// Each member's state, as an index into its [`MemberStates::states`].
type Position = [u16; MOST_MEMBERS];

const GONE: u16 = 0;
const OUTSIDE: u32 = u32::MAX;

pub(super) enum Passage {
    Passable,
    /// The cells on which one piece was ever in another's way, and the number of positions.
    Conflict(Vec<u32>, usize),
    Unknown,
}

/// Searches at most `limit` positions. `window` is sorted.
pub(super) fn search(
    regions: &[Region],
    window: &[u32],
    backward: bool,
    limit: usize,
    effort: &mut Effort<'_>,
) -> Result<Passage, Stop> {
    let Some(mut members) =
        regions.iter().map(|region| MemberStates::new(region, window, backward)).collect::<Option<Vec<_>>>()
    else {
        return Ok(Passage::Unknown);
    };
    let _memory = effort.budget.reserve(limit * 4 * size_of::<Position>())?;
    let mut first = [GONE; MOST_MEMBERS];
    for (state, own) in first.iter_mut().zip(&mut members) {
        *state = own.state(own.course.first, 0, effort)?;
    }
    let (mut seen, mut stack) = (FxHashSet::from_iter([first]), vec![first]);
    let (mut is_taken, mut has_blocked) = (vec![false; window.len()], vec![false; window.len()]);
    while let Some(position) = stack.pop() {
        if seen.len() > limit || members.iter().any(|own| own.states.len() > usize::from(u16::MAX / 2)) {
            return Ok(Passage::Unknown);
        }
        effort.spend(1 + members.len())?;
        for (own, &state) in members.iter_mut().zip(&position) {
            own.expand(state, effort)?;
        }
        let states = || members.iter().zip(position).map(|(own, state)| &own.states[usize::from(state)]);
        if states().all(|state| state.may_rest) {
            return Ok(Passage::Passable);
        }
        let taken = || states().filter(|state| state.slot != OUTSIDE).map(|state| state.slot as usize);
        taken().for_each(|slot| is_taken[slot] = true);
        let leaver = states().position(|state| state.next.as_ref().is_some_and(|next| next.contains(&GONE)));
        for (member, state) in states().enumerate().filter(|&(member, _)| leaver.is_none_or(|leaver| leaver == member))
        {
            for &next in state.next.iter().flatten().filter(|&&next| leaver.is_none() || next == GONE) {
                let slot = members[member].states[usize::from(next)].slot as usize;
                if is_taken.get(slot) == Some(&true) {
                    has_blocked[slot] = true;
                    continue;
                }
                let mut moved = position;
                moved[member] = next;
                if seen.insert(moved) {
                    stack.push(moved);
                }
            }
        }
        taken().for_each(|slot| is_taken[slot] = false);
    }
    let blocking = window.iter().zip(has_blocked).filter(|&(_, blocked)| blocked).map(|(&cell, _)| cell);
    Ok(Passage::Conflict(blocking.collect(), seen.len()))
}

/// One member's states, which are made as the search meets them.
struct MemberStates<'a> {
    course: &'a Course,
    allowance: u32,
    /// Each place's index in the window, or `OUTSIDE`.
    slots: Vec<u32>,
    numbers: FxHashMap<(u32, u32), u16>,
    states: Vec<State>,
}

struct State {
    place: u32,
    spent: u32,
    slot: u32,
    may_rest: bool,
    /// Outside the window: the places in it that come next, and what has been spent by then.
    entries: Vec<(u32, u32)>,
    next: Option<SmallVec<[u16; 8]>>,
}

impl<'a> MemberStates<'a> {
    fn new(region: &'a Region, window: &[u32], backward: bool) -> Option<MemberStates<'a>> {
        let gone = State {
            place: 0,
            spent: 0,
            slot: OUTSIDE,
            may_rest: true,
            entries: Vec::new(),
            next: Some(SmallVec::new()),
        };
        Some(MemberStates {
            course: if backward { region.backward.as_ref()? } else { &region.forward },
            allowance: region.allowance,
            slots: region
                .cells
                .iter()
                .map(|cell| window.binary_search(cell).map_or(OUTSIDE, |slot| slot as u32))
                .collect(),
            numbers: FxHashMap::default(),
            states: vec![gone],
        })
    }

    fn state(&mut self, place: u32, spent: u32, effort: &mut Effort<'_>) -> Result<u16, Stop> {
        if let Some(&number) = self.numbers.get(&(place, spent)) {
            return Ok(number);
        }
        let slot = self.slots[place as usize];
        let entries = if slot == OUTSIDE { self.entries(place, spent, effort)? } else { Some(Vec::new()) };
        let number = entries.map_or(GONE, |entries| {
            let may_rest = self.course.is_last[place as usize];
            self.states.push(State { place, spent, slot, may_rest, entries, next: None });
            self.states.len() as u16 - 1
        });
        self.numbers.insert((place, spent), number);
        Ok(number)
    }

    fn expand(&mut self, number: u16, effort: &mut Effort<'_>) -> Result<(), Stop> {
        let state = &mut self.states[usize::from(number)];
        if state.next.is_some() {
            return Ok(());
        }
        let mut targets = std::mem::take(&mut state.entries);
        if state.slot != OUTSIDE {
            let steps = self.course.steps[state.place as usize].iter().map(|&(to, cost)| (to, state.spent + cost));
            targets.extend(steps.filter(|&(_, spent)| spent <= self.allowance));
        }
        // The cheapest step goes last, so that the search tries it first.
        targets.sort_by_key(|&(_, spent)| std::cmp::Reverse(spent));
        let next =
            targets.into_iter().map(|(place, spent)| self.state(place, spent, effort)).collect::<Result<_, _>>()?;
        self.states[usize::from(number)].next = Some(next);
        Ok(())
    }

    /// The cheapest ways into the window from a place outside it. `None` if the piece can finish without one.
    fn entries(&self, place: u32, spent: u32, effort: &mut Effort<'_>) -> Result<Option<Vec<(u32, u32)>>, Stop> {
        let mut is_reached = vec![false; self.slots.len()];
        let mut by_cost = vec![Vec::new(); self.allowance as usize + 1];
        by_cost[spent as usize].push(place);
        let mut entries = Vec::new();
        for spent in spent..=self.allowance {
            while let Some(place) = by_cost[spent as usize].pop() {
                if std::mem::replace(&mut is_reached[place as usize], true) {
                    continue;
                } else if self.slots[place as usize] != OUTSIDE {
                    entries.push((place, spent));
                    continue;
                } else if self.course.is_last[place as usize] {
                    return Ok(None);
                }
                effort.spend(usize::from(place % 4 == 0))?;
                for &(to, cost) in &self.course.steps[place as usize] {
                    if let Some(bucket) = by_cost.get_mut((spent + cost) as usize) {
                        bucket.push(to);
                    }
                }
            }
        }
        Ok(Some(entries))
    }
}
