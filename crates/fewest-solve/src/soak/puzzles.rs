//! The puzzles of the soak, and their optima.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::plain::{self, Outcome};
use fewest_model::puzzle::{Board, Layout, Named, Puzzle, Setup};
use fewest_testing::{
    brute_force, on_a_strip, random_boxes, random_captures, random_cars, random_drawn, random_file, random_gliders,
    random_hex, random_jumpers, random_leaper, random_oddly_named, random_pushes, random_puzzle, random_rule,
    random_running, random_site, random_store, random_toy, random_tree, random_trips, random_vehicles,
};

/// Its share of the puzzles, and how one is drawn.
type Kind = (usize, fn(&mut Rng) -> Puzzle);

const KINDS: &[Kind] = &[
    (16, random_puzzle),
    (10, random_toy),
    (2, blocks_that_are_alike),
    (8, random_vehicles),
    (5, random_drawn),
    (5, random_pushes),
    (5, random_captures),
    (4, random_hex),
    (4, random_boxes),
    (3, random_jumpers),
    (4, random_trips),
    (4, random_site),
    (2, random_running),
    (2, random_oddly_named),
    (2, random_store),
    (2, a_leaper),
    (3, |rng| on_a_strip(rng, |_| Named::Rook.into())),
    (2, |rng| on_a_strip(rng, |_| Named::Step.into())),
    (1, |rng| on_a_strip(rng, random_rule)),
    (2, a_tree),
    (2, random_file),
    (2, random_cars),
    (2, random_gliders),
    (2, three_checkers),
];

pub(super) fn random(rng: &mut Rng) -> Puzzle {
    let draws: Vec<_> = KINDS.iter().flat_map(|&(share, draw)| std::iter::repeat_n(draw, share)).collect();
    draws[rng.usize(..draws.len())](rng)
}

fn blocks_that_are_alike(rng: &mut Rng) -> Puzzle {
    std::iter::repeat_with(|| random_toy(rng)).find(|toy| toy.setting().has_alike).unwrap()
}

fn a_leaper(rng: &mut Rng) -> Puzzle {
    let side = rng.i64(8..=9);
    random_leaper(rng, side)
}

fn a_tree(rng: &mut Rng) -> Puzzle {
    let cells = rng.u32(6..=12);
    let obstacles = rng.u32(1..=5);
    random_tree(rng, cells, obstacles)
}

fn three_checkers(rng: &mut Rng) -> Puzzle {
    let mut setup = Setup::new(Board::line());
    let [starts, goals] = [0; 2].map(|_| rng.choose_multiple(-2..4, 3));
    let first_goal = rng.usize(..3);
    for (piece, start) in starts.into_iter().enumerate() {
        setup.piece(["a", "b", "c"][rng.usize(..=piece)], start, goals[(first_goal + piece) % 3]);
    }
    setup.rule(Named::Mirror.into());
    setup.build().unwrap()
}

/// By the plain search. On an endless board that stops at a depth which no optimum here reaches.
pub(super) fn optimum(puzzle: &Puzzle) -> Option<u64> {
    match (puzzle.finite(), &puzzle.0) {
        (Some(finite), _) => brute_force(&*finite),
        (None, Layout::Open(open)) => match plain::shortest(open, 7, &Budget::unlimited()) {
            Outcome::Found { cost, .. } => Some(cost),
            Outcome::Exhausted { .. } | Outcome::Unfinished { .. } => None,
        },
        (None, Layout::Finite(_)) => unreachable!("a finite board is laid out"),
    }
}

/// For a message: the puzzle's file, or failing that its snapshot.
pub(super) fn written(puzzle: &Puzzle) -> String {
    puzzle.to_json().unwrap_or_else(|_| String::from_utf8_lossy(&puzzle.to_bytes()).into_owned())
}
