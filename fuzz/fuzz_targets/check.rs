//! Answers as JSON, as text and as typed moves: `check` never verifies a claim that is false.
#![no_main]

use std::sync::LazyLock;

use fewest::{Answer, Budget, Int, Puzzle, Ruling, Solver, check};
use fewest_fuzz::budget;

/// Each with its optimum, or `None` if no plan exists.
static PUZZLES: LazyLock<Vec<(Puzzle, Option<Int>)>> = LazyLock::new(|| {
    let solved = |line: &str| {
        let puzzle: Puzzle = line.parse().unwrap();
        let answer = Solver::default().solve(&puzzle, &Budget::unlimited());
        assert_eq!(answer.cost, answer.lower_bound);
        (puzzle, answer.cost)
    };
    include_str!("../puzzles.jsonl").lines().map(solved).collect()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for (puzzle, optimum) in &*PUZZLES {
        let Ok(answer) = Answer::read(input, puzzle, &budget()) else { continue };
        let report = check(puzzle, &answer, &budget());
        let [plan, bound, impossible] = [&report.plan, &report.bound, &report.impossible]
            .map(|claim| claim.as_ref().is_some_and(|claim| claim.ruling == Ruling::Verified));
        let is_reached = |cost: &Int| optimum.as_ref().is_some_and(|optimum| optimum <= cost);
        let is_bound = |cost: &Int| optimum.as_ref().is_none_or(|optimum| cost <= optimum);
        assert!(!plan || (optimum.is_some() && answer.cost.as_ref().is_none_or(is_reached)), "{report}");
        assert!(!bound || answer.lower_bound.as_ref().is_none_or(is_bound), "{report}");
        assert!(!impossible || optimum.is_none(), "{report}");
    }
});
