//! Multi-agent path finding for the least total distance: an anytime plan and a lower bound, until they meet.
//!
//! Waiting is free, so a plan is only an order of moves, and one piece can be routed through the others' order. That
//! gives a first plan and shortens it (`plan`), and points at the groups of pieces that force a detour (`bound`).
//! Pieces that are all interchangeable need only a flow.

mod bound;
mod effort;
mod interchangeable;
mod kinds;
mod model;
mod plan;
mod potential;
mod reach;
mod retime;
#[cfg(test)]
mod tests;
mod workers;

use fastrand::Rng;

use super::Options;
use super::portfolio::{Demand, Method, Pace};
use crate::answer::evidence::fleet::Fleet as Evidence;
use crate::budget::{Budget, Stop};
use crate::puzzle::{Compact, Finite, Leapers, Step, Ways};
use crate::solve::portfolio::{Entry, Incumbent, Start};
use crate::work::Work;
use bound::evidence;
use kinds::Kinds;
use model::Model;
use plan::{Prioritized, Router, route};
pub(super) use reach::REACH;
pub(super) use retime::Retimer;
use workers::Workers;

const METHOD: &str = "fleet";

/// Where runs are counted nothing tells when to stop, so the plan gets this much work for each piece and move.
const WORK_FOR_RUNS: Work = 800;

pub(super) const FLEET: Entry = Entry {
    name: "fleet",
    takes: Leapers::TAKES,
    start: Start::Leapers(|leapers, task| Some(Box::new(Fleet::new(leapers, task.options)))),
};

/// The work on one puzzle, which can be done in parts.
pub(super) struct Fleet<'a> {
    leapers: Leapers<'a>,
    threads: usize,
    most_entries: usize,
    rng: Rng,
    work: Work,
    stage: Stage,
}

enum Stage {
    Fresh,
    Inserting(Box<Model>, Box<Prioritized>),
    Shortening(Box<Model>, Box<Workers>),
    Over,
}

impl<'a> Fleet<'a> {
    pub(super) fn new(leapers: Leapers<'a>, options: &Options) -> Fleet<'a> {
        let (threads, rng) = (options.threads.max(1), Rng::with_seed(options.seed));
        Fleet { leapers, threads, most_entries: model::MOST_ENTRIES, rng, work: 0, stage: Stage::Fresh }
    }
}

impl Method for Fleet<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        Demand::Weight(1.0)
    }

    /// `work` is that of one thread. After a limit, a later call starts again from the incumbent's plan.
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let mut router = Router::new(self.rng.fork(), self.work, budget)?;
        let until = self.work.saturating_add(work.max(1));
        while router.effort.work < until && !incumbent.is_settled() && !matches!(self.stage, Stage::Over) {
            self.stage = match std::mem::replace(&mut self.stage, Stage::Fresh) {
                Stage::Fresh => self.prepare(&mut router, incumbent)?,
                Stage::Inserting(model, mut insertion) => {
                    match insertion.work(self.leapers.puzzle, &model, &mut router, until, incumbent)? {
                        false => Stage::Inserting(model, insertion),
                        true => {
                            let workers = Workers::new(
                                &model,
                                insertion.table,
                                self.leapers.puzzle.setting.count,
                                incumbent.gap,
                                &router,
                            );
                            self.shorten(model, Box::new(workers), &mut router, until, incumbent)?
                        }
                    }
                }
                Stage::Shortening(model, workers) => self.shorten(model, workers, &mut router, until, incumbent)?,
                Stage::Over => Stage::Over,
            };
        }
        self.work = router.effort.work;
        Ok((!matches!(self.stage, Stage::Over)).then_some(work))
    }
}

impl Fleet<'_> {
    /// Whether a plan costs what its routes do.
    fn adds_up(&self) -> bool {
        !self.leapers.puzzle.setting.count.joins_runs()
    }

    /// Finds each piece's distance, and with them the first bound.
    fn prepare(&self, router: &mut Router<'_>, incumbent: &mut Incumbent) -> Result<Stage, Stop> {
        let (puzzle, budget) = (self.leapers.puzzle, router.effort.budget);
        let board = self.leapers.compact(budget)?;
        let kinds = Kinds::new(&board);
        if kinds.list.len() == 1 {
            return solve_by_flow(puzzle, &board, &kinds, budget, incumbent).map(|()| Stage::Over);
        }
        let Some(mut model) = Model::new(board, kinds, self.most_entries, self.threads, budget)? else {
            return Ok(Stage::Over);
        };
        let measured = model.measure(budget);
        if self.adds_up() {
            incumbent.offer_bound(METHOD, model.distances, evidence::distances(puzzle, &model));
            budget.report(incumbent.progress());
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
        mut until: Work,
        incumbent: &mut Incumbent,
    ) -> Result<Stage, Stop> {
        let (puzzle, adds_up) = (self.leapers.puzzle, self.adds_up());
        let as_routes =
            |incumbent: &Incumbent, steps: &[Step]| incumbent.cost().filter(|_| adds_up).unwrap_or(steps.len() as u64);
        if let Some(steps) = incumbent.steps().filter(|steps| as_routes(incumbent, steps) < workers.plan().cost) {
            workers.adopt(route::from_steps(&model, steps, router.effort.budget)?);
        }
        let pieces = model.pieces().len() as u64;
        let last =
            if self.adds_up() { u64::MAX } else { (model.distances + pieces).saturating_mul(WORK_FOR_RUNS * pieces) };
        until = until.min(last);
        workers.plan().bound = workers.plan().bound.max(incumbent.bound());
        let result = workers.work(&model, router, until, self.threads);

        let plan = workers.plan();
        if !self.adds_up() {
            incumbent.offer_plan(METHOD, puzzle, route::in_long_runs(&model, &plan.routes));
        } else if incumbent.steps().is_none_or(|steps| plan.cost < as_routes(incumbent, steps)) {
            incumbent.offer_plan(METHOD, puzzle, route::to_steps(&model, &plan.routes));
        }
        let bound = model.distances + plan.hitting_set.total();
        if bound > incumbent.bound() && !plan.hitting_set.cores.is_empty() {
            plan.hitting_set.prune();
            incumbent.offer_bound(METHOD, bound, evidence::groups(puzzle, &model, &plan.hitting_set));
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
    board: &Compact<Ways>,
    kinds: &Kinds,
    budget: &Budget,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let Ok(flow) = kinds.flow(&kinds.list[0], board, budget)? else { return Ok(()) };
    if !puzzle.setting.count.joins_runs() {
        let prices = evidence::prices(puzzle, board, &kinds.list[0], &flow.prices).into_iter().collect();
        incumbent.offer_bound("flow", flow.cost, Evidence::Distances { distances: flow.cost, prices });
    }
    incumbent.offer_plan("flow", puzzle, board.on_board(interchangeable::plan(board, flow, budget)?));
    Ok(())
}
