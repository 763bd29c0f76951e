//! IDA* (Korf, 1985): the optimum for pebbles on up to 64 cells with few holes, in exponential time.
//!
//! It needs no memory but its tables, and those are too large for the processor's caches. So the depth-first
//! stack is worked off in batches: all successors' entries are prefetched before any is read, and they are
//! sifted without branches. The second view is only read for successors that the first lets through.

mod many_holes;
pub(super) mod one_hole;
pub(super) mod tree;

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::in_parallel;
use fewest_base::work::{Meter, Work};

use super::finding::Finding;
use super::heuristic::Heuristic;
use super::space::StateSpace;
use many_holes::{ManyHoles, nearest_tables};
use one_hole::{OneHole, group_count};
use tree::{Batch, Tree};

/// Slack is 16 bits wide.
const DEEPEST: u64 = 16_000;
/// An iteration runs on one thread for this long.
const ALONE: Work = 200_000;

pub fn applies(space: &StateSpace) -> bool {
    space.len() <= 64 && space.has_one_graph() && space.is_unconditional() && !space.runs
}

/// The state of a search between two slices of work. It belongs to one heuristic.
pub struct Ida {
    /// Stacks of the nodes of the tree that the heuristic calls for.
    stacks: Option<Box<dyn Any>>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    /// No plan costs less. It is the threshold of this iteration.
    bound: u64,
    /// The least amount by which a successor has passed the threshold.
    excess: Option<u64>,
    work: Work,
    work_before: Work,
    positions: u64,
}

impl Ida {
    /// The start must not be a goal, and `bound` must be proved.
    pub fn new(bound: u64) -> Ida {
        Ida { stacks: None, tally: Tally { bound, excess: Some(0), ..Tally::default() } }
    }

    pub fn bound(&self) -> u64 {
        self.tally.bound
    }

    pub fn work(&self) -> Work {
        self.tally.work
    }

    pub fn positions(&self) -> u64 {
        self.tally.positions
    }

    /// Works for about `work`, or until nothing can cost less than `enough`.
    pub fn advance(
        &mut self,
        heuristic: Heuristic<'_>,
        work: Work,
        enough: u64,
        threads: usize,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        let limits = Limits { until: self.tally.work.saturating_add(work), enough, threads, budget };
        if heuristic.databases.follows_hole() {
            return match (heuristic.space.len(), group_count(heuristic)) {
                (..=16, ..=4) => self.run(&OneHole::<16, 4>::new(heuristic), limits),
                (..=32, ..=8) => self.run(&OneHole::<32, 8>::new(heuristic), limits),
                _ => self.run(&OneHole::<64, 24>::new(heuristic), limits),
            };
        }
        let near = nearest_tables(heuristic);
        match heuristic.space.len() {
            ..=16 => self.run(&ManyHoles::<16, 2>::new(heuristic, &near), limits),
            17..=32 => self.run(&ManyHoles::<32, 4>::new(heuristic, &near), limits),
            _ => self.run(&ManyHoles::<64, 10>::new(heuristic, &near), limits),
        }
    }

    fn run<T: Tree>(&mut self, tree: &T, limits: Limits<'_>) -> Result<Option<Finding>, Stop> {
        let stacks = self.stacks.get_or_insert_with(|| Box::new(Vec::<Vec<T::Node>>::new()));
        iterate(tree, stacks.downcast_mut().expect("the heuristic is the same"), &mut self.tally, limits)
    }
}

struct Limits<'a> {
    until: Work,
    enough: u64,
    threads: usize,
    budget: &'a Budget,
}

fn iterate<T: Tree>(
    tree: &T,
    stacks: &mut Vec<Vec<T::Node>>,
    tally: &mut Tally,
    Limits { until, enough, threads, budget }: Limits<'_>,
) -> Result<Option<Finding>, Stop> {
    loop {
        if stacks.is_empty() {
            let Some(excess) = tally.excess.take() else { return Ok(Some(Finding::Exhausted)) };
            if tree.estimate() == u64::MAX {
                return Ok(Some(Finding::Exhausted));
            }
            tally.bound = tree.estimate().max(tally.bound + excess);
            if tally.bound > DEEPEST {
                return Err(Stop::Memory);
            }
            tally.work_before = tally.work;
            stacks.push(vec![tree.root(tally.bound)]);
        }
        if tally.work >= until || tally.bound >= enough {
            return Ok(None);
        }
        let is_young = tally.work - tally.work_before < ALONE || until - tally.work < ALONE;
        let threads = if is_young { 1 } else { threads };
        let left = until - tally.work;
        let quota = if is_young { left.min(ALONE) } else { left };
        let pool = Pool::new(std::mem::take(stacks));
        let shifts = in_parallel(0..threads, |_| pool.work(tree, tally.bound, quota / threads as Work, budget));
        *stacks = pool.state.into_inner().expect("no thread panicked").stacks;
        let mut stopped = Ok(());
        for Shift { batch, work, ended } in shifts {
            tally.work += work + 1000;
            tally.positions += batch.generated;
            tally.excess = tally.excess.into_iter().chain(batch.excess()).min();
            match ended {
                Ok(Some(goal)) => {
                    return retrace(tree, tally.bound, goal, budget).map(|plan| Some(Finding::Found(plan)));
                }
                Ok(None) => {}
                Err(stop) => stopped = Err(stop),
            }
        }
        stopped?;
    }
}

/// The plan to a goal. A node only remembers its first moves, so the rest is searched again from their end.
fn retrace<T: Tree>(tree: &T, bound: u64, mut goal: T::Node, budget: &Budget) -> Result<Vec<(u32, u32)>, Stop> {
    let mut node = tree.root(bound);
    let mut plan = Vec::new();
    while !tree.follow(&mut node, &goal, &mut plan) {
        let shift = Pool::new(vec![vec![node]]).work(tree, bound - plan.len() as u64, Work::MAX, budget);
        goal = shift.ended?.expect("a goal lies below this node");
    }
    Ok(plan)
}

/// What one thread has done between two meetings of all.
struct Shift<T: Tree> {
    batch: Batch<T>,
    work: Work,
    /// With the goal that it found, or the limit that it met.
    ended: Result<Option<T::Node>, Stop>,
}

struct Idle<N> {
    stacks: Vec<Vec<N>>,
    /// The threads that wait for a stack.
    waiting: usize,
}

/// The stacks that no thread is working on.
struct Pool<T: Tree> {
    state: Mutex<Idle<T::Node>>,
    changed: Condvar,
    is_wanted: AtomicBool,
    is_over: AtomicBool,
    /// The threads that have begun. The system may refuse some.
    threads: AtomicUsize,
}

impl<T: Tree> Pool<T> {
    fn new(stacks: Vec<Vec<T::Node>>) -> Self {
        Pool {
            state: Mutex::new(Idle { stacks, waiting: 0 }),
            changed: Condvar::new(),
            is_wanted: false.into(),
            is_over: false.into(),
            threads: 0.into(),
        }
    }

    /// One thread's shift. It ends, for all threads, with a goal, the last node, the quota or a limit.
    fn work(&self, tree: &T, bound: u64, quota: Work, budget: &Budget) -> Shift<T> {
        self.threads.fetch_add(1, Relaxed);
        let mut batch = Batch::new(tree);
        let mut meter = Meter::new(budget);
        let mut stack = Vec::new();
        let mut ended = Ok(None);
        while matches!(ended, Ok(None)) && meter.total <= quota && !self.is_over.load(Relaxed) {
            if stack.is_empty() {
                let Some(taken) = self.take() else { break };
                stack = taken;
            } else if stack.len() > 1 && self.is_wanted.load(Relaxed) {
                // Alternate nodes, so that both halves have subtrees of every size.
                let given = stack.iter().step_by(2).copied().collect();
                stack = stack.iter().skip(1).step_by(2).copied().collect();
                self.give(given, false);
            }
            let before = batch.generated;
            let goal = batch.expand(tree, &mut stack, bound);
            ended = meter.spend(50 + T::WORK * (batch.generated - before) as usize).map(|()| goal);
        }
        self.give(stack, true);
        Shift { batch, work: meter.total, ended }
    }

    fn give(&self, stack: Vec<T::Node>, is_over: bool) {
        let mut state = self.state.lock().expect("no thread panicked");
        if !stack.is_empty() {
            state.stacks.push(stack);
        }
        self.is_wanted.store(false, Relaxed);
        self.is_over.fetch_or(is_over, Relaxed);
        if state.waiting > 0 {
            self.changed.notify_all();
        }
    }

    fn take(&self) -> Option<Vec<T::Node>> {
        let mut state = self.state.lock().expect("no thread panicked");
        while state.stacks.is_empty() && state.waiting + 1 < self.threads.load(Relaxed) && !self.is_over.load(Relaxed) {
            state.waiting += 1;
            self.is_wanted.store(true, Relaxed);
            state = self.changed.wait(state).expect("no thread panicked");
            state.waiting -= 1;
        }
        state.stacks.pop()
    }
}
