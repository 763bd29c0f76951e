//! Fills a table of bytes by breadth-first search backwards from the group's goals, under any rules.
//!
//! A placement is split into the set of cells that it covers and the order of the pieces on them. The moves
//! depend only on the set, so they are found once for all its orders, which are held as a row of bits. A move
//! permutes that row, and leaves it as it is if the piece passes no other in the order of cells.

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::{bits, prefetch, zeroed};
use fewest_base::work::{Meter, Work};

use super::orders::{LARGEST_GROUP, Orders, factorial};
use super::spec::Spec;
use super::{DEAD, Forecast};
use crate::tokens::space::{StateSpace, Subsets, binomial, next_subset};

/// A set's cells are held in bytes.
pub(super) const MOST_CELLS: usize = 256;

pub(super) fn forecast(space: &StateSpace, spec: &Spec) -> Forecast {
    let size = spec.size() as f64;
    let orders = factorial(spec.size()) as f64;
    let sets = binomial(space.len(), spec.size());
    let mut sources = 0;
    for member in &spec.members {
        for cell in 0..space.len() as u32 {
            space.moves.relaxed_sources(
                member.rule,
                cell,
                |_| true,
                |_| {
                    sources += member.count;
                    true
                },
            );
        }
    }
    let moves = if space.runs { size * space.len() as f64 } else { sources as f64 / space.len() as f64 };
    let work = sets * (orders.min(12.0) * (60.0 + 25.0 * moves) + orders * (12.0 + 1.5 * moves));
    let scratch = sets * (24.0 * (orders / 64.0).ceil() + 24.0);
    Forecast { work: work as Work + 20_000, scratch: scratch as usize }
}

struct Builder<'a> {
    space: &'a StateSpace,
    orders: Orders,
    subsets: Subsets,
    sets: Vec<[u8; LARGEST_GROUP]>,
    /// By piece of the group.
    rules: Vec<u32>,
    /// By order: the value in an index of each slot's digit.
    places: Vec<[u32; LARGEST_GROUP]>,
    /// Words in a set's row of bits.
    row: usize,
    /// Rows of the orders that have been reached, that are in the last layer, and that may be in the next.
    seen: Box<[u64]>,
    layer: Box<[u64]>,
    next: Box<[u64]>,
    /// The sets whose `next` row was written.
    touched: Vec<u32>,
    is_touched: Vec<bool>,
    meter: Meter<'a>,
}

/// The entries of a table. The caller accounts for their memory.
pub(super) fn build(space: &StateSpace, spec: &Spec, budget: &Budget) -> Result<Box<[u8]>, Stop> {
    let _memory = budget.reserve(forecast(space, spec).scratch)?;
    let mut meter = Meter::new(budget);
    let orders = Orders::new(spec.size());
    let subsets = Subsets::new(space.len(), spec.size());
    let row = orders.pieces.len().div_ceil(64);
    let count = subsets.count;
    let mut sets = Vec::with_capacity(count);
    let mut cells = (0..spec.size() as u32).collect::<Vec<_>>();
    for _ in 0..count {
        meter.spend(20)?;
        sets.push(std::array::from_fn(|slot| cells.get(slot).map_or(0, |&cell| cell as u8)));
        next_subset(&mut cells, space.len());
    }
    let rules = spec.members.iter().flat_map(|member| std::iter::repeat_n(member.rule, member.count)).collect();
    let seen = zeroed(row * count)?;
    let layer = zeroed(row * count)?;
    let next = zeroed(row * count)?;
    let touched = Vec::new();
    let is_touched = vec![false; count];
    let place = |piece: u8| if usize::from(piece) < spec.size() { (space.len() as u32).pow(piece.into()) } else { 0 };
    let places = orders.pieces.iter().map(|pieces| pieces.map(place)).collect();
    let mut builder =
        Builder { space, orders, subsets, sets, rules, places, row, seen, layer, next, touched, is_touched, meter };

    let mut entries: Box<[u8]> = zeroed(space.len().pow(spec.size() as u32))?;
    for part in entries.chunks_mut(1 << 22) {
        budget.check()?;
        part.fill(DEAD);
    }
    spec.for_each_goal(&mut Meter::new(budget), |placement| {
        let (cells, order) = Orders::split(placement);
        let set = builder.subsets.rank(&cells);
        builder.next[set * row + order / 64] |= 1 << (order % 64);
        builder.touch(set);
    })?;
    for depth in 0..DEAD - 1 {
        let active = builder.settle(depth, &mut entries)?;
        if active.is_empty() {
            return Ok(entries);
        }
        builder.expand(&active)?;
    }
    entries.iter_mut().for_each(|entry| *entry = (DEAD - 1).min(*entry));
    Ok(entries)
}

impl Builder<'_> {
    #[inline]
    fn touch(&mut self, set: usize) {
        if !self.is_touched[set] {
            self.is_touched[set] = true;
            self.touched.push(set as u32);
        }
    }

    /// Makes a layer of what is new in `next`, writes its entries, and returns its sets.
    fn settle(&mut self, depth: u8, entries: &mut [u8]) -> Result<Vec<u32>, Stop> {
        let row = self.row;
        let places = self.places.as_slice();
        let mut active = Vec::new();
        let mut pending = Vec::new();
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        for set in touched.into_iter().map(|set| set as usize) {
            self.is_touched[set] = false;
            let cells = self.sets[set];
            let mut any = 0;
            for word in 0..row {
                let at = set * row + word;
                let new = self.next[at] & !self.seen[at];
                self.next[at] = 0;
                for order in bits(new) {
                    let places = &places[word * 64 + order];
                    let index = places.iter().zip(cells).map(|(place, cell)| place * u32::from(cell)).sum::<u32>();
                    prefetch(entries, index as usize);
                    pending.push(index);
                }
                self.seen[at] |= new;
                self.layer[at] = new;
                any |= new;
            }
            if any != 0 {
                active.push(set as u32);
            }
            self.meter.spend(30 + 4 * row + pending.len())?;
            if pending.len() >= 64 {
                pending.drain(..).for_each(|index| entries[index as usize] = depth);
            }
        }
        pending.drain(..).for_each(|index| entries[index as usize] = depth);
        Ok(active)
    }

    fn expand(&mut self, active: &[u32]) -> Result<(), Stop> {
        let space = self.space;
        let row = self.row;
        let size = self.rules.len();
        let mut rules = self.rules.clone();
        rules.sort_unstable();
        rules.dedup();
        let mut all = Vec::<u16>::new();
        let mut of_rule = Vec::new();
        let mut sources = Vec::new();
        let mut is_blocked = [false; MOST_CELLS];
        for set in active.iter().map(|&set| set as usize) {
            let cells = self.sets[set].map(u32::from);
            let cells = &cells[..size];
            all.clear();
            for word in 0..row {
                all.extend(bits(self.layer[set * row + word]).map(|order| (word * 64 + order) as u16));
            }
            cells.iter().for_each(|&cell| is_blocked[cell as usize] = true);
            for (slot, &cell) in cells.iter().enumerate() {
                for &rule in &rules {
                    if rules.len() > 1 {
                        of_rule.clear();
                        let rule_in_slot = |order: u16| self.rules[self.orders.pieces[order as usize][slot] as usize];
                        of_rule.extend(all.iter().filter(|&&order| rule_in_slot(order) == rule));
                    }
                    let orders = if rules.len() > 1 { &of_rule } else { &all };
                    list_sources(space, rule, cell, &is_blocked, &mut sources);
                    for &source in sources.iter().filter(|_| !orders.is_empty()) {
                        let (target, new_slot) = self.subsets.moved(cells, set, slot, source);
                        let next = &mut self.next[target * row..][..row];
                        next.iter().step_by(8).for_each(|word| prefetch(std::slice::from_ref(word), 0));
                        if slot == new_slot && rules.len() == 1 {
                            next.iter_mut().zip(&self.layer[set * row..]).for_each(|(next, bits)| *next |= bits);
                        } else {
                            let rotated = self.orders.rotated[slot * size + new_slot].as_slice();
                            for &order in orders {
                                let order = rotated[order as usize] as usize;
                                next[order / 64] |= 1 << (order % 64);
                            }
                        }
                        self.touch(target);
                    }
                    self.meter.spend(10 + sources.len() * (20 + orders.len()))?;
                }
            }
            cells.iter().for_each(|&cell| is_blocked[cell as usize] = false);
        }
        Ok(())
    }
}

/// The cells from which one relaxed move, or one run of them, leads to `cell`.
#[inline]
fn list_sources(space: &StateSpace, rule: u32, cell: u32, is_blocked: &[bool; MOST_CELLS], sources: &mut Vec<u32>) {
    let is_empty = |other: u32| other == cell || !is_blocked[other as usize];
    let mut listed = [0u64; MOST_CELLS / 64];
    listed[cell as usize / 64] = 1 << (cell % 64);
    sources.clear();
    let mut to = Some(cell);
    let mut done = 0;
    while let Some(reached) = to {
        space.moves.relaxed_sources(rule, reached, is_empty, |source| {
            if listed[source as usize / 64] >> (source % 64) & 1 == 0 {
                listed[source as usize / 64] |= 1 << (source % 64);
                sources.push(source);
            }
            true
        });
        to = sources.get(done).copied().filter(|_| space.runs);
        done += 1;
    }
}
