//! The distance between two cells for `step` on a grid, mostly without looking at the rest of it.
//!
//! A route is as long as the taxicab distance, plus two for each step away from its end. So the search takes all steps
//! towards the end before it allows one more step away.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Graph;
use fewest_model::puzzle::{FiniteBoard, Named};

use super::names::Names;
use crate::move_graph::Lanes;

pub(super) struct TaxicabSearch<'a> {
    graph: &'a Graph,
    places: Vec<(u32, u32)>,
    /// For each vertex, the number of the last search that reached it.
    reached_in: Vec<usize>,
    searches: usize,
}

impl<'a> TaxicabSearch<'a> {
    /// `None` for any other board or rule.
    pub(super) fn new(Names { puzzle, compact, .. }: &'a Names<'a>) -> Option<TaxicabSearch<'a>> {
        let (FiniteBoard::Grid(grid), Some(Named::Step), Lanes::Shared(graph)) =
            (&puzzle.board, puzzle.setting.rules[0].name(), &compact.graph)
        else {
            return None;
        };
        let places = compact.cells.iter().map(|&cell| grid.coordinates(cell)).collect();
        Some(TaxicabSearch { graph, places, reached_in: vec![0; graph.len()], searches: 0 })
    }

    /// The distance from one vertex to each of some others in turn.
    pub(super) fn distance_by(
        &mut self,
        mut from: u32,
        ends: impl Iterator<Item = u32>,
        budget: &Budget,
    ) -> Result<Option<u64>, Stop> {
        let mut total = 0;
        for to in ends {
            let Some(distance) = self.distance(from, to, budget)? else { return Ok(None) };
            total += distance;
            from = to;
        }
        Ok(Some(total))
    }

    fn distance(&mut self, from: u32, to: u32, budget: &Budget) -> Result<Option<u64>, Stop> {
        self.searches += 1;
        let (end_x, end_y) = self.places[to as usize];
        let taxicab = |vertex: u32| {
            let (x, y) = self.places[vertex as usize];
            u64::from(x.abs_diff(end_x)) + u64::from(y.abs_diff(end_y))
        };
        let mut now = vec![from];
        let mut later = Vec::new();
        let mut length = taxicab(from);
        let mut ticker = budget.ticker();
        while !now.is_empty() {
            while let Some(vertex) = now.pop() {
                ticker.tick()?;
                if vertex == to {
                    return Ok(Some(length));
                } else if self.reached_in[vertex as usize] != self.searches {
                    self.reached_in[vertex as usize] = self.searches;
                    for &next in self.graph.adjacent(vertex) {
                        if taxicab(next) < taxicab(vertex) { now.push(next) } else { later.push(next) }
                    }
                }
            }
            std::mem::swap(&mut now, &mut later);
            length += 2;
        }
        Ok(None)
    }
}
