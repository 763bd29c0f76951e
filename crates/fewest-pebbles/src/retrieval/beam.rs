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
/// A second hole counts as at most so much further from a load than the first.
const SECOND_HOLE_REACH: u32 = 6;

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

/// What a position's rank adds to its cost.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// For each move between a load and its nearest hole, and its second nearest.
    nearest_hole: f32,
    second_hole: f32,
    straight_step: f32,
}

impl Weights {
    /// No one ranking is best in every store.
    pub(super) fn random(rng: &mut Rng) -> Weights {
        Weights { nearest_hole: 0.25 + 0.5 * rng.f32(), second_hole: 0.25 * rng.f32(), straight_step: 1.5 * rng.f32() }
    }

    /// The part of the rank for one load, whose holes are at these distances.
    #[inline]
    fn of_holes(self, distances: impl Iterator<Item = u32>) -> f32 {
        let two_least =
            |[first, second]: [u32; 2], distance: u32| [first.min(distance), second.min(first.max(distance))];
        let [first, second] = distances.fold([UNREACHED; 2], two_least);
        self.nearest_hole * first as f32 + self.second_hole * second.min(first.saturating_add(SECOND_HOLE_REACH)) as f32
    }
}

/// What the loads have yet to do, together.
#[derive(Clone, Copy)]
struct Left {
    distance: u64,
    straight_steps: u32,
}

/// The candidates for one layer.
struct Pool {
    candidates: Vec<Candidate>,
    arrangements: Vec<Loads>,
    weights: Weights,
    /// A candidate must cost less than this to be of use.
    too_dear: u64,
}

pub(super) struct Beam {
    /// The distances from each vertex that has been asked about, and nothing for the others.
    from: Vec<Vec<u32>>,
    /// The vertices on which loads stay, unless they are too many to match.
    goals: Vec<u32>,
    /// The [straight] steps toward each of those.
    straight_to_goals: Vec<Vec<u32>>,
    /// The same toward each load's nearest goal.
    straight_of_loads: Vec<Vec<u32>>,
    left: FxHashMap<Loads, Left>,
    memory: Reservation,
}

impl Beam {
    pub(super) fn new(store: &Store<'_>, budget: &Budget) -> Result<Beam, Stop> {
        let mut goals: Vec<u32> =
            store.loads.iter().filter(|load| !load.leaves).flat_map(|load| &load.goals).copied().collect();
        goals.sort_unstable();
        goals.dedup();
        if goals.len() > MOST_MATCHED {
            goals.clear();
        }
        let len = store.board.len();
        let mut beam = Beam {
            from: vec![Vec::new(); len],
            goals: goals.clone(),
            straight_to_goals: Vec::new(),
            straight_of_loads: Vec::new(),
            left: FxHashMap::default(),
            memory: budget.reserve(24 * len)?,
        };
        for &goal in &goals {
            beam.measure(store, goal, budget)?;
        }
        beam.memory.grow(4 * len * (goals.len() + store.loads.len()))?;
        for goal in goals {
            beam.straight_to_goals.push(straight(&store.board.graph, &beam.from[goal as usize], budget)?);
        }
        for load in &store.loads {
            beam.straight_of_loads.push(straight(&store.board.graph, &load.to_goal, budget)?);
        }
        Ok(beam)
    }

    fn measure(&mut self, store: &Store<'_>, vertex: u32, budget: &Budget) -> Result<(), Stop> {
        if self.from[vertex as usize].is_empty() {
            self.memory.grow(4 * store.board.len())?;
            self.from[vertex as usize] = distances(&store.board.graph, [vertex], budget)?;
        }
        Ok(())
    }

    /// Under the best matching of loads to goals.
    fn left(&mut self, store: &Store<'_>, loads: &Loads, meter: &mut Meter<'_>) -> Result<Left, Stop> {
        if let Some(&left) = self.left.get(loads) {
            return Ok(left);
        }
        let mut left = Left { distance: 0, straight_steps: 0 };
        let mut assignment = Assignment::new(self.goals.len());
        // Where the load of each row of the assignment stands.
        let mut matched = Loads::new();
        for ((load, straight), &at) in store.loads.iter().zip(&self.straight_of_loads).zip(loads) {
            if at == GONE {
                continue;
            }
            if load.leaves || matched.len() == self.goals.len() {
                left.distance += u64::from(load.to_goal[at as usize]);
                left.straight_steps += straight[at as usize];
            } else {
                let to = |goal: &u32| {
                    if load.goals.contains(goal) { self.from[*goal as usize][at as usize] } else { UNREACHED }
                };
                assignment.set_row(matched.len(), &self.goals.iter().map(to).collect::<Vec<_>>());
                matched.push(at);
            }
        }
        meter.spend(300 + 20 * self.goals.len() * loads.len())?;
        self.memory.grow(100)?;
        left.distance += assignment.solve();
        for ((row, _), straight) in assignment.columns().zip(&self.straight_to_goals) {
            if let Some(&at) = matched.get(row) {
                left.straight_steps += straight[at as usize];
            }
        }
        self.left.insert(loads.clone(), left);
        Ok(left)
    }

    /// The moves of a plan that costs less than `enough`, if a beam of this width finds one.
    pub(super) fn pass(
        &mut self,
        store: &Store<'_>,
        width: usize,
        weights: Weights,
        enough: u64,
        budget: &Budget,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<(u32, u32)>>, Stop> {
        let mut loads: Loads = store.loads.iter().map(|load| load.start).collect();
        sort(store, &mut loads);
        let distance = self.left(store, &loads, meter)?.distance;
        let mut memory = budget.reserve(0)?;
        let mut layer = vec![Node { loads, holes: store.holes[..].into(), cost: 0, last: u32::MAX }];
        let mut advances = Vec::new();
        let mut flood = Flood::new(&store.board.graph, budget);
        for left in (0..distance).rev() {
            layer.sort_by(|one, other| one.loads.cmp(&other.loads));
            let mut pool = Pool {
                candidates: Vec::new(),
                arrangements: Vec::new(),
                weights,
                too_dear: enough.saturating_sub(left),
            };
            let mut first = 0;
            for nodes in layer.chunk_by(|one, other| one.loads == other.loads) {
                for (loads, advance) in self.advances(store, &nodes[0].loads, left, budget, meter)? {
                    flood.search(&[advance.to], |vertex| !nodes[0].loads.contains(&vertex), far_enough(nodes))?;
                    meter.spend(10 * flood.queue.len() + 20 * nodes.len() * store.holes.len() * loads.len())?;
                    self.add_candidates(store, (first..).zip(nodes), loads, advance, &flood, &mut pool);
                }
                first += nodes.len() as u32;
                let lists = size_of_val(&*pool.candidates) + size_of_val(&*advances);
                memory.resize(2 * lists + width * 8 * store.holes.len())?;
            }
            meter.spend(60 * pool.candidates.len())?;
            layer = pool.best(width, &layer, &mut advances);
            if layer.is_empty() {
                return Ok(None);
            }
        }
        let last = layer.iter().min_by_key(|node| node.cost).and_then(|node| advances.get(node.last as usize));
        let path_back = std::iter::successors(last, |advance| advances.get(advance.before as usize));
        single_moves(store, path_back.collect(), budget).map(Some)
    }

    /// Makes one advance from each of these numbered nodes, with each hole that is worth bringing.
    ///
    /// The `flood` began on the advance's target, and the loads then stand on `loads`.
    fn add_candidates<'a>(
        &self,
        store: &Store<'_>,
        nodes: impl Iterator<Item = (u32, &'a Node)>,
        loads: Loads,
        advance: Advance,
        flood: &Flood<'_>,
        pool: &mut Pool,
    ) {
        let weights = pool.weights;
        let for_straight_steps = weights.straight_step * self.left[&loads].straight_steps as f32;
        let not_home =
            store.loads.iter().zip(&loads).filter(|&(load, &at)| at != GONE && load.to_goal[at as usize] > 0);
        let from_loads: SmallVec<[&[u32]; 8]> = not_home.map(|(_, &at)| &self.from[at as usize][..]).collect();
        let hash_of_loads =
            loads.iter().zip(1u64..).fold(0, |hash, (&at, load)| hash ^ mixed(load << 32 | u64::from(at)));
        for (parent, node) in nodes {
            for (moves, hole) in nearest(flood, &node.holes) {
                let cost = node.cost + u64::from(moves) + 1;
                if cost >= pool.too_dear {
                    continue;
                }
                let advance = Advance { hole, before: node.last, ..advance };
                let holes = || holes_after(&node.holes, advance);
                let of_load = |from_load: &&[u32]| weights.of_holes(holes().map(|hole| from_load[hole as usize]));
                let rank = cost as f32 + for_straight_steps + from_loads.iter().map(of_load).sum::<f32>();
                let hash = holes().fold(hash_of_loads, |hash, hole| hash ^ mixed(hole.into()));
                let loads = pool.arrangements.len() as u32;
                pool.candidates.push(Candidate { rank, cost, hash, parent, loads, advance });
            }
        }
        pool.arrangements.push(loads);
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
                let mut after = loads.clone();
                let load = &store.loads[number];
                let leaves = load.leaves && load.to_goal[to as usize] == 0;
                after[number] = if leaves { GONE } else { to };
                sort(store, &mut after);
                if self.left(store, &after, meter)?.distance == left {
                    self.measure(store, to, budget)?;
                    found.push((after, Advance { from, to, hole: to, leaves, before: 0 }));
                }
            }
        }
        Ok(found)
    }
}

impl Pool {
    /// The next layer after `layer`: the best `width` candidates. Their advances are added to the list.
    fn best(mut self, width: usize, layer: &[Node], advances: &mut Vec<Advance>) -> Vec<Node> {
        self.candidates.sort_unstable_by(|one, other| one.rank.total_cmp(&other.rank).then(one.hash.cmp(&other.hash)));
        // No one arrangement of the loads may crowd the others out.
        let most_alike = 2 + width / 16;
        let mut counts = FxHashMap::<&Loads, usize>::default();
        let mut seen = FxHashSet::default();
        let mut next = Vec::new();
        for candidate in &self.candidates {
            if next.len() == width {
                break;
            }
            let loads = &self.arrangements[candidate.loads as usize];
            let alike = counts.entry(loads).or_default();
            if *alike == most_alike || !seen.insert(candidate.hash) {
                continue;
            }
            *alike += 1;
            let holes = holes_after(&layer[candidate.parent as usize].holes, candidate.advance).collect();
            next.push(Node { loads: loads.clone(), holes, cost: candidate.cost, last: advances.len() as u32 });
            advances.push(candidate.advance);
        }
        next
    }
}

/// The moves that make these advances, which are given from the last back.
fn single_moves(store: &Store<'_>, path_back: Vec<&Advance>, budget: &Budget) -> Result<Vec<(u32, u32)>, Stop> {
    let mut shifter = store.shifter(budget)?;
    let mut loads: Vec<u32> = store.loads.iter().map(|load| load.start).collect();
    for &Advance { from, to, hole, leaves, .. } in path_back.into_iter().rev() {
        shifter.fetch(Some(hole), to, &loads)?;
        shifter.advance(from, to, leaves);
        loads.retain(|&at| at != from);
        if !leaves {
            loads.push(to);
        }
    }
    Ok(shifter.moves)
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
    let mut steps = vec![SmallVec::<[(u32, u32); 2]>::new(); graph.len()];
    let mut ticker = budget.ticker();
    for from in order {
        ticker.spend(graph.adjacent(from).len().pow(2))?;
        let is_straight =
            |via: u32, to: u32| nearer(from).all(|other| other == via || !graph.adjacent(other).contains(&to));
        let least =
            |via: u32| steps[via as usize].iter().map(|&(to, count)| count + u32::from(is_straight(via, to))).min();
        steps[from as usize] = nearer(from).map(|via| (via, least(via).unwrap_or(0))).collect();
    }
    Ok(steps.iter().map(|firsts| firsts.iter().map(|&(_, count)| count).min().unwrap_or(0)).collect())
}

fn sort(store: &Store<'_>, mut loads: &mut [u32]) {
    for of_label in store.loads.chunk_by(|one, other| one.label == other.label) {
        let (cells, rest) = loads.split_at_mut(of_label.len());
        cells.sort_unstable();
        loads = rest;
    }
}

/// Ends a flood once each node has a hole, and those that are a little further have been met too.
///
/// For many nodes it never does, since the test would take longer than the flood.
fn far_enough(nodes: &[Node]) -> impl FnMut(u32, u32) -> bool {
    let are_few = nodes.len() <= 4;
    // A bit for each node that has a hole.
    let mut served = 0u8;
    let mut last = UNREACHED;
    move |vertex, depth| {
        if !are_few {
            return false;
        }
        for (bit, node) in nodes.iter().enumerate() {
            served |= u8::from(node.holes.contains(&vertex)) << bit;
        }
        if served.count_ones() as usize == nodes.len() {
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
    let most = match found.first() {
        None | Some((0, _)) => 0,
        Some((least, _)) => least + MOST_FURTHER,
    };
    found.into_iter().take(MOST_CHOICES).take_while(move |&(moves, _)| moves <= most)
}

#[inline]
fn holes_after(holes: &[u32], Advance { from, to, hole, leaves, .. }: Advance) -> impl Iterator<Item = u32> {
    holes.iter().map(move |&other| if other == hole { from } else { other }).chain(leaves.then_some(to))
}

/// A different number for each, with its bits well mixed.
pub(super) fn mixed(number: u64) -> u64 {
    let product = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
