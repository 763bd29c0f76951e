//! The flags and the machine's limits, as a budget for each puzzle.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fewest::{Budget, Options, Stop};

use crate::args::Common;
use crate::exit::note;
use crate::progress::ProgressLine;
use crate::system;

/// How often what the process really uses is looked up.
const WATCH_INTERVAL: Duration = Duration::from_millis(3);

#[derive(Clone)]
pub struct Limits {
    time: Duration,
    memory: usize,
    threads: usize,
    watch: Arc<Watch>,
    pub progress: Arc<ProgressLine>,
}

impl Limits {
    pub fn new(flags: &Common) -> Limits {
        system::catch_interrupts();
        let memory = fewest_host::memory_limit(flags.memory_limit.map(|mebibytes| mebibytes.saturating_mul(1 << 20)));
        let threads = fewest_host::threads(flags.threads);
        let watch = Watch::new(memory).into();
        Limits { time: flags.time_limit(), memory, threads, watch, progress: Arc::new(ProgressLine::new()) }
    }

    pub fn options(&self) -> Options {
        Options { threads: self.threads, cache: fewest_host::cache_folder(), ..Options::default() }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// A budget whose clock starts now.
    pub fn budget(&self) -> Budget {
        self.budget_after(Duration::ZERO)
    }

    /// The budget of a puzzle that took so long to read.
    pub fn budget_after(&self, spent: Duration) -> Budget {
        let progress = self.progress.clone();
        let watch = self.watch.clone();
        let started = Instant::now();
        Budget::unlimited()
            .time_limit(self.time.saturating_sub(spent))
            .memory_limit(self.memory)
            .stop_when(move || if system::is_interrupted() { Some(Stop::Interrupt) } else { watch.look() })
            .on_progress(move |state| progress.show(state, started))
    }

    /// For a row that is read while another puzzle is being solved, whose memory is not the row's concern.
    pub fn budget_aside(&self) -> Budget {
        self.budget().stop_when(|| system::is_interrupted().then_some(Stop::Interrupt))
    }
}

/// After Ctrl-C the puzzles that are left are still reported on, as unsettled, but a million of them would take long.
#[derive(Default)]
pub struct Grace(Option<Instant>);

impl Grace {
    /// Ask before each report. The time runs from the first one after Ctrl-C, so that the work in hand is never lost.
    pub fn has_run_out(&mut self) -> bool {
        const LENGTH: Duration = Duration::from_millis(300);
        let has_run_out = system::is_interrupted() && self.0.get_or_insert_with(Instant::now).elapsed() > LENGTH;
        if has_run_out {
            note("the work was interrupted, and the remaining puzzles were left out");
        }
        has_run_out
    }
}

/// The library accounts for its large allocations. This catches what the accounts leave out.
struct Watch {
    most_resident: u64,
    most_mapped: u64,
    /// When to look next, and what was seen last.
    state: Mutex<(Instant, Option<Stop>)>,
}

impl Watch {
    fn new(limit: usize) -> Watch {
        /// The program itself needs this much, however low the limit.
        const FLOOR: u64 = 10 << 20;
        Watch {
            most_resident: (limit.saturating_add(limit / 12) as u64).max(FLOOR),
            most_mapped: fewest_host::address_space().map_or(u64::MAX, |most| most / 4 * 3),
            state: Mutex::new((Instant::now() + WATCH_INTERVAL, None)),
        }
    }

    fn look(&self) -> Option<Stop> {
        let mut state = self.state.try_lock().ok()?;
        let now = Instant::now();
        // While it is over, every call looks, so that work goes on as soon as a method has let go of its memory.
        if now >= state.0 || state.1.is_some() {
            let (resident, mapped) = fewest_host::memory_in_use().unwrap_or_default();
            let memory = (resident > self.most_resident || mapped > self.most_mapped).then_some(Stop::Memory);
            *state = (now + WATCH_INTERVAL, fewest_host::is_out_of_processor_time().then_some(Stop::Time).or(memory));
        }
        state.1
    }
}
