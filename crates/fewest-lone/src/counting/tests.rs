use fastrand::Rng;
use fewest_check::Ruling;
use fewest_model::answer::Status;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::Options;
use fewest_testing::{
    brute_force, by_method, check_text, encloses, json_of, optimum, puzzle, random_file, random_puzzle,
};

use super::*;
use crate::testing::solve_checked;

/// How many puzzles got this kind of reason, and for how many of them it was exact.
fn tally(entry: &Entry, random: fn(&mut Rng) -> Puzzle, kind: &str, cases: u64) -> (usize, usize) {
    let mut given = 0;
    let mut exact = 0;
    for puzzle in (0..cases).map(|seed| random(&mut Rng::with_seed(seed))) {
        let Some(answer) = by_method(entry, &puzzle, &Options::default()).filter(|answer| answer.reason.kind() == kind)
        else {
            continue;
        };
        let truth = brute_force(&*puzzle.finite().unwrap());
        assert!(encloses(&answer, truth), "{}\n{puzzle:?}", json_of(&answer));
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{puzzle:?}");
        given += 1;
        exact += usize::from(answer.lower_bound == truth.map(Into::into));
    }
    (given, exact)
}

#[test]
fn each_count_holds_and_is_sometimes_exact() {
    let tallies = [
        tally(&ON_FINITE, random_puzzle, "cycles", 6000),
        tally(&ON_FINITE, random_puzzle, "frozen", 6000),
        tally(&TURNS, random_puzzle, "turns", 6000),
        tally(&PASSES, random_file, "passes", 1000),
    ];
    assert!(tallies.iter().all(|&(_, exact)| exact > 0), "{tallies:?}");
}

#[test]
fn sides_of_any_size_pass_each_other_in_the_fewest_moves() {
    for (toads, frogs) in [(1, 1), (3, 7), (20, 20), (60, 45)] {
        let moves = toads * frogs + toads + frogs;
        let toads = "T".repeat(toads);
        let frogs = "F".repeat(frogs);
        for [right, left] in [[", toward = 'right'", ", toward = 'left'"], ["", ""]] {
            let rule = "leap = [0, 1], jump = [0, 1], over = 'other'";
            let text = format!(
                "start = '{toads}.{frogs}'\ngoal = '{frogs}.{toads}'\nmoves.T = {{ {rule}{right} }}\nmoves.F = {{ {rule}{left} }}"
            );
            assert_eq!(optimum(&solve_checked(&puzzle(&text))), Some(moves as u64));
        }
    }
}

#[test]
fn a_jump_that_the_file_has_no_room_for_gives_no_reason_that_check_refuses() {
    let text = "start = 'TT.FF'\ngoal = 'FF.TT'\nmoves.T = { leap = [0, 1], jump = [0, 1], over = 'other' }\n\
                moves.F = { leap = [0, 1], jump = [2, 1] }";
    let puzzle = puzzle(text);
    let answer = by_method(&PASSES, &puzzle, &Options::default()).unwrap();
    assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified);
}

#[test]
fn a_side_without_turns_never_moves_and_a_swap_takes_three_runs() {
    let frozen =
        "board = 'plane'\nalternate = ['a']\nstart = { a = [0, 0], b = [3, 3] }\ngoal = { a = [0, 0], b = [3, 4] }";
    assert_eq!(solve_checked(&puzzle(frozen)).status, Status::Impossible);
    let swap = "board = 'plane'\ncount = 'runs'\nstart = { a = [0, 0], b = [5, 0] }\ngoal = { a = [5, 0], b = [0, 0] }";
    assert_eq!(optimum(&solve_checked(&puzzle(swap))), Some(3));
}
