//! The library's integers, cells, texts and errors as Python's.

use std::io;
use std::sync::Arc;

use fewest::{Cell, Error, Int, Move, Stop};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

pub fn integer<'py>(py: Python<'py>, number: &Int) -> PyResult<Bound<'py, PyAny>> {
    match number.to_i64() {
        Some(small) => small.into_bound_py_any(py),
        // `int` refuses a text of more than 4,300 digits, and `Decimal` does not.
        None => py.import("decimal")?.call_method1("Decimal", (number.to_string(),))?.call_method0("__int__"),
    }
}

pub fn optional<'py>(py: Python<'py>, number: Option<&Int>) -> PyResult<Option<Bound<'py, PyAny>>> {
    number.map(|number| integer(py, number)).transpose()
}

pub fn cell<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    match cell {
        Cell::Point(x, y) => (integer(py, x)?, integer(py, y)?).into_bound_py_any(py),
        Cell::Integer(number) => integer(py, number),
        Cell::Name(name) => (&**name).into_bound_py_any(py),
    }
}

/// Each label with its cells.
pub type Position<'py> = Vec<(String, Vec<Bound<'py, PyAny>>)>;

pub fn cells<'py>(py: Python<'py>, cells: &[Cell]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    cells.iter().map(|named| cell(py, named)).collect()
}

pub fn position<'py>(py: Python<'py>, placement: &[(Arc<str>, Vec<Cell>)]) -> PyResult<Position<'py>> {
    placement.iter().map(|(label, named)| Ok((label.to_string(), cells(py, named)?))).collect()
}

/// A move as `make` builds it from its piece, its two cells, its lane's id, and whether the piece leaves.
///
/// One that has stops, landings, pushes or captures passes those four too.
pub fn made_move<'py>(make: &Bound<'py, PyAny>, one: &Move) -> PyResult<Bound<'py, PyAny>> {
    let py = make.py();
    let from = cell(py, &one.from)?;
    let to = cell(py, &one.to)?;
    let lane = one.lane.as_deref();
    if !one.has_details() {
        return make.call1((&*one.piece, from, to, lane, one.leaves));
    }
    let [via, pushes, captures] = [&one.via, &one.pushes, &one.captures].map(|list| cells(py, list));
    make.call1((&*one.piece, from, to, lane, one.leaves, one.stops, via?, pushes?, captures?))
}

/// What one of the library's writers writes, without the last newline.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> PyResult<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    bytes.pop_if(|last| *last == b'\n');
    utf8(bytes)
}

pub fn utf8(bytes: Vec<u8>) -> PyResult<String> {
    String::from_utf8(bytes).map_err(|error| PyValueError::new_err(error.to_string()))
}

pub fn exception(error: Error) -> PyErr {
    raised_as(&error, error.to_string())
}

/// For an error in a text that the caller never saw, where a line and a column would only mislead.
pub fn unplaced(error: Error) -> PyErr {
    let message = error.to_string();
    let place = error.place().map(|(line, column)| format!("line {line}, column {column}: ")).unwrap_or_default();
    raised_as(&error, message.strip_prefix(&place).unwrap_or(&message).to_owned())
}

fn raised_as(error: &Error, message: String) -> PyErr {
    match error.stopped() {
        None => PyValueError::new_err(message),
        Some(Stop::Memory) => PyMemoryError::new_err(message),
        Some(Stop::Time) => PyTimeoutError::new_err(message),
        Some(_) => pyo3::exceptions::PyKeyboardInterrupt::new_err(message),
    }
}
