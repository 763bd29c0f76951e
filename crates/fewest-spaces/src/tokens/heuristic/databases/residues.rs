//! The entries of a table that follows the hole: two bits for each state of its [`Links`].
//!
//! They hold one more than the distance modulo 3, or 0 where there is no way home. A move changes the
//! distance by one at most, so a search that knows a state's distance can tell each neighbour's.
//!
//! The table is filled breadth first. A layer is a list of orders for each node, and each node gathers its own
//! part of the next layer from its neighbours' lists, so threads write nothing in common.

use std::sync::Mutex;

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::{bits, in_parallel, prefetch, zeroed};
use fewest_base::work::{MILLISECOND, Meter, Work};

use super::links::Links;
use super::orders::factorial;
use super::spec::Spec;
use super::{Forecast, links};
use crate::tokens::space::StateSpace;

/// Nodes whose lists are held together.
const PART: usize = 128;
const MARKS: usize = 1 << 16;

/// The bytes of one node's entries.
pub fn row(size: usize) -> usize {
    factorial(size).div_ceil(32) * 8
}

/// Entry number `4 * node * row + order`.
#[inline(always)]
pub fn read(entries: &[u8], number: usize) -> u8 {
    entries[number / 4] >> (2 * (number % 4)) & 3
}

/// How the distance changes between neighbours with these entries.
#[inline(always)]
pub fn change(old: u8, new: u8) -> i16 {
    [0, 1, -1, 0, 0, 0, 1, -1][usize::from(new.wrapping_sub(old) % 8)]
}

/// The distance of a state, found by walking home, or `None` if there is no way.
pub fn distance(links: &Links, entries: &[u8], mut node: usize, mut order: usize) -> Option<u64> {
    let stride = 4 * row(links.size);
    let entry = |node: usize, order: usize| read(entries, node * stride + order);
    if entry(node, order) == 0 {
        return None;
    }
    let mut distance = 0;
    loop {
        let after = |(next, rotation)| (next, links.rotated[rotation << links.order_bits | order] as usize);
        let is_nearer = |&(next, next_order): &_| change(entry(node, order), entry(next, next_order)) < 0;
        let Some(nearer) = links.of(node).map(after).find(is_nearer) else { return Some(distance) };
        (node, order) = nearer;
        distance += 1;
    }
}

/// About the bytes of a table with its links.
pub(super) fn bytes(space: &StateSpace, size: usize) -> usize {
    let (nodes, link_bytes) = links::forecast(space, size);
    (link_bytes + nodes * row(size) as f64) as usize
}

pub(super) fn forecast(space: &StateSpace, size: usize) -> Forecast {
    let (nodes, _) = links::forecast(space, size);
    let orders = factorial(size) as f64;
    let fan = (size * links::degree(space)) as f64;
    let work = nodes * (fan * 150.0 + orders * (4.0 + fan / 5.0));
    let scratch = nodes * (16.0 + orders * 0.7);
    Forecast { work: (work as Work).saturating_add(20_000), scratch: scratch as usize }
}

/// One layer's orders for [`PART`] nodes, as marks.
#[derive(Clone)]
struct Lists {
    starts: [u32; PART + 1],
    marks: Vec<u16>,
}

impl Lists {
    fn of(&self, node: usize) -> &[u16] {
        &self.marks[self.starts[node % PART] as usize..self.starts[node % PART + 1] as usize]
    }
}

/// An order is set aside by its *mark*, the place of a byte, since bytes are quicker to set than bits.
///
/// Order `4 * i + j` has mark `j * row + i`, so that the four quarters of the bytes fold into a row by shifts.
struct Builder<'a> {
    links: &'a Links,
    row: usize,
    /// At `rotation * 4 * row + mark`: the mark of the order that the rotation turns into this one.
    before: Vec<u16>,
    /// By bit of a row's first word.
    mark_of_bit: [u16; 64],
}

/// One thread's scratch. Any 16 bits are an index into its arrays, which saves the checks.
struct Scratch {
    is_marked: Box<[u8; MARKS]>,
    listed: Box<[u16; MARKS]>,
    /// The low bit of each entry that is new in a row.
    new: Vec<u8>,
}

impl Scratch {
    fn new(row: usize) -> Scratch {
        Scratch { is_marked: Box::new([0; MARKS]), listed: Box::new([0; MARKS]), new: vec![0; row] }
    }
}

/// The caller accounts for the entries' memory.
pub fn build(
    space: &StateSpace,
    spec: &Spec,
    links: &Links,
    threads: usize,
    budget: &Budget,
) -> Result<Box<[u8]>, Stop> {
    let builder = Builder::new(links);
    let row = row(links.size);
    let Forecast { work, scratch: bytes } = forecast(space, links.size);
    let mut memory = budget.reserve(bytes)?;
    let mut entries = zeroed::<u8>(links.nodes() * row)?;
    spec.for_each_goal(&mut Meter::new(budget), |placement| {
        for (node, order) in links.locate(placement, spec.hole.unwrap_or(u64::MAX)) {
            entries[node * row + order / 4] |= 1 << (2 * (order % 4));
        }
    })?;

    let threads = threads.min((work / (5 * MILLISECOND)) as usize).max(1);
    let mut scratches: Vec<_> = (0..threads).map(|_| Scratch::new(row)).collect();
    let empty = vec![Lists { starts: [0; PART + 1], marks: Vec::new() }; links.nodes().div_ceil(PART)];
    let mut layer = empty.clone();
    let mut next = empty;
    for (lists, rows) in layer.iter_mut().zip(entries.chunks(PART * row)) {
        budget.check()?;
        for (node, goals) in rows.chunks(row).enumerate() {
            lists.marks.extend(builder.list(goals, &mut scratches[0].listed));
            lists.starts[node + 1] = lists.marks.len() as u32;
        }
    }
    for residue in [2, 3, 1].into_iter().cycle() {
        let parts = Mutex::new(entries.chunks_mut(PART * row).zip(&mut next).enumerate());
        let take = || parts.lock().expect("no thread panicked").next();
        let ended = in_parallel(&mut scratches, |scratch| {
            std::iter::from_fn(take).try_for_each(|(part, (rows, lists))| {
                builder.gather(&layer, part * PART, rows, residue, lists, scratch);
                budget.check()
            })
        });
        ended.into_iter().collect::<Result<(), Stop>>()?;
        if next.iter().all(|lists| lists.marks.is_empty()) {
            break;
        }
        memory.resize(bytes.max(layer.iter().chain(&next).map(|lists| 2 * lists.marks.capacity()).sum()))?;
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(entries)
}

impl<'a> Builder<'a> {
    fn new(links: &'a Links) -> Builder<'a> {
        let size = links.size;
        let row = row(links.size);
        let mark = |order: usize| order % 4 * row + order / 4;
        let mut before = vec![0; size * size * 4 * row + MARKS];
        for rotation in 0..size * size {
            let back = &links.rotated[(rotation % size * size + rotation / size) << links.order_bits..];
            for (order, &earlier) in back[..factorial(size)].iter().enumerate() {
                before[rotation * 4 * row + mark(order)] = mark(earlier.into()) as u16;
            }
        }
        Builder { links, row, before, mark_of_bit: std::array::from_fn(|bit| mark(bit / 2) as u16) }
    }

    /// The marks of the entries whose low bits are set in a row.
    #[inline(always)]
    fn list<'b>(&self, row: &[u8], listed: &'b mut [u16; MARKS]) -> &'b [u16] {
        let mut len = 0;
        for (word, first) in row.as_chunks().0.iter().zip((0..).step_by(8)) {
            for bit in bits(u64::from_le_bytes(*word)) {
                listed[len % MARKS] = first + self.mark_of_bit[bit % 64];
                len += 1;
            }
        }
        &listed[..len]
    }

    /// Writes and lists the states of one part that are new and next to `layer`.
    fn gather(
        &self,
        layer: &[Lists],
        first: usize,
        rows: &mut [u8],
        residue: u8,
        lists: &mut Lists,
        scratch: &mut Scratch,
    ) {
        let is_marked = &mut *scratch.is_marked;
        let size = self.links.size;
        let mut sources = Vec::with_capacity(self.links.fan());
        lists.marks.clear();
        for (node, row) in (first..).zip(rows.chunks_mut(self.row)) {
            sources.clear();
            for (source, rotation) in self.links.of(node) {
                let marks = layer[source / PART].of(source);
                (0..marks.len().min(256)).step_by(32).for_each(|at| prefetch(marks, at));
                if !marks.is_empty() {
                    sources.push((marks, rotation));
                }
            }
            for &(marks, rotation) in &sources {
                if rotation % (size + 1) == 0 {
                    marks.iter().for_each(|&mark| is_marked[mark as usize] = 1);
                } else {
                    let before: &[u16; MARKS] =
                        self.before[rotation * 4 * self.row..].first_chunk().expect("it is padded");
                    marks.iter().for_each(|&mark| is_marked[before[mark as usize] as usize] = 1);
                }
            }
            if !sources.is_empty() {
                let [a, b, c, d] = [0, 1, 2, 3].map(|quarter| &is_marked[quarter * self.row..][..self.row]);
                let marked = a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| a | b << 2 | c << 4 | d << 6);
                let fill = residue * 0x55;
                for ((entries, new), marked) in row.iter_mut().zip(&mut scratch.new).zip(marked) {
                    *new = marked & !(*entries | *entries >> 1);
                    *entries |= (*new | *new << 1) & fill;
                }
                is_marked[..4 * self.row].fill(0);
                lists.marks.extend(self.list(&scratch.new, &mut scratch.listed));
            }
            lists.starts[node % PART + 1] = lists.marks.len() as u32;
        }
    }
}
