//! `explore` finds the layers, the optimum and the solutions that brute force does.

use std::collections::{BTreeMap, BTreeSet};

use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_model::format::write_solutions_as_json;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::Options;
use fewest_testing::{Survey, check_text};
use serde_json::{Value, json};

use super::Case;
use crate::{Exploration, ExploreOptions, Solver};

/// A larger space is explored only to the distance at which it has so many states.
const SURVEYED: usize = 600;
const LISTED: usize = 5;

pub(super) fn trial(case: &mut Case<'_>) {
    let survey = Survey::of(case.puzzle, SURVEYED);
    let solver = Solver::new(Options { threads: 1 + usize::from(case.seed.is_multiple_of(50)), ..Options::default() });
    let options = ExploreOptions { distance: survey.horizon, solutions: Some(LISTED), from_goal: false };
    let map = solver.explore_with(case.puzzle, &options, &Budget::unlimited()).unwrap();

    let sizes = survey.layers.iter().map(|(&distance, layer)| (distance, layer.positions));
    assert_eq!(layers_of(&map), sizes.collect());
    assert!(map.complete || survey.horizon.is_some());
    assert_eq!(map.stopped, None);
    assert_eq!(map.goal_distance.zip(map.optimal_solutions.clone()), survey.goal);
    if survey.horizon.is_none() && survey.goal.is_none() {
        assert_eq!(map.optimal_solutions, Some(Int::ZERO));
    }
    let farthest = BTreeSet::from_iter(&map.farthest_positions);
    assert_eq!(farthest.len() as u64, map.layers[map.layers.len() - 1].min(10));

    let solutions = survey.goal.map_or(Int::ZERO, |(_, solutions)| solutions);
    assert_eq!(Int::from(different_optimal_plans(case.puzzle, &map)), solutions.clone().min(LISTED.into()));
    case.must_meet("a space that is explored whole", map.complete);
    case.must_meet("a space that is explored to a distance", !map.complete);
    case.must_meet("several optimal solutions", solutions > 1);
}

/// The sizes of the layers that are not empty, by distance.
pub(super) fn layers_of(map: &Exploration) -> BTreeMap<u64, u64> {
    let distances = map.distances.clone().unwrap_or_else(|| (0..map.layers.len() as u64).collect());
    distances.into_iter().zip(map.layers.iter().copied()).filter(|&(_, size)| size > 0).collect()
}

/// Has the checker replay each plan as it is written.
fn different_optimal_plans(puzzle: &Puzzle, map: &Exploration) -> usize {
    let mut written = Vec::new();
    write_solutions_as_json(map.solutions.as_ref().unwrap(), &mut written).unwrap();
    let plans: Vec<Value> = serde_json::from_slice(&written).unwrap();
    for plan in &plans {
        let cost = map.goal_distance.unwrap() as f64 / 10f64.powi(puzzle.count().decimals() as i32);
        let answer = json!({ "plan": plan, "cost": cost });
        let claim = check_text(puzzle, &answer.to_string()).plan.unwrap();
        assert_eq!(claim.ruling, fewest_check::Ruling::Verified, "{}\n{answer}", claim.detail);
    }
    plans.iter().map(Value::to_string).collect::<BTreeSet<_>>().len()
}
