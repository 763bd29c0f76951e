//! Lets all of a solver's threads see Ctrl-C.
//!
//! Python notices a signal only on its main thread, which may be waiting for the solver's other threads. Solving on
//! a new thread instead would add 40 µs to every call, and milliseconds on a busy machine.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Whether a SIGINT is being held back.
pub fn has_come() -> bool {
    HAS_COME.load(Relaxed)
}

/// Holds SIGINT back during `work`, and then delivers it. Only the main thread may call this.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn held_back<T>(work: impl FnOnce() -> T) -> T {
    use std::{mem, ptr};

    extern "C" fn note(_: libc::c_int) {
        HAS_COME.store(true, Relaxed);
    }

    struct Restore(libc::sigaction);

    impl Drop for Restore {
        fn drop(&mut self) {
            // SAFETY: this is the action that the system gave us, and `raise` has no precondition.
            unsafe {
                libc::sigaction(libc::SIGINT, &self.0, ptr::null_mut());
                if HAS_COME.swap(false, Relaxed) {
                    libc::raise(libc::SIGINT);
                }
            }
        }
    }

    // SAFETY: all zeros is a valid `sigaction`, and `note` only stores to an atomic, which a handler may do.
    let _restore = unsafe {
        let (mut theirs, mut ours): (libc::sigaction, libc::sigaction) = (mem::zeroed(), mem::zeroed());
        ours.sa_sigaction = note as extern "C" fn(libc::c_int) as libc::sighandler_t;
        let is_handled = libc::sigaction(libc::SIGINT, ptr::null(), &mut theirs) == 0
            && ![libc::SIG_DFL, libc::SIG_IGN].contains(&theirs.sa_sigaction);
        (is_handled && libc::sigaction(libc::SIGINT, &ours, ptr::null_mut()) == 0).then(|| Restore(theirs))
    };
    work()
}

/// Elsewhere, Ctrl-C is noticed when the main thread next looks for signals.
#[cfg(not(unix))]
pub fn held_back<T>(work: impl FnOnce() -> T) -> T {
    work()
}
