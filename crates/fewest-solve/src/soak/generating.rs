//! `explore --from-goal` and `generate` find the placements that brute force does, and each puzzle has its optimum.

use std::collections::{BTreeMap, BTreeSet};

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::puzzle::{Finite, Gone};
use fewest_testing::{Solvable, Survey, solvable_placements};

use super::Case;
use super::copies::same_games;
use super::exploring::layers_of;
use super::puzzles::{optimum, written};
use crate::{ExploreOptions, GenerateOptions, Generated, Solver};

/// Where there are more placements, only the puzzles that are generated are judged.
const MOST_PLACEMENTS: usize = 600;
const ASKED_FOR: usize = 2;

pub(super) fn trial(case: &mut Case<'_>) {
    let finite = case.puzzle.finite();
    let solvable = finite.as_ref().and_then(|finite| solvable_placements(finite, MOST_PLACEMENTS));
    let cost = match &solvable {
        Some(solvable) => case.rng.choice(solvable).map(|start| start.distance).filter(|_| case.rng.bool()),
        None => Some(case.rng.u64(..3) * 10u64.pow(case.puzzle.count().decimals())),
    };
    let options = GenerateOptions { cost, unique: case.rng.bool(), count: ASKED_FOR, seed: case.seed };
    let memory = if solvable.is_some() { usize::MAX } else { 1 << 19 };
    let generated = match Solver::default().generate(case.puzzle, &options, &Budget::unlimited().memory_limit(memory)) {
        Err(error) if solvable.is_none() && error.stopped() == Some(Stop::Memory) => return,
        generated => generated.unwrap(),
    };
    judge_puzzles(&generated, &options);
    case.must_meet("a generated puzzle", !generated.puzzles.is_empty());
    case.must_meet("a table of distances that is compared whole", solvable.is_some());
    if let Some((finite, solvable)) = finite.zip(solvable) {
        judge_map(case, &solvable);
        judge_choice(&finite, &solvable, &generated, &options);
    }
}

fn judge_puzzles(generated: &Generated, options: &GenerateOptions) {
    let different: BTreeSet<String> = generated.puzzles.iter().map(written).collect();
    assert_eq!(different.len() as u64, generated.starts.min(ASKED_FOR as u64));
    for puzzle in &generated.puzzles {
        assert_eq!(optimum(puzzle), generated.cost, "{}", written(puzzle));
        if let Some((_, solutions)) = Survey::of(puzzle, MOST_PLACEMENTS).goal.filter(|_| options.unique) {
            assert_eq!(solutions, 1, "{}", written(puzzle));
        }
    }
    if let Some(puzzle) = generated.puzzles.first() {
        same_games(puzzle);
    }
}

fn judge_map(case: &Case<'_>, solvable: &[Solvable]) {
    let options = ExploreOptions { from_goal: true, ..ExploreOptions::default() };
    let map = Solver::default().explore_with(case.puzzle, &options, &Budget::unlimited()).unwrap();
    let mut sizes = BTreeMap::new();
    solvable.iter().for_each(|start| *sizes.entry(start.distance).or_default() += 1);
    assert_eq!(layers_of(&map), sizes);
    assert!(map.complete);
    let from_start = Survey::of(case.puzzle, usize::MAX).goal;
    assert_eq!(map.goal_distance, from_start.as_ref().map(|(distance, _)| *distance));
    assert_eq!(map.optimal_solutions, Some(from_start.map_or(Int::ZERO, |(_, solutions)| solutions)));
}

fn judge_choice(puzzle: &Finite, solvable: &[Solvable], generated: &Generated, options: &GenerateOptions) {
    let keeps_sides =
        |cells: &[u32]| puzzle.restarted(cells, 0, Gone::Kept).setting.empty_sides() == puzzle.setting.empty_sides();
    let is_kept = |start: &&Solvable| (start.solutions == 1 || !options.unique) && keeps_sides(&start.cells);
    let distances: Vec<u64> = solvable.iter().filter(is_kept).map(|start| start.distance).collect();
    let wanted = options.cost.or(distances.iter().copied().max());
    let starts = distances.iter().filter(|&&distance| Some(distance) == wanted).count();
    assert_eq!(generated.starts, starts as u64);
    assert_eq!(generated.cost, wanted.filter(|_| starts > 0));
}
