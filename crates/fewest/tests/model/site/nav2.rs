//! Nav2's route graphs.

use serde_json::{Value, json};

use super::Site;

fn merged(mut table: Value, more: Value) -> Value {
    table.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    table
}

pub(super) fn node(id: u32, place: [f64; 2], more: Value) -> Value {
    json!({"properties": merged(json!({"id": id}), more), "geometry": {"type": "Point", "coordinates": place}})
}

/// The id of the edge from 1 to 2 is 102.
pub(super) fn edge(from: u32, to: u32, more: Value) -> Value {
    let properties = merged(json!({"id": 100 * from + to, "startid": from, "endid": to}), more);
    json!({"properties": properties, "geometry": {"type": "LineString", "coordinates": [[0, 0], [50, 50], [1, 1]]}})
}

/// From 1 to 2 it is 12 by the edge that has `direct`, and 20 by way of the node 3, which has `third`.
pub(super) fn triangle(direct: Value, third: Value) -> Site {
    let nodes = [node(1, [0.0, 0.0], json!({})), node(2, [12.0, 0.0], json!({})), node(3, [6.0, 8.0], third)];
    let edges = [edge(1, 2, direct), edge(1, 3, json!({})), edge(3, 2, json!({}))];
    let features = [edges, nodes].concat();
    Site::new(json!({"features": features}))
}

#[test]
fn an_edge_is_one_way_and_straight_whatever_its_line() {
    let site = triangle(json!({}), json!({"metadata": {"name": "Dock", "class": "aisle"}}));
    assert_eq!(site.trip("1", "2"), Some(12_000));
    assert_eq!(site.trip("2", "1"), None);
    assert_eq!(site.trip("1", "Dock"), Some(10_000));
    let read = site.read("1");
    assert!(read.lane("1", "2").via.is_empty());
    assert_eq!(read.lane("1", "2").id.as_deref(), Some("102"));
}

#[test]
fn costs_and_penalties_are_counted() {
    let cost = |direct: Value| triangle(direct, json!({})).trip("1", "2");
    assert_eq!(cost(json!({"cost": 50, "overridable": false})), Some(20_000));
    assert_eq!(cost(json!({"cost": 1.5, "overridable": false, "metadata": {"penalty": 9}})), Some(1500));
    assert_eq!(cost(json!({"cost": 50, "overridable": true})), Some(12_000));
    assert_eq!(cost(json!({"cost": 50})), Some(12_000));
    assert_eq!(cost(json!({"metadata": {"penalty": 2.5}})), Some(14_500));
    assert_eq!(cost(json!({"metadata": {"penalty": -2}})), Some(10_000));
    assert_eq!(triangle(json!({}), json!({"metadata": {"penalty": 1}})).trip("1", "3"), Some(11_000));

    let fixed = triangle(json!({"cost": 50, "overridable": false}), json!({}));
    assert_eq!(fixed.read("1").duration("1", "2"), 12_000);
    assert_eq!(fixed.ignoring("cost").trip("1", "2"), Some(12_000));
    triangle(json!({"overridable": false}), json!({})).refuses("overridable", "false");
    triangle(json!({"overridable": false, "cost": 0}), json!({})).refuses("cost", "0");
    triangle(json!({"metadata": {"penalty": -13}}), json!({})).refuses("penalty", "-13");
}

#[test]
fn speed_limits_slow_a_move_and_leave_its_cost() {
    for (metadata, duration) in [
        (json!({"speed_limit": 25}), 48_000),
        (json!({"speed_limit": 100}), 12_000),
        (json!({"abs_speed_limit": 0.5}), 24_000),
        (json!({"abs_speed_limit": 0}), 12_000),
        (json!({"abs_speed_limit": 0.5, "speed_limit": 10}), 120_000),
        (json!({"abs_time_taken": 30}), 30_000),
    ] {
        let site = triangle(json!({"metadata": metadata}), json!({}));
        assert_eq!(site.read("1").duration("1", "2"), duration, "{metadata}");
        assert_eq!(site.trip("1", "2"), Some(12_000));
    }
    triangle(json!({"metadata": {"speed_limit": 0}}), json!({})).refuses("speed_limit", "0");
}

#[test]
fn a_wait_slows_each_move_along_its_edge_or_into_its_node() {
    let operation = |metadata: Value| json!({"operations": {"first": {"type": "stop", "metadata": metadata}}});
    assert_eq!(triangle(operation(json!({"door_id": 4})), json!({})).trip("1", "2"), Some(12_000));
    let waiting = operation(json!({"wait_for": 7.5}));
    let on_edge = triangle(waiting.clone(), json!({}));
    assert_eq!(on_edge.trip("1", "2"), Some(12_000));
    assert_eq!(on_edge.read("1").duration("1", "2"), 19_500);
    for property in ["wait_for", "operations"] {
        assert_eq!(on_edge.ignoring(property).read("1").duration("1", "2"), 12_000);
    }
    let on_node = triangle(json!({}), waiting).read("1");
    assert_eq!([on_node.duration("1", "3"), on_node.duration("3", "2")], [17_500, 10_000]);
    let twice = json!({"operations": [{"metadata": {"wait_for": 0.1}}, {"metadata": {"wait_for": 0.2}}]});
    assert_eq!(triangle(twice, json!({})).read("1").duration("1", "2"), 12_300);
}

#[test]
fn a_node_without_a_frame_is_in_map() {
    assert_eq!(triangle(json!({}), json!({"frame": "map"})).trip("1", "2"), Some(12_000));
    assert_eq!(triangle(json!({}), json!({"frame": ""})).trip("1", "2"), Some(12_000));
    triangle(json!({}), json!({"frame": "shed"})).refuses("frame", "\"shed\"");
}

#[test]
fn degrees_are_no_metres() {
    let site = |step: f64, system: &str| {
        let features = [node(1, [9.0, 48.0], json!({})), node(2, [9.0 + step, 48.0], json!({})), edge(1, 2, json!({}))];
        Site::new(json!({"crs": {"properties": {"name": system}}, "features": features}))
    };
    site(0.003, "EPSG::3857").refused("1", "no metres");
    site(0.25, "urn:ogc:def:crs:OGC:1.3:CRS84").refused("1", "no metres");
    site(2e9, "EPSG::3857").refused("2", "no metres");
    assert_eq!(site(0.003, "EPSG::3857").ignoring("coordinates").trip("1", "2"), Some(3));
    assert_eq!(site(0.25, "EPSG::3857").trip("1", "2"), Some(250));
    assert_eq!(site(4.0, "urn:ogc:def:crs:OGC:1.3:CRS84").trip("1", "2"), Some(4000));
}

fn pair_with(features: &[Value]) -> Site {
    let pair = [node(1, [0.0, 0.0], json!({})), node(2, [3.0, 4.0], json!({})), edge(1, 2, json!({}))];
    let features = [&pair[..], features].concat();
    Site::new(json!({"features": features}))
}

#[test]
fn parallel_edges_stay_apart_and_loops_go() {
    let cheap = edge(1, 2, json!({"id": 7, "cost": 2, "overridable": false}));
    let site = pair_with(&[cheap, edge(1, 2, json!({})), edge(2, 2, json!({}))]);
    let read = site.read("1");
    let ids: Vec<_> = read.lanes("1", "2").iter().map(|lane| lane.id.as_deref().unwrap()).collect();
    assert_eq!(ids, ["7", "102"]);
    assert!(read.lanes("2", "2").is_empty());
    assert_eq!(site.trip("1", "2"), Some(2000));
}

#[test]
fn a_broken_graph_is_refused_at_its_place() {
    for (feature, place, cause) in [
        (edge(2, 7, json!({})), "7", "the node `7`, which does not exist"),
        (node(2, [1.0, 1.0], json!({})), "2", "two nodes have the id `2`"),
        (json!({"properties": {"id": 5}, "geometry": {"type": "Point", "coordinates": [1]}}), "[1]", "a place"),
        (json!({"properties": {"startid": 1}, "geometry": {"type": "LineString"}}), "{", "`endid` is missing"),
        (edge(1, 2, json!({"cost": 1, "overridable": false})), "1", "shares the id `102`"),
    ] {
        pair_with(&[feature]).refused(place, cause);
    }
    Site::new(json!({"features": []})).refused("{", "the site has no node");
}

#[test]
fn the_default_clearance_is_named_where_it_is_the_cause() {
    let nodes = [node(1, [0.0, 0.0], json!({})), node(2, [4.0, 0.0], json!({})), node(3, [2.0, 0.9], json!({}))];
    let twin = node(4, [0.0, 0.5], json!({}));
    let features = [&nodes[..], &[twin, edge(1, 2, json!({}))]].concat();
    let site = Site::new(json!({"features": features}));
    let too_near = site.error("start = { p = 1, q = 4 }\ngoal = { p = 2, q = 4 }");
    assert!(too_near.contains("that is the default on a site, and a key such as `clearance = 0.6`"), "{too_near}");

    let passing = "start = { p = 1, q = 3 }\ngoal = { p = 2, q = 3 }";
    let reason = |rest: &str| fewest_testing::solve_checked(&site.load(rest).unwrap()).reason.to_string();
    assert!(reason(passing).contains("with the default clearance of 1"));
    assert!(!reason("start.p = 2\ngoal.p = 1").contains("clearance"));
    assert_eq!(site.solve(&format!("clearance = 0.9\n{passing}")), Some(4000));
}
