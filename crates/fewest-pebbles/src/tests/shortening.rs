//! The shortener's plans are legal, and shorter.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::plain;
use fewest_model::puzzle::Finite;
use fewest_portfolio::{Incumbent, Method};
use fewest_testing::random_puzzle;

use super::boards::*;
use super::planning::{far_goal, shuffled_square};
use crate::construct::plan;
use crate::improve::Shortener;

/// The cost of the planner's plan, and its cost after so many rounds. Each round's plan is replayed.
fn shortened(puzzle: &Finite, rounds: usize) -> Option<(u64, u64)> {
    let pebbles = puzzle.pebbles()?;
    let budget = Budget::unlimited();
    let mut incumbent = Incumbent::new(puzzle);
    incumbent.offer_plan("verdict", puzzle, plan(&pebbles, &budget).unwrap()?);
    let first = incumbent.cost()?;
    let mut shortener = Shortener::new(&pebbles, 0);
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
        let len = rng.u32(6..=24);
        let cycles = rng.choice([0, 1, 2, 4, 12]).unwrap();
        let edges = sparse_graph(rng, len, cycles);
        let holes = rng.choice([1, 1, 2, 3, 5]).unwrap();
        let start = random_position(rng, len, len - holes);
        let goal = far_goal(rng, &edges, &start);
        match seed % 3 {
            0 => shortened(&loose_puzzle(rng, &edges, &start, &goal, true), 2),
            _ => shortened(&fixed_puzzle(&edges, &start, &goal), 2),
        }
    };
    let costs: Vec<_> = (0..300).filter_map(shorten_one).collect();
    let shorter = costs.iter().filter(|(first, last)| last < first).count();
    assert!(costs.len() >= 200 && shorter > 0, "{shorter} of {}", costs.len());
}

#[test]
fn plans_stay_legal_on_grids_with_any_leaps() {
    let mut rng = Rng::with_seed(8);
    let puzzles = std::iter::repeat_with(|| random_puzzle(&mut rng).finite()).flatten();
    let costs: Vec<_> = puzzles.filter_map(|puzzle| shortened(&puzzle, 3)).take(400).collect();
    assert!(costs.iter().any(|(first, last)| last < first));
}

/// Each square is its side, its pieces, their rule and the rounds.
fn assert_shortened(squares: [(usize, usize, &str, usize); 3]) {
    let rng = &mut Rng::with_seed(6);
    for (side, pieces, rule, rounds) in squares {
        let (first, last) = shortened(&shuffled_square(rng, side, pieces, rule), rounds).unwrap();
        assert!(last < first, "{side}: {first} {last}");
    }
}

#[test]
fn plans_on_crowded_squares_get_shorter() {
    assert_shortened([(10, 99, "step", 2), (8, 60, "step", 4), (6, 35, "knight", 3)]);
}

#[test]
#[ignore = "takes ten seconds"]
fn plans_on_large_crowded_squares_get_shorter() {
    assert_shortened([(20, 399, "step", 6), (12, 136, "step", 8), (8, 63, "knight", 6)]);
}
