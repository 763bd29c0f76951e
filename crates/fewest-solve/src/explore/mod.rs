//! All that a start can reach, or that can reach the goal: the positions at each distance, the optimal solutions, and new starts.

mod backward;
mod exploration;
mod frame;
mod generate;
mod report;
mod solutions;
#[cfg(test)]
mod tests;
mod ways;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_model::puzzle::{Layout, Puzzle};
use fewest_spaces::Map;

use crate::Solver;
pub use exploration::Exploration;
pub use generate::{GenerateOptions, Generated};

/// Settings of [`Solver::explore_with`]. Start from the default and set what you need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExploreOptions {
    /// Goes no further than this. A length is in thousandths.
    pub distance: Option<u64>,
    /// Maps every placement of the pieces from which the goal can be reached, by its distance to the goal.
    ///
    /// A car keeps its lane, and where sides alternate, the first is to move.
    pub from_goal: bool,
    /// Also lists up to so many different optimal plans from the start. Over 2^21 moves in all are an error.
    pub solutions: Option<usize>,
}

impl Solver {
    /// Like [`explore`](Solver::explore), with settings.
    ///
    /// ```
    /// use fewest::{Budget, ExploreOptions, Puzzle, Solver};
    /// let puzzle: Puzzle = "start = 'A../...' \n goal = '.../.A.'".parse()?;
    /// let mut options = ExploreOptions::default();
    /// options.from_goal = true;
    /// options.solutions = Some(10);
    /// let map = Solver::default().explore_with(&puzzle, &options, &Budget::unlimited())?;
    /// assert_eq!((map.layers, map.solutions.unwrap().len()), (vec![1, 3, 2], 2));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn explore_with(
        &self,
        puzzle: &Puzzle,
        options: &ExploreOptions,
        budget: &Budget,
    ) -> Result<Exploration, Error> {
        if options.solutions.is_some() && !puzzle.has_goal() {
            return Err(Error::new("the key `goal` is missing, so there are no solutions to list"));
        }
        let distance = options.distance.unwrap_or(u64::MAX);
        // The plans come first, since the map of a large space takes all the time that it gets.
        let half = budget.time_left().map_or_else(|| budget.clone(), |left| budget.slice(left / 2));
        let plans = match options.solutions.map(|most| solutions::find(puzzle, most, distance, &half)) {
            Some(Err(error)) => Some(Err(error.stopped().ok_or(error)?)),
            found => found.and_then(Result::ok).map(Ok),
        };
        let mut map = match options.from_goal {
            true => backward::explore(puzzle, distance, self.options.threads, budget)?,
            false => self.explore_forward(puzzle, distance, budget)?,
        };
        map.lists_solutions = plans.is_some();
        match plans {
            _ if map.optimal_solutions.as_ref().is_some_and(|count| *count == 0) => {
                map.solutions = plans.map(|_| Vec::new())
            }
            Some(Ok((plans, _memory))) => map.solutions = Some(plans),
            Some(Err(stop)) => map.stopped = map.stopped.or(Some(stop)),
            None => {}
        }
        Ok(map)
    }

    /// Maps all that the start can reach, or as many whole layers as the limits allow.
    ///
    /// Fails if a piece has too many moves to list, as a rider on an endless board has.
    ///
    /// ```
    /// use fewest::{Board, Budget, Setup, Solver};
    /// let mut setup = Setup::new(Board::rectangle(3, 3)?);
    /// setup.piece("a", (0, 0), (2, 2));
    /// let map = Solver::default().explore(&setup.build()?, &Budget::unlimited())?;
    /// assert_eq!(map.layers, [1, 2, 3, 2, 1]);
    /// assert_eq!(map.optimal_solutions, Some(6.into()));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn explore(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Exploration, Error> {
        self.explore_forward(puzzle, u64::MAX, budget)
    }

    fn explore_forward(&self, puzzle: &Puzzle, distance: u64, budget: &Budget) -> Result<Exploration, Error> {
        let _tables = self.tables.hold(budget);
        match (puzzle.finite(), &puzzle.0) {
            (None, Layout::Open(open)) => Ok(Exploration::new(puzzle, open, Map::of_open(open, distance, budget)?)),
            (finite, _) => {
                let finite = &*finite.expect("a board that is not open is finite");
                let mut map = Map::of_finite(finite, distance, self.options.threads, budget)?;
                // A census does not count solutions that have free moves.
                if let Some(cost) = map.goal_distance.filter(|_| finite.setting.has_free_moves()) {
                    let count = solutions::count(finite, cost, budget);
                    map.stopped = map.stopped.or(count.as_ref().err().copied());
                    map.optimal_solutions = count.ok();
                }
                Ok(Exploration::new(puzzle, finite, map))
            }
        }
    }
}
