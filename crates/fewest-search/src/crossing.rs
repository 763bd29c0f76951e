//! Dijkstra's search from both ends, for costs that are small whole numbers, of which many may be 0.
//!
//! Each end holds all states within some distance of it, and no others. If those distances are `f` and `b`, a path that
//! costs `f + b + 1` has a move that *crosses* from the first end's states to the second's. So the smaller end tries its
//! moves against the other, and what lies beyond the ends is never stored. With costs that a potential has reduced,
//! this is A* from both ends (Ikeda and others, 1994).

use std::ops::Range;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

use crate::round::{Costs, Rounds, Seeking, Task};
use crate::search::{Finding, Key, Path, Search};
use crate::space::{Copies, DEAD_END, Way};
use crate::store::{Records, Store};

/// Finds a cheapest path to the goals that the space lists. Its time grows with that path's cost.
///
/// It uses no estimates. If the space lists no predecessors, only the start's end grows.
pub struct Crossing {
    forward: End,
    backward: End,
    bound: u64,
    stride: u64,
    starts_on_goal: bool,
    /// The end whose states are being expanded, and what for.
    sweep: Option<(Way, Purpose)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Growing,
    Crossing,
}

struct End {
    way: Way,
    store: Store,
    /// By state. The first states are their own parents.
    parents: Records,
    /// By distance.
    layers: Vec<Layer>,
    /// The layers that the sweep has yet to finish, the next one last.
    waiting: Vec<usize>,
    /// How many states of that next layer it has expanded.
    expanded: u32,
    rounds: Rounds,
    numbers: Vec<u32>,
}

struct Layer {
    first: u32,
    /// The least distance beyond the end's own to which a move leads from here, or [`DEAD_END`].
    due: u64,
}

impl End {
    fn new(way: Way, store: Store, budget: &Budget) -> Result<End, Stop> {
        let mut parents = Records::new(1, budget)?;
        parents.make_room(store.len() as usize, store.len().into())?;
        (0..store.len()).for_each(|number| parents.set_value(number as usize, number.into()));
        Ok(End {
            way,
            store,
            parents,
            layers: vec![Layer { first: 0, due: DEAD_END }],
            waiting: vec![0],
            expanded: 0,
            rounds: Rounds::new(),
            numbers: Vec::new(),
        })
    }

    fn distance(&self) -> u64 {
        self.layers.len() as u64 - 1
    }

    fn states(&self, layer: usize) -> Range<u32> {
        self.layers[layer].first..self.layers.get(layer + 1).map_or(self.store.len(), |next| next.first)
    }

    fn distance_of(&self, number: u32) -> u64 {
        self.layers.partition_point(|layer| layer.first <= number) as u64 - 1
    }

    /// The states that it would have with one more layer, if that adds as much as the last one did.
    fn forecast(&self) -> f64 {
        let before = self.layers[self.layers.len() - 1].first.max(1);
        f64::from(self.store.len()).powi(2) / f64::from(before)
    }

    /// Whether no move leads out of its states.
    fn is_closed(&self) -> bool {
        self.waiting.is_empty() && self.layers.iter().all(|layer| layer.due == DEAD_END)
    }

    fn begin_layer(&mut self) {
        let distance = self.layers.len();
        self.waiting.push(distance);
        for (index, layer) in self.layers.iter_mut().enumerate().filter(|(_, layer)| layer.due <= distance as u64) {
            layer.due = DEAD_END;
            self.waiting.push(index);
        }
        self.layers.push(Layer { first: self.store.len(), due: DEAD_END });
    }

    /// A path that costs nothing has no move beyond the first layer, so the last layer is always tried.
    fn begin_crossing(&mut self) {
        let last = self.layers.len() - 1;
        self.waiting.extend((0..=last).filter(|&layer| layer == last || self.layers[layer].due != DEAD_END));
    }

    /// Expands some states of the sweep, and returns their layer. `None` once it is over.
    fn round(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        most: u64,
        seeking: Seeking<'_>,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        while let Some(&layer) = self.waiting.last() {
            let size = self.rounds.size(work, copies.threads(), budget);
            let states = self.states(layer);
            self.numbers.clear();
            self.numbers.extend((states.start + self.expanded..states.end).take(size));
            if self.numbers.is_empty() {
                self.waiting.pop();
                self.expanded = 0;
                continue;
            }
            self.expanded += self.numbers.len() as u32;
            let costs = Costs::All(layer as u64);
            let task = Task { store: &self.store, way: self.way, costs, most, postpones_below: DEAD_END, seeking };
            self.rounds.run(copies, task, &self.numbers, budget)?;
            return Ok(Some(layer));
        }
        Ok(None)
    }

    /// Does about `work` toward the last layer, and returns whether there is more to do.
    fn grow(&mut self, copies: &mut Copies<'_>, work: Work, budget: &Budget) -> Result<bool, Stop> {
        let Some(layer) = self.round(copies, work, self.distance(), Seeking::Nothing, budget)? else {
            return Ok(false);
        };
        let layer = &mut self.layers[layer];
        for harvest in self.rounds.harvests() {
            layer.due = harvest.postponed.iter().fold(layer.due, |due, &(_, refused)| due.min(refused));
            self.parents.make_room(harvest.kept.len(), self.store.len().into())?;
            self.store.insert_all(harvest.kept.keys(), &mut self.numbers, copies.threads(), budget)?;
            for (edge, &number) in harvest.kept.edges().iter().zip(&self.numbers) {
                if number as usize == self.parents.len() {
                    self.parents.set_value(number as usize, edge.parent.into());
                }
            }
        }
        Ok(true)
    }

    /// The cheapest path by a move that the last round found to cross to `other`.
    fn path_to(&self, other: &End) -> Option<Path> {
        let moves = self.rounds.harvests().iter().flat_map(|harvest| harvest.kept.iter());
        let landed = moves.map(|(key, edge)| (edge, other.store.find(key).expect("the round found it there")));
        let cost = |cost: u64, landing: u32| cost + other.distance_of(landing);
        let (edge, landing) = landed.min_by_key(|&(edge, landing)| cost(edge.cost, landing))?;
        let mut keys = self.way_back(edge.parent);
        keys.reverse();
        keys.extend(other.way_back(landing));
        if self.way == Way::Backward {
            keys.reverse();
        }
        Some(Path { keys, cost: cost(edge.cost, landing) })
    }

    /// The keys from this state back to the end's first.
    fn way_back(&self, number: u32) -> Vec<Key> {
        let parent = |&child: &u32| Some(self.parents.value(child as usize) as u32).filter(|&parent| parent != child);
        std::iter::successors(Some(number), parent).map(|number| self.store.key(number)).collect()
    }
}

impl Crossing {
    /// The cost of every path must be one of `least`, `least + stride`, `least + 2 * stride` and so on.
    ///
    /// Panics unless the space lists its goals.
    pub fn new(copies: &mut Copies<'_>, least: u64, stride: u64, budget: &Budget) -> Result<Crossing, Stop> {
        let space = copies.first();
        let mut start = Store::new(space.words(), budget)?;
        start.insert(&space.start(), budget)?;
        let mut goals = Store::new(space.words(), budget)?;
        let is_listed = space.goals(Work::MAX, &mut |key| goals.insert(key, budget).map(drop), budget)?;
        assert!(is_listed && stride > 0, "the search needs a list of goals, and a stride");
        let starts_on_goal = goals.find(&start.key(0)).is_some();
        let forward = End::new(Way::Forward, start, budget)?;
        let backward = End::new(Way::Backward, goals, budget)?;
        Ok(Crossing {
            forward,
            backward,
            bound: least,
            stride,
            starts_on_goal,
            sweep: Some((Way::Forward, Purpose::Growing)),
        })
    }

    /// The end that goes this way, and the other.
    fn ends(&mut self, way: Way) -> (&mut End, &End) {
        match way {
            Way::Forward => (&mut self.forward, &self.backward),
            Way::Backward => (&mut self.backward, &self.forward),
        }
    }

    /// Both ends can grow.
    fn next_sweep(&mut self) -> (Way, Purpose) {
        let Crossing { forward, backward, .. } = &*self;
        if !backward.waiting.is_empty() {
            return (Way::Backward, Purpose::Growing);
        }
        let way = |goes_back: bool| if goes_back { Way::Backward } else { Way::Forward };
        if forward.distance() + backward.distance() + 1 < self.bound {
            let way = way(backward.forecast() < forward.forecast());
            self.ends(way).0.begin_layer();
            (way, Purpose::Growing)
        } else {
            let way = way(backward.store.len() < forward.store.len());
            self.ends(way).0.begin_crossing();
            (way, Purpose::Crossing)
        }
    }

    /// Does about `work` from both ends, and returns the path that it may have found.
    fn with_two_ends(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Path>, Stop> {
        let (way, purpose) = self.sweep.unwrap_or_else(|| self.next_sweep());
        let (end, other) = self.ends(way);
        let mut path = None;
        let goes_on = match purpose {
            Purpose::Growing => end.grow(copies, work, budget)?,
            Purpose::Crossing => {
                let layer = end.round(copies, work, enough - 1, Seeking::AllIn(&other.store), budget)?;
                path = layer.and_then(|_| end.path_to(other));
                layer.is_some()
            }
        };
        self.sweep = goes_on.then_some((way, purpose));
        if !goes_on && purpose == Purpose::Crossing {
            self.bound += self.stride;
        }
        Ok(path)
    }

    /// The same from the start alone. Free moves may lead to a goal, so that end must reach the goal itself.
    fn with_one_end(&mut self, copies: &mut Copies<'_>, work: Work, budget: &Budget) -> Result<Option<Path>, Stop> {
        let Crossing { forward, backward: End { store: goals, .. }, .. } = self;
        if forward.grow(copies, work, budget)? {
            return Ok(None);
        }
        if let Some(goal) = (0..goals.len()).filter_map(|goal| forward.store.find(&goals.key(goal))).min() {
            let mut keys = forward.way_back(goal);
            keys.reverse();
            return Ok(Some(Path { keys, cost: forward.distance_of(goal) }));
        }
        if forward.distance() == self.bound {
            self.bound += self.stride;
        }
        if !forward.is_closed() {
            forward.begin_layer();
        }
        Ok(None)
    }
}

impl Search for Crossing {
    fn advance(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        if self.starts_on_goal && enough > 0 {
            return Ok(Some(Finding::Path(Path { keys: vec![self.forward.store.key(0)], cost: 0 })));
        }
        let until = self.work().saturating_add(work);
        loop {
            let holds_every_path = |end: &End| end.is_closed() && end.distance() < self.bound;
            if self.bound >= enough || holds_every_path(&self.forward) || holds_every_path(&self.backward) {
                return Ok(Some(Finding::Exhausted));
            }
            let work = until.saturating_sub(self.work());
            if work == 0 {
                return Ok(None);
            }
            let path = match copies.first().lists_predecessors() {
                true => self.with_two_ends(copies, work, enough, budget)?,
                false => self.with_one_end(copies, work, budget)?,
            };
            if let Some(path) = path.filter(|path| path.cost < enough) {
                return Ok(Some(Finding::Path(path)));
            }
        }
    }

    fn bound(&self) -> u64 {
        self.bound
    }

    fn work(&self) -> Work {
        self.forward.rounds.work + self.backward.rounds.work
    }

    fn states(&self) -> u64 {
        u64::from(self.forward.store.len()) + u64::from(self.backward.store.len())
    }
}
