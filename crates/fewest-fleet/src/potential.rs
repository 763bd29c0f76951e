//! Potentials, or consistent heuristics: lower bounds on the way to a goal that fall by at most a move's cost.
//!
//! A step *wastes* its cost plus the potential that it gains. On a two-way graph that is 0, 1 or 2 moves. Only that
//! difference is ever needed, so a table holds potentials modulo 256, in one byte for each cell. Where even those do
//! not fit, the distances from a few landmarks stand in for all of them, by the triangle inequality.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Digraph, Graph, NO_WAY, UNREACHED, distances};

const LANDMARKS: usize = 8;

/// A cell's distance from each landmark.
type LandmarkDistances = [i32; LANDMARKS];

#[derive(Clone, Copy)]
pub(super) enum Potential<'a> {
    Table(&'a [u8]),
    Landmarks { by_cell: &'a [LandmarkDistances], goal: &'a LandmarkDistances },
}

impl Potential<'_> {
    #[inline]
    pub(super) fn at(self, cell: u32) -> u8 {
        match self {
            Potential::Table(table) => table[cell as usize],
            Potential::Landmarks { by_cell, goal } => triangle_bound(&by_cell[cell as usize], goal) as u8,
        }
    }
}

/// One piece's moves, with its potentials.
#[derive(Clone, Copy)]
pub(super) enum GuidedMoves<'a> {
    TwoWay(&'a Graph, Potential<'a>),
    Directed(&'a Digraph, &'a [i64]),
}

impl<'a> GuidedMoves<'a> {
    pub(super) fn two_way_potential(self) -> Option<Potential<'a>> {
        match self {
            GuidedMoves::TwoWay(_, potential) => Some(potential),
            GuidedMoves::Directed(..) => None,
        }
    }

    /// Visits each step from `cell` after which a goal is in reach, with its cost and its waste.
    ///
    /// `salt` rotates their order.
    #[inline(always)]
    pub(super) fn for_each_step(self, cell: u32, salt: u32, mut visit: impl FnMut(u32, u64, u64)) {
        let turn = |count: usize| rotation(cell, salt, count);
        match self {
            GuidedMoves::TwoWay(graph, potential) => {
                let neighbours = graph.adjacent(cell);
                let here = potential.at(cell);
                let (last, first) = neighbours.split_at(turn(neighbours.len()));
                for &next in first.iter().chain(last) {
                    visit(next, 1, waste(here, potential.at(next)).into());
                }
            }
            GuidedMoves::Directed(lanes, potential) => {
                let (heads, lengths) = lanes.successors(cell);
                let here = potential[cell as usize];
                for arc in (turn(heads.len())..heads.len()).chain(0..turn(heads.len())) {
                    let next = heads[arc];
                    let length = lengths[arc];
                    if potential[next as usize] != NO_WAY {
                        visit(next, length, length.wrapping_add_signed(potential[next as usize] - here));
                    }
                }
            }
        }
    }

    /// What one of the piece's moves wastes. `None` if it leads out of reach of every goal.
    #[inline]
    pub(super) fn waste(self, from: u32, to: u32) -> Option<u64> {
        match self {
            GuidedMoves::TwoWay(_, potential) => Some(waste(potential.at(from), potential.at(to)).into()),
            GuidedMoves::Directed(lanes, potential) => {
                let here = potential[from as usize];
                let there = potential[to as usize];
                lanes
                    .length(from, to)
                    .filter(|_| there != NO_WAY)
                    .map(|length| length.wrapping_add_signed(there - here))
            }
        }
    }
}

/// The place among `count` steps from a vertex at which to begin. It varies with the vertex and with the odd `salt`.
#[inline(always)]
pub(super) fn rotation(vertex: u32, salt: u32, count: usize) -> usize {
    let hash = (vertex + 1).wrapping_mul(salt);
    ((u64::from(hash) * count as u64) >> 32) as usize
}

/// The moves that a step between cells of these potentials wastes.
#[inline]
pub(super) fn waste(from: u8, to: u8) -> u32 {
    to.wrapping_sub(from).wrapping_add(1).into()
}

/// No path between two cells is shorter than the difference of their distances from a landmark.
#[inline]
fn triangle_bound(a: &LandmarkDistances, b: &LandmarkDistances) -> u32 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}

pub(super) struct Landmarks(Vec<LandmarkDistances>);

impl Landmarks {
    pub(super) const BYTES_PER_CELL: usize = size_of::<LandmarkDistances>() + 12;

    /// Landmarks at the far ends of the component of `seed`. On an open grid they give exact distances.
    pub(super) fn new(graph: &Graph, seed: u32, budget: &Budget) -> Result<Landmarks, Stop> {
        let farthest = |distance: &[u32]| {
            let reached = (0..graph.len() as u32).filter(|&cell| distance[cell as usize] != UNREACHED);
            reached.max_by_key(|&cell| distance[cell as usize]).unwrap_or(seed)
        };
        let mut by_cell = vec![[0; LANDMARKS]; graph.len()];
        let mut from_last = distances(graph, [seed], budget)?;
        let mut from_any = from_last.clone();
        for landmark in 0..LANDMARKS {
            // They come in opposite pairs: one far from all the others, and one far from that one.
            let cell = farthest(if landmark % 2 == 0 { &from_any } else { &from_last });
            from_last = distances(graph, [cell], budget)?;
            for ((of_cell, nearest), &distance) in by_cell.iter_mut().zip(&mut from_any).zip(&from_last) {
                of_cell[landmark] = distance as i32;
                *nearest = if landmark == 0 { distance } else { distance.min(*nearest) };
            }
        }
        Ok(Landmarks(by_cell))
    }

    pub(super) fn toward(&self, goal: u32) -> Potential<'_> {
        Potential::Landmarks { by_cell: &self.0, goal: &self.0[goal as usize] }
    }

    /// At most the distance between the cells, if they have one.
    pub(super) fn estimate(&self, from: u32, to: u32) -> u32 {
        triangle_bound(&self.0[from as usize], &self.0[to as usize])
    }
}
