//! Parallel large-neighbourhood search: workers shorten one shared plan, and one of them also raises the bound.
//!
//! Each thread works on its own reservation table, and most of its tries fail and concern nobody. A change that succeeds is
//! published as a few new routes. If another thread has published meanwhile, the change is kept only if it still fits.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::int::Int;
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::puzzle::Count;
use fewest_portfolio::Gap;

use super::bound::{BoundSearch, HittingSet};
use super::effort::NODE;
use super::model::Model;
use super::plan::route::{Route, Routes, same};
use super::plan::{Neighbourhoods, Replaced, ReservationTable, Router, restart, shorten, undo};

/// The work after which more threads are worth starting.
const WORK_ALONE: Work = 2 * MILLISECOND;
/// The work before the bound search starts, so that a tiny puzzle does not wait for it.
const WORK_BEFORE_PROVING: Work = MILLISECOND / 10;
/// The plan is shuffled after this much work for each of its moves, which keeps shuffles to a tenth of all.
const WORK_BETWEEN_SHUFFLES: Work = 10 * NODE;

/// With a gap of at most this many of the model's units, a proof is in sight.
const NARROW_GAP: u64 = 24;
/// With a gap of more units than this, and more than one for each piece, no proof is in sight.
const WIDE_GAP: usize = 100;
/// The bound search then rests so many times as long.
const REST_IF_HOPELESS: u64 = 8;
/// The bound search's part of all the work in tenths: while a proof is in sight, and while the plan has more to gain.
const TENTHS_WHEN_NEAR: u64 = 7;
const TENTHS_WHEN_FAR: u64 = 1;
/// A plan is stale once it has not got shorter for one part in so many of all the work.
const STALE_PART: u64 = 16;

/// With more pieces than this, a restart would seldom get back to the length of the plan that it left.
const MOST_PIECES_TO_RESTART: usize = 32;
/// Restarts begin after this much work without a shorter plan, or after so much for each move if that is more.
const WORK_BEFORE_RESTARTS: Work = 10 * MILLISECOND;
const WORK_PER_MOVE_BEFORE_RESTARTS: Work = 1000 * NODE;
/// After a restart, other work goes on for so many times as long.
const REST_AFTER_RESTART: Work = 4;

/// The shared plan and bound, and what its leader keeps between turns.
pub(super) struct Workers {
    plan: Mutex<SharedPlan>,
    state: WorkerState,
    count: Count,
}

/// What the workers have found.
pub(super) struct SharedPlan {
    pub(super) routes: Routes,
    pub(super) cost: u64,
    moves: u64,
    gap: Gap,
    /// Counts the changes to `routes`.
    version: u64,
    /// The rounds of their last shuffle.
    rounds: u32,
    pub(super) hitting_set: HittingSet,
    /// The best bound from any method.
    pub(super) bound: u64,
    /// The work of all threads.
    work: u64,
    work_at_last_shuffle: u64,
    work_at_last_gain: u64,
}

/// One thread's own state.
struct WorkerState {
    table: ReservationTable,
    /// The version of the shared plan that the reservation table holds.
    version: Option<u64>,
    neighbourhoods: Neighbourhoods,
    bound_search: Option<BoundSearch>,
    /// The bound search rests until the thread's work reaches this.
    next_proof: u64,
    /// Restarts rest until the thread's work reaches this.
    next_restart: u64,
}

impl WorkerState {
    /// The state of a thread that has yet to copy the shared plan, and that never works on the bound.
    fn new(table: ReservationTable) -> WorkerState {
        WorkerState {
            table,
            version: None,
            neighbourhoods: Neighbourhoods::default(),
            bound_search: None,
            next_proof: u64::MAX,
            next_restart: 0,
        }
    }
}

impl Workers {
    pub(super) fn new(model: &Model, first: ReservationTable, count: Count, gap: Gap, router: &Router<'_>) -> Workers {
        let plan = SharedPlan {
            routes: first.routes.clone(),
            cost: first.cost(),
            moves: first.moves() as u64,
            gap,
            version: 0,
            rounds: first.rounds,
            hitting_set: HittingSet::new(model.pieces().len()),
            bound: model.distances,
            work: 0,
            work_at_last_shuffle: 0,
            work_at_last_gain: 0,
        };
        let mut state = WorkerState { version: Some(0), ..WorkerState::new(first) };
        if !model.macros.are_made() {
            // The first plan is shortened a little before its detours are taken for conflicts.
            let first_shortening = (16 * plan.moves).min(1 << 20) * NODE;
            state.next_proof = router.effort.work + WORK_BEFORE_PROVING + first_shortening;
        }
        Workers { plan: Mutex::new(plan), state, count }
    }

    pub(super) fn plan(&mut self) -> &mut SharedPlan {
        self.plan.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Goes on from this shorter plan instead.
    pub(super) fn adopt(&mut self, routes: Routes) {
        let plan = self.plan();
        plan.moves = routes.iter().flatten().map(|route| route.moves() as u64).sum();
        plan.cost = routes.iter().flatten().map(|route| route.cost).sum();
        plan.routes = routes;
        plan.version += 1;
    }

    /// Works until plan and bound meet, or the router's work reaches `until`. After an error only the shared plan is sound.
    pub(super) fn work(
        &mut self,
        model: &Model,
        router: &mut Router<'_>,
        until: u64,
        threads: usize,
    ) -> Result<(), Stop> {
        let shared = Shared { model, count: self.count, plan: &self.plan };
        let alone = if threads > 1 { until.min(router.effort.work + WORK_ALONE) } else { until };
        Worker::new(&shared, &mut self.state, router, 1).work_until(alone)?;
        if router.effort.work >= until || shared.lock().is_settled() {
            return Ok(());
        }

        let is_over = Arc::new(AtomicBool::new(false));
        let outer = router.effort.budget.clone();
        let flag = is_over.clone();
        let ends = move || if flag.load(Relaxed) { Some(Stop::Interrupt) } else { outer.check().err() };
        let budget = router.effort.budget.clone().stop_when(ends);
        let help = |rng| -> Result<(), Stop> {
            let mut state = WorkerState::new(ReservationTable::new(model, &budget)?);
            let mut router = Router::new(rng, 0, &budget)?;
            Worker::new(&shared, &mut state, &mut router, threads).work_until(u64::MAX)?;
            is_over.store(true, Relaxed);
            Ok(())
        };
        let mut leader = Router::new(router.effort.rng.fork(), router.effort.work, &budget)?;
        let result = std::thread::scope(|scope| {
            let _release = Release(&is_over);
            for rng in std::iter::repeat_with(|| router.effort.rng.fork()).take(threads - 1) {
                // A helper that finds no thread or no memory is done without.
                _ = std::thread::Builder::new().spawn_scoped(scope, move || help(rng));
            }
            Worker::new(&shared, &mut self.state, &mut leader, threads).work_until(until)
        });
        router.effort.work = leader.effort.work;
        if shared.lock().is_settled() { Ok(()) } else { result }
    }
}

impl SharedPlan {
    pub(super) fn is_settled(&self) -> bool {
        Int::from(self.cost) <= self.gap.ceiling(&self.bound.into())
    }

    /// Whether the plan has not got shorter for a good part of all the work.
    fn is_stale(&self) -> bool {
        self.work - self.work_at_last_gain > self.work / STALE_PART
    }

    /// Whether the fleet is small, and its plan has long been the same.
    fn needs_restarts(&self) -> bool {
        let patience = WORK_BEFORE_RESTARTS.max(WORK_PER_MOVE_BEFORE_RESTARTS * self.moves);
        self.routes.len() <= MOST_PIECES_TO_RESTART && self.work - self.work_at_last_gain > patience
    }
}

/// What the threads share while they work.
struct Shared<'a> {
    model: &'a Model,
    count: Count,
    plan: &'a Mutex<SharedPlan>,
}

impl Shared<'_> {
    fn lock(&self) -> MutexGuard<'_, SharedPlan> {
        self.plan.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, plan: &SharedPlan, budget: &Budget) {
        let decimals = self.count.decimals();
        budget.report(Progress { cost: Some(plan.cost), lower_bound: plan.bound, positions: None, decimals });
    }

    /// Makes the reservation table's plan, which is no longer, the shared one.
    fn publish(&self, plan: &mut SharedPlan, table: &ReservationTable, budget: &Budget) {
        for (shared_route, route) in plan.routes.iter_mut().zip(&table.routes) {
            if !same(shared_route, route) {
                shared_route.clone_from(route);
            }
        }
        plan.rounds = table.rounds;
        plan.version += 1;
        plan.moves = table.moves() as u64;
        let is_shorter = table.cost() < plan.cost;
        plan.cost = table.cost();
        if is_shorter {
            plan.work_at_last_gain = plan.work;
            self.report(plan, budget);
        }
    }
}

/// Stops the helpers when the leader leaves, however it does.
struct Release<'a>(&'a AtomicBool);

impl Drop for Release<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

struct Worker<'a, 'b> {
    shared: &'a Shared<'a>,
    state: &'a mut WorkerState,
    router: &'a mut Router<'b>,
    work_reported: u64,
    threads: u64,
}

impl<'a, 'b> Worker<'a, 'b> {
    fn new(
        shared: &'a Shared<'a>,
        state: &'a mut WorkerState,
        router: &'a mut Router<'b>,
        threads: usize,
    ) -> Worker<'a, 'b> {
        Worker { shared, state, work_reported: router.effort.work, router, threads: threads as u64 }
    }

    fn work_until(&mut self, work: u64) -> Result<(), Stop> {
        let shared = self.shared;
        while self.router.effort.work < work {
            let mut plan = shared.lock();
            plan.work += self.router.effort.work - self.work_reported;
            self.work_reported = self.router.effort.work;
            if plan.is_settled() {
                break;
            }
            let is_stale = plan.is_stale();
            if self.router.effort.work >= self.state.next_proof {
                drop(plan);
                match self.prove() {
                    Err(Stop::Memory) => {
                        self.state.next_proof = u64::MAX;
                        self.state.bound_search = None;
                    }
                    other => other?,
                }
            } else if self.state.version != Some(plan.version) {
                let routes = plan.routes.clone();
                let rounds = plan.rounds;
                self.state.version = Some(plan.version);
                drop(plan);
                self.state.table.follow(shared.model, &routes, self.router.effort.budget)?;
                if rounds != self.state.table.rounds {
                    self.state.table.cut_into_slots(rounds, &mut self.router.effort)?;
                }
                self.shorten(is_stale)?;
            } else if plan.needs_restarts() && self.router.effort.work >= self.state.next_restart {
                drop(plan);
                self.restart()?;
            } else if plan.work - plan.work_at_last_shuffle > WORK_BETWEEN_SHUFFLES * plan.moves {
                self.router.shuffle(shared.model, &mut self.state.table)?;
                plan.work_at_last_shuffle = plan.work;
                self.publish(&mut plan);
            } else {
                drop(plan);
                self.shorten(is_stale)?;
            }
        }
        Ok(())
    }

    fn publish(&mut self, plan: &mut SharedPlan) {
        self.shared.publish(plan, &self.state.table, self.router.effort.budget);
        self.state.version = Some(plan.version);
    }

    fn shorten(&mut self, is_stale: bool) -> Result<(), Stop> {
        let Some(replaced) =
            shorten(self.shared.model, &mut self.state.table, self.router, &mut self.state.neighbourhoods, is_stale)?
        else {
            return Ok(());
        };
        let mut plan = self.shared.lock();
        let is_up_to_date = self.state.version == Some(plan.version);
        if is_up_to_date || self.rebase(&plan, replaced)? {
            self.publish(&mut plan);
        }
        Ok(())
    }

    /// Publishes the result of a restart if that is shorter. If not, the thread goes back to the shared plan.
    fn restart(&mut self) -> Result<(), Stop> {
        let before = self.router.effort.work;
        self.state.version = None;
        let is_whole = restart(self.shared.model, &mut self.state.table, self.router)?;
        let now = self.router.effort.work;
        self.state.next_restart = now + REST_AFTER_RESTART * (now - before);
        let mut plan = self.shared.lock();
        if is_whole && self.state.table.cost() < plan.cost {
            self.publish(&mut plan);
        }
        Ok(())
    }

    /// Makes the change again on the newer shared plan, if it still applies and fits.
    fn rebase(&mut self, plan: &SharedPlan, replaced: Replaced) -> Result<bool, Stop> {
        let model = self.shared.model;
        let table = &mut self.state.table;
        let still_applies = replaced.iter().all(|(piece, old)| same(&plan.routes[*piece as usize], &Some(old.clone())));
        if !still_applies {
            return Ok(false);
        }
        let mut others = plan.routes.clone();
        let mut changed: Vec<(u32, Route)> = Vec::new();
        for &(piece, _) in &replaced {
            others[piece as usize] = None;
            if let Some(route) = table.remove(model, piece) {
                changed.push((piece, route));
            }
        }
        table.follow(model, &others, self.router.effort.budget)?;
        for (piece, route) in changed {
            if !table.admits(model, piece, &route) {
                self.state.version = Some(plan.version);
                undo(model, table, replaced)?;
                return Ok(false);
            }
            table.add(model, piece, route)?;
        }
        Ok(true)
    }

    /// Takes one step of the bound search, and shares what that has found.
    fn prove(&mut self) -> Result<(), Stop> {
        let shared = self.shared;
        let before = self.router.effort.work;
        let bound_search = match &mut self.state.bound_search {
            Some(bound_search) => bound_search,
            none => none.insert(BoundSearch::new(shared.model, self.router)?),
        };
        bound_search.step(shared.model, self.router, || shared.lock().routes.clone())?;
        let mut plan = shared.lock();
        let bound = shared.model.distances + bound_search.hitting_set.total();
        if bound > plan.bound {
            plan.bound = bound;
            plan.hitting_set = bound_search.hitting_set.clone();
            shared.report(&plan, self.router.effort.budget);
        }
        if bound_search.table.cost() < plan.cost {
            shared.publish(&mut plan, &bound_search.table, self.router.effort.budget);
        }
        self.state.next_proof = self.router.effort.work + self.rest_after(self.router.effort.work - before, &plan);
        Ok(())
    }

    /// The work for which the bound search rests after a step that took `spent`, so that it keeps to its part.
    fn rest_after(&self, spent: Work, plan: &SharedPlan) -> Work {
        let model = self.shared.model;
        let gap = plan.cost.saturating_sub(plan.bound) / model.unit;
        let tenths_of_all = if gap <= NARROW_GAP || plan.is_stale() { TENTHS_WHEN_NEAR } else { TENTHS_WHEN_FAR };
        let tenths_of_thread = tenths_of_all * self.threads;
        let is_hopeless = gap > model.pieces().len().max(WIDE_GAP) as u64;
        let charged = if is_hopeless { spent * REST_IF_HOPELESS } else { spent };
        charged * 10u64.saturating_sub(tenths_of_thread) / tenths_of_thread
    }
}
