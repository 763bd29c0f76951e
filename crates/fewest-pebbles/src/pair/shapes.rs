//! The cheapest plan of each shape, from distances alone.
//!
//! Write d for distance and d_x for distance without the cell x. For A from a to a' and B from b to b':
//! - A waits at x while B goes home in d_b(a, x) + d_x(b, b') + d_b'(x, a') moves, or the other way round;
//! - they pass at a cell v with three neighbours or more in d(a, v) + d(b, v) + d(v, a') + d(v, b') + 4.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, UNREACHED};

use super::fields::Journey;
use super::replacement::lengths_without;

/// The slots that are scanned between two looks at the budget.
const STRETCH: usize = 1 << 12;
/// The moves in which both pieces step aside at a junction and back.
const SIDESTEPS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Wait { piece: usize, at: u32 },
    Pass { at: u32 },
}

/// The cheapest shape so far. Any sum that holds an unreached distance is at least the first `cost`.
struct Cheapest {
    cost: u64,
    shape: Option<Shape>,
}

impl Cheapest {
    #[inline]
    fn offer(&mut self, cost: u64, shape: Shape, is_allowed: impl FnOnce() -> bool) {
        if cost < self.cost && is_allowed() {
            self.cost = cost;
            self.shape = Some(shape);
        }
    }
}

/// The optimum and a shape that achieves it, or `None` if no plan exists. Each piece must reach its goal alone.
pub(super) fn cheapest(
    graph: &impl Adjacency,
    journeys: [Journey<'_>; 2],
    budget: &Budget,
) -> Result<Option<(u64, Shape)>, Stop> {
    let alone = journeys[0].distance() + journeys[1].distance();
    let _memory = budget.reserve(graph.slots() + 4 * alone as usize)?;
    let mut ticker = budget.ticker();
    let mut cheapest = Cheapest { cost: UNREACHED.into(), shape: None };
    let len = graph.slots() as u32;
    let stretches = (0..len).step_by(STRETCH).map(|first| first..len.min(first + STRETCH as u32));
    // An exchange, played backwards, is the same exchange with the roles changed.
    let is_exchange = (0..2).all(|piece| journeys[piece].from.cell == journeys[1 - piece].to.cell);

    // A piece that waits off one shortest route of the other does not delay it.
    let mut routes = Vec::new();
    for piece in 0..if is_exchange { 1 } else { 2 } {
        let waiter = journeys[piece];
        let mover = journeys[1 - piece];
        let route = mover.route(graph, budget)?;
        let mut on_route = vec![false; graph.slots()];
        for &vertex in &route {
            on_route[vertex as usize] = true;
        }
        let distance = mover.distance();
        for stretch in stretches.clone() {
            ticker.spend(STRETCH)?;
            let slots = stretch.start as usize..stretch.end as usize;
            for ((at, from), to) in stretch.zip(&waiter.from.avoiding[slots.clone()]).zip(&waiter.to.avoiding[slots]) {
                let cost = u64::from(*from) + u64::from(*to) + distance;
                cheapest.offer(cost, Shape::Wait { piece, at }, || !on_route[at as usize]);
            }
        }
        if cheapest.cost == alone {
            return Ok(cheapest.shape.map(|shape| (alone, shape)));
        }
        routes.push(route);
    }

    for stretch in stretches {
        if cheapest.cost <= alone + SIDESTEPS {
            break;
        }
        ticker.spend(STRETCH)?;
        for at in stretch.filter(|&at| graph.is_junction(at)) {
            cheapest.offer(journeys[0].through(at) + journeys[1].through(at) + SIDESTEPS, Shape::Pass { at }, || true);
        }
    }

    // A piece that waits on that route sends the other round it.
    for (piece, route) in routes.iter().enumerate() {
        let waiter = journeys[piece];
        let mover = journeys[1 - piece];
        let least_wait = route.iter().map(|&at| waiter.waiting_at(at)).min().unwrap_or(u64::MAX);
        let useful = cheapest.cost.saturating_sub(least_wait);
        if useful > mover.distance() {
            for (&at, length) in route.iter().zip(lengths_without(graph, mover, route, useful as u32, budget)?) {
                cheapest.offer(waiter.waiting_at(at) + u64::from(length), Shape::Wait { piece, at }, || true);
            }
        }
    }
    Ok(cheapest.shape.map(|shape| (cheapest.cost, shape)))
}
