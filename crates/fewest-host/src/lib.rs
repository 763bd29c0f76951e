//! What the machine offers: cores, memory and a cache folder. The program and the Python package take their defaults
//! from here, since the library itself asks the system nothing.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

/// Assumed where the system does not say how much memory it has.
const USUAL_MEMORY: usize = 1 << 33;

/// The threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The default memory limit: half of what the machine has, or this process's cgroup if that is less.
pub fn memory_limit() -> usize {
    let physical = kibibytes("/proc/meminfo", "MemTotal:").unwrap_or(USUAL_MEMORY);
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    cgroup_limit(Path::new("/sys/fs/cgroup"), &membership).map_or(physical, |limit| limit.min(physical)) / 2
}

/// The memory that this process holds now, where the system says.
pub fn resident() -> Option<usize> {
    kibibytes("/proc/self/status", "VmRSS:")
}

/// Where large tables are kept between runs.
pub fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fewest"))
}

fn kibibytes(file: &str, key: &str) -> Option<usize> {
    let text = fs::read_to_string(file).ok()?;
    text.split_once(key)?.1.split_whitespace().next()?.parse::<usize>().ok()?.checked_mul(1024)
}

/// The lowest memory limit of the groups in `membership` and of those above them, in cgroup v2 or v1.
fn cgroup_limit(root: &Path, membership: &str) -> Option<usize> {
    let limits = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| fs::read_to_string(mount.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    membership.lines().filter_map(limits).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_above_the_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in
            [("a/b/memory.max", "max\n"), ("a/memory.max", "5000\n"), ("memory/memory.limit_in_bytes", "700\n")]
        {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        assert_eq!(cgroup_limit(root.path(), "0::/a/b\n"), Some(5000));
        assert_eq!(cgroup_limit(root.path(), "5:cpu:/a\n4:memory:/hidden/by/the/container\n"), Some(700));
        assert_eq!(cgroup_limit(root.path(), "0::/\n"), None);
    }
}
