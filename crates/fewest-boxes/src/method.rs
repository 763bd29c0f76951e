//! The proof and the planner as methods of the portfolio.

use std::sync::Arc;

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Action, Count, Effects, Finite, Step};
use fewest_portfolio::{Demand, Draft, Entry, Incumbent, Method, Pace, Start};

use crate::floor::{Cell, Floor};
use crate::level::{self, Level, TAKES};
use crate::obstacle;
use crate::planner::{Finding, Planner};
use crate::proof::{Proof, Tuning};
use crate::tables::Tables;

const METHOD: &str = "boxes";
/// Most levels are proved within this, before the planner is set up.
const HEAD_START: Work = 30 * MILLISECOND;
/// The planner's part beside the proof's 1, at first and once it has done so much work. By then a proof is unlikely.
const EARLY_PART: f64 = 0.1;
const EARLY_WORK: Work = 120 * MILLISECOND;
const LATE_PART: f64 = 6.0;

pub const PROOF: Entry = Entry {
    name: "boxes",
    takes: TAKES,
    start: Start::Finite(|puzzle, task| {
        Some(Box::new(Proving { puzzle, level: Level::of(puzzle)?, threads: task.options.threads, running: None }))
    }),
};

pub const PLANNER: Entry = Entry {
    name: "planner for boxes",
    takes: TAKES,
    start: Start::Finite(|puzzle, task| {
        Some(Box::new(Planning {
            puzzle,
            level: Level::of(puzzle)?,
            threads: task.options.threads,
            running: None,
            work: 0,
        }))
    }),
};

/// Whether these methods take the puzzle.
pub fn applies(puzzle: &Finite) -> bool {
    level::labels(puzzle).is_some()
}

/// `None` if it is plain that there is no plan.
fn tables(level: &Level, budget: &Budget) -> Result<Option<Arc<Tables>>, Stop> {
    let Some(floor) = Floor::of(level) else { return Ok(None) };
    Ok(Tables::new(floor, budget)?.map(Arc::new))
}

struct Proving<'a> {
    puzzle: &'a Finite,
    level: Level,
    threads: usize,
    running: Option<(Arc<Tables>, Proof)>,
}

impl Method for Proving<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        if self.running.is_none() { Demand::Now(HEAD_START) } else { Demand::Part(1.0) }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        // All plans are one run, so the search for the fewest pushes finds as good a one as any.
        let (counts_walks, is_bound) = match self.puzzle.setting.count {
            Count::Moves | Count::Length => (true, true),
            Count::Pushes => (false, true),
            Count::Runs => (false, false),
        };
        let (tables, proof) = match &mut self.running {
            Some(running) => running,
            none => {
                let Some(tables) = tables(&self.level, budget)? else {
                    return refute(&self.level, 1, budget, incumbent);
                };
                none.insert((tables.clone(), Proof::new(tables, counts_walks, self.threads, Tuning::USUAL, budget)?))
            }
        };
        let enough = incumbent.cost().filter(|_| is_bound).and_then(|cost| cost.try_into().ok()).unwrap_or(u32::MAX);
        let advanced = proof.advance(work, enough, budget);
        if let Some(route) = proof.take_route() {
            offer(self.puzzle, &tables.floor, &route, incumbent);
        }
        if proof.bound() == u32::MAX {
            return refute(&self.level, proof.positions().max(1), budget, incumbent);
        }
        if is_bound {
            let bound = u64::from(proof.bound());
            incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
        }
        budget.report(Progress { positions: Some(proof.positions()), ..incumbent.progress() });
        advanced.map(|()| (!proof.is_finished()).then_some(work))
    }
}

/// Says that there is no plan, as a search of so many positions has shown, and why if that can be seen.
fn refute(level: &Level, positions: u64, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
    incumbent.prove_impossible(METHOD, Searched::Exhausted { positions });
    if let Some(obstacle) = obstacle::find(level, budget)? {
        incumbent.prove_impossible(METHOD, obstacle);
    }
    Ok(None)
}

struct Planning<'a> {
    puzzle: &'a Finite,
    level: Level,
    threads: usize,
    running: Option<(Arc<Tables>, Planner)>,
    work: Work,
}

impl Method for Planning<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match incumbent.cost {
            Some(_) => Demand::Idle,
            None => Demand::Part(if self.work < EARLY_WORK { EARLY_PART } else { LATE_PART }),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let (tables, planner) = match &mut self.running {
            Some(running) => running,
            none => {
                let Some(tables) = tables(&self.level, budget)? else { return Ok(None) };
                none.insert((tables.clone(), Planner::new(tables, self.threads, budget)?))
            }
        };
        // A long turn at the early part would keep the planner waiting for many times as long.
        let work = if self.work < EARLY_WORK { work.min(EARLY_WORK / 8) } else { work };
        self.work += work;
        match planner.advance(work, budget)? {
            None => return Ok(Some(work)),
            Some(Finding::Route(route)) => offer(self.puzzle, &tables.floor, &route, incumbent),
            Some(Finding::Spent) => {}
        }
        Ok(None)
    }
}

/// Offers the plan in which the walker goes through these cells.
fn offer(puzzle: &Finite, floor: &Floor, route: &[Cell], incumbent: &mut Incumbent) {
    let [walker, _] = level::labels(puzzle).expect("the puzzle is a level");
    let label = puzzle.pieces[walker.pieces.start].label;
    let mut has_box = vec![false; puzzle.board.slots()];
    floor.boxes.iter().for_each(|&cell| has_box[floor.in_level(cell) as usize] = true);
    let mut actions = Vec::with_capacity(route.len());
    let mut pushes = 0;
    for pair in route.windows(2) {
        let step = Step { label, from: floor.in_level(pair[0]), to: floor.in_level(pair[1]) };
        let mut effects = None;
        if has_box[step.to as usize] {
            let beyond = 2 * step.to - step.from;
            has_box.swap(step.to as usize, beyond as usize);
            effects = Some(Arc::new(Effects { pushes: vec![step.to], pushed_to: Some(beyond), ..Effects::NONE }));
            pushes += 1;
        }
        actions.push(Action { step, effects });
    }
    let cost: u64 = match puzzle.setting.count {
        Count::Moves | Count::Length => actions.len() as u64,
        Count::Pushes => pushes,
        Count::Runs => actions.len().min(1) as u64,
    };
    incumbent.offer(METHOD, cost.into(), Some(Draft::Actions(actions)));
}
