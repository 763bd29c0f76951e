//! Each kind of evidence is accepted for its own puzzle, and refused when it is changed or misplaced.

use fewest_base::budget::Budget;
use fewest_check::{Ruling, check};
use fewest_model::answer::evidence::verdict::Obstacle;
use fewest_testing::{brute_force, confirm_on, json_of, puzzle, solve_checked};
use serde_json::{Value, json};

const HEXAGON: &str = "board = { edges = [[1,2], [2,3], [3,4], [4,5], [5,6], [6,1], [1,7], [7,4]] }
    start = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6 }";

struct Case {
    kind: &'static str,
    start: &'static str,
    impossible: &'static str,
    possible: &'static str,
    /// Values, by their places in the reason, each of which alone makes it false.
    changes: Value,
}

fn cases() -> Vec<Case> {
    let case = |kind, start, [impossible, possible]: [&'static str; 2], changes| Case {
        kind,
        start,
        impossible,
        possible,
        changes,
    };
    vec![
        case(
            "cut-off",
            "start = 'A.#.BC'",
            ["'..#ABC'", "'.A#BC.'"],
            json!([
                ["/goal", [1, 0]],
                ["/goal", [4, 0]],
                ["/goal", [9, 9]],
                ["/piece/label", "B"],
                ["/piece/cell", [1, 0]]
            ]),
        ),
        case(
            "too-few-pieces",
            "start = 'aa.#.ab'",
            ["'a..#aab'", "'.aa#a.b'"],
            json!([["/pieces", 0], ["/goals", 3], ["/label", "b"], ["/label", "z"], ["/cell", [0, 0]]]),
        ),
        case(
            "too-few-goals",
            "start = 'aa.#.b.'",
            [
                "{ a = { any_of = [[2, 0], [4, 0], [5, 0]] }, b = [6, 0] }",
                "{ a = { any_of = [[2, 0], [1, 0], [5, 0]] }, b = [6, 0] }",
            ],
            json!([["/pieces", 3], ["/goals", 0], ["/labels", ["b"]], ["/labels", []], ["/cell", [5, 0]]]),
        ),
        case(
            "no-hole",
            "start = 'ABC#D.'",
            ["'BAC#.D'", "'ABC#.D'"],
            json!([
                ["/piece", {"label": "C", "cell": [2, 0]}],
                ["/piece", {"label": "D", "cell": [4, 0]}],
                ["/piece/label", "C"]
            ]),
        ),
        case(
            "no-passing",
            "start = '###CD/AB.../###EF'",
            ["'###CD/BA.../###EF'", "'###DC/AB.../###EF'"],
            json!([
                ["/holes", 4], ["/front", 0], ["/front", 2], ["/front", 99], ["/sealed", true], ["/near", [[4, 1]]],
                ["/corridor", []], ["/corridor/1", [0, 1]], ["/corridor/3", [4, 1]], ["/pieces/0/label", "C"],
                ["/pieces/0", {"label": "C", "cell": [3, 0]}], ["/pieces/1", {"label": "A", "cell": [0, 1]}]
            ]),
        ),
        case(
            "ring-order",
            "start = 'ABC/.#./.D.'",
            ["'BAC/.#./.D.'", "'DAB/.#./.C.'"],
            json!([
                ["/ring", []], ["/ring", [[0, 0], [1, 0], [2, 0]]], ["/ring/1", [2, 2]], ["/pieces/0/label", "D"],
                ["/pieces", [{"label": "A", "cell": [0, 0]}, {"label": "B", "cell": [1, 0]}]]
            ]),
        ),
        case(
            "parity",
            "start = 'ABC/DE.'",
            ["'BAC/DE.'", "'BCA/DE.'"],
            json!([["/cells", 7], ["/edge", [[0, 0], [1, 1]]], ["/edge/0", [5, 5]], ["/pieces/1/label", "E"]]),
        ),
        case(
            "seven-cells",
            HEXAGON,
            ["{ a = 2, b = 1, c = 3, d = 4, e = 5, f = 6 }", "{ a = 7, b = 1, c = 2, d = 4, e = 5, f = 6 }"],
            json!([
                ["/cells", []],
                ["/cells", ["1", "2", "3", "4", "5", "6"]],
                ["/cells", ["1", "2", "3", "4", "5", "6", "6"]]
            ]),
        ),
    ]
}

impl Case {
    fn with_goal(&self, goal: &str) -> String {
        format!("{}\ngoal = {goal}", self.start)
    }

    /// The solver's answer, which the checker has accepted.
    fn answer(&self) -> Value {
        let answer = solve_checked(&puzzle(&self.with_goal(self.impossible)));
        assert_eq!(answer.reason.kind(), self.kind);
        serde_json::from_str(&json_of(&answer)).unwrap()
    }
}

/// The evidence itself must be refused: the search that the checker falls back on does not count.
#[track_caller]
fn assert_refused(text: &str, answer: &Value) {
    let puzzle = puzzle(text);
    let evidence: Obstacle = serde_json::from_value(answer["reason"].clone()).unwrap();
    assert!(confirm_on(&puzzle.finite().unwrap(), evidence).is_err(), "{text}\n{answer}");
    let read =
        fewest_model::answer::Answer::read(answer.to_string().as_bytes(), &puzzle, &Budget::unlimited()).unwrap();
    assert_eq!(check(&puzzle, &read, &Budget::unlimited()).ruling(), Ruling::False, "{text}\n{answer}");
}

#[test]
fn changed_evidence_is_refused() {
    let mut refused = 0;
    for case in cases() {
        for change in case.changes.as_array().unwrap() {
            let mut answer = case.answer();
            *answer["reason"].pointer_mut(change[0].as_str().unwrap()).unwrap() = change[1].clone();
            assert_refused(&case.with_goal(case.impossible), &answer);
            refused += 1;
        }
    }
    assert_eq!(refused, 42);
}

#[test]
fn evidence_is_refused_for_a_goal_that_can_be_reached() {
    for case in cases() {
        let text = case.with_goal(case.possible);
        assert!(brute_force(&*puzzle(&text).finite().unwrap()).is_some(), "{text}");
        assert_refused(&text, &case.answer());
    }
}

#[test]
fn evidence_is_refused_once_the_board_or_the_rule_lets_pieces_by() {
    let others = [
        ("cut-off", "start = 'A.#.BC'\ngoal = '..#ABC'\nmoves = ['step', { leap = [0, 2] }]"),
        ("no-hole", "start = 'ABC.D.'\ngoal = 'BAC..D'\nmoves = ['step', { leap = [0, 2] }]"),
        ("no-passing", "start = '#.#CD/AB.../###EF'\ngoal = '#.#CD/BA.../###EF'"),
        ("no-passing", "start = '###CD/AB.../###EF'\ngoal = '###CD/BA.../###EF'\nmoves = ['step', 'jump']"),
        ("ring-order", "start = 'ABC/.../.D.'\ngoal = 'BAC/.../.D.'"),
        ("ring-order", "start = 'ABC#/.#../.D.#'\ngoal = 'BAC#/.#../.D.#'"),
        ("parity", "start = 'ABC/DE.'\ngoal = 'BAC/DE.'\nmoves = 'king'"),
        ("parity", "start = 'ABC/D..'\ngoal = 'BAC/D..'"),
        ("parity", "start = 'ABC/DD.'\ngoal = 'BAC/DD.'"),
        ("parity", "start = 'ABC/DE.'\ngoal = { A = [1, 0], B = [0, 0], C = [2, 0], D = '?', E = '?' }"),
    ];
    for (kind, text) in others {
        assert!(brute_force(&*puzzle(text).finite().unwrap()).is_some(), "{text}");
        assert_refused(text, &cases().into_iter().find(|case| case.kind == kind).unwrap().answer());
    }
}
