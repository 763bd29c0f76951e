//! Small numbers side by side in the words of a key, where their ranges are known only at run time.

use crate::search::Key;

/// The bits of a key that hold one number. They lie within one word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    word: u32,
    shift: u32,
    mask: u32,
}

impl Field {
    /// The number that it holds.
    #[inline(always)]
    pub fn get(self, key: &[u64]) -> u32 {
        (key[self.word(key)] >> self.shift) as u32 & self.mask
    }

    /// Replaces the number.
    #[inline(always)]
    pub fn set(self, key: &mut [u64], number: u32) {
        self.flip(key, self.get(key) ^ number);
    }

    /// Flips these bits of the number. That writes a number into a blank field, or takes it out again.
    #[inline(always)]
    pub fn flip(self, key: &mut [u64], bits: u32) {
        key[self.word(key)] ^= u64::from(bits) << self.shift;
    }

    /// A key that is known to have one word can then stay in a register.
    #[inline(always)]
    fn word(self, key: &[u64]) -> usize {
        if key.len() == 1 { 0 } else { self.word as usize }
    }
}

/// Lays out fields, one after another.
///
/// ```
/// let mut packing = fewest_search::Packing::default();
/// let [cell, keys] = [packing.field(999), packing.field(15)];
/// let mut key = packing.blank();
/// cell.set(&mut key, 512);
/// keys.set(&mut key, 9);
/// assert_eq!((packing.words(), cell.get(&key), keys.get(&key)), (1, 512, 9));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Packing {
    whole_words: u32,
    /// In the word after those.
    bits: u32,
}

impl Packing {
    /// A new field for the numbers from 0 to `largest`.
    pub fn field(&mut self, largest: u32) -> Field {
        let Some(highest_bit) = largest.checked_ilog2() else { return Field::default() };
        let bits = highest_bit + 1;
        if self.bits + bits > u64::BITS {
            self.whole_words += 1;
            self.bits = 0;
        }
        let field = Field { word: self.whole_words, shift: self.bits, mask: u32::MAX >> (u32::BITS - bits) };
        self.bits += bits;
        field
    }

    /// The words that the fields so far take.
    pub fn words(&self) -> usize {
        self.whole_words as usize + 1
    }

    /// A key in which every field holds 0.
    pub fn blank(&self) -> Key {
        Key::from_elem(0, self.words())
    }
}
