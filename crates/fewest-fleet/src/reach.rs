//! Pieces that cannot reach their goals even alone, since lanes go one way or `keep_out` bars them.
//!
//! Most kinds pass at once: their starts all lead to one hub, and that leads to their goals. The others get a flow,
//! whose failure names pieces that reach too few goals between them (Hall, 1935).

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Stranded;
use fewest_model::puzzle::{Compact, Leapers, Ways};
use fewest_portfolio::{Entry, Incumbent, Start, once};
use rustc_hash::FxHashSet;

use super::bound::evidence;
use super::kinds::{Kind, Kinds};
use super::roads::Roads;

pub const REACH: Entry = Entry {
    name: "reach",
    takes: Leapers::TRAVELLERS,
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
}

impl CutOff {
    fn alone(piece: u32) -> CutOff {
        CutOff { pieces: vec![piece], goals: 0 }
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
    let cut_off = if leapers.puzzle.has_traffic_rules() {
        cut_off_on_roads(&Roads::new(leapers.puzzle, budget)?, &kinds, budget)?.map(CutOff::alone)
    } else {
        cut_off_on_cells(board, &kinds, budget)?
    };
    if let Some(CutOff { pieces, goals }) = cut_off {
        incumbent.prove_impossible("verdict", evidence::unreachable(leapers.puzzle, board, pieces.into_iter(), goals));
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
        if kind.leaves {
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
                return Ok(Some(CutOff { pieces: pieces.collect(), goals }));
            }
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
    let goals = kind.required.iter().copied().chain(kinds.optional(kind));
    goals.filter(|&goal| is_reached[goal as usize]).count()
}

/// A piece from whose start no drives lead to a goal.
fn cut_off_on_roads(roads: &Roads, kinds: &Kinds, budget: &Budget) -> Result<Option<u32>, Stop> {
    for kind in &kinds.list {
        let graph = &roads.map(kind.pieces[0]).cheapest;
        let goals = kind.required.iter().copied().chain(kinds.optional(kind));
        let goals: Vec<u32> = goals.flat_map(|cell| roads.table.poses_on(cell)).collect();
        let leads_to_goal = flood(graph.len(), &goals, |pose| graph.predecessors(pose).0, budget)?;
        if let Some(&piece) = kind.pieces.iter().find(|&&piece| !leads_to_goal[roads.start(piece) as usize]) {
            return Ok(Some(piece));
        }
    }
    Ok(None)
}

/// For each of so many vertices, whether a path leads there from one of `sources`.
fn flood<'a>(
    vertices: usize,
    sources: &[u32],
    next: impl Fn(u32) -> &'a [u32],
    budget: &Budget,
) -> Result<Vec<bool>, Stop> {
    let mut is_reached = vec![false; vertices];
    let mut stack = sources.to_vec();
    let mut ticker = budget.ticker();
    while let Some(cell) = stack.pop() {
        ticker.tick()?;
        if !is_reached[cell as usize] {
            is_reached[cell as usize] = true;
            stack.extend(next(cell).iter().filter(|&&next| !is_reached[next as usize]));
        }
    }
    Ok(is_reached)
}
