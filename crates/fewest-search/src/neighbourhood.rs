//! A first path by a random walk, and cheaper ones by plan neighbourhood graph search (Nakhost and Müller, 2010): the
//! cheapest path among the states near a known one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Meter;

use crate::search::{Key, Path};
use crate::space::{DEAD_END, GoalTest, Space, Way};
use crate::store::{ABSENT, Store};
use crate::successors::Successors;

/// The words of all keys in one walk or neighbourhood. With more, a round takes many seconds.
const MOST_WORDS: usize = 1 << 20;
/// The work of a walk in one round.
const WALK: u64 = 300_000;
/// What it takes to look a successor up.
const LOOK: usize = 40;

pub(crate) struct Neighbourhood {
    /// From the start to a goal, or else the walk so far.
    keys: Vec<Key>,
    /// `None` until the keys lead to a goal.
    cost: Option<u64>,
    /// The next neighbourhood's states for each one of the path.
    breadth: usize,
    most_states: usize,
    listed: Successors,
    numbers: Vec<u32>,
    memory: Reservation,
}

impl Neighbourhood {
    pub(crate) fn new(space: &mut dyn Space, budget: &Budget) -> Result<Neighbourhood, Stop> {
        let mut listed = Successors::new(space.words(), budget)?;
        listed.want_up_to(DEAD_END - 1);
        Ok(Neighbourhood {
            keys: vec![space.start()],
            cost: None,
            breadth: 1,
            most_states: (MOST_WORDS / space.words().max(2)).max(2),
            listed,
            numbers: Vec::new(),
            memory: budget.reserve(0)?,
        })
    }

    /// Goes on from this path, if it is cheaper.
    pub(crate) fn adopt(&mut self, path: &Path) {
        if self.cost.is_none_or(|cost| path.cost < cost) {
            self.keys.clone_from(&path.keys);
            self.cost = Some(path.cost);
        }
    }

    /// Works for one round, and returns the best path that it has then.
    pub(crate) fn round(
        &mut self,
        space: &mut dyn Space,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
        budget: &Budget,
    ) -> Result<Option<Path>, Stop> {
        self.memory.resize(2 * self.keys.len() * (size_of::<Key>() + 8 * space.words()))?;
        if self.cost.is_none() && !self.walk(space, rng, meter)? {
            return Ok(None);
        }
        let near = self.surroundings(space, rng, meter, budget)?;
        let path = self.cheapest(&near, space, meter, budget)?;
        let has_gained_little = self.cost.is_some_and(|cost| cost - path.cost < cost.div_ceil(50));
        if has_gained_little {
            self.breadth = (self.breadth + self.breadth / 2 + 1).min(self.most_states);
        }
        self.keys.clone_from(&path.keys);
        self.cost = Some(path.cost);
        Ok(Some(path))
    }

    fn list(&mut self, key: &[u64], space: &mut dyn Space, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.listed.clear();
        Way::Forward.expand(space, key, &mut self.listed, meter)?;
        meter.spend(LOOK * (1 + self.listed.len()))
    }

    /// Returns whether it has come to a goal.
    fn walk(&mut self, space: &mut dyn Space, rng: &mut Rng, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        while meter.total < WALK {
            let last = self.keys[self.keys.len() - 1].clone();
            self.list(&last, space, meter)?;
            let mut goal_test = GoalTest::new(space);
            for (key, edge) in self.listed.iter() {
                if edge.estimate == 0 && goal_test.passes(key, meter)? {
                    self.keys.push(key.into());
                    return Ok(true);
                }
            }
            if self.listed.len() == 0 || self.keys.len() >= self.most_states {
                self.keys.truncate(1);
            } else {
                let chosen = rng.usize(..self.listed.len());
                self.keys.push(self.listed.keys()[chosen * last.len()..][..last.len()].into());
            }
        }
        Ok(false)
    }

    /// The states of the path, the start first, and others that a few moves lead to from them.
    fn surroundings(
        &mut self,
        space: &mut dyn Space,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
        budget: &Budget,
    ) -> Result<Store, Stop> {
        let mut near = Store::new(space.words(), budget)?;
        near.insert_all(&self.keys.concat(), &mut self.numbers, 1, budget)?;
        let size = self.breadth.saturating_mul(self.keys.len()).min(self.most_states);
        let mut queue: Vec<u32> = (0..near.len()).collect();
        let mut done = 0;
        while (near.len() as usize) < size && done < queue.len() {
            let chosen = rng.usize(done..queue.len().min(done + 2 * self.keys.len()));
            queue.swap(done, chosen);
            self.list(&near.key(queue[done]), space, meter)?;
            let before = near.len();
            near.insert_all(self.listed.keys(), &mut self.numbers, 1, budget)?;
            queue.extend(before..near.len());
            done += 1;
        }
        Ok(near)
    }

    /// By Dijkstra's search among these states, which hold a path.
    fn cheapest(
        &mut self,
        near: &Store,
        space: &mut dyn Space,
        meter: &mut Meter<'_>,
        budget: &Budget,
    ) -> Result<Path, Stop> {
        let _memory = budget.reserve(32 * near.len() as usize)?;
        let mut costs = vec![u64::MAX; near.len() as usize];
        let mut parents = vec![ABSENT; near.len() as usize];
        let mut queue = BinaryHeap::from([Reverse((0, 0, false))]);
        costs[0] = 0;
        while let Some(Reverse((cost, number, may_be_goal))) = queue.pop() {
            let key = near.key(number);
            if cost > costs[number as usize] {
                continue;
            } else if may_be_goal && GoalTest::new(space).passes(&key, meter)? {
                let parent = |&number: &u32| Some(parents[number as usize]).filter(|&parent| parent != ABSENT);
                let mut keys: Vec<Key> = std::iter::successors(Some(number), parent).map(|at| near.key(at)).collect();
                keys.reverse();
                return Ok(Path { keys, cost });
            }
            self.list(&key, space, meter)?;
            near.find_all(self.listed.keys(), &mut self.numbers);
            for (edge, &next) in self.listed.edges().iter().zip(&self.numbers) {
                if next != ABSENT && cost + edge.cost < costs[next as usize] {
                    costs[next as usize] = cost + edge.cost;
                    parents[next as usize] = number;
                    queue.push(Reverse((cost + edge.cost, next, edge.estimate == 0)));
                }
            }
        }
        unreachable!("a space lists the same moves each time")
    }
}
