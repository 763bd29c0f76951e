//! Whatever an answer claims gets a ruling, and nothing else does harm.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::Answer;
use fewest_testing::{brute_force, check_text, puzzle, random_puzzle};

const WALK: &str = r#"{"start": "A..", "goal": "..A"}"#;
const STUCK: &str = r#"{"start": "AB.", "goal": "BA."}"#;

#[test]
fn each_claim_gets_its_ruling() {
    use Ruling::{False, Verified};
    let king = r#"{"start": "A./..", "goal": ".A/..", "moves": "king"}"#;
    let shared = r#"{"start": "oo../....", "goal": "..o./...o"}"#;
    for (text, answer, ruling) in [
        (WALK, r#"{"status": "feasible", "cost": 3}"#, False),
        (WALK, r#"{"status": "feasible", "cost": 1}"#, False),
        (WALK, r#"{"status": "feasible", "cost": 1000000000000000000000001}"#, False),
        (WALK, r#"{"status": "feasible", "cost": 1000000000000000000000000}"#, Verified),
        (WALK, r#"{"status": "optimal", "cost": 2.0, "lower_bound": 2e0, "format": 1.0, "stopped": false}"#, Verified),
        (
            WALK,
            r#"{"plan": [{"from": [0.0, 0], "to": [1, 0], "t": 1}, {"from": "b1", "to": [2.0, 0.0]}], "costs": [1, 1]}"#,
            Verified,
        ),
        (WALK, r#"{"status": "unknown", "reason": {"kind": "mine", "plan_exists": true}}"#, Verified),
        (WALK, r#"{"status": "unknown", "lower_bound": 2, "reason": {"kind": "flood", "distance": 2.0}}"#, Verified),
        (WALK, r#"{"status": "unknown", "lower_bound": 2, "reason": {"kind": "flood", "distance": null}}"#, Verified),
        (WALK, r#"{"status": "unknown", "lower_bound": 2, "reason": {"kind": "flood", "distance": -2}}"#, False),
        (WALK, r#"{"status": "unknown", "lower_bound": 2, "reason": {"kind": "flood", "distance": 7}}"#, False),
        (WALK, r#"{"status": "impossible", "reason": {"kind": "exhausted"}}"#, False),
        (WALK, "Feasible: 2 moves; every plan takes at least 1,000 moves\na1-b1 b1-c1", False),
        (WALK, "Feasible: 5 moves", False),
        (WALK, "Unknown: at least 2 moves (the time limit came)", Verified),
        (king, "Feasible: 2 moves", Verified),
        (
            shared,
            r#"{"status": "unknown", "lower_bound": 5, "reason": {"kind": "distances", "distances": 5}}"#,
            Verified,
        ),
        (
            STUCK,
            r#"{"status": "unknown", "lower_bound": 2, "reason": {"kind": "misplaced", "pieces": 2, "plan_exists": true}}"#,
            False,
        ),
        (STUCK, r#"{"status": "unknown", "plan_exists": true}"#, False),
        (STUCK, r#"{"status": "impossible", "reason": {"kind": "exhausted", "text": "BFS ran out"}}"#, Verified),
        (STUCK, r#"{"status": "impossible", "stats": {"nodes": 3}, "method": {"name": "BFS"}, "host": "a"}"#, Verified),
    ] {
        let report = check_text(&puzzle(text), answer);
        assert_eq!(report.ruling(), ruling, "{answer}\n{report}");
        assert!(report.plan.or(report.bound).or(report.impossible).is_some(), "{answer}");
    }
}

#[test]
fn what_might_be_a_claim_and_cannot_be_read_is_refused() {
    for answer in [
        "Feasible: 2 moves, the fewest possible",
        "Feasible: 2 moves; at least three moves",
        "Feasible: 2 moves; at least 1.000,5 moves",
        "Feasible: 2 moves; at least 1 run",
        "Unknown: the bound is 7",
        "Optimal: 2 moves, of 3",
        "Optimal (or 5): 2 moves",
        r#"{"status": "unknown", "lowerbound": 9}"#,
        r#"{"status": "feasible", "cost": 2.5}"#,
        r#"{"status": "unknown", "reason": {"plan_exists": "yes"}}"#,
    ] {
        assert!(Answer::read(answer.as_bytes(), &puzzle(WALK), &Budget::unlimited()).is_err(), "{answer}");
    }
}

#[test]
fn a_cost_without_a_plan_is_verified_exactly_where_a_walk_of_that_cost_ends_on_the_goal() {
    use fewest_model::plain::{Position, World};
    fn has_walk<W: World>(world: &W, position: &mut Position<W::Cell>, left: u64) -> bool {
        let mut found = left == 0 && position.misplaced(world) == 0;
        for piece in (0..world.pieces().len()).filter(|_| left > 0) {
            let visit = |next: &Position<W::Cell>, _: &W::Cell, _| {
                found = found || has_walk(world, &mut next.clone(), left - 1);
                Ok::<(), fewest_base::budget::Stop>(())
            };
            position.for_each_move(world, piece, &Budget::unlimited(), visit).unwrap();
        }
        found
    }
    let (mut rng, mut above) = (Rng::with_seed(11), [0; 2]);
    for _ in 0..1500 {
        let puzzle = random_puzzle(&mut rng);
        let (finite, cost) = (puzzle.finite().unwrap(), rng.u64(1..=3));
        if puzzle.count() == fewest_model::puzzle::Count::Moves {
            let exists = has_walk(&*finite, &mut Position::start(&*finite), cost);
            let report = check_text(&puzzle, &format!(r#"{{"status": "feasible", "cost": {cost}}}"#));
            assert_eq!(
                report.plan.unwrap().ruling,
                if exists { Ruling::Verified } else { Ruling::False },
                "{puzzle:?}"
            );
            above[usize::from(exists)] += usize::from(brute_force(&*finite).is_some_and(|least| least < cost));
        }
    }
    assert!(above[0] > 30 && above[1] > 30, "{above:?}");
}
