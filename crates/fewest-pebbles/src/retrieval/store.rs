//! A store: a board that is mostly full of pebbles which may end anywhere, and a few *loads* that have goals.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Adjacency, UNREACHED, distances};
use fewest_model::puzzle::{Cell, Compact, Finite, Piece, Step, Target};

use super::shifter::Shifter;

pub(super) const METHOD: &str = "fetch";
const MOST_LOADS: usize = 16;

pub(super) struct Load {
    pub(super) start: u32,
    /// Its start, as evidence names it.
    pub(super) name: Cell,
    pub(super) label: u32,
    /// The vertices on which a piece of its label may end, sorted, and each vertex's distance from them.
    pub(super) goals: Vec<u32>,
    pub(super) to_goal: Vec<u32>,
    pub(super) leaves: bool,
}

pub(super) struct Store<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) board: Compact,
    /// By label, without those that are gone before the first move.
    pub(super) loads: Vec<Load>,
    pub(super) is_full: Vec<bool>,
    pub(super) holes: Vec<u32>,
    _memory: Reservation,
}

impl<'a> Store<'a> {
    /// Half of the cells or more are full, and the loads are few. Those of one label all have fixed goals, or none has.
    pub(super) fn fits(puzzle: &Finite) -> bool {
        let is_uniform = |pieces: &[Piece<u32>]| {
            let last = &pieces[pieces.len() - 1];
            pieces[0].goal == last.goal || last.goal.fixed().is_some()
        };
        let has_few_loads = || match puzzle.pieces.iter().filter(|piece| piece.goal != Target::Anywhere).count() {
            loads @ 2..=MOST_LOADS => 2 * loads <= puzzle.pieces.len(),
            loads => loads == 1,
        };
        let is_half_full = 2 * puzzle.pieces.len() >= puzzle.board.cell_count();
        is_half_full
            && puzzle.setting.labels.iter().all(|label| is_uniform(&puzzle.pieces[label.pieces.clone()]))
            && has_few_loads()
    }

    /// `None` unless there is a hole, and each load has a way. The puzzle must be pebbles but for its exits, and
    /// have few loads.
    pub(super) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Option<Store<'a>>, Stop> {
        let mut staying = puzzle.clone();
        for label in &mut std::sync::Arc::make_mut(&mut staying.setting).labels {
            label.exit = None;
        }
        let Some(board) = staying.pebbles().map(|pebbles| pebbles.compact(budget)).transpose()? else {
            return Ok(None);
        };
        let graph = &board.graph;
        let mut loads = Vec::new();
        let mut memory = budget.reserve(44 * graph.len())?;
        let mut is_full = vec![false; graph.len()];
        for (piece, stated) in board.pieces.iter().zip(&puzzle.pieces) {
            let label = &puzzle.setting.labels[piece.label as usize];
            is_full[piece.start as usize] = !label.leaves_at(stated.start);
            if piece.goal != Target::Anywhere && is_full[piece.start as usize] {
                memory.grow(8 * graph.len())?;
                let goals: Vec<u32> =
                    Piece::goals_of(&board.pieces[label.pieces.clone()]).into_iter().flatten().copied().collect();
                let to_goal = distances(graph, goals.iter().copied(), budget)?;
                let name = puzzle.board.name(stated.start);
                loads.push(Load {
                    start: piece.start,
                    name,
                    label: piece.label,
                    goals,
                    to_goal,
                    leaves: label.exit.is_some(),
                });
            }
        }
        let holes: Vec<u32> = graph.vertices().filter(|&vertex| !is_full[vertex as usize]).collect();
        let has_way = !holes.is_empty() && loads.iter().all(|load| load.distance() != UNREACHED);
        Ok(has_way.then_some(Store { puzzle, board, loads, is_full, holes, _memory: memory }))
    }

    pub(super) fn shifter<'b>(&'b self, budget: &'b Budget) -> Result<Shifter<'b>, Stop> {
        Shifter::new(&self.board.graph, &self.is_full, budget)
    }

    /// Moves between vertices as a plan on the board's cells.
    pub(super) fn labelled(&self, moves: Vec<(u32, u32)>) -> Vec<Step> {
        self.board.labelled_on_board(moves.into_iter().map(|(from, to)| Step { label: 0, from, to }).collect())
    }

    /// The moves that a hole takes to come beside a load, if one can.
    pub(super) fn approach(&self, budget: &Budget) -> Result<Option<u64>, Stop> {
        let to_hole = distances(&self.board.graph, self.holes.iter().copied(), budget)?;
        let nearest = self.loads.iter().map(|load| to_hole[load.start as usize]).min();
        Ok(nearest.filter(|&nearest| nearest != UNREACHED).map(|nearest| u64::from(nearest) - 1))
    }
}

impl Load {
    pub(super) fn distance(&self) -> u32 {
        self.to_goal[self.start as usize]
    }
}
