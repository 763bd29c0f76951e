//! Both methods and the checker against brute force, and the figures of the classic boards.

use std::collections::BTreeMap;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::{Doubt, Proof, Ruling, confirm};
use fewest_model::answer::Answer;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::jumps::Jumping;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Cell, Puzzle};
use fewest_portfolio::{Incumbent, Options};
use fewest_testing::{alone, brute_force, by_method, check_text, encloses, json_of, optimum, puzzle, random_jumpers};

use crate::view::View;
use crate::{SEARCH, beams};

const PEGS: &str = "moves = { jump = [0, 1], capture = true, chain = true }";
const ENGLISH: &str = "start = '##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##'";

fn solved(puzzle: &Puzzle) -> Answer {
    by_method(&SEARCH, puzzle, &Options::default()).expect("the method takes it")
}

fn kind(answer: &Answer) -> String {
    serde_json::to_value(&answer.reason.evidence).unwrap()["kind"].as_str().unwrap().to_owned()
}

fn proof(puzzle: &Puzzle, evidence: impl Into<Evidence>) -> Result<Proof, Doubt> {
    confirm(puzzle, &evidence.into(), 1, &Budget::unlimited())
}

/// The beams' answer after so much work.
fn by_beams(puzzle: &Puzzle, work: u64) -> Answer {
    let finite = puzzle.finite().unwrap();
    let options = Options::default();
    let task = fewest_testing::task(puzzle, &options);
    let view = View::<u128>::new(&finite, &task.budget).unwrap();
    let mut beams = beams::begin(&view, &task).unwrap();
    alone(puzzle, |incumbent: &mut Incumbent| _ = beams.advance(work, &task.budget, incumbent).unwrap())
}

/// Holds the search, the beams and the checker's own search to brute force, and returns the kind of the reason.
fn compared(puzzle: &Puzzle, threads: usize) -> Option<String> {
    let answer = by_method(&SEARCH, puzzle, &Options { threads, ..Options::default() })?;
    let right = brute_force(&*puzzle.finite().unwrap());
    let about = puzzle.to_json().unwrap();
    assert_eq!(optimum(&answer), right, "{about}");
    assert_eq!(check_text(puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{about}");
    match right {
        Some(least) => {
            assert!(proof(puzzle, Searched::Search { bound: least }).is_ok(), "{about}");
            for claim in [Searched::Search { bound: least + 1 }, Searched::Exhausted { positions: 1 }] {
                assert!(matches!(proof(puzzle, claim), Err(Doubt::False(_))), "{about}");
            }
        }
        None => assert_eq!(proof(puzzle, Searched::Exhausted { positions: 1 }), Ok(Proof::Impossible), "{about}"),
    }
    let planned = by_beams(puzzle, 400_000);
    assert!(encloses(&planned, right), "{about}");
    Some(kind(&answer))
}

#[test]
fn random_puzzles_are_solved_as_by_brute_force() {
    let mut kinds = BTreeMap::<String, usize>::new();
    let rounds = std::env::var("FEWEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..1000 * rounds {
        let puzzle = random_jumpers(&mut Rng::with_seed(seed));
        if let Some(kind) = compared(&puzzle, 1 + usize::from(seed % 10 == 0)) {
            *kinds.entry(kind).or_default() += 1;
        }
    }
    for kind in ["search", "exhausted", "position-class", "pagoda", "no-survivor", "regions", "captures"] {
        assert!(kinds.get(kind).is_some_and(|&count| count >= 5), "{kinds:?}");
    }
    assert!(kinds.values().sum::<usize>() > 800, "{kinds:?}");
}

#[test]
fn a_board_of_two_words_is_solved_as_by_brute_force() {
    let cases = [
        "moves = [{ jump = [0, 1], chain = true }, 'step']\nstart = { o = ['a1', 'b1'] }\ngoal = { o = ['i9', 'h9'] }",
        "moves = { jump = [0, 1], capture = true }\nstart = { o = ['a2', 'b2', 'c3', 'd4', 'a1'] }\ngoal.o.left = 2",
        "moves = { jump = [0, 1], capture = true, chain = true }\nstart.o = ['a1', 'a2', 'b1', 'b2', 'c1', 'c2', 'd1']\n\
         goal.o = ['b4', { left = 3 }]",
    ];
    assert!(cases.iter().all(|keys| compared(&puzzle(&format!("board = '9x9'\n{keys}")), 1).is_some()));
}

/// What is sound for one puzzle is offered for others, of which the checker must refuse it or be right.
#[test]
fn evidence_proves_nothing_false_of_another_puzzle() {
    let puzzles: Vec<Puzzle> = (0..300).map(|seed| random_jumpers(&mut Rng::with_seed(seed))).collect();
    let answers = puzzles.iter().filter_map(|puzzle| by_method(&SEARCH, puzzle, &Options::default()));
    let reasons: Vec<Evidence> =
        answers.map(|answer| answer.reason.evidence).filter(|reason| matches!(reason, Evidence::Jumps(_))).collect();
    let mut refused = 0;
    for puzzle in &puzzles {
        let right = brute_force(&*puzzle.finite().unwrap());
        for reason in &reasons {
            match proof(puzzle, reason.clone()) {
                Ok(Proof::Impossible) => assert_eq!(right, None, "{reason:?}"),
                Ok(Proof::Bound(bound)) => assert!(bound.to_u64() <= right.or(Some(u64::MAX)), "{reason:?}"),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(reasons.len() > 50 && refused > 5000, "{} {refused}", reasons.len());
}

#[test]
fn forged_evidence_is_refused() {
    let puzzle = puzzle(&format!("{PEGS}\nstart = 'oo.o'\ngoal = '.o..'"));
    let cells = |columns: &[i32]| columns.iter().map(|&x| Cell::from((x, 0))).collect::<Vec<_>>();
    let forgeries = [
        Jumping::PositionClass { sets: vec![cells(&[0])] },
        Jumping::PositionClass { sets: vec![cells(&[0, 1, 3])] },
        Jumping::Pagoda { functions: vec![vec![((0, 0).into(), -1)]], sets: Vec::new() },
        Jumping::Pagoda { functions: vec![vec![((9, 0).into(), i64::MAX)]], sets: Vec::new() },
        Jumping::NoSurvivor,
        Jumping::Regions { regions: vec![cells(&[0]), cells(&[3]), cells(&[0])], opened: 3 },
        Jumping::Regions { regions: vec![cells(&[0]), cells(&[1])], opened: 1 },
        Jumping::Captures { pieces: 2 },
    ];
    for forgery in forgeries {
        assert!(matches!(proof(&puzzle, forgery.clone()), Err(Doubt::False(_))), "{forgery:?}");
    }
}

/// Bergholt found 18 moves in 1912, and Beasley proved them the fewest in 1964.
#[test]
fn the_central_game_takes_18_moves() {
    assert_eq!(optimum(&solved(&puzzle(&format!("{PEGS}\n{ENGLISH}\ngoal.o = 'd4'")))), Some(18));
    let beside = solved(&puzzle(&format!("{PEGS}\n{ENGLISH}\ngoal.o = 'c4'")));
    assert_eq!((optimum(&beside), kind(&beside).as_str()), (None, "position-class"));
}

/// Conway's soldiers reach the fourth row before their line, and never the fifth.
#[test]
fn a_pagoda_function_holds_the_soldiers_back() {
    let start = [["........."; 5], ["ooooooooo"; 5]].concat().join("/");
    let goal = format!("????o????{}", "/?????????".repeat(9));
    let puzzle = puzzle(&format!("{PEGS}\nstart = '{start}'\ngoal = '{goal}'"));
    // No search of this board would end.
    assert!(View::<u128>::new(&puzzle.finite().unwrap(), &Budget::unlimited()).unwrap().tables.is_none());
    let answer = solved(&puzzle);
    assert_eq!((optimum(&answer), kind(&answer).as_str()), (None, "pagoda"));
    assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified);
}

#[test]
fn beams_find_plans_on_boards_too_large_to_prove() {
    let french = "start = '##.oo##/#ooooo#/ooooooo/ooooooo/ooooooo/#ooooo#/##ooo##'\ngoal.o = [4, 0]";
    let transfer = "moves = [{ jump = [0, 1], chain = true }, 'step']\nboard = '10x10'\n\
                    start.o = ['a1', 'a2', 'a3', 'b1', 'b2', 'c1']\ngoal.o = ['j10', 'j9', 'j8', 'i10', 'i9', 'h10']";
    for text in [format!("{PEGS}\n{french}"), transfer.to_owned()] {
        assert!(by_beams(&puzzle(&text), 100_000_000).plan.is_some(), "{text}");
    }
}
