//! Puts one piece into a reservation table, and takes out whoever is in its way.
//!
//! There are four searches for its route. `sipp` finds the best one. `bit_sipp` finds a good one far sooner, where the
//! reservation table is crowded enough to keep slots. `macro_sipp` is for runs and rides, and `road_sipp` for traffic rules.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};

use super::bit_sipp::{BitSipp, Terms};
use super::macro_shuffle;
use super::macro_sipp::MacroSipp;
use super::reservations::ReservationTable;
use super::road_sipp::RoadSipp;
use super::route::Route;
use super::shuffle::Shuffler;
use super::sipp::{Forced, Limits, Penalties, Sipp};
use crate::effort::Effort;
use crate::model::Model;

/// One thread's means to search.
pub(crate) struct Router<'a> {
    pub(crate) effort: Effort<'a>,
    sipp: Sipp,
    bit_sipp: BitSipp,
    macro_sipp: MacroSipp,
    road_sipp: RoadSipp,
    shuffler: Shuffler,
    /// The pieces that the last insertion took out, in random order, with their routes.
    pub(crate) evicted: Vec<(u32, Route)>,
}

impl<'a> Router<'a> {
    pub(crate) fn new(rng: Rng, work: u64, budget: &'a Budget) -> Result<Router<'a>, Stop> {
        let effort = Effort::new(rng, work, budget);
        let sipp = Sipp::new(budget)?;
        let bit_sipp = BitSipp::new(budget)?;
        let macro_sipp = MacroSipp::new(budget)?;
        let road_sipp = RoadSipp::new(budget)?;
        Ok(Router { effort, sipp, bit_sipp, macro_sipp, road_sipp, shuffler: Shuffler::default(), evicted: Vec::new() })
    }

    pub(crate) fn shuffle(&mut self, model: &Model, table: &mut ReservationTable) -> Result<(), Stop> {
        if model.macros.are_made() || model.has_exits() || model.roads.is_some() {
            macro_shuffle::shuffle(model, table, &mut self.effort)
        } else {
            self.shuffler.shuffle(model, table, &mut self.effort)
        }
    }

    /// Whether the absent piece is in, within the limits.
    pub(crate) fn insert_exactly(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        limits: Limits,
        penalties: &impl Penalties,
    ) -> Result<bool, Stop> {
        self.evicted.clear();
        if model.makes_macro_moves(piece) || model.roads.is_some() {
            let route = match model.roads {
                Some(_) => self.road_sipp.route(model, table, piece, limits, penalties, &mut self.effort)?,
                None => self.macro_sipp.route(model, table, piece, limits, penalties, &mut self.effort)?,
            };
            let Some(route) = route.filter(|route| route.extra <= limits.allowance) else { return Ok(false) };
            self.evict(model, table, table.blockers(&route));
            table.add(model, piece, route)?;
            return Ok(true);
        }
        let route = match self.sipp.force(model, table, piece, limits, penalties, &mut self.effort)? {
            None => None,
            Some(Forced::Clear(route)) => Some(route),
            Some(Forced::Through(blockers)) => {
                self.evict(model, table, blockers);
                self.sipp.route(model, table, piece, limits.allowance, &mut self.effort)?
            }
        };
        let Some(route) = route else { return Ok(false) };
        table.add(model, piece, route)?;
        Ok(true)
    }

    /// Whether the absent piece is in. If not, nothing has changed. Needs [`ReservationTable::suits_bit_sipp`].
    pub(crate) fn insert_quickly(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        piece: u32,
        terms: &Terms<'_>,
    ) -> Result<bool, Stop> {
        self.evicted.clear();
        if table.is_sparse()
            && let Some(route) = self.sipp.straight(model, table, piece, &mut self.effort)?
        {
            table.add(model, piece, route)?;
            return Ok(true);
        }
        let Some(route) = self.bit_sipp.route(model, table, piece, terms, &mut self.effort)? else { return Ok(false) };
        self.evict(model, table, table.blockers(&route));
        table.add(model, piece, route)?;
        Ok(true)
    }

    fn evict(&mut self, model: &Model, table: &mut ReservationTable, mut blockers: Vec<u32>) {
        self.effort.rng.shuffle(&mut blockers);
        for piece in blockers {
            if let Some(route) = table.remove(model, piece) {
                self.evicted.push((piece, route));
            }
        }
    }
}
