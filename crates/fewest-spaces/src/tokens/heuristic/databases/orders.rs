//! The orders of a group's pieces on a set of cells, numbered lexicographically.
//!
//! A *slot* is the rank of a cell within the set. A piece that passes others in the order of cells changes
//! its slot, which rotates part of the order.

/// The most pieces in a group. Their orders are numbered in 16 bits.
pub const LARGEST_GROUP: usize = 8;

pub fn factorial(n: usize) -> usize {
    (1..=n).product()
}

pub struct Orders {
    /// By order: the piece in each slot.
    pub pieces: Vec<[u8; LARGEST_GROUP]>,
    /// At `from * size + to`: each order after the piece in one slot has moved to the other.
    pub rotated: Vec<Vec<u16>>,
}

impl Orders {
    pub fn new(size: usize) -> Orders {
        let unrank = |mut rank: usize| {
            let mut pieces: [u8; LARGEST_GROUP] = std::array::from_fn(|piece| piece as u8);
            for slot in 0..size {
                let weight = factorial(size - 1 - slot);
                pieces[slot..=slot + rank / weight].rotate_right(1);
                rank %= weight;
            }
            pieces
        };
        let pieces: Vec<_> = (0..factorial(size)).map(unrank).collect();
        let exchanged = |slot: usize| {
            let exchange = |&(mut order): &[u8; LARGEST_GROUP]| {
                order.swap(slot, slot + 1);
                Orders::rank(&order[..size]) as u16
            };
            pieces.iter().map(exchange).collect::<Vec<u16>>()
        };
        let exchanges: Vec<_> = (0..size - 1).map(exchanged).collect();
        let rotate = |(from, to): (usize, usize)| {
            let after = |order: u16, slot: usize| exchanges[slot][order as usize];
            let rotated = |order: u16| (to..from).rfold((from..to).fold(order, after), after);
            (0..pieces.len() as u16).map(rotated).collect()
        };
        Orders { rotated: (0..size * size).map(|pair| rotate((pair / size, pair % size))).collect(), pieces }
    }

    /// The set and the order of a placement, which gives each piece's cell.
    pub fn split(placement: &[u32]) -> (Vec<u32>, usize) {
        let mut order: Vec<u8> = (0..placement.len() as u8).collect();
        order.sort_unstable_by_key(|&piece| placement[piece as usize]);
        (order.iter().map(|&piece| placement[piece as usize]).collect(), Orders::rank(&order))
    }

    fn rank(order: &[u8]) -> usize {
        let smaller_after = |slot: usize| order[slot..].iter().filter(|&&other| other < order[slot]).count();
        (0..order.len()).fold(0, |rank, slot| rank * (order.len() - slot) + smaller_after(slot))
    }
}
