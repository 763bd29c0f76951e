//! Work that grows with a block's area, or with a list of goals, looks at the budget.

use fewest::{Budget, Puzzle, Ruling, Stop, check};
use fewest_model::plain::{self, Outcome};
use fewest_testing::{puzzle, solve_checked};
use serde_json::json;

fn spent() -> Budget {
    Budget::unlimited().stop_when(|| Some(Stop::Time))
}

/// A block of 40 by 40 cells goes five cells to the right. Those are too few moves to be noticed by their number.
fn large_block(rule: &str) -> Puzzle {
    let diagram = |row: String| vec![row; 40].join("/");
    let start = diagram("a".repeat(40) + ".....");
    let goal = diagram(".....".to_owned() + &"a".repeat(40));
    puzzle(&json!({ "blocks": true, "moves": rule, "start": start, "goal": goal }).to_string())
}

#[test]
fn the_plain_search_of_a_large_block_can_be_stopped() {
    for rule in ["step", "rook", "glide"] {
        let outcome = plain::shortest(&*large_block(rule).finite().unwrap(), u64::MAX, &spent());
        assert!(matches!(outcome, Outcome::Unfinished { stop: Some(Stop::Time), .. }), "{rule}");
    }
}

#[test]
fn the_replay_of_a_large_block_can_be_stopped() {
    let block = large_block("step");
    assert_eq!(check(&block, &solve_checked(&block), &spent()).plan.unwrap().ruling, Ruling::NotChecked);
}

#[test]
fn writing_many_goals_can_be_stopped() {
    let pattern = puzzle("board = '100x100' \n start.a = [0, 0] \n goal = 'a.' \n anywhere = true");
    assert_eq!(pattern.choices(), 9900);
    assert_eq!(pattern.to_json_within(&spent()).unwrap_err().stopped(), Some(Stop::Time));
    assert!(pattern.to_json_within(&Budget::unlimited()).is_ok());
}
