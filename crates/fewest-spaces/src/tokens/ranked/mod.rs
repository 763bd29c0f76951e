//! Two-bit breadth-first search (Cooperman and Finkelstein, 1992) over a ranking of all positions, with a third bit.
//!
//! Two bits hold the depth modulo 3, or that the position is unseen. Where moves can be taken back, a
//! neighbour's depth differs by one at most, so that is enough to walk back along every shortest path. The
//! third bit marks the layer being expanded among the seen, and the next layer among the unseen.

mod ranking;
pub(super) mod solutions;
mod words;

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{bits, in_parallel, prefetch, zeroed};
use fewest_base::work::Meter;

use crate::tokens::space::StateSpace;
use ranking::{Ranking, Reader};

/// Words in a chunk, which is what a thread takes at a time and what is skipped if nothing in it is marked.
const CHUNK: usize = 512;
/// Successors that are prefetched before the first is looked at.
const PENDING: usize = 128;
/// Smaller layers are not worth a thread.
const SMALL_LAYER: u64 = 4096;
const MARK: usize = 2;

/// The three bits of 64 positions, side by side so that one cache miss gets them all.
type Planes = [AtomicU64; 3];

pub struct RankedBfs<'a> {
    ranking: Ranking<'a>,
    planes: Box<[Planes]>,
    /// By chunk: whether it holds part of the next layer.
    is_touched: Box<[AtomicBool]>,
    /// The chunks that hold the layer.
    active: Vec<usize>,
    pub depth: u64,
    /// The positions at that depth.
    pub layer: u64,
    threads: usize,
    budget: &'a Budget,
    _memory: Reservation,
}

#[inline(always)]
fn seen(planes: &Planes) -> u64 {
    planes[0].load(Relaxed) | planes[1].load(Relaxed)
}

impl<'a> RankedBfs<'a> {
    /// The bytes that it takes, if it applies.
    pub fn bytes(space: &StateSpace) -> Option<usize> {
        let (numbers, tables) = Ranking::size(space).filter(|_| space.moves.is_reversible())?;
        Some((numbers * 0.376 + tables) as usize)
    }

    /// The start is the first layer.
    pub fn new(space: &'a StateSpace, threads: usize, budget: &'a Budget) -> Result<RankedBfs<'a>, Stop> {
        let memory = budget.reserve(RankedBfs::bytes(space).ok_or(Stop::Memory)?)?;
        let ranking = Ranking::new(space);
        let words = ranking.len().div_ceil(64);
        let planes = zeroed(words)?;
        let is_touched = zeroed(words.div_ceil(CHUNK))?;
        let start = ranking.start();
        let mut ranked = RankedBfs {
            ranking,
            planes,
            is_touched,
            active: Vec::new(),
            depth: 0,
            layer: 0,
            threads,
            budget,
            _memory: memory,
        };
        ranked.mark(&mut vec![(start / 64, 1 << (start % 64))]);
        ranked.settle()?;
        Ok(ranked)
    }

    /// Makes the next layer. With `seek_goal`, returns the goals in the layer that it leaves.
    pub fn advance(&mut self, seek_goal: bool) -> Result<Vec<usize>, Stop> {
        let goals = self.share_out(|chunks| {
            let mut reader = Reader::new(&self.ranking, self.budget)?;
            let mut meter = Meter::new(self.budget);
            let mut pending = Vec::new();
            let mut goals = Vec::new();
            let mut memory = self.budget.reserve(0)?;
            for chunk in chunks {
                for word in self.words_of(chunk) {
                    let layer = self.planes[word][MARK].load(Relaxed) & seen(&self.planes[word]);
                    if layer != 0 {
                        self.planes[word][MARK].fetch_and(!layer, Relaxed);
                        let goals = seek_goal.then_some(&mut goals);
                        self.expand(word, layer, &mut reader, &mut pending, goals, &mut meter)?;
                    }
                }
                meter.spend(2 * CHUNK)?;
                if !goals.is_empty() {
                    memory.resize(16 * goals.len())?;
                }
            }
            self.mark(&mut pending);
            Ok(goals)
        })?;
        self.depth += 1;
        self.settle()?;
        Ok(goals.concat())
    }

    /// Runs `work` on each thread, with the active chunks that fall to it.
    fn share_out<R: Send>(
        &self,
        work: impl Fn(&mut dyn Iterator<Item = usize>) -> Result<R, Stop> + Sync,
    ) -> Result<Vec<R>, Stop> {
        self.budget.check()?;
        let taken = AtomicUsize::new(0);
        let threads = if self.layer < SMALL_LAYER { 1 } else { self.threads.min(self.active.len()).max(1) };
        let next = || self.active.get(taken.fetch_add(1, Relaxed)).copied();
        in_parallel(0..threads, |_| work(&mut std::iter::from_fn(next))).into_iter().collect()
    }

    fn words_of(&self, chunk: usize) -> std::ops::Range<usize> {
        chunk * CHUNK..self.planes.len().min((chunk + 1) * CHUNK)
    }

    #[inline(always)]
    fn expand(
        &self,
        word: usize,
        layer: u64,
        reader: &mut Reader<'_>,
        pending: &mut Vec<(usize, u64)>,
        mut goals: Option<&mut Vec<usize>>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let post = |pending: &mut Vec<(usize, u64)>, number: usize, bits: u64| {
            prefetch(&self.planes, number / 64);
            pending.push((number / 64, bits << (number % 64)));
        };
        // Where a word lies within one set, a move that keeps the order takes all its positions at once.
        let is_aligned = self.ranking.stride.is_multiple_of(64);
        if is_aligned {
            reader.seek_set(word * 64, meter)?;
            reader.keeping.iter().for_each(|edge| post(pending, edge.base + word * 64 - reader.base, layer));
        }
        for number in bits(layer).map(|bit| word * 64 + bit) {
            reader.seek(number, meter)?;
            if let Some(goals) = goals.as_mut().filter(|_| reader.is_goal()) {
                goals.push(number);
            }
            if !is_aligned {
                reader.keeping.iter().for_each(|edge| post(pending, edge.base + number - reader.base, 1));
            }
            for edge in &reader.rotating {
                post(pending, edge.base + reader.word.moved(edge.from_slot, edge.to_slot), 1);
            }
        }
        meter.spend(16 * pending.len())?;
        if pending.len() >= PENDING {
            self.mark(pending);
        }
        Ok(())
    }

    /// Puts the unseen ones among these bits of words into the next layer.
    fn mark(&self, pending: &mut Vec<(usize, u64)>) {
        let mut kept = 0;
        for at in 0..pending.len() {
            let (word, bits) = pending[at];
            let new = bits & !(seen(&self.planes[word]) | self.planes[word][MARK].load(Relaxed));
            pending[kept] = (word, new);
            kept += usize::from(new != 0);
        }
        for &(word, new) in &pending[..kept] {
            self.planes[word][MARK].fetch_or(new, Relaxed);
            if !self.is_touched[word / CHUNK].load(Relaxed) {
                self.is_touched[word / CHUNK].store(true, Relaxed);
            }
        }
        pending.clear();
    }

    /// Gives the marked positions their depth.
    fn settle(&mut self) -> Result<(), Stop> {
        self.active.clear();
        for (chunk, is_touched) in self.is_touched.iter_mut().enumerate() {
            if *is_touched.get_mut() {
                *is_touched.get_mut() = false;
                self.active.push(chunk);
            }
        }
        let fills = [0, 1].map(|plane| if (self.depth % 3 + 1) >> plane & 1 == 1 { u64::MAX } else { 0 });
        let counts = self.share_out(|chunks| {
            let mut count = 0;
            let mut ticker = self.budget.ticker();
            for chunk in chunks {
                ticker.spend(CHUNK)?;
                for planes in &self.planes[self.words_of(chunk)] {
                    let marked = planes[MARK].load(Relaxed);
                    if marked != 0 {
                        count += u64::from(marked.count_ones());
                        planes
                            .iter()
                            .zip(fills)
                            .for_each(|(plane, fill)| plane.store(plane.load(Relaxed) | marked & fill, Relaxed));
                    }
                }
            }
            Ok(count)
        })?;
        self.layer = counts.into_iter().sum();
        Ok(())
    }

    /// The numbers of the layer's positions, rising.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        let words = self.active.iter().flat_map(|&chunk| self.words_of(chunk));
        words.flat_map(|word| bits(self.planes[word][MARK].load(Relaxed)).map(move |bit| word * 64 + bit))
    }

    pub fn neighbours(&self) -> Result<Neighbours<'_>, Stop> {
        Ok(Neighbours {
            ranked: self,
            reader: Reader::new(&self.ranking, self.budget)?,
            meter: Meter::new(self.budget),
        })
    }

    /// The moves from the start to a position at `depth`.
    pub(super) fn plan_to(&self, mut number: usize, depth: u64) -> Result<Vec<(u32, u32)>, Stop> {
        let mut neighbours = self.neighbours()?;
        let mut moves = Vec::new();
        for depth in (1..=depth).rev() {
            let mut back = None;
            neighbours.for_each_nearer(number, depth, |nearer, from, to| back = Some((nearer, to, from)))?;
            let (nearer, from, to) = back.expect("a position has a nearer neighbour");
            moves.push((from, to));
            number = nearer;
        }
        moves.reverse();
        Ok(moves)
    }
}

/// Reads single positions that the search has seen.
pub struct Neighbours<'a> {
    ranked: &'a RankedBfs<'a>,
    reader: Reader<'a>,
    meter: Meter<'a>,
}

impl Neighbours<'_> {
    /// The class and the cell of each piece.
    pub fn pieces(&mut self, number: usize) -> Result<Vec<(usize, u32)>, Stop> {
        self.reader.seek(number, &mut self.meter)?;
        Ok(self.reader.word.places.iter().map(|place| place.symbol).zip(self.reader.cells.iter().copied()).collect())
    }

    /// Visits the neighbours that are nearer to the start than a position at `depth`, with the move there.
    pub fn for_each_nearer(
        &mut self,
        number: usize,
        depth: u64,
        mut visit: impl FnMut(usize, u32, u32),
    ) -> Result<(), Stop> {
        self.reader.seek(number, &mut self.meter)?;
        let Reader { keeping, rotating, word, cells, .. } = &self.reader;
        for edge in keeping.iter().chain(rotating) {
            let other = edge.base + word.moved(edge.from_slot, edge.to_slot);
            let bit = |plane: usize| self.ranked.planes[other / 64][plane].load(Relaxed) >> (other % 64) & 1;
            if bit(0) + 2 * bit(1) == (depth - 1) % 3 + 1 {
                visit(other, cells[edge.from_slot], edge.to);
            }
        }
        self.meter.spend(100 * (keeping.len() + rotating.len()))
    }
}
