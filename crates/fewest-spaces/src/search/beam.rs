//! Beam search, for a plan that need not be the shortest.
//!
//! It is what a puzzle that is too hard for exact search is left with, unless it is one of pebbles. Each layer
//! keeps the new positions with the lowest estimates. When a pass ends, a wider one looks for a shorter plan.

use std::collections::BTreeMap;

use fastrand::Rng;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};

use super::closed_set::{ClosedSet, Tag, append};
use super::heuristic::{Estimate, HOPELESS, Heuristic};
use super::space::{Phase, Position, StateSpace, Way};

const WIDENING: usize = 3;

struct Pass {
    closed: ClosedSet,
    layer: Vec<u64>,
    depth: u64,
    /// The lowest estimate so far, and the depth at which it came.
    record: (i64, u64),
}

pub(super) struct Beam {
    /// The most positions in a layer.
    width: usize,
    pass: Option<Pass>,
    rng: Rng,
    position: Position,
    estimate: Estimate,
    memory: Reservation,
    pub(super) work: Work,
}

impl Beam {
    /// The start must not be a goal.
    pub(super) fn new(space: &StateSpace, seed: u64, budget: &Budget) -> Result<Beam, Stop> {
        let (position, estimate, memory) = (Position::start(space, budget)?, Estimate::new(space), budget.reserve(0)?);
        Ok(Beam { width: 1, pass: None, rng: Rng::with_seed(seed), position, estimate, memory, work: 0 })
    }

    /// Works for about `work`, or until it has a plan of fewer than `enough` moves.
    pub(super) fn advance(
        &mut self,
        heuristic: Heuristic<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<(u32, u32)>>, Stop> {
        let (space, mut meter, mut plan) = (heuristic.space, Meter::new(budget), None);
        while meter.total < work && plan.is_none() {
            let mut pass = match self.pass.take() {
                Some(pass) => pass,
                None => self.begin(space, budget)?,
            };
            let goal = self.extend(&mut pass, heuristic, enough, budget, &mut meter)?;
            plan = goal.map(|goal| pass.closed.trace(space, &goal, &mut self.position));
            let has_stalled = pass.depth > pass.record.1 + 20 + 4 * space.piece_count() as u64;
            self.pass = Some(pass).filter(|pass| plan.is_none() && !pass.layer.is_empty() && !has_stalled);
        }
        self.work += meter.total;
        Ok(plan)
    }

    fn begin(&mut self, space: &StateSpace, budget: &Budget) -> Result<Pass, Stop> {
        self.width = self.width.saturating_mul(WIDENING);
        // This ends the widening even where layers never fill.
        self.memory.resize(self.width.saturating_mul(8))?;
        let (mut closed, mut layer) = (ClosedSet::new(space, 1, budget)?, space.pack(&space.start, Phase::FIRST));
        Tag::new(Way::Forward, 0).stamp(&mut layer);
        closed.insert(&layer, budget)?;
        Ok(Pass { closed, layer, depth: 0, record: (HOPELESS, 0) })
    }

    /// Makes the next layer, unless it meets a goal, whose record it returns.
    fn extend(
        &mut self,
        pass: &mut Pass,
        heuristic: Heuristic<'_>,
        enough: u64,
        budget: &Budget,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let Beam { position, estimate, rng, memory, .. } = self;
        let (space, width) = (heuristic.space, heuristic.space.packing.width);
        pass.depth += 1;
        let (tag, too_far) =
            (Tag::new(Way::Forward, pass.depth), enough.saturating_sub(pass.depth).min(HOPELESS as u64));
        // By estimate, the records of the successors.
        let mut buckets = BTreeMap::<i64, Vec<u64>>::new();
        let (mut key, mut goal, mut count) = (vec![0; width], None, 0);
        for record in pass.layer.chunks_exact(width) {
            space.unpack(record, position);
            let own = estimate.of(heuristic, position, meter)?;
            pass.record = pass.record.min((own, pass.depth));
            let (disorder, before) = (space.disorder(&position.cells), count);
            position.for_each_move(space, Way::Forward, meter, |position, step| {
                let left = estimate.after(heuristic, step).max(0);
                if (left as u64) < too_far {
                    space.pack_after(position, step, &mut key);
                    tag.stamp(&mut key);
                    append(buckets.entry(left).or_default(), &key);
                    count += 1;
                    if space.reaches_goal(disorder, step) {
                        goal = Some(key.clone());
                    }
                }
            })?;
            if goal.is_some() {
                return Ok(goal);
            }
            meter.spend(500 + (50 + 5 * width) * (count - before))?;
            memory.resize(12 * width * count + 8 * pass.layer.len())?;
        }
        pass.layer.clear();
        for mut records in buckets.into_values() {
            while !records.is_empty() && pass.layer.len() / width < self.width {
                meter.spend(150)?;
                let (chosen, last) = (width * rng.usize(..records.len() / width), records.len() - width);
                if pass.closed.insert(&records[chosen..][..width], budget)? {
                    append(&mut pass.layer, &records[chosen..][..width]);
                }
                records.copy_within(last.., chosen);
                records.truncate(last);
            }
        }
        Ok(None)
    }
}
