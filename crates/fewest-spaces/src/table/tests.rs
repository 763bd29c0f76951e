use std::collections::BTreeMap;

use fastrand::Rng;
use fewest_model::plain::replay_actions;
use fewest_model::puzzle::{Feature, Features, Piece, Puzzle, Setting};
use fewest_testing::{brute_force, puzzle, random_cars, random_gliders, random_mix};

use super::*;
use crate::general::{self, Lane};
use crate::{Map, Routes, turns_from};

/// Every placement, each once, by trying every cell for every piece. `None` if that is too much work.
fn placements(puzzle: &Finite) -> Option<Vec<Vec<u32>>> {
    let mut all: Vec<Vec<u32>> = vec![Vec::new()];
    for (piece, stated) in puzzle.pieces.iter().enumerate() {
        let label = puzzle.label_of(piece);
        let covered = |piece: usize, cell: u32| {
            puzzle.body(puzzle.label_of(piece), cell).filter(move |_| puzzle.gone(piece, &cell).is_none())
        };
        let stands = puzzle.board.cells().filter(|&cell| {
            puzzle.fits(label, cell) && Lane::of(puzzle, label, cell) == Lane::of(puzzle, label, stated.start)
        });
        let stands: Vec<u32> = stands.collect();
        let extended = |cells: &Vec<u32>| {
            let taken: Vec<u32> = cells.iter().enumerate().flat_map(|(other, &cell)| covered(other, cell)).collect();
            let free = stands.iter().filter(|&&cell| covered(piece, cell).all(|cell| !taken.contains(&cell)));
            free.map(|&cell| [&cells[..], &[cell]].concat()).collect::<Vec<_>>()
        };
        all = Some(all.iter().flat_map(extended).collect::<Vec<_>>()).filter(|all| all.len() <= 3000)?;
    }
    let by_state: BTreeMap<_, _> =
        all.into_iter().map(|cells| (Position::new(puzzle, cells.clone()).state(puzzle), cells)).collect();
    Some(by_state.into_values().collect::<Vec<_>>()).filter(|all| all.len() <= 130)
}

#[test]
fn a_table_equals_brute_force_from_every_placement() {
    let mut puzzles = 0;
    let mut solved = 0;
    let mut unique = 0;
    let mut seen = Features::default();
    let budget = Budget::unlimited();
    for seed in 0..2200 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = [random_cars, random_gliders]
            .get(seed as usize % 12)
            .map_or(random_mix as fn(&mut Rng) -> Puzzle, |kind| *kind)(rng);
        let finite = puzzle.finite().unwrap();
        let Some(all) = placements(&finite) else { continue };
        let table = Table::new(finite.clone(), Extent::WHOLE, 1, &budget).unwrap();
        let is_unique = table.unique(&budget).unwrap();
        let state = |cells: Vec<u32>| Position::new(&*finite, cells).state(&*finite);
        let mut starts: BTreeMap<_, _> =
            table.starts().map(|start| (state(table.cells(start.number)), start)).collect();
        assert!(table.is_complete() && starts.len() == table.starts().count(), "{seed}");
        for cells in all {
            let pieces = finite.pieces.iter().zip(&cells).map(|(piece, &start)| Piece { start, ..piece.clone() });
            let setting = Setting { came_from: Default::default(), ..(*finite.setting).clone() };
            let restarted = Finite { setting: setting.into(), pieces: pieces.collect(), ..(*finite).clone() };
            let on_board: Vec<_> = restarted
                .pieces
                .iter()
                .enumerate()
                .filter(|(index, piece)| !restarted.label_of(*index).leaves_at(piece.start))
                .collect();
            let exclude_each_other = |one: u32, other: u32| {
                one != other && restarted.driving().is_some_and(|driving| driving.exclude_each_other(one, other))
            };
            if on_board.iter().any(|one| on_board.iter().any(|other| exclude_each_other(one.1.start, other.1.start))) {
                continue;
            }
            let start = starts.remove(&state(cells.clone()));
            assert_eq!(start.map(|start| start.distance), brute_force(&restarted), "{seed} {cells:?}");
            assert_eq!(start.map(|start| start.distance), table.distance(&Position::start(&restarted)), "{seed}");
            let Some(start) = start.filter(|_| rng.u8(..4) == 0) else { continue };
            let routes = Routes {
                world: &restarted,
                cost: start.distance,
                distance: |at: &_| table.distance(at),
                budget: &budget,
            };
            let forward = Map::of_finite(&restarted, u64::MAX, 1, &budget).unwrap();
            let count = routes.count().unwrap();
            let plans = routes.plans(5).unwrap();
            assert_eq!(
                (Some(&count), is_unique[start.number as usize]),
                (forward.optimal_solutions.as_ref(), count == 1),
                "{seed} {cells:?}"
            );
            assert_eq!(plans.len() as u64, count.to_u64().unwrap_or(5).min(5), "{seed}");
            for (index, plan) in plans.iter().enumerate() {
                assert!(
                    replay_actions(&restarted, plan) == Ok(start.distance) && !plans[..index].contains(plan),
                    "{seed} {cells:?}"
                );
            }
            solved += 1;
            unique += usize::from(count == 1);
        }
        assert!(starts.is_empty(), "{seed}");
        puzzles += 1;
        seen.0 |= finite.features().0;
    }
    assert!(puzzles > 1000 && solved > 3000 && unique > 1000, "{puzzles} {solved} {unique}");
    // The soak compares the tables of these with brute force.
    let seen = fewest_model::puzzle::features![
        ..seen,
        Hex,
        EmptySide,
        Stops,
        OpenRun,
        ShortRides,
        Pushes,
        RowPushes,
        Captures,
        Chains,
        Quotas,
        PushCount
    ];
    assert_eq!(seen, general::TAKES);
    assert_eq!(Features::ALL.beyond(seen).collect::<Vec<_>>(), [Feature::OpenBoard]);
}

#[test]
fn the_moves_of_listed_runs_count_against_the_memory_limit() {
    // A run to each cell of the corridor: half a million moves, but only a thousand positions.
    let corridor = puzzle("board = '1001x1' \n count = 'runs' \n start = { a = [0, 0] } \n goal = { a = [1000, 0] }");
    let corridor = &*corridor.finite().unwrap();
    let moves_within = |bytes| {
        let budget = Budget::unlimited().memory_limit(bytes);
        let turns = turns_from(corridor, &Position::start(corridor), &budget, |at, _| {
            at.cells()[0] != corridor.pieces[0].start
        });
        turns.map(|turns| turns.iter().map(|turn| turn.actions.len()).sum::<usize>())
    };
    assert_eq!([4 << 20, 16 << 20].map(moves_within), [Err(Stop::Memory), Ok(500_500)]);
}
