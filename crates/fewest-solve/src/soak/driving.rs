//! A schedule keeps the optimum, is verified, and brings no two pieces together, on time or under any delays.

use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::Schedule;
use fewest_model::puzzle::{Feature, Label};
use fewest_portfolio::Options;
use fewest_testing::{check_text, json_of, optimum};

use super::{Case, puzzles};
use crate::Solver;
use crate::tests::simulator::Simulator;

pub(super) fn trial(case: &mut Case<'_>) {
    let puzzle = case.puzzle;
    let mut is_driven = false;
    if Schedule::applies_to(puzzle).is_ok() {
        let options = Options { schedule: true, no_follow: case.rng.bool(), seed: case.seed, ..Options::default() };
        let answer = Solver::new(options).solve(puzzle, &Budget::unlimited());
        let json = json_of(&answer);
        assert_eq!(optimum(&answer), puzzles::optimum(puzzle), "{json}");
        assert_eq!(answer.schedule.is_some(), answer.cost.is_some(), "{json}");
        let report = check_text(puzzle, &json);
        assert_eq!(report.ruling(), Ruling::Verified, "{report}\n{json}");
        if answer.schedule.is_some() {
            let simulator = Simulator::new(puzzle, &serde_json::from_str(&json).unwrap());
            assert_eq!(simulator.drive_on_time(), Ok(()), "{json}");
            assert_eq!(simulator.drive_with_delays(&mut case.rng), Ok(()), "{json}");
            is_driven = true;
        }
    }
    let features = puzzle.features();
    case.must_meet("a schedule on a grid", is_driven && !features.has(Feature::Graph));
    case.must_meet("a schedule with an exit", is_driven && features.has(Feature::Exits));
    let has_times = puzzle.setting().labels.iter().any(Label::has_times);
    case.must_meet("a schedule with stops and waits or speeds", is_driven && features.has(Feature::Stops) && has_times);
    case.must_meet("a schedule with a clearance", is_driven && features.has(Feature::Clearance));
}
