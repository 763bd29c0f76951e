//! True distances for the pieces whose potentials come from landmarks, which only give a lower bound.

use fewest_base::budget::{Budget, Stop};

use super::reservations::ReservationTable;
use super::sipp::{Sipp, UNLIMITED};
use crate::effort::Effort;
use crate::model::Model;

impl Model {
    /// Raises what landmarks estimated to true distances, piece by piece. False if a goal is out of reach.
    pub(crate) fn measure(&mut self, budget: &Budget) -> Result<bool, Stop> {
        if self.macros.counts_runs || !self.pieces().any(|piece| self.is_estimated(piece)) {
            return Ok(true);
        }
        let mut empty = ReservationTable::new(self, budget)?;
        let mut sipp = Sipp::new(budget)?;
        let mut effort = Effort::new(fastrand::Rng::with_seed(0), 0, budget);
        for piece in self.pieces() {
            if self.is_estimated(piece) && !self.has_route_without_waste(piece, budget)? {
                let Some(route) = sipp.route(self, &mut empty, piece, UNLIMITED, &mut effort)? else {
                    return Ok(false);
                };
                self.floors[piece as usize] = route.extra;
                self.distances += route.extra;
            }
        }
        Ok(true)
    }

    /// Whether the first step without waste from each cell leads all the way to the piece's goal.
    fn has_route_without_waste(&self, piece: u32, budget: &Budget) -> Result<bool, Stop> {
        budget.check()?;
        let way = self.board.way(piece);
        let guided = self.guided_legs(piece);
        let itinerary = self.board.itinerary(piece);
        let step = |&(leg, cell): &(u32, u32)| {
            let wastes_nothing = |next: &u32| guided[leg as usize].waste(cell, *next) == Some(0);
            let next = way.successors(cell).iter().copied().find(wastes_nothing)?;
            Some((itinerary.leg_after(leg, next), next))
        };
        let is_over = |(leg, cell)| leg == itinerary.last_leg() && self.is_required(piece, cell);
        Ok(std::iter::successors(Some((0, self.start(piece))), step).any(is_over))
    }
}
