//! Tests an answer's claims. It shares the model and `plain` with the solvers, and nothing else.

mod again;
mod boxes;
mod conflicts;
mod counting;
mod evidence;
mod exact_cost;
mod fetch;
mod finding;
mod fleet;
mod jumps;
mod lone;
mod mirror;
mod move_graph;
mod numbered;
mod options;
mod order;
mod pair;
mod plan;
mod report;
mod schedule;
mod scope;
mod search;
mod stride;
mod times;
mod verdict;

use std::cell::OnceCell;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::{Answer, Schedule, Status};
use fewest_model::puzzle::Puzzle;

pub use evidence::confirm;
pub use finding::{Doubt, Proof};
pub use options::{CheckOptions, lacks_moves};
pub use plan::{plan_cost, plan_cost_within};
pub use report::{Claim, Report, Ruling};

/// Verifies an answer without the solvers: it replays the plan, tests the reason's evidence against the puzzle,
/// and searches again where that is cheap.
///
/// ```
/// # mod fewest {
/// #     pub use {fewest_base::budget::Budget, fewest_base::error::Error, fewest_check::*};
/// #     pub use fewest_model::{answer::Answer, puzzle::Puzzle};
/// # }
/// use fewest::{Answer, Budget, Puzzle, Ruling, check};
/// let puzzle: Puzzle = "start = 'A..' \n goal = '..A'".parse()?;
/// let budget = Budget::unlimited();
/// let typed = Answer::read("a1-b1".as_bytes(), &puzzle, &budget)?;
/// assert_eq!(check(&puzzle, &typed, &budget).ruling(), Ruling::False);
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn check(puzzle: &Puzzle, answer: &Answer, budget: &Budget) -> Report {
    check_beside(puzzle, answer, None, &CheckOptions::default(), budget)
}

/// `rival` is another answer to the puzzle, and is trusted no more: its plan is replayed, and its evidence tested.
pub fn check_beside(
    puzzle: &Puzzle,
    answer: &Answer,
    rival: Option<&Answer>,
    options: &CheckOptions,
    budget: &Budget,
) -> Report {
    if lacks_moves(answer, options) {
        let why = "the answer claims a cost, and does not give its moves; `--no-plan` accepts a bare cost";
        return Report { plan: Some(Ruling::False.because(why)), ..Report::default() };
    }
    let rival_cost = rival.and_then(|rival| plan::cost(puzzle, rival.plan.as_ref()?, budget).ok());
    let checker =
        Checker { puzzle, answer, rival, rival_cost, threads: options.threads.max(1), budget, proof: OnceCell::new() };
    // An answer that says it keeps more of a clearance than the puzzle asks is held to that.
    let claimed = answer.clearance.filter(|&claimed| claimed > puzzle.clearance().unwrap_or(0));
    let stricter = claimed.map(|claimed| puzzle.with_clearance(claimed as f64 / 1000.0));
    let kept = match &stricter {
        None => Ok(puzzle),
        Some(Ok(stricter)) => Ok(stricter),
        Some(Err(error)) => Err(Doubt::False(format!("it cannot keep its own clearance: {}", error.message()))),
    };
    let replayed = answer.plan.as_ref().map(|plan| plan::cost(kept.clone()?, plan, budget));
    let kept = kept.unwrap_or(puzzle);
    let real_cost = replayed.as_ref().and_then(|cost| cost.as_ref().ok());
    let is_held_optimal = answer.status == Status::Optimal || options.optimal;
    let optimum = answer.cost.as_ref().or(real_cost).filter(|_| is_held_optimal);
    let bound = answer.lower_bound.as_ref().into_iter().chain(optimum).max();
    let mut report = Report {
        schedule: answer.schedule.as_ref().map(|schedule| checker.schedule(kept, schedule, replayed.as_ref())),
        bound: bound.map(|bound| checker.lower_bound(Some(bound), real_cost)),
        impossible: (answer.status == Status::Impossible).then(|| checker.lower_bound(None, real_cost)),
        // Last, since the search for a plan that was left out may use up the limits.
        plan: match (&replayed, &answer.cost) {
            (Some(replayed), _) => Some(checker.plan(kept, replayed)),
            (None, Some(cost)) => Some(checker.absent_plan(Some(cost))),
            (None, None) => answer.reason.plan_exists.then(|| checker.absent_plan(None)),
        },
    };
    if options.optimal && optimum.is_none() && answer.status != Status::Impossible {
        report.bound =
            Some(Ruling::False.because("the answer is held to be optimal, and has neither a cost nor a legal plan"));
    }
    let is_amount = |amount: Option<&Int>| amount.is_some_and(|amount| *amount != 0);
    if answer.count != puzzle.count() && (is_amount(answer.cost.as_ref()) || is_amount(bound)) {
        let detail =
            format!("the answer counts {}, and the puzzle counts {}", answer.count.word(), puzzle.count().word());
        for claim in [&mut report.plan, &mut report.bound].into_iter().flatten() {
            *claim = Ruling::False.because(&detail);
        }
    }
    report
}

/// All that a verified schedule shows of how near the pieces come.
fn what_is_kept(puzzle: &Puzzle) -> String {
    let Some(spacing) = &puzzle.setting().spacing else {
        return "only cells are held: no piece sets out for a cell before its last holder has".to_owned();
    };
    let clearance = spacing.written_clearance();
    match (spacing.clearance > 0, spacing.zones().is_empty()) {
        (true, true) => format!("all centres keep the clearance of {clearance}"),
        (true, false) => format!("all centres keep the clearance of {clearance}, no zone holds two vehicles"),
        (false, _) => "with a clearance of 0, only cells and zones are held, each by one vehicle at a time".to_owned(),
    }
}

fn at_clearance(puzzle: &Puzzle) -> String {
    let spacing = puzzle.setting().spacing.as_ref();
    spacing.map(|spacing| format!(" with a clearance of {}", spacing.written_clearance())).unwrap_or_default()
}

/// A stated cost as the depth of a search.
fn depth(cost: &Int) -> u64 {
    cost.to_u64().unwrap_or(if *cost < 0 { 0 } else { u64::MAX })
}

struct Checker<'a> {
    puzzle: &'a Puzzle,
    answer: &'a Answer,
    rival: Option<&'a Answer>,
    /// The cost of the rival's plan, if that is legal.
    rival_cost: Option<Int>,
    threads: usize,
    budget: &'a Budget,
    proof: OnceCell<Result<Proof, Doubt>>,
}

impl Checker<'_> {
    /// What the reason's evidence shows.
    fn proof(&self) -> &Result<Proof, Doubt> {
        self.proof
            .get_or_init(|| evidence::confirm(self.puzzle, &self.answer.reason.evidence, self.threads, self.budget))
    }

    fn amount(&self, number: &Int) -> String {
        self.puzzle.count().brief_amount(number)
    }

    fn schedule(&self, puzzle: &Puzzle, schedule: &Schedule, replayed: Option<&Result<Int, Doubt>>) -> Claim {
        let finding = match replayed {
            Some(Err(Doubt::False(_))) => Err(Doubt::False("its plan is false".to_owned())),
            Some(Err(unchecked)) => Err(unchecked.clone()),
            _ => schedule::confirm(puzzle, schedule, self.answer.plan.as_ref(), self.budget),
        };
        match finding {
            Ok(()) => {
                let makespan = schedule.written(schedule.makespan.clone());
                Ruling::Verified.because(format!("{}, and it is over at {makespan}", what_is_kept(puzzle)))
            }
            Err(Doubt::False(why)) => Ruling::False.because(why),
            Err(Doubt::Unchecked(why)) => Ruling::NotChecked.because(why),
        }
    }

    fn plan(&self, puzzle: &Puzzle, replayed: &Result<Int, Doubt>) -> Claim {
        match (replayed, &self.answer.cost) {
            (Err(Doubt::False(why)), _) => Ruling::False.because(why),
            (Err(Doubt::Unchecked(why)), _) => Ruling::NotChecked.because(why),
            (Ok(cost), Some(stated)) if cost != stated => Ruling::False.because(format!(
                "it takes {}, and the answer says {}",
                self.amount(cost),
                self.amount(stated)
            )),
            (Ok(cost), _) => Ruling::Verified.because(format!(
                "it is legal{}, and reaches the goal in {}",
                at_clearance(puzzle),
                self.amount(cost)
            )),
        }
    }

    /// Rules on "a plan has exactly this cost", or with `None` on "a plan exists", where the answer has no plan.
    fn absent_plan(&self, cost: Option<&Int>) -> Claim {
        let plan = cost.map_or("plan".to_owned(), |cost| format!("plan of {}", self.amount(cost)));
        let ruling = |exists: bool| {
            if exists {
                Ruling::Verified.because(format!("the checker found that there is a {plan}"))
            } else {
                Ruling::False.because(format!("there is no {plan}"))
            }
        };
        let is_exact = evidence::is_exact(self.puzzle, &self.answer.reason.evidence);
        match self.proof() {
            Ok(Proof::Impossible) => return ruling(false),
            Ok(Proof::Bound(bound)) if cost.is_some_and(|cost| cost < bound) => return ruling(false),
            Ok(Proof::Bound(bound)) if is_exact && cost.is_none_or(|cost| cost == bound) => return ruling(true),
            _ => {}
        }
        if self.rival_cost.as_ref().is_some_and(|known| cost.is_none_or(|cost| cost == known)) {
            return ruling(true);
        }
        let enough = cost.map_or(u64::MAX, |cost| depth(&(cost + 1)));
        let found = again::search(self.puzzle, enough, self.budget);
        let exists = match (found.cost.map(Int::from), cost) {
            (Some(least), Some(cost)) if least < *cost => again::has_plan_of(self.puzzle, cost, self.budget),
            (Some(least), _) if cost.is_none_or(|cost| least == *cost) => Some(true),
            _ => (found.bound >= enough).then_some(false),
        };
        match exists {
            Some(exists) => ruling(exists),
            None => Ruling::NotChecked.because(format!("the answer claims a {plan}, and does not give it")),
        }
    }

    /// Rules on "nothing costs less than `bound`", or with `None` on "no plan exists".
    fn lower_bound(&self, bound: Option<&Int>, real_cost: Option<&Int>) -> Claim {
        let is_below = |cost: &Int| bound.is_none_or(|bound| cost < bound);
        let verified = |how: &str| {
            let claim = bound.map_or("no plan exists".to_owned(), |bound| {
                format!("no plan takes fewer than {}", self.amount(bound))
            });
            Ruling::Verified.because(format!("{claim}{}: {how}", at_clearance(self.puzzle)))
        };
        if let Some(cost) = real_cost.filter(|cost| is_below(cost)) {
            return Ruling::False.because(format!("the answer's own plan takes {}", self.amount(cost)));
        }
        if let Some(cost) = self.rival_cost.as_ref().filter(|cost| is_below(cost)) {
            return Ruling::False.because(format!("a search finds a plan of {}", self.amount(cost)));
        }
        let evidence = &self.answer.reason.evidence;
        let unsettled = match self.proof() {
            Err(Doubt::False(why)) => return Ruling::False.because(why),
            Ok(Proof::Bound(proved)) if is_below(proved) && evidence::is_exact(self.puzzle, evidence) => {
                return Ruling::False.because(format!("its own evidence shows a plan of {}", self.amount(proved)));
            }
            Ok(Proof::Bound(proved)) if is_below(proved) => {
                format!("its evidence shows only that a plan takes at least {}", self.amount(proved))
            }
            Ok(_) => return verified("its evidence holds"),
            Err(Doubt::Unchecked(why)) => why.clone(),
        };
        let rival_proof =
            self.rival.map(|rival| evidence::confirm(self.puzzle, &rival.reason.evidence, self.threads, self.budget));
        let is_shown_by_rival = match rival_proof {
            Some(Ok(Proof::Impossible)) => true,
            Some(Ok(Proof::Bound(proved))) => !is_below(&proved),
            Some(Err(_)) | None => false,
        };
        let has_searched = matches!(evidence, Evidence::Search(_)) && self.proof().is_err();
        if is_shown_by_rival
            || (!has_searched && evidence::derive(self.puzzle, bound, self.threads, self.budget).is_some())
        {
            return verified("the checker proved it itself");
        }
        let enough = bound.map_or(u64::MAX, depth);
        let found = again::search(self.puzzle, enough, self.budget);
        match (found.cost.map(Int::from).filter(is_below), found.stop) {
            (Some(cost), _) => Ruling::False.because(format!("a search finds a plan of {}", self.amount(&cost))),
            _ if found.bound >= enough => verified("a search confirms it"),
            (_, Some(stop @ (Stop::Time | Stop::Interrupt))) => {
                Ruling::NotChecked.because(format!("{unsettled}, and {stop} during a search"))
            }
            _ => Ruling::NotChecked.because(format!("{unsettled}, and the puzzle is too large to search again")),
        }
    }
}
