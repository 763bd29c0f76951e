//! Decides what to plan, and for how long.
//!
//! A vehicle that has stops without a route is tried a few times. If that fails, a joint search takes over. Then the
//! plan is improved for as many attempts as the events since have earned. Each step leaves a whole plan behind, so the
//! time limit may come anywhere, and the next call goes on.

mod attempt;
mod distances;
mod gaps;
mod groups;
mod improve;
mod joint;
mod knots;
mod outlook;
mod search;
mod trip;

use std::time::Duration;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Meter;

use attempt::{Attempt, Job, Tools};
use distances::Distances;
use improve::Improver;
use knots::Knots;
pub use knots::{Finding, Knot};
use outlook::Outlook;
use search::Search;
use trip::Trip;

use crate::clock::Time;
use crate::plan::Plan;
use crate::site::Site;

/// A route makes at most so many stops, and is extended as the vehicle goes.
const MOST_STOPS: usize = 8;
/// Routes make fewer stops, but at least two, where their tables would have more entries than this in all.
const MOST_TABLE_ENTRIES: usize = 1 << 25;
/// The attempts at a route before the joint search takes over.
const TRIES: u32 = 8;
/// The attempts at a better plan that each kind of event earns. More than these gain nothing that can be measured.
const CREDIT_FOR_STOPS: usize = 150;
const CREDIT_FOR_AN_ARRIVAL: usize = 4;
const CREDIT_FOR_A_SURPRISE: f64 = 20.0;
const CREDIT_FOR_A_SURVEY: usize = 600;
/// A small fleet has few groups to try, so it keeps no more than this for each ordered pair of vehicles.
const CREDIT_PER_PAIR: usize = 6;

pub struct Planner {
    tools: Tools,
    knots: Knots,
    /// The number of stops that a route is to make.
    horizon: usize,
    /// By vehicle: the attempts that have failed since it was last routed, or last had reason to try again.
    failures: Vec<u32>,
    /// The number of attempts at improving the plan that may yet come to nothing.
    credit: usize,
    /// Whether anything has happened since the last call.
    has_news: bool,
    /// Whether the time limit has left a vehicle without its route.
    is_behind: bool,
    /// The vehicle at which routing goes on, so that a short limit does not always serve the same ones.
    next_in_line: u32,
}

impl Planner {
    pub fn new(site: &Site, plan: &Plan, threads: usize, seed: u64) -> Planner {
        let entries_per_stop = (plan.vehicles.len() * site.roads.pose_count()).max(1);
        Planner {
            tools: Tools {
                distances: Distances::new(site, threads),
                search: Search::new(site),
                outlook: Outlook::default(),
                rng: Rng::with_seed(seed),
            },
            knots: Knots::default(),
            horizon: (MOST_TABLE_ENTRIES / entries_per_stop).clamp(2, MOST_STOPS),
            failures: vec![0; plan.vehicles.len()],
            credit: 0,
            has_news: false,
            is_behind: false,
            next_in_line: 0,
        }
    }

    /// What keeps a vehicle from its next stop, if other vehicles do.
    pub fn knot(&self, vehicle: u32) -> Option<&Knot> {
        self.knots.of(vehicle)
    }

    pub fn note_stops(&mut self, vehicle: u32) {
        self.failures[vehicle as usize] = 0;
        self.knots.reopen_with(vehicle);
        self.earn(CREDIT_FOR_STOPS);
    }

    /// `surprise` is how far the arrival was from its forecast, in typical moves.
    pub fn note_arrival(&mut self, vehicle: u32, has_made_stop: bool, surprise: f64) {
        if has_made_stop {
            self.failures[vehicle as usize] = 0;
        }
        self.earn(CREDIT_FOR_AN_ARRIVAL + ((CREDIT_FOR_A_SURPRISE * surprise) as usize).min(CREDIT_FOR_STOPS));
    }

    /// Other lanes are shut than before, or other vehicles may move.
    pub fn note_survey(&mut self, have_lanes_changed: bool) {
        if have_lanes_changed {
            self.tools.distances.clear();
        }
        self.knots = Knots::default();
        self.failures.fill(0);
        self.earn(CREDIT_FOR_A_SURVEY);
    }

    fn earn(&mut self, attempts: usize) {
        let vehicles = self.failures.len();
        let most = (CREDIT_PER_PAIR * vehicles * vehicles).min(CREDIT_FOR_A_SURVEY) + CREDIT_FOR_AN_ARRIVAL * vehicles;
        self.credit = (self.credit + attempts).min(most);
        self.has_news = true;
    }

    /// Plans until there is nothing left to do, or the budget is spent.
    pub fn run(&mut self, site: &Site, plan: &mut Plan, now: Time, budget: &Budget) {
        if !self.has_news && !self.is_behind {
            return;
        }
        if plan.is_stale(now) && can_retime(plan, budget) {
            plan.retime(site, now);
        }
        plan.raise_floor(now);
        self.tools.distances.prepare(plan, self.horizon + 1);
        if self.has_news {
            self.failures.iter_mut().for_each(|failures| *failures = (*failures).min(TRIES - 1));
        }
        self.has_news = false;
        self.is_behind = self.route_and_improve(site, plan, budget).is_err();
    }

    /// Fails if a vehicle may still lack a route that more time would find.
    fn route_and_improve(&mut self, site: &Site, plan: &mut Plan, budget: &Budget) -> Result<(), Stop> {
        let meter = &mut Meter::new(budget);
        self.route_all(site, plan, meter)?;
        // A long joint search must not keep the rest of the fleet on poor routes.
        let share =
            budget.time_left().filter(|_| self.credit > 0).map_or(budget.clone(), |left| budget.slice(left / 2));
        let untied = self.knots.untie(site, plan, &mut self.tools.distances, &mut Meter::new(&share));
        if self.credit > 0 && budget.check().is_ok() {
            // The credit that the time limit leaves over is kept for the next event.
            _ = Improver::new(site, plan, &mut self.tools, meter).run(&mut self.credit);
        }
        untied?;
        self.knots.untie(site, plan, &mut self.tools.distances, meter)
    }

    /// Tries each vehicle that has stops without a route, those that have failed least first.
    fn route_all(&mut self, site: &Site, plan: &mut Plan, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let line = (self.next_in_line..plan.numbers().end).chain(0..self.next_in_line);
        let mut is_first = true;
        for failures in 0..TRIES {
            for vehicle in line.clone() {
                if self.failures[vehicle as usize] != failures {
                    continue;
                }
                self.next_in_line = vehicle;
                let Some(job) = self.job(site, plan, vehicle, meter)? else { continue };
                if !is_first {
                    meter.budget().check()?;
                }
                let outcome = self.try_route(site, plan, job, meter);
                // An attempt for which a whole call is too short has failed, or it would be made for ever.
                if outcome == Ok(false) || (outcome.is_err() && is_first) {
                    self.note_failure(site, plan, vehicle);
                }
                outcome?;
                is_first = false;
            }
        }
        Ok(())
    }

    /// What is to be planned for a vehicle, if it could make more stops than its route does.
    fn job(&mut self, site: &Site, plan: &Plan, number: u32, meter: &mut Meter<'_>) -> Result<Option<Job>, Stop> {
        let vehicle = plan.get(number);
        let goal = vehicle.origin.made + vehicle.errands.len().min(self.horizon);
        let planned = vehicle.rest(site).made;
        if planned >= goal || vehicle.is_frozen() || self.knots.is_settled(site, plan, number) {
            return Ok(None);
        }
        let trip = Trip::new(site, vehicle, vehicle.anchor(site), goal, &mut self.tools.distances, meter)?;
        Ok((trip.goal() > planned).then(|| Job { vehicle: number, goal: trip.goal() }))
    }

    fn try_route(&mut self, site: &Site, plan: &mut Plan, job: Job, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let failures = self.failures[job.vehicle as usize];
        let next_stop = Job { goal: plan.get(job.vehicle).rest(site).made + 1, ..job };
        let tools = &mut self.tools;
        match failures {
            0 => Attempt::new(site, plan, tools, meter).replace(&[job]),
            1 => Attempt::new(site, plan, tools, meter).extend(job),
            2 => Attempt::new(site, plan, tools, meter).extend(next_stop),
            _ => {
                let size = tools.rng.usize(1..=failures as usize);
                let mut jobs = groups::around(site, plan, tools, next_stop, size, meter)?;
                tools.rng.shuffle(&mut jobs);
                Attempt::new(site, plan, tools, meter).replace(&jobs)
            }
        }
    }

    fn note_failure(&mut self, site: &Site, plan: &Plan, number: u32) {
        self.failures[number as usize] += 1;
        let vehicle = plan.get(number);
        if self.failures[number as usize] == TRIES && vehicle.rest(site).made == vehicle.origin.made {
            self.knots.add(site, plan, number);
        }
    }

    #[cfg(test)]
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    #[cfg(test)]
    pub fn table_count(&self) -> usize {
        self.tools.distances.len()
    }
}

/// New forecasts cannot be interrupted, and a plan is safe without them. So they are made only if there is ample time.
fn can_retime(plan: &Plan, budget: &Budget) -> bool {
    budget.time_left().is_none_or(|left| Duration::from_nanos(2 * plan.work_to_retime()) <= left)
}
