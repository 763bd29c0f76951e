//! Breadth-first distances, in time linear in the edges.

use super::{Adjacency, Graph};
use crate::budget::{Budget, Stop};
use crate::machine;

/// The distance of a vertex that no path reaches.
pub const UNREACHED: u32 = u32::MAX;

/// The distance of every slot from the nearest of `sources`. The caller accounts for the memory.
pub fn distances(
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

/// For each vertex, the least of distance plus price over all `goals`, or `None` where none is reached.
pub fn priced_distances(graph: &Graph, mut goals: Vec<(u32, i64)>, budget: &Budget) -> Result<Vec<Option<i64>>, Stop> {
    goals.sort_unstable_by_key(|&(_, price)| std::cmp::Reverse(price));
    let mut heights = vec![None; graph.len()];
    let mut ticker = budget.ticker();
    let mut layer = Vec::new();
    let mut next = Vec::new();
    let mut height = 0;
    loop {
        height = match goals.last() {
            _ if !layer.is_empty() => height + 1,
            Some(&(_, price)) => price,
            None => break,
        };
        let mut reach = |cell: u32| {
            if heights[cell as usize].is_none() {
                heights[cell as usize] = Some(height);
                next.push(cell);
            }
        };
        for cell in layer.drain(..) {
            ticker.tick()?;
            graph.adjacent(cell).iter().copied().for_each(&mut reach);
        }
        while let Some((cell, _)) = goals.pop_if(|&mut (_, price)| price == height) {
            reach(cell);
        }
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(heights)
}
