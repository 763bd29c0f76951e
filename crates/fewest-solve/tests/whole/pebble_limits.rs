//! Whenever a limit comes on a crowded board, what is known is still true.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::answer::{Answer, Status};
use fewest_model::plain;
use fewest_model::puzzle::{Board, Finite, Layout, Puzzle, Setup};
use fewest_solve::Solver;

/// Steppers that are shuffled by random moves of a hole, and whose goals are the square's first cells.
fn shuffled_square(rng: &mut Rng, side: usize, pieces: usize) -> Arc<Finite> {
    let mut piece_on: Vec<usize> = (0..side * side).collect();
    let mut hole = pieces;
    for _ in 0..side.pow(4) / 2 {
        let (x, y) = (hole % side, hole / side);
        let (x, y) = rng.choice([(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)]).unwrap();
        if x < side && y < side {
            piece_on.swap(hole, y * side + x);
            hole = y * side + x;
        }
    }
    let mut setup = Setup::new(Board::rectangle(side, side).unwrap());
    for (start, goal) in piece_on.into_iter().enumerate().filter(|&(_, piece)| piece < pieces) {
        setup.piece(&goal.to_string(), (start % side, start / side), (goal % side, goal / side));
    }
    setup.build().unwrap().finite().unwrap()
}

fn sum_of_distances(puzzle: &Finite) -> u64 {
    let grid = puzzle.board.grid().unwrap();
    let distance = |start: u32, goal: u32| {
        let (x, y) = grid.coordinates(start);
        let (goal_x, goal_y) = grid.coordinates(goal);
        u64::from(x.abs_diff(goal_x) + y.abs_diff(goal_y))
    };
    puzzle.pieces.iter().map(|piece| distance(piece.start, *piece.goal.fixed().unwrap())).sum()
}

fn solve(puzzle: &Arc<Finite>, budget: &Budget) -> Answer {
    let answer = Solver::default().solve(&Puzzle(Layout::Finite(puzzle.clone())), budget);
    assert_ne!(answer.status, Status::Impossible);
    let replayed = answer.plan.as_ref().map(|plan| plain::replay(&**puzzle, &plan.steps_on(puzzle).unwrap()).unwrap());
    assert_eq!(replayed.map(Int::from), answer.cost);
    answer
}

fn interrupted_after(checks: usize) -> Budget {
    let seen = AtomicUsize::new(0);
    Budget::unlimited().stop_when(move || (seen.fetch_add(1, Relaxed) >= checks).then_some(Stop::Interrupt))
}

#[test]
fn a_plan_too_large_for_the_memory_limit_is_said_to_exist() {
    let puzzle = shuffled_square(&mut Rng::with_seed(7), 50, 2499);
    let budget = Budget::unlimited().memory_limit(2 << 20);
    let answer = Solver::default().solve(&Puzzle(Layout::Finite(puzzle)), &budget);
    assert_eq!((answer.status, answer.stopped), (Status::Unknown, Some(Stop::Memory)));
    assert!(answer.reason.to_string().starts_with("A plan exists"), "{}", answer.reason);
    assert_eq!(budget.memory_left(), 2 << 20);
}

#[test]
fn an_interrupt_in_any_phase_leaves_the_incumbent_plan_so_far() {
    let puzzle = shuffled_square(&mut Rng::with_seed(9), 9, 80);
    let ends = [0, 2, 5, 30, 100, 300, 1000, 3000].map(|checks| solve(&puzzle, &interrupted_after(checks)));
    assert!(ends.iter().all(|answer| answer.stopped == Some(Stop::Interrupt)));
    let costs: Vec<&Int> = ends.iter().filter_map(|answer| answer.cost.as_ref()).collect();
    assert!(ends[0].cost.is_none() && costs.len() > 1, "{costs:?}");
    assert!(costs.is_sorted_by(|earlier, later| earlier >= later) && costs[costs.len() - 1] < costs[0], "{costs:?}");
    assert!(ends[ends.len() - 1].lower_bound >= Some(sum_of_distances(&puzzle).into()));
}

#[test]
fn any_memory_limit_leaves_a_true_answer() {
    let puzzle = shuffled_square(&mut Rng::with_seed(10), 9, 79);
    let has_plan = [1, 16, 32, 64, 128, 256, 1024].map(|kibibytes| {
        let budget = interrupted_after(500).memory_limit(kibibytes << 10);
        let answer = solve(&puzzle, &budget);
        assert_eq!(budget.memory_left(), kibibytes << 10);
        answer.plan.is_some()
    });
    assert!(has_plan.is_sorted() && !has_plan[0] && has_plan[6], "{has_plan:?}");
}
