//! A world of vehicles with a size, read straight from a puzzle's JSON. It shares no code with the model or the planner.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use fastrand::Rng;
use serde_json::Value;

type Point = [f64; 2];

/// A file of `random_vehicles_file` in which each piece has its own label.
pub(super) struct World<'a> {
    file: &'a Value,
    labels: Vec<&'a str>,
    lanes: &'a [Value],
}

/// Each vehicle's cell, unless it is gone, and the cell that it came from.
type State<'a> = Vec<Option<(&'a str, Option<&'a str>)>>;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn point(value: &Value) -> Point {
    [0, 1].map(|axis| value[axis].as_f64().unwrap())
}

fn apart(one: Point, other: Point) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

fn between(one: Point, other: Point, share: f64) -> Point {
    [0, 1].map(|axis| one[axis] + share * (other[axis] - one[axis]))
}

/// By ternary search, since the distance is convex along a segment.
fn nearest(place: Point, start: Point, end: Point) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..50 {
        let [left, right] = [(2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0];
        if apart(place, between(start, end, left)) < apart(place, between(start, end, right)) {
            high = right;
        } else {
            low = left;
        }
    }
    apart(place, between(start, end, low))
}

fn thousandths(number: f64) -> u64 {
    (number * 1000.0).round() as u64
}

impl<'a> World<'a> {
    pub(super) fn new(file: &'a Value) -> World<'a> {
        let labels = file["start"].as_object().unwrap().keys().map(String::as_str).collect();
        World { file, labels, lanes: items(&file["board"]["arcs"]) }
    }

    fn clearance(&self) -> u64 {
        thousandths(self.file["clearance"].as_f64().unwrap_or(0.0))
    }

    fn place(&self, cell: &str) -> Point {
        point(&self.file["board"]["xy"][cell])
    }

    fn level(&self, cell: &str) -> &Value {
        &self.file["board"]["xy"][cell][2]
    }

    fn track(&self, lane: &Value) -> Vec<Point> {
        let via = items(&lane["via"]).iter().map(point);
        [self.place(text(&lane["from"]))].into_iter().chain(via).chain([self.place(text(&lane["to"]))]).collect()
    }

    fn length(&self, lane: &Value) -> u64 {
        let along_track = || self.track(lane).windows(2).map(|pair| apart(pair[0], pair[1])).sum();
        thousandths(lane["length"].as_f64().unwrap_or_else(along_track)).max(1)
    }

    fn names(place: &Value, lane: &Value) -> bool {
        let (from, to) = (&lane["from"], &lane["to"]);
        place.is_array() && ((&place[0], &place[1]) == (from, to) || (&place[0], &place[1]) == (to, from))
    }

    fn touches(zone: &Value, lane: &Value) -> bool {
        items(zone).iter().any(|place| *place == lane["from"] || *place == lane["to"] || World::names(place, lane))
    }

    /// Whether a vehicle on `cell` forbids the lane to others.
    fn shuts(&self, cell: &str, lane: &Value) -> bool {
        let shares_level = ["from", "to"].iter().any(|end| self.level(text(&lane[end])) == self.level(cell));
        let is_near = |pair: &[Point]| thousandths(nearest(self.place(cell), pair[0], pair[1])) < self.clearance();
        let holds = |zone: &Value| items(zone).iter().any(|place| place == cell) && World::touches(zone, lane);
        lane["to"] == cell
            || (shares_level && self.track(lane).windows(2).any(is_near))
            || items(&self.file["exclusive"]).iter().any(holds)
    }

    fn may_take(&self, label: &str, came_from: Option<&str>, lane: &Value) -> bool {
        let (file, board) = (self.file, &self.file["board"]);
        let mut closed = items(&file["keep_out"][label]).iter().chain(items(&file["keep_out"]["*"]));
        let of_type = board["vehicle"][label].as_str().map_or(&[][..], |name| items(&board["no_turn"][name]));
        let mut turns = items(&board["no_turn"]).iter().chain(of_type);
        file["moves"][label] != "none"
            && !closed.any(|place| *place == lane["to"] || World::names(place, lane))
            && lane["loaded"]
                .as_bool()
                .is_none_or(|loaded| loaded == items(&file["loaded"]).iter().any(|name| name == label))
            && (lane["vehicle"].is_null() || lane["vehicle"] == board["vehicle"][label])
            && !turns.any(|turn| turn[0].as_str() == came_from && turn[1] == lane["from"] && turn[2] == lane["to"])
    }

    fn unless_gone(&self, label: &str, cell: &'a str) -> Option<&'a str> {
        Some(cell).filter(|_| !items(&self.file["goal"][label]["exit"]).iter().any(|exit| exit == cell))
    }

    fn start(&self) -> State<'a> {
        let at_start = |label: &&str| {
            let cell = self.unless_gone(label, text(&self.file["start"][label][0]))?;
            Some((cell, items(&self.file["came_by"]).iter().find(|lane| lane[1] == cell).map(|lane| text(&lane[0]))))
        };
        self.labels.iter().map(at_start).collect()
    }

    fn is_goal(&self, state: &State<'_>) -> bool {
        self.labels.iter().zip(state).all(|(label, at)| {
            let goal = &self.file["goal"][label];
            let mut cells = items(goal).iter().chain(items(&goal["any_of"]));
            at.is_none_or(|(cell, _)| goal == "?" || cells.any(|goal| goal == cell))
        })
    }

    /// The least cost by Dijkstra's algorithm, or `None` if no plan exists.
    pub(super) fn optimum(&self) -> Option<u64> {
        let cells = items(&self.file["board"]["cells"]).iter().map(text);
        let shutting = |lane: &Value| cells.clone().filter(|cell| self.shuts(cell, lane)).collect();
        let shut_by: Vec<BTreeSet<&str>> = self.lanes.iter().map(shutting).collect();
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, self.start()))]), BTreeSet::new());
        while let Some(Reverse((cost, state))) = queue.pop() {
            if self.is_goal(&state) {
                return Some(cost);
            } else if !seen.insert(state.clone()) {
                continue;
            }
            for (vehicle, (cell, came_from)) in state.iter().enumerate().filter_map(|(index, at)| Some((index, (*at)?)))
            {
                for (lane, shut_by) in self.lanes.iter().zip(&shut_by).filter(|(lane, _)| lane["from"] == cell) {
                    let is_shut = state.iter().flatten().any(|other| other.0 != cell && shut_by.contains(other.0));
                    if !is_shut && self.may_take(self.labels[vehicle], came_from, lane) {
                        let mut next = state.clone();
                        let remembered = Some(cell).filter(|_| !self.file["board"]["no_turn"].is_null());
                        next[vehicle] =
                            self.unless_gone(self.labels[vehicle], text(&lane["to"])).map(|to| (to, remembered));
                        let length = lane["cost"].as_f64().map_or_else(|| self.length(lane), thousandths);
                        queue.push(Reverse((cost + if self.file["count"] == "moves" { 1 } else { length }, next)));
                    }
                }
            }
        }
        None
    }

    /// Drives an answer's plan under random delays. Each move waits only for its `after` and its vehicle's last move.
    ///
    /// Returns what went wrong, if two centres came nearer than the clearance, a zone held two, or nobody could go on.
    pub(super) fn drive(&self, plan: &[Value], rng: &mut Rng) -> Result<(), String> {
        let lane_of = |index: usize| self.lanes.iter().find(|lane| lane["id"] == plan[index]["lane"]).unwrap();
        let starts = self.labels.iter().zip(self.start()).filter_map(|(&label, at)| Some((label, at?.0)));
        let mut standing: BTreeMap<&str, &str> = starts.collect();
        // How far along its track each move has come, from 0 to 1.
        let mut progress: Vec<Option<f64>> = vec![None; plan.len()];
        let paces: BTreeMap<&str, f64> = self.labels.iter().map(|&label| (label, 0.02 + rng.f64().powi(3))).collect();
        while progress.iter().any(|share| *share != Some(1.0)) {
            let is_over = |index: usize| progress[index] == Some(1.0);
            let next = |label: &&str| (0..plan.len()).find(|&index| plan[index]["piece"] == *label && !is_over(index));
            let may_go = |&index: &usize| {
                let after = &plan[index]["after"];
                items(after).iter().chain([after]).filter_map(Value::as_u64).all(|earlier| is_over(earlier as usize))
            };
            let index =
                rng.choice(self.labels.iter().filter_map(next).filter(may_go).collect::<Vec<_>>()).ok_or("deadlock")?;
            let label = text(&plan[index]["piece"]);
            standing.remove(label);
            let share = (progress[index].unwrap_or(0.0) + rng.f64() * paces[label] / 4.0).min(1.0);
            progress[index] = Some(share);
            let lane = lane_of(index);
            let here = self.along(lane, share);
            for (other, cell) in &standing {
                if self.shuts(cell, lane) {
                    return Err(format!("move {index} passes {other}, which stands on {cell}"));
                }
            }
            for (other, share) in progress.iter().enumerate().filter_map(|(other, share)| Some((other, (*share)?))) {
                if other != index && share < 1.0 && self.collide(lane, here, lane_of(other), share) {
                    return Err(format!("moves {index} and {other} collide"));
                }
            }
            if share == 1.0 {
                let label = self.labels.iter().find(|known| **known == label).unwrap();
                standing.extend(self.unless_gone(label, text(&lane["to"])).map(|cell| (*label, cell)));
            }
        }
        Ok(())
    }

    fn along(&self, lane: &Value, share: f64) -> Point {
        let track = self.track(lane);
        let parts = share * (track.len() - 1) as f64;
        let part = (parts as usize).min(track.len() - 2);
        between(track[part], track[part + 1], parts - part as f64)
    }

    /// Whether a vehicle that is `here` on a lane is too near one that has come so far along another.
    fn collide(&self, lane: &Value, here: Point, other: &Value, share: f64) -> bool {
        let ends = |lane: &Value| ["from", "to"].map(|end| text(&lane[end]).to_owned());
        let pairs = || ends(lane).into_iter().flat_map(|one| ends(other).map(|other| (one.clone(), other)));
        let is_near = thousandths(apart(here, self.along(other, share))) < self.clearance();
        pairs().any(|(one, other)| one == other || (is_near && self.level(&one) == self.level(&other)))
            || items(&self.file["exclusive"])
                .iter()
                .any(|zone| World::touches(zone, lane) && World::touches(zone, other))
    }
}
