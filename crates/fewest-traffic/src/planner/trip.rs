//! The stops that one route is to make, what they cost at least, and what a route for them costs.
//!
//! A route's *price* is the time until its last stop is made, and the tolls of its unreleased moves.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;

use super::distances::{Distances, Table};
use crate::clock::Time;
use crate::plan::{Plan, Stand, Vehicle};
use crate::site::{Driver, Site};

/// What it costs to end a route where the vehicle has no way back, or no way on to its next stop.
pub const STRANDING: Time = 1 << 52;

struct Leg {
    table: Table,
    /// The least price from the arrival at its stop to the end of the trip.
    beyond: Time,
}

pub struct Trip {
    pub start: Stand,
    legs: Vec<Leg>,
    /// For the stop after the trip's last, if the vehicle can get there.
    onward: Option<Table>,
    /// Whether the vehicle could make the stops and stay out of traps.
    minds_traps: bool,
}

impl Trip {
    /// From `start` until `goal` stops are made, or as many as a vehicle that is alone could make.
    pub fn new(
        site: &Site,
        vehicle: &Vehicle,
        start: Stand,
        goal: usize,
        distances: &mut Distances,
        meter: &mut Meter<'_>,
    ) -> Result<Trip, Stop> {
        let mut trip = Trip { start, legs: Vec::new(), onward: None, minds_traps: false };
        let mut poses = vec![start.pose];
        while let Some(table) = distances.table_for(site, vehicle, trip.goal(), meter)? {
            let Some(least) = poses.iter().filter_map(|&pose| table.from(pose)).min() else { break };
            let Some(errand) = vehicle.errand(trip.goal()).filter(|_| trip.goal() < goal) else {
                trip.onward = Some(table);
                break;
            };
            for leg in &mut trip.legs {
                leg.beyond += least + errand.wait;
            }
            trip.legs.push(Leg { table, beyond: errand.wait });
            poses.clear();
            poses.extend(errand.cells.iter().flat_map(|&cell| site.roads.poses_on(cell)));
            poses.retain(|&pose| pose == start.pose || !site.roads.entering(pose).is_empty());
        }
        let driver = vehicle.driver(site, trip.goal());
        trip.minds_traps = poses.iter().any(|&pose| !driver.is_trap(pose));
        Ok(trip)
    }

    /// The number of stops that the vehicle has made when the trip is over.
    #[inline]
    pub fn goal(&self) -> usize {
        self.start.made + self.legs.len()
    }

    pub fn leg_count(&self) -> usize {
        self.legs.len()
    }

    /// The least price of what is left, for a vehicle in this pose that has `made` so many stops.
    #[inline]
    pub fn estimate(&self, pose: u32, made: usize) -> Option<Time> {
        let Some(leg) = self.legs.get(made - self.start.made) else { return Some(0) };
        Some(leg.table.from(pose)? + leg.beyond)
    }

    /// The least price of the whole trip.
    pub fn bound(&self, floor: Time) -> Time {
        let until_free = if self.legs.is_empty() { 0 } else { (self.start.free - floor).max(0) };
        until_free + self.estimate(self.start.pose, self.start.made).unwrap_or(0)
    }

    /// Whether it is a needless loss to end the trip in this pose.
    pub fn strands(&self, driver: Driver<'_>, pose: u32) -> bool {
        match &self.onward {
            Some(table) => table.from(pose).is_none(),
            None => self.minds_traps && driver.is_trap(pose),
        }
    }

    /// The lanes of a cheapest route for the vehicle alone. Of equal lanes, `choose` is given the number and picks one.
    pub fn best_alone(&self, site: &Site, vehicle: &Vehicle, mut choose: impl FnMut(usize) -> usize) -> Vec<u32> {
        let mut lanes = Vec::new();
        let mut best = Vec::new();
        let Stand { mut pose, mut made, .. } = self.start;
        // Rounded prices can lead round in a circle.
        let longest = site.roads.pose_count() * self.legs.len();
        while let Some(leg) = self.legs.get(made - self.start.made).filter(|_| lanes.len() < longest) {
            let driver = vehicle.driver(site, made);
            let price = |lane: u32| Some(driver.price(lane) + leg.table.from(site.roads.get(lane).pose)?);
            let Some(least) = driver.lanes_from(pose).filter_map(price).min() else { break };
            best.clear();
            best.extend(driver.lanes_from(pose).filter(|&lane| price(lane) == Some(least)));
            let lane = best[choose(best.len())];
            lanes.push(lane);
            pose = site.roads.get(lane).pose;
            made = vehicle.settle(made, site.roads.get(lane).to).0;
        }
        lanes
    }
}

/// The price of the vehicle's route, if it is to make `goal` stops.
pub fn price(site: &Site, plan: &Plan, vehicle: u32, goal: usize) -> Time {
    let vehicle = plan.get(vehicle);
    let driver = site.driver(vehicle.class, vehicle.is_loaded);
    let mut made = vehicle.anchor(site).made;
    let mut price = 0;
    for step in vehicle.route.range(vehicle.held..) {
        let toll = driver.pace(step.lane).toll;
        price += if made < goal { toll } else { toll_of_making_way(toll) };
        if made < goal && step.made >= goal {
            price += step.end + step.wait - plan.floor;
        }
        made = step.made;
    }
    price
}

/// A new order mostly comes before such a move is driven, so it counts half.
#[inline]
pub fn toll_of_making_way(toll: Time) -> Time {
    (toll + 1) / 2
}
