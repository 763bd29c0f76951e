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
        let guided = self.guided_moves(piece);
        let next_cell =
            |&cell: &u32| way.successors(cell).iter().copied().find(|&next| guided.waste(cell, next) == Some(0));
        Ok(std::iter::successors(Some(self.start(piece)), next_cell).any(|cell| self.is_required(piece, cell)))
    }
}
