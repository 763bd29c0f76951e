//! An answer. Its parts become Python's values only when they are asked for.

use std::path::PathBuf;

use fewest::{CheckOptions, Entry, Move, Picture};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::convert::{cell, exception, integer, made_move, optional, unplaced, written};
use crate::limits::{Interrupted, Limits};
use crate::puzzle::{Puzzle, drawn};

#[pyclass(frozen, module = "fewest._native")]
pub struct Answer(pub fewest::Answer);

/// The four figures, `no_follow`, the decimals, and each move's start, end and `after`.
type Scheduled<'py> = (Vec<Bound<'py, PyAny>>, bool, u32, Vec<(i64, i64, Vec<usize>)>);

/// The name that JSON has for a value of one of the library's enums.
macro_rules! word {
    ($value:expr) => {
        serde_json::json!($value).as_str().map(str::to_owned)
    };
}

#[pymethods]
impl Answer {
    /// `is_users` says whether the caller wrote the text, so that a place in it means something.
    #[staticmethod]
    fn read(py: Python<'_>, puzzle: &Puzzle, text: &[u8], is_users: bool) -> PyResult<Answer> {
        let answer = Limits::default().finish(py, |budget| fewest::Answer::read(text, &puzzle.0, budget))?;
        answer.map(Answer).map_err(if is_users { exception } else { unplaced })
    }

    #[staticmethod]
    fn load(py: Python<'_>, puzzle: &Puzzle, path: PathBuf) -> PyResult<Answer> {
        let answer = Limits::default().finish(py, |budget| fewest::Answer::load(path, &puzzle.0, budget))?;
        answer.map(Answer).map_err(exception)
    }

    /// The report as JSON and as text.
    fn check(
        &self,
        py: Python<'_>,
        puzzle: &Puzzle,
        optimal: bool,
        plan: bool,
        threads: Option<usize>,
        limits: Limits,
    ) -> PyResult<Interrupted<(String, String)>> {
        let mut options = CheckOptions::default();
        options.optimal = optimal;
        options.plan = plan;
        options.threads = fewest_host::threads(threads);
        let (report, raised) = limits.run(py, |budget| fewest::check_with(&puzzle.0, &self.0, &options, budget))?;
        Ok(((written(|out| report.write_json(out))?, report.to_string()), raised))
    }

    /// The answer is a solver's, for this puzzle.
    fn draw(&self, py: Python<'_>, puzzle: &Puzzle, as_html: bool) -> PyResult<String> {
        drawn(py, as_html, |budget| Picture::solved(&puzzle.0, &self.0, budget))
    }

    #[getter]
    fn status(&self) -> Option<String> {
        word!(self.0.status)
    }

    #[getter]
    fn count(&self) -> Option<String> {
        word!(self.0.count)
    }

    #[getter]
    fn stopped(&self) -> Option<String> {
        word!(self.0.stopped)
    }

    #[getter]
    fn method(&self) -> &str {
        &self.0.method
    }

    #[getter]
    fn cost<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        optional(py, self.0.cost.as_ref())
    }

    #[getter]
    fn lower_bound<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        optional(py, self.0.lower_bound.as_ref())
    }

    #[getter]
    fn clearance(&self) -> Option<u64> {
        self.0.clearance
    }

    #[getter]
    fn has_plan(&self) -> bool {
        self.0.plan.is_some()
    }

    /// The entries, as the two functions make them from their parts.
    fn plan<'py>(
        &self,
        make_move: &Bound<'py, PyAny>,
        make_repeat: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = make_move.py();
        let single = |one: &Move| made_move(make_move, one);
        let entries = PyList::empty(py);
        for entry in self.0.plan.iter().flat_map(|plan| plan.entries()) {
            entries.append(match entry {
                Entry::Move(one) => single(&one)?,
                Entry::Repeat(repeat) => {
                    let moves = repeat.moves.iter().map(single).collect::<PyResult<Vec<_>>>()?;
                    make_repeat.call1((integer(py, &repeat.times)?, cell(py, &repeat.shift)?, moves))?
                }
            })?;
        }
        Ok(entries)
    }

    fn schedule<'py>(&self, py: Python<'py>) -> PyResult<Option<Scheduled<'py>>> {
        let Some(schedule) = &self.0.schedule else { return Ok(None) };
        let figures = [&schedule.makespan, &schedule.arrivals, &schedule.makespan_bound, &schedule.arrivals_bound];
        let figures = figures.into_iter().map(|figure| integer(py, figure)).collect::<PyResult<_>>()?;
        let times = schedule.times.iter().map(|timing| (timing.start, timing.end, timing.after.clone())).collect();
        Ok(Some((figures, schedule.no_follow, schedule.decimals, times)))
    }

    fn to_csv(&self, py: Python<'_>, puzzle: &Puzzle) -> PyResult<String> {
        py.detach(|| written(|out| self.0.write_csv(&puzzle.0, out)))
    }

    fn to_lurd(&self, py: Python<'_>, puzzle: &Puzzle) -> PyResult<String> {
        puzzle.0.has_lurd().map_err(exception)?;
        py.detach(|| written(|out| self.0.write_lurd(&puzzle.0, out)))
    }

    fn reason_json(&self) -> String {
        serde_json::json!(self.0.reason).to_string()
    }

    fn headline(&self) -> String {
        self.0.headline()
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| written(|out| self.0.write_json(None, out)))
    }

    fn to_text(&self, py: Python<'_>, puzzle: &Puzzle) -> PyResult<String> {
        py.detach(|| written(|out| self.0.write_text(&puzzle.0, None, out)))
    }
}
