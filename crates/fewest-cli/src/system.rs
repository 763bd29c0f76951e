//! Signals and the allocator, set up so that the system's refusals end in an answer or a documented exit.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// From here on the first Ctrl-C acts as a limit, and the second ends the program.
pub fn catch_interrupts() {
    // This fails, and changes nothing, where the parent has the signal ignored.
    _ = ctrlc::try_set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
}

/// Call this before any thread starts.
pub fn heed_resource_limits() {
    #[cfg(unix)]
    {
        use std::sync::Arc;

        use signal_hook::consts::{SIGABRT, SIGXFSZ};
        use signal_hook::flag;

        // A write past the limit on files then fails like any other.
        _ = flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)));
        if fewest_host::address_space().is_some() {
            // The last resort. Rust has by then said which allocation failed.
            _ = flag::register_conditional_shutdown(SIGABRT, 3, Arc::new(AtomicBool::new(true)));
            share_one_arena();
        }
    }
}

/// glibc maps 64 MiB for each thread that allocates, so four threads would fill an address space of 256 MiB.
#[cfg(unix)]
fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: `mallopt` takes two integers, and no other thread is allocating yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
