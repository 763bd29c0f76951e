//! Tests the evidence of `fetch`. All its kinds count only what it takes to bring one piece to a goal of its label.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::iter::repeat;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::finding::{Doubt, Proof, require};
use super::move_graph::MoveGraph;
use crate::answer::evidence::fetch::Fetch;
use crate::budget::{Budget, Stop};
use crate::graph::{Adjacency, Graph, distances};
use crate::puzzle::{Finite, Piece};
use crate::words::counted;

pub(super) fn confirm(puzzle: &Finite, evidence: &Fetch, budget: &Budget) -> Result<Proof, Doubt> {
    let cell = evidence.piece();
    let start = puzzle.board.find(cell).map_err(Doubt::False)?;
    let number = puzzle.pieces.iter().position(|piece| piece.start == start);
    let number = number.ok_or_else(|| Doubt::False(format!("no piece starts on {cell}")))?;
    let board = MoveGraph::new(puzzle, budget)?;
    let _memory = budget.reserve(32 * board.graph.len())?;
    let (graph, piece) = (&board.graph, &board.pieces[number]);
    let goals = Piece::goals_of(&board.pieces[puzzle.setting.labels[piece.label as usize].pieces.clone()]);
    let goals = goals.filter(|goals| !goals.contains(&&piece.start));
    let goals = goals.ok_or_else(|| Doubt::False(format!("the piece on {cell} need not move")))?;
    let to_goal = distances(graph, goals.into_iter().copied(), budget)?;
    let mut is_empty = vec![true; graph.len()];
    board.pieces.iter().for_each(|piece| is_empty[piece.start as usize] = false);
    let empty: Vec<u32> = graph.vertices().filter(|&vertex| is_empty[vertex as usize]).collect();

    match *evidence {
        Fetch::OneHole { moves, .. } => {
            require(empty.len() == 1, || format!("there are {} holes", empty.len()))?;
            let found = with_one_hole(graph, piece.start, empty[0], &to_goal, budget)?;
            require(found == moves, || "the piece's best route is not what the evidence says".to_owned())?;
            Ok(found.map_or(Proof::Impossible, |moves| Proof::Bound(moves.into())))
        }
        // Each step to a new least distance takes a hole one further from the goals. Before its next such step, that hole
        // must come two nearer. The approach is over before the first.
        Fetch::FewHoles { distance, holes, approach, .. } => {
            let to_hole = distances(graph, empty.iter().copied(), budget)?[piece.start as usize];
            let found = (u64::from(to_goal[piece.start as usize]), empty.len() as u64, u64::from(to_hole) - 1);
            require(found == (distance, holes, approach), || {
                "its distances or its holes are not this puzzle's".to_owned()
            })?;
            Ok(Proof::Bound((approach + distance + 2 * distance.saturating_sub(holes)).into()))
        }
        Fetch::HoleSearch { bound, .. } => {
            rule_out(graph, (piece.start, &empty), &to_goal, bound, budget).map(|()| Proof::Bound(bound.into()))
        }
    }
}

/// Breadth-first search over the piece and the holes, for a way to a goal in fewer than `bound` moves.
///
/// From any position, the first hole to meet the piece makes its approach, and every later step to a new least
/// distance costs two more. Only another hole's first use can cost less: 0 if it is nearer than the piece, 1 if as near.
fn rule_out(
    graph: &Graph,
    (start, holes): (u32, &[u32]),
    to_goal: &[u32],
    bound: u64,
    budget: &Budget,
) -> Result<(), Doubt> {
    type Holes = SmallVec<[u32; 8]>;
    const MOST_POSITIONS: usize = 1 << 23;
    let (mut memory, mut ticker) = (budget.reserve(0)?, budget.ticker());
    let mut from_cell = FxHashMap::<u32, Vec<u32>>::default();
    let mut layer = vec![(start, Holes::from_slice(holes))];
    let mut seen = FxHashSet::from_iter(layer.clone());
    for cost in 1..bound {
        for (piece, holes) in std::mem::take(&mut layer) {
            for (slot, &from) in (0..holes.len()).flat_map(|slot| repeat(slot).zip(graph.adjacent(holes[slot]))) {
                ticker.spend(holes.len())?;
                if holes.contains(&from) {
                    continue;
                }
                let (piece, mut holes) = (if from == piece { holes[slot] } else { piece }, holes.clone());
                holes[slot] = from;
                holes.sort_unstable();
                let distance = i64::from(to_goal[piece as usize]);
                require(distance > 0, || format!("the piece reaches a goal in {}", counted(cost, "move")))?;
                let away = match from_cell.entry(piece) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(distances(graph, [piece], budget)?),
                };
                let saving = |hole: u32| (distance + 1 - i64::from(to_goal[hole as usize])).clamp(0, 2);
                let savings: i64 = holes.iter().map(|&hole| saving(hole)).sum();
                let if_first = |&hole: &u32| {
                    i64::from(away[hole as usize]) - 1 + (2 * distance - 2 - savings + saving(hole)).max(0)
                };
                let left = distance + holes.iter().map(if_first).min().unwrap_or(0);
                if cost + (left as u64) < bound && seen.insert((piece, holes.clone())) {
                    layer.push((piece, holes));
                }
            }
            memory.resize(4 * graph.len() * from_cell.len() + (96 + 4 * holes.len()) * seen.len())?;
            if seen.len() > MOST_POSITIONS {
                return Err(Doubt::Unchecked("the search of the holes is too large to repeat".to_owned()));
            }
        }
        if layer.is_empty() {
            break;
        }
    }
    Ok(())
}

/// Dijkstra's search over the piece's moves. Before each, the hole comes by a shortest way round the piece.
fn with_one_hole(graph: &Graph, start: u32, hole: u32, to_goal: &[u32], budget: &Budget) -> Result<Option<u64>, Stop> {
    let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, start, hole))]), FxHashSet::default());
    let (mut memory, mut ticker) = (budget.reserve(0)?, budget.ticker());
    // For each vertex, the number of the last position from which the hole reached it.
    let mut reached_in = vec![0; graph.len()];
    while let Some(Reverse((cost, piece, hole))) = queue.pop() {
        if to_goal[piece as usize] == 0 {
            return Ok(Some(cost));
        } else if !seen.insert((piece, hole)) {
            continue;
        }
        memory.resize(24 * seen.len() + 16 * queue.len())?;
        (reached_in[piece as usize], reached_in[hole as usize]) = (seen.len(), seen.len());
        let (mut ways, mut done, mut missing) = (vec![(hole, cost)], 0, graph.adjacent(piece).len());
        while let Some(&(vertex, cost)) = ways.get(done).filter(|_| missing > 0) {
            ticker.spend(graph.adjacent(vertex).len())?;
            for &next in graph.adjacent(vertex) {
                if next == piece {
                    queue.push(Reverse((cost + 1, vertex, piece)));
                    missing -= 1;
                } else if std::mem::replace(&mut reached_in[next as usize], seen.len()) != seen.len() {
                    ways.push((next, cost + 1));
                }
            }
            done += 1;
        }
    }
    Ok(None)
}
