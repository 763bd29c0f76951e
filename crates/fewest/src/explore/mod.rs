//! All that a start can reach: the positions at each distance, the farthest, and the optimal solutions.

mod exploration;
mod literal;
mod report;
#[cfg(test)]
mod tests;

pub use exploration::Exploration;

use crate::budget::Budget;
use crate::error::Error;
use crate::puzzle::{Layout, Puzzle};
use crate::solve::{Census, Solver, sliding};

impl Solver {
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
        self.explore_within(puzzle, u64::MAX, budget)
    }

    /// Like [`explore`](Solver::explore), but goes no further than `distance` from the start. A length is in thousandths.
    pub fn explore_within(&self, puzzle: &Puzzle, distance: u64, budget: &Budget) -> Result<Exploration, Error> {
        let _tables = self.tables.hold(budget);
        match (puzzle.finite(), &puzzle.0) {
            (None, Layout::Open(open)) => {
                let mut census = Census::new(open);
                let stopped = literal::explore(open, distance, budget, &mut census)?;
                Ok(Exploration::new(puzzle, open, census, stopped))
            }
            (finite, _) => {
                let finite = &*finite.expect("a board that is not open is finite");
                let mut census = Census::new(finite);
                let threads = self.options.threads;
                let stopped = if finite.features().are_within(Census::TAKES) {
                    census.take(finite, distance, threads, budget).err()
                } else if sliding::applies(finite) {
                    sliding::take_census(finite, &mut census, distance, threads, budget).err()
                } else {
                    literal::explore(finite, distance, budget, &mut census)?
                };
                Ok(Exploration::new(puzzle, finite, census, stopped))
            }
        }
    }
}
