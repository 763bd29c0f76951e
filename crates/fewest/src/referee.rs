//! Judges an answer that brings no proof of being optimal: a solver looks for one, or for a shorter plan, and the
//! checker tests whatever that finds. So a fault of a solver still makes no ruling wrong.

use fewest_base::budget::Budget;
use fewest_check::{CheckOptions, Report, check_beside, lacks_moves, plan_cost_within};
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::answer::{Answer, Status};
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::Options;
use fewest_solve::Solver;

/// Like [`check`](crate::check()), with settings.
///
/// ```
/// use fewest::{Answer, Budget, CheckOptions, Puzzle, Ruling, check_with};
/// let puzzle: Puzzle = "start = 'A..' \n goal = '.A.'".parse()?;
/// let mut options = CheckOptions::default();
/// let budget = Budget::unlimited();
/// let detour = Answer::read("a1-b1 b1-c1 c1-b1".as_bytes(), &puzzle, &budget)?;
/// assert_eq!(check_with(&puzzle, &detour, &options, &budget).ruling(), Ruling::Verified);
/// options.optimal = true;
/// assert_eq!(check_with(&puzzle, &detour, &options, &budget).ruling(), Ruling::False);
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn check_with(puzzle: &Puzzle, answer: &Answer, options: &CheckOptions, budget: &Budget) -> Report {
    let is_settled = matches!(answer.status, Status::Optimal | Status::Impossible);
    let has_proof = is_settled && !matches!(answer.reason.evidence, Evidence::Basic(Basic::Unstated { .. }));
    let is_open = || match &answer.plan {
        Some(plan) => plan_cost_within(puzzle, plan, budget).is_ok_and(|cost| cost.is_ok()),
        None => (is_settled || answer.cost.is_some()) && !lacks_moves(answer, options),
    };
    let rival = (options.optimal && !has_proof && is_open()).then(|| {
        // The checker gets the other half, to test what is found.
        let half = budget.time_left().map_or_else(|| budget.clone(), |left| budget.slice(left / 2));
        Solver::new(Options { threads: options.threads, ..Options::default() }).solve(puzzle, &half)
    });
    check_beside(puzzle, answer, rival.as_ref(), options, budget)
}
