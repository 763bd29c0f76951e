//! The set of states that a search has seen, numbered in the order in which they came.
//!
//! A state takes the bytes of its key, and 5 to 7 more in the index. Keys are looked up in batches, in three passes, so
//! that the processor fetches the buckets of a whole batch at once, and then its keys.

mod index;
mod records;

use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{in_parallel, prefetch};

use crate::search::Key;
use index::Index;
pub(crate) use records::Records;

/// The number of a key that is not in the store.
pub const ABSENT: u32 = u32::MAX;
/// The keys whose memory is fetched together.
pub(crate) const BATCH: usize = 128;
/// A smaller index is rebuilt by one thread.
const SHARED_REBUILD: usize = 1 << 17;

/// Runs the body with `words` as a constant, for the common sizes of a key.
macro_rules! with_words {
    ($count:expr, |$words:ident| $body:expr) => {
        match $count {
            1 => crate::store::with_words!(@ 1, $words, $body),
            2 => crate::store::with_words!(@ 2, $words, $body),
            3 => crate::store::with_words!(@ 3, $words, $body),
            $words => $body,
        }
    };
    (@ $count:literal, $words:ident, $body:expr) => {{
        let $words: usize = $count;
        $body
    }};
}
pub(crate) use with_words;

#[inline(always)]
pub(crate) fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    words.into_iter().fold(0x243f_6a88_85a3_08d3, mix).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Keys of one length, numbered from 0 in the order in which they came. It serves searches that this crate lacks.
pub struct Store {
    words: usize,
    keys: Records,
    index: Index,
    /// The first state in the index, which counts from there.
    first_indexed: u32,
    /// No state before this one needs to be found again.
    first_needed: u32,
    index_memory: Reservation,
}

impl Store {
    /// An empty store for keys of so many words.
    pub fn new(words: usize, budget: &Budget) -> Result<Store, Stop> {
        Ok(Store {
            words,
            keys: Records::new(words, budget)?,
            index: Index::new(0)?,
            first_indexed: 0,
            first_needed: 0,
            index_memory: budget.reserve(0)?,
        })
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.keys.len() as u32
    }

    #[inline]
    pub(crate) fn words(&self) -> usize {
        self.words
    }

    pub(crate) fn bytes(&self) -> usize {
        self.keys.bytes() + Index::bytes_for(self.index.slots())
    }

    pub(crate) fn key(&self, number: u32) -> Key {
        self.keys.get(number as usize, self.words).collect()
    }

    /// Writes the key that has this number.
    #[inline(always)]
    pub fn read(&self, number: u32, key: &mut [u64]) {
        with_words!(key.len(), |words| {
            key.iter_mut().zip(self.keys.get(number as usize, words)).for_each(|(word, stored)| *word = stored)
        })
    }

    /// Starts to load that key into the cache.
    #[inline(always)]
    pub fn prefetch(&self, number: u32) {
        self.keys.prefetch(number as usize);
    }

    /// Lets the index drop the states before this one when it is next rebuilt. Their keys stay.
    pub(crate) fn forget_before(&mut self, number: u32) {
        self.first_needed = number;
    }

    #[inline(always)]
    fn probe(&self, hash: u64, key: &[u64]) -> Result<u32, usize> {
        let is_same = |offset: u32| self.keys.equals((self.first_indexed + offset) as usize, key);
        self.index.find(hash, is_same).map(|offset| self.first_indexed + offset)
    }

    /// The key's number, if it has one.
    pub fn find(&self, key: &[u64]) -> Option<u32> {
        self.probe(hash(key.iter().copied()), key).ok()
    }

    /// Sets `numbers` to the number of each of these keys, or to [`ABSENT`].
    pub fn find_all(&self, keys: &[u64], numbers: &mut Vec<u32>) {
        numbers.clear();
        numbers.resize(keys.len() / self.words, ABSENT);
        if self.len() == self.first_indexed {
            return;
        }
        for (keys, numbers) in keys.chunks(BATCH * self.words).zip(numbers.chunks_mut(BATCH)) {
            with_words!(self.words, |words| self.find_batch(keys, words, numbers));
        }
    }

    #[inline(always)]
    fn find_batch(&self, keys: &[u64], words: usize, numbers: &mut [u32]) {
        let layout = self.index.layout;
        let buckets = self.index.buckets();
        let mut hashes = [0; BATCH];
        let mut is_open = [false; BATCH];
        for (key, slot) in keys.chunks_exact(words).zip(&mut hashes) {
            *slot = hash(key.iter().copied());
            prefetch(buckets, layout.home(*slot));
        }
        for ((number, &hash), is_open) in numbers.iter_mut().zip(&hashes).zip(&mut is_open) {
            let bucket = &buckets[layout.home(hash)];
            let matches = layout.matches(bucket, hash);
            // Without a match it reads a key that is in the cache anyway, so that no branch is needed.
            *number = self.first_indexed
                + std::hint::select_unpredictable(matches == 0, 0, layout.first_number(bucket, matches));
            self.keys.prefetch(*number as usize);
            *is_open = index::is_full(bucket) | (matches & matches.wrapping_sub(1) != 0);
        }
        // The keys that the first match does not settle are few. They are listed without a branch, and probed after.
        let mut unsettled = [0u8; BATCH];
        let mut count = 0;
        for (place, (key, number)) in keys.chunks_exact(words).zip(numbers.iter_mut()).enumerate() {
            let is_found = self.keys.equals(*number as usize, key);
            *number |= u32::from(!is_found).wrapping_neg();
            unsettled[count % BATCH] = place as u8;
            count += usize::from(!is_found & is_open[place % BATCH]);
        }
        for &place in &unsettled[..count] {
            prefetch(buckets, layout.home(hashes[usize::from(place)]) + 1);
        }
        for place in unsettled[..count].iter().map(|&place| usize::from(place)) {
            numbers[place] = self.probe(hashes[place], &keys[place * words..][..words]).unwrap_or(ABSENT);
        }
    }

    /// The key's number, and whether it is new.
    pub fn insert(&mut self, key: &[u64], budget: &Budget) -> Result<(u32, bool), Stop> {
        let before = self.len();
        self.make_room(key, 1, budget)?;
        let number = self.insert_hashed(hash(key.iter().copied()), key);
        Ok((number, number == before))
    }

    /// Adds the keys that are new, and sets `numbers` to the number of each key.
    ///
    /// After an error but [`Stop::Memory`], some earlier keys may no longer be found.
    pub fn insert_all(
        &mut self,
        keys: &[u64],
        numbers: &mut Vec<u32>,
        threads: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.make_room(keys, threads, budget)?;
        numbers.clear();
        numbers.resize(keys.len() / self.words, ABSENT);
        with_words!(self.words, |words| self.insert_each(keys, words, numbers));
        Ok(())
    }

    #[inline(always)]
    fn insert_each(&mut self, keys: &[u64], words: usize, numbers: &mut [u32]) {
        const AHEAD: usize = 16;
        let mut coming = keys.chunks_exact(words).map(|key| hash(key.iter().copied()));
        let mut hashes: [u64; AHEAD] = std::array::from_fn(|_| coming.next().unwrap_or(0));
        hashes.iter().for_each(|&hash| self.index.prefetch(hash));
        for (place, (key, number)) in keys.chunks_exact(words).zip(numbers).enumerate() {
            let later = coming.next().unwrap_or(0);
            self.index.prefetch(later);
            let hash = std::mem::replace(&mut hashes[place % AHEAD], later);
            *number = self.insert_hashed(hash, key);
        }
    }

    #[inline(always)]
    fn insert_hashed(&mut self, hash: u64, key: &[u64]) -> u32 {
        let bucket = match self.probe(hash, key) {
            Ok(number) => return number,
            Err(bucket) => bucket,
        };
        let number = self.len();
        let slot = self.index.layout.slot(hash, number - self.first_indexed);
        index::fill(&mut self.index.buckets_mut()[bucket], slot);
        self.keys.push(key);
        number
    }

    fn make_room(&mut self, keys: &[u64], threads: usize, budget: &Budget) -> Result<(), Stop> {
        let more = keys.len() / self.words;
        if self.keys.len() + more >= ABSENT as usize {
            return Err(Stop::Memory);
        }
        let last_bits = keys.chunks_exact(self.words).fold(0, |bits, key| bits | key[key.len() - 1]);
        self.keys.make_room(more, last_bits)?;
        if (self.len() - self.first_indexed) as usize + more > self.index.capacity() {
            self.rebuild(more, threads, budget)?;
        }
        Ok(())
    }

    /// Makes a new index from the keys. The old one goes first, so that growth never doubles the memory in use.
    #[cold]
    fn rebuild(&mut self, more: usize, threads: usize, budget: &Budget) -> Result<(), Stop> {
        let numbers = self.first_needed..self.len();
        let needed = numbers.len() + more;
        let roomy = match needed {
            ..0x1_0000 => (5 * needed).max(256),
            // The index is then a small part of the memory.
            _ if self.first_needed as usize > needed => 3 * needed,
            _ => needed + 3 * needed / 4,
        };
        if (roomy..2 * roomy).contains(&self.index.slots()) {
            self.index.clear();
        } else {
            let fits = self.index_memory.resize(Index::bytes_for(roomy)).is_ok();
            let slots = if fits { roomy } else { needed + needed / 4 };
            self.index_memory.resize(Index::bytes_for(slots))?;
            self.index = Index::new(0)?;
            self.index = Index::new(slots)?;
        }
        self.first_indexed = self.first_needed;

        let threads = if numbers.len() < SHARED_REBUILD { 1 } else { threads };
        let layout = self.index.layout;
        let share = self.index.buckets().len().div_ceil(threads);
        let parts = self.index.buckets_mut().chunks_mut(share).zip((0..).step_by(share));
        let spilt = in_parallel(parts, |(buckets, first_bucket)| {
            let part = Part { layout, buckets, first_bucket };
            with_words!(self.words, |words| part.fill(&self.keys, words, numbers.clone(), budget))
        });
        for spilt in spilt {
            for (hash, slot) in spilt? {
                let bucket = self.index.find(hash, |_| false).expect_err("nothing is wanted");
                index::fill(&mut self.index.buckets_mut()[bucket], slot);
            }
        }
        Ok(())
    }
}

/// The buckets that one thread fills in a rebuild.
struct Part<'a> {
    layout: index::Layout,
    buckets: &'a mut [[u32; 8]],
    first_bucket: usize,
}

impl Part<'_> {
    /// Files the keys whose home is here. Returns the hashes and slots of those that overflow its last bucket.
    #[inline(always)]
    fn fill(self, keys: &Records, words: usize, numbers: Range<u32>, budget: &Budget) -> Result<Vec<(u64, u32)>, Stop> {
        let Part { layout, buckets, first_bucket } = self;
        let mut spilt = Vec::new();
        let mut batch = [(0, 0); BATCH];
        let mut ticker = budget.ticker();
        for first in numbers.clone().step_by(BATCH) {
            ticker.spend(BATCH / 16)?;
            let mut len = 0;
            for number in first..numbers.end.min(first.saturating_add(BATCH as u32)) {
                let hash = hash(keys.get(number as usize, words));
                batch[len % BATCH] = (hash, layout.slot(hash, number - numbers.start));
                len += usize::from(layout.home(hash).wrapping_sub(first_bucket) < buckets.len());
            }
            for &(hash, _) in &batch[..len] {
                prefetch(buckets, layout.home(hash) - first_bucket);
            }
            for &(hash, slot) in &batch[..len] {
                match buckets[layout.home(hash) - first_bucket..].iter_mut().find(|bucket| !index::is_full(bucket)) {
                    Some(bucket) => index::fill(bucket, slot),
                    None => spilt.push((hash, slot)),
                }
            }
        }
        Ok(spilt)
    }
}
