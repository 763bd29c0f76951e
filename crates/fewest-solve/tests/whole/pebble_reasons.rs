//! Well-known impossible puzzles get the reason that a person would give, with no search.

use fewest_model::answer::Status;
use fewest_model::puzzle::{Board, Puzzle, Rule, Setup};
use fewest_pebbles::feasibility::FEASIBILITY;
use fewest_testing::{by_method, puzzle, solve_checked};

#[track_caller]
fn assert_reason(puzzle: &Puzzle, words: &[&str]) {
    let answer = solve_checked(puzzle);
    let text = answer.reason.to_string();
    assert_eq!((answer.status, &*answer.method), (Status::Impossible, "verdict"));
    assert!(words.iter().all(|word| text.contains(word)), "{text}");
}

#[test]
fn two_exchanged_among_sixty_three_knights_are_named() {
    let mut setup = Setup::new(Board::rectangle(8, 8).unwrap());
    for piece in 0..63 {
        let goal = if piece / 2 == 10 { piece ^ 1 } else { piece };
        setup.piece(&piece.to_string(), (piece % 8, piece / 8), (goal % 8, goal / 8));
    }
    setup.rule(Rule::named("knight").unwrap());
    assert_reason(&setup.build().unwrap(), &["only even permutations", "`20`", "`21`"]);
}

#[test]
fn two_in_a_sealed_corridor_are_picked_out_of_a_crowd() {
    let mut setup = Setup::new(Board::grid(12, 12, |x, y| y > 1 || (y == 0 && x < 5)).unwrap());
    setup.piece("A", (0, 0), (4, 0)).piece("B", (4, 0), (0, 0));
    for at in 0..50 {
        setup.piece(&at.to_string(), (at % 10, 2 + at / 10), (at % 10, 11 - at / 10));
    }
    assert_reason(&setup.build().unwrap(), &["`A`", "`B`", "they share a corridor of 5 cells with no side cell"]);
}

#[test]
fn a_dead_end_is_too_deep_until_there_is_one_more_hole() {
    let with = |last: char| {
        let rows = |ends: &str| format!("##########ccc/{ends}........ccc/##########..{last}");
        puzzle(&format!("start = '{}'\ngoal = '{}'", rows("AB"), rows("BA")))
    };
    assert_reason(&with('c'), &["`A`", "`B`", "a dead end 10 cells deep", "only 10 holes"]);
    let roomier = by_method(&FEASIBILITY, &with('.'), &Default::default()).unwrap();
    assert!(roomier.reason.plan_exists);
}
