//! What a whole plan will cost once each move is made as early as its place in the order allows.
//!
//! That sees what the prices of a few routes do not: who gains further down a queue. It also weighs two things that
//! only orders to come can tell. A stop deep in a dead end is urgent, since the next vehicle that is sent there must
//! wait until this one is out. And a vehicle counts the more, the longer it has gone without a stop, so none starves.

use fewest_base::work::Meter;

use super::trip::toll_of_making_way;
use crate::clock::Time;
use crate::plan::Plan;
use crate::site::Site;

/// What the time until a stop weighs for each typical move that it lies deep in a dead end, and at most.
const URGENCY_PER_MOVE: f64 = 0.25;
const MOST_URGENCY: f64 = 6.0;
/// What the time until a vehicle's last stop weighs at first. That grows by 1 in so many typical moves without a stop.
const FRESH_WEIGHT: f64 = 0.7;
const AGEING: f64 = 135.0;

#[derive(Default)]
pub struct Outlook {
    /// By spot: when it was last freed. All are 0 between two calls.
    freed: Vec<Time>,
    /// Each unreleased move's forecast, vehicle, and index in its route.
    order: Vec<(Time, u32, u32)>,
    /// By vehicle: when it can go on.
    free: Vec<Time>,
}

impl Outlook {
    /// Time O(moves log moves).
    pub fn of(&mut self, site: &Site, plan: &Plan, meter: &mut Meter<'_>) -> f64 {
        self.freed.resize(site.footprints.spot_count, 0);
        self.order.clear();
        self.free.clear();
        for (number, vehicle) in (0..).zip(&plan.vehicles) {
            for step in vehicle.route.range(..vehicle.held) {
                self.set_freed(site, step.lane, |freed| freed.max(step.end));
            }
            self.order
                .extend((0..).zip(&vehicle.route).skip(vehicle.held).map(|(index, step)| (step.start, number, index)));
            self.free.push(vehicle.anchor(site).free.max(plan.floor));
        }
        self.order.sort_unstable();
        meter.total += 40 * self.order.len() as u64;

        let mut total = 0.0;
        for place in 0..self.order.len() {
            let (_, number, index) = self.order[place];
            let step = plan.get(number).route[index as usize];
            let start =
                site.needs(step.lane).map(|spot| self.freed[spot as usize]).fold(self.free[number as usize], Time::max);
            let end = start + step.end - step.start;
            self.set_freed(site, step.lane, |freed| freed.max(end));
            self.free[number as usize] = end + step.wait;
            total += cost(site, plan, number, index as usize, end + step.wait);
        }
        for step in plan.vehicles.iter().flat_map(|vehicle| &vehicle.route) {
            self.set_freed(site, step.lane, |_| 0);
        }
        total
    }

    /// For the spots that a move frees.
    #[inline]
    fn set_freed(&mut self, site: &Site, lane: u32, time: impl Fn(Time) -> Time) {
        for spots in [site.footprints.move_marks(lane), site.footprints.stay_marks(site.roads.get(lane).from)] {
            for &spot in spots {
                self.freed[spot as usize] = time(self.freed[spot as usize]);
            }
        }
    }
}

/// What one move adds, if it and its waits are over at `free`.
#[inline]
fn cost(site: &Site, plan: &Plan, vehicle: u32, index: usize, free: Time) -> f64 {
    let vehicle = plan.get(vehicle);
    let step = vehicle.route[index];
    let goal = vehicle.rest(site).made;
    let made_before = vehicle.stand(site, index).made;
    let toll = vehicle.driver(site, made_before).pace(step.lane).toll;
    if made_before == goal {
        return toll_of_making_way(toll) as f64;
    } else if step.made == made_before {
        return toll as f64;
    }
    let time = (free - plan.floor) as f64;
    let depth = f64::from(site.dead_end_depths[site.roads.get(step.lane).to as usize]);
    let mut cost = toll as f64 + (URGENCY_PER_MOVE * depth).min(MOST_URGENCY) * time;
    if step.made == goal {
        let age = (free - vehicle.last_progress.unwrap_or(plan.floor)) as f64;
        cost += FRESH_WEIGHT * time + age * age / (2.0 * AGEING * site.typical(vehicle.class) as f64);
    }
    cost
}
