//! `legal_moves` lists the moves of the plain rules, and `after` leaves the game that those rules go on with.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::Move;
use fewest_model::plain::{Position, Replay, World};
use fewest_model::puzzle::{Cell, Layout, Puzzle};
use fewest_testing::{Survey, optimum, solve_checked};

use super::copies::{SURVEYED, same_games};
use super::puzzles::written;
use super::{Case, puzzles};

pub(super) fn trial(case: &mut Case<'_>) {
    let Case { puzzle, rng, .. } = case;
    let left = match &puzzle.0 {
        Layout::Finite(finite) => walk(puzzle, &**finite, rng),
        Layout::Open(open) => walk(puzzle, open, rng),
    };
    same_games(&left);
    if left.finite().is_some() {
        assert_eq!(optimum(&solve_checked(&left)), puzzles::optimum(&left), "{}", written(&left));
    }
    let cells = |puzzle: &Puzzle| puzzle.start().iter().map(|(_, cells)| cells.len()).sum::<usize>();
    case.must_meet("a game in which pieces have moved", left.start() != case.puzzle.start());
    case.must_meet("a game that a piece has left", cells(&left) < cells(case.puzzle));
}

/// Makes the same few moves by `after` and by the plain rules, and returns the puzzle that is left.
fn walk<W: World>(puzzle: &Puzzle, world: &W, rng: &mut Rng) -> Puzzle {
    let mut left = puzzle.clone();
    let mut replay = Replay::new(world);
    for _ in 0..rng.usize(1..=8) {
        let moves = left.legal_moves().unwrap();
        let listed = moves.iter().map(|one| (one.piece.clone(), one.from.clone(), one.to.clone())).collect();
        assert_eq!(plain_moves(world, &mut replay.position), listed, "{}", written(&left));
        let Some(one) = rng.choice(&moves) else { break };
        // The stops that are made have been taken out of the puzzle that is left.
        replay.play_stated(&Move { stops: None, ..one.clone() }).unwrap();
        left = left.after(one).unwrap_or_else(|error| panic!("{error}: {one:?} in {}", written(&left)));
        if rng.bool() {
            left = Puzzle::from_bytes(&left.to_bytes()).unwrap();
        }
        assert_eq!(left.is_solved(), replay.position.misplaced(world) == 0, "{}", written(&left));
    }
    // Where nobody takes turns, a new run begins, unless the puzzle said that one was under way.
    replay.position.runner.take_if(|_| left.setting().open_run.is_none());
    assert_eq!(Survey::of(&left, SURVEYED), Survey::around(world, &replay.position, SURVEYED), "{}", written(&left));
    left
}

/// Each as its label and its two cells.
fn plain_moves<W: World>(world: &W, position: &mut Position<W::Cell>) -> BTreeSet<(Arc<str>, Cell, Cell)> {
    let mut moves = BTreeSet::new();
    for (number, piece) in world.pieces().iter().enumerate() {
        let from = world.name(&position.cells()[number]);
        let is_listed = position.for_each_move(world, number, &Budget::unlimited(), |_, to, _| {
            moves.insert((world.setting().name(piece.label).clone(), from.clone(), world.name(to)));
            Ok::<(), Stop>(())
        });
        assert_eq!(is_listed, Ok(true));
    }
    moves
}
