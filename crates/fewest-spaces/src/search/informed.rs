//! Informed search: A* or IDA*, with pattern databases that grow as it goes.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_portfolio::Options;

use super::astar::AStar;
use super::beam::Beam;
use super::finding::Finding;
use super::heuristic::Heuristic;
use super::heuristic::databases::{DatabaseCache, Tiers};
use super::heuristic::distances::Distances;
use super::ida;
use super::ida::Ida;
use super::space::StateSpace;

/// The beam begins after this much work.
const BEAM_DELAY: Work = 10 * MILLISECOND;

/// With few holes and few equal pieces, few paths lead to the same position, so storing positions does not pay.
pub(super) fn prefers_ida(space: &StateSpace) -> bool {
    let is_nearly_distinct = space.classes.iter().all(|class| class.pieces.len() <= 4);
    ida::applies(space) && space.hole_count() <= 3 && is_nearly_distinct
}

enum Engine {
    AStar(AStar),
    Ida(Ida),
    /// A* is out of memory, and only the beam goes on.
    Spent,
}

pub(super) struct Informed<'a> {
    space: &'a StateSpace,
    threads: usize,
    budget: &'a Budget,
    pub(super) distances: Distances,
    pub(super) tiers: Tiers<'a>,
    engine: Engine,
    /// `None` for pebbles, which have better planners, and once it is out of memory.
    beam: Option<Beam>,
    /// Without that of the tables.
    pub(super) work: Work,
    pub(super) building: Work,
    pub(super) positions: u64,
    pub(super) bound: u64,
}

impl<'a> Informed<'a> {
    pub(super) fn new(
        space: &'a StateSpace,
        is_ida: bool,
        options: &'a Options,
        tables: &'a DatabaseCache,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let (threads, distances) = (options.threads, Distances::new(space, budget)?);
        let engine = match is_ida {
            true => Engine::Ida(Ida::new(0)),
            false => Engine::AStar(AStar::new(space, threads, budget)?),
        };
        let (tiers, work) =
            (Tiers::new(space, is_ida && space.hole_count() == 1, tables, options, budget)?, distances.work);
        let is_pebbles = space.has_one_graph() && space.is_unconditional();
        let beam = (!is_pebbles).then(|| Beam::new(space, options.seed, budget)).transpose()?;
        Ok(Informed {
            space,
            threads,
            budget,
            distances,
            tiers,
            engine,
            beam,
            work,
            building: 0,
            positions: 0,
            bound: 0,
        })
    }

    /// Works for about `work`, or until nothing can cost less than `enough`.
    ///
    /// After [`Stop::Memory`] it may be asked again, once some has been freed.
    pub(super) fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        // Where holes are few, each size of table saves most of the search.
        let eagerness = if self.space.hole_count() <= 3 { 2.0 } else { 1.0 };
        if let Some(building) = self.tiers.climb(&self.distances, eagerness, self.budget)? {
            self.building += building;
            if let Engine::Ida(ida) = &mut self.engine {
                *ida = Ida::new(self.bound);
            }
        }
        let heuristic = Heuristic { space: self.space, distances: &self.distances, databases: self.tiers.databases() };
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
                plan => return plan.map(|plan| plan.map(Finding::Improved)),
            }
        }
        let (_, work_before, positions_before) = self.engine.counts();
        let finding = match &mut self.engine {
            Engine::AStar(astar) => astar.advance(heuristic, work, enough, self.budget),
            Engine::Ida(ida) => ida.advance(heuristic, work, enough, self.threads, self.budget),
            Engine::Spent => return if self.beam.is_some() { Ok(None) } else { Err(Stop::Memory) },
        };
        let (bound, work, positions) = self.engine.counts();
        self.tiers.note(work - work_before);
        self.work += work - work_before;
        self.positions += positions - positions_before;
        self.bound = self.bound.max(bound);
        if let Err(Stop::Memory) = finding {
            // A search that was cut short has lost positions, so it never goes on.
            let next = if ida::applies(self.space) { Engine::Ida(Ida::new(self.bound)) } else { Engine::Spent };
            if let Engine::AStar(_) = std::mem::replace(&mut self.engine, next) {
                return Ok(None);
            }
        }
        finding
    }

    /// Whether it can still prove anything.
    pub(super) fn is_alive(&self) -> bool {
        !matches!(self.engine, Engine::Spent)
    }

    /// The work by which its share is measured. DatabaseCache count in part, since they serve later puzzles too.
    pub(super) fn charged(&self) -> Work {
        self.work + self.building.min(self.work)
    }
}

impl Engine {
    /// The bound, the work and the positions so far.
    fn counts(&self) -> (u64, Work, u64) {
        match self {
            Engine::AStar(astar) => (astar.bound(), astar.work(), astar.positions()),
            Engine::Ida(ida) => (ida.bound(), ida.work(), ida.positions()),
            Engine::Spent => (0, 0, 0),
        }
    }
}
