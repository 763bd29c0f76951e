//! The moves of a shape.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Adjacency;
use fewest_base::machine;
use fewest_model::puzzle::Step;

use super::fields::{Field, Journey, descend, distances_avoiding};
use super::shapes::Shape;

/// The plan of the cheapest `shape`, which has `cost` moves.
pub(super) fn steps(
    graph: &impl Adjacency,
    journeys: [Journey<'_>; 2],
    labels: [u32; 2],
    shape: Shape,
    cost: u64,
    budget: &Budget,
) -> Result<Vec<Step>, Stop> {
    let _memory = budget.reserve(size_of::<u32>() * (graph.slots() + cost as usize))?;
    let runs = match shape {
        Shape::Wait { piece, at } => wait(graph, journeys, piece, at, budget)?,
        Shape::Pass { at } => pass(graph, journeys, at, budget)?,
    };
    let mut steps = machine::with_capacity(cost as usize)?;
    for (piece, route) in runs {
        budget.check()?;
        steps.extend(route.windows(2).map(|edge| Step { label: labels[piece], from: edge[0], to: edge[1] }));
    }
    Ok(steps)
}

/// A piece, and the cells that it walks along without a pause.
type Run = (usize, Vec<u32>);

fn wait(
    graph: &impl Adjacency,
    journeys: [Journey<'_>; 2],
    piece: usize,
    at: u32,
    budget: &Budget,
) -> Result<Vec<Run>, Stop> {
    let waiter = journeys[piece];
    let mover = journeys[1 - piece];
    let towards = |field: Field<'_>| descend(graph, |vertex| field.avoiding[vertex as usize], at, budget);
    let mut route = mover.route(graph, budget)?;
    if route.contains(&at) {
        let distance = distances_avoiding(graph, mover.to.cell, at, budget)?;
        route = descend(graph, |vertex| distance[vertex as usize], mover.from.cell, budget)?;
    }
    Ok(vec![(piece, reversed(towards(waiter.from)?)), (1 - piece, route), (piece, towards(waiter.to)?)])
}

/// Each piece walks in to the junction and on to a side cell, and later walks out again.
///
/// The nearer start goes in first and the farther goal goes out first, so neither is in the way at its end.
fn pass(graph: &impl Adjacency, journeys: [Journey<'_>; 2], at: u32, budget: &Budget) -> Result<Vec<Run>, Stop> {
    let towards = |field: Field<'_>| descend(graph, |vertex| field.plain(vertex), at, budget);
    let mut ins = [towards(journeys[0].from)?, towards(journeys[1].from)?];
    let way_out = |piece: usize| match journeys[piece].to {
        goal if goal.cell == journeys[1 - piece].from.cell => Ok(ins[1 - piece].clone()),
        goal => towards(goal),
    };
    let mut outs = [way_out(0)?, way_out(1)?];
    let nearer = |routes: &[Vec<u32>; 2]| usize::from(routes[1].len() < routes[0].len());
    let first_in = nearer(&ins);
    let last_out = nearer(&outs);

    // A side cell must be off the route that the other takes meanwhile. Three neighbours always leave a choice.
    let is_clear = |piece: usize, side: u32| {
        (piece != first_in || side != ins[1 - piece][1]) && (piece != last_out || side != outs[1 - piece][1])
    };
    let choices: Vec<u32> = graph.neighbours(at).take(3).collect();
    let mut pairs = choices.iter().flat_map(|&first| choices.iter().map(move |&second| [first, second]));
    let sides = pairs.find(|&[first, second]| first != second && is_clear(0, first) && is_clear(1, second));
    let sides = sides.expect("a junction has three neighbours");

    let mut runs = Vec::new();
    for piece in [first_in, 1 - first_in] {
        let way_in = reversed(std::mem::take(&mut ins[piece]));
        runs.push((piece, way_in));
        runs.push((piece, vec![at, sides[piece]]));
    }
    for piece in [1 - last_out, last_out] {
        let way_out = std::mem::take(&mut outs[piece]);
        runs.push((piece, vec![sides[piece], at]));
        runs.push((piece, way_out));
    }
    Ok(runs)
}

fn reversed(mut route: Vec<u32>) -> Vec<u32> {
    route.reverse();
    route
}
