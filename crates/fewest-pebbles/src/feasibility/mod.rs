//! Feasibility of pebble motion (Kornhauser, Miller and Spirakis, 1984; Wilson, 1974), in near-linear time.
//!
//! It is exact for fixed goals, and sound for loose ones.

pub(super) mod classes;
mod corridor;
mod decision;
pub(super) mod region;
pub(super) mod ring;
mod seating;
pub(super) mod small;
mod territory;
pub(super) mod wilson;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Adjacency;
use fewest_model::answer::evidence::verdict::Obstacle;
use fewest_model::puzzle::{Finite, MoveGraph, Pebbles};
use fewest_portfolio::{Entry, Start, once};

use decision::Verdict;
use region::{Region, Regions};

pub const FEASIBILITY: Entry = Entry {
    name: "feasibility",
    takes: Finite::TWO_WAY,
    start: Start::Finite(|puzzle, _| {
        once(true, |budget, incumbent| {
            let two_way = puzzle.two_way();
            let looser = two_way.as_ref().unwrap_or(puzzle);
            let stepwise = if looser.pebbles().is_none() { looser.stepwise() } else { None };
            let Some(pebbles) = stepwise.as_ref().unwrap_or(looser).pebbles() else { return Ok(()) };
            match survey(&pebbles, budget, &mut |_, _| Ok(()))? {
                Feasibility::Possible => incumbent.plan_exists |= two_way.is_none() || puzzle.is_as_good_as_two_way(),
                Feasibility::Impossible(obstacle) => incumbent.prove_impossible("verdict", obstacle),
                Feasibility::Open => {}
            }
            Ok(())
        })
    }),
};

pub(crate) enum Feasibility {
    Possible,
    Impossible(Obstacle),
    Open,
}

/// Takes a region and a fixed goal that can be reached in it.
pub(crate) type Visit<'a> = dyn FnMut(&Region<'_>, Vec<u32>) -> Result<(), Stop> + 'a;

/// Judges the regions in turn, and visits each that is possible and needs moves.
pub(crate) fn survey(pebbles: &Pebbles<'_>, budget: &Budget, visit: &mut Visit<'_>) -> Result<Feasibility, Stop> {
    fn on(
        puzzle: &Finite,
        moves: &impl Adjacency,
        budget: &Budget,
        visit: &mut Visit<'_>,
    ) -> Result<Feasibility, Stop> {
        let regions = Regions::new(puzzle, moves, budget)?;
        if let Some(obstacle) = regions.shortage(budget)? {
            return Ok(Feasibility::Impossible(obstacle));
        }
        let mut outcome = Feasibility::Possible;
        for region in regions.unsolved(moves, budget) {
            let region = region?;
            match decision::judge(&region, budget)? {
                Verdict::Possible(goal) => visit(&region, goal)?,
                Verdict::Impossible(obstacle) => return Ok(Feasibility::Impossible(obstacle)),
                Verdict::Open => outcome = Feasibility::Open,
            }
        }
        Ok(outcome)
    }
    match &pebbles.graph {
        MoveGraph::Steps(steps) => on(pebbles.puzzle, steps, budget, visit),
        MoveGraph::Leaps(leaps) => on(pebbles.puzzle, leaps, budget, visit),
        MoveGraph::Edges(graph) => on(pebbles.puzzle, *graph, budget, visit),
    }
}
