//! What happens to a plan from outside: stops are sent, moves are released, and moves end.

use super::{Errand, Plan, Stand};
use crate::clock::{Clock, PAST, Time, forecast};
use crate::site::Site;

impl Plan {
    /// Adds stops, which count from the end of the released moves.
    pub fn add_errands(&mut self, site: &Site, number: u32, errands: Vec<Errand>) {
        let vehicle = &mut self.vehicles[number as usize];
        if vehicle.errands.is_empty() {
            vehicle.last_progress = None;
        }
        vehicle.errands.extend(errands);
        let anchor = vehicle.anchor(site);
        let (mut made, wait) = vehicle.settle(anchor.made, anchor.cell);
        self.is_stale |= wait > 0;
        if let Some(last) = vehicle.held.checked_sub(1) {
            vehicle.route[last].made = made;
            vehicle.route[last].wait += wait;
        } else {
            vehicle.finish_stops(made);
            vehicle.owed_wait += wait;
        }
        // The planned moves may come over the new stops, and a new load may then bar a lane.
        let mut is_drivable = true;
        for index in vehicle.held..vehicle.route.len() {
            let lane = vehicle.route[index].lane;
            is_drivable &= vehicle.driver(site, made).may_take(vehicle.stand(site, index).pose, lane);
            let (made_then, wait) = vehicle.settle(made, site.roads.get(lane).to);
            self.is_stale |= wait != vehicle.route[index].wait;
            vehicle.route[index].made = made_then;
            vehicle.route[index].wait = wait;
            made = made_then;
        }
        if !is_drivable {
            self.retime(site, self.floor);
        }
    }

    /// Stops are sent without a time. This gives them one, and starts the waits of those that were made at once.
    pub fn date_errands(&mut self, clock: Clock) {
        for vehicle in &mut self.vehicles {
            vehicle.last_progress.get_or_insert(clock.now());
            if vehicle.owed_wait > 0 {
                vehicle.waits_until = vehicle.waits_until.max(clock.exact()) + vehicle.owed_wait as f64 / 1000.0;
                vehicle.origin.free = forecast(vehicle.waits_until);
                vehicle.owed_wait = 0;
            }
        }
    }

    /// Whether the vehicle's next move may be driven now, however late any other runs.
    pub fn can_release(&self, site: &Site, number: u32, clock: Clock) -> bool {
        let vehicle = self.get(number);
        let Some(step) = vehicle.route.get(vehicle.held) else { return false };
        let has_wait_ahead = vehicle.held.checked_sub(1).is_some_and(|last| vehicle.route[last].wait > 0);
        if has_wait_ahead || !clock.has_reached(vehicle.waits_until) {
            return false;
        }
        let earlier = |spot| self.bookings.on(spot).iter().take_while(|span| span.start < step.start);
        site.needs(step.lane).flat_map(earlier).all(|span| span.vehicle == number)
    }

    pub fn release(&mut self, site: &Site, number: u32, now: Time) {
        let index = self.get(number).held;
        self.unbook_move(site, number, index);
        self.unbook_stay(site, number, index + 1);
        let vehicle = &mut self.vehicles[number as usize];
        vehicle.held += 1;
        if index == 0 {
            vehicle.driving_since = now;
            self.is_stale |= vehicle.route[0].start != now;
        }
        self.book_move(site, number, index);
        self.book_stay(site, number, index + 1);
    }

    /// Ends the vehicle's oldest released move. Returns how far that is from its forecast.
    pub fn arrive(&mut self, site: &Site, number: u32, clock: Clock) -> Time {
        self.unbook_stay(site, number, 0);
        self.unbook_move(site, number, 0);
        let vehicle = &mut self.vehicles[number as usize];
        let step = vehicle.route[0];
        let stand = vehicle.stand(site, 1);
        let expected = vehicle.driving_since + vehicle.driver(site, vehicle.origin.made).pace(step.lane).duration;
        if step.made > vehicle.origin.made {
            vehicle.last_progress = Some(clock.now());
        }
        vehicle.route.pop_front();
        vehicle.held -= 1;
        vehicle.finish_stops(step.made);
        vehicle.waits_until = clock.exact() + step.wait as f64 / 1000.0;
        vehicle.origin = Stand { arrival: PAST, free: clock.now() + step.wait, ..stand };
        vehicle.driving_since = clock.now();
        self.is_stale |= step.end != clock.now();
        (clock.now() - expected).abs()
    }
}
