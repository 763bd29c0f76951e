//! One load among pebbles that may end anywhere, as in a full store.
//!
//! Every move takes one hole along one edge. The load comes nearer to a goal than ever before once for each unit of its
//! distance, and leaves a hole behind it. That hole takes two moves or more to be in front of it again. So all those
//! steps cost three, but for the first with each hole.

mod route;
#[cfg(test)]
mod tests;

use route::{Leg, Router};

use super::best::Best;
use crate::answer::evidence::fetch::Fetch;
use crate::budget::{Budget, Stop};
use crate::graph::{Adjacency, Flood, UNREACHED, distances};
use crate::puzzle::{Compact, Count, Finite, Pebbles, Piece, Step};

const METHOD: &str = "fetch";

/// The positions that are kept for each cell of the load, round by round, where there are several holes.
const WIDTHS: [usize; 5] = [2, 8, 32, 128, 512];
/// No round begins that is likely to take the work beyond this, which is about a third of a second.
const MOST_WORK: u64 = 30_000_000;

/// Settles a store with one hole. With more, it gives a bound and mostly a plan.
pub(super) fn improve(pebbles: &Pebbles<'_>, budget: &Budget, best: &mut Best) -> Result<(), Stop> {
    let puzzle = pebbles.puzzle;
    let is_crowded = 2 * puzzle.pieces.len() >= puzzle.board.cell_count();
    let Some(load) = only_load(puzzle).filter(|_| is_crowded && puzzle.setting.count == Count::Moves) else {
        return Ok(());
    };
    let board = pebbles.compact(budget)?;
    let (graph, Piece { start, goal, .. }) = (&board.graph, &board.pieces[load]);
    let _memory = budget.reserve(48 * graph.len())?;
    let mut label_on = vec![None; graph.len()];
    board.pieces.iter().for_each(|piece| label_on[piece.start as usize] = Some(piece.label));
    let holes: Vec<u32> = graph.vertices().filter(|&vertex| label_on[vertex as usize].is_none()).collect();
    let to_goal = distances(graph, goal.cells().unwrap_or_default().iter().copied(), budget)?;
    let (distance, to_hole) =
        (to_goal[*start as usize], distances(graph, holes.iter().copied(), budget)?[*start as usize]);
    // The verdict has the better reasons for these.
    if distance == 0 || distance == UNREACHED || to_hole == UNREACHED {
        return Ok(());
    }

    let piece = puzzle.board.name(puzzle.pieces[load].start);
    let mut router = Router::new(graph, &to_goal, budget);
    if holes.len() == 1 {
        let legs = router.route(*start, &holes, usize::MAX, u64::MAX)?;
        let steps = legs.map(|legs| spell(&board, label_on, &legs, budget)).transpose()?;
        let evidence = Box::new(Fetch::OneHole { piece, moves: steps.as_ref().map(|steps| steps.len() as u64) });
        match steps {
            Some(steps) => {
                best.offer_bound(METHOD, steps.len() as u64, evidence);
                best.offer_plan(METHOD, steps);
            }
            None => best.prove_impossible(METHOD, evidence),
        }
        return Ok(());
    }

    let (distance, count, approach) = (u64::from(distance), holes.len() as u64, u64::from(to_hole) - 1);
    let evidence = Box::new(Fetch::FewHoles { piece, distance, holes: count, approach });
    best.offer_bound(METHOD, approach + distance + 2 * distance.saturating_sub(count), evidence);
    let mut forecast = (WIDTHS[0] * graph.len()) as u64 * count / 8;
    for width in WIDTHS {
        if best.is_settled() || forecast > MOST_WORK {
            break;
        }
        if let Some(legs) = router.route(*start, &holes, width, best.cost.unwrap_or(u64::MAX))? {
            best.offer_plan(METHOD, spell(&board, label_on.clone(), &legs, budget)?);
            budget.report(best.progress());
        }
        forecast = 4 * router.work();
    }
    Ok(())
}

/// The one piece that has a goal, if it has its label to itself and all the others may end anywhere else.
fn only_load(puzzle: &Finite) -> Option<usize> {
    let is_free = |piece: &Piece<u32>, load: &Piece<u32>| {
        let taken = load.goal.fixed().filter(|cell| !piece.goal.admits(cell));
        piece.goal.cells().is_none_or(|cells| cells.len() + usize::from(taken.is_some()) == puzzle.board.cell_count())
    };
    let choices = |piece: &usize| puzzle.pieces[*piece].goal.cells().map_or(usize::MAX, <[u32]>::len);
    let number = (0..puzzle.pieces.len()).min_by_key(choices)?;
    let load = &puzzle.pieces[number];
    let mut others = puzzle.pieces.iter().enumerate().filter(|&(other, _)| other != number);
    others.all(|(_, piece)| piece.label != load.label && is_free(piece, load)).then_some(number)
}

/// The single moves of a route, on the board's cells.
fn spell(board: &Compact, mut label_on: Vec<Option<u32>>, legs: &[Leg], budget: &Budget) -> Result<Vec<Step>, Stop> {
    let (mut flood, mut steps, mut memory) = (Flood::new(&board.graph, budget), Vec::new(), budget.reserve(0)?);
    for &Leg { from, to, hole } in legs {
        flood.search(&[to], |vertex| vertex != from, |vertex, _| vertex == hole)?;
        let way: Vec<u32> = flood.back_from(hole).collect();
        memory.grow(2 * size_of::<Step>() * way.len())?;
        // Each piece on the way moves up to where the last one stood, so the holes between them stay where they are.
        let (mut moves, mut filled) = (Vec::new(), 0);
        for index in (1..way.len()).filter(|&index| label_on[way[index] as usize].is_some()) {
            moves.extend((filled..index).rev().map(|step| (way[step + 1], way[step])));
            filled = index;
        }
        for (from, to) in moves.into_iter().chain([(from, to)]) {
            label_on.swap(from as usize, to as usize);
            steps.push(Step { label: label_on[to as usize].expect("a piece has moved there"), from, to });
        }
    }
    Ok(board.on_board(steps))
}
