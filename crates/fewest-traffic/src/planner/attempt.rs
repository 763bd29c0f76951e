//! One try at new routes for a few vehicles, which is kept whole or not at all.
//!
//! The vehicles are routed one after the other. Whoever rests in the way of a new route is moved on, and may move on
//! others in turn. Where that vehicle cannot get away in time, it leaves first and the route is sought again.

use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use rustc_hash::FxHashSet;

use super::distances::Distances;
use super::gaps::View;
use super::outlook::Outlook;
use super::search::{Request, Search};
use super::trip::{self, STRANDING, Trip};
use crate::clock::Time;
use crate::plan::{Plan, Step};
use crate::site::Site;

/// A chain of vehicles that make way for each other is at most this long.
const DEEPEST: usize = 5;
/// How often one route is sought, each time after others have made way.
const ROUNDS: usize = 3;
/// For a route that the plan lacks.
const MOST_SEARCHES: usize = 60;
/// For better routes, beyond one search for each.
const SPARE_SEARCHES: usize = 16;

/// What an attempt works with.
pub struct Tools {
    pub distances: Distances,
    pub search: Search,
    pub outlook: Outlook,
    pub rng: Rng,
}

/// A vehicle to route, and the number of stops that it is to have made in the end.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub vehicle: u32,
    pub goal: usize,
}

/// How to undo one change of a route.
struct Change {
    vehicle: u32,
    kept: usize,
    dropped: Vec<Step>,
}

/// A vehicle whose route the attempt has changed.
struct Touched {
    job: Job,
    old_price: Time,
}

pub struct Attempt<'a, 'm> {
    site: &'a Site,
    plan: &'a mut Plan,
    tools: &'a mut Tools,
    meter: &'a mut Meter<'m>,
    changes: Vec<Change>,
    touched: Vec<Touched>,
    unrouted: Vec<u32>,
    grace: Time,
    /// The ways that are being cleared: for whom, and their cells.
    clearing: Vec<(u32, Vec<u32>)>,
    /// What making way may cost one vehicle.
    allowance: Time,
    searches_left: usize,
}

impl<'a, 'm> Attempt<'a, 'm> {
    pub fn new(site: &'a Site, plan: &'a mut Plan, tools: &'a mut Tools, meter: &'a mut Meter<'m>) -> Self {
        Attempt {
            site,
            plan,
            tools,
            meter,
            changes: Vec::new(),
            touched: Vec::new(),
            unrouted: Vec::new(),
            grace: 0,
            clearing: Vec::new(),
            allowance: STRANDING - 1,
            searches_left: 0,
        }
    }

    /// Adds to a vehicle's route. Returns whether that was done.
    pub fn extend(mut self, job: Job) -> Result<bool, Stop> {
        self.searches_left = MOST_SEARCHES;
        let is_routed = self.route(job, STRANDING - 1, 0)?;
        if is_routed {
            self.changes.clear();
        }
        Ok(is_routed)
    }

    /// Replaces the unreleased moves of these vehicles, at any price. Returns whether that was done.
    pub fn replace(mut self, jobs: &[Job]) -> Result<bool, Stop> {
        self.searches_left = MOST_SEARCHES;
        self.strip(jobs);
        for &job in jobs {
            if !self.route(job, STRANDING - 1, 0)? {
                return Ok(false);
            }
        }
        self.changes.clear();
        Ok(true)
    }

    /// The same, unless the routes would cost more than `tolerance` above the old ones. `bounds` are their least prices.
    ///
    /// The new routes last only if [`Attempt::keep`] follows.
    pub fn propose(&mut self, jobs: &[Job], bounds: &[Time], tolerance: Time) -> Result<bool, Stop> {
        self.searches_left = jobs.len() + SPARE_SEARCHES;
        self.strip(jobs);
        for (index, &job) in jobs.iter().enumerate() {
            self.allowance = tolerance + self.saving() - bounds[index..].iter().sum::<Time>();
            if self.allowance < 0 || !self.route(job, bounds[index] + self.allowance, 0)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns the vehicles whose routes were changed.
    pub fn keep(mut self) -> Vec<u32> {
        self.changes.clear();
        self.touched.iter().map(|touched| touched.job.vehicle).collect()
    }

    pub fn outlook(&mut self) -> f64 {
        self.tools.outlook.of(self.site, self.plan, self.meter)
    }

    /// By how much the changed routes have become cheaper.
    pub fn saving(&self) -> Time {
        let price = |job: Job| trip::price(self.site, self.plan, job.vehicle, job.goal);
        self.touched.iter().map(|touched| touched.old_price - price(touched.job)).sum()
    }

    fn strip(&mut self, jobs: &[Job]) {
        for job in jobs {
            self.splice(job.vehicle, self.plan.get(job.vehicle).held, &[]);
            self.unrouted.push(job.vehicle);
        }
        // The longer the grace, the less the first of them presses the later ones.
        let moves = 1 << self.tools.rng.u32(..6);
        self.grace = moves * self.site.typical(self.plan.get(jobs[0].vehicle).class);
    }

    fn splice(&mut self, number: u32, kept: usize, steps: &[Step]) {
        let vehicle = self.plan.get(number);
        if self.touched.iter().all(|touched| touched.job.vehicle != number) {
            let job = Job { vehicle: number, goal: vehicle.rest(self.site).made };
            self.touched.push(Touched { job, old_price: trip::price(self.site, self.plan, number, job.goal) });
        }
        self.changes.push(Change { vehicle: number, kept, dropped: vehicle.route.range(kept..).copied().collect() });
        self.meter.total += 60 * (steps.len() + vehicle.route.len() - kept) as u64;
        self.plan.splice(self.site, number, kept, steps);
    }

    /// Undoes all but the first so many changes.
    fn undo_to(&mut self, changes: usize) {
        for Change { vehicle, kept, dropped } in self.changes.drain(changes..).rev() {
            self.plan.splice(self.site, vehicle, kept, &dropped);
        }
    }

    /// Adds moves to the vehicle's route that do the job, and moves on whoever rests in their way.
    fn route(&mut self, job: Job, limit: Time, depth: usize) -> Result<bool, Stop> {
        self.unrouted.retain(|&other| other != job.vehicle);
        let mut may_evict = depth < DEEPEST;
        for round in 1..=ROUNDS {
            let Some(steps) = self.search(job, limit, may_evict && round < ROUNDS)? else { break };
            let in_the_way = self.resting_in_the_way(job.vehicle, &steps);
            let before = self.changes.len();
            self.splice(job.vehicle, self.plan.get(job.vehicle).route.len(), &steps);
            if self.move_on(&in_the_way, depth)? {
                return Ok(true);
            }
            self.undo_to(before);

            self.clearing.push((job.vehicle, self.cells_to_clear(&steps, &in_the_way)));
            may_evict = self.move_on(&in_the_way, depth)?;
            self.clearing.pop();
            if !may_evict {
                self.undo_to(before);
            }
        }
        Ok(false)
    }

    fn move_on(&mut self, vehicles: &[u32], depth: usize) -> Result<bool, Stop> {
        for &vehicle in vehicles {
            let job = Job { vehicle, goal: self.plan.get(vehicle).rest(self.site).made };
            if !self.route(job, self.allowance, depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn search(&mut self, job: Job, limit: Time, may_evict: bool) -> Result<Option<Vec<Step>>, Stop> {
        let Some(searches_left) = self.searches_left.checked_sub(1) else { return Ok(None) };
        self.searches_left = searches_left;
        let site = self.site;
        let plan = &*self.plan;
        let vehicle = plan.get(job.vehicle);
        let trip = Trip::new(site, vehicle, vehicle.rest(site), job.goal, &mut self.tools.distances, self.meter)?;
        if trip.goal() < job.goal {
            return Ok(None);
        }
        let for_others = self.clearing.iter().filter(|(owner, _)| *owner != job.vehicle);
        let keep_clear: FxHashSet<u32> = for_others.flat_map(|(_, cells)| cells).copied().collect();
        let view = View { site, plan, vehicle: job.vehicle, unrouted: &self.unrouted, grace: self.grace, may_evict };
        self.tools.search.run(&Request { view, trip: &trip, limit, keep_clear: &keep_clear }, self.meter)
    }

    /// In the order in which the moves meet them. Those that are yet to be routed will find their own way.
    fn resting_in_the_way(&self, vehicle: u32, steps: &[Step]) -> Vec<u32> {
        let mut found = Vec::new();
        for other in steps.iter().flat_map(|step| self.plan.resting_in_the_way(self.site, vehicle, step)) {
            if !found.contains(&other) && !self.unrouted.contains(&other) {
                found.push(other);
            }
        }
        found
    }

    /// The cells that these moves sweep once the first of the vehicles has come to rest.
    fn cells_to_clear(&self, steps: &[Step], in_the_way: &[u32]) -> Vec<u32> {
        let first_rest = in_the_way.iter().map(|&other| self.plan.get(other).rest(self.site).arrival).min();
        let later = steps.iter().filter(|step| Some(step.end) > first_rest);
        later.flat_map(|step| self.site.sweeps(step.lane)).collect()
    }
}

/// An attempt that fails, or that the time limit ends, leaves the plan as it was.
impl Drop for Attempt<'_, '_> {
    fn drop(&mut self) {
        self.undo_to(0);
    }
}
