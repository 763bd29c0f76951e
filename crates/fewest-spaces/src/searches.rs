//! The engine's searches as methods of the portfolio, on any space whose keys can be read as a puzzle's positions.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Action, Finite};
use fewest_portfolio::{Incumbent, Resumable, Searching, Task};
use fewest_search::{Beam, BestFirst, Copies, DEAD_END, Finding, Key, Search, TwoEnded};

use crate::Sample;

pub(crate) const SEARCH: &str = "search";
const BEAM: &str = "beam";
/// For each thread. The part of the budget that a turn gets is read only this often.
const LONGEST_STRETCH: Work = 10 * MILLISECOND;
/// A* begins once breadth-first search has had this much work.
const BEST_FIRST_DELAY: Work = 5 * MILLISECOND;

pub(crate) trait PuzzleSpace {
    fn puzzle(&self) -> &Finite;

    fn copies<'a>(&'a self, threads: usize, budget: &'a Budget) -> Result<Copies<'a>, Stop>;

    /// No plan costs less.
    fn estimate_of_start(&self) -> u64;

    /// The single moves along a path, with the puzzle's own labels.
    fn actions(&self, keys: &[Key]) -> Vec<Action>;

    fn sample(&self, key: &[u64]) -> Sample<u32>;
}

/// A search has shown that no plan is cheaper than the incumbent's.
pub(crate) fn note_exhaustion(positions: u64, incumbent: &mut Incumbent) {
    match incumbent.cost() {
        Some(bound) => incumbent.offer_bound(SEARCH, bound, Searched::Search { bound }),
        None => incumbent.prove_impossible(SEARCH, Searched::Exhausted { positions }),
    }
}

struct Driver<'a> {
    space: &'a dyn PuzzleSpace,
    copies: Copies<'a>,
    /// It outlasts any turn.
    budget: &'a Budget,
}

impl<'a> Driver<'a> {
    fn new(space: &'a dyn PuzzleSpace, task: &'a Task<'a>) -> Result<Driver<'a>, Stop> {
        Ok(Driver { space, copies: space.copies(task.options.threads, &task.budget)?, budget: &task.budget })
    }

    /// Gives the incumbent what the search finds in about `work`. Returns whether the search can go on.
    fn run(
        &mut self,
        method: &'static str,
        search: &mut dyn Search,
        work: Work,
        incumbent: &mut Incumbent,
    ) -> Result<bool, Stop> {
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        let work = work.min(LONGEST_STRETCH * self.copies.threads() as Work);
        let finding = search.advance(&mut self.copies, work, enough, self.budget);
        let bound = search.bound().min(enough);
        incumbent.offer_bound(SEARCH, bound, Searched::Search { bound });
        match finding? {
            None => {}
            Some(Finding::Path(path)) => {
                incumbent.offer_actions(method, self.space.puzzle(), self.space.actions(&path.keys))
            }
            Some(Finding::Exhausted) => note_exhaustion(search.states(), incumbent),
            Some(Finding::Spent) => return Ok(false),
        }
        let positions = (method == SEARCH).then(|| search.states());
        self.budget.report(Progress { positions, ..incumbent.progress() });
        Ok(!incumbent.is_settled())
    }
}

/// Breadth-first search from both ends, and A*. Each is `None` where it does not apply, or is out of memory.
struct Exact<'a> {
    driver: Driver<'a>,
    two_ended: Option<TwoEnded>,
    best_first: Option<BestFirst>,
}

pub(crate) fn exact<'a>(space: &'a dyn PuzzleSpace, task: &'a Task<'a>) -> Result<Searching<'a>, Stop> {
    let mut driver = Driver::new(space, task)?;
    let has_costs = driver.copies.first().has_costs();
    let two_ended = (!has_costs).then(|| TwoEnded::new(&mut driver.copies, driver.budget)).transpose()?;
    let best_first = Some(BestFirst::new(&mut driver.copies, driver.budget)?);
    Ok(Box::new(Exact { driver, two_ended, best_first }))
}

impl Exact<'_> {
    /// The work that A* gets now. A state costs it more, so it gets much only where its bound is far ahead.
    fn due_to_best_first(&self) -> Work {
        let (Some(two_ended), Some(best_first)) = (&self.two_ended, &self.best_first) else {
            return if self.best_first.is_some() { Work::MAX } else { 0 };
        };
        let catching_up =
            two_ended.forecast(best_first.bound()) / two_ended.work().max(best_first.work()).max(1) as f64;
        let share = match catching_up {
            ..30.0 => 1.0 / 48.0,
            ..1000.0 => 0.5,
            _ => 6.0,
        };
        let due = share * two_ended.work().saturating_sub(BEST_FIRST_DELAY) as f64;
        (due as Work).saturating_sub(best_first.work())
    }
}

impl Resumable for Exact<'_> {
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let estimate = self.driver.space.estimate_of_start();
        if estimate == DEAD_END {
            note_exhaustion(1, incumbent);
            return Ok(false);
        }
        incumbent.offer_bound(SEARCH, estimate, Searched::Search { bound: estimate });
        let mut left = work.saturating_mul(self.driver.copies.threads() as Work);
        while left > 0 && !incumbent.is_settled() {
            slice.check()?;
            let due = self.due_to_best_first();
            let (search, work): (&mut dyn Search, Work) = match (&mut self.two_ended, &mut self.best_first) {
                (_, Some(best_first)) if due > 0 => (best_first, left.min(due)),
                (Some(two_ended), _) => (two_ended, left),
                (None, _) => return Err(Stop::Memory),
            };
            let before = search.work();
            let goes_on = self.driver.run(SEARCH, search, work, incumbent);
            left = left.saturating_sub(search.work() - before);
            match goes_on {
                Err(Stop::Memory) if due > 0 => self.best_first = None,
                Err(Stop::Memory) => self.two_ended = None,
                goes_on => _ = goes_on?,
            }
        }
        Ok(!incumbent.is_settled())
    }
}

struct Beams<'a> {
    driver: Driver<'a>,
    beam: Beam,
}

pub(crate) fn beams<'a>(space: &'a dyn PuzzleSpace, task: &'a Task<'a>) -> Result<Searching<'a>, Stop> {
    let mut driver = Driver::new(space, task)?;
    let patience = 2 * space.puzzle().pieces.len() as u64 + 4;
    let beam = Beam::new(&mut driver.copies, patience, task.options.seed, driver.budget)?;
    Ok(Box::new(Beams { driver, beam }))
}

impl Resumable for Beams<'_> {
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let until = self.beam.work().saturating_add(work);
        while self.beam.work() < until {
            slice.check()?;
            let left = until - self.beam.work();
            if !self.driver.run(BEAM, &mut self.beam, left, incumbent)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
