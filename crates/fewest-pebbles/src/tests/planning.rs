//! Every "possible" comes with a plan that the plain rules accept.

use std::sync::Arc;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::plain;
use fewest_model::puzzle::{Board, Finite, Goal, Rule, Setup};
use fewest_testing::random_puzzle;

use super::boards::*;
use super::decision::outcome;
use crate::construct::plan;
use crate::feasibility::Feasibility;

fn describe(puzzle: &Finite) -> String {
    let graph = puzzle.pebbles().unwrap().compact(&Budget::unlimited()).unwrap().graph;
    let lists: Vec<_> = (0..graph.len() as u32).map(|vertex| (vertex, graph.adjacent(vertex))).collect();
    let pieces: Vec<_> = puzzle.pieces.iter().map(|piece| (piece.label, piece.start, piece.goal.cells())).collect();
    format!("{lists:?} {pieces:?}")
}

/// The length of the plan, if the verdict is "possible".
fn planned(puzzle: &Finite) -> Option<usize> {
    let attempt = std::panic::AssertUnwindSafe(|| plan(&puzzle.pebbles().unwrap(), &Budget::unlimited()).unwrap());
    let steps = std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("{}", describe(puzzle)));
    assert_eq!(steps.is_some(), matches!(outcome(puzzle), Feasibility::Possible), "{puzzle:?}");
    let steps = steps?;
    plain::replay(puzzle, &steps).unwrap_or_else(|why| panic!("{why}: {}", describe(puzzle)));
    Some(steps.len())
}

/// A goal far from `start`: a shuffle if that is possible, and else one that random moves and exchanges find.
pub(super) fn far_goal(rng: &mut Rng, edges: &Edges, start: &Position) -> Position {
    let is_possible = |goal: &Position| matches!(outcome(&fixed_puzzle(edges, start, goal)), Feasibility::Possible);
    let mut goal = start.clone();
    rng.shuffle(&mut goal);
    if is_possible(&goal) {
        return goal;
    }
    goal = stirred(rng, edges, start, 50 * start.len());
    for _ in 0..12 {
        let mut changed = goal.clone();
        for _ in 0..rng.u8(1..=2) {
            changed.swap(rng.usize(..start.len()), rng.usize(..start.len()));
        }
        goal = if is_possible(&changed) { changed } else { goal };
    }
    goal
}

fn plan_on_every_graph(len: u32, samples: usize) -> usize {
    let rng = &mut Rng::with_seed(2);
    let mut plans = 0;
    for edges in connected_graphs(len) {
        for pieces in (1..len).flat_map(|pieces| std::iter::repeat_n(pieces, samples)) {
            let start = random_position(rng, len, pieces);
            plans += planned(&fixed_puzzle(&edges, &start, &far_goal(rng, &edges, &start))).iter().count();
        }
    }
    plans
}

#[test]
fn plans_on_every_graph_of_up_to_six_cells() {
    assert_eq!([2, 3, 4, 5, 6].map(|len| plan_on_every_graph(len, 4)), [4, 16, 72, 336, 2240]);
}

fn plan_on_sparse_graphs(seeds: std::ops::Range<u64>) -> usize {
    let plan_one = |seed: u64| {
        let rng = &mut Rng::with_seed(seed);
        let most = rng.choice([12, 20, 45]).unwrap();
        let len = rng.u32(6..=most);
        let cycles = rng.choice([0, 1, 2, 2, 3, 4, 8, 20]).unwrap();
        let edges = sparse_graph(rng, len, cycles);
        let holes = rng.choice([1, 1, 2, 2, 3, 4, 5, 7, len / 2, len - 3]).unwrap().min(len - 1);
        let start = random_position(rng, len, len - holes);
        planned(&fixed_puzzle(&edges, &start, &far_goal(rng, &edges, &start)))
    };
    seeds.filter_map(plan_one).count()
}

#[test]
fn plans_on_random_sparse_graphs() {
    assert_eq!(plan_on_sparse_graphs(0..3000), 3000);
}

#[test]
#[ignore = "takes a minute"]
fn plans_on_every_graph_of_seven_cells_and_many_sparse_ones() {
    assert_eq!(plan_on_every_graph(7, 10), 853 * 60);
    assert_eq!(plan_on_sparse_graphs(3000..100_000), 97_000);
}

/// Adds a path with this many inner vertices.
fn add_ear(edges: &mut Edges, len: &mut u32, from: u32, inner: u32, to: u32) {
    let path: Vec<u32> = [from].into_iter().chain(*len..*len + inner).chain([to]).collect();
    edges.extend(path.windows(2).map(|pair| (pair[0], pair[1])));
    *len += inner;
}

fn theta(paths: [u32; 3]) -> (Edges, u32) {
    let mut edges = Vec::new();
    let mut len = 2;
    for inner in paths {
        add_ear(&mut edges, &mut len, 0, inner, 1);
    }
    (edges, len)
}

#[test]
fn plans_on_three_paths_of_any_lengths_and_on_seven_cells_with_any_ear() {
    let mut graphs = Vec::new();
    for longest in 1..=8 {
        for middle in 1..=longest {
            graphs.extend((0..=middle).map(|shortest| theta([longest, middle, shortest])));
        }
    }
    for paths in [[2, 2, 1], [3, 1, 1], [3, 2, 0], [4, 1, 0]] {
        for (from, to) in (0..7).flat_map(|from| (0..from).map(move |to| (from, to))) {
            for inner in 1..=6 {
                let (mut edges, mut len) = theta(paths);
                add_ear(&mut edges, &mut len, from, inner, to);
                graphs.push((edges, len));
            }
        }
    }
    let rng = &mut Rng::with_seed(3);
    let mut plans = 0;
    for (edges, len) in &graphs {
        for holes in [1, 1, 2] {
            let start = random_position(rng, *len, len - holes);
            plans += planned(&fixed_puzzle(edges, &start, &far_goal(rng, edges, &start))).iter().count();
        }
    }
    assert_eq!(plans, 3 * (156 + 504));
}

#[test]
fn plans_for_every_loose_goal_that_is_found_possible() {
    let plan_one = |seed: u64| {
        let rng = &mut Rng::with_seed(seed);
        let len = rng.u32(4..=30);
        let cycles = rng.choice([0, 0, 1, 2, 5]).unwrap();
        let edges = sparse_graph(rng, len, cycles);
        let holes = rng.u32(1..len).min(rng.u32(1..8));
        let start = random_position(rng, len, len - holes);
        let goal = far_goal(rng, &edges, &start);
        let puzzle = loose_puzzle(rng, &edges, &start, &goal, true);
        assert!(!matches!(outcome(&puzzle), Feasibility::Impossible(_)), "{puzzle:?}");
        planned(&puzzle)
    };
    let plans = (0..2000).filter_map(plan_one).count();
    assert!(plans > 1000, "{plans}");
}

#[test]
fn plans_on_grids_with_any_leaps() {
    let mut rng = Rng::with_seed(5);
    let puzzles = std::iter::repeat_with(|| random_puzzle(&mut rng).finite()).flatten();
    let plans = puzzles.filter(|puzzle| puzzle.pebbles().is_some()).take(1500).filter_map(|puzzle| planned(&puzzle));
    assert!(plans.count() > 0);
}

#[test]
fn plans_on_crowded_squares_grow_with_the_cube_of_the_side() {
    let rng = &mut Rng::with_seed(6);
    for (side, pieces, rule) in [(20, 399, "step"), (24, 560, "step"), (8, 63, "knight"), (8, 63, "king")] {
        let moves = planned(&shuffled_square(rng, side, pieces, rule)).unwrap();
        // For each piece a hole crosses the board, and then the piece does, at five moves a step.
        assert!(moves <= pieces * 2 * side * (1 + 5), "{pieces} {rule} pieces: {moves}");
    }
}

#[test]
fn a_load_is_fetched_from_a_full_store_without_sorting_the_rest() {
    let mut setup = Setup::new(Board::rectangle(30, 30).unwrap());
    setup.start("load", (29, 29)).goal("load", Goal::AnyOf(vec![(0, 0).into(), (0, 20).into()]));
    for cell in 1..899 {
        setup.start("box", (cell % 30, cell / 30));
    }
    setup.goal("box", Goal::AllFree);
    let moves = planned(&setup.build().unwrap().finite().unwrap()).unwrap();
    // The hole comes 58 steps, and each of the load's 38 steps takes at most 5 moves.
    assert!(moves <= 58 + 5 * 38, "{moves}");
}

/// Labelled pieces on a square, with random starts and the first cells as goals.
pub(super) fn shuffled_square(rng: &mut Rng, side: usize, pieces: usize, rule: &str) -> Arc<Finite> {
    loop {
        let mut setup = Setup::new(Board::rectangle(side, side).unwrap());
        let mut cells: Vec<usize> = (0..side * side).collect();
        rng.shuffle(&mut cells);
        for (goal, start) in cells.into_iter().take(pieces).enumerate() {
            setup.piece(&goal.to_string(), (start % side, start / side), (goal % side, goal / side));
        }
        setup.rule(Rule::named(rule).unwrap());
        let puzzle = setup.build().unwrap().finite().unwrap();
        if matches!(outcome(&puzzle), Feasibility::Possible) {
            return puzzle;
        }
    }
}
