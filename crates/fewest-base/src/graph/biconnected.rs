//! Biconnected components, or *bicomponents* (Hopcroft and Tarjan, 1973), in time linear in the edges.
//!
//! A bicomponent is a bridge, or a largest set of edges of which any two lie on a cycle. In the search tree each bicomponent
//! hangs from one vertex, its *top*, by one child, its *head*. Every vertex but the root lies below the top of
//! exactly one bicomponent: that of the edge to its parent.

use super::{Graph, UNREACHED};
use crate::budget::{Budget, Stop};

pub struct Biconnected {
    /// The vertices, each before its descendants, which follow it without a gap.
    pub order: Vec<u32>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    place: u32,
    parent: u32,
    size: u32,
    head: u32,
    bridge: bool,
}

impl Biconnected {
    /// The caller accounts for the memory, which is at most 40 bytes for each vertex.
    pub fn new(graph: &Graph, root: u32, budget: &Budget) -> Result<Biconnected, Stop> {
        let unseen = Node { place: UNREACHED, parent: root, size: 1, head: root, bridge: false };
        let mut nodes = vec![unseen; graph.len()];
        let mut order = Vec::with_capacity(graph.len());
        // The earliest place that an edge from the subtree reaches, apart from the edge to the parent.
        let mut low = vec![UNREACHED; graph.len()];
        let mut tried = vec![0u32; graph.len()];
        let mut ticker = budget.ticker();
        nodes[root as usize].place = 0;
        order.push(root);
        let mut vertex = root as usize;
        loop {
            ticker.tick()?;
            let Node { parent, size, .. } = nodes[vertex];
            if let Some(&next) = graph.adjacent(vertex as u32).get(tried[vertex] as usize) {
                tried[vertex] += 1;
                let node = &mut nodes[next as usize];
                if node.place == UNREACHED {
                    node.place = order.len() as u32;
                    node.parent = vertex as u32;
                    order.push(next);
                    vertex = next as usize;
                } else if next != parent {
                    low[vertex] = low[vertex].min(node.place);
                }
            } else if vertex == root as usize {
                break;
            } else {
                nodes[parent as usize].size += size;
                low[parent as usize] = low[parent as usize].min(low[vertex]);
                vertex = parent as usize;
            }
        }
        for &vertex in &order[1..] {
            let above = nodes[nodes[vertex as usize].parent as usize];
            let node = &mut nodes[vertex as usize];
            let low = low[vertex as usize];
            node.head = if low < above.place { above.head } else { vertex };
            node.bridge = low > above.place;
        }
        Ok(Biconnected { order, nodes })
    }

    pub fn root(&self) -> u32 {
        self.order[0]
    }

    /// The vertex's index in `order`.
    #[inline]
    pub fn place(&self, vertex: u32) -> u32 {
        self.nodes[vertex as usize].place
    }

    /// The root is its own parent.
    #[inline]
    pub fn parent(&self, vertex: u32) -> u32 {
        self.nodes[vertex as usize].parent
    }

    /// How many vertices the subtree has, its own top one included.
    #[inline]
    pub fn size(&self, vertex: u32) -> u32 {
        self.nodes[vertex as usize].size
    }

    /// The head of the bicomponent that holds the edge to the parent. The root is its own head, of no bicomponent.
    #[inline]
    pub fn head(&self, vertex: u32) -> u32 {
        self.nodes[vertex as usize].head
    }

    /// Whether the edge to the parent lies on no cycle.
    #[inline]
    pub fn hangs_by_bridge(&self, vertex: u32) -> bool {
        self.nodes[vertex as usize].bridge
    }

    /// Whether the vertex is in the bicomponent with this head, as its top or below it.
    #[inline]
    pub fn holds(&self, head: u32, vertex: u32) -> bool {
        self.head(vertex) == head || self.parent(head) == vertex
    }

    /// The vertices of each bicomponent that is no bridge: its top, its head, then the others. Upper bicomponents come first.
    pub fn cyclic(&self) -> Vec<Vec<u32>> {
        let mut index = vec![0; self.order.len()];
        let mut bicomponents: Vec<Vec<u32>> = Vec::new();
        for &vertex in self.order[1..].iter().filter(|&&vertex| !self.hangs_by_bridge(vertex)) {
            if self.head(vertex) == vertex {
                index[vertex as usize] = bicomponents.len() as u32;
                bicomponents.push(vec![self.parent(vertex)]);
            }
            bicomponents[index[self.head(vertex) as usize] as usize].push(vertex);
        }
        bicomponents
    }

    /// One of the [`cyclic`](Self::cyclic) bicomponents as a graph, whose vertex `i` is `members[i]`.
    pub fn extract(&self, graph: &Graph, members: &[u32], number: &mut [u32]) -> Graph {
        (0..).zip(members).for_each(|(index, &vertex)| number[vertex as usize] = index);
        let top = members[0];
        let head = members[1];
        // The top may be in very many bicomponents, so its edges are found from their other ends.
        let beside_top = (1..).zip(&members[1..]).filter(|(_, vertex)| graph.adjacent(**vertex).contains(&top));
        let mut bicomponent = Graph::with_capacity(members.len(), 2 * members.len());
        bicomponent.push_vertex(beside_top.map(|(index, _)| index));
        for &vertex in &members[1..] {
            let inside = graph.adjacent(vertex).iter().filter(|&&next| self.holds(head, next));
            bicomponent.push_vertex(inside.map(|&next| number[next as usize]));
        }
        bicomponent
    }
}
