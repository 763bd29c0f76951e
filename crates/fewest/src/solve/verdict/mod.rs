//! Whether any number of pebbles can reach their goal, a plan whenever they can, and shorter ones.

mod classes;
mod corridor;
mod decision;
mod hops;
mod planner;
mod region;
mod ring;
mod seating;
mod shorten;
mod small;
mod territory;
#[cfg(test)]
mod tests;
mod tidy;
mod wilson;

use decision::Verdict;
use hops::{Hop, Hops};
use planner::Planner;
use region::{Atlas, NONE, Region};
pub(super) use shorten::Shortener;

use super::best::Best;
use crate::answer::evidence::verdict::Obstacle;
use crate::budget::{Budget, Stop};
use crate::graph::{Adjacency, distances};
use crate::puzzle::{Finite, MoveGraph, Pebbles, Step};

/// Proves `best` impossible, or sets its `plan_exists`, or leaves it alone where the theory has no answer.
pub(super) fn decide(pebbles: &Pebbles<'_>, budget: &Budget, best: &mut Best) -> Result<(), Stop> {
    match survey(pebbles, budget, &mut |_, _| Ok(()))? {
        Outcome::Possible => best.plan_exists = true,
        Outcome::Impossible(obstacle) => best.prove_impossible("verdict", obstacle),
        Outcome::Open => {}
    }
    Ok(())
}

/// A legal plan on the board's cells, however crowded the board is. `None` unless the verdict is "possible".
pub(super) fn plan(pebbles: &Pebbles<'_>, budget: &Budget) -> Result<Option<Vec<Step>>, Stop> {
    let (mut steps, mut memory, mut is_whole) = (Vec::new(), budget.reserve(0)?, true);
    let outcome = survey(pebbles, budget, &mut |region, goal| {
        let Some(hops) = plan_region(region, &goal, budget)? else {
            is_whole = false;
            return Ok(());
        };
        memory.grow(hops.len() * size_of::<Step>())?;
        write_steps(region, &hops, &mut steps, budget)
    })?;
    Ok((is_whole && matches!(outcome, Outcome::Possible)).then_some(steps))
}

fn plan_region<'a>(region: &'a Region<'_>, goal: &[u32], budget: &'a Budget) -> Result<Option<Hops<'a>>, Stop> {
    if region.loose() == 0 {
        // A large board would take long to fill the memory, so a plan that cannot fit is not begun.
        budget.reserve(fewest_moves(region, budget)?.saturating_mul(size_of::<Hop>() + size_of::<Step>()))?;
    }
    let mut planner = Planner::new(budget);
    let wanted: Vec<u32> = (0..)
        .zip(goal)
        .map(|(vertex, &kind)| if region.is_left_to_chance(kind, vertex) { NONE } else { kind })
        .collect();
    let mut plan = match wanted == goal {
        true => None,
        false => planner.fetch(&region.graph, &region.start, &wanted)?,
    };
    if plan.is_none() {
        plan = planner.plan(&region.graph, &region.start, goal)?;
        debug_assert!(plan.is_some(), "the planner is complete");
    }
    if let Some(hops) = &mut plan {
        tidy::drop_round_trips(region.graph.len(), hops, budget)?;
        if region.loose() > 0 {
            tidy::stop_loose_early(region, hops, budget)?;
        }
    }
    Ok(plan)
}

/// A lower bound for fixed goals: a move changes one piece's distance from vertex 0 by at most 1.
fn fewest_moves(region: &Region<'_>, budget: &Budget) -> Result<usize, Stop> {
    let mut way = vec![0i64; region.kinds.len()];
    for (vertex, depth) in distances(&region.graph, [0], budget)?.into_iter().enumerate() {
        for (kind, sign) in [(region.start[vertex], 1), (region.fixed[vertex], -1)] {
            way.get_mut(kind as usize).into_iter().for_each(|way| *way += sign * i64::from(depth));
        }
    }
    Ok(way.into_iter().map(i64::unsigned_abs).sum::<u64>().try_into().unwrap_or(usize::MAX))
}

fn write_steps(region: &Region<'_>, hops: &[Hop], steps: &mut Vec<Step>, budget: &Budget) -> Result<(), Stop> {
    let (mut labels, mut ticker) = (region.labels.to_vec(), budget.ticker());
    steps.reserve(hops.len());
    for hop in hops {
        ticker.tick()?;
        let (from, to) = (hop.from as usize, hop.to as usize);
        steps.push(Step { label: labels[from], from: region.cells[from], to: region.cells[to] });
        labels.swap(from, to);
    }
    Ok(())
}

enum Outcome {
    Possible,
    Impossible(Obstacle),
    Open,
}

/// Takes a region and a fixed goal that can be reached in it.
type Visit<'a> = dyn FnMut(&Region<'_>, Vec<u32>) -> Result<(), Stop> + 'a;

/// Judges the regions in turn, and visits each that is possible and needs moves.
fn survey(pebbles: &Pebbles<'_>, budget: &Budget, visit: &mut Visit<'_>) -> Result<Outcome, Stop> {
    fn on(puzzle: &Finite, moves: &impl Adjacency, budget: &Budget, visit: &mut Visit<'_>) -> Result<Outcome, Stop> {
        let atlas = Atlas::new(puzzle, moves, budget)?;
        if let Some(obstacle) = atlas.shortage(budget)? {
            return Ok(Outcome::Impossible(obstacle));
        }
        let mut outcome = Outcome::Possible;
        for region in atlas.regions(moves, budget) {
            let region = region?;
            match decision::judge(&region, budget)? {
                Verdict::Possible(goal) => visit(&region, goal)?,
                Verdict::Impossible(obstacle) => return Ok(Outcome::Impossible(obstacle)),
                Verdict::Open => outcome = Outcome::Open,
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
