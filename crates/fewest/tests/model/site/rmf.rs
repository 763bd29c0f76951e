//! Open-RMF's navigation graphs and buildings.

use super::{Site, trip};

/// One level, `L`.
fn graph(vertices: &str, lanes: &str) -> Site {
    Site::new(format!("building_name: b\nlevels:\n  L:\n    vertices: [{vertices}]\n    lanes: [{lanes}]\n"))
}

const ROW: &str = "[0, 0, {name: west}], [4, 0, {name: ''}], [8, 0, {name: 007}], [12, 0, {name: no}]";

#[test]
fn a_graph_has_one_way_lanes_and_named_places() {
    let site = graph(ROW, "[0, 1, {speed_limit: 0.5, door_name: d}], [1, 2, {speed_limit: 0}], [2, 3, {}], [3, 3, {}]");
    assert_eq!(
        [site.trip("west", "007"), site.trip("L:0", "no"), site.trip("L:1", "L:0")],
        [Some(8000), Some(12_000), None]
    );
    let read = site.read("L:0");
    assert_eq!([read.duration("L:0", "L:1"), read.duration("L:1", "L:2")], [8000, 4000]);
    assert!(site.with("vehicle = 0").error(&trip("L:0", "L:1")).contains("has no vehicle types"));
    graph(ROW, "[0, 4, {}]").refused("4, {}", "one of the level's 4 vertices");
    graph(ROW, "[0, 1, {is_bidirectional: true}]").refuses("is_bidirectional", "true");
}

#[test]
fn a_point_where_none_may_wait_is_refused() {
    let site = |value: &str| graph(&format!("[0, 0, {{}}], [3, 4, {{is_passthrough_point: {value}}}]"), "[0, 1, {}]");
    site("True").refuses("is_passthrough_point", "True");
    site("maybe").refused("maybe", "true or false");
    assert_eq!(site("yes").ignoring("is_passthrough_point").trip("L:0", "L:1"), Some(5000));
    assert_eq!(site("false").trip("L:0", "L:1"), Some(5000));
}

#[test]
fn a_mutex_group_holds_the_cells_between_its_lanes() {
    let zones = |lanes: &str| graph(ROW, lanes).read("L:0").zones();
    assert_eq!(zones("[0, 1, {mutex: m}], [1, 2, {mutex: m}], [2, 3, {mutex: ''}]"), ["L:1 L:0-L:1 L:1-L:2"]);
    assert_eq!(zones("[1, 0, {mutex: m}], [1, 2, {mutex: m}]"), ["L:0-L:1 L:1-L:2"]);
    assert_eq!(zones("[0, 1, {mutex: m}], [1, 0, {mutex: m}], [2, 3, {mutex: n}]"), ["L:0-L:1", "L:2-L:3"]);
    assert_eq!(zones("[0, 1, {demo_mock_lift_name: x}], [2, 3, {demo_mock_lift_name: x}]"), ["L:0-L:1 L:2-L:3"]);

    let site = graph("[0, 0, {}], [4, 0, {}], [9, 9, {mutex: m}]", "[0, 1, {mutex: m}]");
    let past = "start = { A = 'L:0', B = 'L:2' }\ngoal = { A = 'L:1', B = 'L:2' }";
    assert_eq!([site.solve(past), site.ignoring("mutex").solve(past)], [None, Some(4000)]);
}

#[test]
fn a_lift_joins_each_level_to_the_next_and_holds_one_vehicle() {
    let level = "{vertices: [[0, 0, {}], [3, 0, {lift: car}]], lanes: [[0, 1, {}], [1, 0, {}]]}";
    let site = Site::new(format!("building_name: b\nlevels:\n  A: {level}\n  B: {level}\n  C: {level}\n"));
    site.refused("[3, 0", "`lift = 10`");
    let site = site.with("lift = 20");
    assert_eq!([site.trip("A:0", "B:0"), site.trip("C:0", "A:0")], [Some(26_000), Some(46_000)]);
    assert_eq!(site.read("A:0").zones(), ["A:1 B:1 C:1"]);
    assert_eq!(site.solve("start = { x = 'A:0', y = 'B:0' }\ngoal = { x = 'C:0', y = 'B:0' }"), Some(46_000));
    // The one in the cabin steps out, and comes back.
    assert_eq!(site.solve("start = { x = 'A:0', y = 'C:1' }\ngoal = { x = 'B:0', y = 'C:1' }"), Some(32_000));
}

const BOTH_WAYS: &str = "{bidirectional: [4, true], graph_idx: [2, 0]}";

#[test]
fn a_building_has_a_graph_for_each_type() {
    let site = Site::new(format!(
        "building_name: old
levels:
  L:
    vertices: [[0, 0, 0, a], [80, 0, 0, b], [80, 60, 0, c], [500, 500, 0, '']]
    measurements: [[0, 1, {{distance: [3, 3]}}], [1, 2, {{distance: [3, 3.75]}}]]
    lanes:
      - [0, 1, {BOTH_WAYS}]
      - [0, 2, {{bidirectional: [4, false], graph_idx: [2, 3], speed_limit: [3, 0.25]}}]
"
    ));
    assert!(site.error(&trip("a", "b")).contains("the vehicle types `0` and `3`"));
    let [first, second] = ["vehicle = 0", "vehicle = '3'"].map(|key| site.with(key));
    assert_eq!([first.trip("b", "a"), second.trip("a", "c"), second.trip("c", "a")], [Some(4000), Some(5000), None]);
    assert_eq!(second.read("a").place("c"), [4.0, -3.0]);
    assert_eq!(second.read("a").duration("a", "c"), 20_000);
    assert!(first.error(&trip("a", "L:2")).contains("closed to the vehicle type `0`"));
    assert!(first.error(&trip("a", "L:3")).contains("is no cell"));
    let both = site.with("vehicle = { x = 0, y = 3 }");
    assert_eq!(both.solve("start = { x = 'b', y = 'a' }\ngoal = { x = 'a', y = 'c' }"), Some(9000));
}

/// The ground floor has 10 pixels to a metre. The upper one is drawn at twice the size, a quarter turned and shifted.
fn tower(fiducials: &str, lift: &str) -> Site {
    Site::new(format!(
        "name: tower
reference_level_name: ground
levels:
  above:
    elevation: 4
    vertices: [[100, 7, 0, ward], [100, 107, 0, '', {{lift_cabin: [1, car]}}]]
    lanes: [[0, 1, {BOTH_WAYS}]]
    fiducials: {fiducials}
  ground:
    elevation: 0
    vertices: [[0, 0, 0, desk], [50, 0, 0, '']]
    lanes: [[0, 1, {BOTH_WAYS}]]
    fiducials: [[0, 0, f], [30, 0, g], [0, 40, h]]
    measurements: [[0, 1, {{distance: [3, 5]}}]]
lifts:
  car: {{y: 0, yaw: 0, width: 2, depth: 1, {lift}}}
"
    ))
    .with("lift = 8")
}

const FIDUCIALS: &str = "[[100, 7, f], [100, 67, g], [20, 7, h]]";
const DOORS: &str = "level_doors: {ground: [d], above: [d]}";

#[test]
fn fiducials_lay_a_level_over_the_reference_level() {
    let site = tower(FIDUCIALS, &format!("x: 55, {DOORS}"));
    let [x, y] = site.read("desk").place("above:1");
    assert!((x - 5.0).abs() < 1e-9 && y.abs() < 1e-9, "{x} {y}");
    assert_eq!(site.trip("desk", "ward"), Some(18_000));
    assert_eq!(site.read("desk").zones(), ["above:1 ground:1"]);
    tower("[[100, 7, f]]", &format!("x: 55, {DOORS}")).refused("[100, 7, 0", "pixels, which are no metres");
    tower("[[100, 7, f], [100, 7, g]]", &format!("x: 55, {DOORS}")).refused("above", "lie in one place");
}

#[test]
fn a_lift_serves_the_levels_where_it_has_a_door() {
    assert_eq!(tower(FIDUCIALS, "x: 55, level_doors: {ground: [d]}").trip("desk", "ward"), None);
    assert_eq!(tower(FIDUCIALS, &format!("x: 55, lowest_floor: above, {DOORS}")).trip("desk", "ward"), None);
    tower(FIDUCIALS, &format!("x: 70, {DOORS}")).refuses("lift_cabin", "[100, 107");
    tower(FIDUCIALS, &format!("x: 55, highest_floor: roof, {DOORS}")).refused("roof", "no level `roof`");
}

#[test]
fn each_coordinate_system_gives_metres() {
    let site = |system: &str, [from, to]: [&str; 2]| {
        let level = format!("{{vertices: [[{from}, 0, a], [{to}, 0, b]], lanes: [[0, 1, {BOTH_WAYS}]]}}");
        Site::new(format!("coordinate_system: {system}\nlevels:\n  L: {level}"))
    };
    assert_eq!(site("cartesian_meters", ["1, 1", "4, 5"]).trip("a", "b"), Some(5000));
    // A degree of WGS 84 is 111,319 m by 110,574 m at the equator, and 55,800 m by 111,412 m at 60 degrees.
    assert_eq!(site("wgs84", ["10, 0", "10.001, 0"]).trip("a", "b"), Some(111_319));
    assert_eq!(site("wgs84", ["10, 0", "10, 0.001"]).trip("a", "b"), Some(110_574));
    assert_eq!(site("wgs84", ["10, 60", "10.001, 60"]).trip("a", "b"), Some(55_800));
    assert_eq!(site("wgs84", ["10, 60", "10, 60.001"]).trip("a", "b"), Some(111_412));
    // The equator is 40,075,017 m long.
    assert_eq!(site("web_mercator", ["128, -128", "128.000256, -128"]).trip("a", "b"), Some(40_075));
    site("wgs84", ["10, 0", "400, 0"]).refused("[400", "no longitude and latitude");
    site("wgs84", ["10, 0", "14, 0"]).refused("[14", "more than 50 km");
    site("reference_image", ["0, 0", "9, 0"]).refused("[0, 0", "needs a measurement");
    site("furlongs", ["0, 0", "9, 0"]).refused("furlongs", "`wgs84`");
}
