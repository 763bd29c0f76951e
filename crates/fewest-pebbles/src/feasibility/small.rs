//! Bidirectional breadth-first search: shortest plans for one hole on at most nine vertices.

use std::collections::hash_map::Entry;

use fewest_base::graph::Graph;
use rustc_hash::FxHashMap;

use super::region::NONE;

pub(crate) const MOST_VERTICES: usize = 9;

/// The vertices that the hole goes through, both ends included. Both positions hold the same kinds.
///
/// It visits at most 9! positions, and a few thousand in most cases.
pub(crate) fn hole_walk(graph: &Graph, start: &[u32], goal: &[u32]) -> Option<Vec<u32>> {
    debug_assert!(graph.len() <= MOST_VERTICES);
    // Four bits for each vertex, of which the hole's are 0.
    let digit = |kind: u32| if kind == NONE { 0 } else { 1 + start.iter().take_while(|&&other| other != kind).count() };
    let pack = |position: &[u32]| position.iter().rev().fold(0u64, |packed, &kind| packed << 4 | digit(kind) as u64);
    let hole = |packed: u64| (0..).find(|vertex| packed >> (4 * vertex) & 15 == 0).unwrap_or(0u32);
    let ends = [pack(start), pack(goal)];
    let mut came_from = ends.map(|end| FxHashMap::from_iter([(end, end)]));
    let mut layers = ends.map(|end| vec![end]);
    let mut meeting = (ends[0] == ends[1]).then_some(ends[0]);
    while meeting.is_none() && layers.iter().all(|layer| !layer.is_empty()) {
        let side = usize::from(layers[1].len() < layers[0].len());
        for packed in std::mem::take(&mut layers[side]) {
            let to = hole(packed);
            for &from in graph.adjacent(to) {
                let piece = packed >> (4 * from) & 15;
                let next = packed ^ piece << (4 * from) ^ piece << (4 * to);
                if let Entry::Vacant(entry) = came_from[side].entry(next) {
                    entry.insert(packed);
                    layers[side].push(next);
                    if meeting.is_none() && came_from[1 - side].contains_key(&next) {
                        meeting = Some(next);
                    }
                }
            }
        }
    }
    let back = |side: usize| {
        let steps = &came_from[side];
        std::iter::successors(meeting, move |&packed| (packed != ends[side]).then(|| steps[&packed])).map(hole)
    };
    let mut walk: Vec<u32> = back(0).collect();
    walk.reverse();
    walk.extend(back(1).skip(1));
    meeting.map(|_| walk)
}
