//! The search without a heuristic: from both ends in hash tables, and over a numbering once those do not fit.

mod bidirectional;
mod frontier;
mod layers;
mod ranked;
mod solutions;

use super::outcome::Outcome;
use super::space::Game;
use crate::budget::{Budget, Stop};
use crate::work::Work;
use bidirectional::TwoEnded;
use ranked::Dense;

/// About what one position of a numbered layer costs.
const NUMBERED: Work = 80;

/// Hashing gives way once it holds one position for this many bytes of the numbering: one in 21 of all.
const BYTES_PER_POSITION: usize = 8;

enum Engine<'a> {
    TwoEnded(Box<TwoEnded<'a>>),
    Dense(Box<Dense<'a>>),
}

pub(crate) struct Blind<'a> {
    game: &'a Game,
    threads: usize,
    budget: &'a Budget,
    /// `None` only while one gives way to the other.
    engine: Option<Engine<'a>>,
    pub(crate) work: Work,
    pub(crate) positions: u64,
    pub(crate) bound: u64,
}

impl<'a> Blind<'a> {
    pub(crate) fn new(game: &'a Game, threads: usize, budget: &'a Budget) -> Result<Blind<'a>, Stop> {
        let engine = Some(Engine::TwoEnded(TwoEnded::new(game, threads, budget)?.into()));
        Ok(Blind { game, threads, budget, engine, work: 0, positions: 0, bound: 0 })
    }

    /// The work that it would take in all to prove `bound`.
    ///
    /// `None` over a numbering, where the end is in sight: all positions cost a few times what hashing has.
    pub(crate) fn forecast(&self, bound: u64) -> Option<f64> {
        match &self.engine {
            Some(Engine::TwoEnded(ends)) => Some(ends.forecast(bound)),
            _ => None,
        }
    }

    /// Lets go of the hash tables, and begins again over a numbering.
    pub(crate) fn number(&mut self) -> Result<(), Stop> {
        self.engine = None;
        self.engine = Some(Engine::Dense(Dense::new(self.game, self.threads, self.budget)?.into()));
        self.positions = 0;
        Ok(())
    }

    /// Works for about `work` or for one numbered layer, or until nothing can cost less than `enough`.
    pub(crate) fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Outcome>, Stop> {
        match self.engine.as_mut().ok_or(Stop::Memory)? {
            Engine::TwoEnded(ends) => {
                let outcome = ends.advance(work, enough);
                (self.work, self.positions, self.bound) = (ends.work(), ends.positions(), ends.bound());
                let fits = Dense::bytes(self.game).filter(|&bytes| bytes < self.budget.memory_left());
                let is_dear =
                    fits.is_some_and(|bytes| self.positions > (bytes / BYTES_PER_POSITION).max(1 << 16) as u64);
                match outcome {
                    Err(Stop::Memory) => self.number().map(|()| None),
                    Ok(None) if is_dear => self.number().map(|()| None),
                    outcome => outcome,
                }
            }
            Engine::Dense(dense) if dense.layer == 0 => Ok(Some(Outcome::Exhausted)),
            Engine::Dense(dense) => {
                (self.work, self.positions) = (self.work + 1000 + NUMBERED * dense.layer, self.positions + dense.layer);
                match dense.advance(true)?.into_iter().min() {
                    Some(goal) => Ok(Some(Outcome::Found(dense.plan_to(goal, dense.depth - 1)?))),
                    None => {
                        self.bound = self.bound.max(dense.depth);
                        Ok(None)
                    }
                }
            }
        }
    }
}
