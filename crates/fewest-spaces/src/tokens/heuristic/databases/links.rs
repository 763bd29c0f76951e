//! The moves of a group on a board with one hole, worked out once for all orders of its pieces.
//!
//! The other pieces move for free, so all that matters of the hole is the region in which the group leaves it.
//! A *node* is a set of cells together with such a region, and a *state* is a node together with an order.
//! Knowing the region makes a table stronger (Clausecker and Reinefeld 2019), and every link has a way back.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::{bits, bits_for, zeroed};
use fewest_base::work::Meter;

use super::orders::{LARGEST_GROUP, Orders, factorial};
use crate::tokens::space::{NOWHERE, StateSpace, Subsets, Way, binomial, flood, next_subset};

/// The low bits of a link hold its rotation, `from * size + to` in slots, and the others its node.
pub const ROTATION_BITS: u32 = 6;

pub struct Links {
    pub size: usize,
    /// The most neighbours of a cell.
    pub degree: usize,
    /// The low bits of a state hold its order, and the others its node.
    pub order_bits: u32,
    /// By node, slot, and the rank of the cell entered among the slot's neighbours: a link, or [`NOWHERE`].
    pub links: Box<[u32]>,
    /// At `rotation << order_bits | order`: the order after it.
    pub rotated: Vec<u16>,
    /// By order: the slot of each piece.
    pub slots: Vec<[u8; LARGEST_GROUP]>,
    subsets: Subsets,
    /// By set: its first node. One more entry ends the last set's.
    first: Vec<u32>,
    /// By node.
    regions: Vec<u64>,
}

pub fn degree(space: &StateSpace) -> usize {
    space.moves.masks(0, Way::Forward).iter().map(|mask| mask.count_ones() as usize).max().unwrap_or(0).max(1)
}

/// The regions that are left between these cells.
fn regions<'a>(space: &'a StateSpace, cells: &[u32]) -> impl Iterator<Item = u64> + use<'a> {
    let mut open = cells.iter().fold(u64::MAX >> (64 - space.len()), |open, cell| open ^ 1 << cell);
    std::iter::from_fn(move || {
        let region = flood(space.moves.masks(0, Way::Forward), open & open.wrapping_neg(), open);
        open ^= region;
        (region != 0).then_some(region)
    })
}

/// About how many nodes a group of this size has, from a sample of its sets, and the bytes of their links.
pub fn forecast(space: &StateSpace, size: usize) -> (f64, f64) {
    const SAMPLES: usize = 64;
    let mut rng = Rng::with_seed(0);
    let mut cells = (0..space.len() as u32).collect::<Vec<_>>();
    let sample = |_| {
        (0..size).for_each(|slot| cells.swap(slot, rng.usize(slot..space.len())));
        regions(space, &cells[..size]).count()
    };
    let nodes = binomial(space.len(), size) * (0..SAMPLES).map(sample).sum::<usize>() as f64 / SAMPLES as f64;
    (nodes, nodes * (4 * size * degree(space) + 12) as f64 + (4 * size * size * factorial(size)) as f64)
}

impl Links {
    /// The caller accounts for their memory.
    pub fn new(space: &StateSpace, size: usize, budget: &Budget) -> Result<Links, Stop> {
        let orders = Orders::new(size);
        let order_bits = bits_for(factorial(size));
        let mut meter = Meter::new(budget);
        let mut rotated = vec![0; (size * size) << order_bits];
        for (row, after) in rotated.chunks_mut(1 << order_bits).zip(&orders.rotated) {
            row[..after.len()].copy_from_slice(after);
        }
        let slots = |pieces: &[u8; LARGEST_GROUP]| {
            let mut slots = [0; LARGEST_GROUP];
            (0..).zip(pieces).for_each(|(slot, &piece)| slots[piece as usize] = slot);
            slots
        };
        let mut links = Links {
            size,
            degree: degree(space),
            order_bits,
            links: Box::default(),
            rotated,
            slots: orders.pieces.iter().map(slots).collect(),
            subsets: Subsets::new(space.len(), size),
            first: vec![0],
            regions: Vec::new(),
        };
        let mut cells: Vec<u32> = (0..size as u32).collect();
        for _ in 0..links.subsets.count {
            meter.spend(100)?;
            links.regions.extend(regions(space, &cells));
            links.first.push(links.regions.len() as u32);
            next_subset(&mut cells, space.len());
        }
        if links.nodes() >> (31 - order_bits.max(ROTATION_BITS)) > 1 {
            return Err(Stop::Memory);
        }
        links.links = links.connect(space, &mut meter)?;
        Ok(links)
    }

    fn connect(&self, space: &StateSpace, meter: &mut Meter<'_>) -> Result<Box<[u32]>, Stop> {
        let neighbours = space.moves.masks(0, Way::Forward);
        let mut links = zeroed(self.nodes() * self.fan())?;
        let mut cells: Vec<u32> = (0..self.size as u32).collect();
        for set in 0..self.subsets.count {
            meter.spend(20 * self.fan())?;
            links[self.first[set] as usize * self.fan()..self.first[set + 1] as usize * self.fan()].fill(NOWHERE);
            for (slot, &from) in cells.iter().enumerate() {
                for (rank, to) in bits(neighbours[from as usize]).enumerate() {
                    let Some(node) = self.nodes_with_hole(set, 1 << to).next() else { continue };
                    let (new_set, new_slot) = self.subsets.moved(&cells, set, slot, to as u32);
                    let target = self.nodes_with_hole(new_set, 1 << from).next().expect("the piece has left its cell");
                    let link = target << ROTATION_BITS | (slot * self.size + new_slot);
                    links[node * self.fan() + slot * self.degree + rank] = link as u32;
                }
            }
            next_subset(&mut cells, space.len());
        }
        Ok(links)
    }

    pub fn bytes(&self) -> usize {
        4 * (self.links.len() + self.first.len()) + 2 * self.rotated.len() + 8 * (self.slots.len() + self.nodes())
    }

    pub fn nodes(&self) -> usize {
        self.regions.len()
    }

    /// The places for links that a node has.
    pub fn fan(&self) -> usize {
        self.size * self.degree
    }

    fn nodes_with_hole(&self, set: usize, holes: u64) -> impl Iterator<Item = usize> {
        (self.first[set] as usize..self.first[set + 1] as usize).filter(move |&node| self.regions[node] & holes != 0)
    }

    /// The node and the order of each state with the pieces on these cells and the hole on one of `holes`.
    pub fn locate(&self, placement: &[u32], holes: u64) -> impl Iterator<Item = (usize, usize)> {
        let (cells, order) = Orders::split(placement);
        self.nodes_with_hole(self.subsets.rank(&cells), holes).map(move |node| (node, order))
    }

    /// The node and the rotation of each link of a node.
    pub fn of(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let links = self.links[node * self.fan()..][..self.fan()].iter().filter(|&&link| link != NOWHERE);
        links.map(|&link| (link as usize >> ROTATION_BITS, link as usize % (1 << ROTATION_BITS)))
    }
}
