//! One piece's own times, in ticks: how long its moves last, when it may set out, and what it waits at its stops.

use fewest_base::graph::Digraph;
use fewest_model::puzzle::{Finite, Itinerary, UNIT_SPEED};
use fewest_model::schedule::Durations;

use super::ticks::{FIRST, Ticks, Time};

pub(super) struct Pace<'a> {
    /// The lengths, off roads. `None` if all of the piece's moves last alike.
    lanes: Option<&'a Digraph>,
    durations: Durations,
    ticks: Ticks,
    speed: u64,
    /// What a move lasts where all last alike.
    step: Time,
    /// What a move lasts at least for each unit that it costs. `None` if that is 1.
    ticks_per_cost: Option<f64>,
    pub(super) departure: Time,
    pub(super) arrival_in_place: Time,
    /// By leg: the waits at the stop that ends it, and at all later ones.
    waits_ahead: Vec<Time>,
}

impl<'a> Pace<'a> {
    /// One for each piece.
    pub(super) fn of_pieces(
        puzzle: &'a Finite,
        itineraries: &[Itinerary],
        ticks: Ticks,
        is_on_roads: bool,
    ) -> Vec<Pace<'a>> {
        let durations = puzzle.durations();
        let with_lengths = puzzle.board.network().filter(|network| network.has_lengths && !is_on_roads);
        let lanes = with_lengths.and_then(|network| network.lanes.as_deref());
        let shortest = lanes.and_then(|lanes| lanes.arcs().map(|(_, _, length)| length).min()).unwrap_or(1);
        let pace = |(piece, itinerary): (usize, &Itinerary)| {
            let label = puzzle.label_of(piece);
            let start = puzzle.pieces[piece].start;
            let step = ticks.of(durations.over(shortest, label.speed));
            let ticks_per_cost = if puzzle.setting.count.adds_lengths() {
                UNIT_SPEED as f64 / label.speed as f64 / ticks.tick as f64
            } else {
                f64::from(if is_on_roads { ticks.typical_move } else { step })
            };
            let mut waits_ahead = vec![0; itinerary.legs()];
            for leg in (0..itinerary.stops.len()).rev() {
                waits_ahead[leg] = waits_ahead[leg + 1] + ticks.of(durations.at(&itinerary.stops[leg..=leg]));
            }
            Pace {
                lanes,
                durations,
                ticks,
                speed: label.speed,
                step,
                ticks_per_cost: (ticks_per_cost != 1.0).then_some(ticks_per_cost),
                departure: FIRST + ticks.of(durations.departure(label, start)),
                arrival_in_place: FIRST + ticks.of(durations.arrival_in_place(label, start)),
                waits_ahead,
            }
        };
        itineraries.iter().enumerate().map(pace).collect()
    }

    /// Whether each of its moves lasts a few ticks. Not for roads.
    pub(super) fn has_short_steps(&self) -> bool {
        self.lanes.is_none() && self.durations.decimals == 0
    }

    /// Not for roads. A graph's cells are their own vertices.
    #[inline]
    pub(super) fn lasts(&self, from: u32, to: u32) -> Time {
        let over =
            |lanes: &Digraph| self.ticks.of(self.durations.over(lanes.length(from, to).unwrap_or(1), self.speed));
        self.lanes.map_or(self.step, over)
    }

    /// No moves of this cost take less time. On roads it is only about what they take.
    #[inline]
    pub(super) fn least_for(&self, cost: u64) -> u64 {
        // No trip is so long, and sums of a few such times fit.
        const LONGEST: f64 = (1u64 << 38) as f64;
        self.ticks_per_cost.map_or(cost, |ticks| (cost as f64 * ticks).min(LONGEST) as u64)
    }

    #[inline]
    pub(super) fn waits_ahead(&self, leg: u32) -> Time {
        self.waits_ahead[leg as usize]
    }

    /// What it waits after a move that takes it from one leg to the same or a later one.
    #[inline]
    pub(super) fn wait(&self, leg: u32, next_leg: u32) -> Time {
        if leg == next_leg { 0 } else { self.waits_ahead(leg) - self.waits_ahead(next_leg) }
    }
}
