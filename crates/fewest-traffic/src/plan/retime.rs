//! New forecasts for a plan, in the same order of moves.

use fewest_base::work::Work;

use super::Plan;
use crate::clock::Time;
use crate::site::Site;

/// About what it takes to give one move new times.
const WORK_PER_MOVE: Work = 150;

impl Plan {
    /// Whether the forecasts are out of date.
    pub fn is_stale(&self, now: Time) -> bool {
        let is_overdue = self.vehicles.iter().any(|vehicle| vehicle.held > 0 && vehicle.route[0].end < now);
        self.is_stale || is_overdue || self.first_planned_start(now) < now
    }

    /// Lets planning begin at `now`, or as near to it as the old forecasts allow.
    pub fn raise_floor(&mut self, now: Time) {
        self.floor = self.first_planned_start(now);
    }

    fn first_planned_start(&self, at_most: Time) -> Time {
        let firsts = self.vehicles.iter().filter_map(|vehicle| vehicle.route.get(vehicle.held));
        firsts.map(|step| step.start).fold(at_most, Time::min)
    }

    pub fn work_to_retime(&self) -> Work {
        (self.vehicles.len() + self.move_count()) as Work * WORK_PER_MOVE
    }

    /// Gives each move its earliest time from `now` on, and cuts each route before a move that can no longer be made.
    ///
    /// A vehicle whose route is cut rests there, which may cut the routes of others. What is left is a plan again.
    pub fn retime(&mut self, site: &Site, now: Time) {
        let mut planned = Vec::new();
        for (number, vehicle) in (0..).zip(&mut self.vehicles) {
            self.bookings.clear(site.footprints.stay_marks(vehicle.origin.cell));
            for step in &vehicle.route {
                self.bookings.clear(site.footprints.move_marks(step.lane));
                self.bookings.clear(site.footprints.stay_marks(site.roads.get(step.lane).to));
            }
            planned.extend(vehicle.route.drain(vehicle.held..).map(|step| (step.start, number, step.lane)));
        }
        planned.sort_unstable();
        self.floor = now;
        self.is_stale = false;
        for number in self.numbers() {
            self.retime_released(site, number, now);
            self.book_from(site, number, 0);
        }
        let mut is_cut = vec![false; self.vehicles.len()];
        for (_, number, lane) in planned {
            if !is_cut[number as usize] {
                is_cut[number as usize] = !self.append(site, number, lane);
            }
        }
    }

    fn retime_released(&mut self, site: &Site, number: u32, now: Time) {
        let vehicle = &mut self.vehicles[number as usize];
        let driver = site.driver(vehicle.class, vehicle.is_loaded);
        let mut start = vehicle.driving_since;
        for step in &mut vehicle.route {
            let due = start + driver.pace(step.lane).duration;
            step.start = start;
            // The longer a vehicle is overdue, the longer it is likely to take yet.
            step.end = if due < now { now + (now - due) / 2 } else { due };
            start = step.end;
        }
    }
}
