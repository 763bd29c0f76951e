//! The one door to all methods.

use std::borrow::Cow;
use std::time::Duration;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_lone::single;
use fewest_model::answer::{Answer, Schedule, Status};
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::{Gap, Options, Task, publish};
use fewest_spaces::tokens::DatabaseCache;

use super::shared_tables::SharedTables;
use super::{methods, scheduling};

/// The most time that goes into finding out whether a site's default clearance makes a puzzle impossible.
const SECOND_OPINION: Duration = Duration::from_secs(1);

/// Solves puzzles, and keeps the tables that it builds for the next one.
///
/// ```
/// use fewest::{Budget, Puzzle, Solver, Status};
/// let puzzle: Puzzle = r#"{"moves": "knight", "start": "B.B/.../W.W", "goal": "W.W/.../B.B"}"#.parse()?;
/// let answer = Solver::default().solve(&puzzle, &Budget::unlimited());
/// assert_eq!((answer.status, answer.cost), (Status::Optimal, Some(16.into())));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    pub options: Options,
    pub tables: DatabaseCache,
    pub(super) families: SharedTables,
}

impl Solver {
    /// A solver with these settings. It starts no thread and builds no table until a puzzle needs one.
    pub fn new(mut options: Options) -> Solver {
        options.threads = options.threads.max(1);
        Solver { options, ..Solver::default() }
    }

    /// The fewest moves, or the best plan and the best proved bound if a limit comes first.
    pub fn solve(&self, puzzle: &Puzzle, budget: &Budget) -> Answer {
        self.solve_with(puzzle, &self.options, budget)
    }

    #[inline]
    pub(super) fn solve_with(&self, puzzle: &Puzzle, options: &Options, budget: &Budget) -> Answer {
        if !options.schedule {
            return self.plan(puzzle, options, budget);
        }
        if let Err(error) = Schedule::applies_to(puzzle) {
            let answer = self.plan(puzzle, &Options { schedule: false, ..options.clone() }, budget);
            return Answer { schedule_error: Some(error), ..answer };
        }
        let answer = self.plan(puzzle, &scheduling::for_planning(options, budget), budget);
        let mut answer = scheduling::add(puzzle, answer, options, budget);
        if answer.cost.is_some() && answer.schedule.is_none() {
            answer.schedule_error = Some(Error::new("the plan is too long to be given times"));
        }
        answer
    }

    #[inline]
    fn plan(&self, puzzle: &Puzzle, options: &Options, budget: &Budget) -> Answer {
        let task = Task { options, ..self.task(puzzle, budget) };
        // A formula takes less time than starting a portfolio does.
        if let Some(incumbent) = single::by_formula(puzzle, options.plan) {
            return publish(&task, incumbent, None);
        }
        let mut incumbent = task.at_a_glance();
        let stopped = self.tables.hold(budget).and_then(|_tables| task.run(&mut incumbent)).err();
        let mut answer = publish(&task, incumbent, stopped);
        if answer.status == Status::Impossible
            && puzzle.setting().spacing.as_ref().is_some_and(|spacing| spacing.is_default)
        {
            self.blame_default_clearance(puzzle, &mut answer, budget);
        }
        answer
    }

    /// Makes the reason say that a site's default clearance is the cause, unless it soon proves impossible without one.
    #[cold]
    fn blame_default_clearance(&self, puzzle: &Puzzle, answer: &mut Answer, budget: &Budget) {
        let gap = Gap::percent(1e9).expect("that is the greatest gap");
        let options = Options { gap, plan: false, schedule: false, ..self.options.clone() };
        let budget = budget.slice(SECOND_OPINION).silent();
        let without = puzzle.with_clearance(0.0).map(|puzzle| self.plan(&puzzle, &options, &budget));
        answer.reason.blames_default_clearance = !without.is_ok_and(|answer| answer.status == Status::Impossible);
    }

    #[inline]
    pub(super) fn task<'a>(&'a self, puzzle: &'a Puzzle, budget: &'a Budget) -> Task<'a> {
        Task {
            puzzle: Cow::Borrowed(puzzle),
            methods: methods::METHODS,
            options: &self.options,
            caches: [&self.tables],
            budget: Cow::Borrowed(budget),
            numbered: Default::default(),
        }
    }
}
