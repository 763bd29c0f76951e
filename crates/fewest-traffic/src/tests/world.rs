//! The rules of a site, straight from the manual. Nothing here uses the planner or the model.

use std::collections::{HashSet, VecDeque};

pub type Point = [f64; 2];

#[derive(Clone, Debug, Default)]
pub struct Lane {
    pub from: usize,
    pub to: usize,
    pub id: Option<String>,
    pub via: Vec<Point>,
    pub loaded: Option<bool>,
    /// The vehicles that may not take it.
    pub barred: Vec<usize>,
}

impl Lane {
    pub fn joins(&self, [one, other]: [usize; 2]) -> bool {
        [self.from, self.to] == [one, other] || [self.from, self.to] == [other, one]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Zone {
    pub cells: Vec<usize>,
    pub lanes: Vec<[usize; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub lanes: Vec<Lane>,
    pub places: Vec<Point>,
    pub levels: Vec<usize>,
    pub clearance: f64,
    pub zones: Vec<Zone>,
    pub no_turn: Vec<[usize; 3]>,
}

/// A vehicle between two moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Posture {
    pub cell: usize,
    pub came_from: Option<usize>,
    pub is_loaded: bool,
    pub made: usize,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub cells: Vec<usize>,
    pub wait: f64,
    pub loaded: Option<bool>,
}

impl Posture {
    /// Makes the stops that are due on its cell, and returns their waits.
    pub fn settle(&mut self, stops: &[Stop]) -> f64 {
        let mut wait = 0.0;
        while let Some(stop) = stops.get(self.made).filter(|stop| stop.cells.contains(&self.cell)) {
            wait += stop.wait;
            self.is_loaded = stop.loaded.unwrap_or(self.is_loaded);
            self.made += 1;
        }
        wait
    }

    pub fn drive(&mut self, lane: &Lane, stops: &[Stop]) -> f64 {
        self.came_from = Some(lane.from);
        self.cell = lane.to;
        self.settle(stops)
    }
}

impl World {
    pub fn allows(&self, vehicle: usize, posture: Posture, lane: &Lane) -> bool {
        lane.from == posture.cell
            && !lane.barred.contains(&vehicle)
            && lane.loaded.is_none_or(|only| only == posture.is_loaded)
            && posture.came_from.is_none_or(|before| !self.no_turn.contains(&[before, lane.from, lane.to]))
    }

    pub fn conflict(&self, one: &Lane, other: &Lane) -> bool {
        let ends = |lane: &Lane| [lane.from, lane.to];
        let touches = |zone: &Zone, lane: &Lane| {
            ends(lane).iter().any(|end| zone.cells.contains(end)) || zone.lanes.iter().any(|&ends| lane.joins(ends))
        };
        let shares_level =
            || ends(one).iter().any(|&end| ends(other).map(|end| self.levels[end]).contains(&self.levels[end]));
        ends(one).iter().any(|end| ends(other).contains(end))
            || self.zones.iter().any(|zone| touches(zone, one) && touches(zone, other))
            || (self.clearance > 0.0
                && shares_level()
                && (1000.0 * self.gap(one, other)).round() < (1000.0 * self.clearance).round())
    }

    /// Whether a move passes a vehicle that stands on this cell.
    pub fn passes(&self, lane: &Lane, cell: usize) -> bool {
        self.conflict(lane, &Lane { from: cell, to: cell, ..Lane::default() })
    }

    fn gap(&self, one: &Lane, other: &Lane) -> f64 {
        let track = |lane: &Lane| [&[self.places[lane.from]], &lane.via[..], &[self.places[lane.to]]].concat();
        let mut least = f64::INFINITY;
        for first in track(one).windows(2) {
            for second in track(other).windows(2) {
                least = least.min(between_segments([first[0], first[1]], [second[0], second[1]]));
            }
        }
        least
    }

    /// Whether any sequence of single moves makes the `leader`'s next stop. `None` if there are too many positions.
    ///
    /// `can_move` is given a vehicle and a lane's number.
    pub fn has_way(
        &self,
        start: &[Posture],
        stops: &[Vec<Stop>],
        leader: usize,
        can_move: impl Fn(usize, usize) -> bool,
    ) -> Option<bool> {
        let passed = |lane| (0..self.places.len()).map(|cell| self.passes(lane, cell)).collect();
        let passed: Vec<Vec<bool>> = self.lanes.iter().map(passed).collect();
        let mut seen = HashSet::from([start.to_vec()]);
        let mut queue = VecDeque::from([start.to_vec()]);
        while let Some(position) = queue.pop_front() {
            if position[leader].made > start[leader].made {
                return Some(true);
            } else if seen.len() > 3000 {
                return None;
            }
            for (vehicle, &posture) in position.iter().enumerate() {
                for (number, lane) in self.lanes.iter().enumerate() {
                    let is_clear =
                        || position.iter().all(|other| other.cell == posture.cell || !passed[number][other.cell]);
                    if self.allows(vehicle, posture, lane) && can_move(vehicle, number) && is_clear() {
                        let mut next = position.clone();
                        next[vehicle].drive(lane, &stops[vehicle]);
                        next[vehicle].came_from.take_if(|_| self.no_turn.is_empty());
                        if seen.insert(next.clone()) {
                            queue.push_back(next);
                        }
                    }
                }
            }
        }
        Some(false)
    }
}

/// The squared distance is a convex function of the two shares of the way, so its least value is where its gradient
/// vanishes, or else has one share at 0 or 1.
fn between_segments([a, b]: [Point; 2], [c, d]: [Point; 2]) -> f64 {
    let minus = |p: Point, q: Point| [p[0] - q[0], p[1] - q[1]];
    let dot = |p: Point, q: Point| p[0] * q[0] + p[1] * q[1];
    let cross = |p: Point, q: Point| p[0] * q[1] - p[1] * q[0];
    let share = |over: f64, under: f64| if under == 0.0 { 0.0 } else { (over / under).clamp(0.0, 1.0) };
    let u = minus(b, a);
    let v = minus(d, c);
    let w = minus(c, a);
    let candidates = [
        (share(cross(w, v), cross(u, v)), share(cross(w, u), cross(u, v))),
        (0.0, share(dot(minus(a, c), v), dot(v, v))),
        (1.0, share(dot(minus(b, c), v), dot(v, v))),
        (share(dot(w, u), dot(u, u)), 0.0),
        (share(dot(minus(d, a), u), dot(u, u)), 1.0),
    ];
    let distance = |(s, t): (f64, f64)| (w[0] + t * v[0] - s * u[0]).hypot(w[1] + t * v[1] - s * u[1]);
    candidates.map(distance).into_iter().fold(f64::INFINITY, f64::min)
}
