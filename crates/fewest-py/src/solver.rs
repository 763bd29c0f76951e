//! A solver with the command line's defaults, which keeps its tables from call to call.

use fewest::{Count, Gap, Options};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::convert::{cell, exception, optional, written};
use crate::limits::{Interrupted, Limits};
use crate::puzzle::Puzzle;

#[pyclass(frozen, module = "fewest._native")]
pub struct Solver(fewest::Solver);

type Position<'py> = Vec<(String, Vec<Bound<'py, PyAny>>)>;
/// JSON and text, and then the farthest positions and the optimal solutions, whose integers JSON would make strings.
type Explored<'py> = (String, String, Vec<Position<'py>>, Option<Bound<'py, PyAny>>);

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
        let mut options = Options::default();
        (options.threads, options.cache) = (fewest_host::threads(threads), fewest_host::cache_folder());
        (options.seed, options.plan) = (seed, plan);
        (options.gap, options.schedule, options.no_follow) =
            (Gap::percent(gap).map_err(exception)?, schedule, no_follow);
        Ok(Solver(fewest::Solver::new(options)))
    }

    fn solve(&self, py: Python<'_>, puzzle: &Puzzle, limits: Limits) -> PyResult<Interrupted<Answer>> {
        limits.run(py, |budget| Answer(self.0.solve(&puzzle.0, budget)))
    }

    fn explore<'py>(
        &self,
        py: Python<'py>,
        puzzle: &Puzzle,
        distance: Option<u64>,
        limits: Limits,
    ) -> PyResult<Interrupted<Explored<'py>>> {
        let distance =
            distance.unwrap_or(u64::MAX).saturating_mul(if puzzle.0.count() == Count::Length { 1000 } else { 1 });
        let (map, raised) = match limits.run(py, |budget| self.0.explore_within(&puzzle.0, distance, budget))? {
            (Ok(map), raised) => (map, raised),
            (Err(error), raised) => return Err(raised.unwrap_or_else(|| exception(error))),
        };
        let mut positions = Vec::new();
        for placement in &map.farthest_positions {
            let mut position = Vec::new();
            for (label, cells) in placement {
                position.push((label.to_string(), cells.iter().map(|own| cell(py, own)).collect::<PyResult<_>>()?));
            }
            positions.push(position);
        }
        let (json, text) = (written(|out| map.write_json(None, out))?, written(|out| map.write_text(out))?);
        Ok(((json, text, positions, optional(py, map.optimal_solutions.as_ref())?), raised))
    }
}
