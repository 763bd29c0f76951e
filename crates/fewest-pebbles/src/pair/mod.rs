//! Two-pebble motion: the optimum for two pebbles with fixed goals on any graph, in near-linear time.
//!
//! Some shortest plan has one of two shapes: one piece waits somewhere while the other goes home, or
//! both go to a junction and pass there. `docs/methods/pair.md` has the proof.

mod exchange;
mod fields;
mod figures;
mod plan;
mod replacement;
mod shapes;
#[cfg(test)]
mod tests;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, UNREACHED};
use fewest_model::answer::evidence::pair::{Pair, Trip};
use fewest_model::puzzle::{Finite, MoveGraph, Pebbles, Step, features};
use fewest_portfolio::{Entry, Incumbent, Options, Start, once};

use fields::{Ends, Journey};
use figures::Figures;
use shapes::Shape;

const METHOD: &str = "pair";

pub const PAIR: Entry = Entry {
    name: "pair",
    takes: features![Grid, Graph, Walls, Leaps, SharedLabels],
    start: Start::Pebbles(|pebbles, task| {
        once(true, move |budget, incumbent| solve(&pebbles, task.options, budget, incumbent))
    }),
};

/// Settles `incumbent` if there are two pieces, and leaves it alone otherwise.
fn solve(pebbles: &Pebbles<'_>, options: &Options, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let puzzle = pebbles.puzzle;
    let [a, b] = puzzle.pieces.as_slice() else { return Ok(()) };
    let (Some(&a_goal), Some(&b_goal)) = (a.goal.fixed(), b.goal.fixed()) else { return Ok(()) };
    let starts = [a.start, b.start];
    let goals = [a_goal, b_goal];
    match &pebbles.graph {
        MoveGraph::Steps(steps) if a.label != b.label && starts == [b_goal, a_goal] => {
            match exchange::figures(steps.0, starts, budget)? {
                figures @ Figures::Solved { extra, at_junction, .. } if options.plan => {
                    record_bound(puzzle, goals, figures, incumbent);
                    let labels = [a.label, b.label];
                    let steps = exchange::plan::steps(steps.0, steps, starts, labels, extra, at_junction, budget)?;
                    incumbent.offer_plan(METHOD, puzzle, steps);
                }
                figures => record(puzzle, goals, figures, incumbent),
            }
            Ok(())
        }
        MoveGraph::Steps(steps) => on_graph(steps, puzzle, goals, options, budget, incumbent),
        MoveGraph::Leaps(leaps) => on_graph(leaps, puzzle, goals, options, budget, incumbent),
        MoveGraph::Edges(graph) => on_graph(*graph, puzzle, goals, options, budget, incumbent),
    }
}

fn on_graph(
    graph: &impl Adjacency,
    puzzle: &Finite,
    mut goals: [u32; 2],
    options: &Options,
    budget: &Budget,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let labels = [0, 1].map(|piece| puzzle.pieces[piece].label);
    let starts = Ends::new(graph, [0, 1].map(|piece| puzzle.pieces[piece].start), options.threads, budget)?;
    let distances = |goals: [u32; 2]| [0, 1].map(|piece| u64::from(starts.field(piece).plain(goals[piece])));
    let total = |goals: [u32; 2]| distances(goals).iter().sum::<u64>();

    // Interchangeable pebbles always achieve the least sum of distances, so no other assignment matters.
    let mut assignments = vec![goals];
    if labels[0] == labels[1] {
        assignments.push([goals[1], goals[0]]);
        let least = total(assignments[0]).min(total(assignments[1]));
        assignments.retain(|&goals| total(goals) == least);
        goals = assignments[0];
    }
    let distances_now = distances(goals);
    if let Some(piece) = distances_now.iter().position(|&distance| distance == u64::from(UNREACHED)) {
        record(puzzle, goals, Figures::Apart { piece }, incumbent);
        return Ok(());
    }
    incumbent.offer_bound(METHOD, total(goals), Pair::Distances { trips: trips(puzzle, goals, distances_now) });

    let other_ends = if goals.iter().all(|&goal| starts.holds(goal)) {
        None
    } else {
        Some(Ends::new(graph, goals, options.threads, budget)?)
    };
    let ends = other_ends.as_ref().unwrap_or(&starts);
    let mut cheapest: Option<(u64, Shape, [Journey<'_>; 2])> = None;
    for goals in assignments {
        let journeys = [0, 1].map(|piece| Journey { from: starts.field(piece), to: ends.field_of(goals[piece]) });
        if let Some((cost, shape)) = shapes::cheapest(graph, journeys, budget)?
            && cheapest.is_none_or(|(least, ..)| cost < least)
        {
            cheapest = Some((cost, shape, journeys));
        }
    }
    let Some((cost, shape, journeys)) = cheapest else {
        let corridor = Figures::Corridor { distances: distances_now, cells: starts.field(0).reach() };
        record(puzzle, goals, corridor, incumbent);
        return Ok(());
    };

    let goals = journeys.map(|journey| journey.to.cell);
    let at_junction = matches!(shape, Shape::Pass { .. });
    let figures = Figures::Solved { distances: distances(goals), extra: cost - total(goals), at_junction };
    if !options.plan {
        record(puzzle, goals, figures, incumbent);
        return Ok(());
    }
    // The bound stands even if a limit comes while the plan is built.
    record_bound(puzzle, goals, figures, incumbent);
    let _memory = budget.reserve(cost as usize * size_of::<Step>())?;
    incumbent.offer_plan(METHOD, puzzle, plan::steps(graph, journeys, labels, shape, cost, budget)?);
    Ok(())
}

/// Settles `incumbent` without a plan.
fn record(puzzle: &Finite, goals: [u32; 2], figures: Figures, incumbent: &mut Incumbent) {
    record_bound(puzzle, goals, figures, incumbent);
    if let Figures::Solved { distances: [first, second], extra, .. } = figures {
        incumbent.offer(METHOD, (first + second + extra).into(), None);
    }
}

fn record_bound(puzzle: &Finite, goals: [u32; 2], figures: Figures, incumbent: &mut Incumbent) {
    match figures {
        Figures::Solved { distances, extra, at_junction } => {
            let trips = trips(puzzle, goals, distances);
            let evidence = match extra {
                0 => Pair::Distances { trips },
                _ if at_junction => Pair::Junction { trips, extra },
                _ => Pair::Wait { trips, extra },
            };
            incumbent.plan_exists = true;
            incumbent.offer_bound(METHOD, distances[0] + distances[1] + extra, evidence);
        }
        Figures::Apart { piece } => {
            let piece = &puzzle.pieces[piece];
            let from = puzzle.board.name(piece.start);
            let piece = puzzle.setting.name(piece.label).clone();
            incumbent.prove_impossible(METHOD, Pair::Apart { piece, from });
        }
        Figures::Corridor { distances, cells } => {
            incumbent.prove_impossible(METHOD, Pair::Corridor { trips: trips(puzzle, goals, distances), cells });
        }
    }
}

fn trips(puzzle: &Finite, goals: [u32; 2], distances: [u64; 2]) -> Box<[Trip; 2]> {
    Box::new([0, 1].map(|piece| Trip {
        piece: puzzle.setting.name(puzzle.pieces[piece].label).clone(),
        from: puzzle.board.name(puzzle.pieces[piece].start),
        to: puzzle.board.name(goals[piece]),
        distance: distances[piece],
    }))
}
