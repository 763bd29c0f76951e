//! Breadth-first distances, in time linear in the edges.

use super::Adjacency;
use crate::budget::{Budget, Stop};
use crate::machine;

/// The distance of a vertex that no path reaches.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// The distance of every slot from the nearest of `sources`. The caller accounts for the memory.
pub(crate) fn distances(
    graph: &impl Adjacency,
    sources: impl IntoIterator<Item = u32>,
    budget: &Budget,
) -> Result<Vec<u32>, Stop> {
    let mut distance = machine::with_capacity(graph.slots())?;
    distance.resize(graph.slots(), UNREACHED);
    let mut layer: Vec<u32> = sources.into_iter().collect();
    let mut next = Vec::new();
    layer.iter().for_each(|&source| distance[source as usize] = 0);
    let mut ticker = budget.ticker();
    let mut depth = 0;
    while !layer.is_empty() {
        ticker.spend(layer.len())?;
        depth += 1;
        for vertex in layer.drain(..) {
            graph.neighbours(vertex).for_each(|neighbour| {
                if distance[neighbour as usize] == UNREACHED {
                    distance[neighbour as usize] = depth;
                    next.push(neighbour);
                }
            });
        }
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(distance)
}
