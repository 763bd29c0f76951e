//! Multi-agent path finding for the least total distance: an anytime plan and a lower bound, until they meet.
//!
//! Waiting is free, so a plan is only an order of moves, and one piece can be routed through the others' order. That
//! gives a first plan and shortens it (`plan`), and points at the groups of pieces that force a detour (`bound`).
//! Pieces that are all interchangeable need only a flow. Runs and rides are planned alike, but get no groups.
//! Under a clearance, zones or forbidden turns the same work is done on `roads`, and small fleets are searched (`exact`).
//! Stops cut a route into legs, and each search for a route also knows the leg that its piece is on.

mod bound;
mod effort;
mod exact;
mod guide;
mod interchangeable;
mod kinds;
mod macro_moves;
mod model;
mod plan;
mod potential;
mod reach;
mod retime;
mod roads;
mod single_leaps;
#[cfg(test)]
mod stop_tests;
#[cfg(test)]
mod tests;
mod workers;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;
use fewest_model::answer::evidence::fleet::Fleet as Evidence;
use fewest_model::puzzle::{Compact, Finite, Leapers, Ways};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Options, Pace, Start};

use bound::evidence;
pub use exact::{CHEAPEST_ON_ROADS, JAM, searches_exactly};
use kinds::Kinds;
use macro_moves::MacroMoves;
use model::Model;
use plan::{Prioritized, Router, route};
pub use reach::REACH;
pub use retime::{Retimer, times_alone};
use roads::Roads;
pub use single_leaps::SINGLE_LEAPS;
use workers::Workers;

const METHOD: &str = "fleet";

pub const FLEET: Entry = Entry {
    name: "fleet",
    takes: Leapers::WITH_STOPS,
    start: Start::Finite(|puzzle, task| {
        // Macro-moves know no traffic rules and no stops. Such runs are planned as single moves.
        let is_declined =
            (puzzle.has_traffic_rules() || puzzle.setting.has_stops()) && puzzle.setting.count.joins_runs();
        if is_declined {
            return None;
        }
        Some(Box::new(Fleet::new(puzzle.travellers()?, task.options)))
    }),
};

/// The work on one puzzle, which can be done in parts.
struct Fleet<'a> {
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
    fn new(leapers: Leapers<'a>, options: &Options) -> Fleet<'a> {
        let threads = options.threads.max(1);
        let rng = Rng::with_seed(options.seed);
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
            // If a limit comes, the stage is left fresh.
            let stage = std::mem::replace(&mut self.stage, Stage::Fresh);
            self.stage = match stage {
                Stage::Fresh => self.prepare(&mut router, incumbent)?,
                Stage::Inserting(model, insertion) => self.insert(model, insertion, &mut router, until, incumbent)?,
                Stage::Shortening(model, workers) => self.shorten(model, workers, &mut router, until, incumbent)?,
                Stage::Over => Stage::Over,
            };
        }
        self.work = router.effort.work;
        Ok((!matches!(self.stage, Stage::Over)).then_some(work))
    }
}

impl Fleet<'_> {
    /// Finds each piece's distance, and with them the first bound.
    fn prepare(&self, router: &mut Router<'_>, incumbent: &mut Incumbent) -> Result<Stage, Stop> {
        let puzzle = self.leapers.puzzle;
        let budget = router.effort.budget;
        let board = self.leapers.compact(budget)?;
        let kinds = Kinds::new(&board);
        let macros = MacroMoves::new(puzzle, &board, budget)?;
        let roads = Roads::are_needed(puzzle).then(|| Roads::new(puzzle, budget)).transpose()?;
        let is_one_flow =
            kinds.list.len() == 1 && macros.lines(0).is_none() && roads.is_none() && board.itinerary(0).is_empty();
        if is_one_flow {
            solve_by_flow(puzzle, &board, &kinds, budget, incumbent)?;
            if !macros.counts_runs || incumbent.is_settled() {
                return Ok(Stage::Over);
            }
        }
        let Some(mut model) = Model::new(board, kinds, macros, roads, self.most_entries, self.threads, budget)? else {
            return Ok(Stage::Over);
        };
        // What was measured before a limit came is a bound too.
        let measured = model.measure(budget);
        if !model.macros.counts_runs {
            incumbent.offer_bound(METHOD, model.distances, evidence::distances(puzzle, &model));
            budget.report(incumbent.progress());
        }
        if !measured? {
            return Ok(Stage::Over);
        }
        let insertion = Prioritized::new(&model, router)?;
        Ok(Stage::Inserting(Box::new(model), Box::new(insertion)))
    }

    /// Works on the first plan, and goes on to shorten it once it is whole.
    fn insert(
        &self,
        model: Box<Model>,
        mut insertion: Box<Prioritized>,
        router: &mut Router<'_>,
        until: Work,
        incumbent: &mut Incumbent,
    ) -> Result<Stage, Stop> {
        let puzzle = self.leapers.puzzle;
        let is_whole = insertion.work(puzzle, &model, router, until, incumbent)?;
        if !is_whole {
            return Ok(Stage::Inserting(model, insertion));
        }
        let workers = Workers::new(&model, insertion.table, puzzle.setting.count, incumbent.gap, router);
        self.shorten(model, Box::new(workers), router, until, incumbent)
    }

    /// Takes over what other methods have found, lets the workers work, and offers their plan and bound.
    fn shorten(
        &self,
        model: Box<Model>,
        mut workers: Box<Workers>,
        router: &mut Router<'_>,
        until: Work,
        incumbent: &mut Incumbent,
    ) -> Result<Stage, Stop> {
        let puzzle = self.leapers.puzzle;
        if let Some(steps) = incumbent.steps()
            && incumbent.cost() < Some(workers.plan().cost)
        {
            workers.adopt(route::from_steps(puzzle, &model, steps, router.effort.budget)?);
        }

        workers.plan().bound = workers.plan().bound.max(incumbent.bound());
        let result = workers.work(&model, router, until, self.threads);

        let plan = workers.plan();
        if incumbent.steps().is_none() || Some(plan.cost) < incumbent.cost() {
            incumbent.offer_plan(METHOD, puzzle, route::to_steps(&model, &plan.routes));
        }
        let bound = model.distances + plan.hitting_set.total();
        if bound > incumbent.bound() && !plan.hitting_set.cores.is_empty() {
            plan.hitting_set.prune();
            incumbent.offer_bound(METHOD, bound, evidence::groups(puzzle, &model, &plan.hitting_set));
        }
        result?;
        Ok(if plan.is_settled() { Stage::Over } else { Stage::Shortening(model, workers) })
    }
}

fn solve_by_flow(
    puzzle: &Finite,
    board: &Compact<Ways>,
    kinds: &Kinds,
    budget: &Budget,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let kind = &kinds.list[0];
    let offer_bound = |distances: u64, prices: &[(u32, i64)], incumbent: &mut Incumbent| {
        if !puzzle.setting.count.joins_runs() {
            let prices = evidence::prices(puzzle, board, kind, prices).into_iter().collect();
            incumbent.offer_bound("flow", distances, Evidence::Distances { distances, prices });
        }
    };
    let steps = if kind.leaves {
        let Some((steps, cost)) = interchangeable::evacuate(board, budget)? else { return Ok(()) };
        offer_bound(cost, &[], incumbent);
        steps
    } else {
        let Ok(flow) = kinds.flow(kind, board, board.way(0), budget)? else { return Ok(()) };
        offer_bound(flow.cost, &flow.prices, incumbent);
        interchangeable::plan(board, flow, budget)?
    };
    incumbent.offer_plan("flow", puzzle, board.on_board(steps));
    Ok(())
}
