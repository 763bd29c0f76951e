//! Informed search: A* or IDA*, and a beam, with pattern databases that grow as they go.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_portfolio::Options;
use fewest_search::{Beam, BestFirst, Search};

use super::finding::Finding;
use super::heuristic::Heuristic;
use super::heuristic::databases::{DatabaseCache, Tiers};
use super::heuristic::distances::Distances;
use super::ida::{self, Ida};
use super::space::StateSpace;
use super::walker::Guide;

/// The beam begins after this much work.
const BEAM_DELAY: Work = 10 * MILLISECOND;

/// With few holes and few equal pieces, few paths lead to the same position, so storing positions does not pay.
pub(super) fn prefers_ida(space: &StateSpace) -> bool {
    let is_nearly_distinct = space.classes.iter().all(|class| class.pieces.len() <= 4);
    ida::applies(space) && space.hole_count() <= 3 && is_nearly_distinct
}

enum Engine {
    AStar(Box<BestFirst>),
    Ida(Ida),
    /// A* is out of memory, and only the beam goes on.
    Spent,
}

/// How far a search has come.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) bound: u64,
    pub(super) work: Work,
    pub(super) positions: u64,
}

pub(super) struct Informed<'a> {
    space: &'a StateSpace,
    threads: usize,
    budget: &'a Budget,
    pub(super) distances: Distances,
    pub(super) tiers: Tiers<'a>,
    /// Empty where only IDA* runs.
    guides: Vec<Guide<'a>>,
    engine: Engine,
    /// `None` for pebbles, which have better planners, and once it can do no more.
    beam: Option<Box<Beam>>,
    /// Its work is without that of the tables.
    pub(super) tally: Tally,
    pub(super) building: Work,
}

impl<'a> Informed<'a> {
    pub(super) fn new(
        space: &'a StateSpace,
        is_ida: bool,
        options: &'a Options,
        tables: &'a DatabaseCache,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let distances = Distances::new(space, budget)?;
        let tiers = Tiers::new(space, is_ida && space.hole_count() == 1, tables, options, budget)?;
        let mut informed = Informed {
            space,
            threads: options.threads,
            budget,
            tally: Tally { work: distances.work, ..Tally::default() },
            distances,
            tiers,
            guides: Vec::new(),
            engine: Engine::Ida(Ida::new(0)),
            beam: None,
            building: 0,
        };
        if !is_ida {
            informed.guides = (0..options.threads).map(|_| Guide::new(space, budget)).collect::<Result<_, _>>()?;
            let heuristic = Heuristic { space, distances: &informed.distances, databases: informed.tiers.databases() };
            let copies = &mut Guide::copies(&mut informed.guides, heuristic);
            informed.engine = Engine::AStar(BestFirst::with_partial_expansion(copies, budget)?.into());
            let is_pebbles = space.has_one_graph() && space.is_unconditional();
            if !is_pebbles {
                let patience = 20 + 4 * space.piece_count() as u64;
                informed.beam = Some(Beam::new(copies, patience, options.seed, budget)?.into());
            }
        }
        Ok(informed)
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
                *ida = Ida::new(self.tally.bound);
            }
        }
        if let Some(finding) = self.advance_beam(work, enough)? {
            return Ok(Some(finding));
        }
        let heuristic = Heuristic { space: self.space, distances: &self.distances, databases: self.tiers.databases() };
        let before = self.engine.tally();
        let finding = match &mut self.engine {
            Engine::AStar(astar) => astar
                .advance(&mut Guide::copies(&mut self.guides, heuristic), work, enough, self.budget)
                .map(|finding| Finding::of_engine(finding?, astar.bound(), self.space)),
            Engine::Ida(ida) => ida.advance(heuristic, work, enough, self.threads, self.budget),
            Engine::Spent => return if self.beam.is_some() { Ok(None) } else { Err(Stop::Memory) },
        };
        let after = self.engine.tally();
        self.tiers.note(after.work - before.work);
        self.tally.work += after.work - before.work;
        self.tally.positions += after.positions - before.positions;
        self.tally.bound = self.tally.bound.max(after.bound);
        if let Err(Stop::Memory) = finding {
            // A search that was cut short has lost positions, so it never goes on.
            let was_astar = matches!(self.engine, Engine::AStar(_));
            self.engine =
                if ida::applies(self.space) { Engine::Ida(Ida::new(self.tally.bound)) } else { Engine::Spent };
            if was_astar {
                return Ok(None);
            }
        }
        finding
    }

    /// The beam gets a quarter of the work, an eighth once there is a plan, and all of it once A* is spent.
    fn advance_beam(&mut self, work: Work, enough: u64) -> Result<Option<Finding>, Stop> {
        let due = match self.engine {
            Engine::Spent => Work::MAX,
            _ => self.tally.work.saturating_sub(BEAM_DELAY) / if enough == u64::MAX { 4 } else { 8 },
        };
        let Some(beam) = self.beam.as_mut().filter(|beam| beam.work() < due) else { return Ok(None) };
        let heuristic = Heuristic { space: self.space, distances: &self.distances, databases: self.tiers.databases() };
        let before = beam.work();
        let copies = &mut Guide::copies(&mut self.guides, heuristic);
        let finding = beam.advance(copies, (due - before).min(work), enough, self.budget);
        self.tally.work += beam.work() - before;
        if let Err(Stop::Memory) | Ok(Some(fewest_search::Finding::Spent)) = finding {
            self.beam = None;
            return Ok(None);
        }
        Ok(finding?.and_then(|finding| Finding::of_engine(finding, 0, self.space)))
    }

    /// Whether it can still prove anything.
    pub(super) fn is_alive(&self) -> bool {
        !matches!(self.engine, Engine::Spent)
    }

    /// The work by which its share is measured. Tables count in part, since they serve later puzzles too.
    pub(super) fn charged(&self) -> Work {
        self.tally.work + self.building.min(self.tally.work)
    }
}

impl Engine {
    fn tally(&self) -> Tally {
        match self {
            Engine::AStar(astar) => Tally { bound: astar.bound(), work: astar.work(), positions: astar.states() },
            Engine::Ida(ida) => Tally { bound: ida.bound(), work: ida.work(), positions: ida.positions() },
            Engine::Spent => Tally::default(),
        }
    }
}
