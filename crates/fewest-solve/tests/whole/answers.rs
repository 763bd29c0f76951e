//! The checker accepts the solver's answers, and refuses them once they are changed.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::{Claim, Report, Ruling};
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::Options;
use fewest_solve::Solver;
use fewest_testing::{brute_force, check_text, json_of, optimum, puzzle, random_mix, solve_checked};
use serde_json::{Value, json};

const POCKET: &str = "start = '#.#/A.B'\ngoal = '#.#/B.A'";
const CHECKERS: &str =
    "board = 'line'\nmoves = 'mirror'\nstart = { o = [0, 1, 1000001] }\ngoal = { o = [999998, 999999, 1000001] }";

fn answer(puzzle: &Puzzle) -> Value {
    serde_json::from_str(&json_of(&solve_checked(puzzle))).unwrap()
}

fn rulings(report: &Report) -> [Option<Ruling>; 3] {
    [&report.plan, &report.bound, &report.impossible].map(|claim| claim.as_ref().map(|claim| claim.ruling))
}

#[track_caller]
fn assert_false(claim: Option<Claim>, detail: &str) {
    let claim = claim.expect("the claim is made");
    assert!(claim.ruling == Ruling::False && claim.detail.contains(detail), "{claim:?}");
}

fn tampered(text: &str, change: impl FnOnce(&mut Value)) -> Report {
    let puzzle = puzzle(text);
    let mut answer = answer(&puzzle);
    change(&mut answer);
    check_text(&puzzle, &answer.to_string())
}

fn moves(answer: &mut Value) -> &mut Vec<Value> {
    answer["plan"].as_array_mut().unwrap()
}

#[test]
fn a_wrong_plan_is_refused_with_its_fault() {
    assert_false(tampered(POCKET, |answer| _ = moves(answer).pop()).plan, "ends short of the goal");
    assert_false(tampered(POCKET, |answer| answer["cost"] = 5.into()).plan, "the answer says 5 moves");
    assert_false(tampered(POCKET, |answer| answer["count"] = "runs".into()).plan, "counts runs");
    assert_false(tampered(POCKET, |answer| moves(answer).swap(0, 1)).plan, "move 1: no piece stands on");
    assert_false(tampered(POCKET, |answer| answer["plan"][0]["piece"] = "Z".into()).plan, "no piece `Z`");
    let pocket = puzzle(POCKET);
    assert_false(check_text(&pocket, "a1-b2").plan, "the rule of `A` does not take it");
    assert_false(check_text(&pocket, "a1-a2").plan, "is a wall");
    assert_false(check_text(&pocket, "a1-b1 b1-c1").plan, "is not empty");
    assert_false(check_text(&pocket, "B a1-b1").plan, "`A` stands on [0, 1], not `B`");
    assert_false(check_text(&pocket, "a1-z9").plan, "off the 3x2 board");
    assert_false(
        check_text(&puzzle(&format!("{POCKET}\nalternate = ['B', 'A']")), "a1-b1").plan,
        "not the turn of `A`",
    );
    assert_false(check_text(&puzzle(&format!("{POCKET}\nno_attack = true")), "a1-b1").plan, "attacks");
}

#[test]
fn a_padded_plan_is_legal_but_not_optimal() {
    let pad = |answer: &mut Value| {
        let first = answer["plan"][0].clone();
        let back = json!({ "piece": first["piece"], "from": first["to"], "to": first["from"] });
        moves(answer).splice(0..0, [first, back]);
        let cost = answer["cost"].as_u64().unwrap() + 2;
        answer["cost"] = cost.into();
        answer["lower_bound"] = cost.into();
    };
    let knight = "board = '1000000x1000000'\nmoves = 'knight'\nstart = { N = [0, 0] }\ngoal = { N = [12, 5] }";
    for text in [POCKET, knight] {
        assert_eq!(rulings(&tampered(text, pad)), [Some(Ruling::Verified), Some(Ruling::False), None]);
        let without_reason = tampered(text, |answer| {
            pad(answer);
            answer["reason"] = Value::Null;
        });
        assert_false(without_reason.bound, "a search finds a plan");
    }
}

#[test]
fn a_repeat_is_refused_if_its_count_changed_or_it_runs_through_a_piece() {
    for change in [-1, 1] {
        let report = tampered(CHECKERS, |answer| {
            answer["plan"][0]["repeat"] = (answer["plan"][0]["repeat"].as_i64().unwrap() + change).into()
        });
        assert_eq!(report.plan.unwrap().ruling, Ruling::False);
    }
    let walk =
        r#"{"plan": [{"repeat": 1000000000000000000000, "shift": 1, "plan": [{"piece": "A", "from": 0, "to": 1}]}]}"#;
    let on_line = |other: &str| {
        puzzle(&format!(
            "board = 'line'\nstart = {{ A = 0, B = {other} }}\ngoal = {{ A = '1000000000000000000000', B = '?' }}"
        ))
    };
    assert_eq!(rulings(&check_text(&on_line("-5"), walk)), [Some(Ruling::Verified), None, None]);
    assert_false(check_text(&on_line("777000000000"), walk).plan, "round 777000000000: 777000000000 is not empty");
    assert_false(
        check_text(&on_line("-5"), &walk.replace(r#""shift": 1"#, r#""shift": 2"#)).plan,
        "displaced by the shift",
    );
    assert_false(check_text(&puzzle(POCKET), &walk.replace(": 1,", ": [1, 0],")).plan, "a repeat needs");
}

#[test]
fn a_true_proof_of_another_puzzle_is_refused() {
    let line = |start: &str, goal: &str| {
        format!("board = 'line'\nmoves = 'mirror'\nstart = {{ o = {start} }}\ngoal = {{ o = {goal} }}")
    };
    let bishop =
        |goal: &str| format!("board = '900x900'\nmoves = 'bishop'\nstart = {{ B = 'a1' }}\ngoal = {{ B = '{goal}' }}");
    let camel = |x: i32| {
        format!("board = 'plane'\nmoves = {{ leap = [1, 3] }}\nstart = {{ C = [0, 0] }}\ngoal = {{ C = [{x}, 0] }}")
    };
    let pairs = [
        (line("[0, 1, 2]", "[1, 2, 4]"), line("[1, 2, 3]", "[0, 3, 5]")),
        (line("[0, 1, 2]", "[1, 2, 4]"), line("[0, 2, 4]", "[1, 2, 4]")),
        (bishop("a2"), bishop("a3")),
        (camel(1), camel(2)),
        ("start = 'A#.'\ngoal = '.#A'".to_owned(), "start = 'A..'\ngoal = '..A'".to_owned()),
        ("start = 'A.B'\ngoal = 'B.A'".to_owned(), POCKET.to_owned()),
    ];
    for (impossible, other) in pairs {
        let report = check_text(&puzzle(&other), &answer(&puzzle(&impossible)).to_string());
        assert_eq!(rulings(&report), [None, None, Some(Ruling::False)], "{other}");
    }
}

#[test]
fn a_cost_without_its_plan_is_still_a_claim() {
    for text in [POCKET, CHECKERS] {
        let puzzle = puzzle(text);
        let mut answer =
            Solver::new(Options { plan: false, ..Options::default() }).solve(&puzzle, &Budget::unlimited());
        assert_eq!(
            rulings(&check_text(&puzzle, &json_of(&answer))),
            [Some(Ruling::Verified), Some(Ruling::Verified), None]
        );
        answer.cost = Some(3.into());
        answer.lower_bound = Some(3.into());
        assert_false(check_text(&puzzle, &json_of(&answer)).plan, "there is no plan of 3 moves");
    }
}

#[test]
fn a_claim_too_large_to_search_is_left_unchecked() {
    let endless = puzzle(
        "board = 'line'\nmoves = 'mirror'\nstart = { o = [0, 1, 2, 3] }\ngoal = { o = [0, 1, 1000000, 1000001] }",
    );
    let budget = Budget::unlimited().memory_limit(1 << 20);
    let claim = fewest_model::answer::Answer::read(&br#"{"status": "impossible"}"#[..], &endless, &budget).unwrap();
    assert_eq!(rulings(&fewest_check::check(&endless, &claim, &budget)), [None, None, Some(Ruling::NotChecked)]);
}

#[test]
fn typed_moves_are_read_in_many_spellings() {
    let pocket = puzzle(POCKET);
    for typed in [
        "a1-b1 b1-b2 c1-b1 b1-a1 b2-b1 b1-c1",
        "A1-B1-B2, C1-B1-A1; B2-B1-C1\r\n",
        "1. Aa1-b1 2. Ab1-b2\n3) B c1 -> b1 -> a1\n# back\nA: b2→b1 b1 to c1",
        "[0, 1] -> [1, 1] (1,1)-(1,0) c1 - b1 b1–a1 b2-b1-c1",
    ] {
        assert_eq!(rulings(&check_text(&pocket, typed)), [Some(Ruling::Verified), None, None], "{typed}");
    }
    let line = puzzle("board = 'line'\nstart = { A = 1 }\ngoal = { A = -2 }");
    assert_eq!(check_text(&line, "1-0 0--1 -1 -> -2").ruling(), Ruling::Verified);
    let docks = puzzle(
        "board = { edges = [['dock-1', 'hall'], ['hall', 'dock-2']] }\nstart = { A = 'dock-1' }\ngoal = { A = 'dock-2' }",
    );
    assert_eq!(check_text(&docks, "dock-1-hall hall-dock-2").ruling(), Ruling::Verified);
    for junk in ["a1", "a1-b1 b1", "hello world", "a1-b1 -> ", "", "repeat 3 times, shifting by 1:"] {
        assert!(fewest_model::answer::Answer::read(junk.as_bytes(), &pocket, &Budget::unlimited()).is_err(), "{junk}");
    }
}

fn text_of(puzzle: &Puzzle, answer: &fewest_model::answer::Answer) -> String {
    let mut text = Vec::new();
    answer.write_text(puzzle, Some("x.toml"), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn text_answers_read_back_whatever_their_names() {
    let odd = r#"{"title": "a\nb\u001b[2J", "board": {"edges": [["to", "a b"], ["a b", "\"q\" -> \u001b"], ["1.", "to"]]},
        "start": {"end": "to", "Reason: 1": "1."}, "goal": {"end": "\"q\" -> \u001b", "Reason: 1": "to"}}"#;
    let bishop = "board = '99999999999999999999x3'\nmoves = 'bishop'\nstart = { B = [0, 0] }\ngoal = { B = ['99999999999999999998', 2] }";
    for text in [odd, bishop, CHECKERS, "start = 'A'\ngoal = 'A'"] {
        let puzzle = puzzle(text);
        let text = text_of(&puzzle, &solve_checked(&puzzle));
        assert!(!text.contains('\u{1b}'));
        assert_eq!(
            rulings(&check_text(&puzzle, &text)),
            [Some(Ruling::Verified), Some(Ruling::Verified), None],
            "{text}"
        );
    }
}

#[test]
fn small_puzzles_are_always_settled_and_no_false_claim_passes() {
    let mut rng = Rng::with_seed(8);
    let mut solved = 0;
    let mut impossible = 0;
    let mut other = Value::Null;
    for _ in 0..1000 {
        let puzzle = random_mix(&mut rng);
        let answer = solve_checked(&puzzle);
        let expected = brute_force(&*puzzle.finite().unwrap());
        assert_eq!(optimum(&answer), expected, "{puzzle:?}");
        assert_eq!(check_text(&puzzle, &text_of(&puzzle, &answer)).ruling(), Ruling::Verified, "{puzzle:?}");
        let true_reason = serde_json::to_value(&answer.reason).unwrap();
        if let Some(cost) = expected {
            for reason in [&true_reason, &other, &Value::Null] {
                for claim in [
                    json!({ "status": "impossible", "reason": reason }),
                    json!({ "status": "unknown", "lower_bound": cost + 1, "reason": reason }),
                ] {
                    assert_eq!(check_text(&puzzle, &claim.to_string()).ruling(), Ruling::False, "{claim}\n{puzzle:?}");
                }
            }
        }
        other = true_reason;
        solved += usize::from(expected.is_some());
        impossible += usize::from(expected.is_none());
    }
    assert!(solved > 0 && impossible > 0 && solved + impossible == 1000, "{solved} solved, {impossible} impossible");
}

#[test]
fn an_answer_that_is_read_back_still_says_that_a_plan_exists() {
    let puzzle = puzzle("start = 'A.'\ngoal = '.A'");
    let budget = fewest_base::budget::Budget::unlimited();
    let json = r#"{"status": "unknown", "reason": {"kind": "misplaced", "pieces": 1, "plan_exists": true}}"#;
    let once = fewest_model::answer::Answer::read(json.as_bytes(), &puzzle, &budget).unwrap();
    let twice = fewest_model::answer::Answer::read(json_of(&once).as_bytes(), &puzzle, &budget).unwrap();
    assert!(twice.reason.to_string().starts_with("A plan exists"));
}
