//! What one search is asked for.

use fewest_base::graph::Graph;
use fewest_model::puzzle::Itinerary;

use super::sheets::Node;
use crate::model::Model;
use crate::plan::reservations::ReservationTable;
use crate::potential::Potential;

/// What a route may cost.
pub(crate) struct Terms<'a> {
    pub(crate) allowance: u64,
    /// The price of running through one stretch of busy slots. It is at least 1.
    pub(crate) penalty: u64,
    /// The most for extra and penalties together.
    pub(crate) most: u64,
    /// Pieces that are not to be run through.
    pub(crate) spared: &'a [u32],
    /// The most cells in a layer that are followed further.
    pub(crate) beam: usize,
}

/// What stays the same during one search.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) model: &'a Model,
    pub(super) table: &'a ReservationTable,
    pub(super) piece: u32,
    pub(super) graph: &'a Graph,
    pub(super) itinerary: &'a Itinerary,
    /// By leg.
    pub(super) potentials: &'a [Potential<'a>],
    pub(super) terms: &'a Terms<'a>,
    /// Whether the piece has an exit.
    pub(super) leaves: bool,
}

impl Task<'_> {
    /// What ending on the node wastes, if the piece may end there.
    #[inline]
    pub(super) fn surcharge(self, Node { cell, leg, .. }: Node) -> Option<u32> {
        let Task { model, table, piece, .. } = self;
        if leg < self.itinerary.last_leg() {
            return None;
        } else if model.is_required(piece, cell) {
            return Some(0);
        }
        (table.has_spare(model, piece) && model.is_optional(piece, cell)).then(|| model.surcharge(piece, cell) as u32)
    }
}
