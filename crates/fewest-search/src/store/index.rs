//! A hash table of numbers, in four bytes each. The keys are kept elsewhere.
//!
//! A slot holds one more than a number in its low bits, and part of the key's hash in the others. Eight slots make a
//! bucket, which is half a cache line and is searched without a branch. A full bucket overflows into the next.

use std::ops::Range;

use fewest_base::budget::Stop;
use fewest_base::machine::{prefetch, zeroed};

const BUCKET: usize = 8;
type Bucket = [u32; BUCKET];

/// How a hash and a number become a place and a slot.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    buckets: usize,
    /// The bits of a slot that hold the number.
    number_mask: u32,
}

impl Layout {
    #[inline(always)]
    pub(super) fn home(self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets as u64) >> 32) as usize
    }

    #[inline(always)]
    pub(super) fn slot(self, hash: u64, number: u32) -> u32 {
        hash as u32 & !self.number_mask | (number + 1)
    }

    #[inline(always)]
    pub(super) fn after(self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets { 0 } else { bucket + 1 }
    }

    /// A bit for each slot that is in use and has the hash's part.
    #[inline(always)]
    pub(super) fn matches(self, bucket: &Bucket, hash: u64) -> u32 {
        let part = hash as u32 & !self.number_mask;
        slots_where(bucket, |slot| (slot ^ part).wrapping_sub(1) < self.number_mask)
    }

    /// The number in the first of these slots, or 0 if there is none.
    #[inline(always)]
    pub(super) fn first_number(self, bucket: &Bucket, matches: u32) -> u32 {
        let slot = bucket[matches.trailing_zeros() as usize % BUCKET];
        let all_if_any = u32::from(matches != 0).wrapping_neg();
        (slot & self.number_mask).wrapping_sub(1) & all_if_any
    }
}

#[inline(always)]
fn slots_where(bucket: &Bucket, holds: impl Fn(u32) -> bool) -> u32 {
    let mut bits = 0;
    for (index, &slot) in bucket.iter().enumerate() {
        bits |= u32::from(holds(slot)) << index;
    }
    bits
}

#[inline(always)]
pub(super) fn is_full(bucket: &Bucket) -> bool {
    bucket[BUCKET - 1] != 0
}

/// Puts a slot's value into a bucket that is not full.
#[inline(always)]
pub(super) fn fill(bucket: &mut Bucket, slot: u32) {
    bucket[slots_where(bucket, |slot| slot == 0).trailing_zeros() as usize % BUCKET] = slot;
}

pub(super) struct Index {
    pub(super) layout: Layout,
    slots: Box<[u32]>,
    /// The slots that are in buckets. Those before them align the buckets with cache lines.
    used: Range<usize>,
}

impl Index {
    pub(super) fn bytes_for(slots: usize) -> usize {
        4 * (slots + 2 * BUCKET)
    }

    /// It has at least so many slots, and takes any number below that.
    pub(super) fn new(slots: usize) -> Result<Index, Stop> {
        let buckets = slots.div_ceil(BUCKET).max(1);
        let count = u32::try_from(buckets * BUCKET).map_err(|_| Stop::Memory)?;
        let slots: Box<[u32]> = zeroed((buckets + 1) * BUCKET)?;
        let first = slots.as_ptr().align_offset(size_of::<Bucket>()) % BUCKET;
        let layout = Layout { buckets, number_mask: u32::MAX >> count.leading_zeros() };
        Ok(Index { layout, slots, used: first..first + buckets * BUCKET })
    }

    pub(super) fn slots(&self) -> usize {
        self.used.len()
    }

    /// The numbers that it should hold at most. Beyond that, many buckets overflow.
    pub(super) fn capacity(&self) -> usize {
        self.layout.buckets * (BUCKET - 1)
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill(0);
    }

    #[inline(always)]
    pub(super) fn buckets(&self) -> &[Bucket] {
        self.slots[self.used.clone()].as_chunks().0
    }

    #[inline(always)]
    pub(super) fn buckets_mut(&mut self) -> &mut [Bucket] {
        self.slots[self.used.clone()].as_chunks_mut().0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots, self.used.start + self.layout.home(hash) * BUCKET);
    }

    /// The number that has this hash and `is_wanted`, or else the bucket in which it belongs.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut place = self.layout.home(hash);
        loop {
            let bucket = &self.buckets()[place];
            let mut matches = self.layout.matches(bucket, hash);
            while matches != 0 {
                let number = self.layout.first_number(bucket, matches);
                if is_wanted(number) {
                    return Ok(number);
                }
                matches &= matches - 1;
            }
            if !is_full(bucket) {
                return Err(place);
            }
            place = self.layout.after(place);
        }
    }
}
