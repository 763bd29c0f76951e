//! The order in which methods take a puzzle of several pieces on a finite board.
//!
//! For pebbles: the verdict, `fetch` for one load in a store, on a crowded board the complete planner, and then `fleet`,
//! the shortener and exact search in turns. Riders get the verdict and a plan as pebbles, and then the search. Turns
//! are measured in work done, so an answer that comes well before the limit is repeatable.

mod closing;
pub(crate) mod incumbent;
pub(crate) mod known;
pub(crate) mod scheduler;

use std::cell::OnceCell;
use std::time::Duration;

use super::Options;
use super::fleet::Fleet;
use super::pebbles::construct;
use super::pebbles::feasibility;
use super::pebbles::improve::Shortener;
use super::pebbles::{pair, retrieval};
use super::riders;
use super::search::space::StateSpace;
use super::search::space::class::Merging;
use super::search::{DatabaseCache, Search};
use crate::budget::{Budget, Stop};
use crate::puzzle::{Finite, Pebbles, Step};
use crate::work::{MILLISECOND, Work};
use incumbent::Best;
use scheduler::{Method, Shares};

/// The search settles most small puzzles of riders in this, before they are planned as pebbles.
const RIDERS_HEAD_START: Work = 50 * MILLISECOND;

/// Improves `best` until it is settled, or returns the limit that came first.
pub(super) fn run(
    puzzle: &Finite,
    options: &Options,
    tables: &DatabaseCache,
    budget: &Budget,
    best: &mut Best,
) -> Result<(), Stop> {
    let _tables = tables.hold(budget)?;
    let result = match puzzle.pebbles() {
        Some(pebbles) => on_pebbles(pebbles, options, tables, budget, best),
        None => under_any_rules(puzzle, options, tables, budget, best),
    };
    result.and(closing::close(best, options, budget))
}

fn on_pebbles(
    pebbles: Pebbles<'_>,
    options: &Options,
    tables: &DatabaseCache,
    budget: &Budget,
    best: &mut Best,
) -> Result<(), Stop> {
    pair::solve(&pebbles, options, budget, best)?;
    if !best.is_settled() {
        feasibility::decide(&pebbles, budget, best)?;
    }
    if !best.is_settled() {
        unless_too_large(retrieval::improve(&pebbles, budget, best))?;
    }
    if best.is_settled() {
        return Ok(());
    }
    let space = OnceCell::new();
    let (fleet, shortener) = (Some(Fleet::new(&pebbles, options)), Shortener::new(&pebbles, options.seed));
    Team { pebbles, options, tables, budget, space: &space, search: None, fleet, shortener }.work(best)
}

fn under_any_rules(
    puzzle: &Finite,
    options: &Options,
    tables: &DatabaseCache,
    budget: &Budget,
    best: &mut Best,
) -> Result<(), Stop> {
    let stepwise = puzzle.stepwise();
    let pebbles = stepwise.as_ref().and_then(Finite::pebbles);
    if let Some(pebbles) = &pebbles {
        unless_too_large(feasibility::decide(pebbles, budget, best))?;
    }
    if best.is_settled() {
        return Ok(());
    }
    let space = StateSpace::new(puzzle, Merging::Role, budget)?;
    let mut search = Search::new(puzzle, &space, options, tables, budget);
    if let Some(pebbles) = &pebbles {
        let searched = search.advance(RIDERS_HEAD_START, budget, best);
        unless_too_large(searched)?;
        if !best.is_settled() {
            unless_too_large(riders::plan(puzzle, pebbles, options, budget, best))?;
        }
        searched?;
    }
    search.advance(Work::MAX, &closing::slice(best, options, budget), best)
}

/// For a stage that others can do without.
fn unless_too_large(result: Result<(), Stop>) -> Result<(), Stop> {
    if result == Err(Stop::Memory) { Ok(()) } else { result }
}

/// The methods for one puzzle of pebbles, each with what it keeps between its turns.
struct Team<'a> {
    pebbles: Pebbles<'a>,
    options: &'a Options,
    tables: &'a DatabaseCache,
    budget: &'a Budget,
    space: &'a OnceCell<StateSpace>,
    search: Option<Search<'a>>,
    fleet: Option<Fleet<'a>>,
    shortener: Shortener<'a>,
}

impl Team<'_> {
    fn work(&mut self, best: &mut Best) -> Result<(), Stop> {
        let (mut shares, budget) = (Shares::new(self.pebbles.puzzle), self.budget);
        let most_moves = (budget.memory_left() / size_of::<Step>()) as u64;
        // Easy puzzles end before the planner starts, and hard ones have a plan before the search has taken long.
        self.head_start(shares.head_start / 32, &mut shares, best)?;
        let mut is_too_large = shares.is_crowded && !self.plan_completely(best)?;
        self.head_start(shares.head_start, &mut shares, best)?;
        let mut plan_memory = budget.reserve(0)?;
        while !best.is_settled() {
            // The plan is there already, so if it does not fit the methods get what the limit has left.
            let bytes = best.plan.as_deref().map_or(0, size_of_val);
            plan_memory.resize(bytes).or_else(|_| plan_memory.grow(budget.memory_left()))?;
            let (method, work) = shares.next(best).ok_or(Stop::Memory)?;
            let (slice, before) = (closing::slice(best, self.options, budget), best.cost);

            match self.turn(method, work, &slice, best) {
                Ok(Some(work)) => shares.charge(method, work, before, best),
                Ok(None) | Err(Stop::Memory) => {
                    self.dismiss(method, &mut shares);
                    is_too_large |= method == Method::Fleet && !is_too_large && !self.plan_completely(best)?;
                }
                Err(stop) => return Err(stop),
            }
            // On a crowded board the other methods need more memory than the planner. One turn has given a bound.
            if best.cost.is_none()
                && !best.impossible
                && ((is_too_large && shares.is_crowded) || best.bound > most_moves)
            {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }

    /// Lets the search work alone, for a quarter of the time at most.
    fn head_start(&mut self, work: Work, shares: &mut Shares, best: &mut Best) -> Result<(), Stop> {
        if work == 0 || best.is_settled() {
            return Ok(());
        }
        let slice = self.budget.slice(self.budget.time_left().map_or(Duration::MAX, |left| left / 4));
        match self.search(work, &slice, best) {
            Ok(()) | Err(Stop::Time) => {}
            Err(Stop::Memory) => {
                shares.head_start = 0;
                self.dismiss(Method::Search, shares);
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// The work that the method did, unless it can do no more.
    fn turn(&mut self, method: Method, work: Work, slice: &Budget, best: &mut Best) -> Result<Option<Work>, Stop> {
        match (method, &mut self.fleet) {
            (Method::Fleet, None) => Ok(None),
            (Method::Fleet, Some(fleet)) => Ok(fleet.advance(work, slice, best)?.then_some(work)),
            (Method::Shortener, _) => self.shortener.round(slice, best),
            // A search counts the work of all its threads.
            (Method::Search, _) => self.search(work * self.options.threads as Work, slice, best).map(|()| Some(work)),
        }
    }

    fn search(&mut self, work: Work, slice: &Budget, best: &mut Best) -> Result<(), Stop> {
        let search = match &mut self.search {
            Some(search) => search,
            none => {
                let space = StateSpace::new(self.pebbles.puzzle, Merging::Role, self.budget)?;
                let space = self.space.get_or_init(|| space);
                none.insert(Search::new(self.pebbles.puzzle, space, self.options, self.tables, self.budget))
            }
        };
        search.advance(work, slice, best)
    }

    /// Ends a method's turns, and frees its memory for the others.
    fn dismiss(&mut self, method: Method, shares: &mut Shares) {
        shares.end(method);
        match method {
            Method::Fleet => self.fleet = None,
            Method::Shortener => {}
            Method::Search => self.search = None,
        }
    }

    /// Asks the complete planner if there is no plan yet. False if its plan does not fit in memory.
    fn plan_completely(&self, best: &mut Best) -> Result<bool, Stop> {
        if best.cost.is_some() || best.impossible || !best.plan_exists {
            return Ok(true);
        }
        match construct::plan(&self.pebbles, self.budget) {
            Ok(steps) => steps.into_iter().for_each(|steps| best.offer_plan("verdict", steps)),
            Err(Stop::Memory) => return Ok(false),
            Err(stop) => return Err(stop),
        }
        self.budget.report(best.progress());
        Ok(true)
    }
}
