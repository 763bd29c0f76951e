//! A board that is a graph, and the keys for the vehicles on it.

use std::collections::BTreeMap;

use fewest_base::decimal;

use super::value::{Value, unless_empty};
use crate::puzzle::{DECIMALS, Finite, Label, Lane, LaneTable, Network, Place, SPEED_DECIMALS, Setting, Xy};

pub(super) fn board(network: &Network, setting: &Setting) -> Value {
    let table = network.lane_table();
    let mut edges = Vec::new();
    let mut arcs = Vec::new();
    for lane in table.all() {
        let is_two_way = table.between(lane.to, lane.from).any(|back| *table.get(back) == lane.reversed());
        if !is_two_way {
            arcs.push(lane_value(network, &table, lane));
        } else if lane.from < lane.to {
            edges.push(lane_value(network, &table, lane));
        }
    }
    let place = |cell: u32| {
        let level = network.levels.get(cell as usize).map(|&level| Value::text(&network.level_names[level as usize]));
        let parts = coordinates(network.place(cell)?).into_iter().chain(level);
        Some((&network.names[cell as usize], Value::list(parts)))
    };
    let station = |(station, cells): (_, &Vec<u32>)| (station, names(network, cells.iter().copied()));
    let cells = 0..network.names.len() as u32;
    let keys = [
        ("cells", Some(names(network, cells.clone()))),
        ("edges", (arcs.is_empty() || !edges.is_empty()).then_some(Value::List(edges))),
        ("arcs", unless_empty(Value::List(arcs))),
        ("xy", unless_empty(Value::table(cells.filter_map(place)))),
        ("no_turn", turns(network, &table)),
        ("stations", unless_empty(Value::table(network.stations.iter().map(station)))),
        ("vehicle", vehicle_types(&table, setting)),
    ];
    Value::table(keys.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

fn names(network: &Network, cells: impl IntoIterator<Item = u32>) -> Value {
    Value::list(cells.into_iter().map(|cell| Value::text(&network.names[cell as usize])))
}

fn coordinates(point: Xy) -> [Value; 2] {
    point.map(|part| Value::Bare(format!("{part:?}")))
}

pub(super) fn number(scaled: u64, decimals: u32) -> Value {
    Value::Bare(decimal::written(&scaled.into(), decimals))
}

/// A type is written only where there are several, since it says nothing else.
fn vehicle_type(table: &LaneTable, vehicle: Option<u32>) -> Option<&str> {
    vehicle.filter(|_| table.vehicle_types.len() > 1).map(|vehicle| &*table.vehicle_types[vehicle as usize])
}

fn lane_value(network: &Network, table: &LaneTable, lane: &Lane) -> Value {
    let [from, to] = [lane.from, lane.to].map(|cell| Value::text(&network.names[cell as usize]));
    let length = network.has_lengths.then(|| number(lane.length, DECIMALS));
    let details = [
        ("cost", (lane.cost != lane.length).then(|| number(lane.cost, DECIMALS))),
        ("via", unless_empty(Value::list(lane.via.iter().map(|&point| Value::list(coordinates(point)))))),
        ("speed", lane.speed.map(|speed| number(speed, SPEED_DECIMALS))),
        ("speed_percent", lane.speed_percent.map(|percent| number(percent, SPEED_DECIMALS))),
        ("wait", (lane.wait > 0).then(|| number(lane.wait, DECIMALS))),
        ("loaded", lane.loaded.map(Value::bare)),
        ("load_sets", unless_empty(Value::list(lane.load_sets.iter().map(|name| Value::text(name))))),
        ("vehicle", vehicle_type(table, lane.vehicle).map(Value::text)),
        ("id", lane.id.as_deref().map(Value::text)),
    ];
    if details.iter().all(|(_, value)| value.is_none()) {
        return Value::list([from, to].into_iter().chain(length));
    }
    let keys = [("from", Some(from)), ("to", Some(to)), ("length", length)].into_iter().chain(details);
    Value::table(keys.filter_map(|(key, value)| Some((key, value?))))
}

fn turns(network: &Network, table: &LaneTable) -> Option<Value> {
    let mut by_type = BTreeMap::<&str, Vec<Value>>::new();
    // A type that no lane names is made known by a list of its own, however empty.
    let has_no_lane = |&vehicle: &u32| table.all().iter().all(|lane| lane.vehicle != Some(vehicle));
    let unnamed = (0..table.vehicle_types.len() as u32).filter(has_no_lane);
    by_type.extend(unnamed.filter_map(|vehicle| Some((vehicle_type(table, Some(vehicle))?, Vec::new()))));
    for turn in table.turns() {
        let vehicle = vehicle_type(table, turn.vehicle).unwrap_or("*");
        by_type.entry(vehicle).or_default().push(names(network, [turn.from, turn.at, turn.to]));
    }
    if by_type.keys().all(|&vehicle| vehicle == "*") {
        return by_type.into_values().next().map(Value::List);
    }
    Some(Value::table(by_type.into_iter().map(|(vehicle, turns)| (vehicle, Value::List(turns)))))
}

fn vehicle_types(table: &LaneTable, setting: &Setting) -> Option<Value> {
    let typed =
        setting.labels.iter().filter_map(|label| Some((&label.name, vehicle_type(table, Some(label.vehicle))?)));
    unless_empty(Value::table(typed.map(|(label, vehicle)| (label, Value::text(vehicle)))))
}

pub(super) fn clearance(setting: &Setting) -> Option<Value> {
    let clearance = setting.spacing.as_ref()?.clearance;
    (clearance > 0).then(|| number(clearance, DECIMALS))
}

pub(super) fn exclusive(puzzle: &Finite) -> Option<Value> {
    let (network, spacing) = puzzle.board.network().zip(puzzle.setting.spacing.as_ref())?;
    let place = |place: Place| match place {
        Place::Cell(cell) => Value::cell(&cell),
        Place::Lane(ends) => Value::cells(&ends),
    };
    unless_empty(Value::list(spacing.zones().iter().map(|zone| Value::list(zone.places(network).map(place)))))
}

pub(super) fn loaded(labels: &[&Label]) -> Option<Value> {
    unless_empty(Value::list(labels.iter().filter(|label| label.is_loaded).map(|label| Value::text(&label.name))))
}

pub(super) fn came_by(puzzle: &Finite) -> Option<Value> {
    let network = puzzle.board.network()?;
    unless_empty(Value::list(puzzle.setting.came_from.iter().map(|(&at, &from)| names(network, [from, at]))))
}
