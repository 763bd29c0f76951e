//! The flags and the machine's limits, as a budget for each puzzle.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fewest::{Budget, Options, Stop};

use crate::args::Common;
use crate::progress::ProgressLine;

/// How often the memory that the process really holds is looked up.
const WATCH_INTERVAL: Duration = Duration::from_millis(3);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Limits {
    time: Duration,
    memory: usize,
    threads: usize,
    pub progress: Arc<ProgressLine>,
}

impl Limits {
    /// From here on the first Ctrl-C acts as a limit, and the second ends the program.
    pub fn new(flags: &Common) -> Limits {
        // Without a handler Ctrl-C ends the program, which is the best that is left.
        _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Relaxed) {
                std::process::exit(130);
            }
        });
        Limits {
            time: flags.time_limit,
            memory: flags
                .memory_limit
                .map_or_else(fewest_host::memory_limit, |mebibytes| mebibytes.saturating_mul(1 << 20)),
            threads: flags.threads.unwrap_or_else(fewest_host::cores),
            progress: Arc::new(ProgressLine::new()),
        }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.threads, options.cache) = (self.threads, fewest_host::cache_folder());
        options
    }

    /// A budget whose clock starts now.
    pub fn budget(&self) -> Budget {
        let (progress, started) = (self.progress.clone(), Instant::now());
        let watch = MemoryWatch::new(self.memory, started);
        Budget::unlimited()
            .time_limit(self.time)
            .memory_limit(self.memory)
            .stop_when(move || {
                if INTERRUPTED.load(Relaxed) { Some(Stop::Interrupt) } else { watch.is_over().then_some(Stop::Memory) }
            })
            .on_progress(move |state| progress.show(state, started))
    }
}

/// The library accounts for its large allocations. This catches what the accounts leave out.
struct MemoryWatch {
    most: usize,
    /// When to look next, and what was seen last.
    state: Mutex<(Instant, bool)>,
}

impl MemoryWatch {
    fn new(limit: usize, now: Instant) -> MemoryWatch {
        /// The program itself needs this much, however low the limit.
        const FLOOR: usize = 8 << 20;
        MemoryWatch {
            most: limit.saturating_add(limit / 12).max(FLOOR),
            state: Mutex::new((now + WATCH_INTERVAL, false)),
        }
    }

    fn is_over(&self) -> bool {
        let Ok(mut state) = self.state.try_lock() else { return false };
        let now = Instant::now();
        // While it is over, every call looks, so that work goes on as soon as a stage has let go of its memory.
        if now >= state.0 || state.1 {
            *state = (now + WATCH_INTERVAL, fewest_host::resident().is_some_and(|bytes| bytes > self.most));
        }
        state.1
    }
}
