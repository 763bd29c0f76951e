//! The search that a heuristic guides: A* or iterative deepening, with tables that grow as it goes.

use super::astar::AStar;
use super::beam::Beam;
use super::heuristic::Heuristic;
use super::heuristic::databases::{Ladder, Tables};
use super::heuristic::distances::Distances;
use super::ida;
use super::ida::Deepening;
use super::outcome::Outcome;
use super::space::Game;
use crate::budget::{Budget, Stop};
use crate::solve::Options;
use crate::work::{MILLISECOND, Work};

/// The beam begins after this much work.
const BEAM_DELAY: Work = 10 * MILLISECOND;

/// With few holes and few equal pieces, few paths lead to the same position, so storing positions does not pay.
pub(super) fn prefers_deepening(game: &Game) -> bool {
    let is_nearly_distinct = game.classes.iter().all(|class| class.pieces.len() <= 4);
    ida::applies(game) && game.hole_count() <= 3 && is_nearly_distinct
}

enum Engine {
    AStar(AStar),
    Deepening(Deepening),
    /// A* is out of memory, and only the beam goes on.
    Spent,
}

pub(super) struct Guided<'a> {
    game: &'a Game,
    threads: usize,
    budget: &'a Budget,
    pub(super) distances: Distances,
    pub(super) ladder: Ladder<'a>,
    engine: Engine,
    /// `None` for pebbles, which have better planners, and once it is out of memory.
    beam: Option<Beam>,
    /// Without that of the tables.
    pub(super) work: Work,
    pub(super) building: Work,
    pub(super) positions: u64,
    pub(super) bound: u64,
}

impl<'a> Guided<'a> {
    pub(super) fn new(
        game: &'a Game,
        deepens: bool,
        options: &'a Options,
        tables: &'a Tables,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let (threads, distances) = (options.threads, Distances::new(game, budget)?);
        let engine = match deepens {
            true => Engine::Deepening(Deepening::new(0)),
            false => Engine::AStar(AStar::new(game, threads, budget)?),
        };
        let (ladder, work) =
            (Ladder::new(game, deepens && game.hole_count() == 1, tables, options, budget)?, distances.work);
        let is_pebbles = game.has_one_graph() && game.is_unconditional();
        let beam = (!is_pebbles).then(|| Beam::new(game, options.seed, budget)).transpose()?;
        Ok(Guided { game, threads, budget, distances, ladder, engine, beam, work, building: 0, positions: 0, bound: 0 })
    }

    /// Works for about `work`, or until nothing can cost less than `enough`.
    ///
    /// After [`Stop::Memory`] it may be asked again, once some has been freed.
    pub(super) fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Outcome>, Stop> {
        // Where holes are few, each size of table saves most of the search.
        let eagerness = if self.game.hole_count() <= 3 { 2.0 } else { 1.0 };
        if let Some(building) = self.ladder.climb(&self.distances, eagerness, self.budget)? {
            self.building += building;
            if let Engine::Deepening(deepening) = &mut self.engine {
                *deepening = Deepening::new(self.bound);
            }
        }
        let heuristic = Heuristic { game: self.game, distances: &self.distances, patterns: self.ladder.patterns() };
        let due = match self.engine {
            Engine::Spent => Work::MAX,
            _ => self.work.saturating_sub(BEAM_DELAY) / if enough == u64::MAX { 4 } else { 8 },
        };
        if let Some(beam) = self.beam.as_mut().filter(|beam| beam.work < due) {
            let before = beam.work;
            let plan = beam.advance(heuristic, (due - before).min(work), enough, self.budget);
            self.work += beam.work - before;
            match plan {
                Ok(None) => {}
                Err(Stop::Memory) => self.beam = None,
                plan => return plan.map(|plan| plan.map(Outcome::Improved)),
            }
        }
        let (_, work_before, positions_before) = self.engine.counts();
        let outcome = match &mut self.engine {
            Engine::AStar(astar) => astar.advance(heuristic, work, enough, self.budget),
            Engine::Deepening(deepening) => deepening.advance(heuristic, work, enough, self.threads, self.budget),
            Engine::Spent => return if self.beam.is_some() { Ok(None) } else { Err(Stop::Memory) },
        };
        let (bound, work, positions) = self.engine.counts();
        self.ladder.note(work - work_before);
        self.work += work - work_before;
        self.positions += positions - positions_before;
        self.bound = self.bound.max(bound);
        if let Err(Stop::Memory) = outcome {
            // A search that was cut short has lost positions, so it never goes on.
            let next =
                if ida::applies(self.game) { Engine::Deepening(Deepening::new(self.bound)) } else { Engine::Spent };
            if let Engine::AStar(_) = std::mem::replace(&mut self.engine, next) {
                return Ok(None);
            }
        }
        outcome
    }

    /// Whether it can still prove anything.
    pub(super) fn is_alive(&self) -> bool {
        !matches!(self.engine, Engine::Spent)
    }

    /// The work by which its share is measured. Tables count in part, since they serve later puzzles too.
    pub(super) fn charged(&self) -> Work {
        self.work + self.building.min(self.work)
    }
}

impl Engine {
    /// The bound, the work and the positions so far.
    fn counts(&self) -> (u64, Work, u64) {
        match self {
            Engine::AStar(astar) => (astar.bound(), astar.work(), astar.positions()),
            Engine::Deepening(deepening) => (deepening.bound(), deepening.work(), deepening.positions()),
            Engine::Spent => (0, 0, 0),
        }
    }
}
