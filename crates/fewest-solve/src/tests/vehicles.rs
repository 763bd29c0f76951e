//! Vehicles with a size, against a brute force and a simulator that share no code with the model.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::{Answer, Status};
use fewest_model::puzzle::{Feature, Puzzle};
use fewest_portfolio::Options;
use fewest_testing::{check_text, json_of, optimum, puzzle, random_vehicles_file, solve_checked};
use serde_json::{Value, json};

use super::simulator::Simulator;
use super::world::World;
use crate::Solver;

fn scheduled(puzzle: &Puzzle, seed: u64) -> Answer {
    Solver::new(Options { schedule: true, seed, ..Options::default() }).solve(puzzle, &Budget::unlimited())
}

fn parsed(answer: &Answer) -> Value {
    serde_json::from_str(&json_of(answer)).unwrap()
}

#[test]
fn optima_equal_brute_force_and_schedules_are_driven_without_a_touch() {
    const CASES: u64 = 1200;
    let features = [Feature::Clearance, Feature::Exclusive, Feature::NoTurn, Feature::ClosedLanes, Feature::Still];
    let mut driven = [0; 5];
    let mut impossible = 0;
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let (file, puzzle) = random_vehicles_file(rng, false);
        let world = World::new(&file);
        let answer = scheduled(&puzzle, seed);
        assert_eq!(optimum(&answer), world.optimum(), "{seed}: {file}");
        let mut text = Vec::new();
        answer.write_text(&puzzle, None, &mut text).unwrap();
        for written in [json_of(&answer), String::from_utf8(text).unwrap()] {
            let report = check_text(&puzzle, &written);
            assert_eq!(report.ruling(), Ruling::Verified, "{seed}: {report}\n{file}\n{written}");
        }
        if answer.plan.is_none() {
            impossible += 1;
            continue;
        }
        let simulator = Simulator::new(&puzzle, &parsed(&answer));
        (0..3).for_each(|_| assert_eq!(simulator.drive_with_delays(rng), Ok(()), "{seed}: {file}"));
        for (count, feature) in driven.iter_mut().zip(features) {
            *count += u64::from(puzzle.features().has(feature));
        }
    }
    assert!(driven.iter().all(|&count| count > CASES / 100) && impossible > CASES / 10, "{driven:?} {impossible}");
}

#[test]
fn an_answer_made_without_the_spacing_is_verified_only_if_it_keeps_it() {
    let rng = &mut Rng::with_seed(7);
    let mut kept = 0;
    let mut broken = 0;
    while broken < 150 {
        let (file, spaced) = random_vehicles_file(rng, false);
        let mut loose = file.clone();
        loose["clearance"] = json!(0.001);
        loose["exclusive"] = json!([]);
        let Ok(loose) = loose.to_string().parse::<Puzzle>() else { continue };
        let mut answer = parsed(&scheduled(&loose, 0));
        if answer["plan"].is_null() {
            continue;
        }
        answer["clearance"] = Value::Null;
        let report = check_text(&spaced, &answer.to_string());
        if report.schedule.unwrap().ruling == Ruling::False {
            broken += 1;
        } else {
            let simulator = Simulator::new(&spaced, &answer);
            (0..5).for_each(|_| assert_eq!(simulator.drive_with_delays(rng), Ok(()), "{file}\n{answer}"));
            kept += 1;
        }
    }
    assert!(kept > 150, "{kept}");
}

#[test]
fn a_proof_that_needs_a_clearance_is_false_without_it() {
    let rng = &mut Rng::with_seed(11);
    let mut cases = 0;
    while cases < 60 {
        let (file, spaced) = random_vehicles_file(rng, false);
        let answer = scheduled(&spaced, 0);
        let loose = spaced.with_clearance(0.0).unwrap();
        if answer.status == Status::Impossible && scheduled(&loose, 0).status == Status::Optimal {
            assert_eq!(check_text(&loose, &json_of(&answer)).ruling(), Ruling::False, "{file}");
            cases += 1;
        }
    }
}

const CROSSING: &str = r#"
start = { a = "w", b = "s" }
goal = { a = "e", b = "n" }
board.arcs = [["w", "e", 10], ["s", "n", 10]]
board.xy = { w = [-5, 0], e = [5, 0], s = [0, -5], n = [0, 5] }
"#;

#[test]
fn lanes_that_cross_without_a_node_are_driven_in_turn() {
    for (keys, makespan, after, ruling) in [
        ("", 10, json!(null), "only cells are held"),
        ("clearance = 0.6", 20, json!([0]), "all centres keep the clearance of 0.6"),
        ("exclusive = [[['w', 'e'], ['n', 's']]]", 20, json!([0]), "only cells and zones are held"),
    ] {
        let crossing = puzzle(&format!("{keys}{CROSSING}"));
        let answer = parsed(&scheduled(&crossing, 0));
        assert_eq!((&answer["schedule"]["makespan"], &answer["plan"][1]["after"]), (&json!(makespan), &after));
        let detail = check_text(&crossing, &answer.to_string()).schedule.unwrap().detail;
        assert!(detail.contains(ruling) && !detail.contains("meet"), "{detail}");
    }
}

#[test]
fn a_schedule_is_held_to_its_times_its_waits_and_its_own_clearance() {
    let crossing = puzzle(&format!("clearance = 0.6{CROSSING}"));
    let honest = parsed(&scheduled(&crossing, 0));
    type Forgery = fn(&mut Value);
    let forgeries: [(Forgery, &str); 4] = [
        (|answer| answer["plan"][1]["after"] = json!([]), "does not make it wait for move 1"),
        (|answer| answer["plan"][0]["after"] = json!([1]), "names no earlier move"),
        (|answer| (answer["plan"][1]["start"], answer["plan"][1]["end"]) = (json!(9), json!(19)), "nearer than 0.6"),
        (|answer| answer["clearance"] = json!(5.001), "nearer to its track than the clearance of 5.001"),
    ];
    for (forge, cause) in forgeries {
        let mut forged = honest.clone();
        forge(&mut forged);
        let report = check_text(&crossing, &forged.to_string());
        assert!(report.ruling() == Ruling::False && report.to_string().contains(cause), "{report}");
    }
}

#[test]
fn a_wait_may_be_implied_by_a_chain_of_others() {
    let star = puzzle(
        r#"
        clearance = 0.5
        start = { a = "a0", b = "b0", c = "c0" }
        goal = { a = "a1", b = "b1", c = "c1" }
        board.arcs = [["a0", "a1", 1], ["b0", "b1", 1], ["c0", "c1", 1]]
        board.xy = { a0 = [-5, 0], a1 = [5, 0], b0 = [0, -5], b1 = [0, 5], c0 = [-4, -4], c1 = [4, 4] }
        "#,
    );
    let mut answer = parsed(&scheduled(&star, 0));
    for (after, ruling) in [(json!([1]), Ruling::Verified), (json!([0]), Ruling::False)] {
        answer["plan"][2]["after"] = after;
        assert_eq!(check_text(&star, &answer.to_string()).ruling(), ruling);
    }
}

#[test]
fn exactly_the_clearance_is_allowed_after_rounding() {
    for (offset, status) in [(0.6, Status::Optimal), (0.5995, Status::Optimal), (0.5994, Status::Impossible)] {
        let board =
            json!({ "arcs": [["w", "e"]], "cells": ["p"], "xy": { "w": [0, 0], "e": [9, 0], "p": [4, offset] } });
        let ends = |cell: &str| json!({ "a": cell, "parked": "p" });
        let file = json!({ "board": board, "clearance": 0.6, "start": ends("w"), "goal": ends("e") });
        assert_eq!(solve_checked(&puzzle(&file.to_string())).status, status, "{offset}");
    }
}

#[test]
fn a_move_names_its_lane_among_parallel_ones() {
    let bypass = puzzle(
        r#"
        clearance = 1
        start = { a = "w", dead = "m" }
        goal = { a = "e", dead = "?" }
        moves = { dead = "none" }
        board.cells = ["m"]
        board.arcs = [{ from = "w", to = "e", id = "straight" }, { from = "w", to = "e", via = [[4, 3]], id = "round" }]
        board.xy = { w = [0, 0], m = [4, 0], e = [8, 0] }
        "#,
    );
    let mut answer = parsed(&solve_checked(&bypass));
    assert_eq!((&answer["cost"], &answer["plan"][0]["lane"]), (&json!(10), &json!("round")));
    for (lane, ruling) in
        [(json!(null), Ruling::Verified), (json!("straight"), Ruling::False), (json!(7), Ruling::False)]
    {
        answer["plan"][0]["lane"] = lane;
        assert_eq!(check_text(&bypass, &answer.to_string()).ruling(), ruling);
    }
}

#[test]
fn a_vehicle_keeps_the_lane_that_it_came_by() {
    let corner = puzzle(
        "board = { edges = [['a', 'b'], ['b', 'c']], no_turn = [['a', 'b', 'c']] }\nstart.v = 'a'\ngoal.v = 'c'",
    );
    let next = corner.after(&corner.legal_moves().unwrap()[0]).unwrap();
    for copy in [puzzle(&next.to_json().unwrap()), Puzzle::from_bytes(&next.to_bytes()).unwrap(), next] {
        assert_eq!(copy.legal_moves().unwrap().len(), 1);
        assert_eq!(solve_checked(&copy).status, Status::Impossible);
    }
}
