//! Raises the bound by finding jams where the plan makes its detours.
//!
//! The jams so far give a least total extra, and a share of it for each piece. The prover tries to bring the plan
//! within those shares, one piece at a time. If all fit, the plan is optimal. If one does not, the pieces that kept
//! taking each other out are searched for a new jam, which changes the shares.

mod cores;
pub(super) mod evidence;
mod hitting_set;
mod joint;
mod region;

use cores::{MANNER, Member, Sifter};
pub(super) use hitting_set::Shares;

use super::model::Model;
use super::plan::repair::Settler;
use super::plan::reservations::Timetable;
use super::plan::route::Routes;
use super::plan::router::Router;
use crate::budget::Stop;

const MOST_PATIENCE: usize = 64;

/// The insertions that may be spent on fitting one piece, for each unit of patience.
const INSERTIONS: usize = 32;

pub(super) struct Prover {
    pub(super) shares: Shares,
    /// The prover's own plan, which is whole between steps.
    pub(super) timetable: Timetable,
    alone: Timetable,
    /// The pieces that this round has yet to bring within their shares.
    offenders: Vec<u32>,
    patience: usize,
    found_jam: bool,
}

impl Prover {
    pub(super) fn new(model: &Model, router: &Router<'_>) -> Result<Prover, Stop> {
        Ok(Prover {
            shares: Shares::new(model.pieces().len()),
            timetable: Timetable::new(model, router.effort.budget)?,
            alone: Timetable::new(model, router.effort.budget)?,
            offenders: Vec::new(),
            patience: 0,
            found_jam: false,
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
        let (before, extras) = (self.timetable.routes.clone(), self.extras(model));
        let shares = &self.shares.extras;
        router.effort.spend(extras.len() / 4)?;
        if extras[piece as usize] <= shares[piece as usize] {
            return Ok(());
        }
        let allowance =
            |other: u32| shares[other as usize].max(if other == piece { 0 } else { extras[other as usize] });
        self.timetable.remove(model, piece);
        let mut settler = Settler::new(model, vec![piece], MANNER, router);
        if settler.settle(model, &mut self.timetable, router, INSERTIONS * self.patience, allowance)? {
            return Ok(());
        }
        self.timetable.follow(model, &before, router.effort.budget)?;
        router.effort.spend(self.timetable.moves())?;

        let mut suspects: Vec<u32> = model.pieces().filter(|&other| settler.evictions[other as usize] > 0).collect();
        suspects.sort_by_key(|&other| std::cmp::Reverse(settler.evictions[other as usize]));
        let suspects: Vec<Member> = suspects.into_iter().map(|other| (other, shares[other as usize])).collect();
        let (timetable, patience) = (&mut self.alone, self.patience);
        let Some(jam) = Sifter { model, timetable, router, patience }.find(&suspects)? else {
            return Ok(());
        };
        let mut work = 0;
        if self.shares.add(jam, &extras, &mut router.effort.rng, &mut work) {
            self.found_jam = true;
            self.offenders.insert(0, piece);
        }
        router.effort.spend(work)
    }

    fn start_round(&mut self, model: &Model, router: &mut Router<'_>, shortest: &Routes) -> Result<(), Stop> {
        if !std::mem::take(&mut self.found_jam) {
            self.patience = if self.patience >= MOST_PATIENCE { 1 } else { self.patience + 1 + self.patience / 4 };
        }
        self.timetable.follow(model, shortest, router.effort.budget)?;
        router.shuffle(model, &mut self.timetable)?;
        let (extras, mut work) = (self.extras(model), self.timetable.moves() + model.pieces().len());
        self.shares.redeal(&extras, &mut router.effort.rng, &mut work);
        self.offenders =
            model.pieces().filter(|&piece| extras[piece as usize] > self.shares.extras[piece as usize]).collect();
        router.effort.rng.shuffle(&mut self.offenders);
        router.effort.spend(work)
    }

    fn extras(&self, model: &Model) -> Vec<u32> {
        model.pieces().map(|piece| self.timetable.extra(piece)).collect()
    }
}
