//! The moves of an exchange whose cost is known, from one breadth-first search that keeps a byte for each cell.

use crate::budget::{Budget, Stop};
use crate::graph::Adjacency;
use crate::machine;
use crate::puzzle::Step;

/// A cell's distance modulo 3, plus 1. Only a neighbour that is one nearer has the mark before.
type Mark = u8;
const UNSEEN: Mark = 0;
/// It is on the shortest path.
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
        self.marks[from as usize] = self.marks[from as usize] & ON_PATH | 1;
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
        way.push(end);
        self.extend(&mut way, from);
        Ok(Some(way))
    }

    fn parents(&self, cell: u32) -> impl Iterator<Item = u32> {
        let before = (self.marks[cell as usize] % ON_PATH + 1) % 3 + 1;
        self.graph.neighbours(cell).filter(move |&other| self.marks[other as usize] % ON_PATH == before)
    }

    /// Goes on from the way's last cell to where the search began.
    fn extend(&self, way: &mut Vec<u32>, first: u32) {
        let last = way[way.len() - 1];
        way.extend(
            std::iter::successors(Some(last), |&cell| self.parents(cell).next().filter(|_| cell != first)).skip(1),
        );
    }
}

/// `extra` is what the optimum takes beyond twice the distance, and `at_junction` whether the two pass at one.
pub(crate) fn steps(
    graph: &impl Adjacency,
    cells: [u32; 2],
    labels: [u32; 2],
    (extra, at_junction): (u64, bool),
    budget: &Budget,
) -> Result<Vec<Step>, Stop> {
    let mut memory = budget.reserve(graph.slots())?;
    let mut search = Search { graph, marks: machine::zeroed(graph.slots())?, budget };
    let [a, b] = cells;
    // From b to a.
    let path = search.way(a, |cell| cell == b)?.expect("the cost is known");
    let cost = 2 * (path.len() - 1) + extra as usize;
    memory.grow(cost * (size_of::<Step>() + 8))?;
    let mut steps = machine::with_capacity(cost)?;
    let mut walk = |piece: usize, way: &[u32], is_backwards: bool| {
        let (label, edges) = (labels[piece], way.windows(2));
        match is_backwards {
            true => steps.extend(edges.rev().map(|edge| Step { label, from: edge[1], to: edge[0] })),
            false => steps.extend(edges.map(|edge| Step { label, from: edge[0], to: edge[1] })),
        }
        budget.check()
    };
    path.iter().for_each(|&cell| search.marks[cell as usize] |= ON_PATH);
    let is_off = |&cell: &u32| search.marks[cell as usize] & ON_PATH == 0;
    let beside = |place: usize| match extra {
        0 => search.parents(path[place]).find(is_off),
        2 if place > 0 => graph.neighbours(path[place]).find(is_off),
        _ => None,
    };
    if let Some((place, side)) = (0..path.len() - 1).find_map(|place| Some((place, beside(place)?))) {
        let mut way = vec![side];
        if extra == 0 {
            search.extend(&mut way, a)
        } else {
            way.extend(&path[place..])
        }
        walk(0, &way, true)?;
        walk(1, &path, false)?;
        walk(0, &[side, path[place]], false)?;
        walk(0, &path[..=place], true)?;
        return Ok(steps);
    }
    // The path is a corridor.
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
