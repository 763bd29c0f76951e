//! Each search of this state space against brute force.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::Status;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::{Entry, Options};
use fewest_solve::Solver;
use fewest_testing::{brute_force, by_method, encloses, optimum, puzzle, random_cars, random_toy, solve_checked};

use super::{BEAM, DECOUPLED, SLIDING};

/// The numbers of puzzles that the method took, that it settled, and that it gave a plan for.
fn tally(entry: &Entry, random: fn(&mut Rng) -> Puzzle, cases: u64) -> [usize; 3] {
    let mut tally = [0; 3];
    for seed in 0..cases {
        let puzzle = random(&mut Rng::with_seed(seed));
        let best = brute_force(&*puzzle.finite().unwrap());
        let options = Options { threads: 1 + seed as usize % 3, seed, ..Options::default() };
        let Some(answer) = (best != Some(0)).then(|| by_method(entry, &puzzle, &options)).flatten() else { continue };
        assert!(encloses(&answer, best) && answer.reason.kind() != "fault", "{}: {puzzle:?}", answer.headline());
        let facts = [true, matches!(answer.status, Status::Optimal | Status::Impossible), answer.plan.is_some()];
        tally.iter_mut().zip(facts).for_each(|(count, holds)| *count += usize::from(holds));
    }
    tally
}

#[test]
fn breadth_first_search_settles_every_toy() {
    let [taken, settled, planned] = tally(&SLIDING, random_toy, 4000);
    assert!(taken == settled && planned > 500 && settled > planned + 300, "{taken} {settled} {planned}");
}

#[test]
fn decoupled_search_settles_cars() {
    let [_, settled, planned] = tally(&DECOUPLED, random_cars, 2000);
    assert!(planned > 200 && settled > planned + 200, "{settled} {planned}");
    assert!(tally(&DECOUPLED, random_toy, 3000)[1] > 30);
}

#[test]
fn a_beam_finds_a_plan_wherever_there_is_one() {
    assert_eq!(tally(&BEAM, random_toy, 1500)[2], tally(&SLIDING, random_toy, 1500)[2]);
}

#[test]
fn klotski_has_its_published_figures_in_steps_slides_and_runs() {
    let klotski = |keys: &str| {
        puzzle(&format!("blocks = true\nstart = 'aAAb/aAAb/cdde/cfge/h..i'\ngoal = '????/????/????/?AA?/?AA?'\n{keys}"))
    };
    for (keys, cost) in [("", 116), ("moves = 'rook'", 90), ("count = 'runs'", 81)] {
        assert_eq!(optimum(&solve_checked(&klotski(keys))), Some(cost));
        let map = Solver::default().explore(&klotski(keys), &Budget::unlimited()).unwrap();
        assert_eq!((map.reachable(), map.goal_distance), (Some(25_955), Some(cost)));
    }
}

#[test]
fn threads_and_both_ends_agree_on_a_wide_search() {
    let wide = puzzle(
        "blocks = true\nstart = 'aabc./ddef./g..hh/g..ij'\ngoal = '.cbaa/.fedd/hh..g/ji..g'\nalike = [['b', 'c', 'e', 'f', 'i', 'j']]",
    );
    let cost = |threads| optimum(&by_method(&SLIDING, &wide, &Options { threads, ..Options::default() }).unwrap());
    assert_eq!([cost(1), cost(3)], [optimum(&solve_checked(&wide)); 2]);
}
