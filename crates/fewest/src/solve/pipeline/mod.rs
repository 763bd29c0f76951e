//! The order in which methods take a puzzle of several pieces on a finite board.
//!
//! For pebbles: the verdict, then on a crowded board the complete planner, and then `fleet`, the shortener and exact
//! search in turns. Turns are measured in work done, so an answer that comes well before the limit is repeatable.

mod shares;

use std::cell::OnceCell;
use std::time::Duration;

use self::shares::{Method, Shares};
use super::best::Best;
use super::fleet::Fleet;
use super::search::class::Sameness;
use super::search::game::Game;
use super::search::work::Work;
use super::search::{Search, Tables};
use super::verdict::{self, Shortener};
use super::{Options, pair};
use crate::budget::{Budget, Stop};
use crate::puzzle::{Finite, Pebbles, Step};

/// About how long one move takes to be replayed, and to be written.
const TO_REPLAY: Duration = Duration::from_nanos(20);
const TO_WRITE: Duration = Duration::from_nanos(80);
/// How far replaying and writing a plan may pass the time limit.
const GRACE: Duration = Duration::from_millis(100);

/// Improves `best` until it is settled, or returns the limit that came first.
pub(super) fn run(
    puzzle: &Finite,
    options: &Options,
    tables: &Tables,
    budget: &Budget,
    best: &mut Best,
) -> Result<(), Stop> {
    let _tables = tables.hold(budget)?;
    let Some(pebbles) = puzzle.pebbles() else {
        let game = Game::new(puzzle, Sameness::Role, budget)?;
        return Search::new(puzzle, &game, options, tables, budget).advance(Work::MAX, budget, best);
    };
    pair::solve(&pebbles, options, budget, best)?;
    if !best.is_settled() {
        verdict::decide(&pebbles, budget, best)?;
    }
    if best.is_settled() {
        return Ok(());
    }
    let game = OnceCell::new();
    let (fleet, shortener) = (Some(Fleet::new(&pebbles, options)), Shortener::new(&pebbles, options.seed));
    let mut team = Team { pebbles, options, tables, budget, game: &game, search: None, fleet, shortener };
    let result = team.work(best);
    if budget.time_left().is_some_and(|left| team.time_to_publish(best) > left + 3 * GRACE) {
        best.withdraw_plan();
        return result.and(Err(Stop::Time));
    }
    result
}

/// The methods for one puzzle of pebbles, each with what it keeps between its turns.
struct Team<'a> {
    pebbles: Pebbles<'a>,
    options: &'a Options,
    tables: &'a Tables,
    budget: &'a Budget,
    game: &'a OnceCell<Game>,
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
            let (slice, before) = (self.leaving_time_to_publish(best), best.cost);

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
                let game = Game::new(self.pebbles.puzzle, Sameness::Role, self.budget)?;
                let game = self.game.get_or_init(|| game);
                none.insert(Search::new(self.pebbles.puzzle, game, self.options, self.tables, self.budget))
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
        match verdict::plan(&self.pebbles, self.budget) {
            Ok(steps) => steps.into_iter().for_each(|steps| best.offer_plan("verdict", steps)),
            Err(Stop::Memory) => return Ok(false),
            Err(stop) => return Err(stop),
        }
        self.budget.report(best.progress());
        Ok(true)
    }

    fn time_to_publish(&self, best: &Best) -> Duration {
        let moves = best.plan.as_ref().map_or(0, Vec::len).try_into().unwrap_or(u32::MAX);
        (if self.options.plan { TO_REPLAY + TO_WRITE } else { TO_REPLAY }) * moves
    }

    fn leaving_time_to_publish(&self, best: &Best) -> Budget {
        let needed = self.time_to_publish(best).saturating_sub(GRACE);
        self.budget.slice(self.budget.time_left().map_or(Duration::MAX, |left| left.saturating_sub(needed)))
    }
}
