//! Time, memory, cancelling and progress for one call. Only this file reads the clock.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde::{Deserialize, Serialize};
// This is the standard library's, but in a browser, where that has no clock.
use web_time::Instant;

/// Why work ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// The time limit came.
    Time,
    /// Going on would have passed the memory limit.
    Memory,
    /// The caller asked to stop.
    Interrupt,
    /// The plan was within the gap that the caller accepts.
    Gap,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Stop::Time => "the time limit came",
            Stop::Memory => "the memory limit came",
            Stop::Interrupt => "the work was interrupted",
            Stop::Gap => "the gap was accepted",
        })
    }
}

/// How far a long call has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The cost of the best plan so far.
    pub cost: Option<u64>,
    /// The best proved bound so far; when exploring, the distance reached.
    pub lower_bound: u64,
    /// Positions visited, where the work is a search.
    pub positions: Option<u64>,
    /// The digits of `cost` and `lower_bound` that stand after the decimal point: 3 for a length, and else 0.
    pub decimals: u32,
}

type StopHook = Arc<dyn Fn() -> Option<Stop> + Send + Sync>;
type ProgressHook = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The limits of one call. Clones share the deadline and the account of memory.
///
/// ```
/// use std::time::Duration;
/// let budget = fewest::Budget::unlimited().time_limit(Duration::from_secs(5)).memory_limit(1 << 30);
/// assert!(budget.check().is_ok());
/// ```
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: usize,
    reserved: Arc<AtomicUsize>,
    /// The work that [`Ticker`]s have counted since their last check, and handed back.
    unchecked: Arc<AtomicUsize>,
    stop_hook: Option<StopHook>,
    progress_hook: Option<ProgressHook>,
}

impl Budget {
    /// No limit at all. A hard puzzle will then use all the time and memory that there is.
    pub fn unlimited() -> Budget {
        Budget {
            deadline: None,
            memory: usize::MAX,
            reserved: Arc::default(),
            unchecked: Arc::default(),
            stop_hook: None,
            progress_hook: None,
        }
    }

    /// Stops work this long from now, or at the deadline already set if that is sooner.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Budget {
        self.deadline = Instant::now().checked_add(limit).into_iter().chain(self.deadline).min();
        self
    }

    /// Keeps the call's tables and searches within this many bytes, or the limit already set if that is lower.
    #[must_use]
    pub fn memory_limit(mut self, bytes: usize) -> Budget {
        self.memory = self.memory.min(bytes);
        self
    }

    /// Stops work when `hook` gives a reason. It is called often, from any of the solver's threads.
    #[must_use]
    pub fn stop_when(mut self, hook: impl Fn() -> Option<Stop> + Send + Sync + 'static) -> Budget {
        self.stop_hook = Some(Arc::new(hook));
        self
    }

    /// Calls `hook` as the work advances, from any of the solver's threads.
    #[must_use]
    pub fn on_progress(mut self, hook: impl Fn(&Progress) + Send + Sync + 'static) -> Budget {
        self.progress_hook = Some(Arc::new(hook));
        self
    }

    /// Whether work may go on. It reads the clock, so tight loops call it now and then.
    pub fn check(&self) -> Result<(), Stop> {
        if let Some(stop) = self.stop_hook.as_ref().and_then(|hook| hook()) {
            return Err(stop);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same budget, ending after `length` at the latest.
    ///
    /// Where a slice ends is not repeatable, so measure a stage in work done if its result must be.
    pub fn slice(&self, length: Duration) -> Budget {
        self.clone().time_limit(length)
    }

    /// The same budget, for work whose progress says nothing of the puzzle that was asked.
    pub fn silent(self) -> Budget {
        Budget { progress_hook: None, ..self }
    }

    pub fn memory_left(&self) -> usize {
        self.memory.saturating_sub(self.reserved.load(Relaxed))
    }

    /// Counts `bytes` against the memory limit until the reservation is dropped.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Stop> {
        let mut reservation = Reservation { bytes: 0, limit: self.memory, reserved: self.reserved.clone() };
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    pub fn report(&self, progress: Progress) {
        if let Some(hook) = &self.progress_hook {
            hook(&progress);
        }
    }

    pub fn ticker(&self) -> Ticker<'_> {
        Ticker { budget: self, work: self.unchecked.swap(0, Relaxed) }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time_left", &self.time_left())
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

/// Memory that counts against a budget while this lives.
pub struct Reservation {
    bytes: usize,
    limit: usize,
    reserved: Arc<AtomicUsize>,
}

impl Reservation {
    /// Holds `bytes` from now on. If that would pass the limit, it keeps what it had.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes == self.bytes {
            return Ok(());
        }
        let fits = |total: &usize| *total <= self.limit || bytes < self.bytes;
        let resized = |total: usize| (total - self.bytes).checked_add(bytes).filter(fits);
        self.reserved.fetch_update(Relaxed, Relaxed, resized).map_err(|_| Stop::Memory)?;
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.reserved.fetch_sub(self.bytes, Relaxed);
        }
    }
}

/// Checks a budget once in every few thousand units of work. A unit is 1 to 1,000 ns.
///
/// The next ticker goes on from this one's count, or a long run of small jobs would never check.
pub struct Ticker<'a> {
    budget: &'a Budget,
    work: usize,
}

impl<'a> Ticker<'a> {
    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        self.spend(1)
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work;
        if self.work < 8192 {
            return Ok(());
        }
        self.work = 0;
        self.budget.check()
    }
}

impl Drop for Ticker<'_> {
    #[inline]
    fn drop(&mut self) {
        self.budget.unchecked.fetch_add(self.work, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_one_limit_and_give_back_on_drop() {
        let budget = Budget::unlimited().memory_limit(100);
        let mut first = budget.reserve(60).unwrap();
        assert!(matches!(budget.clone().reserve(41), Err(Stop::Memory)));
        assert_eq!(first.grow(41), Err(Stop::Memory));
        assert_eq!(budget.memory_left(), 40);
        drop(first);
        assert_eq!(budget.memory_left(), 100);
    }

    #[test]
    fn many_small_jobs_check_as_often_as_one_large_job() {
        let spent = Budget::unlimited().time_limit(Duration::ZERO);
        let small_job = || spent.ticker().spend(8);
        assert_eq!((0..10_000).position(|_| small_job().is_err()), Some(1023));
    }

    #[test]
    fn a_slice_never_outlives_its_budget() {
        let spent = Budget::unlimited().time_limit(Duration::ZERO);
        assert_eq!(spent.slice(Duration::MAX).check(), Err(Stop::Time));
    }
}
