use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::Status;
use fewest_solve::Solver;
use fewest_testing::{puzzle, solve_checked};

#[test]
fn rooks_too_many_to_search_get_a_verdict_or_a_plan() {
    let rooks =
        |goal: &str| puzzle(&format!("moves = 'rook'\nstart = 'abcde/fghij/klmno/pqrst/uvwx.'\ngoal = '{goal}'"));
    assert_eq!(solve_checked(&rooks("bacde/fghij/klmno/pqrst/uvwx.")).status, Status::Impossible);

    let polls = AtomicU32::new(0);
    let is_over = move || (polls.fetch_add(1, Relaxed) > 20_000).then_some(Stop::Interrupt);
    let budget = Budget::unlimited().stop_when(is_over);
    let answer = Solver::default().solve(&rooks("xwvut/srqpo/nmlkj/ihgfe/dcba."), &budget);
    assert_eq!(answer.status, Status::Feasible);
}
