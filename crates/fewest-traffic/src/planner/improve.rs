//! Makes a plan cheaper by routing small groups again, which is a large neighbourhood search.
//!
//! A vehicle is picked the more often, the more its route costs above what it would cost alone. In a small plan the
//! [outlook](super::outlook) judges each attempt. In a large one that would take too long, and the group's prices do.

use fewest_base::budget::Stop;
use fewest_base::work::{Meter, Work};

use super::attempt::{Attempt, Job, Tools};
use super::trip::{self, Trip};
use super::{can_retime, groups};
use crate::clock::Time;
use crate::plan::Plan;
use crate::site::Site;

/// The most moves in a plan that the outlook judges.
const SMALL_PLAN: usize = 2000;
/// A large plan gets new times once the attempts have taken this many times as much work.
const WORK_BETWEEN_RETIMINGS: Work = 20;
/// A saving below this share of a typical move earns no further attempt.
const TRIFLE: f64 = 0.01;
const LARGEST_GROUP: usize = 6;
/// The chance that the vehicle that was picked is routed before the rest of its group, whatever the shuffle.
const GOES_FIRST: f64 = 0.4;
/// In typical moves: how much dearer a group's routes may get, and still be shown to the outlook.
const MOST_TOLERANCE: f64 = 60.0;

pub struct Improver<'a, 'm> {
    site: &'a Site,
    plan: &'a mut Plan,
    tools: &'a mut Tools,
    meter: &'a mut Meter<'m>,
    /// By vehicle: how likely it is to be picked.
    weights: Vec<f64>,
    /// `None` for a large plan.
    outlook: Option<f64>,
    /// The meter's total when the plan last got new times.
    retimed_at: Work,
}

impl<'a, 'm> Improver<'a, 'm> {
    pub fn new(site: &'a Site, plan: &'a mut Plan, tools: &'a mut Tools, meter: &'a mut Meter<'m>) -> Self {
        Improver { retimed_at: meter.total, site, plan, tools, meter, weights: Vec::new(), outlook: None }
    }

    /// Makes attempts while there is `credit`. Each takes one, unless it saves something.
    pub fn run(mut self, credit: &mut usize) -> Result<(), Stop> {
        self.take_stock()?;
        while *credit > 0 {
            self.meter.budget().check()?;
            let Some(vehicle) = self.pick() else {
                *credit = 0;
                break;
            };
            if self.attempt(vehicle)? < TRIFLE * self.site.typical(self.plan.get(vehicle).class) as f64 {
                *credit -= 1;
                continue;
            }
            // Those that waited for a route that is gone can now start sooner.
            let is_due = self.meter.total - self.retimed_at > WORK_BETWEEN_RETIMINGS * self.plan.work_to_retime();
            if (self.outlook.is_some() || is_due) && can_retime(self.plan, self.meter.budget()) {
                self.plan.retime(self.site, self.plan.floor);
                self.retimed_at = self.meter.total;
                self.take_stock()?;
            }
        }
        Ok(())
    }

    fn take_stock(&mut self) -> Result<(), Stop> {
        self.weights = self.plan.numbers().map(|vehicle| self.weight(vehicle)).collect::<Result<_, _>>()?;
        let is_small = self.plan.move_count() <= SMALL_PLAN;
        self.outlook = is_small.then(|| self.tools.outlook.of(self.site, self.plan, self.meter));
        Ok(())
    }

    fn job(&self, vehicle: u32) -> Job {
        Job { vehicle, goal: self.plan.get(vehicle).rest(self.site).made }
    }

    fn bound(&mut self, job: Job) -> Result<Time, Stop> {
        let vehicle = self.plan.get(job.vehicle);
        let trip =
            Trip::new(self.site, vehicle, vehicle.anchor(self.site), job.goal, &mut self.tools.distances, self.meter)?;
        Ok(trip.bound(self.plan.floor))
    }

    fn weight(&mut self, vehicle: u32) -> Result<f64, Stop> {
        let planned = self.plan.get(vehicle).route.len() - self.plan.get(vehicle).held;
        if planned == 0 {
            return Ok(0.0);
        }
        self.meter.spend(300 + 5 * planned)?;
        let job = self.job(vehicle);
        let excess = trip::price(self.site, self.plan, vehicle, job.goal) - self.bound(job)?;
        Ok((excess.max(0) as f64).powf(0.25))
    }

    fn pick(&mut self) -> Option<u32> {
        let mut left = self.tools.rng.f64() * self.weights.iter().sum::<f64>();
        for (vehicle, &weight) in (0..).zip(&self.weights) {
            if left < weight {
                return Some(vehicle);
            }
            left -= weight;
        }
        None
    }

    /// Returns what was saved.
    fn attempt(&mut self, vehicle: u32) -> Result<f64, Stop> {
        let size = self.tools.rng.usize(1..=LARGEST_GROUP);
        let first = self.job(vehicle);
        let mut jobs = groups::around(self.site, self.plan, self.tools, first, size, self.meter)?;
        let first_shuffled = usize::from(self.tools.rng.f64() < GOES_FIRST);
        self.tools.rng.shuffle(&mut jobs[first_shuffled..]);
        let bounds = jobs.iter().map(|&job| self.bound(job)).collect::<Result<Vec<_>, _>>()?;
        // The outlook may find that others gain more than the group loses.
        let moves = if self.outlook.is_some() { MOST_TOLERANCE * self.tools.rng.f64().powi(2) } else { 0.0 };
        let tolerance = (moves * self.site.typical(self.plan.get(vehicle).class) as f64) as Time;

        let mut attempt = Attempt::new(self.site, self.plan, self.tools, self.meter);
        if !attempt.propose(&jobs, &bounds, tolerance)? {
            return Ok(0.0);
        }
        let saving = match self.outlook {
            Some(before) => before - attempt.outlook(),
            None => attempt.saving() as f64,
        };
        if saving < 0.0 {
            return Ok(0.0);
        }
        self.outlook = self.outlook.map(|before| before - saving);
        for vehicle in attempt.keep() {
            self.weights[vehicle as usize] = self.weight(vehicle)?;
        }
        Ok(saving)
    }
}
