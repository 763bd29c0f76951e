//! What a solver keeps from one puzzle to the next: tables, and how hard each goal has proved.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Work;

use super::{Databases, Table};

const MOST_GOALS: usize = 256;
const MOST_BYTES: usize = 1 << 30;

/// What puzzles that differ only in their start pass on to each other.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// The work of searching.
    pub(super) effort: Work,
    /// How many times its forecast a build has been seen to need, if one ran out of time.
    pub(super) slowness: f64,
    /// The strongest so far.
    pub(super) databases: Arc<Databases>,
}

struct Entry {
    signature: Vec<u32>,
    record: Record,
}

/// The most recently used entry is last.
#[derive(Default)]
pub struct DatabaseCache(Mutex<Vec<Entry>>);

impl fmt::Debug for DatabaseCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("bytes", &bytes(&self.entries())).finish()
    }
}

fn bytes(entries: &[Entry]) -> usize {
    let mut tables: Vec<_> = entries.iter().flat_map(|entry| entry.record.databases.tables()).collect();
    tables.sort_unstable_by_key(|table| Arc::as_ptr(table));
    tables.dedup_by_key(|table| Arc::as_ptr(table));
    tables.iter().map(|table| table.bytes()).sum()
}

impl DatabaseCache {
    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts the kept tables against a call's memory, after dropping the oldest until they leave a quarter free.
    pub fn hold(&self, budget: &Budget) -> Result<Reservation, Stop> {
        let mut entries = self.entries();
        while bytes(&entries) > MOST_BYTES.min(budget.memory_left() / 4 * 3) {
            entries.remove(0);
        }
        budget.reserve(bytes(&entries))
    }

    pub(super) fn recall(&self, signature: &[u32]) -> Record {
        let entries = self.entries();
        let entry = entries.iter().rfind(|entry| entry.signature == signature);
        entry.map(|entry| entry.record.clone()).unwrap_or_default()
    }

    pub(super) fn keep(&self, signature: Vec<u32>, record: Record) {
        let mut entries = self.entries();
        entries.retain(|entry| entry.signature != signature);
        if entries.len() == MOST_GOALS {
            entries.remove(0);
        }
        entries.push(Entry { signature, record });
    }

    pub(super) fn find(&self, key: &[u32]) -> Option<Arc<Table>> {
        self.entries().iter().flat_map(|entry| entry.record.databases.tables()).find(|table| table.key == key).cloned()
    }
}
