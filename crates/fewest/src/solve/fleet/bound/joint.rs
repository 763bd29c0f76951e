//! A search of a small group's joint positions, where only the cells of a *window* hold one piece at a time.
//!
//! Letting pieces share the other cells only makes the task easier, so a conflict here is one on the real board. It
//! also removes most interleavings. Outside the window a piece waits on the first cell that it reaches, and next
//! steps straight to a cell of the window. One that can finish outside it does so at once, and is gone. So is one
//! that steps onto its exit.
//!
//! A position is dropped if its cells were reached before with no member having spent more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::region::{Course, Region};
use crate::budget::Stop;
use crate::solve::fleet::effort::Effort;

pub(super) const MOST_MEMBERS: usize = 16;

/// Each member's state, as an index into its [`MemberStates::states`].
type Position = [u16; MOST_MEMBERS];

/// The place of a piece that has finished outside the window.
const GONE: u32 = u32::MAX;
const OUTSIDE: u32 = u32::MAX;

pub(super) enum Passage {
    /// What each member spent.
    Passable(Vec<u64>),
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
    let _memory = effort.budget.reserve(limit * 6 * size_of::<Position>())?;
    let mut first = [0; MOST_MEMBERS];
    for (state, own) in first.iter_mut().zip(&mut members) {
        *state = own.state(own.course.first, 0, effort)?;
    }
    let mut seen = Seen::default();
    seen.insert(first, &members);
    let (mut is_taken, mut has_blocked) = (vec![false; window.len()], vec![false; window.len()]);
    while let Some((_, number)) = seen.open.pop() {
        let position = seen.positions[number as usize].0;
        if seen.positions.len() > limit || members.iter().any(|own| own.states.len() > usize::from(u16::MAX / 2)) {
            return Ok(Passage::Unknown);
        }
        effort.spend(1 + members.len())?;
        for (own, &state) in members.iter_mut().zip(&position) {
            own.expand(state, effort)?;
        }
        let states = || members.iter().zip(position).map(|(own, state)| &own.states[usize::from(state)]);
        if states().all(|state| state.may_rest) {
            return Ok(Passage::Passable(states().map(|state| state.spent).collect()));
        }
        let taken = || states().filter(|state| state.slot != OUTSIDE).map(|state| state.slot as usize);
        taken().for_each(|slot| is_taken[slot] = true);
        let leaver = states().position(|state| state.leaves);
        for (member, state) in states().enumerate().filter(|&(member, _)| leaver.is_none_or(|leaver| leaver == member))
        {
            for &next in state.next.iter().flatten() {
                let slot = members[member].states[usize::from(next)].slot as usize;
                if is_taken.get(slot) == Some(&true) {
                    has_blocked[slot] = true;
                    continue;
                }
                let mut moved = position;
                moved[member] = next;
                seen.insert(moved, &members);
            }
        }
        taken().for_each(|slot| is_taken[slot] = false);
    }
    let blocking = window.iter().zip(has_blocked).filter(|&(_, blocked)| blocked).map(|(&cell, _)| cell);
    Ok(Passage::Conflict(blocking.collect(), seen.positions.len()))
}

#[derive(Default)]
struct Seen {
    /// Each position, and the one before it that has the same places.
    positions: Vec<(Position, Option<u32>)>,
    /// The last position with these places.
    last: FxHashMap<Position, u32>,
    /// The least spent goes first, so that few are outdone later. Among equals the search goes depth first.
    open: BinaryHeap<(Reverse<u64>, u32)>,
}

impl Seen {
    #[inline]
    fn insert(&mut self, position: Position, members: &[MemberStates<'_>]) {
        let state = |member: usize, position: &Position| &members[member].states[usize::from(position[member])];
        let spent = |state: &State| if state.place == GONE { 0 } else { state.spent };
        let (mut places, mut total) = ([0; MOST_MEMBERS], 0);
        for (member, place) in places.iter_mut().enumerate().take(members.len()) {
            *place = state(member, &position).place as u16;
            total += spent(state(member, &position));
        }
        let last = self.last.get(&places).copied();
        let mut alike = std::iter::successors(last, |&other| self.positions[other as usize].1);
        let outdoes = |other: u32| {
            let other = &self.positions[other as usize].0;
            (0..members.len()).all(|member| spent(state(member, other)) <= spent(state(member, &position)))
        };
        if !alike.any(outdoes) {
            self.last.insert(places, self.positions.len() as u32);
            self.open.push((Reverse(total), self.positions.len() as u32));
            self.positions.push((position, last));
        }
    }
}

/// One member's states, which are made as the search meets them.
struct MemberStates<'a> {
    course: &'a Course,
    allowance: u64,
    /// Each place's index in the window, or `OUTSIDE`.
    slots: Vec<u32>,
    numbers: FxHashMap<(u32, u64), u16>,
    states: Vec<State>,
}

/// Outside the window: the places in it that come next, and what has been spent by then.
type Entries = Vec<(u32, u64)>;

struct State {
    place: u32,
    spent: u64,
    slot: u32,
    may_rest: bool,
    /// Whether its one next state is to be gone.
    leaves: bool,
    entries: Entries,
    next: Option<SmallVec<[u16; 8]>>,
}

impl<'a> MemberStates<'a> {
    fn new(region: &'a Region, window: &[u32], backward: bool) -> Option<MemberStates<'a>> {
        Some(MemberStates {
            course: if backward { region.backward.as_ref()? } else { &region.forward },
            allowance: region.allowance,
            slots: region
                .cells
                .iter()
                .map(|cell| window.binary_search(cell).map_or(OUTSIDE, |slot| slot as u32))
                .collect(),
            numbers: FxHashMap::default(),
            states: Vec::new(),
        })
    }

    fn state(&mut self, place: u32, spent: u64, effort: &mut Effort<'_>) -> Result<u16, Stop> {
        if let Some(&number) = self.numbers.get(&(place, spent)) {
            return Ok(number);
        }
        let (slot, may_rest) = (self.slots[place as usize], self.course.is_last[place as usize]);
        self.states.push(match if slot == OUTSIDE { self.entries(place, spent, effort)? } else { Ok(Vec::new()) } {
            Ok(entries) => State { place, spent, slot, may_rest, leaves: false, entries, next: None },
            Err(spent) => {
                State { place: GONE, spent, slot, may_rest: true, leaves: false, entries: Vec::new(), next: None }
            }
        });
        let number = self.states.len() as u16 - 1;
        self.numbers.insert((place, spent), number);
        Ok(number)
    }

    fn expand(&mut self, number: u16, effort: &mut Effort<'_>) -> Result<(), Stop> {
        let state = &mut self.states[usize::from(number)];
        if state.next.is_some() {
            return Ok(());
        }
        if state.slot != OUTSIDE && state.may_rest && self.course.leaves {
            let gone = State { place: GONE, slot: OUTSIDE, entries: Vec::new(), next: None, ..*state };
            let next = smallvec::smallvec![self.states.len() as u16];
            self.states.push(gone);
            let state = &mut self.states[usize::from(number)];
            (state.leaves, state.next) = (true, Some(next));
            return Ok(());
        }
        let mut targets = std::mem::take(&mut state.entries);
        if state.slot != OUTSIDE {
            let steps = self.course.steps[state.place as usize].iter().map(|&(to, cost)| (to, state.spent + cost));
            targets.extend(steps.filter(|&(_, spent)| spent <= self.allowance));
        }
        // The cheapest step goes last, so that the search tries it first.
        targets.sort_by_key(|&(_, spent)| std::cmp::Reverse(spent));
        let next = targets.into_iter().map(|(place, spent)| self.state(place, spent, effort));
        let next: SmallVec<_> = next.collect::<Result<_, _>>()?;
        let gone = next.iter().copied().rfind(|&next| self.states[usize::from(next)].place == GONE);
        let state = &mut self.states[usize::from(number)];
        (state.leaves, state.next) = (gone.is_some(), Some(gone.map_or(next, |gone| smallvec::smallvec![gone])));
        Ok(())
    }

    /// The cheapest ways into the window from a place outside it. Or what it has spent if it can finish without one.
    fn entries(&self, place: u32, spent: u64, effort: &mut Effort<'_>) -> Result<Result<Entries, u64>, Stop> {
        let mut is_reached = vec![false; self.slots.len()];
        let (mut queue, mut entries) = (BinaryHeap::from([(Reverse(spent), place)]), Vec::new());
        while let Some((Reverse(spent), place)) = queue.pop() {
            if std::mem::replace(&mut is_reached[place as usize], true) {
                continue;
            } else if self.slots[place as usize] != OUTSIDE {
                entries.push((place, spent));
                continue;
            } else if self.course.is_last[place as usize] {
                return Ok(Err(spent));
            }
            effort.spend(usize::from(place % 2 == 0))?;
            let steps = self.course.steps[place as usize]
                .iter()
                .filter(|&&(to, cost)| spent + cost <= self.allowance && !is_reached[to as usize]);
            queue.extend(steps.map(|&(to, cost)| (Reverse(spent + cost), to)));
        }
        Ok(Ok(entries))
    }
}
