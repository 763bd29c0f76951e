//! Beam search for several loads. A step brings one of the nearest holes in front of a load, and moves that one nearer.
//!
//! Nearer means that the loads' distances, under their best matching to goals, add up to one less. So all positions of a
//! layer have the same distance left, and are ranked by their cost by how far the loads are from holes, and by
//! the steps that they must take in a straight line, where a hole has a longer way round.

use fastrand::Rng;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Assignment, Flood, Graph, UNREACHED, distances};
use fewest_base::work::Meter;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::store::Store;

/// The place of a load that has left.
const GONE: u32 = u32::MAX;
/// With more goal cells, each load counts its nearest.
const MOST_MATCHED: usize = 24;
/// The most holes that are tried for one move, and how much further than the nearest they may be.
const MOST_CHOICES: usize = 3;
const MOST_FURTHER: u32 = 3;

/// By load, rising within each label.
type Loads = SmallVec<[u32; 6]>;

struct Node {
    loads: Loads,
    holes: SmallVec<[u32; 14]>,
    cost: u64,
    /// Into the advances.
    last: u32,
}

/// A load's move, the hole that it goes into, and the advance before.
#[derive(Clone, Copy)]
struct Advance {
    from: u32,
    to: u32,
    hole: u32,
    leaves: bool,
    before: u32,
}

struct Candidate {
    rank: f32,
    cost: u64,
    hash: u64,
    parent: u32,
    /// Into the layer's arrangements of loads.
    loads: u32,
    advance: Advance,
}

/// What each move between a load and its nearest hole is taken to cost, and its second nearest; and each straight step.
#[derive(Clone, Copy)]
pub(super) struct Weights([f32; 3]);

impl Weights {
    /// No one ranking is best in every store.
    pub(super) fn random(rng: &mut Rng) -> Weights {
        Weights([0.25 + 0.5 * rng.f32(), 0.25 * rng.f32(), 1.5 * rng.f32()])
    }
}

pub(super) struct Beam {
    /// The distances from each vertex that has been asked about, and nothing for the others.
    from: Vec<Vec<u32>>,
    /// The vertices on which loads stay, unless they are too many to match.
    goals: Vec<u32>,
    /// The [straight] steps toward each of those, and toward each load's nearest goal.
    straight: (Vec<Vec<u32>>, Vec<Vec<u32>>),
    left: FxHashMap<Loads, (u64, u32)>,
    memory: Reservation,
}

impl Beam {
    pub(super) fn new(store: &Store<'_>, budget: &Budget) -> Result<Beam, Stop> {
        let mut goals: Vec<u32> =
            store.loads.iter().filter(|load| !load.leaves).flat_map(|load| &load.goals).copied().collect();
        goals.sort_unstable();
        goals.dedup();
        goals.truncate(if goals.len() <= MOST_MATCHED { MOST_MATCHED } else { 0 });
        let (len, left) = (store.board.len(), FxHashMap::default());
        let mut beam = Beam {
            from: vec![Vec::new(); len],
            goals,
            straight: Default::default(),
            left,
            memory: budget.reserve(24 * len)?,
        };
        beam.goals.clone().into_iter().try_for_each(|goal| beam.measure(store, goal, budget))?;
        beam.memory.grow(4 * len * (beam.goals.len() + store.loads.len()))?;
        let of = |distances: &Vec<u32>| straight(&store.board.graph, distances, budget);
        beam.straight = (
            beam.goals.iter().map(|&goal| of(&beam.from[goal as usize])).collect::<Result<_, _>>()?,
            store.loads.iter().map(|load| of(&load.to_goal)).collect::<Result<_, _>>()?,
        );
        Ok(beam)
    }

    fn measure(&mut self, store: &Store<'_>, vertex: u32, budget: &Budget) -> Result<(), Stop> {
        if self.from[vertex as usize].is_empty() {
            self.memory.grow(4 * store.board.len())?;
            self.from[vertex as usize] = distances(&store.board.graph, [vertex], budget)?;
        }
        Ok(())
    }

    /// The loads' distances together, and their straight steps.
    fn left(&mut self, store: &Store<'_>, loads: &Loads, meter: &mut Meter<'_>) -> Result<(u64, u32), Stop> {
        if let Some(&left) = self.left.get(loads) {
            return Ok(left);
        }
        let (mut assignment, mut rows, mut left) = (Assignment::new(self.goals.len()), 0..self.goals.len(), 0);
        let (mut matched, mut straight) = (Loads::new(), 0);
        for ((load, own), &at) in store.loads.iter().zip(&self.straight.1).zip(loads).filter(|(_, at)| **at != GONE) {
            let to =
                |goal: &u32| if load.goals.contains(goal) { self.from[*goal as usize][at as usize] } else { UNREACHED };
            match (!load.leaves).then(|| rows.next()).flatten() {
                Some(row) => {
                    assignment.set_row(row, &self.goals.iter().map(to).collect::<Vec<_>>());
                    matched.push(at);
                }
                None => (left, straight) = (left + u64::from(load.to_goal[at as usize]), straight + own[at as usize]),
            }
        }
        meter.spend(300 + 20 * self.goals.len() * loads.len())?;
        self.memory.grow(100)?;
        left += assignment.solve();
        let columns = assignment.columns().zip(&self.straight.0);
        straight += columns.filter_map(|((row, _), own)| Some(own[*matched.get(row)? as usize])).sum::<u32>();
        Ok(*self.left.entry(loads.clone()).or_insert((left, straight)))
    }

    /// The moves of a plan that costs less than `enough`, if a beam of this width finds one.
    pub(super) fn pass(
        &mut self,
        store: &Store<'_>,
        (width, weights): (usize, Weights),
        enough: u64,
        budget: &Budget,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<(u32, u32)>>, Stop> {
        let mut loads: Loads = store.loads.iter().map(|load| load.start).collect();
        sort(store, &mut loads);
        let (first, mut memory) = (self.left(store, &loads, meter)?.0, budget.reserve(0)?);
        let mut layer = vec![Node { loads, holes: store.holes[..].into(), cost: 0, last: u32::MAX }];
        let (mut advances, mut flood) = (Vec::new(), Flood::new(&store.board.graph, budget));
        for left in (0..first).rev() {
            layer.sort_by(|one, other| one.loads.cmp(&other.loads));
            let (mut candidates, mut arrangements, mut parent) = (Vec::new(), Vec::new(), 0);
            for nodes in layer.chunk_by(|one, other| one.loads == other.loads) {
                for (loads, advance) in self.advances(store, &nodes[0].loads, left, budget, meter)? {
                    flood.search(&[advance.to], |vertex| !nodes[0].loads.contains(&vertex), far_enough(nodes))?;
                    meter.spend(10 * flood.queue.len() + 20 * nodes.len() * store.holes.len() * loads.len())?;
                    let ahead = weights.0[2] * self.left[&loads].1 as f32;
                    let waiting = store
                        .loads
                        .iter()
                        .zip(&loads)
                        .filter(|&(load, &at)| at != GONE && load.to_goal[at as usize] > 0);
                    let rows: SmallVec<[&[u32]; 8]> = waiting.map(|(_, &at)| &self.from[at as usize][..]).collect();
                    for (parent, node) in (parent..).zip(nodes) {
                        for (moves, hole) in
                            nearest(&flood, &node.holes).filter(|own| node.cost + u64::from(own.0) + 1 + left < enough)
                        {
                            let (cost, advance) =
                                (node.cost + u64::from(moves) + 1, Advance { hole, before: node.last, ..advance });
                            let holes = || holes_after(&node.holes, advance);
                            let rank = cost as f32
                                + ahead
                                + rows
                                    .iter()
                                    .map(|row| weights.of(holes().map(|hole| row[hole as usize])))
                                    .sum::<f32>();
                            let cells = holes()
                                .map(u64::from)
                                .chain(loads.iter().zip(1u64..).map(|(&at, load)| load << 32 | u64::from(at)));
                            let (hash, loads) =
                                (cells.fold(0, |hash, cell| hash ^ mixed(cell)), arrangements.len() as u32);
                            candidates.push(Candidate { rank, cost, hash, parent, loads, advance });
                        }
                    }
                    arrangements.push(loads);
                }
                parent += nodes.len() as u32;
                memory.resize(
                    2 * (size_of_val(&*candidates) + size_of_val(&*advances)) + width * 8 * store.holes.len(),
                )?;
            }
            meter.spend(60 * candidates.len())?;
            candidates.sort_unstable_by(|one, other| one.rank.total_cmp(&other.rank).then(one.hash.cmp(&other.hash)));
            // No one arrangement of the loads may crowd the others out.
            let (mut seen, mut counts, most) =
                (FxHashSet::default(), FxHashMap::<&Loads, usize>::default(), 2 + width / 16);
            let kept = candidates.iter().filter(|own| {
                let count = counts.entry(&arrangements[own.loads as usize]).or_default();
                let is_kept = *count < most && seen.insert(own.hash);
                *count += usize::from(is_kept);
                is_kept
            });
            let node = |own: &Candidate| {
                advances.push(own.advance);
                let holes = holes_after(&layer[own.parent as usize].holes, own.advance).collect();
                Node {
                    loads: arrangements[own.loads as usize].clone(),
                    holes,
                    cost: own.cost,
                    last: advances.len() as u32 - 1,
                }
            };
            layer = kept.take(width).map(node).collect();
            if layer.is_empty() {
                return Ok(None);
            }
        }
        let last = layer.iter().min_by_key(|node| node.cost).and_then(|node| advances.get(node.last as usize));
        let path: Vec<&Advance> = std::iter::successors(last, |own| advances.get(own.before as usize)).collect();
        let (mut shifter, mut loads) =
            (store.shifter(budget)?, Vec::from_iter(store.loads.iter().map(|load| load.start)));
        for &Advance { from, to, hole, leaves, .. } in path.into_iter().rev() {
            shifter.fetch(Some(hole), to, &loads)?;
            shifter.advance(from, to, leaves);
            loads.retain(|&at| at != from);
            loads.extend((!leaves).then_some(to));
        }
        Ok(Some(shifter.moves))
    }

    /// The moves of single loads after which their distances come to `left`, each with where the loads then stand.
    fn advances(
        &mut self,
        store: &Store<'_>,
        loads: &Loads,
        left: u64,
        budget: &Budget,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<(Loads, Advance)>, Stop> {
        let mut found = Vec::new();
        for (number, &from) in loads.iter().enumerate().filter(|(_, from)| **from != GONE) {
            self.measure(store, from, budget)?;
            for &to in store.board.graph.adjacent(from).iter().filter(|to| !loads.contains(to)) {
                let (mut after, load) = (loads.clone(), &store.loads[number]);
                let leaves = load.leaves && load.to_goal[to as usize] == 0;
                after[number] = if leaves { GONE } else { to };
                sort(store, &mut after);
                if self.left(store, &after, meter)?.0 == left {
                    self.measure(store, to, budget)?;
                    found.push((after, Advance { from, to, hole: to, leaves, before: 0 }));
                }
            }
        }
        Ok(found)
    }
}

impl Weights {
    #[inline]
    fn of(self, distances: impl Iterator<Item = u32>) -> f32 {
        let [first, second] =
            distances.fold([UNREACHED; 2], |[first, second], own| [first.min(own), second.min(first.max(own))]);
        self.0[0] * first as f32 + self.0[1] * second.min(first.saturating_add(6)) as f32
    }
}

/// By vertex: the fewest pairs of steps on a shortest way to a goal that have no other way between their ends.
fn straight(graph: &Graph, distances: &[u32], budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut order: Vec<u32> =
        (0..graph.len() as u32).filter(|&vertex| distances[vertex as usize] != UNREACHED).collect();
    order.sort_unstable_by_key(|&vertex| distances[vertex as usize]);
    let nearer = |from: u32| {
        graph.adjacent(from).iter().copied().filter(move |&to| distances[to as usize] < distances[from as usize])
    };
    // By vertex: each first step, with the count from there on.
    let (mut steps, mut ticker) = (vec![SmallVec::<[(u32, u32); 2]>::new(); graph.len()], budget.ticker());
    for from in order {
        ticker.spend(graph.adjacent(from).len().pow(2))?;
        let is_straight =
            |via: u32, to: u32| nearer(from).all(|other| other == via || !graph.adjacent(other).contains(&to));
        let least =
            |via: u32| steps[via as usize].iter().map(|&(to, count)| count + u32::from(is_straight(via, to))).min();
        steps[from as usize] = nearer(from).map(|via| (via, least(via).unwrap_or(0))).collect();
    }
    Ok(steps.iter().map(|own| own.iter().map(|step| step.1).min().unwrap_or(0)).collect())
}

fn sort(store: &Store<'_>, mut loads: &mut [u32]) {
    for own in store.loads.chunk_by(|one, other| one.label == other.label) {
        loads.split_off_mut(..own.len()).into_iter().for_each(<[u32]>::sort_unstable);
    }
}

/// Ends a flood once each node has a hole, and those that are a little further have been met too.
fn far_enough(nodes: &[Node]) -> impl FnMut(u32, u32) -> bool {
    let (mut served, mut last) = (if nodes.len() <= 4 { 0u8 } else { u8::MAX }, UNREACHED);
    move |vertex, depth| {
        for (bit, node) in nodes.iter().enumerate().take(if served == u8::MAX { 0 } else { 4 }) {
            served |= u8::from(node.holes.contains(&vertex)) << bit;
        }
        if nodes.len() <= 4 && served.count_ones() as usize == nodes.len() {
            last = last.min(depth + MOST_FURTHER);
        }
        depth > last
    }
}

/// The holes that are worth bringing to where the flood began, each with the moves that this takes.
fn nearest(flood: &Flood<'_>, holes: &[u32]) -> impl Iterator<Item = (u32, u32)> + use<> {
    let mut found: SmallVec<[(u32, u32); 16]> =
        holes.iter().filter_map(|&hole| Some((flood.depth(hole)?, hole))).collect();
    found.sort_unstable();
    let most = found.first().map_or(0, |own| if own.0 == 0 { 0 } else { own.0 + MOST_FURTHER });
    found.into_iter().take(MOST_CHOICES).take_while(move |own| own.0 <= most)
}

#[inline]
fn holes_after(holes: &[u32], Advance { from, to, hole, leaves, .. }: Advance) -> impl Iterator<Item = u32> {
    holes.iter().map(move |&own| if own == hole { from } else { own }).chain(leaves.then_some(to))
}

/// A different number for each, with its bits well mixed.
pub(super) fn mixed(number: u64) -> u64 {
    let product = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
