//! A* with partial expansion (Yoshizumi, Miura and Ishida, 2000): the optimum, in exponential time and memory.
//!
//! A position is expanded at a threshold. Only the successors within the threshold are stored, and the
//! position waits for the least threshold that admits another. Among equals the deepest go first, one by one
//! while that succeeds and then in batches that all threads share. The heuristic need only be admissible, so
//! a better one can take over at any time.

use std::collections::BTreeMap;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Work;

use super::closed_set::{ClosedSet, Tag, append};
use super::finding::Finding;
use super::heuristic::{Estimate, HOPELESS, Heuristic};
use super::space::{Position, StateSpace, Way};

/// A thread's scratch, aligned so that threads share no cache line.
#[repr(align(128))]
struct Scratch {
    position: Position,
    estimate: Estimate,
    /// For each position that must be expanded again: its threshold, then its record.
    waiting: Vec<u64>,
    goal: Option<Vec<u64>>,
}

/// Records by threshold, and then by depth, deepest first.
#[derive(Default)]
struct Queue {
    buckets: BTreeMap<(u64, u64), Vec<u64>>,
    words: usize,
}

impl Queue {
    fn push_all<'a>(&mut self, entries: impl Iterator<Item = (u64, &'a [u64])>) {
        let mut entries = entries.map(|(threshold, record)| ((threshold, !Tag::of(record).depth()), record)).peekable();
        while let Some(&(place, _)) = entries.peek() {
            let bucket = self.buckets.entry(place).or_default();
            while let Some((_, record)) = entries.next_if(|entry| entry.0 == place) {
                append(bucket, record);
                self.words += record.len();
            }
        }
    }

    /// Moves up to `words` of the best records at this threshold into `batch`.
    fn pop_into(&mut self, threshold: u64, words: usize, batch: &mut Vec<u64>) {
        batch.clear();
        while batch.len() < words
            && let Some(mut first) = self.buckets.first_entry().filter(|first| first.key().0 == threshold)
        {
            let bucket = first.get_mut();
            batch.extend(bucket.drain(bucket.len().saturating_sub(words - batch.len())..));
            if bucket.is_empty() {
                first.remove();
            } else if bucket.capacity() > 4096.max(3 * bucket.len()) {
                bucket.shrink_to_fit();
            }
        }
        self.words -= batch.len();
    }
}

pub(super) struct AStar {
    closed: ClosedSet,
    scratches: Vec<Scratch>,
    queue: Queue,
    /// No plan costs less.
    threshold: u64,
    /// The store's work when the threshold last rose.
    work_before: Work,
    memory: Reservation,
}

impl AStar {
    /// The start must not be a goal.
    pub(super) fn new(space: &StateSpace, threads: usize, budget: &Budget) -> Result<AStar, Stop> {
        let scratch = |_| {
            let position = Position::start(space, budget)?;
            Ok(Scratch { position, estimate: Estimate::new(space), waiting: Vec::new(), goal: None })
        };
        let scratches: Vec<Scratch> = (0..threads).map(scratch).collect::<Result<_, Stop>>()?;
        let (mut closed, mut queue) = (ClosedSet::new(space, threads, budget)?, Queue::default());
        let mut start = scratches[0].position.key.clone();
        Tag::new(Way::Forward, 0).stamp(&mut start);
        closed.insert(&start, budget)?;
        queue.push_all([(0, start.as_slice())].into_iter());
        Ok(AStar { closed, scratches, queue, threshold: 0, work_before: 0, memory: budget.reserve(0)? })
    }

    pub(super) fn bound(&self) -> u64 {
        self.threshold
    }

    pub(super) fn work(&self) -> Work {
        self.closed.work
    }

    pub(super) fn positions(&self) -> u64 {
        self.closed.len()
    }

    /// Works for about `work`, or until nothing can cost less than `enough`.
    pub(super) fn advance(
        &mut self,
        heuristic: Heuristic<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        let (width, until) = (heuristic.space.packing.width, self.work().saturating_add(work));
        let mut batch = Vec::new();
        loop {
            let Some((&(threshold, _), _)) = self.queue.buckets.first_key_value() else {
                return Ok(Some(Finding::Exhausted));
            };
            if threshold > self.threshold {
                (self.threshold, self.work_before) = (threshold, self.work());
            }
            if self.work() >= until || threshold >= enough {
                return Ok(None);
            }
            // A plan needs a round for each of its moves, so a batch is a small part of the work so far.
            let share = (self.work() - self.work_before) / (2 * threshold + 16);
            self.queue.pop_into(threshold, self.closed.batch(share, budget), &mut batch);
            self.expand(heuristic, &batch, budget)?;
            if let Some(goal) = self.scratches.iter_mut().find_map(|scratch| scratch.goal.take()) {
                return Ok(Some(Finding::Found(self.closed.trace(
                    heuristic.space,
                    &goal,
                    &mut self.scratches[0].position,
                ))));
            }
            let fresh = self.closed.fresh().flat_map(|records| records.chunks_exact(width));
            self.queue.push_all(fresh.map(|record| (threshold, record)));
            for scratch in &mut self.scratches {
                self.queue.push_all(scratch.waiting.chunks_exact(width + 1).map(|entry| (entry[0], &entry[1..])));
                scratch.waiting.clear();
            }
            self.memory.resize(10 * self.queue.words + 100 * self.queue.buckets.len())?;
        }
    }

    fn expand(&mut self, heuristic: Heuristic<'_>, batch: &[u64], budget: &Budget) -> Result<(), Stop> {
        let (space, threshold) = (heuristic.space, self.threshold as i64);
        let expanded = self.closed.round(batch, &mut self.scratches, budget, |scratch, record, outbox, meter| {
            let Scratch { position, estimate, waiting, goal } = scratch;
            space.unpack(record, position);
            let depth = Tag::of(record).depth() as i64;
            let mut next = depth + estimate.of(heuristic, position, meter)?;
            if next <= threshold {
                next = HOPELESS;
                let (tag, mut tried) = (Tag::new(Way::Forward, depth as u64 + 1), 0);
                let disorder = if depth + 1 == threshold { space.disorder(&position.cells) } else { usize::MAX };
                position.for_each_move(space, Way::Forward, meter, |position, step| {
                    tried += 1;
                    let total = depth + 1 + estimate.after(heuristic, step).max(0);
                    if total > threshold {
                        next = next.min(total);
                        return;
                    }
                    let child = outbox.post(space, position, step, tag);
                    if space.reaches_goal(disorder, step) {
                        *goal = Some(child.to_vec());
                    }
                })?;
                meter.spend(60 + 15 * tried)?;
            }
            if next < HOPELESS {
                waiting.push(next as u64);
                append(waiting, record);
            }
            Ok(())
        });
        expanded.map(|_| ())
    }
}
