//! A search of a small group's joint positions, where only the cells of a *window* hold one piece at a time.
//!
//! Letting pieces share the other cells only makes the task easier, so a conflict here is one on the real board. It
//! also removes most interleavings. Outside the window a piece waits on the first cell that it reaches, and next
//! steps straight to a cell of the window. One that can finish outside it does so at once, and is gone. So is one
//! that steps onto its exit.
//!
//! On roads a piece on a cell of the window also shuts the lanes that pass it. A place from which such a lane leaves is
//! *watched* as those in the window are, though a piece there is in nobody's way.
//!
//! A position is dropped if its cells were reached before with no member having spent more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Stop;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::region::{Course, Region, RegionStep};
use crate::effort::Effort;
use crate::roads::Roads;

pub(super) const MOST_MEMBERS: usize = 16;

/// Each member's state, as an index into its [`MemberStates::states`].
type Position = [u16; MOST_MEMBERS];

/// The place of a piece that has finished outside the window.
const GONE: u32 = u32::MAX;
const OUTSIDE: u32 = u32::MAX;
/// A search gives up once a member has so many states. One more expansion then still finds numbers for its own.
const MOST_STATES: usize = u16::MAX as usize / 2;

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
    roads: Option<&Roads>,
    window: &[u32],
    backward: bool,
    limit: usize,
    effort: &mut Effort<'_>,
) -> Result<Passage, Stop> {
    let Some(mut members) =
        regions.iter().map(|region| MemberStates::new(region, roads, window, backward)).collect::<Option<Vec<_>>>()
    else {
        return Ok(Passage::Unknown);
    };
    let _memory = effort.budget.reserve(limit * 6 * size_of::<Position>())?;
    let mut first = [0; MOST_MEMBERS];
    for (state, member) in first.iter_mut().zip(&mut members) {
        *state = member.state(member.course.first, 0, effort)?;
    }
    let mut seen = Seen::default();
    seen.insert(first, &members);
    let mut is_taken = vec![false; window.len()];
    let mut has_blocked = vec![false; window.len()];
    while let Some((_, number)) = seen.open.pop() {
        let position = seen.positions[number as usize].position;
        if seen.positions.len() > limit || members.iter().any(|member| member.states.len() > MOST_STATES) {
            return Ok(Passage::Unknown);
        }
        effort.spend(1 + members.len())?;
        for (member, &state) in members.iter_mut().zip(&position) {
            member.expand(state, effort)?;
        }
        let states = || members.iter().zip(position).map(|(member, state)| &member.states[usize::from(state)]);
        if states().all(|state| state.may_rest) {
            return Ok(Passage::Passable(states().map(|state| state.spent).collect()));
        }
        let taken = || states().filter(|state| state.slot != OUTSIDE).map(|state| state.slot as usize);
        for slot in taken() {
            is_taken[slot] = true;
        }
        // A member that can be gone at once is in nobody's way after that, so no other move need be tried.
        let leaver = states().position(|state| state.leaves);
        let movers = states().enumerate().filter(|&(member, _)| leaver.is_none_or(|leaver| leaver == member));
        for (member, state) in movers {
            for (index, &next) in state.next.iter().flatten().enumerate() {
                let target = members[member].states[usize::from(next)].slot;
                let passed = state.passed.iter().filter(|&&(step, _)| step == index).map(|&(_, slot)| slot);
                let mut needed =
                    std::iter::once(target).chain(passed).filter(|&slot| slot != OUTSIDE && slot != state.slot);
                if let Some(slot) = needed.find(|&slot| is_taken[slot as usize]) {
                    has_blocked[slot as usize] = true;
                    continue;
                }
                let mut moved = position;
                moved[member] = next;
                seen.insert(moved, &members);
            }
        }
        for slot in taken() {
            is_taken[slot] = false;
        }
    }
    let blocking = window.iter().zip(has_blocked).filter(|&(_, blocked)| blocked).map(|(&cell, _)| cell);
    Ok(Passage::Conflict(blocking.collect(), seen.positions.len()))
}

struct Node {
    position: Position,
    /// The last node before it that has the same places.
    alike: Option<u32>,
}

#[derive(Default)]
struct Seen {
    positions: Vec<Node>,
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
        let mut places = [0; MOST_MEMBERS];
        let mut total = 0;
        for (member, place) in places.iter_mut().enumerate().take(members.len()) {
            *place = state(member, &position).place as u16;
            total += spent(state(member, &position));
        }
        let last = self.last.get(&places).copied();
        let mut alike = std::iter::successors(last, |&other| self.positions[other as usize].alike);
        let outdoes = |other: u32| {
            let other = &self.positions[other as usize].position;
            (0..members.len()).all(|member| spent(state(member, other)) <= spent(state(member, &position)))
        };
        if !alike.any(outdoes) {
            self.last.insert(places, self.positions.len() as u32);
            self.open.push((Reverse(total), self.positions.len() as u32));
            self.positions.push(Node { position, alike: last });
        }
    }
}

/// One member's states, which are made as the search meets them.
struct MemberStates<'a> {
    course: &'a Course,
    allowance: u64,
    /// Each place's index in the window, or `OUTSIDE`.
    slots: Vec<u32>,
    is_watched: Vec<bool>,
    roads: Option<&'a Roads>,
    window: &'a [u32],
    numbers: FxHashMap<(u32, u64), u16>,
    states: Vec<State>,
}

/// From a place that is not watched: the watched ones that come next, each with what has been spent by then.
type Entries = Vec<RegionStep>;

/// What lies ahead of a member on a place that is not watched.
enum Ahead {
    Watched(Entries),
    /// It can finish without meeting a watched place, and has then spent so much.
    Finish(u64),
}

struct State {
    place: u32,
    spent: u64,
    slot: u32,
    may_rest: bool,
    /// Whether its one next state is to be gone.
    leaves: bool,
    entries: Entries,
    next: Option<SmallVec<[u16; 8]>>,
    /// An index into `next`, and a cell of the window that the step there passes.
    passed: Vec<(usize, u32)>,
}

impl<'a> MemberStates<'a> {
    fn new(
        region: &'a Region,
        roads: Option<&'a Roads>,
        window: &'a [u32],
        backward: bool,
    ) -> Option<MemberStates<'a>> {
        let course = if backward { region.backward.as_ref()? } else { &region.forward };
        let slot = |cell: &u32| window.binary_search(cell).map_or(OUTSIDE, |slot| slot as u32);
        let slots: Vec<u32> = region.cells.iter().map(slot).collect();
        let can_be_shut = |step: &RegionStep| passed_slots(roads, window, step).next().is_some();
        let is_watched =
            slots.iter().zip(&course.steps).map(|(&slot, steps)| slot != OUTSIDE || steps.iter().any(can_be_shut));
        Some(MemberStates {
            course,
            allowance: region.allowance,
            is_watched: is_watched.collect(),
            slots,
            roads,
            window,
            numbers: FxHashMap::default(),
            states: Vec::new(),
        })
    }

    fn state(&mut self, place: u32, spent: u64, effort: &mut Effort<'_>) -> Result<u16, Stop> {
        if let Some(&number) = self.numbers.get(&(place, spent)) {
            return Ok(number);
        }
        let is_watched = self.is_watched[place as usize];
        let ahead = if is_watched { Ahead::Watched(Vec::new()) } else { self.look_ahead(place, spent, effort)? };
        let state = match ahead {
            Ahead::Watched(entries) => {
                let slot = self.slots[place as usize];
                let may_rest = self.course.is_last[place as usize];
                State { place, slot, may_rest, entries, ..State::gone(spent) }
            }
            Ahead::Finish(spent) => State::gone(spent),
        };
        self.states.push(state);
        let number = self.states.len() as u16 - 1;
        self.numbers.insert((place, spent), number);
        Ok(number)
    }

    fn expand(&mut self, number: u16, effort: &mut Effort<'_>) -> Result<(), Stop> {
        let state = &mut self.states[usize::from(number)];
        if state.next.is_some() {
            return Ok(());
        }
        let is_watched = state.place != GONE && self.is_watched[state.place as usize];
        if is_watched && state.may_rest && self.course.leaves {
            let gone = State::gone(state.spent);
            self.states.push(gone);
            let gone = self.states.len() as u16 - 1;
            self.states[usize::from(number)].leave_for(gone);
            return Ok(());
        }
        let mut steps = std::mem::take(&mut state.entries);
        if is_watched {
            let leaving = self.course.steps[state.place as usize].iter();
            let with_total = leaving.map(|step| RegionStep { extra: state.spent + step.extra, ..*step });
            steps.extend(with_total.filter(|step| step.extra <= self.allowance));
        }
        // The cheapest step goes last, so that the search tries it first.
        steps.sort_by_key(|step| Reverse(step.extra));
        let next: SmallVec<_> =
            steps.iter().map(|step| self.state(step.to, step.extra, effort)).collect::<Result<_, _>>()?;
        let passed = steps
            .iter()
            .enumerate()
            .flat_map(|(index, step)| passed_slots(self.roads, self.window, step).map(move |slot| (index, slot)));
        let passed: Vec<_> = passed.collect();
        let is_sure_exit = |&index: &usize| {
            self.states[usize::from(next[index])].place == GONE && passed.iter().all(|&(step, _)| step != index)
        };
        let gone = (0..next.len()).rfind(is_sure_exit).map(|index| next[index]);
        let state = &mut self.states[usize::from(number)];
        match gone {
            Some(gone) => state.leave_for(gone),
            None => {
                state.passed = passed;
                state.next = Some(next);
            }
        }
        Ok(())
    }

    /// Finds the cheapest ways to each watched place from one that is not, unless the member can finish without any.
    fn look_ahead(&self, place: u32, spent: u64, effort: &mut Effort<'_>) -> Result<Ahead, Stop> {
        let mut is_reached = vec![false; self.slots.len()];
        let mut queue = BinaryHeap::from([(Reverse(spent), place)]);
        let mut entries = Vec::new();
        while let Some((Reverse(spent), place)) = queue.pop() {
            if is_reached[place as usize] {
                continue;
            }
            is_reached[place as usize] = true;
            if self.is_watched[place as usize] {
                entries.push(RegionStep { to: place, extra: spent, lane: None });
                continue;
            } else if self.course.is_last[place as usize] {
                return Ok(Ahead::Finish(spent));
            }
            // A place takes about half the work of a node.
            effort.spend(usize::from(place % 2 == 0))?;
            let steps = self.course.steps[place as usize]
                .iter()
                .filter(|step| spent + step.extra <= self.allowance && !is_reached[step.to as usize]);
            queue.extend(steps.map(|step| (Reverse(spent + step.extra), step.to)));
        }
        Ok(Ahead::Watched(entries))
    }
}

impl State {
    fn gone(spent: u64) -> State {
        State {
            place: GONE,
            spent,
            slot: OUTSIDE,
            may_rest: true,
            leaves: false,
            entries: Vec::new(),
            next: None,
            passed: Vec::new(),
        }
    }

    /// Makes the state `gone` the only next one.
    fn leave_for(&mut self, gone: u16) {
        self.leaves = true;
        self.next = Some(smallvec::smallvec![gone]);
    }
}

/// The indices of the window's cells that a step passes.
fn passed_slots<'a>(
    roads: Option<&'a Roads>,
    window: &'a [u32],
    step: &RegionStep,
) -> impl Iterator<Item = u32> + use<'a> {
    let passed = roads.zip(step.lane).map_or(&[][..], |(roads, lane)| roads.passes(lane));
    passed.iter().filter_map(|cell| Some(window.binary_search(cell).ok()? as u32))
}
