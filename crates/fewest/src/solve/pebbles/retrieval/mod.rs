//! Retrieval in puzzle-based storage (Gue and Kim, 2007): one load, among pebbles that may end anywhere.
//!
//! Every move takes one hole along one edge. The load comes nearer to a goal than ever before once for each unit of its
//! distance, and leaves a hole behind it. That hole takes two moves or more to be in front of it again. So all those
//! steps cost three, but for the first with each hole.

mod exact;
mod route;
#[cfg(test)]
mod tests;

use exact::{Ending, Exact};
use route::{Advance, Breadth, Router};

use crate::answer::evidence::fetch::Fetch;
use crate::budget::{Budget, Reservation, Stop};
use crate::graph::{Adjacency, Flood, UNREACHED, distances};
use crate::puzzle::{Cell, Compact, Finite, Pebbles, Piece, Step, Target, features};
use crate::solve::portfolio::{Entry, Incumbent, Start, once};
use crate::work::{MILLISECOND, Work};

const METHOD: &str = "fetch";

/// The positions that are kept for each cell of the load, round by round, where there are several holes.
const WIDTHS: [usize; 5] = [2, 8, 32, 128, 512];
/// No round begins that is likely to take the work beyond this, since `fleet` and the search are waiting.
const MOST_WORK: Work = 300 * MILLISECOND;
/// The positions of one exact search, which `check` must repeat.
const MOST_POSITIONS: usize = 1 << 21;

pub(crate) const RETRIEVAL: Entry = Entry {
    name: "retrieval",
    takes: features![Grid, Graph, Walls, Leaps, SharedLabels, Zones, FreePieces],
    start: Start::Pebbles(|pebbles, _| once(true, move |budget, incumbent| improve(&pebbles, budget, incumbent))),
};

/// Settles a store with one hole, and often one with a few. Else it gives a bound and mostly a plan.
fn improve(pebbles: &Pebbles<'_>, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let Some(store) = Store::new(pebbles, budget)? else { return Ok(()) };
    if store.holes.len() == 1 {
        return store.settle(incumbent);
    }
    store.count_returns(incumbent)?;
    store.plan(incumbent)?;
    store.search(incumbent)
}

struct Store<'a> {
    puzzle: &'a Finite,
    board: Compact,
    /// The load's start, and the same as evidence names it.
    load: u32,
    piece: Cell,
    is_full: Vec<bool>,
    holes: Vec<u32>,
    to_goal: Vec<u32>,
    budget: &'a Budget,
    _memory: Reservation,
}

impl<'a> Store<'a> {
    /// `None` unless half of the cells or more are full, and there is one load that must move and has a way.
    fn new(pebbles: &Pebbles<'a>, budget: &'a Budget) -> Result<Option<Store<'a>>, Stop> {
        let puzzle = pebbles.puzzle;
        let is_crowded = 2 * puzzle.pieces.len() >= puzzle.board.cell_count();
        let Some(number) = only_load(puzzle).filter(|_| is_crowded) else {
            return Ok(None);
        };
        let board = pebbles.compact(budget)?;
        let (graph, &Piece { start: load, ref goal, .. }) = (&board.graph, &board.pieces[number]);
        let memory = budget.reserve(48 * graph.len())?;
        let mut is_full = vec![false; graph.len()];
        board.pieces.iter().for_each(|piece| is_full[piece.start as usize] = true);
        let holes: Vec<u32> = graph.vertices().filter(|&vertex| !is_full[vertex as usize]).collect();
        let to_goal = distances(graph, goal.cells().unwrap_or_default().iter().copied(), budget)?;
        let piece = puzzle.board.name(puzzle.pieces[number].start);
        let has_way = !holes.is_empty() && (1..UNREACHED).contains(&to_goal[load as usize]);
        Ok(has_way.then(|| Store { puzzle, board, load, piece, is_full, holes, to_goal, budget, _memory: memory }))
    }

    /// For one hole.
    fn settle(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let mut router = Router::new(&self.board.graph, &self.to_goal, self.budget);
        let advances = router.route(self.load, &self.holes, Breadth::Direct, u64::MAX)?;
        let steps = advances.map(|advances| self.spell(&advances)).transpose()?;
        let moves = steps.as_ref().map(|steps| steps.len() as u64);
        let evidence = Box::new(Fetch::OneHole { piece: self.piece.clone(), moves });
        match steps {
            Some(steps) => {
                incumbent.offer_bound(METHOD, steps.len() as u64, evidence);
                incumbent.offer_plan(METHOD, self.puzzle, steps);
            }
            None => incumbent.prove_impossible(METHOD, evidence),
        }
        Ok(())
    }

    fn count_returns(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let to_hole = distances(&self.board.graph, self.holes.iter().copied(), self.budget)?[self.load as usize];
        let (distance, holes) = (u64::from(self.to_goal[self.load as usize]), self.holes.len() as u64);
        // The verdict has the better reason where no hole can come.
        if to_hole != UNREACHED {
            let approach = u64::from(to_hole) - 1;
            let evidence = Box::new(Fetch::FewHoles { piece: self.piece.clone(), distance, holes, approach });
            incumbent.offer_bound(METHOD, approach + distance + 2 * distance.saturating_sub(holes), evidence);
        }
        Ok(())
    }

    fn plan(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let mut router = Router::new(&self.board.graph, &self.to_goal, self.budget);
        let per_width = self.board.graph.len() as Work * (400 + self.holes.len() as Work * 5 / 4);
        for breadth in [Breadth::Direct].into_iter().chain(WIDTHS.map(Breadth::Kept)) {
            let forecast = if let Breadth::Kept(width) = breadth { width as u64 * per_width } else { 0 };
            if incumbent.is_settled() || forecast.max(4 * router.work()) > MOST_WORK {
                break;
            }
            if let Some(advances) =
                router.route(self.load, &self.holes, breadth, incumbent.cost().unwrap_or(u64::MAX))?
            {
                incumbent.offer_plan(METHOD, self.puzzle, self.spell(&advances)?);
                self.budget.report(incumbent.progress());
            }
        }
        Ok(())
    }

    /// Raises the bound until it meets the plan, or the search grows too large.
    fn search(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let graph = &self.board.graph;
        if incumbent.cost().is_none() || self.holes.len() > exact::MOST_HOLES || graph.len() > exact::MOST_CELLS {
            return Ok(());
        }
        let mut exact = Exact::new(graph, &self.to_goal, self.load, &self.holes, self.budget)?;
        let evidence = |bound| Box::new(Fetch::HoleSearch { piece: self.piece.clone(), bound });
        let mut spent = 0;
        while !incumbent.is_settled() && spent < MOST_POSITIONS {
            match exact.search(incumbent.bound() + 1, MOST_POSITIONS)? {
                Ending::Found(moves) => incumbent.offer_plan(METHOD, self.puzzle, self.labelled(moves)),
                Ending::Cleared { positions, bound } => {
                    incumbent.offer_bound(METHOD, bound, evidence(bound));
                    spent += positions;
                }
                Ending::TooLarge => break,
            }
            self.budget.report(incumbent.progress());
        }
        Ok(())
    }

    /// The single moves of a route.
    fn spell(&self, advances: &[Advance]) -> Result<Vec<Step>, Stop> {
        let mut is_full = self.is_full.clone();
        let (mut flood, mut moves) = (Flood::new(&self.board.graph, self.budget), Vec::new());
        let mut memory = self.budget.reserve(0)?;
        for &Advance { from, to, hole } in advances {
            flood.search(&[to], |vertex| vertex != from, |vertex, _| vertex == hole)?;
            let way: Vec<u32> = flood.back_from(hole).collect();
            memory.grow(3 * size_of::<Step>() * way.len())?;
            // Each piece on the way moves up to where the last one stood, so the holes between them stay where they are.
            let mut filled = 0;
            for index in (1..way.len()).filter(|&index| is_full[way[index] as usize]) {
                moves.extend((filled..index).rev().map(|step| (way[step + 1], way[step])));
                filled = index;
            }
            moves.push((from, to));
            is_full.swap(hole as usize, from as usize);
        }
        Ok(self.labelled(moves))
    }

    /// Moves between vertices as a plan on the board's cells.
    fn labelled(&self, moves: Vec<(u32, u32)>) -> Vec<Step> {
        self.board.labelled_on_board(moves.into_iter().map(|(from, to)| Step { label: 0, from, to }).collect())
    }
}

/// The one piece that has a goal, if it has its label to itself and all the others may end anywhere.
fn only_load(puzzle: &Finite) -> Option<usize> {
    let mut with_goals = puzzle.pieces.iter().enumerate().filter(|(_, piece)| piece.goal != Target::Anywhere);
    let (number, load) = with_goals.next().filter(|_| with_goals.next().is_none())?;
    (puzzle.setting.labels[load.label as usize].pieces.len() == 1).then_some(number)
}
