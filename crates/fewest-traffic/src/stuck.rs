//! Why a vehicle cannot now reach its next stop.

use fewest_base::words::{brief, listed, quoted};
use fewest_model::puzzle::Finite;

use crate::plan::{Errand, Plan, Vehicle};
use crate::planner::{Finding, Knot};
use crate::site::Site;

pub struct Inquiry<'a> {
    pub puzzle: &'a Finite,
    pub site: &'a Site,
    pub plan: &'a Plan,
}

impl Inquiry<'_> {
    /// A sentence without its full stop, or `None` if the vehicle is not stuck.
    pub fn reason(&self, number: u32, knot: Option<&Knot>) -> Option<String> {
        let vehicle = self.plan.get(number);
        let errand = vehicle.errands.front()?;
        let name = self.name(number);
        if vehicle.is_still {
            return Some(format!("{name} never moves"));
        } else if vehicle.is_halted {
            return Some(format!("{name} is halted"));
        } else if vehicle.rest(self.site).made > vehicle.origin.made {
            return None;
        }
        let driver = vehicle.driver(self.site, vehicle.origin.made);
        let cause = if self.way(vehicle, errand, |pose, lane| driver.can_take(pose, lane)).is_some() {
            self.knotted(knot?)
        } else if let Some(way) =
            self.way(vehicle, errand, |pose, lane| driver.may_take(pose, lane) && !self.site.is_closed(lane))
        {
            self.barred(&way)
        } else if self.way(vehicle, errand, |pose, lane| driver.may_take(pose, lane)).is_some() {
            "every way there is closed".to_owned()
        } else {
            "no lane that it may take leads there".to_owned()
        };
        let places = errand.stated.any_of.iter().map(|cell| quoted(&cell.to_string()));
        Some(format!("{name} cannot reach {}: {cause}", brief(&places.collect::<Vec<_>>().join(" or "))))
    }

    fn name(&self, vehicle: u32) -> String {
        quoted(self.puzzle.setting.name(self.plan.get(vehicle).label))
    }

    fn knotted(&self, knot: &Knot) -> String {
        let others = listed(knot.team.members[1..].iter().map(|&other| self.name(other)));
        match (knot.finding, others.is_empty()) {
            (Finding::Impossible, true) => "it must make way, and no lane leads there afterwards".to_owned(),
            (Finding::Impossible, false) => format!("{others} cannot make way"),
            (Finding::Open | Finding::GaveUp, true) => "no route has been found yet".to_owned(),
            (Finding::Open | Finding::GaveUp, false) => format!("no way past {others} has been found yet"),
        }
    }

    /// Names the first vehicle on this way that stays where it is.
    fn barred(&self, way: &[u32]) -> String {
        let frozen = || self.plan.numbers().filter(|&other| self.plan.get(other).is_frozen());
        let marks = |other: u32, spot: u32| self.plan.bookings.on(spot).iter().any(|span| span.vehicle == other);
        let mut spots = way.iter().flat_map(|&lane| self.site.needs(lane));
        match spots.find_map(|spot| frozen().find(|&other| marks(other, spot))) {
            Some(other) if self.plan.get(other).is_still => {
                format!("{} is in the way, and never moves", self.name(other))
            }
            Some(other) => format!("{} is in the way, and is halted", self.name(other)),
            None => "every way there is shut".to_owned(),
        }
    }

    /// The fewest lanes from the end of the vehicle's released moves to the stop. `allows` is given a pose and a lane.
    fn way(&self, vehicle: &Vehicle, errand: &Errand, allows: impl Fn(u32, u32) -> bool) -> Option<Vec<u32>> {
        let roads = &self.site.roads;
        let start = vehicle.anchor(self.site).pose;
        // By pose: the pose and the lane before it.
        let mut came_by = vec![None; roads.pose_count()];
        let mut queue = std::collections::VecDeque::from([start]);
        while let Some(pose) = queue.pop_front() {
            if errand.cells.binary_search(&roads.cell_of(pose)).is_ok() {
                let back = std::iter::successors(came_by[pose as usize], |&(before, _)| came_by[before as usize]);
                let mut way: Vec<u32> = back.map(|(_, lane)| lane).collect();
                way.reverse();
                return Some(way);
            }
            for lane in roads.leaving(roads.cell_of(pose)).filter(|&lane| allows(pose, lane)) {
                let next = roads.get(lane).pose;
                if next != start && came_by[next as usize].is_none() {
                    came_by[next as usize] = Some((pose, lane));
                    queue.push_back(next);
                }
            }
        }
        None
    }
}
