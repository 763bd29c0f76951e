//! Puts one piece into a timetable, and takes out whoever is in its way.
//!
//! There are two searches for its route. `exact` finds the best one. `sweep` finds a good one far sooner, where the
//! timetable is crowded enough to keep slots.

use fastrand::Rng;

use super::bit_sipp::{Sweep, Terms};
use super::reservations::Timetable;
use super::route::Route;
use super::shuffle::Shuffler;
use super::sipp::{Exact, Forced, Tolls};
use crate::budget::{Budget, Stop};
use crate::solve::fleet::effort::Effort;
use crate::solve::fleet::model::Model;

/// One thread's means to search.
pub(crate) struct Router<'a> {
    pub(crate) effort: Effort<'a>,
    exact: Exact,
    sweep: Sweep,
    shuffler: Shuffler,
    /// The pieces that the last insertion took out, in random order, with their routes.
    pub(crate) evicted: Vec<(u32, Route)>,
}

impl<'a> Router<'a> {
    pub(crate) fn new(rng: Rng, work: u64, budget: &'a Budget) -> Result<Router<'a>, Stop> {
        let (effort, exact, sweep) = (Effort::new(rng, work, budget), Exact::new(budget)?, Sweep::new(budget)?);
        Ok(Router { effort, exact, sweep, shuffler: Shuffler::default(), evicted: Vec::new() })
    }

    pub(crate) fn shuffle(&mut self, model: &Model, timetable: &mut Timetable) -> Result<(), Stop> {
        self.shuffler.shuffle(model, timetable, &mut self.effort)
    }

    /// Whether the absent piece is in, with at most `allowance` extra, and at most `most` with the tolls.
    pub(crate) fn insert_exactly(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        (allowance, most): (u32, u32),
        tolls: &impl Tolls,
    ) -> Result<bool, Stop> {
        self.evicted.clear();
        let route = match self.exact.force(model, timetable, piece, (allowance, most), tolls, &mut self.effort)? {
            None => None,
            Some(Forced::Clear(route)) => Some(route),
            Some(Forced::Through(blockers)) => {
                self.evict(model, timetable, blockers);
                self.exact.route(model, timetable, piece, allowance, &mut self.effort)?
            }
        };
        route.map_or(Ok(false), |route| timetable.add(model, piece, route).map(|()| true))
    }

    /// Whether the absent piece is in. If not, nothing has changed. Needs [`Timetable::suits_sweep`].
    pub(crate) fn insert_quickly(
        &mut self,
        model: &Model,
        timetable: &mut Timetable,
        piece: u32,
        terms: &Terms<'_>,
    ) -> Result<bool, Stop> {
        self.evicted.clear();
        if timetable.is_sparse()
            && let Some(route) = self.exact.glance(model, timetable, piece, &mut self.effort)?
        {
            return timetable.add(model, piece, route).map(|()| true);
        }
        let Some(route) = self.sweep.route(model, timetable, piece, terms, &mut self.effort)? else { return Ok(false) };
        self.evict(model, timetable, timetable.blockers(&route));
        timetable.add(model, piece, route).map(|()| true)
    }

    fn evict(&mut self, model: &Model, timetable: &mut Timetable, mut blockers: Vec<u32>) {
        self.effort.rng.shuffle(&mut blockers);
        self.evicted.extend(blockers.into_iter().filter_map(|piece| Some((piece, timetable.remove(model, piece)?))));
    }
}
