//! Uninformed search: from both ends in hash tables, and over a numbering of all positions once that is cheaper.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;
use fewest_search::{Copies, Search, TwoEnded};

use super::finding::Finding;
use super::ranked::RankedBfs;
use super::space::StateSpace;
use super::walker::Walker;

/// About what one position of a numbered layer costs.
const NUMBERED: Work = 80;

/// Hashing gives way once it holds one position for this many bytes of the numbering: one in 21 of all.
const BYTES_PER_POSITION: usize = 8;

enum Engine<'a> {
    Hashed(Box<TwoEnded>, Copies<'a>),
    Numbered(Box<RankedBfs<'a>>),
}

pub(super) struct Bfs<'a> {
    space: &'a StateSpace,
    threads: usize,
    budget: &'a Budget,
    /// `None` only while one gives way to the other.
    engine: Option<Engine<'a>>,
    pub(super) work: Work,
    pub(super) positions: u64,
    pub(super) bound: u64,
}

impl<'a> Bfs<'a> {
    pub(super) fn new(space: &'a StateSpace, threads: usize, budget: &'a Budget) -> Result<Bfs<'a>, Stop> {
        let mut copies = Walker::copies(space, threads, budget)?;
        let engine = Some(Engine::Hashed(TwoEnded::new(&mut copies, budget)?.into(), copies));
        Ok(Bfs { space, threads, budget, engine, work: 0, positions: 0, bound: 0 })
    }

    /// The work that it would take in all to prove `bound`.
    ///
    /// `None` over a numbering, where the end is in sight: all positions cost a few times what hashing has.
    pub(super) fn forecast(&self, bound: u64) -> Option<f64> {
        match &self.engine {
            Some(Engine::Hashed(ends, _)) => Some(ends.forecast(bound)),
            _ => None,
        }
    }

    /// Lets go of the hash tables, and begins again over a numbering.
    pub(super) fn number(&mut self) -> Result<(), Stop> {
        self.engine = None;
        self.engine = Some(Engine::Numbered(RankedBfs::new(self.space, self.threads, self.budget)?.into()));
        self.positions = 0;
        Ok(())
    }

    /// Works for about `work` or for one numbered layer, or until nothing can cost less than `enough`.
    pub(super) fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        match self.engine.as_mut().ok_or(Stop::Memory)? {
            Engine::Hashed(ends, copies) => {
                let finding = ends.advance(copies, work, enough, self.budget);
                self.work = ends.work();
                self.positions = ends.states();
                self.bound = ends.bound();
                let numbering = RankedBfs::bytes(self.space).filter(|&bytes| bytes < self.budget.memory_left());
                let most_hashed = numbering.map_or(usize::MAX, |bytes| (bytes / BYTES_PER_POSITION).max(1 << 16));
                match finding {
                    Err(Stop::Memory) => self.number().map(|()| None),
                    Ok(None) if self.positions > most_hashed as u64 => self.number().map(|()| None),
                    finding => Ok(finding?.and_then(|finding| Finding::of_engine(finding, self.bound, self.space))),
                }
            }
            Engine::Numbered(ranked) if ranked.layer == 0 => Ok(Some(Finding::Exhausted)),
            Engine::Numbered(ranked) => {
                self.work += 1000 + NUMBERED * ranked.layer;
                self.positions += ranked.layer;
                if let Some(goal) = ranked.advance(true)?.into_iter().min() {
                    return Ok(Some(Finding::Found(ranked.plan_to(goal, ranked.depth - 1)?)));
                }
                self.bound = self.bound.max(ranked.depth);
                Ok(None)
            }
        }
    }
}
