//! A cgroup's `memory.high`, above which Linux throttles a process. `sysinfo` reads only the limit at which it kills.

use std::fs;
use std::path::Path;

pub(crate) fn memory_high() -> Option<u64> {
    lowest(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

/// Of the group in `membership`, and of those above it.
fn lowest(root: &Path, membership: &str) -> Option<u64> {
    let group = membership.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let limit = |group: &Path| fs::read_to_string(root.join(group).join("memory.high")).ok()?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_above_the_group_counts() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("a/b/c")).unwrap();
        for (group, limit) in [("a/b/c", "7000\n"), ("a/b", "max\n"), ("a", "5000\n")] {
            fs::write(root.path().join(group).join("memory.high"), limit).unwrap();
        }
        assert_eq!(lowest(root.path(), "5:cpu:/x\n0::/a/b/c\n"), Some(5000));
        assert_eq!(lowest(root.path(), "0::/\n"), None);
    }
}
