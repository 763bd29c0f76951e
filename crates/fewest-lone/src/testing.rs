//! This crate's methods at work together, for its tests.

use std::borrow::Cow;

use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::Answer;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::{Entry, Options, Task, publish};
use fewest_testing::{check_text, json_of};

use crate::{counting, single, unbounded};

const METHODS: &[Entry] = &[
    unbounded::CHECKERS,
    unbounded::INVARIANT,
    unbounded::ORDER,
    counting::ON_OPEN,
    unbounded::APART,
    single::LEAPER,
    single::FLOOD,
    counting::ON_FINITE,
    counting::TURNS,
    counting::PASSES,
];

pub(crate) fn solve(puzzle: &Puzzle, budget: &Budget) -> Answer {
    let options = Options::default();
    let task = Task {
        puzzle: Cow::Borrowed(puzzle),
        methods: METHODS,
        options: &options,
        caches: [&()],
        budget: Cow::Borrowed(budget),
        numbered: Default::default(),
    };
    if let Some(incumbent) = single::by_formula(puzzle, options.plan) {
        return publish(&task, incumbent, None);
    }
    let mut incumbent = task.at_a_glance();
    let stopped = task.run(&mut incumbent).err();
    publish(&task, incumbent, stopped)
}

/// Solves without a limit, and has the checker confirm the answer as it is read back from its JSON.
pub(crate) fn solve_checked(puzzle: &Puzzle) -> Answer {
    let answer = solve(puzzle, &Budget::unlimited());
    let json = json_of(&answer);
    let report = check_text(puzzle, &json);
    assert_eq!(report.ruling(), Ruling::Verified, "{report}\n{json}\n{puzzle:?}");
    answer
}
