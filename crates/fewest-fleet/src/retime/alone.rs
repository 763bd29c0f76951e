//! The bounds of a schedule: what each piece needs alone.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::distances;
use fewest_model::puzzle::{Count, Finite, Label, Leapers, Piece, Setting, UNIT_SPEED, Way};
use rustc_hash::FxHashMap;

use crate::guide::distance_by_stops;
use crate::roads::Roads;

/// When each piece would arrive on its nearest goal, by way of its stops, with nobody in its way.
pub fn times_alone(puzzle: &Finite, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let durations = puzzle.durations();
    let has_speeds = puzzle.setting.labels.iter().any(|label| label.speed != UNIT_SPEED);
    let mut times = if puzzle.board.table().is_some() || (puzzle.board.has_lengths() && has_speeds) {
        driving_times(puzzle, budget)?
    } else if puzzle.board.has_lengths() {
        least_costs(puzzle, Count::Length, budget)?
    } else {
        let in_time =
            |(piece, moves): (usize, u64)| moves.saturating_mul(durations.over(1, puzzle.label_of(piece).speed));
        least_costs(puzzle, Count::Moves, budget)?.into_iter().enumerate().map(in_time).collect()
    };
    for (piece, time) in times.iter_mut().enumerate() {
        let label = puzzle.label_of(piece);
        let start = puzzle.pieces[piece].start;
        let waits = durations.at(&label.stops()[puzzle.stops_on_start(piece) as usize..]);
        *time = match *time {
            0 => durations.arrival_in_place(label, start),
            moving => durations.departure(label, start).saturating_add(moving).saturating_add(waits),
        };
    }
    Ok(times)
}

/// By piece.
fn least_costs(puzzle: &Finite, count: Count, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let counted = &Finite { setting: Setting { count, ..(*puzzle.setting).clone() }.into(), ..puzzle.clone() };
    let board = Leapers { puzzle: counted }.compact(budget)?;
    let _memory = budget.reserve(48 * board.len())?;
    let mut costs = vec![0; puzzle.pieces.len()];
    // Labels that follow each other with the same moves, no stops and the same list of goals need one search.
    let likeness = |label: &Label| {
        let first = label.pieces.start;
        let goal = &board.pieces[first].goal;
        let list = goal.cells().filter(|_| goal.fixed().is_none() && label.stops.is_none());
        list.map(|cells| (cells.as_ptr(), board.way_number(first as u32)))
    };
    for alike in puzzle.setting.labels.chunk_by(|a, b| likeness(a).is_some() && likeness(a) == likeness(b)) {
        let pieces = alike[0].pieces.start..alike[alike.len() - 1].pieces.end;
        let way = board.way(pieces.start as u32);
        let itinerary = board.itinerary(pieces.start as u32);
        let Some(goals) = goals_of(&board.pieces[alike[0].pieces.clone()], &alike[0], board.len()) else { continue };
        let start = |piece: usize| board.pieces[piece].start;
        budget.check()?;
        match way {
            _ if !itinerary.is_empty() => {
                let distance = distance_by_stops(way, start(pieces.start), itinerary, goals, budget, drop)?;
                costs[pieces.start] = distance.unwrap_or(0);
            }
            Way::TwoWay(graph) => {
                let all = distances(graph, goals, budget)?;
                pieces.for_each(|piece| costs[piece] = all[start(piece) as usize].into());
            }
            Way::Directed(lanes) => {
                let all = lanes.distances_to(&goals.into_iter().map(|goal| (goal, 0)).collect::<Vec<_>>(), budget)?;
                pieces.for_each(|piece| costs[piece] = all[start(piece) as usize] as u64);
            }
        }
    }
    Ok(costs)
}

/// By piece.
fn driving_times(puzzle: &Finite, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let roads = Roads::new(puzzle, budget)?;
    let durations = puzzle.durations();
    let mut times = vec![0; puzzle.pieces.len()];
    let mut labels: Vec<&Label> = puzzle.setting.labels.iter().collect();
    labels.sort_by_key(|label| label.speed);
    for of_speed in labels.chunk_by(|one, next| one.speed == next.speed) {
        let mut graphs = FxHashMap::default();
        for &label in of_speed {
            let Some(goals) = goals_of(&puzzle.pieces[label.pieces.clone()], label, puzzle.board.slots()) else {
                continue;
            };
            let first = label.pieces.start as u32;
            let maps = roads.map_numbers(first);
            for (leg, &map) in (0..).zip(maps) {
                let in_time =
                    || roads.map(first, leg).graph(|drive| durations.along(roads.table.get(drive.lane), label.speed));
                graphs.entry(map).or_insert_with(in_time);
            }
            let goals = goals.into_iter().map(|goal| (goal, 0));
            let all = roads.distances_to(first, |leg| &graphs[&maps[leg as usize]], goals, budget)?;
            for piece in label.pieces.clone() {
                times[piece] = all[roads.start(piece as u32) as usize] as u64;
            }
        }
    }
    Ok(times)
}

/// Those of so many cells on which the label's pieces may end. `None` if they need not move.
fn goals_of(pieces: &[Piece<u32>], label: &Label, cells: usize) -> Option<Vec<u32>> {
    let listed = Piece::goals_of(pieces).map(|goals| goals.into_iter().copied().collect());
    listed.or_else(|| label.stops.is_some().then(|| (0..cells as u32).collect()))
}
