//! LIF layouts: vehicle types, loads, levels and stations.

use serde_json::{Value, json};

use super::{Site, trip};

/// An entry for each letter of `types`, with the properties `more`.
fn entries(types: &str, more: &Value) -> Vec<Value> {
    let entry = |name: char| {
        let mut entry = more.clone();
        entry["vehicleTypeId"] = json!(name);
        entry
    };
    types.chars().map(entry).collect()
}

pub(super) fn node(id: &str, [x, y]: [f64; 2], types: &str, more: Value) -> Value {
    json!({"nodeId": id, "nodePosition": {"x": x, "y": y}, "vehicleTypeNodeProperties": entries(types, &more)})
}

/// The first two letters of `id` are its nodes.
pub(super) fn edge(id: &str, types: &str, more: Value) -> Value {
    let entries = entries(types, &more);
    json!({"edgeId": id, "startNodeId": &id[..1], "endNodeId": &id[1..2], "vehicleTypeEdgeProperties": entries})
}

pub(super) fn layout(nodes: &[Value], edges: &[Value]) -> Site {
    Site::new(json!({"layouts": [{"nodes": nodes, "edges": edges}]}))
}

/// From a to b it is 12 by the edge that has `direct`, and 20 by way of c, which has `third`.
fn triangle(direct: Value, third: Value) -> Site {
    let nodes = [
        node("a", [0.0, 0.0], "t", json!({})),
        node("b", [12.0, 0.0], "t", json!({})),
        node("c", [6.0, 8.0], "t", third),
    ];
    layout(&nodes, &[edge("ab", "t", direct), edge("ac", "t", json!({})), edge("cb", "t", json!({}))])
}

fn two_types() -> Site {
    let nodes = [
        node("a", [0.0, 0.0], "pq", json!({})),
        node("b", [12.0, 0.0], "pq", json!({})),
        node("c", [6.0, 8.0], "pq", json!({})),
        node("d", [20.0, 0.0], "p", json!({})),
    ];
    let edges = [("ab", "p"), ("ac", "q"), ("cb", "q"), ("bd", "pq")].map(|(id, types)| edge(id, types, json!({})));
    let stations = [("Dock", &["c", "d"][..]), ("Far", &["d"])];
    let stations = stations.map(|(id, nodes)| json!({"stationId": id, "interactionNodeIds": nodes}));
    Site::new(json!({"layouts": [{"nodes": nodes, "edges": edges, "stations": stations}]}))
}

#[test]
fn a_type_has_only_its_own_nodes_and_edges() {
    let [first, second] = ["vehicle = 'p'", "vehicle = 'q'"].map(|key| two_types().with(key));
    assert_eq!([first.trip("a", "b"), second.trip("a", "b")], [Some(12_000), Some(20_000)]);
    assert_eq!(first.read("a").lane("a", "b").vehicle, None);
    assert!(second.error(&trip("a", "d")).contains("the node `d` is closed to the vehicle type `q`"));
    assert!(
        two_types().error(&trip("a", "b")).contains("p.toml:1:18: the site has the vehicle types `p` and `q`; pick")
    );
    let unknown = two_types().with("vehicle = 'r'").error(&trip("a", "b"));
    assert!(unknown.contains("p.toml:1:36: unknown vehicle type `r`"), "{unknown}");
}

#[test]
fn several_types_drive_at_once() {
    let site = two_types().with("vehicle = { A = 'p', B = 'q' }");
    assert_eq!(site.solve("start = { A = 'b', B = 'a' }\ngoal = { A = 'd', B = 'b' }"), Some(28_000));
    assert_eq!(site.solve("start = { A = 'a', B = 'c' }\ngoal = { A = 'd', B = 'b' }"), Some(30_000));
    assert_eq!(site.solve("start = { A = 'c', B = 'a' }\ngoal = { A = 'b', B = 'a' }"), None);
    assert!(site.error("start = { A = 'a', B = 'd' }\ngoal = { A = 'a', B = 'd' }").contains("`d` is closed to `B`"));
    assert_eq!(two_types().with("vehicle = { A = 'q' }").trip("a", "b"), Some(20_000));
}

#[test]
fn a_station_stands_for_its_open_nodes() {
    let [first, second] = ["vehicle = 'p'", "vehicle = 'q'"].map(|key| two_types().with(key));
    assert_eq!([first.trip("a", "Dock"), second.trip("a", "Dock")], [Some(20_000), Some(10_000)]);
    assert!(second.error(&trip("a", "Far")).contains("the station `Far` has no node that is open"));
    assert!(second.error(&trip("a", "Dok")).contains("did you mean `Dock`"));
    let station = json!({"stationId": "S", "interactionNodeIds": ["x"]});
    let nodes = [node("a", [0.0, 0.0], "t", json!({}))];
    Site::new(json!({"layouts": [{"nodes": nodes, "edges": [], "stations": [station]}]})).refused("\"x\"", "not exist");
}

#[test]
fn load_restrictions_hold_on_edges_and_nodes() {
    let only = |unloaded: bool, loaded: bool| json!({"loadRestriction": {"unloaded": unloaded, "loaded": loaded}});
    let costs = |site: Site, goal: &str| {
        [site.trip("a", goal), site.solve(&format!("{}loaded = ['A']", trip("a", goal)))]
            .map(|cost| cost.map(|cost| cost / 1000))
    };
    assert_eq!(costs(triangle(only(true, true), json!({})), "b"), [Some(12), Some(12)]);
    assert_eq!(costs(triangle(only(true, false), json!({})), "b"), [Some(12), Some(20)]);
    assert_eq!(costs(triangle(only(false, true), json!({})), "b"), [Some(20), Some(12)]);
    assert_eq!(costs(triangle(only(false, false), json!({})), "b"), [Some(20), Some(20)]);
    assert_eq!(costs(triangle(only(false, false), only(false, true)), "b"), [None, Some(20)]);
    assert_eq!(costs(triangle(only(false, false), json!({})).ignoring("loadRestriction"), "b"), [Some(12), Some(12)]);
    assert!(triangle(json!({}), only(false, false)).error(&trip("a", "c")).contains("`c` is closed"));
}

#[test]
fn load_sets_are_refused_only_where_a_vehicle_is_loaded() {
    let only = |name: &str| json!({"loadRestriction": {"unloaded": true, "loaded": true, "loadSetNames": [name]}});
    let loaded = trip("a", "b") + "loaded = 'A'";
    for site in [triangle(only("crate"), json!({})), triangle(json!({}), only("crate"))] {
        assert_eq!(site.trip("a", "b"), Some(12_000));
        assert!(site.error(&loaded).contains("p.toml:4:10: `loadSetNames` cannot be obeyed"));
        assert_eq!(site.ignoring("loadSetNames").solve(&loaded), Some(12_000));

        let saved = site.load(&trip("a", "b")).unwrap().to_bytes();
        let text = fewest::Puzzle::from_bytes(&saved).unwrap().to_toml().unwrap();
        let error = format!("loaded = 'A'\n{text}").parse::<fewest::Puzzle>().unwrap_err();
        assert!(error.message().starts_with("`load_sets` cannot be obeyed"), "{error}");
    }
    // No load is in both the edge's set and its end's.
    let nodes = [node("a", [0.0, 0.0], "t", json!({})), node("b", [12.0, 0.0], "t", only("drum"))];
    assert_eq!(layout(&nodes, &[edge("ab", "t", only("crate"))]).solve(&loaded), None);
}

#[test]
fn what_a_puzzle_cannot_say_is_refused_unless_it_is_ignored() {
    let sets = |loaded: bool, names: Value| json!({"loadRestriction": {"unloaded": true, "loaded": loaded, "loadSetNames": names}});
    let action = |kind: &str, need: &str| json!({"actions": [{"actionType": kind, "requirementType": need}]});
    for (property, direct, place) in [
        ("maxHeight", json!({"maxHeight": 2.5}), "2.5"),
        ("maximumMobileRobotHeight", json!({"maximumMobileRobotHeight": 2.5}), "2.5"),
        ("maxRotationSpeed", json!({"maxRotationSpeed": 0.5, "rotationAllowed": true}), "0.5"),
        ("maxSpeed", json!({"maxSpeed": 0}), "0"),
        ("actions", action("pick", "REQUIRED"), "{\"actionType\""),
    ] {
        let site = triangle(direct, json!({}));
        site.refuses(property, place);
        assert_eq!(site.ignoring(property).trip("a", "b"), Some(12_000));
    }
    for harmless in [
        sets(false, json!(["crate"])),
        sets(true, json!([])),
        json!({"maxRotationSpeed": 0.5, "rotationAllowed": false}),
        json!({"minHeight": 0.2, "reentryAllowed": false}),
        json!({"vehicleOrientation": 90, "rotationAtEndNodeAllowed": ""}),
        json!({"trajectory": {"degree": 0, "knotVector": [], "controlPoints": []}}),
        action("pick", "CONDITIONAL"),
        action("beep", "REQUIRED"),
    ] {
        assert_eq!(triangle(harmless, json!({})).trip("a", "b"), Some(12_000));
    }
}

#[test]
fn a_property_of_another_type_is_no_cause_to_refuse() {
    let mut low = edge("ab", "pq", json!({}));
    low["vehicleTypeEdgeProperties"][1]["maxHeight"] = json!(1.5);
    let site = layout(&[node("a", [0.0, 0.0], "pq", json!({})), node("b", [5.0, 0.0], "pq", json!({}))], &[low]);
    assert_eq!(site.with("vehicle = 'p'").trip("a", "b"), Some(5000));
    site.with("vehicle = 'q'").refuses("maxHeight", "1.5");
}

#[test]
fn speeds_and_stated_lengths_are_kept() {
    assert_eq!(triangle(json!({"maxSpeed": 0.4}), json!({})).read("a").duration("a", "b"), 30_000);
    assert_eq!(triangle(json!({"maximumSpeed": 0.5}), json!({})).read("a").duration("a", "b"), 24_000);
    assert_eq!(triangle(json!({"physicalLineGuidedProperty": {"length": 17}}), json!({})).trip("a", "b"), Some(17_000));
}

#[test]
fn an_empty_list_of_types_is_an_error() {
    let nodes = |types: &str| [node("a", [0.0, 0.0], "t", json!({})), node("b", [5.0, 0.0], types, json!({}))];
    layout(&nodes("t"), &[edge("ab", "", json!({}))]).refused("[]", "vehicle types is empty");
    layout(&nodes(""), &[edge("ab", "t", json!({}))]).refused("[]", "vehicle types is empty");
}

/// One node in each of two layouts, 5 apart, and an edge from the first to the second.
fn two_layouts(levels: [Option<&str>; 2], maps: [Option<&str>; 2]) -> [Value; 2] {
    let mut nodes = [node("a", [0.0, 0.0], "t", json!({})), node("b", [3.0, 4.0], "t", json!({}))];
    nodes[0]["mapId"] = json!(maps[0]);
    nodes[1]["mapId"] = json!(maps[1]);
    [
        json!({"layoutLevelId": levels[0], "nodes": [nodes[0]], "edges": [edge("ab", "t", json!({}))]}),
        json!({"layoutLevelId": levels[1], "nodes": [nodes[1]], "edges": []}),
    ]
}

#[test]
fn a_level_is_a_layouts_or_else_a_maps() {
    for (levels, maps, is_one_level) in [
        ([None, None], [None, None], true),
        ([None, None], [Some("m"), Some("m")], true),
        ([Some("0"), Some("0")], [Some("m"), Some("n")], true),
        ([Some("0"), None], [Some("m"), Some("m")], true),
        ([Some("0"), Some("1")], [Some("m"), Some("m")], false),
        ([None, None], [Some("m"), Some("n")], false),
    ] {
        let site = Site::new(json!({"layouts": two_layouts(levels, maps)}));
        if is_one_level {
            assert_eq!(site.trip("a", "b"), Some(5000), "{levels:?} {maps:?}");
        } else {
            site.refused("{\"edgeId\"", "such as `lift = 10`");
            assert_eq!(site.with("lift = 7.5").trip("a", "b"), Some(7500));
            assert_eq!(site.with("lift = 7.5").read("a").levels(), ["a", "b"]);
        }
    }
}

#[test]
fn version_2_has_origins_and_names_a_type_by_its_maker_and_series() {
    let entries = json!([{"mobileRobotTypes": [
        {"manufacturer": "Acme", "seriesName": "Tug"},
        {"manufacturer": "Acme", "seriesName": "Fork"},
    ]}]);
    let node = |id: &str, x: f64| json!({"nodeId": id, "mapId": "m", "nodePosition": {"x": x, "y": 0}, "mobileRobotTypeNodeProperties": entries});
    let edge = json!({"edgeId": "e", "startNodeId": "a", "endNodeId": "b", "mobileRobotTypeEdgeProperties": entries});
    let hall = json!({"originId": "hall", "layouts": [{"nodes": [node("a", 0.0), node("b", 6.0)], "edges": [edge]}]});
    let yard = json!({"originId": "yard", "layouts": [{"nodes": [node("c", 0.0)], "edges": []}]});
    let site = Site::new(json!({"origins": [hall, yard]}));
    assert!(site.error(&trip("a", "b")).contains("`Acme.Fork` and `Acme.Tug`"));
    assert_eq!(site.with("vehicle = 'Acme.Tug'").trip("a", "b"), Some(6000));
    assert_eq!(site.with("vehicle = 'Acme.Fork'").read("a").levels(), ["a b", "c"]);
}
