//! A first plan by a random walk, and shorter ones by plan neighbourhood graph search (Nakhost and Müller, 2010): the
//! shortest path among the positions near a known one.

use fastrand::Rng;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Meter;
use rustc_hash::{FxHashMap, FxHashSet};

use super::moves::{FORWARD, Mover};
use super::occupancy::Occupancy;
use super::placements::NOWHERE;
use super::space::{Key, Space};

/// The positions of one walk or neighbourhood. With more, a round takes many seconds.
const MOST: usize = 1 << 19;
/// The steps of a walk in one round.
const STEPS: usize = 1 << 10;
/// What it takes to look a successor up.
const LOOK: usize = 60;

pub(super) struct Neighbourhood<'a, O: Occupancy, const W: usize> {
    space: &'a Space<'a, O, W>,
    mover: Mover<'a, O, W>,
    /// From the start to a goal, or else the walk so far.
    path: Vec<Key<W>>,
    has_plan: bool,
    /// The next neighbourhood's positions for each one of the path.
    breadth: usize,
    memory: Reservation,
}

impl<'a, O: Occupancy, const W: usize> Neighbourhood<'a, O, W> {
    pub(super) fn new(space: &'a Space<'a, O, W>, budget: &Budget) -> Result<Self, Stop> {
        let (mover, memory) = (Mover::new(space), budget.reserve(0)?);
        Ok(Neighbourhood { space, mover, path: vec![space.start()], has_plan: false, breadth: 1, memory })
    }

    /// Goes on from this path to a goal, if it is shorter.
    pub(super) fn adopt(&mut self, path: Vec<Key<W>>) {
        if !self.has_plan || path.len() < self.path.len() {
            (self.path, self.has_plan) = (path, true);
        }
    }

    /// Works for one round, and returns the path if that has got shorter.
    pub(super) fn round(&mut self, rng: &mut Rng, meter: &mut Meter<'_>) -> Result<Option<&[Key<W>]>, Stop> {
        if !self.has_plan {
            return self.walk(rng, meter).map(|()| None);
        }
        let (known, size) = (self.path.len(), (self.breadth * self.path.len()).min(MOST));
        self.memory.resize(size.max(known) * 6 * (size_of::<Key<W>>() + 8))?;
        let (mut near, mut queue): (FxHashSet<_>, _) = (self.path.iter().copied().collect(), self.path.clone());
        for done in 0.. {
            if near.len() >= size || done == queue.len() {
                break;
            }
            let other = rng.usize(done..queue.len().min(done + 2 * known));
            queue.swap(done, other);
            let next = self.mover.successors(&queue[done]);
            meter.spend(2 * LOOK * next.len())?;
            queue.extend(next.into_iter().filter(|&key| near.insert(key)));
        }
        self.path = self.shortest(&near, meter)?;
        if 50 * (known - self.path.len()) < known {
            self.breadth = (self.breadth + self.breadth / 2 + 1).min(MOST);
        }
        Ok((self.path.len() < known || self.breadth == 2).then_some(&self.path))
    }

    fn walk(&mut self, rng: &mut Rng, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.memory.resize(2 * (self.path.len() + STEPS) * size_of::<Key<W>>())?;
        let mut next = Vec::new();
        for _ in 0..STEPS {
            next.clear();
            self.mover.expand(&self.path[self.path.len() - 1], FORWARD, |own| next.push((own.left, own.key)));
            next.retain(|own| own.0 < NOWHERE.into());
            meter.spend(200 + 20 * next.len())?;
            let goal = next.iter().find(|own| own.0 == 0 && self.space.is_goal(&own.1));
            match goal.or_else(|| rng.choice(&next)).filter(|_| self.path.len() < MOST) {
                Some(own) => self.path.push(own.1),
                None => self.path.truncate(1),
            }
            if goal.is_some() && self.path.len() > 1 {
                self.has_plan = true;
                break;
            }
        }
        Ok(())
    }

    /// By breadth-first search among these positions, which hold a path.
    fn shortest(&mut self, near: &FxHashSet<Key<W>>, meter: &mut Meter<'_>) -> Result<Vec<Key<W>>, Stop> {
        let start = self.space.start();
        let (mut parents, mut queue, mut done) = (FxHashMap::from_iter([(start, start)]), vec![start], 0);
        while !self.space.is_goal(&queue[done]) {
            let (from, mut looks) = (queue[done], 1);
            self.mover.expand(&from, FORWARD, |next| {
                looks += 1;
                if near.contains(&next.key) && !parents.contains_key(&next.key) {
                    parents.insert(next.key, from);
                    queue.push(next.key);
                }
            });
            meter.spend(LOOK * looks)?;
            done += 1;
        }
        let mut path: Vec<_> =
            std::iter::successors(Some(queue[done]), |key| (*key != start).then(|| parents[key])).collect();
        path.reverse();
        Ok(path)
    }
}
