//! A board to inspect: a puzzle's, or a bare one from a file.

use std::path::PathBuf;

use fewest::{BoardSource, Budget, InspectOptions, Picture};
use fewest_model::format::read::{BoardFile, BoardKeys};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{exception, written};
use crate::limits::Limits;
use crate::puzzle::{Puzzle, drawn, reader};

#[pyclass(frozen, module = "fewest._native")]
pub struct Board(BoardFile);

/// The attributes of the same names.
#[derive(FromPyObject)]
pub struct Keys {
    clearance: Option<f64>,
    vehicle: Option<String>,
    lift: Option<f64>,
    ignore: Vec<String>,
    one_way: bool,
}

impl From<Keys> for InspectOptions {
    fn from(keys: Keys) -> InspectOptions {
        let mut options = InspectOptions::default();
        options.clearance = keys.clearance;
        options.vehicle = keys.vehicle;
        options.lift = keys.lift;
        options.ignore = keys.ignore;
        options.one_way = keys.one_way;
        options
    }
}

#[pymethods]
impl Board {
    /// `source` is the word that JSON has for it.
    #[new]
    fn new(puzzle: &Puzzle, source: &str) -> PyResult<Board> {
        let source: BoardSource =
            serde_json::from_value(source.into()).map_err(|error| PyValueError::new_err(error.to_string()))?;
        Ok(Board(BoardFile::new(source, puzzle.0.clone())))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, keys: Keys, limits: Limits) -> PyResult<Board> {
        let keys = BoardKeys::from(&InspectOptions::from(keys));
        let read = |budget: &Budget| BoardFile::open(&reader(), &path, &keys, budget);
        limits.finish(py, read)?.map(Board).map_err(exception)
    }

    /// Raises if a key has no meaning for this board.
    fn admit(&self, keys: Keys) -> PyResult<()> {
        BoardKeys::from(&InspectOptions::from(keys)).refuse_misplaced(self.0.source).map_err(exception)
    }

    /// On a bare board, it has one piece that stands for nothing.
    #[getter]
    fn puzzle(&self) -> Puzzle {
        Puzzle(self.0.puzzle.clone())
    }

    /// The report as JSON and as text.
    fn inspect(
        &self,
        py: Python<'_>,
        clearance: Option<f64>,
        file: Option<&str>,
        limits: Limits,
    ) -> PyResult<(String, String)> {
        let found =
            limits.finish(py, |budget| fewest_inspect::inspect(&self.0, clearance, budget))?.map_err(exception)?;
        py.detach(|| Ok((written(|out| found.write_json(file, out))?, written(|out| found.write_text(file, out))?)))
    }

    fn draw(&self, py: Python<'_>, clearance: Option<f64>, title: Option<&str>, as_html: bool) -> PyResult<String> {
        drawn(py, as_html, |budget| {
            let picture = Picture::inspected(&fewest_inspect::inspect(&self.0, clearance, budget)?, budget)?;
            Ok(title.into_iter().fold(picture, Picture::or_title))
        })
    }
}
