//! Tests the evidence of `fetch`. Its kinds count only what it takes to bring one piece, or a few, to a goal of its label.

mod near;
mod tree;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Graph, distances};
use fewest_base::words::counted;
use fewest_model::answer::evidence::fetch::Fetch;
use fewest_model::puzzle::{Finite, Piece};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::finding::{Doubt, Proof, require};
use super::move_graph::MoveGraph;

pub(super) fn confirm(puzzle: &Finite, evidence: &Fetch, budget: &Budget) -> Result<Proof, Doubt> {
    let board = MoveGraph::new(puzzle, budget)?;
    let _memory = budget.reserve(32 * board.graph.len())?;
    let mut is_empty = vec![true; board.graph.len()];
    for (number, piece) in board.pieces.iter().enumerate() {
        is_empty[piece.start as usize] = puzzle.label_of(number).leaves_at(puzzle.pieces[number].start);
    }
    let empty: Vec<u32> = board.graph.vertices().filter(|&vertex| is_empty[vertex as usize]).collect();
    let is_here = |&number: &usize| !is_empty[board.pieces[number].start as usize];
    let goals_of = |number: usize| Piece::goals_of(&board.pieces[puzzle.label_of(number).pieces.clone()]);
    let leavers: Vec<usize> =
        (0..board.pieces.len()).filter(is_here).filter(|&number| puzzle.label_of(number).exit.is_some()).collect();
    let Some(cell) = evidence.piece() else {
        let mut loads = Vec::new();
        let mut goals = Vec::new();
        for label in &puzzle.setting.labels {
            if let Some(of_label) = goals_of(label.pieces.start) {
                loads.extend(label.pieces.clone().filter(is_here).map(|number| board.pieces[number].start));
                goals.extend(of_label.into_iter().copied());
            }
        }
        let levels = distances(&board.graph, goals, budget)?;
        // Each that leaves adds a hole, which is of no use if it is the last load to move.
        let holes = empty.len() + leavers.len().min(loads.len().saturating_sub(1));
        return several(evidence, &loads, &levels, holes as u64, &distances(&board.graph, empty, budget)?);
    };
    let start = puzzle.board.find(cell).map_err(Doubt::False)?;
    let number = puzzle.pieces.iter().position(|piece| piece.start == start);
    let number = number.ok_or_else(|| Doubt::False(format!("no piece starts on {cell}")))?;
    let graph = &board.graph;
    let piece = &board.pieces[number];
    let goals = goals_of(number).filter(|goals| !goals.contains(&&piece.start));
    let goals = goals.ok_or_else(|| Doubt::False(format!("the piece on {cell} need not move")))?;
    let to_goal = distances(graph, goals.into_iter().copied(), budget)?;
    let mut other_leavers: Vec<usize> = leavers.into_iter().filter(|&other| other != number).collect();
    other_leavers.dedup_by_key(|other| board.pieces[*other].label);
    let exits: Vec<u32> = other_leavers.into_iter().filter_map(goals_of).flatten().copied().collect();
    match *evidence {
        Fetch::NearHoles { recall, bound, .. } => {
            let to_exit = distances(graph, exits, budget)?;
            let store =
                near::Store { graph, is_empty: &is_empty, to_goal: &to_goal, to_exit: &to_exit, recall, budget };
            store.rule_out(piece.start, bound)?;
            Ok(Proof::Bound(bound.into()))
        }
        Fetch::SeveralLoads { .. } => unreachable!("it names no piece"),
        _ if !exits.is_empty() => {
            Err(Doubt::False("it counts the holes, and other pieces add some as they leave".to_owned()))
        }
        Fetch::TreeCrossings { bound, .. } => {
            require(puzzle.label_of(number).pieces.len() == 1, || "another piece could take its goal".to_owned())?;
            tree::rule_out(graph, piece.start, &is_empty, &to_goal, bound, budget)?;
            Ok(Proof::Bound(bound.into()))
        }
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
            rule_out(graph, piece.start, &empty, &to_goal, bound, budget)?;
            Ok(Proof::Bound(bound.into()))
        }
    }
}

/// A load's *record* is a step to a lower level than it has had, and takes a hole one level up.
///
/// Between two records of one load with one hole, that hole comes two levels down. And between two records of one load,
/// a hole comes down at least as often as it went up. So all its records cost a return, but one for each load. No
/// return is a record, and the approach is over before any load moves.
fn several(evidence: &Fetch, loads: &[u32], levels: &[u32], holes: u64, to_hole: &[u32]) -> Result<Proof, Doubt> {
    let of_loads: Vec<u64> =
        loads.iter().map(|&load| levels[load as usize].into()).filter(|&level| level > 0).collect();
    let distances = of_loads.iter().sum::<u64>();
    let farthest = of_loads.iter().copied().max().unwrap_or(0);
    let approach = loads.iter().map(|&load| u64::from(to_hole[load as usize]) - 1).min().unwrap_or(0);
    let returns = distances.saturating_sub(of_loads.len() as u64 * holes).max(2 * farthest.saturating_sub(holes));
    let holds = distances > 0 && *evidence == Fetch::SeveralLoads { distances, approach, returns };
    require(holds, || "its distances or its holes are not this puzzle's".to_owned())?;
    Ok(Proof::Bound((approach + distances + returns).into()))
}

/// Breadth-first search over the piece and the holes, for a way to a goal in fewer than `bound` moves.
///
/// From any position, the first hole to meet the piece makes its approach, and every later step to a new least
/// distance costs two more. Only another hole's first use can cost less: 0 if it is nearer than the piece, 1 if as near.
fn rule_out(
    graph: &Graph,
    start: u32,
    holes: &[u32],
    to_goal: &[u32],
    bound: u64,
    budget: &Budget,
) -> Result<(), Doubt> {
    type Holes = SmallVec<[u32; 8]>;
    const MOST_POSITIONS: usize = 1 << 23;
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let mut from_cell = FxHashMap::<u32, Vec<u32>>::default();
    let mut layer = vec![(start, Holes::from_slice(holes))];
    let mut seen = FxHashSet::from_iter(layer.clone());
    for cost in 1..bound {
        for (piece, holes) in std::mem::take(&mut layer) {
            for (slot, &from) in holes
                .iter()
                .enumerate()
                .flat_map(|(slot, &hole)| graph.adjacent(hole).iter().map(move |from| (slot, from)))
            {
                ticker.spend(holes.len())?;
                if holes.contains(&from) {
                    continue;
                }
                let piece = if from == piece { holes[slot] } else { piece };
                let mut holes = holes.clone();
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
    let mut queue = BinaryHeap::from([Reverse((0, start, hole))]);
    let mut seen = FxHashSet::default();
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    // For each vertex, the number of the last position from which the hole reached it.
    let mut reached_in = vec![0; graph.len()];
    while let Some(Reverse((cost, piece, hole))) = queue.pop() {
        if to_goal[piece as usize] == 0 {
            return Ok(Some(cost));
        } else if !seen.insert((piece, hole)) {
            continue;
        }
        memory.resize(24 * seen.len() + 16 * queue.len())?;
        reached_in[piece as usize] = seen.len();
        reached_in[hole as usize] = seen.len();
        let mut ways = vec![(hole, cost)];
        let mut done = 0;
        let mut missing = graph.adjacent(piece).len();
        while missing > 0
            && let Some(&(vertex, cost)) = ways.get(done)
        {
            ticker.spend(graph.adjacent(vertex).len())?;
            for &next in graph.adjacent(vertex) {
                if next == piece {
                    queue.push(Reverse((cost + 1, vertex, piece)));
                    missing -= 1;
                } else if reached_in[next as usize] != seen.len() {
                    reached_in[next as usize] = seen.len();
                    ways.push((next, cost + 1));
                }
            }
            done += 1;
        }
    }
    Ok(None)
}
