//! The open list of A*: states by their cost plus estimate, and among equals those that have come furthest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// About the bytes of a bucket in the map and the heap.
const BUCKET_BYTES: usize = 96;

/// The greatest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Priority {
    total: Reverse<u64>,
    cost: u64,
}

/// The states that are next.
pub(crate) struct Front {
    pub(crate) total: u64,
    pub(crate) cost: u64,
    pub(crate) len: usize,
}

#[derive(Default)]
pub(crate) struct Queue {
    /// None is empty.
    buckets: FxHashMap<Priority, SmallVec<[u32; 4]>>,
    priorities: BinaryHeap<Priority>,
    len: usize,
}

impl Queue {
    #[inline]
    pub(crate) fn push(&mut self, total: u64, cost: u64, number: u32) {
        let priority = Priority { total: Reverse(total), cost };
        match self.buckets.entry(priority) {
            Entry::Occupied(bucket) => bucket.into_mut().push(number),
            Entry::Vacant(bucket) => {
                bucket.insert(SmallVec::new()).push(number);
                self.priorities.push(priority);
            }
        }
        self.len += 1;
    }

    pub(crate) fn front(&self) -> Option<Front> {
        let priority = self.priorities.peek()?;
        Some(Front { total: priority.total.0, cost: priority.cost, len: self.buckets[priority].len() })
    }

    /// Moves up to `most` states of the [front](Queue::front) to the end of `taken`, the latest ones.
    pub(crate) fn take(&mut self, most: usize, taken: &mut Vec<u32>) {
        let Some(priority) = self.priorities.peek() else { return };
        let bucket = self.buckets.get_mut(priority).expect("a priority has its bucket");
        let left = bucket.len().saturating_sub(most);
        self.len -= bucket.len() - left;
        taken.extend(bucket.drain(left..));
        if left == 0 {
            self.buckets.remove(priority);
            self.priorities.pop();
        } else if bucket.capacity() > (3 * left).max(4096) {
            bucket.shrink_to_fit();
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        6 * self.len + BUCKET_BYTES * self.buckets.len()
    }
}
