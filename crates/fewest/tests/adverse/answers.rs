//! However an answer is damaged or misapplied, `check` never verifies a claim that is false.

use fewest::{Answer, Budget, Int, Puzzle, Reader, Ruling, Solver, Status, check};
use serde_json::{Value, json};

use crate::corpus::PUZZLES;
use crate::{about, cases, json_of, mutate, patience, report_on};

struct Solved {
    puzzle: Puzzle,
    /// `None` if no plan exists.
    optimum: Option<Int>,
    json: Value,
    text: Vec<u8>,
}

fn solved() -> Vec<Solved> {
    let budget = Budget::unlimited();
    let solve = |text: &str| {
        let mut source = Reader::default().read(text.as_bytes(), "-", &budget).unwrap();
        let puzzle = source.next_puzzle(&budget).unwrap().unwrap();
        let answer = Solver::default().solve(&puzzle, &budget);
        assert_eq!(answer.cost, answer.lower_bound, "{text}");
        assert_eq!(report_on(&puzzle, &answer, &budget).ruling(), Ruling::Verified, "{text}");
        let json = serde_json::from_slice(&json_of(&answer)).unwrap();
        let mut text = Vec::new();
        answer.write_text(&puzzle, None, &mut text).unwrap();
        Solved { puzzle, optimum: answer.cost, json, text }
    };
    PUZZLES.map(solve).into()
}

/// Says whether the input was an answer.
fn is_ruled_truly(Solved { puzzle, optimum, .. }: &Solved, input: &[u8]) -> bool {
    let Ok(answer) = Answer::read(input, puzzle, &Budget::unlimited()) else { return false };
    let report = check(puzzle, &answer, &patience(1));
    let [plan, bound, impossible] = [&report.plan, &report.bound, &report.impossible]
        .map(|claim| claim.as_ref().is_some_and(|claim| claim.ruling == Ruling::Verified));
    let is_reached = |cost: &Int| optimum.as_ref().is_some_and(|optimum| optimum <= cost);
    let is_bound = |cost: &Int| optimum.as_ref().is_none_or(|optimum| cost <= optimum);
    assert!(!plan || (optimum.is_some() && answer.cost.as_ref().is_none_or(is_reached)), "{report}");
    assert!(!bound || answer.lower_bound.as_ref().is_none_or(is_bound), "{report}");
    assert!(!impossible || optimum.is_none(), "{report}");
    if report.ruling() == Ruling::Verified && answer.status == Status::Optimal && answer.cost.is_some() {
        assert_eq!(&answer.cost, optimum, "{report}");
    }
    true
}

#[test]
fn damaged_bytes() {
    let all = solved();
    cases(3000, 600, |rng| {
        let [case, other] = [0; 2].map(|_| rng.choice(&all).unwrap());
        let input = match rng.bool() {
            true => mutate::bytes(&case.text, &other.text, rng),
            false => mutate::bytes(case.json.to_string().as_bytes(), other.json.to_string().as_bytes(), rng),
        };
        about(&input, || is_ruled_truly(case, &input))
    });
}

#[test]
fn a_false_claim_with_forged_or_borrowed_evidence() {
    let all = solved();
    cases(3000, 2700, |rng| {
        let [case, other] = [0; 2].map(|_| rng.choice(&all).unwrap());
        let mut reason = if rng.bool() { case } else { other }.json["reason"].clone();
        for _ in 0..rng.u8(..4) {
            mutate::value(&mut reason, &rng.choice([case, other]).unwrap().json["reason"], rng);
        }
        let lie = match &case.optimum {
            Some(optimum) if rng.u8(..3) > 0 => {
                let bound = optimum.to_i64().unwrap() + rng.i64(1..=2);
                json!({ "status": "unknown", "lower_bound": bound, "reason": reason })
            }
            _ => json!({ "status": "impossible", "reason": reason }),
        };
        let input = lie.to_string().into_bytes();
        about(&input, || is_ruled_truly(case, &input))
    });
}

#[test]
fn a_changed_value() {
    let all = solved();
    cases(4000, 1200, |rng| {
        let [case, other] = [0; 2].map(|_| rng.choice(&all).unwrap());
        let mut answer = case.json.clone();
        mutate::value(&mut answer, &other.json, rng);
        let input = answer.to_string().into_bytes();
        about(&input, || is_ruled_truly(case, &input))
    });
}
