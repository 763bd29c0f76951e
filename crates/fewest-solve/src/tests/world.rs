//! Brute force for vehicles with a size, read straight from a puzzle's JSON. It shares no code with the plain rules.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use serde_json::Value;

use super::site::{Site, items, names, thousandths};

/// A file of `random_vehicles_file` in which each piece has its own label.
pub(super) struct World<'a> {
    file: &'a Value,
    labels: Vec<&'a str>,
    lanes: &'a [Value],
    site: Site,
}

/// Each vehicle's cell, unless it is gone, and the cell that it came from.
type State<'a> = Vec<Option<(&'a str, Option<&'a str>)>>;

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

impl<'a> World<'a> {
    pub(super) fn new(file: &'a Value) -> World<'a> {
        let labels = file["start"].as_object().unwrap().keys().map(String::as_str).collect();
        World { file, labels, lanes: items(&file["board"]["arcs"]), site: Site::new(file.clone()) }
    }

    fn may_take(&self, label: &str, came_from: Option<&str>, lane: &Value) -> bool {
        let file = self.file;
        let board = &self.file["board"];
        let mut closed = items(&file["keep_out"][label]).iter().chain(items(&file["keep_out"]["*"]));
        let of_type = board["vehicle"][label].as_str().map_or(&[][..], |name| items(&board["no_turn"][name]));
        let mut turns = items(&board["no_turn"]).iter().chain(of_type);
        file["moves"][label] != "none"
            && !closed.any(|place| *place == lane["to"] || names(place, lane))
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
        let cells = items(&self.file["board"]["cells"]).iter();
        let shutting = |lane: &Value| cells.clone().filter(|cell| self.site.shuts(cell, lane)).map(text).collect();
        let shut_by: Vec<BTreeSet<&str>> = self.lanes.iter().map(shutting).collect();
        let mut queue = BinaryHeap::from([Reverse((0, self.start()))]);
        let mut seen = BTreeSet::new();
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
                        let length = lane["cost"].as_f64().map_or_else(|| self.site.length(lane), thousandths);
                        queue.push(Reverse((cost + if self.file["count"] == "moves" { 1 } else { length }, next)));
                    }
                }
            }
        }
        None
    }
}
