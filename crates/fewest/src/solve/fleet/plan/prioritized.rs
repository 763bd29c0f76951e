//! Prioritized planning (Erdmann and Lozano-Pérez, 1987): a first plan, one piece at a time. It is incomplete, so where
//! it stalls the complete planner stands in.

use super::repair::{Penalty, Repair};
use super::reservations::ReservationTable;
use super::route;
use super::route::MOST_MOVES;
use super::router::Router;
use super::sipp::UNLIMITED;
use crate::budget::Stop;
use crate::puzzle::Finite;
use crate::solve::fleet::effort::NODE;
use crate::solve::fleet::model::Model;
use crate::solve::pebbles::construct;
use crate::solve::portfolio::Incumbent;
use crate::work::{MILLISECOND, Work};

/// It works this long before the complete planner provides a plan to fall back on.
const WORK_WITHOUT_PLAN: Work = 200 * MILLISECOND;

/// High penalties give a longer plan far sooner, and shortening it is quicker than being thrifty here.
const PENALTY: Penalty = Penalty { penalty: 8, quick_tries: 32 };

pub(crate) struct Prioritized {
    pub(crate) table: ReservationTable,
    repair: Repair,
    has_asked: bool,
    fewest_waiting: usize,
    /// The count of insertions at which it has stalled, unless fewer pieces are waiting by then.
    stalls_at: u64,
}

impl Prioritized {
    pub(crate) fn new(model: &Model, router: &mut Router<'_>) -> Result<Prioritized, Stop> {
        let mut order: Vec<u32> = model.pieces().collect();
        router.effort.rng.shuffle(&mut order);
        let (table, repair) =
            (ReservationTable::new(model, router.effort.budget)?, Repair::new(model, order, PENALTY, router));
        Ok(Prioritized { table, repair, has_asked: false, fewest_waiting: usize::MAX, stalls_at: u64::MAX })
    }

    /// Works until the reservation table holds a whole plan, and says so, or until the router's work reaches `until`.
    pub(crate) fn work(
        &mut self,
        puzzle: &Finite,
        model: &Model,
        router: &mut Router<'_>,
        until: u64,
        incumbent: &mut Incumbent,
    ) -> Result<bool, Stop> {
        if std::env::var("W").is_ok() && self.repair.insertions == 0 {
            let steps = super::push::plan(model, super::push::Weights::first(), MOST_MOVES, &mut router.effort)?;
            eprintln!(
                "{:.3} {}",
                steps.as_ref().map_or(9.0, |s| s.len() as f64 / model.distances as f64),
                router.effort.work / MILLISECOND
            );
            if std::env::var("Q").is_ok() {
                std::process::exit(0)
            }
            if let Some(steps) = steps {
                incumbent.offer_plan("fleet", puzzle, steps);
                self.stalls_at = 0;
            }
        }
        while !self.repair.waiting.is_empty() {
            let has_stalled = self.repair.insertions >= self.stalls_at;
            let is_late = router.effort.work
                > WORK_WITHOUT_PLAN + (16 * NODE).saturating_mul(model.distances / model.unit).min(Work::MAX / 2);
            if incumbent.steps().is_none() && (has_stalled || is_late) && !std::mem::replace(&mut self.has_asked, true)
            {
                ask_planner(puzzle, router, incumbent)?;
            }
            if let Some(steps) = incumbent.steps().filter(|steps| has_stalled && steps.len() <= MOST_MOVES) {
                self.table.follow(
                    model,
                    &route::from_steps(model, steps, router.effort.budget)?,
                    router.effort.budget,
                )?;
                break;
            }
            if router.effort.work >= until {
                return Ok(false);
            }
            self.repair.insert_next(model, &mut self.table, router, |_| UNLIMITED)?;
            if self.repair.waiting.len() < self.fewest_waiting {
                self.fewest_waiting = self.repair.waiting.len();
                self.stalls_at = self.repair.insertions + 4 * model.pieces().len() as u64;
            }
        }
        Ok(true)
    }
}

fn ask_planner(puzzle: &Finite, router: &Router<'_>, incumbent: &mut Incumbent) -> Result<(), Stop> {
    match construct::plan_on_lanes(puzzle, router.effort.budget) {
        Ok(Some(steps)) => {
            incumbent.offer_plan("verdict", puzzle, steps);
            router.effort.budget.report(incumbent.progress());
        }
        // Insertion may yet find a plan that is short enough to fit.
        Ok(None) | Err(Stop::Memory) => {}
        Err(stop) => return Err(stop),
    }
    Ok(())
}
