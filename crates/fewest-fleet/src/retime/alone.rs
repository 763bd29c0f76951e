//! The bounds of a schedule: what each piece needs alone.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::distances;
use fewest_model::puzzle::{Count, Finite, Leapers, Piece, Setting, Way};
use rustc_hash::FxHashMap;

use crate::roads::Roads;

/// The time that each piece needs to its nearest goal, with nobody in its way.
pub fn times_alone(puzzle: &Finite, budget: &Budget) -> Result<Vec<u64>, Stop> {
    if puzzle.board.table().is_some() {
        return on_roads(puzzle, budget);
    }
    let count = if puzzle.board.has_lengths() { Count::Length } else { Count::Moves };
    let timed = &Finite { setting: Setting { count, ..(*puzzle.setting).clone() }.into(), ..puzzle.clone() };
    let board = Leapers { puzzle: timed }.compact(budget)?;
    let _memory = budget.reserve(16 * board.len())?;
    let mut times = Vec::new();
    // Labels that follow each other with the same moves and the same list of goals need one search.
    let list_of = |piece: &Piece<u32>| piece.goal.cells().filter(|_| piece.goal.fixed().is_none()).map(<[u32]>::as_ptr);
    let way_of = |piece: &Piece<u32>| board.graph.of_label[piece.label as usize] as usize;
    let are_alike =
        |a: &Piece<u32>, b: &Piece<u32>| list_of(a).is_some() && list_of(a) == list_of(b) && way_of(a) == way_of(b);
    let labels: Vec<_> = board.pieces.chunk_by(|a, b| a.label == b.label).collect();
    for alike in labels.chunk_by(|a, b| are_alike(&a[0], &b[0])) {
        let Some(goals) = Piece::goals_of(alike[0]) else { continue };
        let starts = alike.iter().flat_map(|pieces| pieces.iter()).map(|piece| piece.start as usize);
        budget.check()?;
        match &board.graph.list[way_of(&alike[0][0])] {
            Way::TwoWay(graph) => {
                let all = distances(graph, goals.into_iter().copied(), budget)?;
                times.extend(starts.map(|start| u64::from(all[start])));
            }
            Way::Directed(lanes) => {
                let all = lanes.distances_to(&goals.into_iter().map(|&goal| (goal, 0)).collect::<Vec<_>>(), budget)?;
                times.extend(starts.map(|start| all[start] as u64));
            }
        }
    }
    Ok(times)
}

fn on_roads(puzzle: &Finite, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let roads = Roads::new(puzzle, budget)?;
    let mut graphs = FxHashMap::default();
    let mut times = Vec::new();
    for label in &puzzle.setting.labels {
        let Some(goals) = Piece::goals_of(&puzzle.pieces[label.pieces.clone()]) else { continue };
        let first = label.pieces.start as u32;
        let in_time = || roads.map(first).graph(|drive| puzzle.duration(roads.table.get(drive.lane)));
        let graph = graphs.entry(roads.map_number(first)).or_insert_with(in_time);
        let all = roads.distances_to(graph, goals.into_iter().map(|&goal| (goal, 0)), budget)?;
        times.extend(label.pieces.clone().map(|piece| all[roads.start(piece as u32) as usize] as u64));
    }
    Ok(times)
}
