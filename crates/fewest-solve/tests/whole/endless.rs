//! The line and the plane, where the plain search is the last resort.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_check::Ruling;
use fewest_model::answer::Status;
use fewest_model::puzzle::{Board, Cell, Setup};
use fewest_solve::Solver;
use fewest_testing::{check_text, json_of, puzzle, random_rule};

#[test]
fn answers_on_endless_boards_are_never_refuted() {
    let mut rng = Rng::with_seed(5);
    let mut settled = 0;
    for _ in 0..150 {
        let on_line = rng.bool();
        let mut setup = Setup::new(if on_line { Board::line() } else { Board::plane() });
        let mut cells: Vec<Cell> = (0..9).map(|at| if on_line { at.into() } else { (at % 3, at / 3).into() }).collect();
        rng.shuffle(&mut cells);
        setup.rule(random_rule(&mut rng)).piece("a", cells[0].clone(), cells[1].clone()).piece(
            "b",
            cells[1].clone(),
            cells[2].clone(),
        );
        let puzzle = setup.build().unwrap();
        let answer = Solver::default().solve(&puzzle, &Budget::unlimited().memory_limit(1 << 19));
        let report = fewest_check::check(&puzzle, &answer, &Budget::unlimited().memory_limit(1 << 21));
        assert_ne!(report.ruling(), Ruling::False, "{report}\n{puzzle:?}");
        settled += usize::from(answer.cost == answer.lower_bound);
    }
    assert!(settled > 0, "no answer was settled");
}

#[test]
fn a_search_that_leaves_rides_out_proves_no_bound() {
    // Only a search of every ride could show that three moves do not do.
    let rooks = puzzle(
        "board = 'plane'\nmoves = { ride = [1, 2] }\nstart = { a = [0, 0], b = [1, 2] }\ngoal = { a = [1, 2], b = [0, 0] }",
    );
    let answer = Solver::default().solve(&rooks, &Budget::unlimited().memory_limit(1 << 24));
    assert_eq!(
        (answer.status, &answer.cost, &answer.lower_bound),
        (Status::Feasible, &Some(4.into()), &Some(3.into()))
    );
    assert_eq!(check_text(&rooks, &json_of(&answer)).ruling(), Ruling::Verified);
}

#[test]
fn a_search_whose_layers_stay_thin_still_sees_its_limits() {
    let far = puzzle(
        "board = 'line'\nmoves = [{ leap = [0, 3] }, { leap = [0, 7] }]\nstart = { a = 0 }\ngoal = { a = 1000000000000000 }",
    );
    let budget = Budget::unlimited().memory_limit(1 << 24).stop_when(|| Some(Stop::Interrupt));
    assert_eq!(Solver::default().solve(&far, &budget).stopped, Some(Stop::Interrupt));
    assert_eq!(Solver::default().explore(&far, &budget).unwrap().stopped, Some(Stop::Interrupt));
}

#[test]
fn moves_that_an_attack_forbids_count_as_work() {
    let mut setup = Setup::new(Board::plane());
    setup.no_attack(true);
    // The first pieces have room, but the last two stand side by side, so none of their moves is legal.
    for x in (0..100).map(|piece| 10 * piece).chain([991]) {
        setup.piece(&x.to_string(), (x, 0), (x, 9));
    }
    let budget = Budget::unlimited().stop_when(|| Some(Stop::Interrupt));
    let map = Solver::default().explore(&setup.build().unwrap(), &budget).unwrap();
    assert_eq!((map.stopped, map.layers), (Some(Stop::Interrupt), vec![1]));
}
