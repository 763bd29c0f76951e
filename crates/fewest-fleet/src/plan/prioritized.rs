//! Prioritized planning (Erdmann and Lozano-Pérez, 1987): a first plan, one piece at a time. It is incomplete, so where
//! it stalls, pushes or the complete planner stand in.

use fewest_base::budget::Stop;
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::puzzle::Finite;
use fewest_pebbles::construct;
use fewest_portfolio::Incumbent;

use super::repair::{Penalty, Repair};
use super::reservations::ReservationTable;
use super::route::MOST_MOVES;
use super::router::Router;
use super::sipp::UNLIMITED;
use super::{push, route};
use crate::effort::NODE;
use crate::model::Model;

/// It works this long before the complete planner provides a plan to fall back on.
const WORK_WITHOUT_PLAN: Work = 200 * MILLISECOND;
/// And this much longer for each move that the pieces need alone.
const WORK_PER_MOVE: Work = 16 * NODE;
/// It has stalled after so many insertions for each piece that leave no fewer waiting than before.
const IDLE_INSERTIONS_PER_PIECE: u64 = 4;

/// So many pieces, on a quarter of the cells or more, are pushed first.
const LARGE_CROWD: usize = 1000;
/// High penalties give a longer plan far sooner, and shortening it is quicker than being thrifty here.
const PENALTY: Penalty = Penalty { first: 8, quick_tries: 32 };

pub(crate) struct Prioritized {
    pub(crate) table: ReservationTable,
    repair: Repair,
    has_fallen_back: bool,
    fewest_waiting: usize,
    /// The count of insertions at which it has stalled, unless fewer pieces are waiting by then.
    stalls_at: u64,
    /// In a dense crowd the last insertions take far longer than it does to shorten a plan by pushes.
    gives_up_at: Work,
}

impl Prioritized {
    pub(crate) fn new(model: &Model, router: &mut Router<'_>) -> Result<Prioritized, Stop> {
        let mut order: Vec<u32> = model.pieces().collect();
        router.effort.rng.shuffle(&mut order);
        let table = ReservationTable::new(model, router.effort.budget)?;
        let repair = Repair::new(model, order, PENALTY, router);
        Ok(Prioritized {
            table,
            repair,
            has_fallen_back: false,
            fewest_waiting: usize::MAX,
            stalls_at: u64::MAX,
            gives_up_at: Work::MAX,
        })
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
        while !self.repair.waiting.is_empty() {
            let has_stalled = self.repair.insertions >= self.stalls_at;
            let work_for_moves = WORK_PER_MOVE.saturating_mul(model.distances / model.unit).min(Work::MAX / 2);
            let is_late = router.effort.work > WORK_WITHOUT_PLAN + work_for_moves;
            let is_crowd = is_dense(model) && model.pieces().len() >= LARGE_CROWD;
            if (has_stalled || is_late || is_crowd) && !self.has_fallen_back {
                self.has_fallen_back = true;
                let before = router.effort.work;
                plan_otherwise(puzzle, model, router, incumbent)?;
                let is_fair = is_dense(model) && incumbent.cost().is_some_and(|cost| cost < 2 * model.distances);
                self.gives_up_at = if is_fair { router.effort.work + before } else { Work::MAX };
            }
            let gives_up = has_stalled || router.effort.work >= self.gives_up_at;
            if gives_up
                && let Some(steps) = incumbent.steps()
                && steps.len() <= MOST_MOVES
            {
                let routes = route::from_steps(puzzle, model, steps, router.effort.budget)?;
                self.table.follow(model, &routes, router.effort.budget)?;
                break;
            }
            if router.effort.work >= until {
                return Ok(false);
            }
            self.repair.insert_next(model, &mut self.table, router, |_| UNLIMITED)?;
            if self.repair.waiting.len() < self.fewest_waiting {
                self.fewest_waiting = self.repair.waiting.len();
                self.stalls_at = self.repair.insertions + IDLE_INSERTIONS_PER_PIECE * model.pieces().len() as u64;
            }
        }
        Ok(true)
    }
}

/// Whether the pieces stand on a quarter of the cells or more.
fn is_dense(model: &Model) -> bool {
    4 * model.pieces().len() >= model.cells()
}

/// Offers a plan by pushes, or else one from the complete planner.
fn plan_otherwise(
    puzzle: &Finite,
    model: &Model,
    router: &mut Router<'_>,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    // On a roomy board it would only delay insertion.
    if is_dense(model) {
        push::plan(model, &mut router.effort, |steps| incumbent.offer_plan("fleet", puzzle, steps))?;
        router.effort.budget.report(incumbent.progress());
    }
    if incumbent.steps().is_some() || incumbent.lacks_room {
        return Ok(());
    }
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
