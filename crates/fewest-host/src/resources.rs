//! The resource limits that `ulimit` sets. Only Unix has them.

#[cfg(unix)]
use rustix::process::{Resource, getrlimit};

/// The most bytes that this process may map, if that is limited.
pub fn address_space() -> Option<u64> {
    #[cfg(unix)]
    return [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min();
    #[cfg(not(unix))]
    None
}

/// Whether the system is about to end this process for the processor time that it has used.
pub fn is_out_of_processor_time() -> bool {
    #[cfg(unix)]
    return getrlimit(Resource::Cpu).current.is_some_and(|seconds| {
        /// Enough for several threads to stop, and for the answer to be written.
        const MARGIN: f64 = 0.4;
        let used = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
        used.tv_sec as f64 + used.tv_nsec as f64 / 1e9 + MARGIN >= seconds as f64
    });
    #[cfg(not(unix))]
    false
}
