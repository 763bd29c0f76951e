//! One end of a breadth-first search, grown in rounds: all threads list successors, and then each files its shard's.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::int::Int;
use fewest_base::machine::{apart, in_parallel_if};
use fewest_base::work::Work;
use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{FORWARD, Mover};
use super::occupancy::Occupancy;
use super::placements::NOWHERE;
use super::shard::{Shard, shard_of};
use super::space::{Key, Space};

/// The successors that one thread lists in a round: some milliseconds of work, against 0.1 for starting threads.
const ROUND: usize = 1 << 17;

/// A smaller layer is left to one thread.
const SHARED_LAYER: usize = 4096;

/// More threads would wait for memory.
const MOST_SHARDS: usize = 16;

/// The successors that are filed at once. A table must have room for them all to be new.
const BATCH: usize = 2048;

/// What ends a search.
#[derive(Clone, Copy)]
pub(super) enum Seeking<'a, const W: usize> {
    Nothing,
    Goal,
    /// A position in the last layer of the other end.
    Meeting(&'a [Part<W>]),
}

/// A shard, with the work on its layer.
#[repr(align(128))]
pub(super) struct Part<const W: usize> {
    shard: Shard<W>,
    expanded: usize,
}

#[repr(align(128))]
struct Lister<'a, O: Occupancy, const W: usize> {
    mover: Mover<'a, O, W>,
    /// By shard.
    successors: Vec<Vec<Key<W>>>,
    has_pruned: bool,
}

pub(super) struct Layers<'a, O: Occupancy, const W: usize> {
    space: &'a Space<'a, O, W>,
    end: usize,
    pub(super) parts: Vec<Part<W>>,
    listers: Vec<Lister<'a, O, W>>,
    /// The last whole layer.
    pub(super) depth: usize,
    is_growing: bool,
    buffers: Reservation,
    filed: Work,
}

impl<'a, O: Occupancy, const W: usize> Layers<'a, O, W> {
    pub(super) fn new(
        space: &'a Space<'a, O, W>,
        end: usize,
        first: &[Key<W>],
        threads: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let shards = threads.clamp(1, MOST_SHARDS);
        let part = |number: usize| {
            let mut shard = Shard::new(space.placements.is_reversible, budget)?;
            shard.extend(&first.iter().copied().filter(|key| shard_of(key, shards) == number).collect::<Vec<_>>())?;
            Ok(Part { shard, expanded: 0 })
        };
        let (parts, buffers) = ((0..shards).map(part).collect::<Result<_, Stop>>()?, budget.reserve(0)?);
        let lister = |_| Lister { mover: Mover::new(space), successors: apart(Vec::new(), shards), has_pruned: false };
        let listers = (0..shards).map(lister).collect();
        Ok(Layers { space, end, parts, listers, depth: 0, is_growing: false, buffers, filed: 0 })
    }

    pub(super) fn layer(&self, depth: usize) -> impl Iterator<Item = &Key<W>> {
        self.parts.iter().flat_map(move |part| part.shard.layer(depth))
    }

    /// The size of the last whole layer.
    pub(super) fn width(&self) -> usize {
        self.parts.iter().map(|part| part.shard.layer(self.depth).len()).sum()
    }

    pub(super) fn positions(&self) -> usize {
        self.parts.iter().map(|part| part.shard.len()).sum()
    }

    pub(super) fn is_growing(&self) -> bool {
        self.is_growing
    }

    /// Whether a position was left out for its cost, and not as a dead end.
    pub(super) fn has_pruned(&self) -> bool {
        self.listers.iter().any(|lister| lister.has_pruned)
    }

    pub(super) fn work(&self) -> Work {
        self.filed + self.listers.iter().map(|lister| lister.mover.work).sum::<Work>()
    }

    /// Works on the next layer, without positions from which no plan is cheaper than `enough`.
    ///
    /// Returns a position in it that ends the search. Nothing can go on after that, or after an error.
    pub(super) fn round(&mut self, enough: u64, seeking: Seeking<'_, W>) -> Result<Option<Key<W>>, Stop> {
        let (space, end, depth, is_shared) = (self.space, self.end, self.depth, self.width() >= SHARED_LAYER);
        if !std::mem::replace(&mut self.is_growing, true) {
            for part in &mut self.parts {
                part.shard.begin_layer();
                part.expanded = 0;
            }
        }
        let (seeks_goal, shards) = (matches!(seeking, Seeking::Goal), self.parts.len());
        let too_far = match seeking {
            Seeking::Nothing => u64::MAX,
            Seeking::Goal | Seeking::Meeting(_) => enough.saturating_sub(depth as u64 + 1).min(NOWHERE.into()),
        };
        let goals = in_parallel_if(is_shared, self.parts.iter_mut().zip(&mut self.listers), |(part, lister)| {
            let (Lister { mover, successors, has_pruned }, mut listed, mut goal) = (lister, 0, None);
            successors.iter_mut().for_each(Vec::clear);
            let (mut expanded, mut is_pruned) = (part.expanded, false);
            for key in &part.shard.layer(depth)[expanded..] {
                mover.expand(key, end, |next| {
                    if next.left >= too_far {
                        is_pruned |= next.left < NOWHERE.into();
                        return;
                    } else if seeks_goal && next.left == 0 && space.is_goal(&next.key) {
                        goal = Some(next.key);
                    }
                    successors[shard_of(&next.key, shards)].push(next.key);
                    listed += 1;
                });
                (expanded, listed) = (expanded + 1, listed + 1);
                if listed >= ROUND / W || goal.is_some() {
                    break;
                }
            }
            (part.expanded, *has_pruned) = (expanded, *has_pruned | is_pruned);
            goal
        });
        if let Some(goal) = goals.into_iter().flatten().next() {
            return Ok(Some(goal));
        }
        let lists = || self.listers.iter().flat_map(|lister| &lister.successors);
        self.buffers.resize(lists().map(|list| list.capacity() * size_of::<Key<W>>()).sum())?;
        self.filed += 10 * lists().map(Vec::len).sum::<usize>() as Work;
        let lists: Vec<&[Vec<Key<W>>]> = self.listers.iter().map(|lister| &lister.successors[..]).collect();
        let meetings = in_parallel_if(is_shared, self.parts.iter_mut().enumerate(), |(number, part)| {
            for batch in lists.iter().flat_map(|lists| lists[number].chunks(BATCH)) {
                let new = part.shard.extend(batch)?;
                if let Seeking::Meeting(other) = seeking
                    && let Some(key) = other[number].shard.meets(new)
                {
                    return Ok(Some(key));
                }
            }
            Ok(None)
        });
        if let Some(meeting) = meetings.into_iter().find_map(Result::transpose) {
            return meeting.map(Some);
        }
        if self.parts.iter().all(|part| part.expanded == part.shard.layer(depth).len()) {
            (self.depth, self.is_growing) = (depth + 1, false);
        }
        Ok(None)
    }

    /// A shortest path from the first layer to `key`, which lies in the layer at `depth`.
    pub(super) fn path(&self, key: Key<W>, depth: usize) -> Vec<Key<W>> {
        let (mut path, mut mover) = (vec![key], Mover::new(self.space));
        for earlier in (0..depth).rev() {
            let later = path[path.len() - 1];
            let found = if self.space.placements.is_reversible {
                let neighbours: FxHashSet<Key<W>> = mover.successors(&later).into_iter().collect();
                self.layer(earlier).find(|key| neighbours.contains(*key))
            } else {
                // Only one group changes in a move, which is far cheaper to test than to make the moves.
                self.layer(earlier)
                    .find(|key| self.space.differ_in_one_group(key, &later) && mover.successors(key).contains(&later))
            };
            path.push(*found.expect("a position has a predecessor in the layer before"));
        }
        path.reverse();
        path
    }

    /// The number of shortest paths from the first layer to these positions of the last.
    pub(super) fn count_paths(&self, last: Vec<Key<W>>, budget: &Budget) -> Result<Int, Stop> {
        let (mut mover, mut ticker, mut memory) = (Mover::new(self.space), budget.ticker(), budget.reserve(0)?);
        let mut ways: FxHashMap<Key<W>, Int> = last.into_iter().map(|key| (key, Int::ONE)).collect();
        for depth in (0..self.depth).rev() {
            let mut earlier = FxHashMap::<Key<W>, Int>::default();
            for key in self.layer(depth) {
                ticker.spend(8)?;
                let mut found = Vec::new();
                mover.expand(key, FORWARD, |next| found.extend(ways.get_key_value(&next.key)));
                found.sort_unstable_by_key(|(key, _)| **key);
                found.dedup_by_key(|(key, _)| **key);
                if !found.is_empty() {
                    memory.resize(3 * (ways.len() + earlier.len()) * size_of::<(Key<W>, Int)>())?;
                    earlier.insert(*key, found.iter().fold(Int::ZERO, |sum, (_, ways)| &sum + *ways));
                }
            }
            ways = earlier;
        }
        Ok(ways.values().fold(Int::ZERO, |sum, ways| &sum + ways))
    }
}
