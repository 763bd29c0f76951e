//! Minimum-cost flow: the cheapest way to bring one unit from each source to a sink of its own.
//!
//! Successive shortest paths in phases: one search sets potentials, and then every path that they make
//! tight is used. Where each edge costs 1, reduced costs are 0, 1 or 2, so a phase takes linear time. There are then
//! seldom more phases than the longest path has edges.

use super::Graph;
use super::queue::Queue;
use crate::budget::{Budget, Stop};

/// A minimum-cost flow, and the dual solution that shows it to be one.
pub struct Flow {
    /// For each vertex, the neighbours that send units to it, and how many. It has no cycle.
    pub inflow: Vec<Inflow>,
    /// The sinks that get a unit, each with its price. Only a required sink's price may be negative.
    ///
    /// With every other sink free of charge, each source's cheapest distance plus price, summed, less the sum
    /// of the prices, is the cost of the flow.
    pub prices: Vec<(u32, i64)>,
    pub cost: u64,
    /// Units may take just those edges along which this rises by their length.
    pub potential: Vec<u64>,
}

impl Flow {
    /// Sends one more unit along an edge, or cancels one that comes the other way.
    pub fn send(&mut self, from: u32, to: u32) {
        send(&mut self.inflow, from, to);
    }
}

/// Why there is no flow: the sources from which, together, no further sink that is still open can be reached.
pub struct Stranded(pub Vec<u32>);

type Inflow = smallvec::SmallVec<[(u32, u32); 2]>;

/// Every `required` sink gets a unit, and the other units go to `optional` sinks.
///
/// `length` is that of an edge in one direction, or `None` if it is closed that way. No vertex is a source twice or a
/// sink twice.
pub fn cheapest_flow(
    graph: &Graph,
    length: impl Fn(u32, u32) -> Option<u64>,
    sources: &[u32],
    required: &[u32],
    optional: &[u32],
    budget: &Budget,
) -> Result<Result<Flow, Stranded>, Stop> {
    let _memory = budget.reserve(graph.len() * (size_of::<Inflow>() + 56))?;
    let mut network = Network {
        graph,
        is_unit: graph.edges().all(|[a, b]| length(a, b).max(length(b, a)) == Some(1)),
        length,
        inflow: vec![Inflow::new(); graph.len()],
        potential: vec![0; graph.len()],
        distance: vec![0; graph.len()],
        is_waiting: vec![false; graph.len()],
        waiting: sources.to_vec(),
        next_arc: vec![0; graph.len()],
        on_path: vec![false; graph.len()],
        filled: Vec::new(),
    };
    sources.iter().for_each(|&source| network.is_waiting[source as usize] = true);

    // Each required sink must be served at some time, so a shortest path to any of them is a right step.
    let mut open = required.to_vec();
    while !open.is_empty() {
        let farthest = network.search(budget)?;
        if open.iter().all(|&sink| network.distance[sink as usize] == FAR) {
            return Ok(Err(network.stranded(sources)));
        }
        network.raise(farthest);
        network.serve(&mut open, |_| true, budget)?;
    }

    // Optional sinks compete, so only the nearest may be served. `level` is their common potential.
    let mut open = optional.to_vec();
    let mut level = open.iter().map(|&sink| network.potential[sink as usize]).min().unwrap_or(0);
    while !network.waiting.is_empty() {
        network.search(budget)?;
        let reached = open.iter().map(|&sink| sink as usize).filter(|&sink| network.distance[sink] != FAR);
        let Some(nearest) = reached.map(|sink| network.potential[sink] + network.distance[sink]).min() else {
            return Ok(Err(network.stranded(sources)));
        };
        network.raise(nearest - level);
        level = nearest;
        network.serve(&mut open, |potential| potential == level, budget)?;
    }

    let price = |&sink: &u32| (sink, level as i64 - network.potential[sink as usize] as i64);
    // Each unit rises by what it costs.
    let sum = |vertices: &[u32]| vertices.iter().map(|&at| u128::from(network.potential[at as usize])).sum::<u128>();
    let cost = (sum(&network.filled) - sum(sources)).try_into().map_err(|_| Stop::Memory)?;
    let prices = network.filled.iter().map(price).collect();
    Ok(Ok(Flow { prices, cost, inflow: network.inflow, potential: network.potential }))
}

const FAR: u64 = u64::MAX;

struct Network<'a, L> {
    graph: &'a Graph,
    length: L,
    is_unit: bool,
    inflow: Vec<Inflow>,
    /// Rises by at most its length along an edge, by just that wherever units flow, and is 0 at waiting sources.
    potential: Vec<u64>,
    distance: Vec<u64>,
    is_waiting: Vec<bool>,
    waiting: Vec<u32>,
    next_arc: Vec<u32>,
    on_path: Vec<bool>,
    filled: Vec<u32>,
}

impl<L: Fn(u32, u32) -> Option<u64>> Network<'_, L> {
    /// The reduced cost of sending a unit, which is 0 if that cancels one that comes the other way.
    #[inline]
    fn cost(&self, from: u32, to: u32) -> Option<u64> {
        let here = self.potential[from as usize];
        let there = self.potential[to as usize];
        if here > there && self.inflow[from as usize].iter().any(|&(sender, _)| sender == to) {
            return Some(0);
        }
        (self.length)(from, to).map(|length| length + here - there)
    }

    /// Sets reduced distances from the waiting sources, and returns the greatest that is finite.
    fn search(&mut self, budget: &Budget) -> Result<u64, Stop> {
        let mut queue = Queue::default();
        let mut entries = Vec::new();
        let mut ticker = budget.ticker();
        queue.reset(self.is_unit);
        self.distance.fill(FAR);
        self.waiting.iter().for_each(|&source| self.distance[source as usize] = 0);
        // Most vertices are reached at no cost, and need not go through the queue.
        let mut level = self.waiting.clone();
        let mut depth = 0;
        loop {
            while let Some(vertex) = level.pop() {
                ticker.tick()?;
                for &next in self.graph.adjacent(vertex) {
                    if self.distance[next as usize] > depth
                        && let Some(cost) = self.cost(vertex, next)
                        && depth + cost < self.distance[next as usize]
                    {
                        self.distance[next as usize] = depth + cost;
                        if cost == 0 {
                            level.push(next);
                        } else {
                            entries.push(next);
                            queue.push(depth + cost);
                        }
                    }
                }
            }
            let is_current = |&(depth, entry): &(u64, usize)| self.distance[entries[entry] as usize] == depth;
            let Some((next, entry)) = std::iter::from_fn(|| queue.pop()).find(is_current) else { return Ok(depth) };
            depth = next;
            level.push(entries[entry]);
        }
    }

    fn stranded(&self, sources: &[u32]) -> Stranded {
        Stranded(sources.iter().copied().filter(|&source| self.distance[source as usize] != FAR).collect())
    }

    fn raise(&mut self, most: u64) {
        self.potential
            .iter_mut()
            .zip(&self.distance)
            .for_each(|(potential, distance)| *potential += most.min(*distance));
    }

    /// Serves open sinks whose potential is `wanted` along tight paths, one at least, and takes them off the list.
    fn serve(&mut self, open: &mut Vec<u32>, wanted: impl Fn(u64) -> bool, budget: &Budget) -> Result<(), Stop> {
        self.next_arc.fill(0);
        let mut ticker = budget.ticker();
        let mut path = Vec::new();
        let mut unserved = Vec::new();
        for &sink in open.iter() {
            if wanted(self.potential[sink as usize]) {
                path.push(sink);
            }
            // Walk back from the sink. No arc is tried again in this phase once it has led nowhere.
            while let Some(&vertex) = path.last().filter(|&&vertex| !self.is_waiting[vertex as usize]) {
                ticker.tick()?;
                self.on_path[vertex as usize] = true;
                match self.graph.adjacent(vertex).get(self.next_arc[vertex as usize] as usize) {
                    Some(&from) if !self.is_spent(from) && self.cost(from, vertex) == Some(0) => path.push(from),
                    Some(_) => self.next_arc[vertex as usize] += 1,
                    None => {
                        self.on_path[vertex as usize] = false;
                        path.pop();
                    }
                }
            }
            let Some(&source) = path.last() else {
                unserved.push(sink);
                continue;
            };
            self.is_waiting[source as usize] = false;
            self.filled.push(sink);
            path.windows(2).for_each(|arc| send(&mut self.inflow, arc[1], arc[0]));
            path.drain(..).for_each(|vertex| self.on_path[vertex as usize] = false);
        }
        *open = unserved;
        self.waiting.retain(|&source| self.is_waiting[source as usize]);
        Ok(())
    }

    fn is_spent(&self, vertex: u32) -> bool {
        let exhausted = self.next_arc[vertex as usize] as usize == self.graph.adjacent(vertex).len();
        self.on_path[vertex as usize] || (exhausted && !self.is_waiting[vertex as usize])
    }
}

fn send(inflow: &mut [Inflow], from: u32, to: u32) {
    let against = &mut inflow[from as usize];
    if let Some(arc) = against.iter().position(|&(sender, _)| sender == to) {
        against[arc].1 -= 1;
        against.retain(|arc| arc.1 > 0);
    } else if let Some(arc) = inflow[to as usize].iter_mut().find(|arc| arc.0 == from) {
        arc.1 += 1;
    } else {
        inflow[to as usize].push((from, 1));
    }
}
