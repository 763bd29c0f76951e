//! A list of records of a few words each, without the high bytes that are 0 in all of them.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{prefetch, reserve};

/// The last record is followed by so many bytes, so that its last word can be read and written whole.
const PADDING: usize = 8;

pub(crate) struct Records {
    words: usize,
    /// The bytes of a record.
    stride: usize,
    /// The bits of a last word that are stored.
    mask: u64,
    len: usize,
    bytes: Vec<u8>,
    memory: Reservation,
}

impl Records {
    pub(crate) fn new(words: usize, budget: &Budget) -> Result<Records, Stop> {
        let stride = 8 * (words - 1) + 1;
        Ok(Records { words, stride, mask: 0xff, len: 0, bytes: vec![0; stride + PADDING], memory: budget.reserve(0)? })
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Makes room for `more` records, and for last words that have any of these `bits`.
    pub(crate) fn make_room(&mut self, more: usize, bits: u64) -> Result<(), Stop> {
        let last_bytes = (bits | self.mask).ilog2() as usize / 8 + 1;
        let stride = 8 * (self.words - 1) + last_bytes;
        let needed = (self.len + more) * stride + PADDING;
        if needed > self.bytes.len() {
            let size = needed + (needed / 8).min(1 << 16);
            self.memory.resize(size)?;
            reserve(&mut self.bytes, size)?;
            self.bytes.resize(size, 0);
        }
        if stride > self.stride {
            for number in (0..self.len).rev() {
                self.bytes.copy_within(number * self.stride..(number + 1) * self.stride, number * stride);
                self.bytes[number * stride + self.stride..(number + 1) * stride].fill(0);
            }
            self.stride = stride;
            self.mask = u64::MAX >> (64 - 8 * last_bytes);
        }
        Ok(())
    }

    /// The record must have room.
    #[inline(always)]
    pub(crate) fn push(&mut self, record: &[u64]) {
        let slot = &mut self.bytes[self.len * self.stride..][..8 * record.len()];
        for (bytes, word) in slot.as_chunks_mut().0.iter_mut().zip(record) {
            *bytes = word.to_le_bytes();
        }
        self.len += 1;
    }

    /// The words of a record, which has so many.
    #[inline(always)]
    pub(crate) fn get(&self, number: usize, words: usize) -> impl Iterator<Item = u64> {
        let slot = self.bytes[number * self.stride..][..8 * words].as_chunks().0;
        let mask = move |index: usize| if index + 1 == words { self.mask } else { u64::MAX };
        slot.iter().enumerate().map(move |(index, bytes)| u64::from_le_bytes(*bytes) & mask(index))
    }

    #[inline(always)]
    pub(crate) fn equals(&self, number: usize, record: &[u64]) -> bool {
        self.get(number, record.len()).zip(record).fold(0, |differing, (stored, word)| differing | stored ^ word) == 0
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, number: usize) {
        prefetch(&self.bytes, number * self.stride);
    }

    /// A record of one word.
    #[inline(always)]
    pub(crate) fn value(&self, number: usize) -> u64 {
        self.get(number, 1).sum()
    }

    /// Replaces a record of one word, or adds the next. The value must have room.
    #[inline(always)]
    pub(crate) fn set_value(&mut self, number: usize, value: u64) {
        let slot: &mut [u8; 8] = self.bytes[number * self.stride..].first_chunk_mut().expect("padding follows");
        *slot = (u64::from_le_bytes(*slot) & !self.mask | value).to_le_bytes();
        self.len = self.len.max(number + 1);
    }
}
