//! A monotone priority queue: Dial's buckets for small costs, and a binary heap for the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONE: u32 = u32::MAX;
/// Walking past more empty buckets than this would take longer than the heap does.
const MOST_BUCKETS: u64 = 1 << 16;

/// Entries are numbered from 0 as they come, and the caller keeps what they stand for. Among equals the last goes first.
#[derive(Default)]
pub struct Queue {
    /// Costs below this have a bucket.
    direct: u64,
    lowest: usize,
    /// The last entry of each cost, and for each entry the one before it.
    buckets: Vec<u32>,
    below: Vec<u32>,
    heap: BinaryHeap<(Reverse<u64>, u32)>,
}

impl Queue {
    /// About what an entry takes.
    pub const BYTES: usize = 20;

    /// Empties it. Costs that rise `by_ones` use the buckets.
    pub fn reset(&mut self, by_ones: bool) {
        self.direct = if by_ones { MOST_BUCKETS } else { 0 };
        self.lowest = 0;
        self.buckets.clear();
        self.below.clear();
        self.heap.clear();
    }

    /// Adds the next entry, whose cost, if they rise by ones, is not below that of the last one taken.
    #[inline(always)]
    pub fn push(&mut self, cost: u64) {
        let entry = self.below.len() as u32;
        let below = match usize::try_from(cost).ok().and_then(|cost| self.buckets.get_mut(cost)) {
            Some(top) => std::mem::replace(top, entry),
            None => {
                self.push_beyond_the_buckets(cost, entry);
                NONE
            }
        };
        self.below.push(below);
    }

    #[inline(never)]
    fn push_beyond_the_buckets(&mut self, cost: u64, entry: u32) {
        if cost < self.direct {
            self.buckets.resize(cost as usize, NONE);
            self.buckets.push(entry);
        } else {
            self.heap.push((Reverse(cost), entry));
        }
    }

    /// The cost and the number of a cheapest entry.
    #[inline]
    pub fn pop(&mut self) -> Option<(u64, usize)> {
        while let Some(top) = self.buckets.get_mut(self.lowest) {
            if *top != NONE {
                let entry = *top as usize;
                *top = self.below[entry];
                return Some((self.lowest as u64, entry));
            }
            self.lowest += 1;
        }
        self.heap.pop().map(|(Reverse(cost), entry)| (cost, entry as usize))
    }
}
