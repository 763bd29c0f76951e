//! Graphs, undirected and directed, and their algorithms. Nothing here knows of puzzles.

mod biconnected;
mod colours;
mod components;
mod digraph;
mod distances;
mod flood;
mod flow;
mod matching;
mod queue;

pub use biconnected::Biconnected;
pub use colours::is_bipartite;
pub use components::Arcs;
pub use digraph::{Digraph, NO_WAY, WeightedArc};
pub use distances::{UNREACHED, distances, priced_distances};
pub use flood::Flood;
pub use flow::{Flow, Stranded, cheapest_flow};
pub use matching::Assignment;
pub use queue::Queue;

/// An undirected graph without loops or parallel edges, whose vertices are numbers below `slots`.
pub trait Adjacency: Sync {
    /// The length of an array with a place for every vertex. Some numbers below it may be no vertex.
    fn slots(&self) -> usize;

    fn contains(&self, vertex: u32) -> bool;

    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32>;

    /// Whether this slot is a vertex with three neighbours or more.
    #[inline]
    fn is_junction(&self, slot: u32) -> bool {
        self.contains(slot) && self.neighbours(slot).count() > 2
    }

    fn vertices(&self) -> impl Iterator<Item = u32> {
        (0..self.slots() as u32).filter(|&vertex| self.contains(vertex))
    }
}

/// Adjacency lists in one array, on the vertices `0..len`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// Loops and repeated edges are left out. Time O(E log E).
    pub fn from_edges(len: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
        let mut arcs: Vec<_> = edges.into_iter().filter(|(a, b)| a != b).flat_map(|(a, b)| [(a, b), (b, a)]).collect();
        arcs.sort_unstable();
        arcs.dedup();
        let mut rest = arcs.iter().peekable();
        let mut graph = Graph::with_capacity(len, arcs.len());
        for vertex in 0..len as u32 {
            graph.push_vertex(std::iter::from_fn(|| rest.next_if(|arc| arc.0 == vertex).map(|arc| arc.1)));
        }
        graph
    }

    /// No vertices yet, with room for `len` of them and for `arcs` neighbours in all.
    pub fn with_capacity(len: usize, arcs: usize) -> Graph {
        let mut starts = Vec::with_capacity(len + 1);
        starts.push(0);
        Graph { starts, targets: Vec::with_capacity(arcs) }
    }

    /// Adds the next vertex. Each edge must be given from both of its ends.
    pub fn push_vertex(&mut self, neighbours: impl IntoIterator<Item = u32>) {
        self.targets.extend(neighbours);
        self.starts.push(self.targets.len() as u32);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn adjacent(&self, vertex: u32) -> &[u32] {
        &self.targets[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Each edge once, with its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.len() as u32).flat_map(|a| self.adjacent(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
    }
}

impl Adjacency for Graph {
    fn slots(&self) -> usize {
        self.len()
    }

    #[inline]
    fn contains(&self, vertex: u32) -> bool {
        (vertex as usize) < self.len()
    }

    #[inline]
    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.adjacent(vertex).iter().copied()
    }
}
