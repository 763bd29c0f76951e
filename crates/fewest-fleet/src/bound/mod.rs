//! The implicit hitting set method (Davies and Bacchus, 2011): a lower bound from conflict cores, in exponential time.
//!
//! The cores so far give a least total extra, and a share of it for each piece. The bound search tries to bring the plan
//! within those shares, one piece at a time. If all fit, the plan is optimal. If one does not, the pieces that kept
//! taking each other out are searched for a new conflict core, which changes the shares.

mod cores;
pub(super) mod evidence;
mod hitting_set;
mod joint;
mod region;

use fewest_base::budget::Stop;

use super::model::Model;
use super::plan::route::Routes;
use super::plan::{Repair, ReservationTable, Router};
use cores::{CoreFinder, Member, PENALTY};
pub(super) use hitting_set::HittingSet;

const MOST_PATIENCE: usize = 64;

/// The insertions that may be spent on fitting one piece, for each unit of patience.
const INSERTIONS: usize = 32;

pub(super) struct BoundSearch {
    pub(super) hitting_set: HittingSet,
    /// The bound search's own plan, which is whole between steps.
    pub(super) table: ReservationTable,
    alone: ReservationTable,
    /// The pieces that this round has yet to bring within their shares.
    offenders: Vec<u32>,
    patience: usize,
    found_core: bool,
}

impl BoundSearch {
    pub(super) fn new(model: &Model, router: &Router<'_>) -> Result<BoundSearch, Stop> {
        Ok(BoundSearch {
            hitting_set: HittingSet::new(model.pieces().len()),
            table: ReservationTable::new(model, router.effort.budget)?,
            alone: ReservationTable::new(model, router.effort.budget)?,
            offenders: Vec::new(),
            patience: 0,
            found_core: false,
        })
    }

    /// Works on one piece. A new round starts from the plan that `shortest` gives.
    pub(super) fn step(
        &mut self,
        model: &Model,
        router: &mut Router<'_>,
        shortest: impl FnOnce() -> Routes,
    ) -> Result<(), Stop> {
        let Some(piece) = self.offenders.pop() else { return self.start_round(model, router, &shortest()) };
        let before = self.table.routes.clone();
        let extras = self.extras(model);
        let shares = &self.hitting_set.extras;
        router.effort.spend(extras.len() / 4)?;
        if extras[piece as usize] <= shares[piece as usize] {
            return Ok(());
        }
        let allowance =
            |other: u32| shares[other as usize].max(if other == piece { 0 } else { extras[other as usize] });
        self.table.remove(model, piece);
        let mut repair = Repair::new(model, vec![piece], PENALTY, router);
        if repair.settle(model, &mut self.table, router, INSERTIONS * self.patience, allowance)? {
            return Ok(());
        }
        self.table.follow(model, &before, router.effort.budget)?;
        router.effort.spend(self.table.moves())?;

        let mut evicted: Vec<u32> = model.pieces().filter(|&other| repair.evictions[other as usize] > 0).collect();
        evicted.sort_by_key(|&other| std::cmp::Reverse(repair.evictions[other as usize]));
        let suspects: Vec<Member> =
            evicted.into_iter().map(|piece| Member { piece, allowance: shares[piece as usize] }).collect();
        let ceiling = self.table.cost() - model.distances;
        let mut finder = CoreFinder { model, table: &mut self.alone, router, patience: self.patience, ceiling };
        let Some(core) = finder.find(&suspects)? else { return Ok(()) };
        let mut work = 0;
        if self.hitting_set.add(core, &extras, &mut router.effort.rng, &mut work) {
            self.found_core = true;
            self.offenders.insert(0, piece);
        }
        router.effort.spend(work)
    }

    fn start_round(&mut self, model: &Model, router: &mut Router<'_>, shortest: &Routes) -> Result<(), Stop> {
        if !self.found_core {
            self.patience = if self.patience >= MOST_PATIENCE { 1 } else { self.patience + 1 + self.patience / 4 };
        }
        self.found_core = false;
        self.table.follow(model, shortest, router.effort.budget)?;
        router.shuffle(model, &mut self.table)?;
        let extras = self.extras(model);
        let mut work = self.table.moves() + model.pieces().len();
        self.hitting_set.reassign(&extras, &mut router.effort.rng, &mut work);
        self.offenders =
            model.pieces().filter(|&piece| extras[piece as usize] > self.hitting_set.extras[piece as usize]).collect();
        router.effort.rng.shuffle(&mut self.offenders);
        router.effort.spend(work)
    }

    fn extras(&self, model: &Model) -> Vec<u64> {
        model.pieces().map(|piece| self.table.extra(piece)).collect()
    }
}
