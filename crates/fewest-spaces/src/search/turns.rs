//! An uninformed search from both ends and an informed search take turns. Whichever has proved more gets most of the
//! work, so the puzzle itself decides, and neither can be starved by a wrong guess.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Finite, Step};
use fewest_portfolio::{Incumbent, Options};
use rustc_hash::FxHashMap;

use super::bfs::Bfs;
use super::finding::Finding;
use super::heuristic::databases::DatabaseCache;
use super::informed::{Informed, prefers_ida};
use super::space::{Position, StateSpace};

const METHOD: &str = "search";
/// The least work in a turn. Small puzzles are settled in the first.
const SHORTEST_TURN: Work = 100_000;

pub(super) enum Stage<T> {
    Waiting,
    Running(T),
    OutOfMemory,
}

pub struct Search<'a> {
    puzzle: &'a Finite,
    space: &'a StateSpace,
    options: &'a Options,
    tables: &'a DatabaseCache,
    budget: &'a Budget,
    pub(super) bfs: Stage<Bfs<'a>>,
    pub(super) informed: Stage<Informed<'a>>,
    work: Work,
}

impl<'a> Search<'a> {
    /// The start must not be a goal.
    pub fn new(
        puzzle: &'a Finite,
        space: &'a StateSpace,
        options: &'a Options,
        tables: &'a DatabaseCache,
        budget: &'a Budget,
    ) -> Self {
        Search { puzzle, space, options, tables, budget, bfs: Stage::Waiting, informed: Stage::Waiting, work: 0 }
    }

    /// Works for about `work`, or until `incumbent` is settled. After [`Stop::Memory`] it has nothing more to try.
    ///
    /// `slice` is only read between turns, so the search can go on after it has ended.
    pub fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let until = self.work.saturating_add(work);
        while self.work < until && !incumbent.is_settled() {
            match slice.check() {
                Err(Stop::Memory) => {
                    self.free_memory()?;
                    continue;
                }
                checked => checked?,
            }
            let turn = (self.work / 2).min(30 * MILLISECOND * self.options.threads as Work).max(SHORTEST_TURN);
            let (enough, before) = (incumbent.cost().unwrap_or(u64::MAX), self.counts().1);
            let is_bfs = self.bfs_turn(turn);
            let finding = match is_bfs {
                Some(turn) => self.advance_bfs(turn, enough),
                None => self.advance_informed(turn, enough),
            };
            let (bound, after, positions) = self.counts();
            self.work += after - before;
            // A search that has met its goal may have counted the layer after it.
            let bound = if let Ok(Some(Finding::Found(moves))) = &finding { moves.len() as u64 } else { bound };
            incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
            match finding {
                Ok(None) => self.budget.report(Progress { positions: Some(positions), ..incumbent.progress() }),
                Ok(Some(Finding::Exhausted)) => incumbent.prove_impossible(METHOD, Searched::Exhausted { positions }),
                Ok(Some(Finding::Found(moves) | Finding::Improved(moves))) => {
                    incumbent.offer_plan(METHOD, self.puzzle, spell(self.puzzle, self.space, &moves)?);
                }
                Err(Stop::Memory) if is_bfs.is_some() => self.bfs = Stage::OutOfMemory,
                Err(Stop::Memory) => self.free_memory()?,
                Err(stop) => return Err(stop),
            }
            if let (Stage::OutOfMemory, Stage::OutOfMemory) = (&self.bfs, &self.informed) {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }

    /// Ends the search that has proved less.
    fn free_memory(&mut self) -> Result<(), Stop> {
        match (&self.bfs, &mut self.informed) {
            (Stage::Running(bfs), Stage::Running(informed)) if bfs.bound <= informed.bound && informed.is_alive() => {
                self.bfs = Stage::OutOfMemory
            }
            (_, Stage::OutOfMemory) => return Err(Stop::Memory),
            (_, informed) => {
                if let Stage::Running(informed) = informed {
                    informed.tiers.abandon();
                }
                *informed = Stage::OutOfMemory;
            }
        }
        Ok(())
    }

    /// The bound, the work and the positions of the searches that are running.
    fn counts(&self) -> (u64, Work, u64) {
        let mut counts = (0, 0, 0);
        if let Stage::Running(bfs) = &self.bfs {
            counts = (bfs.bound, bfs.work, bfs.positions);
        }
        if let Stage::Running(informed) = &self.informed {
            counts = (
                counts.0.max(informed.bound),
                counts.1 + informed.work + informed.building,
                counts.2 + informed.positions,
            );
        }
        counts
    }

    /// The work that the uninformed search gets now, if this turn is its own.
    fn bfs_turn(&self, turn: Work) -> Option<Work> {
        let (bfs, informed) = match (&self.bfs, &self.informed) {
            (Stage::OutOfMemory, _) => return None,
            (Stage::Waiting, _) | (_, Stage::OutOfMemory) => return Some(turn),
            (Stage::Running(bfs), Stage::Waiting) => return (bfs.work < self.space.work).then_some(turn),
            (Stage::Running(bfs), Stage::Running(informed)) => (bfs, informed),
        };
        let forecast = bfs.forecast(informed.bound + 1).filter(|_| bfs.bound <= informed.bound);
        let share = match forecast.map(|work| work / informed.charged() as f64) {
            None => 6.0,
            Some(..4.0) => 2.0,
            Some(..100.0) => 0.25,
            Some(..10_000.0) => 1.0 / 16.0,
            _ => 1.0 / 64.0,
        };
        let due = (share * informed.charged() as f64) as Work;
        (due > bfs.work).then(|| (due - bfs.work).clamp(SHORTEST_TURN, turn))
    }

    fn advance_bfs(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        if let Stage::Waiting = self.bfs {
            self.bfs = Stage::Running(Bfs::new(self.space, self.options.threads, self.budget)?);
        }
        let Stage::Running(bfs) = &mut self.bfs else { return Err(Stop::Memory) };
        bfs.advance(work, enough)
    }

    fn advance_informed(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        if let Stage::Waiting = self.informed {
            let is_ida = prefers_ida(self.space);
            self.informed = Stage::Running(Informed::new(self.space, is_ida, self.options, self.tables, self.budget)?);
        }
        let Stage::Running(informed) = &mut self.informed else { return Err(Stop::Memory) };
        informed.advance(work, enough)
    }
}

/// Single moves on the board's cells, with the puzzle's own labels.
pub(super) fn spell(puzzle: &Finite, space: &StateSpace, moves: &[(u32, u32)]) -> Result<Vec<Step>, Stop> {
    let mut position = Position::start(space, &Budget::unlimited())?;
    let label_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| (piece.start, piece.label)).collect();
    let mut steps = Vec::with_capacity(moves.len());
    let on_board = |cell: u32| space.board_cells[cell as usize];
    for &(from, to) in moves {
        let label = label_on[&on_board(space.start[position.occupant[from as usize] as usize])];
        let route = position.play(space, from, to);
        steps.extend(route.windows(2).map(|pair| Step { label, from: on_board(pair[0]), to: on_board(pair[1]) }));
    }
    Ok(steps)
}
