//! The positions that one move, or under `runs` one whole run, leads to.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{apart, bits};
use fewest_base::work::{Meter, Work};
use fewest_model::plain::World;
use fewest_search::{Copies, Goals, Key, Space, Successors};

use super::goals;
use super::layout::{Layout, for_engine};
use super::occupancy::Occupancy;
use super::placements::{Group, NOWHERE, Placements};
use crate::tokens::space::Way;

/// For moves that are compiled for no one number of words.
pub(super) const ANY_WORDS: usize = 0;

/// The goal's positions are first listed after this much work, and again whenever the work has grown fourfold.
const FIRST_LISTING: Work = 400_000;
/// A try takes some 2 ns, so a listing that fails costs a twelfth of the search so far.
const WORK_PER_TRY: Work = 24;

/// The cells of every placement.
pub(super) struct Bodies<O: Occupancy> {
    pub(super) all: Vec<O::Body>,
    _memory: Reservation,
}

impl<O: Occupancy> Bodies<O> {
    fn new(placements: &Placements<'_>, budget: &Budget) -> Result<Bodies<O>, Stop> {
        let puzzle = placements.puzzle;
        let mut memory = budget.reserve(4 * puzzle.board.slots())?;
        let mut numbers = vec![NOWHERE; puzzle.board.slots()];
        (0..).zip(puzzle.board.cells()).for_each(|(number, cell)| numbers[cell as usize] = number);
        let mut all = Vec::new();
        let mut ticker = budget.ticker();
        for group in &placements.groups {
            let label = &puzzle.setting.labels[group.label as usize];
            memory.grow(group.placements.len() * (2 * size_of::<O::Body>() + 4 * label.offsets().len()))?;
            let cells = |placement: u32| {
                let placement = placements.all.get(placement as usize).filter(|placement| !placement.is_gone);
                placement.into_iter().flat_map(|at| puzzle.body(label, at.cell)).map(|cell| numbers[cell as usize])
            };
            for placement in group.placements.start as u32..group.placements.end as u32 {
                ticker.spend(label.offsets().len())?;
                let halo = placements.links_of(placement).iter().flat_map(|&next| cells(next));
                all.push(O::body(cells(placement), halo));
            }
        }
        Ok(Bodies { all, _memory: memory })
    }
}

/// One thread's room to list moves in, for keys of `WORDS` words. Aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct Mover<'a, O: Occupancy, const WORDS: usize> {
    layout: &'a Layout<'a>,
    bodies: Arc<Bodies<O>>,
    covered: O,
    /// By slot: the placement.
    at: Vec<u32>,
    after: Vec<u64>,
    /// Room for the placements that a piece reaches, and by placement the number of the last run that reached it.
    reached: Vec<u32>,
    marks: Vec<u64>,
    runs: u64,
    /// The most cells of any piece.
    largest: usize,
    next_listing: Work,
}

impl<'a, O: Occupancy + 'a, const WORDS: usize> Mover<'a, O, WORDS> {
    pub(super) fn copies(layout: &'a Layout<'a>, threads: usize, budget: &Budget) -> Result<Copies<'a>, Stop> {
        let placements = &layout.placements;
        let puzzle = placements.puzzle;
        let bodies = Arc::new(Bodies::<O>::new(placements, budget)?);
        // Several rides may reach one placement.
        let room = |group: &Group| group.placements.len() * (1 + group.slides.len());
        let most_links = placements.all.iter().map(|placement| placement.links.len()).max().unwrap_or(0);
        let most_reached = 1 + most_links + placements.groups.iter().map(room).max().unwrap_or(0);
        Copies::new(threads, || {
            Ok(Mover::<O, WORDS> {
                layout,
                bodies: bodies.clone(),
                covered: O::empty(puzzle.board.cell_count()),
                at: apart(0, layout.slots.len()),
                after: apart(0, layout.packing.words()),
                reached: apart(0, most_reached),
                marks: apart(0, if puzzle.setting.count.joins_runs() { placements.all.len() } else { 0 }),
                runs: 0,
                largest: puzzle.setting.labels.iter().map(|label| label.offsets().len()).max().unwrap_or(1),
                next_listing: FIRST_LISTING,
            })
        })
    }

    /// A successor may be listed more than once.
    fn list(&mut self, key: &[u64], way: Way, next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Mover { layout, covered, at, reached, marks, runs, .. } = self;
        let placements = &layout.placements;
        let bodies = &self.bodies.all[..];
        let mut small = [0; WORDS];
        let after = if WORDS == ANY_WORDS { &mut self.after[..] } else { &mut small[..] };
        let key = &key[..after.len()];
        let left = |placement: u32| u64::from(placements.all[placement as usize].left[way as usize]);
        let mut sum = 0;
        for (at, slot) in at.iter_mut().zip(&layout.slots) {
            *at = slot.get(key);
            covered.toggle(&bodies[*at as usize]);
            sum += left(*at);
        }
        let mut listed = 0;
        for first in (0..at.len()).step_by(64) {
            // Found without a branch, since which pieces have room is hard to predict.
            let has_room = |(bit, &at): (usize, &u32)| u64::from(covered.has_room(&bodies[at as usize])) << bit;
            let movable = at[first..].iter().take(64).enumerate().map(has_room).fold(0, |all, bit| all | bit);
            for piece in bits(movable).map(|bit| first + bit) {
                let from = at[piece];
                let group = &placements.groups[layout.slots[piece].group as usize];
                covered.toggle(&bodies[from as usize]);
                let lifted = Lifted { placements, bodies, covered: &*covered, group };
                let len = if marks.is_empty() {
                    lifted.list_moves(from, reached)
                } else {
                    *runs += 1;
                    lifted.list_run(from, reached, marks, *runs)
                };
                covered.toggle(&bodies[from as usize]);
                if WORDS == ANY_WORDS {
                    // With long keys or large pieces, one position may have too many moves to list without a check.
                    meter.poll((1 + len) * (after.len() + O::work(self.largest)))?;
                }
                let others = sum - left(from);
                for &to in &reached[..len] {
                    after.copy_from_slice(key);
                    shift(layout, after, at, group, piece, to);
                    let is_wanted = next.add_with(after, 1, for_engine(others + left(to)));
                    if is_wanted && next.wants_atoms() {
                        next.set_atom(layout.atom(after, to));
                    }
                }
                listed += len;
            }
        }
        covered.clear(at.iter().map(|&at| &bodies[at as usize]));
        meter.spend((4 * at.len() + 8 * listed) * O::work(self.largest))
    }
}

impl<'a, O: Occupancy + 'a, const WORDS: usize> Space for Mover<'a, O, WORDS> {
    fn words(&self) -> usize {
        self.after.len()
    }

    fn start(&mut self) -> Key {
        self.layout.start()
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.list(key, Way::Forward, next, meter)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.layout.is_goal(key)
    }

    fn goal_work(&self) -> usize {
        self.layout.placements.puzzle.goal_work()
    }

    fn is_reversible(&self) -> bool {
        self.layout.placements.is_reversible
    }

    fn lists_predecessors(&self) -> bool {
        self.is_reversible()
    }

    fn predecessors(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.list(key, Way::Backward, earlier, meter)
    }

    fn goals(&mut self, work: Work, found: &mut Goals<'_>, budget: &Budget) -> Result<bool, Stop> {
        if work < self.next_listing {
            return Ok(false);
        }
        self.next_listing = work.saturating_mul(4);
        let tries = (work / WORK_PER_TRY / O::work(self.largest) as Work).min(1 << 30) as usize;
        goals::list::<O>(self.layout, &self.bodies.all, tries, found, budget)
    }
}

/// A piece that is lifted off the board, among the others.
struct Lifted<'a, O: Occupancy> {
    placements: &'a Placements<'a>,
    bodies: &'a [O::Body],
    covered: &'a O,
    group: &'a Group,
}

impl<O: Occupancy> Lifted<'_, O> {
    /// Writes the placements that one move reaches to the start of `reached`, and returns how many they are.
    #[inline(always)]
    fn list_moves(&self, from: u32, reached: &mut [u32]) -> usize {
        let mut len = 0;
        self.hops(from, |to, is_legal| {
            reached[len] = to;
            len += usize::from(is_legal);
        });
        len
    }

    /// The same for a run, which has a number that is not in `marks`.
    #[inline(always)]
    fn list_run(&self, from: u32, reached: &mut [u32], marks: &mut [u64], run: u64) -> usize {
        marks[from as usize] = run;
        let mut via = from;
        let mut done = 0;
        let mut len = 0;
        loop {
            self.hops(via, |to, is_legal| {
                let mark = &mut marks[to as usize];
                reached[len] = to;
                len += usize::from(is_legal & (*mark != run));
                *mark = if is_legal { run } else { *mark };
            });
            if done == len {
                return len;
            }
            via = reached[done];
            done += 1;
        }
    }

    /// Visits placements, each with whether one move takes the piece there. That is too hard to predict to branch on.
    #[inline(always)]
    fn hops(&self, from: u32, mut visit: impl FnMut(u32, bool)) {
        let Lifted { placements, bodies, covered, group } = *self;
        let is_free = |placement: u32| bodies.get(placement as usize).is_some_and(|body| covered.is_free(body));
        let lands = |placement: u32| placements.all[placement as usize].lands;
        // A piece that is gone has no links.
        let Some((slides, leaps)) = placements.links_of(from).split_at_checked(group.slides.len()) else { return };
        for &to in leaps {
            visit(lands(to), is_free(to));
        }
        for (way, (&first, gait)) in slides.iter().zip(&group.slides).enumerate() {
            let mut last = from;
            let mut next = first;
            while is_free(next) {
                last = next;
                next = placements.links_of(last)[way];
                if gait.rides() {
                    visit(lands(last), true);
                }
            }
            if gait.glides() && last != from && (next != NOWHERE || gait.stops_at_walls()) {
                visit(lands(last), true);
            }
        }
    }
}

/// Moves one piece in a key, and puts its group in order again.
#[inline(always)]
fn shift(layout: &Layout<'_>, key: &mut [u64], at: &[u32], group: &Group, mut piece: usize, to: u32) {
    let slots = &layout.slots;
    slots[piece].toggle(key, at[piece]);
    let mut move_slot = |from: usize, gap: usize| {
        slots[from].toggle(key, at[from]);
        slots[gap].toggle(key, at[from]);
    };
    if to > at[piece] {
        while piece + 1 < group.pieces.end && at[piece + 1] < to {
            move_slot(piece + 1, piece);
            piece += 1;
        }
    } else {
        while piece > group.pieces.start && at[piece - 1] > to {
            move_slot(piece - 1, piece);
            piece -= 1;
        }
    }
    slots[piece].toggle(key, to);
}
