//! Potentials, or consistent heuristics: lower bounds on the way to a goal that differ by at most 1 along an edge.
//!
//! A step wastes 0, 1 or 2 moves as it goes down, along or up. Only that difference is ever needed, so a table
//! holds potentials modulo 256, in one byte for each cell. Where even those do not fit, the distances from a few
//! landmarks stand in for all of them, by the triangle inequality.

use crate::budget::{Budget, Stop};
use crate::graph::{Graph, UNREACHED, distances};

const LANDMARKS: usize = 8;

/// A cell's distance from each landmark.
type Bearings = [i32; LANDMARKS];

#[derive(Clone, Copy)]
pub(super) enum Potential<'a> {
    Table(&'a [u8]),
    Landmarks { bearings: &'a [Bearings], goal: &'a Bearings },
}

impl Potential<'_> {
    #[inline]
    pub(super) fn at(self, cell: u32) -> u8 {
        match self {
            Potential::Table(table) => table[cell as usize],
            Potential::Landmarks { bearings, goal } => apart(&bearings[cell as usize], goal) as u8,
        }
    }
}

/// The moves that a step between cells of these potentials wastes.
#[inline]
pub(super) fn waste(from: u8, to: u8) -> u32 {
    to.wrapping_sub(from).wrapping_add(1).into()
}

#[inline]
fn apart(a: &Bearings, b: &Bearings) -> u32 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}

pub(super) struct Landmarks(Vec<Bearings>);

impl Landmarks {
    pub(super) const BYTES_PER_CELL: usize = size_of::<Bearings>() + 12;

    /// Landmarks at the far ends of the component of `seed`. On an open grid they give exact distances.
    pub(super) fn new(graph: &Graph, seed: u32, budget: &Budget) -> Result<Landmarks, Stop> {
        let farthest = |distance: &[u32]| {
            let reached = (0..graph.len() as u32).filter(|&cell| distance[cell as usize] != UNREACHED);
            reached.max_by_key(|&cell| distance[cell as usize]).unwrap_or(seed)
        };
        let mut bearings = vec![[0; LANDMARKS]; graph.len()];
        let mut from_last = distances(graph, [seed], budget)?;
        let mut from_any = from_last.clone();
        for landmark in 0..LANDMARKS {
            // They come in opposite pairs: one far from all the others, and one far from that one.
            let cell = farthest(if landmark % 2 == 0 { &from_any } else { &from_last });
            from_last = distances(graph, [cell], budget)?;
            for ((bearings, nearest), &distance) in bearings.iter_mut().zip(&mut from_any).zip(&from_last) {
                bearings[landmark] = distance as i32;
                *nearest = if landmark == 0 { distance } else { distance.min(*nearest) };
            }
        }
        Ok(Landmarks(bearings))
    }

    pub(super) fn toward(&self, goal: u32) -> Potential<'_> {
        Potential::Landmarks { bearings: &self.0, goal: &self.0[goal as usize] }
    }

    /// At most the distance between the cells, if they have one.
    pub(super) fn estimate(&self, from: u32, to: u32) -> u32 {
        apart(&self.0[from as usize], &self.0[to as usize])
    }
}
