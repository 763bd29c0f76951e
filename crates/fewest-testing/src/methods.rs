//! One method at work, without the portfolio.

use std::borrow::Cow;

use fewest_base::budget::Budget;
use fewest_base::work::MILLISECOND;
use fewest_model::answer::Answer;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::{Entry, Incumbent, Options, Task, publish};

/// A call of the solver that has no methods and no limits.
pub fn task<'a>(puzzle: &'a Puzzle, options: &'a Options) -> Task<'a> {
    let puzzle = Cow::Borrowed(puzzle);
    let budget = Cow::Owned(Budget::unlimited());
    Task { puzzle, methods: &[], options, caches: [&()], budget, numbered: Default::default() }
}

/// The answer that `work` alone gives.
pub fn alone(puzzle: &Puzzle, work: impl FnOnce(&mut Incumbent)) -> Answer {
    let options = Options::default();
    let task = task(puzzle, &options);
    let mut incumbent = task.at_a_glance();
    work(&mut incumbent);
    publish(&task, incumbent, None)
}

/// The answer of one method that has all the work, if it takes the puzzle.
pub fn by_method(entry: &Entry, puzzle: &Puzzle, options: &Options) -> Option<Answer> {
    let task = task(puzzle, options);
    let mut method = task.start(entry)?;
    let mut incumbent = task.at_a_glance();
    while !incumbent.is_settled() && method.advance(MILLISECOND, &task.budget, &mut incumbent).unwrap().is_some() {}
    Some(publish(&task, incumbent, None))
}
