//! A directed graph in one array, with floods and strongly connected components (Kosaraju), all in linear time.
//!
//! Nothing recurses, since a maze's paths are longer than any stack.

use crate::budget::{Budget, Stop};

const UNSEEN: u32 = u32::MAX;

pub struct Arcs {
    /// By vertex: where its successors begin in `heads`. One more entry ends the last list.
    firsts: Vec<usize>,
    heads: Vec<u32>,
}

impl Default for Arcs {
    fn default() -> Arcs {
        Arcs { firsts: vec![0], heads: Vec::new() }
    }
}

impl Arcs {
    pub fn push_vertex(&mut self, successors: &[u32]) {
        self.heads.extend(successors);
        self.firsts.push(self.heads.len());
    }

    pub fn vertex_count(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn successors(&self, vertex: u32) -> &[u32] {
        &self.heads[self.firsts[vertex as usize]..self.firsts[vertex as usize + 1]]
    }

    pub fn reversed(&self, budget: &Budget) -> Result<Arcs, Stop> {
        let mut ticker = budget.ticker();
        let mut firsts = vec![0; self.firsts.len()];
        for &head in &self.heads {
            ticker.tick()?;
            firsts[head as usize] += 1;
        }
        for vertex in 1..firsts.len() {
            firsts[vertex] += firsts[vertex - 1];
        }
        // Each list is filled from its end, which leaves its entry of `firsts` at its beginning.
        let mut heads = vec![0; self.heads.len()];
        for tail in 0..self.vertex_count() as u32 {
            ticker.tick()?;
            for &head in self.successors(tail) {
                firsts[head as usize] -= 1;
                heads[firsts[head as usize]] = tail;
            }
        }
        Ok(Arcs { firsts, heads })
    }

    /// By vertex: whether a path leads there from `source`.
    pub fn flood(&self, source: u32, budget: &Budget) -> Result<Vec<bool>, Stop> {
        let mut marks = vec![UNSEEN; self.vertex_count()];
        self.mark_from(source, &mut marks, budget)?;
        Ok(marks.into_iter().map(|mark| mark != UNSEEN).collect())
    }

    /// By vertex: one vertex of its strongly connected component, the same for all of them.
    pub fn components(&self, reversed: &Arcs, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut roots = vec![UNSEEN; self.vertex_count()];
        for vertex in self.finishing_order(budget)?.into_iter().rev() {
            if roots[vertex as usize] == UNSEEN {
                reversed.mark_from(vertex, &mut roots, budget)?;
            }
        }
        Ok(roots)
    }

    /// Writes `source` into the marks of all that it reaches through vertices without a mark.
    fn mark_from(&self, source: u32, marks: &mut [u32], budget: &Budget) -> Result<(), Stop> {
        let mut ticker = budget.ticker();
        let mut stack = vec![source];
        marks[source as usize] = source;
        while let Some(vertex) = stack.pop() {
            ticker.spend(1 + self.successors(vertex).len())?;
            for &next in self.successors(vertex) {
                if marks[next as usize] == UNSEEN {
                    marks[next as usize] = source;
                    stack.push(next);
                }
            }
        }
        Ok(())
    }

    /// The vertices in the order in which a depth-first search is done with them.
    fn finishing_order(&self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut ticker = budget.ticker();
        let mut order = Vec::with_capacity(self.vertex_count());
        // By vertex: how many of its successors were tried.
        let mut tried = vec![UNSEEN; self.vertex_count()];
        let mut path = Vec::new();
        for root in 0..self.vertex_count() as u32 {
            if tried[root as usize] == UNSEEN {
                tried[root as usize] = 0;
                path.push(root);
            }
            while let Some(&vertex) = path.last() {
                ticker.tick()?;
                let Some(&next) = self.successors(vertex).get(tried[vertex as usize] as usize) else {
                    order.push(vertex);
                    path.pop();
                    continue;
                };
                tried[vertex as usize] += 1;
                if tried[next as usize] == UNSEEN {
                    tried[next as usize] = 0;
                    path.push(next);
                }
            }
        }
        Ok(order)
    }
}
