//! Forged evidence is refused.

use std::collections::BTreeSet;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::evidence::verdict::{Corridor, Obstacle, Standing};
use fewest_testing::{brute_force, random_puzzle};

use super::confirm;
use super::region::Region;

/// Evidence made up at random, but truthful about all that is easy to see, so that it gets far in the checker.
fn forged(rng: &mut Rng, region: &Region<'_>) -> Option<Obstacle> {
    let setting = &region.puzzle.setting;
    let len = region.cells.len();
    let name = |vertex: usize| region.puzzle.board.name(region.cells[vertex]);
    let standing =
        |vertex: usize| Some(Standing { label: setting.name(region.start[vertex]?).clone(), cell: name(vertex) });
    let pieces: Vec<Standing> = (0..len).filter_map(standing).collect();
    let mut piece = || rng.choice(&pieces).cloned();
    let one = piece()?;
    let other = piece()?;
    let third = piece()?;
    let mut path = vec![rng.usize(..len)];
    let length = rng.usize(1..=2 * len);
    while path.len() < length {
        let onward: Vec<usize> = region.beside(path[path.len() - 1]).filter(|next| !path.contains(next)).collect();
        let Some(next) = rng.choice(onward) else { break };
        path.push(next);
    }
    let cells: Vec<_> = path.iter().copied().map(name).collect();
    let label = setting.find_label(&one.label);
    let count = |labels: &[Option<u32>]| labels.iter().filter(|&&other| other == label).count() as u64;
    let held = count(&region.start);
    let goals = count(&region.fixed);
    Some(match rng.u8(..12) {
        0 => Obstacle::CutOff { piece: one, goal: name(path[0]) },
        1 => Obstacle::TooFewPieces { label: one.label, cell: one.cell, pieces: held, goals },
        2 => Obstacle::TooFewGoals { labels: vec![one.label], cell: one.cell, pieces: held, goals: rng.u64(..=held) },
        3 => Obstacle::NoHole { piece: one },
        4 => Obstacle::RingOrder { ring: cells, pieces: if rng.bool() { vec![one, other, third] } else { Vec::new() } },
        5 => Obstacle::Parity { edge: cells.first_chunk()?.clone(), cells: len as u64, pieces: [one, other] },
        6 => Obstacle::SevenCells { cells },
        _ => Obstacle::NoPassing(Corridor {
            corridor: cells,
            near: region.beside(path[0]).filter(|next| !path.contains(next) && rng.u8(..4) > 0).map(name).collect(),
            sealed: rng.bool(),
            holes: region.holes() as u64,
            front: rng.u64(..=pieces.len() as u64),
            pieces: [one, other],
        }),
    })
}

#[test]
fn no_forgery_is_accepted_for_a_puzzle_that_can_be_solved() {
    let rng = &mut Rng::with_seed(1);
    let budget = Budget::unlimited();
    let mut puzzles = 0;
    let mut refusals = BTreeSet::new();
    // It goes on until the last test of each argument has been reached.
    let lasts = ["does not need any piece to pass", "the same order", "is even", "may end where it starts"];
    while puzzles < 500 || !lasts.iter().all(|last| refusals.iter().any(|refusal: &String| refusal.contains(last))) {
        assert!(puzzles < 30_000, "{refusals:?}");
        let is_fit = |puzzle: &std::sync::Arc<fewest_model::puzzle::Finite>| {
            let is_small = puzzle.board.cell_count() <= 9;
            is_small && puzzle.pieces.len() > 1 && puzzle.pebbles().is_some() && brute_force(&**puzzle).is_some()
        };
        let Some(puzzle) = random_puzzle(rng).finite().filter(is_fit) else { continue };
        let region = Region::around(&puzzle, &puzzle.board.name(puzzle.pieces[0].start), &budget).unwrap();
        for evidence in (0..200).filter_map(|_| forged(rng, &region)) {
            let refusal = confirm(&puzzle, &evidence, &budget).err();
            refusals.insert(format!("{:?}", refusal.unwrap_or_else(|| panic!("{evidence:?} {puzzle:?}"))));
        }
        puzzles += 1;
    }
}
