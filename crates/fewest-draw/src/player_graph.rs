//! A graph as the player's script reads it: its cells, its lanes, and who may take which.

use fewest_base::words::brief;
use fewest_model::puzzle::{Lane, LaneTable, Network};
use serde_json::{Map, Value, json};

use super::geometry::Geometry;
use super::scene::Scene;

/// `graph.js` describes the keys.
pub(super) fn graph(scene: &Scene, network: &Network, geometry: &Geometry) -> Value {
    let stations = network.stations.iter().map(|(name, cells)| (brief(name), cells));
    let mut graph = json!({
        "names": network.names.iter().map(|name| brief(name)).collect::<Vec<_>>(),
        "centres": geometry.centres,
        "stations": stations.collect::<Vec<_>>(),
        "ink": geometry.site().map(|chart| chart.ink),
        "hasTags": geometry.has_tags,
    });
    match &network.table {
        Some(table) if scene.findings.is_none() => add_lane_table(&mut graph, scene, network, table, geometry),
        _ => add_plain_lanes(&mut graph, scene, network),
    }
    graph
}

/// Each lane's ends and its cost, and no more.
fn add_plain_lanes(graph: &mut Value, scene: &Scene, network: &Network) {
    let leaving = |from: u32| network.successors(from).iter().map(move |&to| [from, to]);
    let lanes: Vec<[u32; 2]> = (0..network.names.len() as u32).flat_map(leaving).collect();
    let costs = || lanes.iter().map(|&[from, to]| network.cost(from, to)).collect::<Vec<_>>();
    graph["lanes"] = json!(lanes.as_flattened());
    graph["costs"] = json!(scene.setting.count.adds_lengths().then(costs));
}

fn add_lane_table(graph: &mut Value, scene: &Scene, network: &Network, table: &LaneTable, geometry: &Geometry) {
    let counts_lengths = scene.setting.count.adds_lengths();
    let of_each = |part: fn(&Lane) -> u64| table.all().iter().map(part).collect::<Vec<_>>();
    let of_some = |part: &dyn Fn(&Lane) -> Option<Value>| -> Map<String, Value> {
        table.all().iter().enumerate().filter_map(|(number, lane)| Some((number.to_string(), part(lane)?))).collect()
    };
    let curve = |lane: &Lane| {
        let line = geometry.line(network, lane);
        (line.len() > 2).then(|| json!(line))
    };
    // Only parallel lanes need an id to be told apart.
    let id = |lane: &Lane| {
        let is_parallel = table.between(lane.from, lane.to).len() > 1;
        if is_parallel { lane.id.as_ref().map(|id| Value::from(brief(id))) } else { None }
    };
    let turns = table.turns().iter().map(|turn| (turn.from, turn.at, turn.to, turn.vehicle));
    // The script finds routes only for pieces that have made all their stops on their starts.
    let drivers = scene.setting.labels.iter().map(|label| (label.vehicle, label.loads().last()));
    let closed = scene.closed_lanes.iter().map(|(lanes, labels)| (lanes.as_flattened(), labels));
    graph["lanes"] = table.all().iter().flat_map(|lane| [lane.from, lane.to]).collect();
    graph["costs"] = json!(counts_lengths.then(|| of_each(|lane| lane.cost)));
    graph["lengths"] = json!((counts_lengths && table.has_costs).then(|| of_each(|lane| lane.length)));
    graph["curves"] = of_some(&curve).into();
    graph["ids"] = of_some(&id).into();
    graph["loads"] = of_some(&|lane| lane.loaded.map(Value::from)).into();
    graph["types"] = of_some(&|lane| lane.vehicle.map(Value::from)).into();
    graph["turns"] = json!(turns.collect::<Vec<_>>());
    graph["drivers"] = json!(drivers.collect::<Vec<_>>());
    graph["closed"] = json!(closed.collect::<Vec<_>>());
    graph["cameFrom"] = json!(scene.setting.came_from);
    graph["hopLanes"] = json!(table.has_parallel_lanes.then_some(&scene.animation.lanes));
}
