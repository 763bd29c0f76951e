//! Many short lists of numbers in one array.

#[derive(Clone, Debug)]
pub struct Lists {
    firsts: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    /// Each pair is the number of a list and an item of it. Each list comes out sorted, and without repeats.
    pub fn new(len: usize, mut pairs: Vec<(u32, u32)>) -> Lists {
        pairs.sort_unstable();
        pairs.dedup();
        let mut firsts = vec![0; len + 1];
        for &(list, _) in &pairs {
            firsts[list as usize + 1] += 1;
        }
        for list in 0..len {
            firsts[list + 1] += firsts[list];
        }
        Lists { firsts, items: pairs.into_iter().map(|(_, item)| item).collect() }
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[u32] {
        &self.items[self.firsts[list as usize]..self.firsts[list as usize + 1]]
    }
}
