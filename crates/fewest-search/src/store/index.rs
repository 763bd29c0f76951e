//! A hash table of numbers, in four bytes each. The keys are kept elsewhere.
//!
//! A slot holds a number in its low bits, and in the others a part of the key's hash that is never 0. Eight slots make a
//! bucket, which is half a cache line and is searched without a branch. A full bucket overflows into the next.

use std::ops::Range;

use fewest_base::budget::Stop;
use fewest_base::machine::{equal_under_mask, prefetch, zeroed};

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
        self.part(hash) | number
    }

    #[inline(always)]
    fn part(self, hash: u64) -> u32 {
        (hash as u32 & !self.number_mask).max(self.number_mask + 1)
    }

    #[inline(always)]
    pub(super) fn after(self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets { 0 } else { bucket + 1 }
    }

    /// A bit for each slot that is in use and has the hash's part.
    #[inline(always)]
    pub(super) fn matches(self, bucket: &Bucket, hash: u64) -> u32 {
        equal_under_mask(bucket, !self.number_mask, self.part(hash))
    }

    /// The number in the first of these slots, of which there should be one.
    #[inline(always)]
    pub(super) fn first_number(self, bucket: &Bucket, matches: u32) -> u32 {
        bucket[(matches | 1 << (BUCKET - 1)).trailing_zeros() as usize % BUCKET] & self.number_mask
    }
}

#[inline(always)]
pub(super) fn is_full(bucket: &Bucket) -> bool {
    bucket[BUCKET - 1] != 0
}

/// Puts a slot's value into a bucket that is not full.
#[inline(always)]
pub(super) fn fill(bucket: &mut Bucket, slot: u32) {
    bucket[equal_under_mask(bucket, u32::MAX, 0).trailing_zeros() as usize % BUCKET] = slot;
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
        // A slot keeps a bit for the hash.
        let count = i32::try_from(buckets * BUCKET).map_err(|_| Stop::Memory)?;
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
