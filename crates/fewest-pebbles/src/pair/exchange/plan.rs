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
        let (mut layer, mut next, mut length, mut ticker) = (vec![from], Vec::new(), 0, self.budget.ticker());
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
                self.graph.neighbours(cell).for_each(|to| {
                    if self.marks[to as usize] == UNSEEN {
                        self.marks[to as usize] = mark;
                        next.push(to);
                    }
                });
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

/// `graph` has the steps of `grid`. `extra` is what the optimum takes beyond twice the distance, and `at_junction` whether the two pass at one.
pub fn steps(
    (grid, graph): (&Grid, &impl Adjacency),
    cells: [u32; 2],
    labels: [u32; 2],
    (extra, at_junction): (u64, bool),
    budget: &Budget,
) -> Result<Vec<Step>, Stop> {
    let [a, b] = cells;
    // From b to a.
    let Route { cells: path, fork } = flood::route(grid, cells, budget)?.expect("the cost is known");
    let cost = 2 * (path.len() - 1) + extra as usize;
    let mut memory = budget.reserve(cost * (size_of::<Step>() + 8))?;
    let mut steps = machine::with_capacity(cost)?;
    let mut walk = |piece: usize, way: &[u32], is_backwards: bool| {
        let (label, edges) = (labels[piece], way.windows(2));
        match is_backwards {
            true => steps.extend(edges.rev().map(|edge| Step { label, from: edge[1], to: edge[0] })),
            false => steps.extend(edges.map(|edge| Step { label, from: edge[0], to: edge[1] })),
        }
        budget.check()
    };
    // A shortest path has no chord, so a third neighbour is off it.
    let aside = |place: usize| {
        let side = graph.neighbours(path[place]).find(|&cell| cell != path[place - 1] && cell != path[place + 1])?;
        Some((place, [&[side], &path[place..]].concat()))
    };
    let waiting = if extra == 2 { (1..path.len() - 1).find_map(aside) } else { fork };
    if let Some((place, way)) = waiting {
        walk(0, &way, true)?;
        walk(1, &path, false)?;
        walk(0, &[way[0], path[place]], false)?;
        walk(0, &path[..=place], true)?;
        return Ok(steps);
    }
    // The path is a corridor.
    memory.grow(graph.slots())?;
    let mut search = Search { graph, marks: machine::zeroed(graph.slots())?, budget };
    let mut beyond = |from: u32, is_end: &dyn Fn(u32) -> bool| {
        search.marks.fill(UNSEEN);
        path.iter().for_each(|&cell| search.marks[cell as usize] = ON_PATH);
        search.way(from, is_end)
    };
    if !at_junction {
        let last_cells: Vec<u32> = graph.neighbours(b).filter(|&cell| cell != path[1]).collect();
        let round = beyond(a, &|cell| last_cells.contains(&cell))?.expect("a route avoids the corridor");
        walk(0, &round, true)?;
        walk(1, &path, false)?;
        walk(0, &[round[0], b], false)?;
        return Ok(steps);
    }
    for (near, far) in [(0, 1), (1, 0)] {
        // From the junction to the nearer piece.
        let Some(arm) =
            beyond(cells[near], &|cell| graph.is_junction(cell))?.filter(|arm| 4 * arm.len() as u64 == extra)
        else {
            continue;
        };
        let inward = arm.get(1).copied().unwrap_or(if near == 0 { path[path.len() - 2] } else { path[1] });
        let sides: Vec<u32> = graph.neighbours(arm[0]).filter(|&cell| cell != inward).collect();
        walk(near, &arm, true)?;
        walk(near, &[arm[0], sides[0]], false)?;
        walk(far, &path, far == 0)?;
        walk(far, &arm, true)?;
        walk(far, &[arm[0], sides[1]], false)?;
        walk(near, &[sides[0], arm[0]], false)?;
        walk(near, &arm, false)?;
        walk(near, &path, near == 0)?;
        walk(far, &[sides[1], arm[0]], false)?;
        walk(far, &arm, false)?;
        break;
    }
    Ok(steps)
}
