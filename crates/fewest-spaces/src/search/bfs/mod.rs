//! Uninformed search: bidirectional in hash tables, and over a ranking of all positions once those do not fit.

mod bidirectional;
mod frontier;
mod layers;
mod ranked;
mod solutions;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

use super::finding::Finding;
use super::space::StateSpace;
use bidirectional::Bidirectional;
use ranked::RankedBfs;

/// About what one position of a numbered layer costs.
const NUMBERED: Work = 80;

/// Hashing gives way once it holds one position for this many bytes of the numbering: one in 21 of all.
const BYTES_PER_POSITION: usize = 8;

enum Engine<'a> {
    Bidirectional(Box<Bidirectional<'a>>),
    RankedBfs(Box<RankedBfs<'a>>),
}

pub struct Bfs<'a> {
    space: &'a StateSpace,
    threads: usize,
    budget: &'a Budget,
    /// `None` only while one gives way to the other.
    engine: Option<Engine<'a>>,
    pub work: Work,
    pub positions: u64,
    pub bound: u64,
}

impl<'a> Bfs<'a> {
    pub fn new(space: &'a StateSpace, threads: usize, budget: &'a Budget) -> Result<Bfs<'a>, Stop> {
        let engine = Some(Engine::Bidirectional(Bidirectional::new(space, threads, budget)?.into()));
        Ok(Bfs { space, threads, budget, engine, work: 0, positions: 0, bound: 0 })
    }

    /// The work that it would take in all to prove `bound`.
    ///
    /// `None` over a numbering, where the end is in sight: all positions cost a few times what hashing has.
    pub fn forecast(&self, bound: u64) -> Option<f64> {
        match &self.engine {
            Some(Engine::Bidirectional(ends)) => Some(ends.forecast(bound)),
            _ => None,
        }
    }

    /// Lets go of the hash tables, and begins again over a numbering.
    pub fn number(&mut self) -> Result<(), Stop> {
        self.engine = None;
        self.engine = Some(Engine::RankedBfs(RankedBfs::new(self.space, self.threads, self.budget)?.into()));
        self.positions = 0;
        Ok(())
    }

    /// Works for about `work` or for one numbered layer, or until nothing can cost less than `enough`.
    pub fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        match self.engine.as_mut().ok_or(Stop::Memory)? {
            Engine::Bidirectional(ends) => {
                let finding = ends.advance(work, enough);
                (self.work, self.positions, self.bound) = (ends.work(), ends.positions(), ends.bound());
                let fits = RankedBfs::bytes(self.space).filter(|&bytes| bytes < self.budget.memory_left());
                let is_dear =
                    fits.is_some_and(|bytes| self.positions > (bytes / BYTES_PER_POSITION).max(1 << 16) as u64);
                match finding {
                    Err(Stop::Memory) => self.number().map(|()| None),
                    Ok(None) if is_dear => self.number().map(|()| None),
                    finding => finding,
                }
            }
            Engine::RankedBfs(ranked) if ranked.layer == 0 => Ok(Some(Finding::Exhausted)),
            Engine::RankedBfs(ranked) => {
                (self.work, self.positions) =
                    (self.work + 1000 + NUMBERED * ranked.layer, self.positions + ranked.layer);
                match ranked.advance(true)?.into_iter().min() {
                    Some(goal) => Ok(Some(Finding::Found(ranked.plan_to(goal, ranked.depth - 1)?))),
                    None => {
                        self.bound = self.bound.max(ranked.depth);
                        Ok(None)
                    }
                }
            }
        }
    }
}
