//! The traffic of a fleet. Threads may share it, and take their turns.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use fewest::{Move, TrafficOptions};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::convert::{cells, exception, made_move, unplaced};
use crate::puzzle::Puzzle;

#[pyclass(frozen, module = "fewest._native")]
pub struct Traffic {
    puzzle: fewest::Puzzle,
    traffic: Mutex<fewest::Traffic>,
}

/// A stop's cells, its wait, and its load.
type Stop<'py> = (Vec<Bound<'py, PyAny>>, f64, Option<bool>);

impl Traffic {
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, fewest::Traffic>> {
        let refusal = |_| PyRuntimeError::new_err("an earlier call failed midway, so this traffic cannot be trusted");
        self.traffic.lock_py_attached(py).map_err(refusal)
    }

    /// Does work that may take long without the GIL.
    fn detached<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut fewest::Traffic) -> Result<T, fewest::Error> + Send,
    ) -> PyResult<T> {
        let traffic = &mut *self.lock(py)?;
        py.detach(|| work(traffic)).map_err(exception)
    }
}

fn made_moves<'py>(make_move: &Bound<'py, PyAny>, moves: &[Move]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    moves.iter().map(|one| made_move(make_move, one)).collect()
}

#[pymethods]
impl Traffic {
    #[new]
    fn new(
        py: Python<'_>,
        puzzle: &Puzzle,
        time_limit: Option<f64>,
        threads: Option<usize>,
        seed: u64,
    ) -> PyResult<Traffic> {
        let mut options = TrafficOptions::default();
        options.time_limit = time_limit.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        options.threads = fewest_host::threads(threads);
        options.seed = seed;
        let traffic = py.detach(|| fewest::Traffic::new(&puzzle.0, &options)).map_err(exception)?;
        Ok(Traffic { puzzle: puzzle.0.clone(), traffic: traffic.into() })
    }

    /// `stops` is JSON.
    fn send(&self, py: Python<'_>, vehicle: &str, stops: &str) -> PyResult<()> {
        let stops = self.puzzle.read_stops(stops).map_err(unplaced)?;
        self.lock(py)?.send(vehicle, stops).map_err(exception)
    }

    fn release<'py>(&self, make_move: &Bound<'py, PyAny>, now: f64, ahead: usize) -> PyResult<Vec<Bound<'py, PyAny>>> {
        made_moves(make_move, &self.detached(make_move.py(), |traffic| traffic.release(now, ahead))?)
    }

    fn arrived(&self, py: Python<'_>, vehicle: &str, now: f64) -> PyResult<()> {
        self.lock(py)?.arrived(vehicle, now).map_err(exception)
    }

    fn stops<'py>(&self, py: Python<'py>, vehicle: &str) -> PyResult<Vec<Stop<'py>>> {
        let stops = self.lock(py)?.stops(vehicle).map_err(exception)?;
        stops.iter().map(|stop| Ok((cells(py, &stop.any_of)?, stop.wait, stop.loaded))).collect()
    }

    fn route<'py>(&self, make_move: &Bound<'py, PyAny>, vehicle: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let moves = self.lock(make_move.py())?.route(vehicle).map_err(exception)?;
        made_moves(make_move, &moves)
    }

    fn set_halted(&self, py: Python<'_>, vehicle: &str, is_halted: bool) -> PyResult<()> {
        self.detached(py, |traffic| if is_halted { traffic.halt(vehicle) } else { traffic.resume(vehicle) })
    }

    /// `place` is JSON.
    fn set_closed(&self, py: Python<'_>, place: &str, is_closed: bool) -> PyResult<()> {
        let place = self.puzzle.read_place(place).map_err(unplaced)?;
        self.detached(py, |traffic| if is_closed { traffic.close(place) } else { traffic.open(place) })
    }

    fn stuck(&self, py: Python<'_>) -> PyResult<Vec<(String, String)>> {
        let stuck = self.lock(py)?.stuck();
        Ok(stuck.into_iter().map(|(vehicle, reason)| (vehicle.to_string(), reason)).collect())
    }
}
