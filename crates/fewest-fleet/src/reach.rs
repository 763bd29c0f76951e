//! Pieces that cannot reach their stops or their goals even alone, since lanes go one way or `keep_out` bars them.
//!
//! Most kinds pass at once: their starts all lead to one hub, and that leads to their goals. The others get a flow,
//! whose failure names pieces that reach too few goals between them (Hall, 1935).

use std::borrow::Borrow;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Stranded;
use fewest_model::puzzle::{Compact, Itinerary, Leapers, Ways};
use fewest_portfolio::{Entry, Incumbent, Start, once};
use rustc_hash::FxHashSet;

use super::bound::evidence;
use super::kinds::{Kind, Kinds};
use super::roads::Roads;

pub const REACH: Entry = Entry {
    name: "reach",
    takes: Leapers::WITH_STOPS,
    start: Start::Finite(|puzzle, _| {
        // For pebbles, and riders that reach what they do, `verdict` has decided all this.
        let leapers = puzzle.travellers()?;
        let is_decided = puzzle.pebbles().is_some() || puzzle.stepwise().is_some();
        once(!is_decided, move |budget, incumbent| refute(leapers, budget, incumbent))
    }),
};

/// Pieces that reach fewer goals between them than they need.
struct CutOff {
    pieces: Vec<u32>,
    goals: usize,
    /// For a piece alone: the leg that it cannot finish, if that ends on a stop.
    before_stop: Option<u32>,
}

impl CutOff {
    fn alone(piece: u32) -> CutOff {
        CutOff { pieces: vec![piece], goals: 0, before_stop: None }
    }

    fn on_leg(piece: u32, leg: u32, itinerary: &Itinerary) -> CutOff {
        CutOff { before_stop: (leg < itinerary.last_leg()).then_some(leg), ..CutOff::alone(piece) }
    }
}

/// For each cell, whether a path leads from it to one chosen cell, and whether one leads back.
#[derive(Clone)]
struct Hub {
    is_reached_from: Vec<bool>,
    reaches: Vec<bool>,
}

fn refute(leapers: Leapers<'_>, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let board = &leapers.compact(budget)?;
    let kinds = Kinds::new(board);
    let cut_off = if Roads::are_needed(leapers.puzzle) {
        cut_off_on_roads(&Roads::new(leapers.puzzle, budget)?, &kinds, budget)?
    } else {
        cut_off_on_cells(board, &kinds, budget)?
    };
    if let Some(CutOff { pieces, goals, before_stop }) = cut_off {
        let evidence = match before_stop {
            Some(leg) => evidence::unreachable_stop(leapers.puzzle, pieces[0], leg),
            None => evidence::unreachable(leapers.puzzle, board, pieces.into_iter(), goals),
        };
        incumbent.prove_impossible("verdict", evidence);
    }
    Ok(())
}

fn cut_off_on_cells(board: &Compact<Ways>, kinds: &Kinds, budget: &Budget) -> Result<Option<CutOff>, Stop> {
    let start = |piece: &u32| board.pieces[*piece as usize].start;
    let mut memory = budget.reserve(0)?;
    let mut hubs = vec![None; board.graph.list.len()];
    for kind in &kinds.list {
        let first = kind.pieces[0];
        let way = board.way(first);
        let itinerary = board.itinerary(first);
        if kind.leaves && itinerary.is_empty() {
            let gets_out = flood(board.len(), board.exit(first), |cell| way.predecessors(cell), budget)?;
            if let Some(&piece) = kind.pieces.iter().find(|piece| !gets_out[start(piece) as usize]) {
                return Ok(Some(CutOff::alone(piece)));
            }
            continue;
        }
        let hub = match &mut hubs[board.way_number(first)] {
            Some(known) => known,
            none => none.insert(Hub::on_start(board, first, &mut memory, budget)?),
        };
        if !itinerary.is_empty() {
            let goals: Vec<u32> = kinds.ends(kind).collect();
            match unfinished_leg(board, first, &goals, hub, budget)? {
                Some(leg) => return Ok(Some(CutOff::on_leg(first, leg, itinerary))),
                None => continue,
            }
        }
        let is_free = kind.required.is_empty() && board.pieces[first as usize].goal.cells().is_none();
        let may_stay = is_free && kind.pieces.iter().all(|piece| kinds.is_optional(kind, start(piece)));
        let all_reach_hub = || kind.pieces.iter().all(|piece| hub.is_reached_from[start(piece) as usize]);
        if may_stay || (all_reach_hub() && goals_among(kinds, kind, &hub.reaches) >= kind.pieces.len()) {
            continue;
        }
        if let Err(Stranded(starts)) = kinds.flow(kind, board, way, budget)? {
            let reached = flood(board.len(), &starts, |cell| way.successors(cell), budget)?;
            let goals = goals_among(kinds, kind, &reached);
            if goals < starts.len() {
                let starts = FxHashSet::from_iter(starts);
                let pieces = kind.pieces.iter().copied().filter(|piece| starts.contains(&start(piece)));
                return Ok(Some(CutOff { pieces: pieces.collect(), goals, before_stop: None }));
            }
        }
    }
    Ok(None)
}

/// The first leg that a piece with stops cannot finish.
fn unfinished_leg(
    board: &Compact<Ways>,
    piece: u32,
    goals: &[u32],
    hub: &Hub,
    budget: &Budget,
) -> Result<Option<u32>, Stop> {
    let ends = || board.itinerary(piece).stops.iter().map(|stop| &stop.cells[..]).chain([goals]);
    let mut cells = vec![board.pieces[piece as usize].start];
    let is_on_round_trip = |&cell: &u32| hub.reaches[cell as usize] && hub.is_reached_from[cell as usize];
    if is_on_round_trip(&cells[0]) && ends().all(|end| end.iter().any(is_on_round_trip)) {
        return Ok(None);
    }
    for (leg, end) in (0..).zip(ends()) {
        let is_reached = flood(board.len(), &cells, |cell| board.way(piece).successors(cell), budget)?;
        cells = end.iter().copied().filter(|&cell| is_reached[cell as usize]).collect();
        if cells.is_empty() {
            return Ok(Some(leg));
        }
    }
    Ok(None)
}

impl Hub {
    /// The hub on the piece's start, by the piece's moves.
    fn on_start(board: &Compact<Ways>, piece: u32, memory: &mut Reservation, budget: &Budget) -> Result<Hub, Stop> {
        memory.grow(2 * board.len())?;
        let way = board.way(piece);
        let hub = &[board.pieces[piece as usize].start];
        let reaches = flood(board.len(), hub, |cell| way.successors(cell), budget)?;
        let is_reached_from = flood(board.len(), hub, |cell| way.predecessors(cell), budget)?;
        Ok(Hub { is_reached_from, reaches })
    }
}

/// How many of the cells on which the kind may end are reached.
fn goals_among(kinds: &Kinds, kind: &Kind, is_reached: &[bool]) -> usize {
    let goals = kinds.ends(kind);
    goals.filter(|&goal| is_reached[goal as usize]).count()
}

/// A piece from whose start no drives lead to a goal.
fn cut_off_on_roads(roads: &Roads, kinds: &Kinds, budget: &Budget) -> Result<Option<CutOff>, Stop> {
    for kind in &kinds.list {
        let first = kind.pieces[0];
        if !roads.itinerary(first).is_empty() {
            match unfinished_leg_on_roads(roads, kinds, first, budget)? {
                Some(leg) => return Ok(Some(CutOff::on_leg(first, leg, roads.itinerary(first)))),
                None => continue,
            }
        }
        let graph = &roads.map(first, 0).cheapest;
        let goals = kinds.ends(kind);
        let goals: Vec<u32> = goals.flat_map(|cell| roads.table.poses_on(cell)).collect();
        let leads_to_goal = flood(graph.len(), &goals, |pose| graph.predecessors(pose).0, budget)?;
        if let Some(&piece) = kind.pieces.iter().find(|&&piece| !leads_to_goal[roads.start(piece) as usize]) {
            return Ok(Some(CutOff::alone(piece)));
        }
    }
    Ok(None)
}

fn unfinished_leg_on_roads(roads: &Roads, kinds: &Kinds, piece: u32, budget: &Budget) -> Result<Option<u32>, Stop> {
    let _memory = budget.reserve(5 * roads.poses(piece))?;
    let kind = kinds.of(piece);
    let ahead = |pose: u32| roads.leaving(piece, pose).map(|drive| drive.pose);
    let is_reached = flood(roads.poses(piece), &[roads.start(piece)], ahead, budget)?;
    let mut reached = (0..is_reached.len() as u32).filter(|&pose| is_reached[pose as usize]);
    let is_goal = |cell: u32| kind.required.contains(&cell) || kinds.is_optional(kind, cell);
    if reached.clone().any(|pose| roads.is_on_last_leg(piece, pose) && is_goal(roads.cell(pose))) {
        return Ok(None);
    }
    Ok(reached.next_back().map(|pose| roads.leg(pose)))
}

/// For each of so many vertices, whether a path leads there from one of `sources`.
fn flood<I: IntoIterator<Item: Borrow<u32>>>(
    vertices: usize,
    sources: &[u32],
    next: impl Fn(u32) -> I,
    budget: &Budget,
) -> Result<Vec<bool>, Stop> {
    let mut is_reached = vec![false; vertices];
    let mut stack = sources.to_vec();
    let mut ticker = budget.ticker();
    while let Some(cell) = stack.pop() {
        ticker.tick()?;
        if !is_reached[cell as usize] {
            is_reached[cell as usize] = true;
            stack.extend(next(cell).into_iter().map(|next| *next.borrow()).filter(|&next| !is_reached[next as usize]));
        }
    }
    Ok(is_reached)
}
