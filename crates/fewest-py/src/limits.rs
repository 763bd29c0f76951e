//! Runs work without the GIL, within a time and a memory limit, until Ctrl-C or another signal's handler raises.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use fewest::{Budget, Stop};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::sigint;

/// How often the GIL is taken to run the handlers of signals. Taking it may mean a wait of 5 ms.
const POLL_MILLISECONDS: u64 = 100;

/// Seconds and bytes. By default there is no time limit, and the memory limit is half of the machine's.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Limits(Option<f64>, Option<usize>);

/// What the work gave, and the exception that a signal's handler raised meanwhile.
pub type Interrupted<T> = (T, Option<PyErr>);

impl Limits {
    fn time(self) -> Duration {
        self.0.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::MAX)
    }

    /// For many jobs, each of which has the time to itself. `work` gets a budget without it, and the time.
    pub fn run_many<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Budget, Duration) -> T + Send,
    ) -> PyResult<Interrupted<T>> {
        Limits(None, self.1).run(py, |budget| work(budget, self.time()))
    }

    pub fn run<T: Send>(self, py: Python<'_>, work: impl FnOnce(&Budget) -> T + Send) -> PyResult<Interrupted<T>> {
        let budget = Budget::unlimited().time_limit(self.time()).memory_limit(fewest_host::memory_limit(self.1));
        if !is_main_thread(py)? {
            return Ok((py.detach(|| work(&budget)), None));
        }
        let signals = Arc::new(Signals::new());
        let watched = signals.clone();
        let budget = budget.stop_when(move || watched.ask_to_stop().then_some(Stop::Interrupt));
        let result = py.detach(|| sigint::held_back(|| work(&budget)));
        Ok((result, py.check_signals().err().or_else(|| signals.raised.get().map(|error| error.clone_ref(py)))))
    }

    /// For work whose partial result is of no use.
    pub fn finish<T: Send>(self, py: Python<'_>, work: impl FnOnce(&Budget) -> T + Send) -> PyResult<T> {
        let (result, raised) = self.run(py, work)?;
        raised.map_or(Ok(result), Err)
    }
}

fn is_main_thread(py: Python<'_>) -> PyResult<bool> {
    static MAIN_THREAD: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static GET_IDENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let main = MAIN_THREAD.import(py, "threading", "main_thread")?.call0()?;
    main.getattr(pyo3::intern!(py, "ident"))?.eq(GET_IDENT.import(py, "threading", "get_ident")?.call0()?)
}

struct Signals {
    main_thread: ThreadId,
    started: Instant,
    /// In milliseconds from the start.
    next_poll: AtomicU64,
    raised: OnceLock<PyErr>,
}

impl Signals {
    fn new() -> Signals {
        let main_thread = thread::current().id();
        let started = Instant::now();
        Signals { main_thread, started, next_poll: POLL_MILLISECONDS.into(), raised: OnceLock::new() }
    }

    fn ask_to_stop(&self) -> bool {
        let now = self.started.elapsed().as_millis() as u64;
        if now >= self.next_poll.load(Relaxed) && thread::current().id() == self.main_thread {
            self.next_poll.store(now + POLL_MILLISECONDS, Relaxed);
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                _ = self.raised.set(error);
            }
        }
        sigint::has_come() || self.raised.get().is_some()
    }
}
