//! A plan for a whole puzzle: one for each of its regions, toward the fixed goal that the verdict found for it.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::distances;
use fewest_base::work::Work;
use fewest_model::puzzle::{Finite, Pebbles, Step, features};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start};

use super::one_way::along_lanes;
use super::steps::{BareStep, BareSteps};
use super::{Planner, tidy};
use crate::feasibility::region::{NONE, Region};
use crate::feasibility::{Feasibility, survey};

pub const CONSTRUCT: Entry = Entry {
    name: "construct",
    takes: features![..Pebbles::TAKES, OneWay, Length],
    start: Start::Finite(|puzzle, _| Some(Box::new(Construct(puzzle)))),
};

struct Construct<'a>(&'a Finite);

impl Method for Construct<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match incumbent.cost() {
            None if incumbent.plan_exists && self.0.is_crowded() => Demand::Now(Work::MAX),
            // `fleet` gives a far shorter plan, unless it runs out of memory.
            None if incumbent.plan_exists => Demand::Weight(0.0),
            _ => Demand::Idle,
        }
    }

    fn advance(&mut self, _: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let steps = plan_on_lanes(self.0, budget);
        // On a crowded board the other methods need more memory than this one.
        incumbent.lacks_room = matches!(steps, Err(Stop::Memory)) && self.0.is_crowded();
        if let Some(steps) = steps? {
            incumbent.offer_plan("verdict", self.0, steps);
        }
        budget.report(incumbent.progress());
        Ok(None)
    }
}

/// The same as [`plan`], where lanes may have directions. `None` for any other puzzle.
pub fn plan_on_lanes(puzzle: &Finite, budget: &Budget) -> Result<Option<Vec<Step>>, Stop> {
    let two_way = if puzzle.features().are_within(CONSTRUCT.takes) { puzzle.two_way() } else { None };
    let Some(pebbles) = two_way.as_ref().unwrap_or(puzzle).pebbles() else { return Ok(None) };
    let lanes = puzzle.board.network().and_then(|network| network.lanes.as_ref());
    match (plan(&pebbles, budget)?, lanes) {
        (Some(steps), Some(lanes)) => along_lanes(puzzle, lanes, &steps, budget),
        (steps, _) => Ok(steps),
    }
}

/// A legal plan on the board's cells, however crowded the board is. `None` unless the verdict is "possible".
pub fn plan(pebbles: &Pebbles<'_>, budget: &Budget) -> Result<Option<Vec<Step>>, Stop> {
    let mut steps = Vec::new();
    let mut memory = budget.reserve(0)?;
    let mut is_whole = true;
    let outcome = survey(pebbles, budget, &mut |region, goal| {
        let Some(hops) = plan_region(region, &goal, budget)? else {
            is_whole = false;
            return Ok(());
        };
        memory.grow(hops.len() * size_of::<Step>())?;
        write_steps(region, &hops, &mut steps, budget)
    })?;
    Ok((is_whole && matches!(outcome, Feasibility::Possible)).then_some(steps))
}

fn plan_region<'a>(region: &'a Region<'_>, goal: &[u32], budget: &'a Budget) -> Result<Option<BareSteps<'a>>, Stop> {
    if region.loose() == 0 {
        // A large board would take long to fill the memory, so a plan that cannot fit is not begun.
        budget.reserve(fewest_moves(region, budget)?.saturating_mul(size_of::<BareStep>() + size_of::<Step>()))?;
    }
    let mut planner = Planner::new(budget);
    let wanted: Vec<u32> = (0..)
        .zip(goal)
        .map(|(vertex, &kind)| if region.is_left_to_chance(kind, vertex) { NONE } else { kind })
        .collect();
    let mut plan = if wanted == goal { None } else { planner.fetch(&region.graph, &region.start, &wanted)? };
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
            if kind != NONE {
                way[kind as usize] += sign * i64::from(depth);
            }
        }
    }
    Ok(way.into_iter().map(i64::unsigned_abs).sum::<u64>().try_into().unwrap_or(usize::MAX))
}

fn write_steps(region: &Region<'_>, hops: &[BareStep], steps: &mut Vec<Step>, budget: &Budget) -> Result<(), Stop> {
    let mut labels = region.labels.to_vec();
    let mut ticker = budget.ticker();
    steps.reserve(hops.len());
    for hop in hops {
        ticker.tick()?;
        let from = hop.from as usize;
        let to = hop.to as usize;
        steps.push(Step { label: labels[from], from: region.cells[from], to: region.cells[to] });
        labels.swap(from, to);
    }
    Ok(())
}
