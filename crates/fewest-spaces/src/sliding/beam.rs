//! Beam search for a plan where breadth-first search is too large, again and again with wider layers.
//!
//! Two kinds of beam take turns. One keeps the positions nearest to the goal, which suits an open board. On a crowded
//! one distance says little, so the other keeps a few positions for each *atom*: the placement that a piece has just
//! reached, with those of the pieces that have a goal. That is novelty pruning (Lipovetzky and Geffner, 2012), by layers.

use fastrand::Rng;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};
use fewest_portfolio::{Incumbent, Resumable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{FORWARD, Mover};
use super::neighbourhood::Neighbourhood;
use super::occupancy::Occupancy;
use super::placements::NOWHERE;
use super::shard::shard_of;
use super::space::{Field, Key, Space};
use super::steps;

const METHOD: &str = "beam";
/// Many small sets, so that growing one never stalls the search.
const SHARDS: usize = 64;
/// With more pieces that have a goal, their distance stands for their placements in an atom.
const MOST_TRACKED: usize = 2;
/// A beam by distance keeps this many positions for each that one by novelty keeps for an atom.
const WIDTH_BY_DISTANCE: usize = 64;

pub(super) struct Beam<'a, O: Occupancy, const W: usize> {
    space: &'a Space<'a, O, W>,
    mover: Mover<'a, O, W>,
    tracked: Vec<Field>,
    rng: Rng,
    /// It gets half of the work once there is a plan, and a fifth before.
    neighbourhood: Neighbourhood<'a, O, W>,
    /// How much more work it has had than the beams.
    lead: i64,
    /// The beams before this one. Odd ones go by novelty.
    pass: u32,
    /// Each with its parent.
    nodes: Vec<(Key<W>, u32)>,
    seen: Vec<FxHashSet<Key<W>>>,
    /// What is left to expand of the layer at `depth`.
    waiting: Vec<u32>,
    depth: u64,
    /// The next layer so far, each with its distance and its parent.
    candidates: Vec<(u64, Key<W>, u32)>,
    /// By atom: the positions that the next layer has.
    counts: FxHashMap<u64, usize>,
    /// The least distance so far, and the depth at which it was reached.
    nearest: (u64, u64),
    /// Whether the beam has left nothing out for its width, so that a wider one is no use.
    is_whole: bool,
    memory: Reservation,
}

impl<'a, O: Occupancy, const W: usize> Beam<'a, O, W> {
    pub(super) fn new(space: &'a Space<'a, O, W>, seed: u64, budget: &Budget) -> Result<Self, Stop> {
        let placements = &space.placements;
        let has_goal = |field: &&Field| {
            placements.all[placements.groups[field.group as usize].placements.clone()].iter().any(|own| own.left[0] > 0)
        };
        let tracked: Vec<Field> = space.fields.iter().filter(has_goal).copied().collect();
        let mut beam = Beam {
            space,
            mover: Mover::new(space),
            tracked: if tracked.len() <= MOST_TRACKED { tracked } else { Vec::new() },
            rng: Rng::with_seed(seed),
            neighbourhood: Neighbourhood::new(space, budget)?,
            lead: 0,
            pass: 0,
            nodes: Vec::new(),
            seen: Vec::new(),
            waiting: Vec::new(),
            depth: 0,
            candidates: Vec::new(),
            counts: FxHashMap::default(),
            nearest: (u64::MAX, 0),
            is_whole: true,
            memory: budget.reserve(0)?,
        };
        beam.begin(0);
        Ok(beam)
    }

    fn begin(&mut self, pass: u32) {
        let start = self.space.start();
        (self.pass, self.depth, self.nearest, self.is_whole) = (pass, 0, (u64::MAX, 0), true);
        (self.nodes, self.waiting, self.seen) = (vec![(start, u32::MAX)], vec![0], vec![FxHashSet::default(); SHARDS]);
        self.seen[shard_of(&start, SHARDS)].insert(start);
        self.candidates.clear();
        self.counts.clear();
    }

    fn is_by_novelty(&self) -> bool {
        self.pass % 2 == 1
    }

    fn quota(&self) -> usize {
        1 << (self.pass / 2).min(24)
    }

    /// Adds the node's successors to the candidates, and returns one that is a goal.
    fn expand(&mut self, node: u32, enough: u64) -> Option<Key<W>> {
        let (is_by_novelty, quota, mut goal) = (self.is_by_novelty(), self.quota(), None);
        let Beam { space, mover, tracked, seen, candidates, counts, is_whole, .. } = self;
        let too_far = enough.saturating_sub(self.depth + 1).min(NOWHERE.into());
        mover.expand(&self.nodes[node as usize].0, FORWARD, |next| {
            if next.left >= too_far {
                return;
            } else if next.left == 0 && space.is_goal(&next.key) {
                goal = Some(next.key);
            }
            let seen = &mut seen[shard_of(&next.key, SHARDS)];
            if is_by_novelty {
                let stage =
                    tracked.iter().fold(next.left, |stage, field| stage << 20 ^ u64::from(field.get(&next.key)));
                let count = counts.entry(stage << 20 ^ u64::from(next.to)).or_default();
                *is_whole &= *count < quota;
                if *count < quota && seen.insert(next.key) {
                    *count += 1;
                    candidates.push((next.left, next.key, node));
                }
            } else if !seen.contains(&next.key) {
                candidates.push((next.left, next.key, node));
            }
        });
        goal
    }

    /// Keeps the best candidates by distance.
    fn thin(&mut self) {
        let width = WIDTH_BY_DISTANCE * self.quota();
        // By their hashes, so that ties do not all go to the same piece.
        self.candidates.sort_unstable_by_key(|(left, key, _)| (*left, super::shard::hash(key)));
        self.candidates.dedup_by_key(|own| own.1);
        self.is_whole &= self.candidates.len() <= width;
        self.candidates.truncate(width);
    }

    /// False if the beam has ended.
    fn next_layer(&mut self) -> bool {
        self.depth += 1;
        if !self.is_by_novelty() {
            self.thin();
            self.nearest = self.nearest.min((self.candidates.first().map_or(u64::MAX, |own| own.0), self.depth));
        }
        for (_, key, parent) in self.candidates.drain(..) {
            self.seen[shard_of(&key, SHARDS)].insert(key);
            self.waiting.push(self.nodes.len() as u32);
            self.nodes.push((key, parent));
        }
        self.rng.shuffle(&mut self.waiting);
        self.counts.clear();
        // A beam that has wandered for long makes room for a wider one, which may wander for longer.
        let patience =
            self.space.fields.len() as u64 * if self.is_by_novelty() { 40 + 4 * u64::from(self.pass) } else { 2 };
        let is_lost = !self.is_whole && self.depth > self.nearest.1 + patience;
        !self.waiting.is_empty() && !is_lost
    }
}

impl<O: Occupancy, const W: usize> Resumable for Beam<'_, O, W> {
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let mut meter = Meter::new(budget);
        while meter.total < work && !incumbent.is_settled() {
            if self.lead < 0 {
                let before = meter.total;
                if let Some(path) = self.neighbourhood.round(&mut self.rng, &mut meter)? {
                    incumbent.offer_plan(METHOD, self.space.placements.puzzle, steps::along(self.space, path));
                }
                self.lead += (meter.total - before) as i64 * if incumbent.cost().is_none() { 4 } else { 1 };
            }
            let Some(node) = self.waiting.pop() else {
                if !self.next_layer() {
                    if self.is_whole {
                        return Ok(false);
                    }
                    self.begin(self.pass + 1);
                }
                continue;
            };
            let before = self.mover.work;
            if let Some(goal) = self.expand(node, incumbent.cost().unwrap_or(u64::MAX)) {
                let earlier =
                    std::iter::successors(self.nodes.get(node as usize), |own| self.nodes.get(own.1 as usize));
                let mut path: Vec<Key<W>> = [goal].into_iter().chain(earlier.map(|own| own.0)).collect();
                path.reverse();
                incumbent.offer_plan(METHOD, self.space.placements.puzzle, steps::along(self.space, &path));
                budget.report(incumbent.progress());
                self.neighbourhood.adopt(path);
                self.begin(self.pass + 1);
            } else if !self.is_by_novelty() && self.candidates.len() > 8 * WIDTH_BY_DISTANCE * self.quota() {
                self.thin();
            }
            meter.spend(3 * (self.mover.work - before) as usize)?;
            self.lead -= 3 * (self.mover.work - before) as i64;
            if node % 64 == 0 {
                self.memory.resize((self.nodes.len() + self.candidates.len()) * (16 + 4 * size_of::<Key<W>>()))?;
            }
        }
        Ok(!incumbent.is_settled())
    }
}
