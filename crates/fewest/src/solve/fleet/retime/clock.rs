//! How long moves last, in ticks.

use crate::graph::Digraph;
use crate::puzzle::{Finite, FiniteBoard, Step};

pub(super) type Time = u32;

/// Pieces set out at time 1 at the earliest, so that each holds its start for a while.
pub(super) const FIRST: Time = 1;
pub(super) const NEVER: Time = Time::MAX / 2;
/// The given plan, one move at a time, fits into this many ticks.
const MOST_TICKS: u128 = 1 << 28;

/// A tick is one of the board's units, unless times would not fit. Lengths are then rounded up, which only makes the
/// exact times earlier.
#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    /// `None` if every move lasts 1.
    lanes: Option<&'a Digraph>,
    tick: u64,
    /// What a move lasts at least for each unit that it costs, in the board's units.
    pace: u64,
    costs_length: bool,
    /// What a typical move lasts.
    pub(super) beat: Time,
    pub(super) no_follow: bool,
}

impl<'a> Clock<'a> {
    pub(super) fn new(puzzle: &'a Finite, steps: &[Step], no_follow: bool) -> Clock<'a> {
        let lanes = match &puzzle.board {
            FiniteBoard::Network(network) if network.has_lengths => network.lanes.as_deref(),
            _ => None,
        };
        let total: u128 = steps.iter().map(|step| u128::from(puzzle.board.length(step.from, step.to))).sum();
        let (tick, costs_length) = (total.div_ceil(MOST_TICKS).max(1), puzzle.setting.count.adds_lengths());
        let shortest = lanes.filter(|_| !costs_length).and_then(|lanes| lanes.arcs().map(|lane| lane.2).min());
        let beat = (total / tick / steps.len().max(1) as u128).max(1) as Time;
        Clock { lanes, tick: tick as u64, pace: shortest.unwrap_or(1), costs_length, beat, no_follow }
    }

    pub(super) fn is_unit(&self) -> bool {
        self.lanes.is_none()
    }

    /// Whether a move lasts what it costs.
    pub(super) fn follows_cost(&self) -> bool {
        self.is_unit() || self.costs_length
    }

    /// A graph's cells are their own vertices.
    #[inline]
    pub(super) fn lasts(&self, from: u32, to: u32) -> Time {
        let length = |lanes: &Digraph| lanes.length(from, to).unwrap_or(1).div_ceil(self.tick);
        self.lanes.map_or(1, |lanes| length(lanes).min(MOST_TICKS as u64) as Time)
    }

    /// How long after it sets out a piece still holds the cell that it leaves.
    #[inline]
    pub(super) fn lag(&self, lasts: Time) -> Time {
        if self.no_follow { lasts } else { 0 }
    }

    /// How long after it sets out for its exit a piece still holds that. No visit is empty.
    #[inline]
    pub(super) fn to_leave(self, lasts: Time) -> Time {
        self.lag(lasts).max(1)
    }

    /// No moves of this cost take less time.
    #[inline]
    pub(super) fn least_for(&self, cost: u64) -> u64 {
        if self.is_unit() { cost } else { cost.saturating_mul(self.pace) / self.tick }
    }
}
