//! Pieces that cannot reach their goals even alone, since lanes go one way or `keep_out` bars them.
//!
//! Most kinds pass at once: their starts all lead to one hub, and that leads to their goals. The others get a flow,
//! whose failure names pieces that reach too few goals between them (Hall, 1935).

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Stranded;
use fewest_model::puzzle::Leapers;
use fewest_portfolio::{Entry, Incumbent, Start, once};
use rustc_hash::FxHashSet;

use super::bound::evidence;
use super::kinds::Kinds;
use super::roads::Roads;

pub const REACH: Entry = Entry {
    name: "reach",
    takes: Leapers::TRAVELLERS,
    start: Start::Finite(|puzzle, _| {
        // For pebbles, and riders that reach what they do, `verdict` has told all this.
        let (leapers, is_told) = (puzzle.travellers()?, puzzle.pebbles().is_some() || puzzle.stepwise().is_some());
        once(!is_told, move |budget, incumbent| refute(leapers, budget, incumbent))
    }),
};

fn refute(leapers: Leapers<'_>, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let board = &leapers.compact(budget)?;
    let kinds = Kinds::new(board);
    if leapers.puzzle.has_traffic_rules() {
        if let Some(piece) = cut_off(&Roads::new(leapers.puzzle, budget)?, &kinds, budget)? {
            incumbent.prove_impossible("verdict", evidence::unreachable(leapers.puzzle, board, [piece].into_iter(), 0));
        }
        return Ok(());
    }
    let mut memory = budget.reserve(0)?;
    let mut hubs = vec![None; board.graph.list.len()];
    for kind in &kinds.list {
        let (way, start) = (board.way(kind.pieces[0]), |piece: &u32| board.pieces[*piece as usize].start);
        if kind.leaves {
            let gets_out = flood(board.len(), board.exit(kind.pieces[0]), |cell| way.predecessors(cell), budget)?;
            if let Some(&piece) = kind.pieces.iter().find(|piece| !gets_out[start(piece) as usize]) {
                incumbent
                    .prove_impossible("verdict", evidence::unreachable(leapers.puzzle, board, [piece].into_iter(), 0));
                break;
            }
            continue;
        }
        let (to_hub, from_hub) = match &mut hubs[board.way_number(kind.pieces[0])] {
            Some(known) => known,
            none => {
                memory.grow(2 * board.len())?;
                let hub = &[start(&kind.pieces[0])];
                let ahead = flood(board.len(), hub, |cell| way.successors(cell), budget)?;
                none.insert((flood(board.len(), hub, |cell| way.predecessors(cell), budget)?, ahead))
            }
        };
        let goals = || kind.required.iter().copied().chain(kinds.optional(kind));
        let are_enough =
            |reached: &[bool], pieces: usize| goals().filter(|&goal| reached[goal as usize]).count() >= pieces;
        let is_free = kind.required.is_empty() && board.pieces[kind.pieces[0] as usize].goal.cells().is_none();
        if (is_free && kind.pieces.iter().all(|piece| kinds.is_optional(kind, start(piece))))
            || (kind.pieces.iter().all(|piece| to_hub[start(piece) as usize])
                && are_enough(from_hub, kind.pieces.len()))
        {
            continue;
        }
        if let Err(Stranded(starts)) = kinds.flow(kind, board, way, budget)? {
            let reached = flood(board.len(), &starts, |cell| way.successors(cell), budget)?;
            if !are_enough(&reached, starts.len()) {
                let starts = FxHashSet::from_iter(starts);
                let pieces = kind.pieces.iter().copied().filter(|piece| starts.contains(&start(piece)));
                let goals = goals().filter(|&goal| reached[goal as usize]).count();
                incumbent.prove_impossible("verdict", evidence::unreachable(leapers.puzzle, board, pieces, goals));
                break;
            }
        }
    }
    Ok(())
}

/// A piece from whose start no drives lead to a goal.
fn cut_off(roads: &Roads, kinds: &Kinds, budget: &Budget) -> Result<Option<u32>, Stop> {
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
    let (mut is_reached, mut stack, mut ticker) = (vec![false; vertices], sources.to_vec(), budget.ticker());
    while let Some(cell) = stack.pop() {
        ticker.tick()?;
        if !std::mem::replace(&mut is_reached[cell as usize], true) {
            stack.extend(next(cell).iter().filter(|&&next| !is_reached[next as usize]));
        }
    }
    Ok(is_reached)
}
