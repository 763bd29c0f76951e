//! A coarse view of a reservation table: time cut into slots, and a row of bits for each cell that says when it is held.
//!
//! A slot is busy if any visit touches it. So whatever fits into free slots fits into the reservation table itself.

use std::ops::Range;

/// A row is a multiple of this many words, so that loops over it unroll.
pub(super) const BLOCK: usize = 4;

/// A longer row takes longer than a search of the visits themselves.
pub(super) const MOST_WORDS: usize = 256;

/// All time is 2^32 and a word has 2^6 slots, so a slot lasts 2^26 over the words of a row.
const SLOT_SHIFT: u32 = 26;

/// Bits in order of time, from the lowest of the first word.
pub(super) type Row = [u64];

#[derive(Default)]
pub(crate) struct Slots {
    /// The length of a row. It is 0 where no such view is kept.
    words: usize,
    busy: Vec<u64>,
}

impl Slots {
    /// Frees every slot, and gives each cell this many words of them.
    pub(super) fn reset(&mut self, cells: usize, words: usize) {
        self.words = words;
        self.busy.clear();
        self.busy.shrink_to(2 * cells * words);
        self.busy.resize(cells * words, 0);
    }

    #[inline]
    pub(super) fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub(super) fn busy(&self, cell: u32) -> &Row {
        &self.busy[cell as usize * self.words..][..self.words]
    }

    #[inline]
    pub(super) fn of(&self, time: u32) -> usize {
        ((u64::from(time) * self.words as u64) >> SLOT_SHIFT) as usize
    }

    /// The slots that a visit touches.
    #[inline]
    pub(super) fn touched(&self, enter: u32, leave: u32) -> Range<usize> {
        self.of(enter)..self.of(leave) + 1
    }

    /// The time of a route's move, by its number from 1 and its slot. Moves that share a slot keep their order.
    pub(super) fn time(&self, slot: usize, number: usize, moves: usize) -> u32 {
        let words = self.words as u64;
        let begins = ((slot as u64) << SLOT_SHIFT) / words + 1;
        // A little less than a slot lasts, so that rounding never reaches the next.
        let room = (1 << SLOT_SHIFT) / words - 4;
        (begins + room * number as u64 / (moves as u64 + 1)) as u32
    }

    #[inline]
    pub(super) fn set(&mut self, cell: u32, slots: Range<usize>, is_busy: bool) {
        let row = &mut self.busy[cell as usize * self.words..][..self.words];
        for (word, mask) in span(slots) {
            row[word] = if is_busy { row[word] | mask } else { row[word] & !mask };
        }
    }
}

/// The words that hold these slots, each with a mask of those slots.
#[inline]
pub(super) fn span(Range { start: first, end }: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (first / 64..end.div_ceil(64)).map(move |word| {
        let below = first.saturating_sub(word * 64);
        let above = (word * 64 + 64).saturating_sub(end);
        (word, (u64::MAX << below) & (u64::MAX >> above))
    })
}

#[inline]
pub(super) fn is_set(row: &Row, slot: usize) -> bool {
    row[slot / 64] >> (slot % 64) & 1 == 1
}

/// The last slot from `first` to `last` that is set in the row whose words `word_at` gives.
#[inline]
pub(super) fn last_set(first: usize, last: usize, word_at: impl Fn(usize) -> u64) -> Option<usize> {
    let mut word = last / 64;
    let mut mask = u64::MAX >> (63 - last % 64);
    loop {
        if let Some(bit) = (word_at(word) & mask).checked_ilog2() {
            return Some(word * 64 + bit as usize).filter(|&slot| slot >= first);
        } else if word == first / 64 {
            return None;
        }
        word -= 1;
        mask = u64::MAX;
    }
}
