//! Sets of k cells out of n, numbered without gaps in colexicographic order.
//!
//! The set c₀ < c₁ < … has the number Σ C(cᵢ, i + 1).

/// C(n, k), roughly, and infinite if it is huge.
pub fn binomial(n: usize, k: usize) -> f64 {
    if k > n {
        return 0.0;
    }
    (0..k.min(n - k).min(2000)).fold(1.0, |product, i| product * (n - i) as f64 / (i + 1) as f64)
}

/// Steps a rising list of numbers below `len` to the next such list, unless it is the last.
pub fn next_subset(cells: &mut [u32], len: usize) -> bool {
    for slot in 0..cells.len() {
        if cells[slot] + 1 < cells.get(slot + 1).copied().unwrap_or(len as u32) {
            cells[slot] += 1;
            cells[..slot].iter_mut().zip(0..).for_each(|(cell, least)| *cell = least);
            return true;
        }
    }
    false
}

pub struct Subsets {
    /// How many sets there are.
    pub count: usize,
    /// The values that the cell in one slot can take.
    spread: usize,
    /// C(slot + gap, slot + 1) at `slot * spread + gap`.
    terms: Vec<usize>,
}

impl Subsets {
    /// C(n, k) must fit in a `usize`.
    pub fn new(n: usize, k: usize) -> Subsets {
        let spread = n - k + 1;
        let mut terms = vec![0; k * spread];
        for slot in 0..k {
            for gap in 1..spread {
                let above = if slot == 0 { 1 } else { terms[(slot - 1) * spread + gap] };
                terms[slot * spread + gap] = terms[slot * spread + gap - 1] + above;
            }
        }
        let count = 1 + terms.chunks(spread).map(|row| row[spread - 1]).sum::<usize>();
        Subsets { count, spread, terms }
    }

    #[inline(always)]
    fn term(&self, slot: usize, cell: u32) -> usize {
        self.terms[slot * (self.spread - 1) + cell as usize]
    }

    pub fn rank(&self, cells: &[u32]) -> usize {
        cells.iter().enumerate().map(|(slot, &cell)| self.term(slot, cell)).sum()
    }

    pub fn unrank(&self, mut rank: usize, cells: &mut [u32]) {
        for (slot, row) in self.terms.chunks(self.spread).enumerate().rev() {
            let gap = row.partition_point(|&term| term <= rank) - 1;
            cells[slot] = (slot + gap) as u32;
            rank -= row[gap];
        }
    }

    /// The number of the set after the cell in `slot` is replaced by `to`, and the slot that `to` then has.
    #[inline(always)]
    pub fn moved(&self, cells: &[u32], rank: usize, mut slot: usize, to: u32) -> (usize, usize) {
        let from = cells[slot];
        let mut rank = rank - self.term(slot, cells[slot]);
        while slot + 1 < cells.len() && cells[slot + 1] < to {
            rank = rank - self.term(slot + 1, cells[slot + 1]) + self.term(slot, cells[slot + 1]);
            slot += 1;
        }
        while to < from && slot > 0 && cells[slot - 1] > to {
            rank = rank - self.term(slot - 1, cells[slot - 1]) + self.term(slot, cells[slot - 1]);
            slot -= 1;
        }
        (rank + self.term(slot, to), slot)
    }
}
