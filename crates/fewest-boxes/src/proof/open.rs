//! The visits that wait to be expanded, by rank, and the latest first within a rank.

#[derive(Default)]
pub struct Open {
    ranks: Vec<Vec<u32>>,
    /// No visit has a lower rank.
    lowest: usize,
    len: usize,
}

impl Open {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, rank: u32, visit: u32) {
        let rank = rank as usize;
        debug_assert!(rank >= self.lowest, "the estimates are consistent");
        if rank >= self.ranks.len() {
            self.ranks.resize_with(rank + 1, Vec::new);
        }
        self.ranks[rank].push(visit);
        self.len += 1;
    }

    /// `None` if nothing waits.
    pub fn lowest_rank(&mut self) -> Option<u32> {
        while self.len > 0 && self.ranks[self.lowest].is_empty() {
            self.ranks[self.lowest] = Vec::new();
            self.lowest += 1;
        }
        (self.len > 0).then_some(self.lowest as u32)
    }

    /// Sets `batch` to at most so many visits of the [lowest rank](Open::lowest_rank), and returns that.
    pub fn take(&mut self, most: usize, batch: &mut Vec<u32>) -> u32 {
        let visits = &mut self.ranks[self.lowest];
        batch.clear();
        batch.extend(visits.drain(visits.len().saturating_sub(most)..));
        self.len -= batch.len();
        self.lowest as u32
    }
}
