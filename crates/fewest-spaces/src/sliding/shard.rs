//! One thread's share of a breadth-first search: its positions by layer, and a hash table of the recent ones.
//!
//! Where moves can be taken back, a new position can only repeat one of the last two layers (Korf's frontier search).
//! The table then forgets older ones whenever it is full, and so mostly stays in the cache.

use bytemuck::Zeroable;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{prefetch, zeroed};

use super::space::Key;

/// How far ahead slots are fetched.
const AHEAD: usize = 12;

#[inline(always)]
pub(super) fn hash<const W: usize>(key: &Key<W>) -> u64 {
    key.iter().fold(0, |hash, &word| (hash ^ word ^ (hash ^ word) >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

#[inline(always)]
pub(super) fn is_same<const W: usize>(one: &Key<W>, other: &Key<W>) -> bool {
    (0..W).fold(0, |differing, word| differing | one[word] ^ other[word]) == 0
}

/// Which of so many shards a key belongs to. A table looks at the hash's higher bits.
#[inline(always)]
pub(super) fn shard_of<const W: usize>(key: &Key<W>, shards: usize) -> usize {
    ((hash(key) >> 16 & 0xffff) as usize * shards) >> 16
}

pub(super) struct Shard<const W: usize> {
    keys: Vec<Key<W>>,
    /// Where each layer starts in `keys`.
    starts: Vec<usize>,
    table: Box<[Key<W>]>,
    /// The table holds the keys from here on.
    remembered: usize,
    may_forget: bool,
    memory: Reservation,
}

impl<const W: usize> Shard<W> {
    pub(super) fn new(may_forget: bool, budget: &Budget) -> Result<Self, Stop> {
        let (table, memory) = (Box::default(), budget.reserve(0)?);
        Ok(Shard { keys: Vec::new(), starts: vec![0], table, remembered: 0, may_forget, memory })
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn layer(&self, depth: usize) -> &[Key<W>] {
        &self.keys[self.starts[depth]..self.starts.get(depth + 1).copied().unwrap_or(self.keys.len())]
    }

    pub(super) fn begin_layer(&mut self) {
        self.starts.push(self.keys.len());
    }

    /// Sure to be true of the last whole layer.
    #[inline]
    fn contains(&self, key: &Key<W>) -> bool {
        !self.table.is_empty() && self.table[slot_for(&self.table, key)][0] != 0
    }

    /// One of these keys that it [contains](Shard::contains).
    pub(super) fn meets(&self, keys: &[Key<W>]) -> Option<Key<W>> {
        keys.iter().enumerate().find_map(|(index, key)| {
            keys.get(index + AHEAD).inspect(|later| prefetch(&self.table, home(&self.table, later)));
            self.contains(key).then_some(*key)
        })
    }

    /// Adds those keys that are new to the last layer, and returns them. It adds none if memory is short.
    pub(super) fn extend(&mut self, keys: &[Key<W>]) -> Result<&[Key<W>], Stop> {
        let before = self.keys.len();
        if 8 * (before - self.remembered + keys.len()) >= 5 * self.table.len() {
            self.rebuild(keys.len())?;
        }
        // Capacity that is never written takes no memory.
        self.memory.resize((before + keys.len() + self.table.len()) * size_of::<Key<W>>())?;
        self.keys.try_reserve(keys.len()).map_err(|_| Stop::Memory)?;
        self.keys.resize(before + keys.len(), Zeroable::zeroed());
        let mut len = before;
        for (index, key) in keys.iter().enumerate() {
            keys.get(index + AHEAD).inspect(|later| prefetch(&self.table, home(&self.table, later)));
            let slot = slot_for(&self.table, key);
            self.keys[len] = *key;
            len += usize::from(std::mem::replace(&mut self.table[slot], *key)[0] == 0);
        }
        self.keys.truncate(len);
        Ok(&self.keys[before..])
    }

    fn rebuild(&mut self, coming: usize) -> Result<(), Stop> {
        let first = if self.may_forget { self.starts[self.starts.len().saturating_sub(3)] } else { 0 };
        let (live, bytes) = (&self.keys[first..], |slots: usize| (self.keys.len() + slots) * size_of::<Key<W>>());
        // A small table is cheap to keep sparse. Under a tight limit a fuller one will do.
        let needed = live.len() + coming;
        let roomy = (if needed < 1 << 16 { 6 } else { 3 } * needed).max(1024);
        let slots = if self.memory.resize(bytes(roomy)).is_ok() { roomy } else { 2 * needed + 8 };
        self.memory.resize(bytes(slots))?;
        if slots as u64 > u64::from(u32::MAX) {
            return Err(Stop::Memory);
        } else if (slots..2 * slots).contains(&self.table.len()) {
            self.table.fill(Zeroable::zeroed());
        } else {
            self.table = Box::default();
            self.table = zeroed(slots)?;
        }
        for (index, key) in live.iter().enumerate() {
            live.get(index + AHEAD).inspect(|later| prefetch(&self.table, home(&self.table, later)));
            self.table[slot_for(&self.table, key)] = *key;
        }
        self.remembered = first;
        Ok(())
    }
}

#[inline(always)]
fn home<const W: usize>(table: &[Key<W>], key: &Key<W>) -> usize {
    (((hash(key) >> 32) * table.len() as u64) >> 32) as usize
}

/// The slot that holds the key, or else the empty one where it belongs.
#[inline(always)]
fn slot_for<const W: usize>(table: &[Key<W>], key: &Key<W>) -> usize {
    let mut slot = home(table, key);
    while (table[slot][0] != 0) & !is_same(&table[slot], key) {
        slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
    }
    slot
}
