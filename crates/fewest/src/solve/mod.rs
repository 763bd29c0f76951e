//! Looks at a puzzle's structure and takes the strongest method that applies.

mod fleet;
mod options;
mod pebbles;
mod portfolio;
mod publish;
mod riders;
mod search;
mod single;
#[cfg(test)]
mod soak;
mod unbounded;

use std::sync::Arc;

pub use options::Options;
use portfolio::incumbent::Best;
pub(crate) use search::{Census, SAMPLES, Sample};

use crate::answer::Answer;
use crate::budget::{Budget, Stop};
use crate::puzzle::{Finite, Layout, Open, Puzzle};

/// Solves puzzles, and keeps the tables that it builds for the next one.
///
/// ```
/// use fewest::{Budget, Puzzle, Solver, Status};
/// let puzzle: Puzzle = r#"{"moves": "knight", "start": "B.B/.../W.W", "goal": "W.W/.../B.B"}"#.parse()?;
/// let answer = Solver::default().solve(&puzzle, &Budget::unlimited());
/// assert_eq!((answer.status, answer.cost), (Status::Optimal, Some(16.into())));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    pub(crate) options: Options,
    pub(crate) tables: search::DatabaseCache,
}

impl Solver {
    /// A solver with these settings. It starts no thread and builds no table until a puzzle needs one.
    pub fn new(mut options: Options) -> Solver {
        options.threads = options.threads.max(1);
        Solver { options, tables: search::DatabaseCache::default() }
    }

    /// The fewest moves, or the best plan and the best proved bound if a limit comes first.
    pub fn solve(&self, puzzle: &Puzzle, budget: &Budget) -> Answer {
        match &puzzle.0 {
            Layout::Finite(finite) => self.solve_finite(finite.clone(), budget),
            Layout::Open(open) => match unbounded::lone(open, self.options.plan) {
                Some(known) => publish::open(open, known, None, self.options.plan, budget),
                None => self.solve_open(open, budget),
            },
        }
    }

    fn solve_open(&self, puzzle: &Open, budget: &Budget) -> Answer {
        let mut known = unbounded::at_a_glance(puzzle);
        let mut result = unbounded::by_arithmetic(puzzle, self.options.plan, budget, &mut known);
        if result.is_ok() && !known.is_settled() {
            if let Some(finite) = puzzle.laid_out() {
                return self.solve_finite(finite.into(), budget);
            }
            result = unbounded::by_search(
                puzzle,
                |window, budget| self.improve_finite(window, budget).0,
                budget,
                &mut known,
            );
        }
        publish::open(puzzle, known, result.err(), self.options.plan, budget)
    }

    fn solve_finite(&self, puzzle: Arc<Finite>, budget: &Budget) -> Answer {
        let pooled = puzzle.pooled();
        let (best, stopped) = self.improve_finite(pooled.as_ref().unwrap_or(&puzzle), budget);
        publish::finite(puzzle, best, stopped, self.options.plan)
    }

    fn improve_finite(&self, puzzle: &Finite, budget: &Budget) -> (Best, Option<Stop>) {
        let mut best = Best::new(puzzle);
        let result = match puzzle.pieces.len() {
            _ if best.is_settled() => Ok(()),
            1 => single::flood(puzzle, budget, &mut best),
            _ => portfolio::run(puzzle, &self.options, &self.tables, budget, &mut best),
        };
        (best, result.err())
    }
}
