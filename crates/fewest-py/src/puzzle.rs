//! A puzzle: reading, pickling and drawing it.

use std::path::PathBuf;

use fewest::{Budget, Error, Picture, Reader};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{exception, unplaced};
use crate::limits::Limits;

#[pyclass(frozen, module = "fewest._native")]
pub struct Puzzle(pub fewest::Puzzle);

fn reader() -> Reader {
    let mut reader = Reader::default();
    reader.goal_optional = true;
    reader
}

#[pymethods]
impl Puzzle {
    /// `is_users` says whether the caller wrote the text, so that a place in it means something.
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str, is_users: bool) -> PyResult<Puzzle> {
        let puzzle = Limits::default().finish(py, |budget| reader().parse(text, budget))?;
        puzzle.map(Puzzle).map_err(if is_users { exception } else { unplaced })
    }

    #[staticmethod]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        agents: Option<usize>,
        map: Option<PathBuf>,
        interchangeable: bool,
    ) -> PyResult<Puzzle> {
        let mut reader = reader();
        (reader.agents, reader.map, reader.interchangeable) = (agents, map, interchangeable);
        let puzzle = Limits::default().finish(py, |budget| reader.open(path, budget)?.only_puzzle(budget))?;
        puzzle.map(Puzzle).map_err(exception)
    }

    #[staticmethod]
    fn load_all(py: Python<'_>, path: PathBuf) -> PyResult<Vec<Puzzle>> {
        let read = |budget: &Budget| {
            let mut source = reader().open(path, budget)?;
            let next = || Some(budget.check().map_err(Into::into).and(source.next_puzzle(budget)?).map(Puzzle));
            std::iter::from_fn(next).collect::<Result<Vec<_>, _>>()
        };
        Limits::default().finish(py, read)?.map_err(exception)
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Puzzle> {
        py.detach(|| fewest::Puzzle::from_bytes(bytes)).map(Puzzle).map_err(exception)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.0.to_bytes()))
    }

    #[getter]
    fn title(&self) -> Option<&str> {
        self.0.title()
    }

    #[getter]
    fn has_goal(&self) -> bool {
        self.0.has_goal()
    }

    /// Raises unless a schedule applies.
    fn admit_schedule(&self) -> PyResult<()> {
        fewest::Schedule::applies_to(&self.0).map_err(exception)
    }

    fn draw(&self, py: Python<'_>, as_html: bool) -> PyResult<String> {
        drawn(py, as_html, |budget| Picture::new(&self.0, budget))
    }
}

pub fn drawn(
    py: Python<'_>,
    as_html: bool,
    picture: impl FnOnce(&Budget) -> Result<Picture, Error> + Send,
) -> PyResult<String> {
    let draw =
        |budget: &Budget| picture(budget).and_then(|picture| if as_html { picture.html() } else { picture.svg() });
    Limits::default().finish(py, draw)?.map_err(exception)
}
