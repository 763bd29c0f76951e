//! Threads that shorten one plan together, one of which also raises the bound.
//!
//! Each thread works on its own timetable, and most of its tries fail and concern nobody. A change that succeeds is
//! published as a few new routes. If another thread has published meanwhile, the change is kept only if it still fits.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::bound::{Prover, Shares};
use super::model::Model;
use super::plan::lns::{Replaced, shorten, undo};
use super::plan::reservations::Timetable;
use super::plan::route::{Route, Routes, same};
use super::plan::router::Router;
use crate::budget::{Budget, Progress, Stop};

/// The work after which more threads are worth starting: a millisecond or two.
const WORK_ALONE: u64 = 20_000;

/// The work before the prover starts, so that a tiny puzzle does not wait for it.
const WORK_BEFORE_PROVING: u64 = 1_000;

/// The plan is shuffled after this much work for each of its moves.
const WORK_BETWEEN_SHUFFLES: u64 = 10;

/// With a gap of at most this many moves, a proof is in sight.
const NARROW_GAP: u64 = 24;

/// The crew's plan and bound, and what its leader keeps between shifts.
pub(super) struct Crew {
    standing: Mutex<Standing>,
    desk: Desk,
    /// False if the puzzle counts runs, so that moves are neither its cost nor its bound.
    counts_moves: bool,
}

/// What the crew has found.
pub(super) struct Standing {
    pub(super) routes: Routes,
    pub(super) moves: u64,
    /// Counts the changes to `routes`.
    version: u64,
    /// The rounds of their last shuffle.
    rounds: u32,
    pub(super) shares: Shares,
    /// The best bound from any method.
    pub(super) bound: u64,
    /// The work of all threads.
    work: u64,
    work_at_last_shuffle: u64,
    work_at_last_gain: u64,
}

/// One thread's own state.
struct Desk {
    timetable: Timetable,
    /// The version of the crew's plan that the timetable holds.
    version: Option<u64>,
    prover: Option<Prover>,
    /// The prover rests until the thread's work reaches this.
    next_proof: u64,
}

impl Crew {
    pub(super) fn new(model: &Model, plan: Timetable, counts_moves: bool, router: &Router<'_>) -> Crew {
        let standing = Standing {
            routes: plan.routes.clone(),
            moves: plan.moves() as u64,
            version: 0,
            rounds: plan.rounds,
            shares: Shares::new(model.pieces().len()),
            bound: model.distances,
            work: 0,
            work_at_last_shuffle: 0,
            work_at_last_gain: 0,
        };
        let next_proof = if counts_moves {
            router.effort.work + WORK_BEFORE_PROVING + (16 * standing.moves).min(1 << 20)
        } else {
            u64::MAX
        };
        let desk = Desk { timetable: plan, version: Some(0), prover: None, next_proof };
        Crew { standing: Mutex::new(standing), desk, counts_moves }
    }

    pub(super) fn standing(&mut self) -> &mut Standing {
        self.standing.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Goes on from this shorter plan instead.
    pub(super) fn adopt(&mut self, routes: Routes) {
        let standing = self.standing();
        standing.moves = routes.iter().flatten().map(|route| route.moves() as u64).sum();
        standing.routes = routes;
        standing.version += 1;
    }

    /// Works until plan and bound meet, or the router's work reaches `until`. After an error only the standing is sound.
    pub(super) fn work(
        &mut self,
        model: &Model,
        router: &mut Router<'_>,
        until: u64,
        threads: usize,
    ) -> Result<(), Stop> {
        let shift = Shift { model, counts_moves: self.counts_moves, standing: &self.standing };
        let alone = if threads > 1 { until.min(router.effort.work + WORK_ALONE) } else { until };
        Worker::new(&shift, &mut self.desk, router, 1).work_until(alone)?;
        if router.effort.work >= until || shift.lock().is_settled() {
            return Ok(());
        }

        let is_over = Arc::new(AtomicBool::new(false));
        let (outer, flag) = (router.effort.budget.clone(), is_over.clone());
        let ends = move || if flag.load(Relaxed) { Some(Stop::Interrupt) } else { outer.check().err() };
        let budget = router.effort.budget.clone().stop_when(ends);
        let help = |rng| -> Result<(), Stop> {
            let timetable = Timetable::new(model, &budget)?;
            let mut desk = Desk { timetable, version: None, prover: None, next_proof: u64::MAX };
            Worker::new(&shift, &mut desk, &mut Router::new(rng, 0, &budget)?, threads).work_until(u64::MAX)?;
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
            Worker::new(&shift, &mut self.desk, &mut leader, threads).work_until(until)
        });
        router.effort.work = leader.effort.work;
        if shift.lock().is_settled() { Ok(()) } else { result }
    }
}

impl Standing {
    pub(super) fn is_settled(&self) -> bool {
        self.moves <= self.bound
    }

    /// Whether the plan has not got shorter for a good part of all the work.
    fn is_stale(&self) -> bool {
        self.work - self.work_at_last_gain > self.work / 16
    }
}

/// What the threads share while they work.
struct Shift<'a> {
    model: &'a Model,
    counts_moves: bool,
    standing: &'a Mutex<Standing>,
}

impl Shift<'_> {
    fn lock(&self) -> MutexGuard<'_, Standing> {
        self.standing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, standing: &Standing, budget: &Budget) {
        if self.counts_moves {
            budget.report(Progress { cost: Some(standing.moves), lower_bound: standing.bound, positions: None });
        }
    }

    /// Makes the timetable's plan, which is no longer, the crew's.
    fn publish(&self, standing: &mut Standing, timetable: &Timetable, budget: &Budget) {
        for (public, own) in standing.routes.iter_mut().zip(&timetable.routes).filter(|(a, b)| !same(a, b)) {
            public.clone_from(own);
        }
        standing.rounds = timetable.rounds;
        standing.version += 1;
        if std::mem::replace(&mut standing.moves, timetable.moves() as u64) > standing.moves {
            standing.work_at_last_gain = standing.work;
            self.report(standing, budget);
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
    shift: &'a Shift<'a>,
    desk: &'a mut Desk,
    router: &'a mut Router<'b>,
    work_reported: u64,
    threads: u64,
}

impl<'a, 'b> Worker<'a, 'b> {
    fn new(shift: &'a Shift<'a>, desk: &'a mut Desk, router: &'a mut Router<'b>, threads: usize) -> Worker<'a, 'b> {
        Worker { shift, desk, work_reported: router.effort.work, router, threads: threads as u64 }
    }

    fn work_until(&mut self, work: u64) -> Result<(), Stop> {
        let shift = self.shift;
        while self.router.effort.work < work {
            let mut standing = shift.lock();
            standing.work +=
                self.router.effort.work - std::mem::replace(&mut self.work_reported, self.router.effort.work);
            if standing.is_settled() {
                break;
            }
            let is_stale = standing.is_stale();
            if self.router.effort.work >= self.desk.next_proof {
                drop(standing);
                match self.prove() {
                    Err(Stop::Memory) => (self.desk.next_proof, self.desk.prover) = (u64::MAX, None),
                    other => other?,
                }
            } else if self.desk.version != Some(standing.version) {
                let (routes, rounds) = (standing.routes.clone(), standing.rounds);
                self.desk.version = Some(standing.version);
                drop(standing);
                self.desk.timetable.follow(shift.model, &routes, self.router.effort.budget)?;
                if rounds != self.desk.timetable.rounds {
                    self.desk.timetable.cut_into_slots(rounds, &mut self.router.effort)?;
                }
                self.shorten(is_stale)?;
            } else if standing.work - standing.work_at_last_shuffle > WORK_BETWEEN_SHUFFLES * standing.moves {
                self.router.shuffle(shift.model, &mut self.desk.timetable)?;
                standing.work_at_last_shuffle = standing.work;
                self.publish(&mut standing);
            } else {
                drop(standing);
                self.shorten(is_stale)?;
            }
        }
        Ok(())
    }

    fn publish(&mut self, standing: &mut Standing) {
        self.shift.publish(standing, &self.desk.timetable, self.router.effort.budget);
        self.desk.version = Some(standing.version);
    }

    fn shorten(&mut self, is_stale: bool) -> Result<(), Stop> {
        let Some(replaced) = shorten(self.shift.model, &mut self.desk.timetable, self.router, is_stale)? else {
            return Ok(());
        };
        let mut standing = self.shift.lock();
        if self.desk.version == Some(standing.version) || self.rebase(&standing, replaced)? {
            self.publish(&mut standing);
        }
        Ok(())
    }

    /// Makes the change again on the crew's newer plan, if it still applies and fits.
    fn rebase(&mut self, standing: &Standing, replaced: Replaced) -> Result<bool, Stop> {
        let (model, timetable) = (self.shift.model, &mut self.desk.timetable);
        if !replaced.iter().all(|(piece, old)| same(&standing.routes[*piece as usize], &Some(old.clone()))) {
            return Ok(false);
        }
        let mut others = standing.routes.clone();
        let mut changed: Vec<(u32, Route)> = Vec::new();
        for &(piece, _) in &replaced {
            others[piece as usize] = None;
            changed.extend(timetable.remove(model, piece).map(|route| (piece, route)));
        }
        timetable.follow(model, &others, self.router.effort.budget)?;
        for (piece, route) in changed {
            if !timetable.admits(model, piece, &route) {
                self.desk.version = Some(standing.version);
                return undo(model, timetable, replaced).map(|()| false);
            }
            timetable.add(model, piece, route)?;
        }
        Ok(true)
    }

    fn prove(&mut self) -> Result<(), Stop> {
        let (shift, before) = (self.shift, self.router.effort.work);
        let prover = match &mut self.desk.prover {
            Some(prover) => prover,
            none => none.insert(Prover::new(shift.model, self.router)?),
        };
        prover.step(shift.model, self.router, || shift.lock().routes.clone())?;
        let mut standing = shift.lock();
        let bound = shift.model.distances + prover.shares.total();
        if bound > standing.bound {
            (standing.bound, standing.shares) = (bound, prover.shares.clone());
            shift.report(&standing, self.router.effort.budget);
        }
        if (prover.timetable.moves() as u64) < standing.moves {
            shift.publish(&mut standing, &prover.timetable, self.router.effort.budget);
        }
        // Far from the bound, the plan has more to gain. In tenths, the prover's part of all the work:
        let gap = standing.moves.saturating_sub(standing.bound);
        let part = if gap <= NARROW_GAP || standing.is_stale() { 7 } else { 1 };
        let rest =
            (self.router.effort.work - before) * 10u64.saturating_sub(part * self.threads) / (part * self.threads);
        self.desk.next_proof = self.router.effort.work + rest;
        Ok(())
    }
}
