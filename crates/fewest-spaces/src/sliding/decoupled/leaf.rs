//! The pieces of one lane: their states, and what a move of the centre does to the prices of those.

use fewest_base::budget::{Reservation, Stop};
use rustc_hash::FxHashMap;

use super::cells::{Cells, Stand};
use crate::sliding::placements::{NOWHERE, Placements};

/// A lane with more states is left to the centre.
const MOST_STATES: usize = 256;

pub(super) type Price = i16;
/// The price of a state that cannot be reached. Differences of prices do not overflow.
pub(super) const BARRED: Price = 1 << 14;

/// A piece goes from one placement to another.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) from: u32,
    pub(super) to: u32,
}

/// A hop that takes the leaf to another state.
pub(super) struct Shift {
    pub(super) state: usize,
    pub(super) swept: u32,
    pub(super) hop: Hop,
}

pub(super) struct State {
    pub(super) covered: u32,
    /// The sum of its pieces' distances. Zero exactly at a goal.
    pub(super) left: u64,
    pub(super) shifts: Vec<Shift>,
}

/// The first state is the start.
pub(super) struct Leaf(pub(super) Vec<State>);

impl Leaf {
    pub(super) fn new(placements: &Placements<'_>, stands: &[Stand], lane: Cells, mut start: Vec<u32>) -> Option<Leaf> {
        start.sort_unstable();
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let mut queue = vec![start];
        let mut states = Vec::new();
        let body = |placement: u32| stands[placement as usize].body.within(lane);
        while let Some(at) = queue.get(states.len()).cloned() {
            let covered: u32 = at.iter().map(|&placement| body(placement)).sum();
            let mut shifts = Vec::new();
            for (piece, &from) in at.iter().enumerate() {
                let others = covered ^ body(from);
                for sweep in &stands[from as usize].sweeps {
                    let swept = sweep.cells.within(lane);
                    if swept & others != 0 {
                        continue;
                    }
                    let mut next = at.clone();
                    next[piece] = sweep.to;
                    next.sort_unstable();
                    let state = *numbers.entry(next.clone()).or_insert(queue.len());
                    if state == queue.len() {
                        queue.push(next);
                    }
                    shifts.push(Shift { state, swept, hop: Hop { from, to: sweep.to } });
                }
            }
            if queue.len() > MOST_STATES {
                return None;
            }
            let left = at.iter().map(|&placement| u64::from(placements.all[placement as usize].left[0])).sum();
            states.push(State { covered, left, shifts });
        }
        Some(Leaf(states))
    }

    pub(super) fn at_start(&self) -> Vec<Price> {
        (0..self.0.len()).map(|state| if state == 0 { 0 } else { BARRED }).collect()
    }

    /// The prices once the centre has swept some cells, and the leaf has moved freely beside those now `blocked`.
    pub(super) fn after(&self, prices: &[Price], swept: u32, blocked: u32) -> Vec<Price> {
        let kept = |(state, &price): (&State, &Price)| if state.covered & swept == 0 { price } else { BARRED };
        let mut prices: Vec<Price> = self.0.iter().zip(prices).map(kept).collect();
        let mut changed: std::collections::VecDeque<usize> =
            (0..prices.len()).filter(|&state| prices[state] < BARRED).collect();
        while let Some(state) = changed.pop_front() {
            for shift in &self.0[state].shifts {
                if shift.swept & blocked == 0 && prices[state] + 1 < prices[shift.state] {
                    prices[shift.state] = prices[state] + 1;
                    changed.push_back(shift.state);
                }
            }
        }
        prices
    }
}

/// A leaf's prices, less the lowest of them.
pub(super) struct PriceList {
    pub(super) prices: Box<[Price]>,
    /// The least price plus distance.
    pub(super) left: u32,
    /// The least price of a goal.
    pub(super) goal: Price,
}

/// A leaf's prices: the number of their list, and the lowest price, which that list leaves out.
#[derive(Clone, Copy)]
pub(super) struct Priced {
    pub(super) list: u32,
    pub(super) lowest: u32,
}

/// Each price list of a leaf once, and the known changes between them.
pub(super) struct PriceLists<'a> {
    leaf: &'a Leaf,
    pub(super) all: Vec<PriceList>,
    numbers: FxHashMap<Box<[Price]>, u32>,
    changes: FxHashMap<[u32; 3], Option<Priced>>,
}

impl<'a> PriceLists<'a> {
    pub(super) fn new(leaf: &'a Leaf) -> PriceLists<'a> {
        PriceLists { leaf, all: Vec::new(), numbers: FxHashMap::default(), changes: FxHashMap::default() }
    }

    /// `None` if the leaf has no way to its goal.
    pub(super) fn number(&mut self, mut prices: Vec<Price>, memory: &mut Reservation) -> Result<Option<Priced>, Stop> {
        let lowest = prices.iter().copied().min().unwrap_or(BARRED);
        prices.iter_mut().filter(|price| **price < BARRED).for_each(|price| *price -= lowest);
        let open = || self.leaf.0.iter().zip(&prices).filter(|(_, price)| **price < BARRED);
        let left = open().map(|(state, &price)| state.left + price as u64).min();
        let Some(left) = left.filter(|&left| left < u64::from(NOWHERE)) else { return Ok(None) };
        if open().any(|(_, &price)| price > BARRED / 2) {
            return Err(Stop::Memory);
        }
        let goal = open().filter(|(state, _)| state.left == 0).map(|(_, &price)| price).min().unwrap_or(BARRED);
        let number = *self.numbers.entry(prices.as_slice().into()).or_insert(self.all.len() as u32);
        if number as usize == self.all.len() {
            memory.grow(160 + 2 * size_of_val(&*prices))?;
            self.all.push(PriceList { prices: prices.into(), left: left as u32, goal });
        }
        Ok(Some(Priced { list: number, lowest: lowest as u32 }))
    }

    /// [`Leaf::after`], by number.
    #[inline]
    pub(super) fn after(
        &mut self,
        number: u32,
        swept: u32,
        blocked: u32,
        memory: &mut Reservation,
    ) -> Result<Option<Priced>, Stop> {
        if let Some(&known) = self.changes.get(&[number, swept, blocked]) {
            return Ok(known);
        }
        let change = self.number(self.leaf.after(&self.all[number as usize].prices, swept, blocked), memory)?;
        memory.grow(64)?;
        self.changes.insert([number, swept, blocked], change);
        Ok(change)
    }

    /// The most that a state which is open under `other` costs more under `one`.
    #[inline]
    pub(super) fn excess(&self, one: u32, other: u32) -> i64 {
        if one == other {
            return 0;
        }
        let pairs = self.all[one as usize].prices.iter().zip(&self.all[other as usize].prices);
        match pairs.map(|(one, other)| one - other).fold(0, Price::max) {
            excess if excess >= BARRED / 2 => i64::from(u32::MAX),
            excess => excess.into(),
        }
    }
}
