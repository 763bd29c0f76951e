//! Breadth-first search for a plan below a bound, on packed positions. Under `runs` a whole run is one step.
//!
//! It drops what the sum of distances rules out. Where moves can be taken back it keeps only three layers, and if the
//! goal is one position it also goes backwards from there, always extending the end with the smaller layer.

use std::hash::Hash;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::in_parallel_if;
use fewest_model::plain::World;
use fewest_model::puzzle::{Finite, Piece, Target};
use rustc_hash::FxHashSet;

use super::ending::Ending;
use super::moves::{Mover, Moves};
use super::packing::{Key, Packing};
use super::relaxed::{FAR, Relaxed};
use crate::scope;

/// The positions that are worth visiting: some thirty seconds.
pub(super) const MOST: u64 = 200_000_000;
/// Many small sets, so that growing one never stalls the search, and threads share none.
const SHARDS: usize = 64;
/// The successors that one thread lists before they are filed.
const ROUND: usize = 1 << 20;
/// A smaller layer is left to one thread.
const SHARED_LAYER: usize = 2048;

/// The puzzle from its goal to its start, if that has the same plans, backwards.
pub(super) fn reversed(puzzle: &Finite) -> Option<Finite> {
    let turned = |(number, piece): (usize, &Piece<u32>)| {
        // A move out of a cell that the piece may not enter is none that could be taken back.
        let start = *piece.goal.fixed().filter(|&&goal| puzzle.fits(puzzle.label_of(number), goal))?;
        Some(Piece { label: piece.label, start, goal: Target::At(piece.start) })
    };
    let is_reversible = puzzle.features().are_within(scope::REVERSIBLE) && puzzle.choices.is_empty();
    if !is_reversible {
        return None;
    }
    let pieces = puzzle.pieces.iter().enumerate().map(turned).collect::<Option<_>>()?;
    Some(Finite { pieces, ..puzzle.clone() })
}

/// A key as it is stored.
trait Stored: Copy + Eq + Hash + Send + Sync + Into<Key> {
    fn of(key: Key) -> Self;
}

impl Stored for u64 {
    fn of(key: Key) -> u64 {
        key as u64
    }
}

impl Stored for Key {
    fn of(key: Key) -> Key {
        key
    }
}

fn shard_of(key: Key) -> usize {
    // Fibonacci hashing: the factor is 2^64 over the golden ratio.
    let folded = key as u64 ^ (key >> 64) as u64;
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SHARDS.ilog2())) as usize
}

struct Shard<K> {
    seen: FxHashSet<K>,
    /// The last layer, of which the first `expanded` are done.
    layer: Vec<K>,
    expanded: usize,
    next: Vec<K>,
    memory: Reservation,
}

struct End<'a, K> {
    /// Bounds the way to the other end.
    relaxed: &'a Relaxed<'a>,
    shards: Vec<Shard<K>>,
    depth: u64,
}

impl<'a, K: Stored> End<'a, K> {
    fn new(relaxed: &'a Relaxed<'a>, key: Key, budget: &Budget) -> Result<Self, Stop> {
        let shard = |number| {
            let layer = if number == shard_of(key) { vec![K::of(key)] } else { Vec::new() };
            let seen = layer.iter().copied().collect();
            Ok(Shard { seen, layer, expanded: 0, next: Vec::new(), memory: budget.reserve(0)? })
        };
        Ok(End { relaxed, shards: (0..SHARDS).map(shard).collect::<Result<_, Stop>>()?, depth: 0 })
    }

    fn width(&self) -> usize {
        self.shards.iter().map(|shard| shard.layer.len()).sum()
    }
}

impl<K: Stored> Shard<K> {
    /// Adds the new keys to the next layer. Returns whether the other end knows one of them.
    fn file<'a>(&mut self, lists: impl Iterator<Item = &'a Vec<K>>, other: Option<&Shard<K>>) -> Result<bool, Stop>
    where
        K: 'a,
    {
        let known = self.next.len();
        for list in lists {
            // A set's slots are at worst 7/16 full.
            let set = self.seen.len() + list.len();
            let layers = self.layer.len() + self.next.len();
            self.memory.resize(set * 16 / 7 * (size_of::<K>() + 1) + (layers + list.len()) * size_of::<K>())?;
            for &key in list {
                if self.seen.insert(key) {
                    self.next.push(key);
                }
            }
        }
        Ok(other.is_some_and(|other| self.next[known..].iter().any(|key| other.seen.contains(key))))
    }

    fn step(&mut self, may_forget: bool) {
        if may_forget {
            self.seen.clear();
            self.seen.extend(self.layer.iter().chain(&self.next));
        }
        self.layer.clear();
        std::mem::swap(&mut self.layer, &mut self.next);
        self.expanded = 0;
    }
}

#[repr(align(128))]
struct Lister<'a, K> {
    mover: Mover<'a>,
    /// By shard.
    successors: Vec<Vec<K>>,
    memory: Reservation,
}

pub(super) struct Layers {
    packing: Packing,
    moves: Moves,
    may_forget: bool,
    threads: usize,
}

impl Layers {
    /// `None` if the puzzle is out of scope, or its positions take too many bits.
    pub(super) fn new(relaxed: &Relaxed<'_>, threads: usize, budget: &Budget) -> Result<Option<Layers>, Stop> {
        let features = relaxed.puzzle.features();
        let packing = if features.are_within(scope::LAYERS) { Packing::new(relaxed, budget)? } else { None };
        let Some(packing) = packing else { return Ok(None) };
        let moves = Moves::new(relaxed, budget)?;
        let may_forget = features.are_within(scope::REVERSIBLE);
        Ok(Some(Layers { packing, moves, may_forget, threads: threads.clamp(1, SHARDS) }))
    }

    pub(super) fn arrangements(&self) -> f64 {
        self.packing.arrangements()
    }

    /// `backward` is about the [`reversed`] puzzle. It gives up after about `most` positions.
    pub(super) fn search(
        &self,
        forward: &Relaxed<'_>,
        backward: Option<&Relaxed<'_>>,
        bound: u64,
        most: u64,
        budget: &Budget,
    ) -> Result<Ending, Stop> {
        if forward.is_goal(&forward.start()) {
            Ok(if bound > 0 { Ending::Found(0) } else { Ending::Cleared(0) })
        } else if self.packing.bits <= u64::BITS {
            self.run::<u64>(forward, backward, bound, most, budget)
        } else {
            self.run::<Key>(forward, backward, bound, most, budget)
        }
    }

    fn run<'a, K: Stored>(
        &'a self,
        forward: &'a Relaxed<'a>,
        backward: Option<&'a Relaxed<'a>>,
        bound: u64,
        most: u64,
        budget: &Budget,
    ) -> Result<Ending, Stop> {
        let lister = |_| {
            let successors = vec![Vec::new(); SHARDS];
            let memory = budget.reserve(0)?;
            Ok(Lister { mover: Mover::new(forward, &self.moves), successors, memory })
        };
        let mut listers = (0..self.threads).map(lister).collect::<Result<Vec<Lister<'_, K>>, Stop>>()?;
        let end = |relaxed: &'a Relaxed<'a>| Some(End::new(relaxed, self.packing.pack(&relaxed.start())?, budget));
        let mut forward = end(forward).expect("the pieces stand where they start")?;
        let mut backward = backward.and_then(end).transpose()?;
        let mut positions = 0;
        loop {
            let (end, other) = match &mut backward {
                Some(backward) if backward.width() < forward.width() => (backward, Some(&forward)),
                backward => (&mut forward, backward.as_ref()),
            };
            // Every plan below the bound costs at least this: one end has met no goal before, and two have not met.
            let cost = end.depth + other.map_or(0, |other| other.depth + 1);
            if cost >= bound || end.width() == 0 {
                return Ok(Ending::Cleared(positions));
            }
            positions += end.width() as u64;
            let is_shared = end.width() >= SHARED_LAYER;
            let per_thread = SHARDS.div_ceil(self.threads);
            while end.shards.iter().any(|shard| shard.expanded < shard.layer.len()) {
                let relaxed = end.relaxed;
                let too_far = (bound - end.depth - 1).min(FAR.into());
                let jobs = end.shards.chunks_mut(per_thread).zip(&mut listers);
                let list = |(shards, lister)| self.list(shards, lister, relaxed, too_far, other.is_none(), budget);
                if any(in_parallel_if(is_shared, jobs, list))? {
                    return Ok(Ending::Found(cost));
                }
                let file = |(chunk, shards): (usize, &mut [Shard<K>])| {
                    any((chunk * per_thread..).zip(shards).map(|(number, shard)| {
                        if is_shared {
                            budget.check()?;
                        }
                        let lists = listers.iter().map(|lister| &lister.successors[number]);
                        shard.file(lists.filter(|list| !list.is_empty()), other.map(|other| &other.shards[number]))
                    }))
                };
                if any(in_parallel_if(is_shared, end.shards.chunks_mut(per_thread).enumerate(), file))? {
                    return Ok(Ending::Found(cost));
                } else if positions + end.shards.iter().map(|shard| shard.next.len() as u64).sum::<u64>() > most {
                    return Ok(Ending::TooLarge);
                }
            }
            let step = |shards: &mut [Shard<K>]| shards.iter_mut().for_each(|shard| shard.step(self.may_forget));
            in_parallel_if(is_shared, end.shards.chunks_mut(per_thread), step);
            end.depth += 1;
        }
    }

    /// Lists the successors, nearer than `too_far`, of the next keys. Returns whether one of those keys is a goal.
    fn list<K: Stored>(
        &self,
        shards: &mut [Shard<K>],
        Lister { mover, successors, memory }: &mut Lister<'_, K>,
        relaxed: &Relaxed<'_>,
        too_far: u64,
        seeks_goal: bool,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut at = relaxed.start();
        let mut indices = Vec::new();
        let mut listed = 0;
        let mut ticker = budget.ticker();
        successors.iter_mut().for_each(Vec::clear);
        for shard in shards {
            let mut expanded = shard.expanded;
            while listed < ROUND
                && let Some(&key) = shard.layer.get(expanded)
            {
                let key = key.into();
                self.packing.unpack(key, &mut at);
                let sum = relaxed.sum(&at, &mut indices);
                if seeks_goal && sum == 0 {
                    ticker.spend(relaxed.puzzle.goal_work())?;
                    if relaxed.is_goal(&at) {
                        return Ok(true);
                    }
                }
                mover.for_each(&at, &mut ticker, |piece, to| {
                    let (sum_after, _) = relaxed.after(sum, &indices, piece, at[piece], to);
                    if sum_after < too_far {
                        let next = self.packing.after(key, &at, piece, to);
                        successors[shard_of(next)].push(K::of(next));
                        listed += 1;
                    }
                })?;
                expanded += 1;
            }
            shard.expanded = expanded;
        }
        memory.resize(successors.iter().map(|list| list.capacity() * size_of::<K>()).sum())?;
        Ok(false)
    }
}

fn any(results: impl IntoIterator<Item = Result<bool, Stop>>) -> Result<bool, Stop> {
    results.into_iter().try_fold(false, |any, result| Ok(any | result?))
}
