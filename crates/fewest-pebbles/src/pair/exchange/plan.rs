//! The moves of an exchange whose cost is known. A flood finds the shortest path, and only where that is a corridor does
//! a breadth-first search look beyond its ends.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Adjacency;
use fewest_base::machine;
use fewest_model::puzzle::{Grid, Step};

use super::flood::{self, Route};

/// A cell's distance modulo 3, plus 1. Only a neighbour that is one nearer has the mark before.
type Mark = u8;
const UNSEEN: Mark = 0;
const ON_PATH: Mark = 4;

struct Search<'a, G> {
    graph: &'a G,
    marks: Box<[Mark]>,
    budget: &'a Budget,
}

impl<G: Adjacency> Search<'_, G> {
    /// A shortest way over unseen cells, from the first that `is_end` back to `from`.
    fn way(&mut self, from: u32, is_end: impl Fn(u32) -> bool) -> Result<Option<Vec<u32>>, Stop> {
        let mut layer = vec![from];
        let mut next = Vec::new();
        let mut length = 0;
        let mut ticker = self.budget.ticker();
        self.marks[from as usize] = 1;
        let end = loop {
            if let Some(&end) = layer.iter().find(|&&cell| is_end(cell)) {
                break end;
            } else if layer.is_empty() {
                return Ok(None);
            }
            ticker.spend(layer.len())?;
            length += 1;
            let mark = (length % 3) as Mark + 1;
            for cell in layer.drain(..) {
                for to in self.graph.neighbours(cell) {
                    if self.marks[to as usize] == UNSEEN {
                        self.marks[to as usize] = mark;
                        next.push(to);
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
        };
        let mut way = machine::with_capacity(length + 1)?;
        way.extend(std::iter::successors(Some(end), |&cell| self.parent(cell).filter(|_| cell != from)));
        Ok(Some(way))
    }

    fn parent(&self, cell: u32) -> Option<u32> {
        let before = (self.marks[cell as usize] + 1) % 3 + 1;
        self.graph.neighbours(cell).find(|&other| self.marks[other as usize] == before)
    }
}

/// The plan so far. The two pieces are numbered 0 and 1.
struct Writer<'a> {
    steps: Vec<Step>,
    labels: [u32; 2],
    budget: &'a Budget,
}

impl Writer<'_> {
    /// Takes the piece from the first of these cells to the last.
    fn along(&mut self, piece: usize, way: &[u32]) -> Result<(), Stop> {
        let label = self.labels[piece];
        self.steps.extend(way.windows(2).map(|edge| Step { label, from: edge[0], to: edge[1] }));
        self.budget.check()
    }

    /// Takes it from the last to the first.
    fn against(&mut self, piece: usize, way: &[u32]) -> Result<(), Stop> {
        let label = self.labels[piece];
        self.steps.extend(way.windows(2).rev().map(|edge| Step { label, from: edge[1], to: edge[0] }));
        self.budget.check()
    }

    /// Takes the piece from its start to the other's. The path leads from piece 1 to piece 0.
    fn across(&mut self, piece: usize, path: &[u32]) -> Result<(), Stop> {
        if piece == 0 { self.against(piece, path) } else { self.along(piece, path) }
    }

    /// Both go out along the `arm`, which leads from a junction to the `near` piece, and pass by two `sides` of that.
    fn pass(&mut self, near: usize, path: &[u32], arm: &[u32], sides: &[u32]) -> Result<(), Stop> {
        let far = 1 - near;
        let junction = arm[0];
        self.against(near, arm)?;
        self.along(near, &[junction, sides[0]])?;
        self.across(far, path)?;
        self.against(far, arm)?;
        self.along(far, &[junction, sides[1]])?;
        self.along(near, &[sides[0], junction])?;
        self.along(near, arm)?;
        self.across(near, path)?;
        self.along(far, &[sides[1], junction])?;
        self.along(far, arm)
    }
}

/// `graph` has the steps of `grid`. `extra` is what the optimum takes beyond twice the distance, and
/// `at_junction` whether the two pass at one.
pub(crate) fn steps(
    grid: &Grid,
    graph: &impl Adjacency,
    cells: [u32; 2],
    labels: [u32; 2],
    extra: u64,
    at_junction: bool,
    budget: &Budget,
) -> Result<Vec<Step>, Stop> {
    let [a, b] = cells;
    // From b to a.
    let Route { cells: path, fork } = flood::route(grid, cells, budget)?.expect("the cost is known");
    let cost = 2 * (path.len() - 1) + extra as usize;
    let mut memory = budget.reserve(cost * (size_of::<Step>() + 8))?;
    let mut plan = Writer { steps: machine::with_capacity(cost)?, labels, budget };
    // A shortest path has no chord, so a third neighbour is off it.
    let aside = |place: usize| {
        let side = graph.neighbours(path[place]).find(|&cell| cell != path[place - 1] && cell != path[place + 1])?;
        Some((place, [&[side], &path[place..]].concat()))
    };
    let waiting = if extra == 2 { (1..path.len() - 1).find_map(aside) } else { fork };
    if let Some((place, way)) = waiting {
        plan.against(0, &way)?;
        plan.along(1, &path)?;
        plan.along(0, &[way[0], path[place]])?;
        plan.against(0, &path[..=place])?;
        return Ok(plan.steps);
    }
    // The path is a corridor.
    memory.grow(graph.slots())?;
    let mut search = Search { graph, marks: machine::zeroed(graph.slots())?, budget };
    let mut beyond = |from: u32, is_end: &dyn Fn(u32) -> bool| {
        search.marks.fill(UNSEEN);
        for &cell in &path {
            search.marks[cell as usize] = ON_PATH;
        }
        search.way(from, is_end)
    };
    if !at_junction {
        let last_cells: Vec<u32> = graph.neighbours(b).filter(|&cell| cell != path[1]).collect();
        let round = beyond(a, &|cell| last_cells.contains(&cell))?.expect("a route avoids the corridor");
        plan.against(0, &round)?;
        plan.along(1, &path)?;
        plan.along(0, &[round[0], b])?;
        return Ok(plan.steps);
    }
    for near in [0, 1] {
        let arm = beyond(cells[near], &|cell| graph.is_junction(cell))?;
        let Some(arm) = arm.filter(|arm| 4 * arm.len() as u64 == extra) else { continue };
        let into_path = if near == 0 { path[path.len() - 2] } else { path[1] };
        let inward = arm.get(1).copied().unwrap_or(into_path);
        let sides: Vec<u32> = graph.neighbours(arm[0]).filter(|&cell| cell != inward).collect();
        plan.pass(near, &path, &arm, &sides)?;
        break;
    }
    Ok(plan.steps)
}
