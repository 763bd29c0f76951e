use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::Status;
use fewest_solve::Solver;
use fewest_testing::{puzzle, solve_checked};

#[test]
fn rooks_too_many_to_search_get_a_verdict_or_a_plan() {
    let rooks =
        |goal: &str| puzzle(&format!("moves = 'rook'\nstart = 'abcde/fghij/klmno/pqrst/uvwx.'\ngoal = '{goal}'"));
    assert_eq!(solve_checked(&rooks("bacde/fghij/klmno/pqrst/uvwx.")).status, Status::Impossible);

    // The search is interrupted at its first plan, or else after many looks at the limits.
    let polls_left = Arc::new(AtomicI32::new(20_000));
    let on_plan = polls_left.clone();
    let budget = Budget::unlimited()
        .on_progress(move |progress| {
            if progress.cost.is_some() {
                on_plan.store(0, Relaxed);
            }
        })
        .stop_when(move || (polls_left.fetch_sub(1, Relaxed) <= 0).then_some(Stop::Interrupt));
    let answer = Solver::default().solve(&rooks("xwvut/srqpo/nmlkj/ihgfe/dcba."), &budget);
    assert_eq!(answer.status, Status::Feasible);
}
