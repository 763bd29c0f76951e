//! A list of moves between vertices that counts against the memory limit.

use std::ops::{Deref, DerefMut};

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BareStep {
    pub(crate) from: u32,
    pub(crate) to: u32,
}

pub(crate) struct BareSteps<'a> {
    list: Vec<BareStep>,
    memory: Reservation,
    ticker: Ticker<'a>,
}

impl<'a> BareSteps<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Result<BareSteps<'a>, Stop> {
        Ok(BareSteps { list: Vec::new(), memory: budget.reserve(0)?, ticker: budget.ticker() })
    }

    #[inline]
    pub(crate) fn push(&mut self, hop: BareStep) -> Result<(), Stop> {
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
        // The allocator may copy the list, and holds both meanwhile.
        self.memory.resize((self.list.len() + more.max(self.list.len())) * size_of::<BareStep>())?;
        self.list.reserve_exact(more);
        self.memory.resize(self.list.capacity() * size_of::<BareStep>())
    }

    pub(crate) fn extend(&mut self, hops: impl IntoIterator<Item = BareStep>) -> Result<(), Stop> {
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
    pub(crate) fn under(self, budget: &Budget) -> BareSteps<'_> {
        BareSteps { list: self.list, memory: self.memory, ticker: budget.ticker() }
    }
}

impl Deref for BareSteps<'_> {
    type Target = [BareStep];

    fn deref(&self) -> &[BareStep] {
        &self.list
    }
}

impl DerefMut for BareSteps<'_> {
    fn deref_mut(&mut self) -> &mut [BareStep] {
        &mut self.list
    }
}

/// The moves that take these back.
pub(crate) fn undone(hops: &[BareStep]) -> impl Iterator<Item = BareStep> {
    hops.iter().rev().map(|hop| BareStep { from: hop.to, to: hop.from })
}

/// The same moves in a graph where vertex `i` has the number `numbers[i]`.
pub(crate) fn renumbered(hops: &[BareStep], numbers: &[u32]) -> impl Iterator<Item = BareStep> {
    hops.iter().map(|hop| BareStep { from: numbers[hop.from as usize], to: numbers[hop.to as usize] })
}

/// The moves by which a hole goes along these vertices.
pub(crate) fn of_hole(walk: &[u32]) -> impl Iterator<Item = BareStep> {
    walk.windows(2).map(|pair| BareStep { from: pair[1], to: pair[0] })
}

#[test]
fn a_list_grows_only_while_a_copy_of_it_fits_too() {
    for limit in (1..100).map(|number| 1000 * number) {
        let budget = Budget::unlimited().memory_limit(limit);
        let mut steps = BareSteps::new(&budget).unwrap();
        let mut copied = 0;
        loop {
            let before = steps.len();
            let is_full = before == steps.list.capacity();
            if steps.push(BareStep { from: 0, to: 1 }).is_err() {
                break;
            }
            if is_full {
                copied = before;
            }
        }
        assert!((limit / 4..=limit).contains(&(2 * copied * size_of::<BareStep>())), "{copied} within {limit}");
    }
}
