//! The successors that one thread has lately listed.
//!
//! Parents that stand near each other in a layer share many successors. A small table that stays in the cache drops
//! those repeats, so that neither the store nor the one thread that files has to.

use crate::store::{hash, with_words};

const SLOTS: usize = 1 << 11;
/// With longer keys, the table would not stay in the cache.
const MOST_WORDS: usize = 3;

/// A key for each slot, which a later one replaces.
pub(crate) struct Recent {
    words: usize,
    slots: Vec<u64>,
}

impl Recent {
    /// `known` must be the key of a state that the search has. `None` if keys are too long.
    pub(crate) fn new(known: &[u64]) -> Option<Recent> {
        (known.len() <= MOST_WORDS).then(|| Recent { words: known.len(), slots: known.repeat(SLOTS) })
    }

    /// Sets `fresh` to those of `keys` that were not listed lately, and `places` to their indices.
    pub(crate) fn sift(&mut self, keys: &[u64], fresh: &mut Vec<u64>, places: &mut Vec<u32>) {
        fresh.resize(keys.len(), 0);
        places.resize(keys.len() / self.words, 0);
        let mut len = 0;
        with_words!(self.words, |words| {
            let slots = &mut self.slots[..SLOTS * words];
            // Which are repeats is hard to predict, so each is written down, and then counted or not.
            for (place, key) in (0..).zip(keys.chunks_exact(words)) {
                let home = (hash(key.iter().copied()) >> (u64::BITS - SLOTS.ilog2())) as usize;
                let slot = &mut slots[home * words..][..words];
                let differing = slot.iter().zip(key).fold(0, |bits, (old, new)| bits | old ^ new);
                slot.copy_from_slice(key);
                fresh[len * words..][..words].copy_from_slice(key);
                places[len] = place;
                len += usize::from(differing != 0);
            }
        });
        fresh.truncate(len * self.words);
        places.truncate(len);
    }
}
