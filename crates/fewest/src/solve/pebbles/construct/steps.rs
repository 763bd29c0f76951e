//! A list of moves between vertices that counts against the memory limit.

use std::ops::{Deref, DerefMut};

use crate::budget::{Budget, Reservation, Stop, Ticker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hop {
    pub(crate) from: u32,
    pub(crate) to: u32,
}

pub(crate) struct Hops<'a> {
    list: Vec<Hop>,
    memory: Reservation,
    ticker: Ticker<'a>,
}

impl<'a> Hops<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Result<Hops<'a>, Stop> {
        Ok(Hops { list: Vec::new(), memory: budget.reserve(0)?, ticker: budget.ticker() })
    }

    #[inline]
    pub(crate) fn push(&mut self, hop: Hop) -> Result<(), Stop> {
        self.ticker.tick()?;
        if self.list.len() == self.list.capacity() {
            self.grow()?;
        }
        self.list.push(hop);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let more = 32 + self.list.len() / 2;
        // Moves are numbered with 32 bits.
        u32::try_from(self.list.len() + more + 2).map_err(|_| Stop::Memory)?;
        self.memory.resize((self.list.len() + more) * size_of::<Hop>())?;
        self.list.reserve_exact(more);
        Ok(())
    }

    pub(crate) fn extend(&mut self, hops: impl IntoIterator<Item = Hop>) -> Result<(), Stop> {
        hops.into_iter().try_for_each(|hop| self.push(hop))
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    /// Keeps the moves for which `is_kept` has true.
    pub(crate) fn retain(&mut self, is_kept: impl IntoIterator<Item = bool>) {
        let mut is_kept = is_kept.into_iter();
        self.list.retain(|_| is_kept.next() == Some(true));
    }

    /// The same list, free to outlive the board that made it.
    pub(crate) fn under(self, budget: &Budget) -> Hops<'_> {
        Hops { list: self.list, memory: self.memory, ticker: budget.ticker() }
    }
}

impl Deref for Hops<'_> {
    type Target = [Hop];

    fn deref(&self) -> &[Hop] {
        &self.list
    }
}

impl DerefMut for Hops<'_> {
    fn deref_mut(&mut self) -> &mut [Hop] {
        &mut self.list
    }
}

/// The moves that take these back.
pub(crate) fn undone(hops: &[Hop]) -> impl Iterator<Item = Hop> {
    hops.iter().rev().map(|hop| Hop { from: hop.to, to: hop.from })
}

/// The same moves in a graph where vertex `i` has the number `numbers[i]`.
pub(crate) fn renumbered(hops: &[Hop], numbers: &[u32]) -> impl Iterator<Item = Hop> {
    hops.iter().map(|hop| Hop { from: numbers[hop.from as usize], to: numbers[hop.to as usize] })
}

/// The moves by which a hole goes along these vertices.
pub(crate) fn of_hole(walk: &[u32]) -> impl Iterator<Item = Hop> {
    walk.windows(2).map(|pair| Hop { from: pair[1], to: pair[0] })
}
