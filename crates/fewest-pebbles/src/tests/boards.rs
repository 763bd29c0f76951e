//! Graphs and puzzles for the tests, and the classes of positions that moves connect, by brute force.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use fewest_model::puzzle::{Board, Cell, Finite, Goal, Setup, Target};
use fewest_testing::on_graph;
use rustc_hash::FxHashMap;

pub(super) type Edges = Vec<(u32, u32)>;

/// The label on each vertex, with 0 for a hole.
pub(super) type Position = Vec<u8>;

/// Every connected graph on `len` vertices, once for each isomorphism class.
pub(super) fn connected_graphs(len: u32) -> Vec<Edges> {
    if len == 1 {
        return vec![Vec::new()];
    }
    // Every connected graph has a vertex without which it stays connected.
    let numberings = arrangements((0..len as u8).collect());
    let mut seen = BTreeSet::new();
    let mut graphs = Vec::new();
    for smaller in connected_graphs(len - 1) {
        for subset in 1..1u32 << (len - 1) {
            let mut edges = smaller.clone();
            edges.extend((0..len - 1).filter(|vertex| subset >> vertex & 1 == 1).map(|vertex| (vertex, len - 1)));
            let bits = |number: &Position| {
                let bit = |a: u8, b: u8| 1u64 << (8 * a.min(b) + a.max(b));
                edges.iter().map(|&(a, b)| bit(number[a as usize], number[b as usize])).sum::<u64>()
            };
            if seen.insert(numberings.iter().map(bits).min()) {
                graphs.push(edges);
            }
        }
    }
    graphs
}

/// Every distinct order of `items`.
pub(super) fn arrangements(mut items: Position) -> Vec<Position> {
    items.sort_unstable();
    let mut all = vec![items.clone()];
    while let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) {
        let larger = items.iter().rposition(|&item| item > items[pivot]).unwrap();
        items.swap(pivot, larger);
        items[pivot + 1..].reverse();
        all.push(items.clone());
    }
    all
}

/// Gives `seed`, and every position that it reaches, this `number`.
pub(super) fn flood(edges: &Edges, seed: &Position, number: usize, orbit: &mut FxHashMap<Position, usize>) {
    orbit.insert(seed.clone(), number);
    let mut pending = vec![seed.clone()];
    while let Some(position) = pending.pop() {
        for &(a, b) in edges.iter().filter(|&&(a, b)| (position[a as usize] == 0) != (position[b as usize] == 0)) {
            let mut next = position.clone();
            next.swap(a as usize, b as usize);
            if !orbit.contains_key(&next) {
                orbit.insert(next.clone(), number);
                pending.push(next);
            }
        }
    }
}

/// A connected graph with long corridors, and about `cycles` cycles.
pub(super) fn sparse_graph(rng: &mut Rng, len: u32, cycles: u32) -> Edges {
    let stretch = rng.choice([0, 50, 80, 95]).unwrap();
    let mut edges: Edges =
        (1..len).map(|vertex| (vertex, if rng.u8(..100) < stretch { vertex - 1 } else { rng.u32(..vertex) })).collect();
    let mut is_dark = vec![false];
    for &(_, parent) in edges.iter() {
        is_dark.push(!is_dark[parent as usize]);
    }
    let reach = rng.choice([3, 6, len, len]).unwrap();
    let is_bipartite = rng.bool();
    for _ in 0..20 * cycles {
        let end = if rng.u8(..4) == 0 { len - 1 } else { rng.u32(1..len) };
        let edge = (end, if rng.u8(..6) == 0 { 0 } else { end.saturating_sub(rng.u32(1..=reach)) });
        let is_even = is_dark[edge.0 as usize] != is_dark[edge.1 as usize];
        if edges.len() + 1 < (len + cycles) as usize && !edges.contains(&edge) && (is_even || !is_bipartite) {
            edges.push(edge);
        }
    }
    let mut number: Vec<u32> = (0..len).collect();
    rng.shuffle(&mut number);
    edges.into_iter().map(|(a, b)| (number[a as usize], number[b as usize])).collect()
}

/// `pieces` of them on `len` vertices. In half the cases labels repeat.
pub(super) fn random_position(rng: &mut Rng, len: u32, pieces: u32) -> Position {
    let labels = if rng.bool() { pieces } else { rng.u32(1..=pieces) };
    let mut position: Position = (0..len).map(|at| if at < pieces { 1 + (at % labels) as u8 } else { 0 }).collect();
    rng.shuffle(&mut position);
    position
}

/// `position` after random moves.
pub(super) fn stirred(rng: &mut Rng, edges: &Edges, position: &Position, tries: usize) -> Position {
    let mut position = position.clone();
    for _ in 0..tries {
        let (a, b) = edges[rng.usize(..edges.len())];
        if position[a as usize] == 0 || position[b as usize] == 0 {
            position.swap(a as usize, b as usize);
        }
    }
    position
}

fn pieces(position: &Position) -> Vec<(u8, u32)> {
    let mut pieces: Vec<_> = position.iter().copied().zip(0..).filter(|&(label, _)| label != 0).collect();
    pieces.sort_unstable();
    pieces
}

pub(super) fn fixed_puzzle(edges: &Edges, start: &Position, goal: &Position) -> Arc<Finite> {
    let routes = pieces(start).into_iter().zip(pieces(goal)).map(|((label, from), (_, to))| (label.into(), from, to));
    on_graph(start.len() as u32, edges, &routes.collect::<Vec<_>>())
}

/// Gives a fixed puzzle other positions of the same pieces, which is much faster than building it anew.
pub(super) fn rearrange(puzzle: &mut Finite, start: &Position, goal: &Position) {
    for (piece, ((_, from), (_, to))) in puzzle.pieces.iter_mut().zip(pieces(start).into_iter().zip(pieces(goal))) {
        piece.start = from;
        piece.goal = Target::At(to);
    }
}

/// A puzzle whose goal is like `goal`, with some pieces set free or given more cells. If `keep` is set, `goal` meets it.
pub(super) fn loose_puzzle(rng: &mut Rng, edges: &Edges, start: &Position, goal: &Position, keep: bool) -> Arc<Finite> {
    let len = start.len() as u32;
    let names = edges.iter().map(|(a, b)| (a.to_string(), b.to_string()));
    let mut setup = Setup::new(Board::graph(names, (0..len).map(|vertex| vertex.to_string())));
    for (label, vertex) in pieces(start) {
        setup.start(&label.to_string(), vertex);
    }
    let freedom = rng.choice([15, 40, 85]).unwrap();
    for of_label in pieces(goal).chunk_by(|a, b| a.0 == b.0) {
        let label = of_label[0].0.to_string();
        let has_list = rng.u8(..3) == 0;
        let mut list = Vec::new();
        for &(_, vertex) in of_label {
            let is_loose = rng.u8(..100) < freedom;
            if !is_loose {
                setup.goal(&label, Goal::At(vertex.into()));
            } else if has_list {
                list.push(vertex);
            } else {
                setup.goal(&label, Goal::OneFree);
            }
        }
        if !list.is_empty() {
            let mut all: Vec<u32> = (0..len).collect();
            rng.shuffle(&mut all);
            all.truncate(list.len() + rng.usize(..3));
            all.extend(list.iter().filter(|_| keep));
            setup.goal(&label, Goal::AnyOf(all.into_iter().map(Cell::from).collect()));
        }
    }
    setup.build().unwrap().finite().unwrap()
}
