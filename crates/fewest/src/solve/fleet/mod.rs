//! Hundreds of pebbles: a shorter plan and a higher bound, until they meet.
//!
//! Waiting is free, so a plan is only an order of moves, and one piece can be threaded into the others' plan
//! (`router`). That gives a first plan (`first`), shortens it (`shorten`), and points at the groups of
//! pieces that force a detour (`bound`). Pieces that are all interchangeable need only a flow.

mod bound;
mod effort;
mod interchangeable;
mod kinds;
mod model;
mod plan;
mod potential;
#[cfg(test)]
mod tests;
mod workers;

use fastrand::Rng;

use super::Options;
use super::portfolio::incumbent::Best;
use crate::answer::evidence::fleet::Fleet as Evidence;
use crate::budget::{Budget, Stop};
use crate::puzzle::{Compact, Finite, Pebbles};
use bound::evidence;
use effort::NANOSECONDS_PER_WORK;
use kinds::Kinds;
use model::Model;
use plan::prioritized::Prioritized;
use plan::route;
use plan::router::Router;
use workers::Workers;

const METHOD: &str = "fleet";

/// Where runs are counted nothing tells when to stop, so the plan gets this much work for each piece and move.
const WORK_FOR_RUNS: u64 = 8;

/// The work on one puzzle, which can be done in parts.
pub(super) struct Fleet<'a> {
    pebbles: Pebbles<'a>,
    threads: usize,
    most_entries: usize,
    rng: Rng,
    work: u64,
    stage: Stage,
}

enum Stage {
    Fresh,
    Inserting(Box<Model>, Box<Prioritized>),
    Shortening(Box<Model>, Box<Workers>),
    Over,
}

impl<'a> Fleet<'a> {
    pub(super) fn new(pebbles: &Pebbles<'a>, options: &Options) -> Fleet<'a> {
        let (threads, rng) = (options.threads.max(1), Rng::with_seed(options.seed));
        Fleet { pebbles: *pebbles, threads, most_entries: model::MOST_ENTRIES, rng, work: 0, stage: Stage::Fresh }
    }

    /// Improves the plan and the bound in `best`, and returns whether another call might do more.
    ///
    /// `work` is roughly in nanoseconds of one thread, but is counted, so that runs repeat. When a limit comes,
    /// `best` keeps what was found, and a later call starts again from its plan.
    pub(super) fn advance(&mut self, work: u64, budget: &Budget, best: &mut Best) -> Result<bool, Stop> {
        let mut router = Router::new(self.rng.fork(), self.work, budget)?;
        let until = self.work + work / NANOSECONDS_PER_WORK + 1;
        while router.effort.work < until && !best.is_settled() && !matches!(self.stage, Stage::Over) {
            self.stage = match std::mem::replace(&mut self.stage, Stage::Fresh) {
                Stage::Fresh => self.prepare(&mut router, best)?,
                Stage::Inserting(model, mut insertion) => {
                    match insertion.work(&self.pebbles, &model, &mut router, until, best)? {
                        false => Stage::Inserting(model, insertion),
                        true => {
                            let workers = Workers::new(&model, insertion.table, self.counts_moves(), &router);
                            self.shorten(model, Box::new(workers), &mut router, until, best)?
                        }
                    }
                }
                Stage::Shortening(model, workers) => self.shorten(model, workers, &mut router, until, best)?,
                Stage::Over => Stage::Over,
            };
        }
        self.work = router.effort.work;
        Ok(!best.is_settled() && !matches!(self.stage, Stage::Over))
    }

    fn counts_moves(&self) -> bool {
        self.pebbles.puzzle.setting.count.is_per_move()
    }

    /// Finds each piece's distance, and with them the first bound.
    fn prepare(&self, router: &mut Router<'_>, best: &mut Best) -> Result<Stage, Stop> {
        let (puzzle, budget) = (self.pebbles.puzzle, router.effort.budget);
        let board = self.pebbles.compact(budget)?;
        let kinds = Kinds::new(&board);
        if kinds.list.len() == 1 {
            return solve_by_flow(puzzle, &board, &kinds, budget, best).map(|()| Stage::Over);
        }
        let Some(mut model) = Model::new(board, kinds, self.most_entries, self.threads, budget)? else {
            return Ok(Stage::Over);
        };
        let measured = model.measure(budget);
        if self.counts_moves() {
            best.offer_bound(METHOD, model.distances, evidence::distances(puzzle, &model));
            budget.report(best.progress());
        }
        if !measured? {
            return Ok(Stage::Over);
        }
        let insertion = Prioritized::new(&model, router)?;
        Ok(Stage::Inserting(Box::new(model), Box::new(insertion)))
    }

    fn shorten(
        &self,
        model: Box<Model>,
        mut workers: Box<Workers>,
        router: &mut Router<'_>,
        mut until: u64,
        best: &mut Best,
    ) -> Result<Stage, Stop> {
        if let Some(steps) = best.plan.as_ref().filter(|steps| (steps.len() as u64) < workers.plan().moves) {
            workers.adopt(route::from_steps(&model, steps, router.effort.budget)?);
        }
        let pieces = model.pieces().len() as u64;
        let last = if self.counts_moves() {
            u64::MAX
        } else {
            (model.distances + pieces).saturating_mul(WORK_FOR_RUNS * pieces)
        };
        until = until.min(last);
        workers.plan().bound = workers.plan().bound.max(best.bound);
        let result = workers.work(&model, router, until, self.threads);

        let plan = workers.plan();
        if !self.counts_moves() {
            best.offer_plan(METHOD, route::in_long_runs(&model, &plan.routes));
        } else if best.plan.as_ref().is_none_or(|steps| plan.moves < steps.len() as u64) {
            best.offer_plan(METHOD, route::to_steps(&model, &plan.routes));
        }
        let bound = model.distances + plan.hitting_set.total();
        if bound > best.bound && !plan.hitting_set.cores.is_empty() {
            plan.hitting_set.prune();
            best.offer_bound(METHOD, bound, evidence::groups(self.pebbles.puzzle, &model, &plan.hitting_set));
        }
        result?;
        Ok(if plan.is_settled() || router.effort.work >= last {
            Stage::Over
        } else {
            Stage::Shortening(model, workers)
        })
    }
}

fn solve_by_flow(
    puzzle: &Finite,
    board: &Compact,
    kinds: &Kinds,
    budget: &Budget,
    best: &mut Best,
) -> Result<(), Stop> {
    let Some(flow) = kinds.flow(&kinds.list[0], board, budget)? else { return Ok(()) };
    if puzzle.setting.count.is_per_move() {
        let prices = evidence::prices(puzzle, board, &kinds.list[0], &flow.prices).into_iter().collect();
        best.offer_bound("flow", flow.cost(), Evidence::Distances { distances: flow.cost(), prices });
    }
    best.offer_plan("flow", board.on_board(interchangeable::plan(board, flow, budget)?));
    Ok(())
}
