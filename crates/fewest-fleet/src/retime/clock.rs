//! How long moves last, in ticks.

use fewest_base::graph::Digraph;
use fewest_model::puzzle::{Finite, Step};

use super::ticks::{MOST_TICKS, Ticks, Time};
use super::timed_roads::TimedRoads;

#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    /// `None` if every move lasts 1, and on roads.
    lanes: Option<&'a Digraph>,
    pub(super) roads: Option<&'a TimedRoads<'a>>,
    tick: u64,
    /// What a move lasts at least for each unit that it costs, in the board's units.
    time_per_cost: u64,
    /// What a typical move lasts.
    pub(super) typical_move: Time,
    pub(super) no_follow: bool,
}

impl<'a> Clock<'a> {
    /// For a board without a table of lanes.
    pub(super) fn new(puzzle: &'a Finite, steps: &[Step], no_follow: bool) -> Clock<'a> {
        let lanes =
            puzzle.board.network().filter(|network| network.has_lengths).and_then(|network| network.lanes.as_deref());
        let Ticks { tick, typical_move } =
            Ticks::fitting(steps.iter().map(|step| puzzle.board.cost(step.from, step.to)));
        let counted_by_moves = lanes.filter(|_| !puzzle.setting.count.adds_lengths());
        let shortest = counted_by_moves.and_then(|lanes| lanes.arcs().map(|(_, _, length)| length).min());
        Clock { lanes, roads: None, tick, time_per_cost: shortest.unwrap_or(1), typical_move, no_follow }
    }

    /// Trips on roads are planned without following. Where that is allowed, their exact times are only the earlier.
    pub(super) fn on_roads(puzzle: &Finite, roads: &'a TimedRoads<'a>) -> Clock<'a> {
        let Ticks { tick, typical_move } = roads.ticks;
        let time_per_cost = if puzzle.setting.count.adds_lengths() { 1 } else { u64::from(typical_move) * tick };
        Clock { lanes: None, roads: Some(roads), tick, time_per_cost, typical_move, no_follow: true }
    }

    pub(super) fn is_unit(&self) -> bool {
        self.lanes.is_none() && self.roads.is_none()
    }

    /// Not for roads. A graph's cells are their own vertices.
    #[inline]
    pub(super) fn lasts(&self, from: u32, to: u32) -> Time {
        let length = |lanes: &Digraph| lanes.length(from, to).unwrap_or(1).div_ceil(self.tick);
        self.lanes.map_or(1, |lanes| length(lanes).min(MOST_TICKS) as Time)
    }

    /// How long after it sets out a piece still holds the cell that it leaves.
    #[inline]
    pub(super) fn lag(&self, lasts: Time) -> Time {
        if self.no_follow { lasts } else { 0 }
    }

    /// No moves of this cost take less time. On roads it is only about what they take.
    #[inline]
    pub(super) fn least_for(&self, cost: u64) -> u64 {
        if self.is_unit() { cost } else { cost.saturating_mul(self.time_per_cost) / self.tick }
    }
}
