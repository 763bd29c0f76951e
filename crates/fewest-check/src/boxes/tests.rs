use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::evidence::boxes::Boxes;
use fewest_model::puzzle::{Cell, Count, Finite};
use fewest_testing::{brute_force, puzzle, random_boxes};

use super::{Level, confirm, search};
use crate::finding::Doubt;
use crate::search::Ending;

#[test]
fn the_search_finds_what_brute_force_does() {
    let mut solvable = 0;
    for seed in 0..400 {
        let puzzle = random_boxes(&mut Rng::with_seed(seed)).finite().unwrap();
        let count = puzzle.setting.count;
        let level = Level::of(&puzzle).unwrap();
        let below = |bound| search(&level, count != Count::Moves, bound, &Budget::unlimited()).unwrap();
        match brute_force(&*puzzle) {
            None => assert!(matches!(below(u64::MAX), Ending::Cleared(_)), "seed {seed}"),
            Some(_) if count == Count::Runs => assert!(matches!(below(u64::MAX), Ending::Found(_)), "seed {seed}"),
            Some(optimum) => {
                assert!(matches!(below(optimum), Ending::Cleared(_)), "seed {seed}");
                assert_eq!(below(optimum + 1), Ending::Found(optimum), "seed {seed}");
                solvable += 1;
            }
        }
    }
    assert!(solvable >= 100, "{solvable}");
}

/// Each claim that names one or two of the puzzle's boxes or targets.
fn claims(puzzle: &Finite) -> Vec<Boxes> {
    let level = Level::of(puzzle).unwrap();
    let singles_and_pairs = |cells: Vec<u32>| -> Vec<Vec<Cell>> {
        let pairs = cells
            .iter()
            .flat_map(|&one| cells.iter().filter(move |&&other| one <= other).map(move |&other| [one, other]));
        pairs.map(|pair| pair.map(|cell| puzzle.board.name(cell)).into()).collect()
    };
    let mut claims = vec![Boxes::WalkerShutIn { piece: puzzle.board.name(level.walker.start) }];
    claims.extend(level.starts().map(|cell| Boxes::StrandedBox { piece: puzzle.board.name(cell) }));
    claims.extend(singles_and_pairs(level.starts().collect()).into_iter().map(|pieces| Boxes::FrozenBoxes { pieces }));
    for targets in singles_and_pairs(level.targets.clone()) {
        claims.extend((0..3).map(|boxes| Boxes::ShortOfBoxes { targets: targets.clone(), boxes }));
    }
    claims
}

#[test]
fn no_obstacle_is_confirmed_where_there_is_a_plan() {
    let mut refuted = 0;
    for seed in 0..300 {
        let puzzle = random_boxes(&mut Rng::with_seed(seed)).finite().unwrap();
        if brute_force(&*puzzle).is_none() {
            continue;
        }
        for claim in claims(&puzzle) {
            assert!(
                matches!(confirm(&puzzle, &claim, &Budget::unlimited()), Err(Doubt::False(_))),
                "seed {seed}: {claim:?}"
            );
            refuted += 1;
        }
    }
    assert!(refuted >= 1000, "{refuted}");
}

#[test]
fn frozen_boxes_prove_nothing_where_a_row_can_be_pushed() {
    let with =
        |push: &str| puzzle(&format!("start = 'PBB.'\ngoal = '?.BB'\nmoves = {{ P = ['step', {push}], B = 'none' }}"));
    let claim = Boxes::FrozenBoxes { pieces: vec![(1, 0).into(), (2, 0).into()] };
    let confirmed = |push| confirm(&with(push).finite().unwrap(), &claim, &Budget::unlimited());
    assert!(confirmed("'push'").is_ok());
    assert!(matches!(confirmed("{ push = [0, 1], at_most = 2 }"), Err(Doubt::False(_))));
}
