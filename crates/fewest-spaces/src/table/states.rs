//! A set of packed states, numbered in the order in which they came.

use std::hash::BuildHasher;

use fewest_base::budget::{Budget, Reservation, Stop};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::space::Space;

/// Many small tables, so that growing one never stalls the search.
const SHARDS: usize = 64;
/// Keys of up to this many bits index an array, and so do those of a single piece, which leave few gaps in it.
const DIRECT_BITS: u32 = 20;

enum Index {
    /// By key: one more than its number, or 0.
    Direct(Vec<u32>),
    Hashed(Vec<HashTable<u32>>),
}

pub(super) struct States {
    words: usize,
    keys: Vec<u64>,
    index: Index,
    _memory: Reservation,
}

impl States {
    pub(super) fn new(space: &Space, budget: &Budget) -> Result<States, Stop> {
        let is_dense = space.words == 1 && (space.last_bits <= DIRECT_BITS || space.group_of.len() == 1);
        let len = is_dense.then(|| 1usize << space.last_bits).filter(|&len| len <= budget.memory_left() / 16);
        let index =
            len.map_or_else(|| Index::Hashed(vec![HashTable::new(); SHARDS]), |len| Index::Direct(vec![0; len]));
        Ok(States { words: space.words, keys: Vec::new(), index, _memory: budget.reserve(4 * len.unwrap_or(0))? })
    }

    /// A hash table's 5-byte slots are at worst 7/16 full.
    pub(super) fn bytes_each(&self) -> usize {
        8 * self.words + if matches!(self.index, Index::Hashed(_)) { 12 } else { 0 }
    }

    #[inline]
    pub(super) fn key(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    #[inline]
    pub(super) fn find(&self, key: &[u64]) -> Option<usize> {
        match &self.index {
            Index::Direct(numbers) => (numbers[key[0] as usize] as usize).checked_sub(1),
            Index::Hashed(shards) => {
                let (hash, is_same) = (hash(key), |number: &u32| self.key(*number as usize).iter().eq(key));
                shards[shard(hash)].find(hash, is_same).map(|&number| number as usize)
            }
        }
    }

    /// The key must be new, and `number` the next.
    #[inline]
    pub(super) fn push(&mut self, key: &[u64], number: u32) {
        let States { words, keys, index, .. } = self;
        keys.extend(key.iter().copied());
        match index {
            Index::Direct(numbers) => numbers[key[0] as usize] = number + 1,
            Index::Hashed(shards) => {
                let rehash = |number: &u32| hash(&keys[*number as usize * *words..][..*words]);
                shards[shard(hash(key))].insert_unique(hash(key), number, rehash);
            }
        }
    }
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash, word| FxBuildHasher.hash_one(FxBuildHasher.hash_one(hash ^ word)))
}

#[inline]
fn shard(hash: u64) -> usize {
    (hash >> 32) as usize % SHARDS
}
