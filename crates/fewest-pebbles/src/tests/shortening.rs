//! The shortener's plans are legal, and short.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::plain;
use fewest_model::puzzle::Finite;
use fewest_portfolio::{Incumbent, Method};
use fewest_testing::{brute_force, random_puzzle};

use super::boards::*;
use super::planning::{far_goal, shuffled_square, sum_of_distances};
use crate::construct::plan;
use crate::improve::Shortener;

/// The cost of the planner's plan, and its cost after so many rounds. Each round's plan is replayed.
fn shortened(puzzle: &Finite, rounds: usize) -> Option<(u64, u64)> {
    let (pebbles, budget, mut incumbent) = (puzzle.pebbles()?, Budget::unlimited(), Incumbent::new(puzzle));
    incumbent.offer_plan("verdict", puzzle, plan(&pebbles, &budget).unwrap()?);
    let (first, mut shortener) = (incumbent.cost()?, Shortener::new(&pebbles, 0));
    for _ in 0..rounds {
        shortener.advance(0, &budget, &mut incumbent).unwrap();
        assert_eq!(plain::replay(puzzle, incumbent.steps()?), Ok(incumbent.cost()?), "{puzzle:?}");
    }
    assert_eq!(budget.memory_left(), usize::MAX);
    Some((first, incumbent.cost()?))
}

#[test]
fn plans_stay_legal_on_sparse_graphs_with_any_goals() {
    let shorten_one = |seed: u64| {
        let rng = &mut Rng::with_seed(seed);
        let (len, cycles) = (rng.u32(6..=24), rng.choice([0, 1, 2, 4, 12]).unwrap());
        let (edges, holes) = (sparse_graph(rng, len, cycles), rng.choice([1, 1, 2, 3, 5]).unwrap());
        let start = random_position(rng, len, len - holes);
        let goal = far_goal(rng, &edges, &start);
        match seed % 3 {
            0 => shortened(&loose_puzzle(rng, &edges, &start, &goal, true), 2),
            _ => shortened(&fixed_puzzle(&edges, &start, &goal), 2),
        }
    };
    let costs: Vec<_> = (0..300).filter_map(shorten_one).collect();
    let shorter = costs.iter().filter(|(first, last)| last < first).count();
    assert!(costs.len() >= 295 && shorter > 100, "{shorter} of {}", costs.len());
}

#[test]
fn plans_on_small_boards_come_close_to_the_optimum() {
    let mut rng = Rng::with_seed(8);
    let puzzles = std::iter::repeat_with(|| random_puzzle(&mut rng).finite()).flatten();
    let costs = puzzles.filter_map(|puzzle| Some((shortened(&puzzle, 5)?.1, brute_force(&*puzzle)?))).take(550);
    let (found, least) = costs.fold((0, 0), |sums, (found, least)| (sums.0 + found, sums.1 + least));
    assert!(least > 900 && 100 * found <= 110 * least, "{found} {least}");
}

#[test]
fn plans_on_crowded_squares_lose_a_quarter_of_their_moves() {
    let rng = &mut Rng::with_seed(6);
    for (side, pieces, rule, rounds) in [(20, 399, "step", 6), (12, 136, "step", 8), (8, 63, "knight", 6)] {
        let puzzle = shuffled_square(rng, side, pieces, rule);
        let (first, last) = shortened(&puzzle, rounds).unwrap();
        assert!(4 * last <= 3 * first && last <= 3 * sum_of_distances(&puzzle) as u64, "{side}: {first} {last}");
    }
}
