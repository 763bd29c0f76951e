//! The closed set: the positions that a search has seen, in hash tables that many threads fill without locks.
//!
//! A round has two halves. First each thread expands its share of the positions and sorts their successors
//! by shard. Then each thread inserts into shards of its own, prefetching ahead. Shards also grow one at a
//! time, so growth never doubles the memory in use.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{in_parallel, prefetch, zeroed};
use fewest_base::work::{MILLISECOND, Meter, Work};

use super::space::{Position, StateSpace, Transition, UNTAGGED, Way};

const SHARDS: usize = 32;
/// How many insertions ahead a slot is prefetched.
const LOOK_AHEAD: usize = 16;
const INSERTION: Work = 45;
/// The most bytes that the successors of one position may take.
const WIDEST_FAN: usize = 1 << 26;
/// The words that are inserted or moved between two looks at the budget.
const STRETCH: usize = 1 << 17;

/// From which end a position was reached, and at what depth. Never zero, which marks an empty slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u32);

impl Tag {
    /// No search lives to reach a depth of 2^31.
    pub fn new(way: Way, depth: u64) -> Tag {
        Tag((depth as u32 + 1) << 1 | way as u32)
    }

    /// The tag of a record, which is a key with a tag in its free half word.
    #[inline(always)]
    pub fn of(record: &[u64]) -> Tag {
        Tag((record[record.len() - 1] >> 32) as u32)
    }

    #[inline(always)]
    pub fn stamp(self, key: &mut [u64]) {
        let last = key.len() - 1;
        key[last] = key[last] & UNTAGGED | u64::from(self.0) << 32;
    }

    pub fn way(self) -> Way {
        if self.0 & 1 == 0 { Way::Forward } else { Way::Backward }
    }

    pub fn depth(self) -> u64 {
        u64::from(self.0 >> 1) - 1
    }
}

#[inline(always)]
fn hash(record: &[u64]) -> u64 {
    let mix = |word: u64| {
        let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let (&last, rest) = record.split_last().expect("a key has a word");
    mix(rest.iter().fold(0, |hash, word| mix(hash ^ word)) ^ (last & UNTAGGED)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

#[inline(always)]
fn shard_of(hash: u64) -> usize {
    (hash >> 20) as usize % SHARDS
}

#[inline(always)]
pub fn append(records: &mut Vec<u64>, record: &[u64]) {
    match *record {
        [a] => records.push(a),
        [a, b] => records.extend([a, b]),
        _ => records.extend_from_slice(record),
    }
}

/// One thread's successors, waiting to be inserted. Aligned so that threads share no cache line.
#[repr(align(128))]
pub struct Outbox {
    by_shard: [Vec<u64>; SHARDS],
    record: Vec<u64>,
}

impl Outbox {
    /// Posts the position after a move, and returns its record.
    #[inline(always)]
    pub fn post(&mut self, space: &StateSpace, position: &Position, step: Transition, tag: Tag) -> &[u64] {
        space.pack_after(position, step, &mut self.record);
        tag.stamp(&mut self.record);
        append(&mut self.by_shard[shard_of(hash(&self.record))], &self.record);
        &self.record
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Shard {
    slots: Box<[u64]>,
    capacity: usize,
    len: usize,
    /// The records that the last round added or brought nearer.
    fresh: Vec<u64>,
    /// A record of the last round whose position the other end had reached.
    meeting: Option<Vec<u64>>,
    memory: Option<Reservation>,
}

impl Shard {
    #[inline(always)]
    fn home(&self, record: &[u64]) -> usize {
        ((u128::from(hash(record)) * self.capacity as u128) >> 64) as usize * record.len()
    }

    /// Where the record's position is, or would go.
    #[inline(always)]
    fn probe(&self, record: &[u64]) -> usize {
        let (last, mut at) = (record.len() - 1, self.home(record));
        loop {
            let slot = &self.slots[at..][..record.len()];
            let difference = (0..last).fold((slot[last] ^ record[last]) & UNTAGGED, |sum, i| sum | slot[i] ^ record[i]);
            if (difference == 0) | (slot[last] == 0) {
                return at;
            }
            at = if at + record.len() == self.slots.len() { 0 } else { at + record.len() };
        }
    }

    /// Has the same effect for every `width`, but is compiled for the common ones.
    fn insert_all(&mut self, records: &[u64], width: usize, budget: &Budget) -> Result<(), Stop> {
        match width {
            1 => self.insert_each(records, 1, budget),
            2 => self.insert_each(records, 2, budget),
            3 => self.insert_each(records, 3, budget),
            _ => self.insert_each(records, width, budget),
        }
    }

    #[inline(always)]
    fn insert_each(&mut self, records: &[u64], width: usize, budget: &Budget) -> Result<(), Stop> {
        let mut ahead = records.chunks_exact(width).skip(LOOK_AHEAD);
        for record in records.chunks_exact(width) {
            if self.len * 4 >= self.capacity * 3 {
                self.grow(width, budget)?;
            }
            if let Some(coming) = ahead.next() {
                let home = self.home(coming);
                prefetch(&self.slots, home);
                prefetch(&self.slots, home + 2 * width);
            }
            let at = self.probe(record);
            let slot = &mut self.slots[at..][..width];
            let (old, new) = (Tag::of(slot), Tag::of(record));
            if old.0 != 0 && old.way() != new.way() {
                self.meeting = Some(record.to_vec());
            } else if new.0 <= old.0.wrapping_sub(1) {
                self.len += usize::from(old.0 == 0);
                slot.copy_from_slice(record);
                append(&mut self.fresh, record);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn grow(&mut self, width: usize, budget: &Budget) -> Result<(), Stop> {
        let capacity = (self.capacity * 2).max(8);
        let memory = Some(budget.reserve(8 * width * capacity)?);
        let mut grown = Shard { slots: zeroed(capacity * width)?, capacity, memory, ..Shard::default() };
        for some in self.slots.chunks(STRETCH.next_multiple_of(width)) {
            if self.slots.len() > STRETCH {
                budget.check()?;
            }
            for record in some.chunks_exact(width).filter(|record| record[width - 1] != 0) {
                let at = grown.probe(record);
                grown.slots[at..][..width].copy_from_slice(record);
            }
        }
        (self.slots, self.capacity, self.memory) = (grown.slots, capacity, grown.memory);
        Ok(())
    }
}

pub struct ClosedSet {
    width: usize,
    shards: Vec<Shard>,
    outboxes: Vec<Outbox>,
    /// The most bytes that one position's successors take.
    fan: usize,
    /// What expanding one position and inserting its successors has lately cost.
    unit: Work,
    buffers: Reservation,
    pub work: Work,
}

impl ClosedSet {
    pub fn new(space: &StateSpace, threads: usize, budget: &Budget) -> Result<ClosedSet, Stop> {
        let width = space.packing.width;
        let reach = if space.runs { space.hole_count() + 1 } else { space.moves.most.min(space.hole_count()) };
        let fan = (8 * width).saturating_mul(space.piece_count()).saturating_mul(reach);
        if fan > WIDEST_FAN {
            return Err(Stop::Memory);
        }
        let outbox = |_| Outbox { by_shard: Default::default(), record: vec![0; width] };
        let (shards, outboxes) = ((0..SHARDS).map(|_| Shard::default()).collect(), (0..threads).map(outbox).collect());
        let unit = 200 + 4 * fan as Work;
        Ok(ClosedSet { width, shards, outboxes, fan, unit, buffers: budget.reserve(fan)?, work: 0 })
    }

    pub fn len(&self) -> u64 {
        self.shards.iter().map(|shard| shard.len as u64).sum()
    }

    pub fn get(&self, key: &[u64]) -> Option<Tag> {
        let shard = Some(&self.shards[shard_of(hash(key))]).filter(|shard| shard.len > 0)?;
        Some(Tag::of(&shard.slots[shard.probe(key)..][..self.width])).filter(|tag| tag.0 != 0)
    }

    /// Inserts one record, and says whether it was new or nearer than before.
    pub fn insert(&mut self, record: &[u64], budget: &Budget) -> Result<bool, Stop> {
        let shard = &mut self.shards[shard_of(hash(record))];
        shard.fresh.clear();
        shard.insert_all(record, self.width, budget)?;
        Ok(!shard.fresh.is_empty())
    }

    /// How many words of records to give to one round, if no more than about `work` is wanted.
    pub fn batch(&self, work: Work, budget: &Budget) -> usize {
        // Buffers take at most a byte or so for each unit of work.
        let work = work.min(5 * MILLISECOND * self.outboxes.len() as Work).min(budget.memory_left() as Work / 8);
        ((work / self.unit) as usize).clamp(1, WIDEST_FAN / self.fan.max(1)) * self.width
    }

    /// Expands `records` and inserts what `expand` posts. Returns a record at which the two ends met, if any.
    pub fn round<S: Send>(
        &mut self,
        records: &[u64],
        scratch: &mut [S],
        budget: &Budget,
        expand: impl Fn(&mut S, &[u64], &mut Outbox, &mut Meter<'_>) -> Result<(), Stop> + Sync,
    ) -> Result<Option<Vec<u64>>, Stop> {
        budget.check()?;
        let (width, count) = (self.width, records.len() / self.width);
        let threads = ((count as Work * self.unit / (MILLISECOND / 2)) as usize).clamp(1, self.outboxes.len());
        let jobs = records.chunks(count.div_ceil(threads).max(1) * width).zip(scratch).zip(&mut self.outboxes);
        let spent = in_parallel(jobs, |((records, scratch), outbox)| {
            let mut meter = Meter::new(budget);
            outbox.by_shard.iter_mut().for_each(Vec::clear);
            for record in records.chunks_exact(width) {
                expand(scratch, record, outbox, &mut meter)?;
            }
            Ok(meter.total)
        });
        let outboxes = &self.outboxes[..spent.len()];
        let words: usize = outboxes.iter().flat_map(|outbox| &outbox.by_shard).map(Vec::len).sum();
        let work =
            spent.into_iter().sum::<Result<Work, Stop>>()? + (words / width) as Work * INSERTION + words as Work * 8;
        self.buffers.resize(self.fan + 16 * words)?;
        self.unit = (3 * self.unit + work / count.max(1) as Work) / 4 + 1;
        self.work += work + 500;

        let share = SHARDS.div_ceil(threads);
        let inserted = in_parallel(self.shards.chunks_mut(share).enumerate(), |(part, shards)| {
            for (number, shard) in (part * share..).zip(shards) {
                shard.fresh.clear();
                for records in outboxes.iter().map(|outbox| &outbox.by_shard[number]).filter(|all| !all.is_empty()) {
                    if records.len() > STRETCH {
                        budget.check()?;
                    }
                    shard.insert_all(records, width, budget)?;
                }
            }
            Ok(())
        });
        let meeting = self.shards.iter_mut().find_map(|shard| shard.meeting.take());
        if meeting.is_none() {
            inserted.into_iter().collect::<Result<(), Stop>>()?;
        }
        Ok(meeting)
    }

    /// The records that the last round added or brought nearer, in several lists.
    pub fn fresh(&self) -> impl Iterator<Item = &[u64]> {
        self.shards.iter().map(|shard| shard.fresh.as_slice())
    }

    /// The moves, as (from, to) in the order of play, between a record and the end from which it was reached.
    pub fn trace(&self, space: &StateSpace, record: &[u64], position: &mut Position) -> Vec<(u32, u32)> {
        let unlimited = Budget::unlimited();
        let (mut tag, mut key, mut other) = (Tag::of(record), record.to_vec(), record.to_vec());
        let (way, mut moves) = (tag.way(), Vec::new());
        while tag.depth() > 0 {
            space.unpack(&key, position);
            let mut taken = None;
            let listed =
                position.for_each_move(space, way.opposite(), &mut Meter::new(&unlimited), |position, step| {
                    space.pack_after(position, step, &mut other);
                    if let Some(nearer) = self.get(&other).filter(|found| found.way() == way && found.0 < tag.0) {
                        key.copy_from_slice(&other);
                        (tag, taken) = (nearer, Some(step));
                    }
                });
            let step = listed.ok().and(taken).expect("a stored position has a nearer neighbour");
            moves.push(if way == Way::Forward { (step.to, step.from) } else { (step.from, step.to) });
        }
        if way == Way::Forward {
            moves.reverse();
        }
        moves
    }
}
