//! How long moves and waits last, in ticks.

use super::pace::Pace;
use super::ticks::Time;
use super::timed_roads::TimedRoads;
use crate::model::Model;

#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    /// By piece.
    pub(super) paces: &'a [Pace<'a>],
    pub(super) roads: Option<&'a TimedRoads<'a>>,
    /// What a typical move lasts.
    pub(super) typical_move: Time,
    /// Trips on roads are planned without following. Where that is allowed, their exact times are only the earlier.
    pub(super) no_follow: bool,
}

impl<'a> Clock<'a> {
    #[inline]
    pub(super) fn pace(&self, piece: u32) -> &'a Pace<'a> {
        &self.paces[piece as usize]
    }

    /// How long after it sets out a piece still holds the cell that it leaves.
    #[inline]
    pub(super) fn lag(&self, lasts: Time) -> Time {
        if self.no_follow { lasts } else { 0 }
    }

    /// The time from which the piece's trip counts. One that need not move has arrived before it may set out.
    #[inline]
    pub(super) fn outset(&self, model: &Model, piece: u32) -> Time {
        let may_stay = model.board.itinerary(piece).is_empty() && model.kinds.is_end_of(piece, model.start(piece));
        if may_stay { self.pace(piece).arrival_in_place } else { self.pace(piece).departure }
    }
}
