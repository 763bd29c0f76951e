//! What the machine offers: cores, memory and a cache folder. The program and the Python package take their defaults
//! from here, since the library itself asks the system nothing.

mod cgroup;
mod resources;

use std::path::PathBuf;
use std::sync::LazyLock;

use etcetera::BaseStrategy;
pub use resources::{address_space, is_out_of_processor_time};
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// Half of what the machine has, or of what this process's cgroup lets it use without being killed or throttled.
static USUAL_MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let group = of_this_process(Process::cgroup_limits).flatten().map(|limits| limits.total_memory);
    group
        .into_iter()
        .chain(cgroup::memory_high())
        .chain(system.ok().map(|system| system.total_memory()))
        .min()
        .unwrap_or(u64::MAX)
        / 2
});

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The threads to use: those asked for, or one for each core. Their stacks get an eighth of a limited address space.
pub fn threads(asked: Option<usize>) -> usize {
    const STACK: u64 = 2 << 20;
    let most = room().map_or(usize::MAX, |room| fitted(room / 8 / STACK));
    asked.unwrap_or_else(|| *CORES).min(most).max(1)
}

/// The memory limit in bytes: the one asked for, or the usual one.
///
/// Under a resource limit it is at most a third of the room, since a table that doubles is mapped thrice for a moment.
pub fn memory_limit(asked: Option<usize>) -> usize {
    asked.unwrap_or_else(|| fitted(*USUAL_MEMORY)).min(room().map_or(usize::MAX, |room| fitted(room / 3)))
}

/// The bytes that this process holds now, and those that it has mapped.
pub fn memory_in_use() -> Option<(u64, u64)> {
    of_this_process(|process| (process.memory(), process.virtual_memory()))
}

/// Where large tables are kept between runs.
pub fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fewest"))
}

/// The address space that a resource limit leaves.
fn room() -> Option<u64> {
    address_space().map(|most| most.saturating_sub(memory_in_use().map_or(0, |(_, mapped)| mapped)))
}

fn fitted(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

fn of_this_process<T>(read: impl FnOnce(&Process) -> T) -> Option<T> {
    let mut system = System::new().ok()?;
    let pid = Pid::from_u32(std::process::id());
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    system.process(pid).map(read)
}
