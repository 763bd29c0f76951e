//! A lower bound for one load that charges each of its moves for the hole that it goes into, and is mostly the optimum.
//!
//! That hole was there at the start, or the load left it behind, and it has travelled at least the distance between. The
//! search is A* over the load's moves, and is small because it forgets, as ng-routes do (Baldacci, Mingozzi and Roberti,
//! 2011). With a *recall* of r and a *cap* of r + 2, a move takes one of these:
//!
//! - a first hole, unless that was taken and the load has stayed within the cap of it since;
//! - one of r holes that the load left: the last two, which must go round it, and of the others those nearest the goal;
//! - any other, for the cap. It costs less only if a forgotten hole is nearly as close to the goal, or an exit is near.

use std::collections::hash_map::Entry;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Flood, Queue, UNREACHED, distances};
use fewest_base::work::Meter;
use fewest_model::answer::evidence::fetch::Fetch;
use fewest_portfolio::Incumbent;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::store::{Load, METHOD, Store};

pub(super) const MOST_RECALL: usize = 4;
const NONE: u32 = u32::MAX;
/// The positions of one search, which `check` must repeat.
const MOST_POSITIONS: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    load: u32,
    /// Holes that it left, or [`NONE`]: the last, the one before, and then others by their distance from the goal.
    trail: [u32; MOST_RECALL],
    /// No forgotten hole is nearer to the goal.
    forgotten: u32,
    /// Of the first holes, sorted.
    taken: SmallVec<[u32; 4]>,
}

/// The hole that a move goes into. With none the nearest is meant.
#[derive(Clone, Copy, Default)]
struct Choice {
    hole: Option<u32>,
    /// Its place in the trail, unless it is a first hole.
    age: Option<usize>,
    /// Whether it comes before the load's last move.
    is_early: bool,
}

#[derive(Clone)]
struct Node {
    position: Position,
    parent: u32,
    choice: Choice,
    cost: u64,
    /// No plan through it costs less.
    bound: u64,
}

/// The load's cells from the goal back, each with the hole that it goes into. Empty if the search ended before.
#[derive(Default)]
pub(super) struct Route(Vec<(u32, Choice)>);

struct Near<'a> {
    store: &'a Store<'a>,
    load: &'a Load,
    recall: usize,
    cap: u32,
    /// No plan costs less, by the search so far.
    bound: u64,
    flood: Flood<'a>,
    /// By a cell and one that is closed: the cells within the cap, with their distances.
    balls: FxHashMap<(u32, u32), FxHashMap<u32, u32>>,
    /// By cell: the first holes within the cap, with their distances.
    holes: FxHashMap<u32, Vec<(u32, u32)>>,
    /// From the exits of the other loads, where holes appear.
    from_exits: Vec<u32>,
    /// By the load's distance: what the first holes can [save](saving) on their returns.
    savings: Vec<u64>,
}

/// Searches until the load is home or the bound meets the incumbent's plan. What it has shown at a limit is kept.
pub(super) fn raise_bound(
    store: &Store<'_>,
    load: &Load,
    recall: usize,
    budget: &Budget,
    meter: &mut Meter<'_>,
    incumbent: &mut Incumbent,
) -> Result<Route, Stop> {
    let mut near = Near::new(store, load, recall, budget)?;
    let route = near.search(incumbent.cost().unwrap_or(u64::MAX), budget, meter);
    let bound = near.bound;
    // A search that has run out says that the load never gets home, for which other methods have better reasons.
    if bound < u64::MAX {
        incumbent.offer_bound(METHOD, bound, Box::new(Fetch::NearHoles { piece: load.name.clone(), recall, bound }));
    }
    route
}

/// What a hole so far from the goal saves of the two moves of a return, for a load at this distance.
fn saving(hole: u32, load: u32) -> u64 {
    (load + 1).saturating_sub(hole).min(2).into()
}

impl<'a> Near<'a> {
    fn new(store: &'a Store<'a>, load: &'a Load, recall: usize, budget: &'a Budget) -> Result<Near<'a>, Stop> {
        let graph = &store.board.graph;
        let others = store.loads.iter().filter(|other| other.leaves && other.start != load.start);
        let mut counts = vec![0; load.distance() as usize + 1];
        for &hole in &store.holes {
            if let Some(count) = counts.get_mut(load.to_goal[hole as usize] as usize) {
                *count += 1;
            }
        }
        let mut savings = Vec::with_capacity(counts.len());
        let mut nearer = 0;
        for as_near in counts {
            savings.push(2 * nearer + as_near);
            nearer += as_near;
        }
        Ok(Near {
            store,
            load,
            recall,
            cap: recall as u32 + 2,
            bound: 0,
            flood: Flood::new(graph, budget),
            balls: FxHashMap::default(),
            holes: FxHashMap::default(),
            from_exits: distances(graph, others.flat_map(|other| &other.goals).copied(), budget)?,
            savings,
        })
    }

    /// Raises the bound, to `enough` at most.
    fn search(&mut self, enough: u64, budget: &Budget, meter: &mut Meter<'_>) -> Result<Route, Stop> {
        let position = Position {
            load: self.load.start,
            trail: [NONE; MOST_RECALL],
            forgotten: UNREACHED,
            taken: SmallVec::new(),
        };
        let mut least = FxHashMap::from_iter([(position.clone(), 0)]);
        let mut nodes = vec![Node { position, parent: NONE, choice: Choice::default(), cost: 0, bound: 0 }];
        let mut queue = Queue::default();
        let mut memory = budget.reserve(0)?;
        queue.reset(true);
        queue.push(0);
        while let Some((_, number)) = queue.pop() {
            let Node { position, cost, bound, .. } = nodes[number].clone();
            self.bound = bound;
            if self.load.to_goal[position.load as usize] == 0 {
                let path = std::iter::successors(nodes.get(number), |node| nodes.get(node.parent as usize));
                return Ok(Route(path.map(|node| (node.position.load, node.choice)).collect()));
            } else if least.len() > MOST_POSITIONS {
                return Ok(Route::default());
            } else if least[&position] < cost {
                continue;
            }
            for &to in self.store.board.graph.adjacent(position.load) {
                let nearby = SmallVec::<[_; 16]>::from_slice(self.first_holes(to)?);
                for (moves, choice) in self.choices(&position, to, &nearby)? {
                    meter.spend(300)?;
                    let cost = cost + 1 + u64::from(moves);
                    let next = self.after(&position, to, &nearby, choice);
                    let bound = bound.max(cost + self.estimate(&next));
                    if bound >= enough || least.get(&next).is_some_and(|&known| known <= cost) {
                        continue;
                    }
                    least.insert(next.clone(), cost);
                    // By bound, then by cost: the estimate is not consistent, and other orders reopen most positions.
                    queue.push(bound * (bound + 1) / 2 + cost);
                    nodes.push(Node { position: next, parent: number as u32, choice, cost, bound });
                }
            }
            if number % 256 == 0 {
                memory.resize(256 * nodes.len() + 24 * self.flood.visited as usize)?;
            }
        }
        self.bound = enough;
        Ok(Route::default())
    }

    /// The count of [returns](super), for what is left.
    fn estimate(&self, position: &Position) -> u64 {
        let level_of = |cell: &u32| self.load.to_goal.get(*cell as usize).copied().unwrap_or(NONE);
        let level = level_of(&position.load);
        let is_counted = position.forgotten > level && self.from_exits[position.load as usize] == UNREACHED;
        let Some(firsts) = self.savings.get(level as usize).filter(|_| is_counted) else { return level.into() };
        let taken: u64 = position.taken.iter().map(|hole| saving(level_of(hole), level)).sum();
        let left: u64 = position.trail.iter().map(level_of).map(|hole| saving(hole, level)).sum();
        u64::from(level) + (2 * u64::from(level)).saturating_sub(firsts - taken + left)
    }

    /// The distance between two cells round `closed`, if it is within the cap.
    fn distance(&mut self, from: u32, to: u32, closed: u32) -> Result<u32, Stop> {
        let ball = match self.balls.entry((to, closed)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                self.flood.search(&[to], |vertex| vertex != closed, |_, depth| depth > self.cap)?;
                new.insert(self.flood.queue.iter().filter_map(|&cell| Some((cell, self.flood.depth(cell)?))).collect())
            }
        };
        Ok(ball.get(&from).copied().filter(|&distance| distance <= self.cap).unwrap_or(self.cap + 1))
    }

    fn first_holes(&mut self, cell: u32) -> Result<&[(u32, u32)], Stop> {
        if !self.holes.contains_key(&cell) {
            self.flood.search(&[cell], |_| true, |_, depth| depth > self.cap)?;
            let holes = self.flood.queue.iter().filter(|&&cell| !self.store.is_full[cell as usize]);
            let holes =
                holes.filter_map(|&hole| Some((hole, self.flood.depth(hole).filter(|&depth| depth <= self.cap)?)));
            self.holes.insert(cell, holes.collect());
        }
        Ok(&self.holes[&cell])
    }

    /// The holes that may come to `to`, each with the least that this takes. `nearby` are its first holes.
    fn choices(
        &mut self,
        position: &Position,
        to: u32,
        nearby: &[(u32, u32)],
    ) -> Result<SmallVec<[(u32, Choice); 8]>, Stop> {
        let Position { load, trail, .. } = position;
        let is_first = trail[0] == NONE;
        let of_unknown = if is_first {
            let is_hole = |vertex: u32, _| !self.store.is_full[vertex as usize];
            let nearest = self.flood.search(&[to], |vertex| vertex != *load, is_hole)?;
            nearest.and_then(|hole| self.flood.depth(hole)).map_or(UNREACHED, |depth| depth.max(self.cap))
        } else {
            self.cap.min(position.forgotten.saturating_sub(self.load.to_goal[to as usize]))
        };
        let of_any = of_unknown.min(self.from_exits[to as usize]);
        let mut choices = SmallVec::new();
        if of_any != UNREACHED {
            choices.push((of_any, Choice::default()));
        }
        let firsts = nearby.iter().filter(|(hole, distance)| !position.taken.contains(hole) && *distance < of_any);
        let firsts = firsts.map(|&(hole, distance)| (hole, None, distance));
        let left = trail.iter().enumerate().filter(|(_, hole)| **hole != NONE).map(|(age, &hole)| (hole, Some(age), 0));
        for (hole, age, distance) in firsts.chain(left) {
            let round = self.distance(hole, to, *load)?;
            // A hole may pass the load's cell before the load comes to it.
            let early = match age {
                _ if age == Some(0) || is_first => round,
                Some(1) => self.distance(hole, *load, trail[0])? + 1,
                None => distance,
                Some(_) => self.distance(hole, to, NONE)?,
            };
            let moves = round.min(early);
            if moves < of_any.min(self.cap) {
                choices.push((moves, Choice { hole: Some(hole), age, is_early: early < round }));
            }
        }
        Ok(choices)
    }

    fn after(&self, position: &Position, to: u32, nearby: &[(u32, u32)], choice: Choice) -> Position {
        let mut next = Position { taken: SmallVec::from_slice(&position.taken), ..*position };
        let to_goal = &self.load.to_goal;
        match choice.age {
            Some(age) => next.trail[age] = NONE,
            None => next.taken.extend(choice.hole),
        }
        let level = |cell: u32| to_goal.get(cell as usize).copied().unwrap_or(UNREACHED);
        let [last, before, third, fourth] = next.trail;
        let mut older = [before, third, fourth];
        older.sort_unstable_by_key(|&hole| (level(hole), hole));
        next.forgotten = next.forgotten.min(level(older[self.recall - 2])).min(level(to) + self.cap - 1);
        let [third, fourth, _] = older.map(|hole| if level(hole) < next.forgotten { hole } else { NONE });
        next.load = to;
        next.trail = [position.load, last, third, fourth];
        next.taken.retain(|hole| nearby.iter().any(|(near, _)| near == hole));
        next.taken.sort_unstable();
        next
    }
}

impl Route {
    /// The moves of a plan that follows the route with real holes, if it is one for the only load.
    pub(super) fn moves(&self, store: &Store<'_>, budget: &Budget) -> Result<Option<Vec<(u32, u32)>>, Stop> {
        let mut shifter = store.shifter(budget)?;
        let mut has_hole = false;
        for index in (1..self.0.len()).rev() {
            let (from, _) = self.0[index];
            let (to, Choice { hole, .. }) = self.0[index - 1];
            if !shifter.fetch(hole.filter(|_| !has_hole), to, &[from])? {
                return Ok(None);
            }
            has_hole = false;
            if let Some(&(next, Choice { hole: Some(hole), is_early: true, .. })) = self.0.get(index.wrapping_sub(2))
                && next != from
                && hole != to
            {
                has_hole = shifter.fetch(Some(hole), next, &[from])?;
            }
            if shifter.is_full[to as usize] {
                return Ok(None);
            }
            shifter.advance(from, to, false);
        }
        Ok((!self.0.is_empty()).then_some(shifter.moves))
    }
}
