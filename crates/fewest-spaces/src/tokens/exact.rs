//! An uninformed search from both ends and an informed search take turns. Whichever has proved more gets most of the
//! work, so the puzzle itself decides, and neither can be starved by a wrong guess.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::Finite;
use fewest_portfolio::{Incumbent, Options, Resumable};

use super::bfs::Bfs;
use super::finding::{Finding, spell};
use super::heuristic::databases::DatabaseCache;
use super::informed::{Informed, Tally, prefers_ida};
use super::space::StateSpace;
use crate::searches::{SEARCH, note_exhaustion};

/// The least work in a turn. Small puzzles are settled in the first.
const SHORTEST_TURN: Work = 100_000;

pub(super) enum Stage<T> {
    Waiting,
    Running(T),
    OutOfMemory,
}

pub(super) struct Exact<'a> {
    puzzle: &'a Finite,
    space: &'a StateSpace,
    options: &'a Options,
    tables: &'a DatabaseCache,
    budget: &'a Budget,
    pub(super) bfs: Stage<Bfs<'a>>,
    pub(super) informed: Stage<Informed<'a>>,
    work: Work,
}

impl<'a> Exact<'a> {
    /// The start must not be a goal.
    pub(super) fn new(
        puzzle: &'a Finite,
        space: &'a StateSpace,
        options: &'a Options,
        tables: &'a DatabaseCache,
        budget: &'a Budget,
    ) -> Self {
        Exact { puzzle, space, options, tables, budget, bfs: Stage::Waiting, informed: Stage::Waiting, work: 0 }
    }

    /// Gives one of the searches a turn, and the incumbent what that finds.
    fn take_turn(&mut self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let turn = (self.work / 2).min(30 * MILLISECOND * self.options.threads as Work).max(SHORTEST_TURN);
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        let before = self.tally();
        let bfs_turn = self.bfs_turn(turn);
        let finding = match bfs_turn {
            Some(turn) => self.advance_bfs(turn, enough),
            None => self.advance_informed(turn, enough),
        };
        let Tally { bound, work, positions } = self.tally();
        self.work += work - before.work;
        // A search that has met its goal may have counted the layer after it.
        let bound = if let Ok(Some(Finding::Found(moves))) = &finding { moves.len() as u64 } else { bound.min(enough) };
        incumbent.offer_bound(SEARCH, bound, Searched::Search { bound });
        match finding {
            Ok(None) => self.budget.report(Progress { positions: Some(positions), ..incumbent.progress() }),
            Ok(Some(Finding::Exhausted)) => note_exhaustion(positions, incumbent),
            Ok(Some(Finding::Found(moves) | Finding::Improved(moves))) => {
                incumbent.offer_plan(SEARCH, self.puzzle, spell(self.puzzle, self.space, &moves));
            }
            Err(Stop::Memory) if bfs_turn.is_some() => self.bfs = Stage::OutOfMemory,
            Err(Stop::Memory) => self.free_memory()?,
            Err(stop) => return Err(stop),
        }
        let is_spent = matches!((&self.bfs, &self.informed), (Stage::OutOfMemory, Stage::OutOfMemory));
        if is_spent { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Ends the search that has proved less.
    fn free_memory(&mut self) -> Result<(), Stop> {
        match (&self.bfs, &mut self.informed) {
            (Stage::Running(bfs), Stage::Running(informed))
                if bfs.bound <= informed.tally.bound && informed.is_alive() =>
            {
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

    /// That of the searches that are running.
    fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        if let Stage::Running(bfs) = &self.bfs {
            tally = Tally { bound: bfs.bound, work: bfs.work, positions: bfs.positions };
        }
        if let Stage::Running(informed) = &self.informed {
            tally.bound = tally.bound.max(informed.tally.bound);
            tally.work += informed.tally.work + informed.building;
            tally.positions += informed.tally.positions;
        }
        tally
    }

    /// The work that the uninformed search gets now, if this turn is its own.
    fn bfs_turn(&self, turn: Work) -> Option<Work> {
        let (bfs, informed) = match (&self.bfs, &self.informed) {
            (Stage::OutOfMemory, _) => return None,
            (Stage::Waiting, _) | (_, Stage::OutOfMemory) => return Some(turn),
            (Stage::Running(bfs), Stage::Waiting) => return (bfs.work < self.space.work).then_some(turn),
            (Stage::Running(bfs), Stage::Running(informed)) => (bfs, informed),
        };
        let forecast = bfs.forecast(informed.tally.bound + 1).filter(|_| bfs.bound <= informed.tally.bound);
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

impl Resumable for Exact<'_> {
    /// After [`Stop::Memory`] it has nothing more to try.
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let until = self.work.saturating_add(work.saturating_mul(self.options.threads as Work));
        while self.work < until && !incumbent.is_settled() {
            match slice.check() {
                Ok(()) => self.take_turn(incumbent)?,
                Err(Stop::Memory) => self.free_memory()?,
                Err(stop) => return Err(stop),
            }
        }
        Ok(!incumbent.is_settled())
    }
}
