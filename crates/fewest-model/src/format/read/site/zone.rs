//! The parts of a site that hold one vehicle at a time.

use rustc_hash::FxHashMap;

/// Nodes and lanes, by the numbers that a [`Layout`](super::Layout) gave the nodes.
#[derive(Clone, Default)]
pub(super) struct Zone {
    pub(super) nodes: Vec<usize>,
    /// Each is one-way: its start, and its end.
    pub(super) lanes: Vec<[usize; 2]>,
}

impl Zone {
    /// Adds each node at which one of its lanes leads on to another, since a vehicle that waits there is still within.
    /// A node at which its lanes only part, only meet or only turn back stays outside.
    pub(super) fn with_nodes_between(mut self) -> Zone {
        self.lanes.retain(|[from, to]| from != to);
        self.lanes.sort_unstable();
        self.lanes.dedup();
        let mut sources = FxHashMap::<usize, Vec<usize>>::default();
        for &[from, to] in &self.lanes {
            sources.entry(to).or_default().push(from);
        }
        for &[from, to] in &self.lanes {
            if sources.get(&from).is_some_and(|sources| sources.iter().any(|&source| source != to)) {
                self.nodes.push(from);
            }
        }
        self.nodes.sort_unstable();
        self.nodes.dedup();
        self
    }

    pub(super) fn add(&mut self, other: &Zone) {
        self.nodes.extend(&other.nodes);
        self.lanes.extend(&other.lanes);
    }

    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.lanes.len()
    }
}
