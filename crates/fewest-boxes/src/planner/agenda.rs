//! The hauls that an attempt has yet to try.
//!
//! They lie in bins, by the features of the position that they start from, and the bins take turns. So a deadlock that
//! looks good fills only a few bins. That is the idea of feature-space search (Shoham and Schaeffer, 2020).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::floor::Cell;

/// For the positions with which an attempt begins.
pub const NO_PARENT: u32 = u32::MAX;

/// A haul from the position with the number `parent`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    /// Of the position that it leads to. Lower is better.
    pub score: i32,
    pub parent: u32,
    pub from: Cell,
    pub to: Cell,
    pub walker: Cell,
    /// The hauls from the attempt's beginning, this one included.
    pub hauls: u16,
}

pub type Bin = [u32; 2];

#[derive(Default)]
pub struct Agenda {
    heaps: Vec<BinaryHeap<Reverse<Choice>>>,
    numbers: FxHashMap<Bin, usize>,
    /// The heap whose turn it is.
    turn: usize,
    len: usize,
}

impl Agenda {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn add(&mut self, bin: Bin, choices: &[Choice]) {
        let number = *self.numbers.entry(bin).or_insert(self.heaps.len());
        if number == self.heaps.len() {
            self.heaps.push(BinaryHeap::new());
        }
        self.heaps[number].extend(choices.iter().copied().map(Reverse));
        self.len += choices.len();
    }

    /// The best choice in the bin whose turn it is, or in the next that has any.
    pub fn take(&mut self) -> Option<Choice> {
        self.len = self.len.checked_sub(1)?;
        loop {
            match self.heaps[self.turn].pop() {
                Some(Reverse(choice)) => return Some(choice),
                None => self.pass_turn(),
            }
        }
    }

    pub fn pass_turn(&mut self) {
        self.turn = (self.turn + 1) % self.heaps.len().max(1);
    }
}
