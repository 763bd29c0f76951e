//! The lanes, places and zones of a puzzle's JSON. This shares no code with the model or the planner.

use serde_json::{Value, json};

pub(super) type Point = [f64; 2];

pub(super) struct Site {
    pub(super) file: Value,
    /// Each as a table, and for one way.
    pub(super) lanes: Vec<Value>,
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn thousandths(number: f64) -> u64 {
    (number * 1000.0).round() as u64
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
    let mut low = 0.0;
    let mut high = 1.0;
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

fn as_table(lane: &Value) -> Value {
    if lane.is_object() { lane.clone() } else { json!({ "from": lane[0], "to": lane[1], "length": lane[2] }) }
}

fn reversed(lane: &Value) -> Value {
    let mut back = lane.clone();
    back["from"] = lane["to"].clone();
    back["to"] = lane["from"].clone();
    back["via"] = items(&lane["via"]).iter().rev().cloned().collect();
    back
}

/// Whether a part of a zone or of `keep_out` is this lane.
pub(super) fn names(place: &Value, lane: &Value) -> bool {
    let from = &lane["from"];
    let to = &lane["to"];
    place.is_array() && ((&place[0], &place[1]) == (from, to) || (&place[0], &place[1]) == (to, from))
}

fn touches(zone: &Value, lane: &Value) -> bool {
    items(zone).iter().any(|place| *place == lane["from"] || *place == lane["to"] || names(place, lane))
}

impl Site {
    pub(super) fn new(file: Value) -> Site {
        let mut lanes: Vec<Value> = items(&file["board"]["arcs"]).iter().map(as_table).collect();
        for edge in items(&file["board"]["edges"]).iter().map(as_table) {
            lanes.extend([reversed(&edge), edge]);
        }
        Site { file, lanes }
    }

    fn clearance(&self) -> u64 {
        thousandths(self.file["clearance"].as_f64().unwrap_or(0.0))
    }

    /// Whether pieces hold more than their cells.
    pub(super) fn has_spacing(&self) -> bool {
        self.clearance() > 0 || !items(&self.file["exclusive"]).is_empty()
    }

    fn xy(&self, cell: &Value) -> &Value {
        &self.file["board"]["xy"][cell.as_str().unwrap()]
    }

    fn level(&self, cell: &Value) -> &Value {
        &self.xy(cell)[2]
    }

    fn track(&self, lane: &Value) -> Vec<Point> {
        let points = [self.xy(&lane["from"])].into_iter().chain(items(&lane["via"])).chain([self.xy(&lane["to"])]);
        points.map(point).collect()
    }

    /// In thousandths.
    pub(super) fn length(&self, lane: &Value) -> u64 {
        let along_track = || self.track(lane).windows(2).map(|pair| apart(pair[0], pair[1])).sum();
        thousandths(lane["length"].as_f64().unwrap_or_else(along_track)).max(1)
    }

    /// Whether a vehicle on `cell` forbids the lane to others.
    pub(super) fn shuts(&self, cell: &Value, lane: &Value) -> bool {
        let shares_level = || ["from", "to"].iter().any(|end| self.level(&lane[end]) == self.level(cell));
        let is_near = |pair: &[Point]| thousandths(nearest(point(self.xy(cell)), pair[0], pair[1])) < self.clearance();
        let holds = |zone: &Value| items(zone).contains(cell) && touches(zone, lane);
        lane["to"] == *cell
            || (self.clearance() > 0 && shares_level() && self.track(lane).windows(2).any(is_near))
            || items(&self.file["exclusive"]).iter().any(holds)
    }

    fn along(&self, lane: &Value, share: f64) -> Point {
        let track = self.track(lane);
        let parts = share * (track.len() - 1) as f64;
        let part = (parts as usize).min(track.len() - 2);
        between(track[part], track[part + 1], parts - part as f64)
    }

    /// Whether two vehicles are too near that have each come so far, from 0 to 1, along a lane.
    pub(super) fn collide(&self, (one, one_share): (&Value, f64), (other, other_share): (&Value, f64)) -> bool {
        let ends =
            || ["from", "to"].into_iter().flat_map(|end| [(&one[end], &other["from"]), (&one[end], &other["to"])]);
        let is_near = || {
            thousandths(apart(self.along(one, one_share), self.along(other, other_share))) < self.clearance()
                && ends().any(|(first, second)| self.level(first) == self.level(second))
        };
        ends().any(|(first, second)| first == second)
            || (self.clearance() > 0 && is_near())
            || items(&self.file["exclusive"]).iter().any(|zone| touches(zone, one) && touches(zone, other))
    }
}
