//! A puzzle: reading, playing, writing, pickling and drawing it.

use std::path::PathBuf;

use fewest::{Budget, Cell, Count, Error, Goal, Move, Picture, Reader};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{Position, cells, exception, made_move, position, unplaced, utf8};
use crate::limits::Limits;

#[pyclass(frozen, module = "fewest._native")]
pub struct Puzzle(pub fewest::Puzzle);

/// A label, the key of its table or `at` or `?`, and cells. For `left` the only one is its number.
type GoalPart<'py> = (String, &'static str, Vec<Bound<'py, PyAny>>);

pub fn reader() -> Reader {
    Reader { goal_optional: true, ..Reader::default() }
}

fn count(by: Option<&str>) -> PyResult<Option<Count>> {
    let named = |word: &str| {
        let known = Count::ALL.into_iter().find(|count| count.word().eq_ignore_ascii_case(word));
        known.ok_or_else(|| PyValueError::new_err("`by` must be \"moves\", \"pushes\", \"runs\" or \"length\""))
    };
    by.map(named).transpose()
}

#[pymethods]
impl Puzzle {
    /// `is_users` says whether the caller wrote the text, so that a place in it means something.
    #[staticmethod]
    #[pyo3(signature = (text, is_users, files, level = None, by = None))]
    fn parse(
        py: Python<'_>,
        text: &str,
        is_users: bool,
        files: Option<PathBuf>,
        level: Option<usize>,
        by: Option<&str>,
    ) -> PyResult<Puzzle> {
        let reader = Reader { files, level, count: count(by)?, ..reader() };
        let puzzle = Limits::default().finish(py, |budget| reader.parse(text, budget))?;
        puzzle.map(Puzzle).map_err(if is_users { exception } else { unplaced })
    }

    #[staticmethod]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        agents: Option<usize>,
        map: Option<PathBuf>,
        interchangeable: bool,
        level: Option<usize>,
        by: Option<&str>,
    ) -> PyResult<Puzzle> {
        let reader = Reader { agents, map, interchangeable, level, count: count(by)?, ..reader() };
        let puzzle = Limits::default().finish(py, |budget| reader.open(path, budget)?.only_puzzle(budget))?;
        puzzle.map(Puzzle).map_err(exception)
    }

    #[staticmethod]
    fn load_all(py: Python<'_>, path: PathBuf, by: Option<&str>) -> PyResult<Vec<Puzzle>> {
        let reader = Reader { count: count(by)?, ..reader() };
        let read = |budget: &Budget| {
            let mut source = reader.open(path, budget)?;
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

    #[getter]
    fn counts_length(&self) -> bool {
        self.0.count() == Count::Length
    }

    #[getter]
    fn clearance(&self) -> Option<u64> {
        self.0.clearance()
    }

    #[getter]
    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    fn start<'py>(&self, py: Python<'py>) -> PyResult<Position<'py>> {
        position(py, &self.0.start())
    }

    fn goals<'py>(&self, py: Python<'py>) -> PyResult<Vec<Vec<GoalPart<'py>>>> {
        let part = |(label, goal): (std::sync::Arc<str>, Goal)| {
            let (kind, named) = match goal {
                Goal::At(cell) => ("at", vec![cell]),
                Goal::AllFree => ("?", Vec::new()),
                Goal::AnyOf(named) => ("any_of", named),
                Goal::Exit(named) => ("exit", named),
                Goal::Left(left) => ("left", vec![Cell::Integer(left.into())]),
                Goal::OneFree => unreachable!("a goal that is given back frees all of a label's other pieces"),
            };
            Ok((label.to_string(), kind, cells(py, &named)?))
        };
        py.detach(|| self.0.goals()).into_iter().map(|goal| goal.into_iter().map(part).collect()).collect()
    }

    fn legal_moves<'py>(&self, make_move: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.legal_moves().map_err(exception)?.iter().map(|one| made_move(make_move, one)).collect()
    }

    /// `cells` is four lists as JSON: the move's two ends, its landings, its pushes and its captures.
    fn after(&self, piece: &str, cells: &str, lane: Option<&str>) -> PyResult<Puzzle> {
        let refusal = |_| PyValueError::new_err("a cell is (x, y), a square, an integer or a name");
        let ([from, to], via, pushes, captures): ([Cell; 2], _, _, _) = serde_json::from_str(cells).map_err(refusal)?;
        let one = Move { lane: lane.map(Into::into), via, pushes, captures, ..Move::new(piece, from, to) };
        self.0.after(&one).map(Puzzle).map_err(exception)
    }

    fn to_toml(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.to_toml()).map_err(exception)
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.0.to_json()).map_err(exception)
    }

    /// The board's cells and lanes, with all that is said of them.
    fn graph_json(&self, py: Python<'_>) -> PyResult<String> {
        let mut bytes = Vec::new();
        Limits::default()
            .finish(py, |budget| fewest_inspect::write_graph(&self.0, &mut bytes, budget))?
            .map_err(exception)?;
        utf8(bytes)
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
