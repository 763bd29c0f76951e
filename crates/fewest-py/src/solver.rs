//! A solver with the command line's defaults, which keeps its tables from call to call.

use std::time::{Duration, Instant};

use fewest::{Entry, ExploreOptions, Gap, GenerateOptions, Options, Plan};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::convert::{Position, exception, made_move, optional, position, written};
use crate::limits::{Interrupted, Limits};
use crate::puzzle::Puzzle;

#[pyclass(frozen, module = "fewest._native")]
pub struct Solver(fewest::Solver);

/// The answers of a batch are handed over once they have taken this long.
const HANDOVER: Duration = Duration::from_millis(200);
/// JSON and text, and then the farthest positions, the number of optimal solutions and the listed ones, whose integers JSON would make strings.
type Explored<'py> =
    (String, String, Vec<Position<'py>>, Option<Bound<'py, PyAny>>, Option<Vec<Vec<Bound<'py, PyAny>>>>);

#[pymethods]
impl Solver {
    #[new]
    fn new(
        threads: Option<usize>,
        seed: u64,
        plan: bool,
        gap: f64,
        schedule: bool,
        no_follow: bool,
    ) -> PyResult<Solver> {
        let options = Options {
            threads: fewest_host::threads(threads),
            cache: fewest_host::cache_folder(),
            seed,
            plan,
            gap: Gap::percent(gap).map_err(exception)?,
            schedule,
            no_follow,
            ..Options::default()
        };
        Ok(Solver(fewest::Solver::new(options)))
    }

    fn solve(&self, py: Python<'_>, puzzle: &Puzzle, limits: Limits) -> PyResult<Interrupted<Answer>> {
        limits.run(py, |budget| Answer(self.0.solve(&puzzle.0, budget)))
    }

    /// The first few answers, each with the seconds since the one before.
    fn solve_some(
        &self,
        py: Python<'_>,
        puzzles: Vec<PyRef<'_, Puzzle>>,
        limits: Limits,
    ) -> PyResult<Interrupted<Vec<(Answer, f64)>>> {
        let puzzles: Vec<fewest::Puzzle> = puzzles.iter().map(|puzzle| puzzle.0.clone()).collect();
        limits.run_many(py, |budget, time| {
            let started = Instant::now();
            let mut answers = Vec::new();
            let mut before = Duration::ZERO;
            for answer in self.0.solve_many(puzzles, || budget.clone().time_limit(time)) {
                let spent = started.elapsed();
                answers.push((Answer(answer), (spent - std::mem::replace(&mut before, spent)).as_secs_f64()));
                if spent > HANDOVER || budget.check().is_err() {
                    break;
                }
            }
            answers
        })
    }

    /// `wanted` is the cost, whether a start must have one solution, and how many.
    fn generate(
        &self,
        py: Python<'_>,
        puzzle: &Puzzle,
        wanted: (Option<u64>, bool, usize),
        seed: u64,
        limits: Limits,
    ) -> PyResult<Vec<Puzzle>> {
        let mut options = GenerateOptions::default();
        ((options.cost, options.unique, options.count), options.seed) = (wanted, seed);
        let found = limits.finish(py, |budget| self.0.generate(&puzzle.0, &options, budget))?.map_err(exception)?;
        Ok(found.puzzles.into_iter().map(Puzzle).collect())
    }

    fn explore<'py>(
        &self,
        make_move: &Bound<'py, PyAny>,
        puzzle: &Puzzle,
        distance: Option<u64>,
        from_goal: bool,
        solutions: Option<usize>,
        limits: Limits,
    ) -> PyResult<Interrupted<Explored<'py>>> {
        let py = make_move.py();
        let mut options = ExploreOptions::default();
        options.distance = distance;
        options.from_goal = from_goal;
        options.solutions = solutions;
        let (map, raised) = match limits.run(py, |budget| self.0.explore_with(&puzzle.0, &options, budget))? {
            (Ok(map), raised) => (map, raised),
            (Err(error), raised) => return Err(raised.unwrap_or_else(|| exception(error))),
        };
        let positions =
            map.farthest_positions.iter().map(|placement| position(py, placement)).collect::<PyResult<_>>()?;
        let single = |entry| if let Entry::Move(one) = entry { Some(made_move(make_move, &one)) } else { None };
        let moves = |plan: &Plan| plan.entries().filter_map(single).collect::<PyResult<Vec<_>>>();
        let plans = map.solutions.as_ref().map(|plans| plans.iter().map(moves).collect()).transpose()?;
        let json = written(|out| map.write_json(None, out))?;
        let text = written(|out| map.write_text(out))?;
        Ok(((json, text, positions, optional(py, map.optimal_solutions.as_ref())?, plans), raised))
    }
}
