//! A route for each vehicle, which ends where it can rest for good.
//!
//! Between two calls, no two vehicles conflict at any forecast time. So the forecasts put any two conflicting moves in
//! an order, and the moves can be made one by one in that order. A move is released once all that conflict with it and
//! come before it have ended (Hönig, Kiesel, Tinka, Durham and Ayanian, 2019). That holds however wrong the forecasts are.

mod bookings;
mod events;
mod retime;
mod vehicle;

pub use bookings::{Bookings, Span};
pub use vehicle::{Errand, Stand, Step, Vehicle};

use crate::clock::{NEVER, PAST, Time};
use crate::site::Site;

pub struct Plan {
    pub vehicles: Vec<Vehicle>,
    pub bookings: Bookings,
    /// No unreleased move starts before this.
    pub floor: Time,
    /// Whether something has happened at another time than was forecast.
    is_stale: bool,
}

impl Plan {
    /// The vehicles have no routes.
    pub fn new(site: &Site, vehicles: Vec<Vehicle>) -> Plan {
        let mut plan =
            Plan { vehicles, bookings: Bookings::new(site.footprints.spot_count), floor: 0, is_stale: false };
        plan.numbers().for_each(|vehicle| plan.book_stay(site, vehicle, 0));
        plan
    }

    pub fn numbers(&self) -> std::ops::Range<u32> {
        0..self.vehicles.len() as u32
    }

    #[inline]
    pub fn get(&self, vehicle: u32) -> &Vehicle {
        &self.vehicles[vehicle as usize]
    }

    pub fn move_count(&self) -> usize {
        self.vehicles.iter().map(|vehicle| vehicle.route.len()).sum()
    }

    /// Keeps so many moves of a route, and adds these. The caller answers for the conflicts.
    pub fn splice(&mut self, site: &Site, vehicle: u32, kept: usize, steps: &[Step]) {
        for index in kept..self.get(vehicle).route.len() {
            self.unbook_move(site, vehicle, index);
        }
        for moves in kept..=self.get(vehicle).route.len() {
            self.unbook_stay(site, vehicle, moves);
        }
        let route = &mut self.vehicles[vehicle as usize].route;
        route.truncate(kept);
        route.extend(steps);
        self.book_from(site, vehicle, kept);
    }

    /// Adds a move to a route, after all that it conflicts with. Returns false, and adds none, if it cannot be made.
    pub fn append(&mut self, site: &Site, number: u32, lane: u32) -> bool {
        let vehicle = self.get(number);
        let rest = vehicle.rest(site);
        let driver = vehicle.driver(site, rest.made);
        let others = site.needs(lane).flat_map(|spot| self.bookings.on(spot)).filter(|span| span.vehicle != number);
        let start = others.map(|span| span.end).fold(rest.free.max(self.floor), Time::max);
        if start == NEVER || !driver.can_take(rest.pose, lane) {
            return false;
        }
        let (made, wait) = vehicle.settle(rest.made, site.roads.get(lane).to);
        let step = Step { lane, start, end: start + driver.pace(lane).duration, wait, made };
        self.splice(site, number, vehicle.route.len(), &[step]);
        true
    }

    /// The other vehicles that have come to rest in the way of this move.
    pub fn resting_in_the_way(&self, site: &Site, vehicle: u32, step: &Step) -> impl Iterator<Item = u32> {
        let spans = site.needs(step.lane).flat_map(|spot| self.bookings.on(spot));
        spans
            .filter(move |span| span.is_rest() && span.vehicle != vehicle && span.start < step.end)
            .map(|span| span.vehicle)
    }

    /// The spots that a vehicle marks, some of them several times.
    pub fn spots_of(&self, site: &Site, vehicle: u32) -> impl Iterator<Item = u32> {
        let vehicle = self.get(vehicle);
        let marks = |step: &Step| {
            [site.footprints.move_marks(step.lane), site.footprints.stay_marks(site.roads.get(step.lane).to)]
        };
        site.footprints
            .stay_marks(vehicle.origin.cell)
            .iter()
            .chain(vehicle.route.iter().flat_map(marks).flatten())
            .copied()
    }

    /// Books the stay after so many moves, and all that follows it.
    fn book_from(&mut self, site: &Site, vehicle: u32, moves: usize) {
        self.book_stay(site, vehicle, moves);
        for index in moves..self.get(vehicle).route.len() {
            self.book_move(site, vehicle, index);
            self.book_stay(site, vehicle, index + 1);
        }
    }

    /// The cell and the span of the stay after so many moves.
    #[inline]
    fn stay(&self, site: &Site, number: u32, moves: usize) -> (u32, Span) {
        let vehicle = self.get(number);
        let start = moves.checked_sub(1).map_or(PAST, |entering| vehicle.claimed_from(entering));
        let end = vehicle.route.get(moves).map_or(NEVER, |leaving| leaving.end);
        (vehicle.stand(site, moves).cell, Span { start, end, vehicle: number })
    }

    fn book_stay(&mut self, site: &Site, vehicle: u32, moves: usize) {
        let (cell, span) = self.stay(site, vehicle, moves);
        self.bookings.add(site.footprints.stay_marks(cell), span);
    }

    fn unbook_stay(&mut self, site: &Site, vehicle: u32, moves: usize) {
        let (cell, span) = self.stay(site, vehicle, moves);
        self.bookings.remove(site.footprints.stay_marks(cell), span);
    }

    /// The lane and the span of a move.
    #[inline]
    fn passage(&self, number: u32, index: usize) -> (u32, Span) {
        let vehicle = self.get(number);
        let step = vehicle.route[index];
        (step.lane, Span { start: vehicle.claimed_from(index), end: step.end, vehicle: number })
    }

    fn book_move(&mut self, site: &Site, vehicle: u32, index: usize) {
        let (lane, span) = self.passage(vehicle, index);
        self.bookings.add(site.footprints.move_marks(lane), span);
    }

    fn unbook_move(&mut self, site: &Site, vehicle: u32, index: usize) {
        let (lane, span) = self.passage(vehicle, index);
        self.bookings.remove(site.footprints.move_marks(lane), span);
    }
}
