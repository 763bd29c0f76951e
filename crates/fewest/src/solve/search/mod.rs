//! Exact search under any rules.
//!
//! A blind search from both ends and a guided search take turns. Whichever has proved more gets most of the
//! work, so the puzzle itself decides, and neither can be starved by a wrong guess.

mod astar;
mod beam;
mod bfs;
mod census;
mod closed_set;
mod heuristic;
mod ida;
mod informed;
mod outcome;
pub(super) mod space;
#[cfg(test)]
mod tests;

use crate::work::{MILLISECOND, Work};
use bfs::Blind;
pub(crate) use census::{Census, SAMPLES, Sample};
pub(crate) use heuristic::databases::Tables;
use informed::Guided;
use outcome::Outcome;
use rustc_hash::FxHashMap;
use space::Game;
use space::position::Position;

use super::Options;
use super::portfolio::incumbent::Best;
use crate::answer::evidence::search::Searched;
use crate::budget::{Budget, Progress, Stop};
use crate::puzzle::{Finite, Step};

const METHOD: &str = "search";
/// The least work in a turn. Small puzzles are settled in the first.
const SHORTEST_TURN: Work = 100_000;

enum Stage<T> {
    Waiting,
    Running(T),
    OutOfMemory,
}

pub(super) struct Search<'a> {
    puzzle: &'a Finite,
    game: &'a Game,
    options: &'a Options,
    tables: &'a Tables,
    budget: &'a Budget,
    blind: Stage<Blind<'a>>,
    guided: Stage<Guided<'a>>,
    work: Work,
}

impl<'a> Search<'a> {
    /// The start must not be a goal.
    pub(super) fn new(
        puzzle: &'a Finite,
        game: &'a Game,
        options: &'a Options,
        tables: &'a Tables,
        budget: &'a Budget,
    ) -> Self {
        Search { puzzle, game, options, tables, budget, blind: Stage::Waiting, guided: Stage::Waiting, work: 0 }
    }

    /// Works for about `work`, or until `best` is settled. After [`Stop::Memory`] it has nothing more to try.
    ///
    /// `slice` is only read between turns, so the search can go on after it has ended.
    pub(super) fn advance(&mut self, work: Work, slice: &Budget, best: &mut Best) -> Result<(), Stop> {
        let until = self.work.saturating_add(work);
        while self.work < until && !best.is_settled() {
            match slice.check() {
                Err(Stop::Memory) => {
                    self.free_memory()?;
                    continue;
                }
                checked => checked?,
            }
            let turn = (self.work / 2).min(30 * MILLISECOND * self.options.threads as Work).max(SHORTEST_TURN);
            let (enough, before) = (best.cost.unwrap_or(u64::MAX), self.counts().1);
            let is_blind = self.blind_turn(turn);
            let outcome = match is_blind {
                Some(turn) => self.advance_blind(turn, enough),
                None => self.advance_guided(turn, enough),
            };
            let (bound, after, positions) = self.counts();
            self.work += after - before;
            // A search that has met its goal may have counted the layer after it.
            let bound = if let Ok(Some(Outcome::Found(moves))) = &outcome { moves.len() as u64 } else { bound };
            best.offer_bound(METHOD, bound, Searched::Search { bound });
            match outcome {
                Ok(None) => self.budget.report(Progress { positions: Some(positions), ..best.progress() }),
                Ok(Some(Outcome::Exhausted)) => best.prove_impossible(METHOD, Searched::Exhausted { positions }),
                Ok(Some(Outcome::Found(moves) | Outcome::Improved(moves))) => {
                    best.offer_plan(METHOD, spell(self.puzzle, self.game, &moves)?);
                }
                Err(Stop::Memory) if is_blind.is_some() => self.blind = Stage::OutOfMemory,
                Err(Stop::Memory) => self.free_memory()?,
                Err(stop) => return Err(stop),
            }
            if let (Stage::OutOfMemory, Stage::OutOfMemory) = (&self.blind, &self.guided) {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }

    /// Ends the search that has proved less.
    fn free_memory(&mut self) -> Result<(), Stop> {
        match (&self.blind, &mut self.guided) {
            (Stage::Running(blind), Stage::Running(guided)) if blind.bound <= guided.bound && guided.is_alive() => {
                self.blind = Stage::OutOfMemory
            }
            (_, Stage::OutOfMemory) => return Err(Stop::Memory),
            (_, guided) => {
                if let Stage::Running(guided) = guided {
                    guided.ladder.abandon();
                }
                *guided = Stage::OutOfMemory;
            }
        }
        Ok(())
    }

    /// The bound, the work and the positions of the searches that are running.
    fn counts(&self) -> (u64, Work, u64) {
        let mut counts = (0, 0, 0);
        if let Stage::Running(blind) = &self.blind {
            counts = (blind.bound, blind.work, blind.positions);
        }
        if let Stage::Running(guided) = &self.guided {
            counts =
                (counts.0.max(guided.bound), counts.1 + guided.work + guided.building, counts.2 + guided.positions);
        }
        counts
    }

    /// The work that the blind search gets now, if this turn is its own.
    fn blind_turn(&self, turn: Work) -> Option<Work> {
        let (blind, guided) = match (&self.blind, &self.guided) {
            (Stage::OutOfMemory, _) => return None,
            (Stage::Waiting, _) | (_, Stage::OutOfMemory) => return Some(turn),
            (Stage::Running(blind), Stage::Waiting) => return (blind.work < self.game.work).then_some(turn),
            (Stage::Running(blind), Stage::Running(guided)) => (blind, guided),
        };
        let forecast = blind.forecast(guided.bound + 1).filter(|_| blind.bound <= guided.bound);
        let share = match forecast.map(|work| work / guided.charged() as f64) {
            None => 6.0,
            Some(..4.0) => 2.0,
            Some(..100.0) => 0.25,
            Some(..10_000.0) => 1.0 / 16.0,
            _ => 1.0 / 64.0,
        };
        let due = (share * guided.charged() as f64) as Work;
        (due > blind.work).then(|| (due - blind.work).clamp(SHORTEST_TURN, turn))
    }

    fn advance_blind(&mut self, work: Work, enough: u64) -> Result<Option<Outcome>, Stop> {
        if let Stage::Waiting = self.blind {
            self.blind = Stage::Running(Blind::new(self.game, self.options.threads, self.budget)?);
        }
        let Stage::Running(blind) = &mut self.blind else { return Err(Stop::Memory) };
        blind.advance(work, enough)
    }

    fn advance_guided(&mut self, work: Work, enough: u64) -> Result<Option<Outcome>, Stop> {
        if let Stage::Waiting = self.guided {
            let deepens = informed::prefers_deepening(self.game);
            self.guided = Stage::Running(Guided::new(self.game, deepens, self.options, self.tables, self.budget)?);
        }
        let Stage::Running(guided) = &mut self.guided else { return Err(Stop::Memory) };
        guided.advance(work, enough)
    }
}

/// Single moves on the board's cells, with the puzzle's own labels.
fn spell(puzzle: &Finite, game: &Game, moves: &[(u32, u32)]) -> Result<Vec<Step>, Stop> {
    let mut position = Position::start(game, &Budget::unlimited())?;
    let label_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| (piece.start, piece.label)).collect();
    let mut steps = Vec::with_capacity(moves.len());
    let on_board = |cell: u32| game.board_cells[cell as usize];
    for &(from, to) in moves {
        let label = label_on[&on_board(game.start[position.occupant[from as usize] as usize])];
        let route = position.play(game, from, to);
        steps.extend(route.windows(2).map(|pair| Step { label, from: on_board(pair[0]), to: on_board(pair[1]) }));
    }
    Ok(steps)
}
