//! openTCS's plant models.

use super::{Site, trip};

pub(super) fn model(elements: &[String]) -> Site {
    Site::new(format!("<?xml version='1.0'?>\n<model version='7.0.0' name='m'>\n{}\n</model>\n", elements.join("\n")))
}

/// In metres.
pub(super) fn point(name: &str, place: [f64; 3], inner: &str) -> String {
    let [x, y, z] = place.map(|part| 1000.0 * part);
    format!("<point name='{name}' positionX='{x}' positionY='{y}' positionZ='{z}' type='HALT_POSITION'>{inner}</point>")
}

/// The two letters of `name` are its points.
pub(super) fn path(name: &str, attributes: &str, inner: &str) -> String {
    format!(
        "<path name='{name}' sourcePoint='{}' destinationPoint='{}' {attributes}>{inner}</path>",
        &name[..1],
        &name[1..]
    )
}

pub(super) const FORWARDS: &str = "maxVelocity='1000' maxReverseVelocity='0'";

/// From a to b it is 12 by the path that has these attributes and elements, and 20 by way of c.
fn triangle(attributes: &str, inner: &str, more: &str) -> Site {
    model(&[
        point("a", [0.0, 0.0, 0.0], ""),
        point("b", [12.0, 0.0, 0.0], ""),
        point("c", [6.0, 8.0, 0.0], "<maxVehicleBoundingBox length='2000' width='1000' height='1000'/>"),
        path("ab", attributes, inner),
        path("ac", FORWARDS, ""),
        path("cb", FORWARDS, ""),
        more.to_owned(),
    ])
}

#[test]
fn a_path_has_its_length_and_a_lane_for_each_velocity() {
    let site = triangle("length='13500' maxVelocity='500' maxReverseVelocity='250'", "", "");
    assert_eq!(
        [site.trip("a", "b"), site.trip("b", "a"), site.trip("c", "a")],
        [Some(13_500), Some(13_500), Some(23_500)]
    );
    let read = site.read("a");
    assert_eq!([read.duration("a", "b"), read.duration("b", "a")], [27_000, 54_000]);
    assert_eq!(read.lane("b", "a").id.as_deref(), Some("ab"));
    assert_eq!(read.place("c"), [6.0, 8.0]);
    assert_eq!(triangle("maxVelocity='0' maxReverseVelocity='9'", "", "").trip("a", "b"), Some(20_000));
    triangle("maxVelocity='-1'", "", "").refused("maxVelocity", "not negative");
    triangle("length='5'", "", "").refused("<path name='ab'", "the attribute `maxVelocity` is missing");
    triangle(FORWARDS, "", &path("az", FORWARDS, "")).refused("destinationPoint='z'", "does not exist");
}

#[test]
fn a_locked_path_is_no_lane() {
    let site = |locked: &str| triangle(&format!("{FORWARDS} locked='{locked}'"), "", "");
    let costs = ["true", "1", "false", "0"].map(|locked| site(locked).trip("a", "b").unwrap());
    assert_eq!(costs, [20_000, 20_000, 12_000, 12_000]);
    assert_eq!(site("1").ignoring("locked").trip("a", "b"), Some(12_000));
    site("perhaps").refused("locked", "true, false, 1 or 0");
}

#[test]
fn a_location_is_a_station_unless_it_is_locked() {
    let location =
        |locked: bool| format!("<location name='Bay' locked='{locked}'><link point='b'/><link point='c'/></location>");
    assert_eq!(triangle(FORWARDS, "", &location(false)).trip("a", "Bay"), Some(10_000));
    assert!(triangle(FORWARDS, "", &location(true)).error(&trip("a", "Bay")).contains("has no node that is open"));
}

fn block(kind: &str, members: &[&str]) -> String {
    let members: String = members.iter().map(|name| format!("<member name='{name}'/>")).collect();
    format!("<block name='B' type='{kind}'>{members}</block><location name='Bay'><link point='c'/></location>")
}

#[test]
fn a_block_is_a_zone() {
    let single = |members: &[&str]| triangle(FORWARDS, "", &block("SINGLE_VEHICLE_ONLY", members));
    assert_eq!(single(&["ac", "cb"]).read("a").zones(), ["c a-c b-c"]);
    assert_eq!(single(&["ab", "c", "Bay"]).read("a").zones(), ["c a-b"]);
    assert_eq!(single(&["ab", "c"]).solve("start = { A = 'a', B = 'c' }\ngoal = { A = 'b', B = 'c' }"), None);
    assert!(single(&["ab", "c"]).ignoring("block").read("a").zones().is_empty());
    single(&["ab", "Bay"]).refuses("member", "<member name='Bay'");
    single(&["ba"]).refused("<member", "no point, path or location `ba`");
    let locked = triangle(&format!("{FORWARDS} locked='true'"), "", &block("SINGLE_VEHICLE_ONLY", &["ab", "ac"]));
    assert_eq!(locked.read("a").zones(), ["a-c"]);

    let one_way = triangle(FORWARDS, "", &block("SAME_DIRECTION_ONLY", &["ac", "cb"]));
    one_way.refuses("SAME_DIRECTION_ONLY", "type=");
    assert!(one_way.ignoring("SAME_DIRECTION_ONLY").read("a").zones().is_empty());
}

fn vehicle(name: &str, attributes: &str, inner: &str) -> String {
    format!("<vehicle name='{name}' {attributes}>{inner}</vehicle>")
}

#[test]
fn the_models_vehicles_are_types() {
    let both_ways = "maxVelocity='1000' maxReverseVelocity='1000'";
    let slow = "maxVelocity='400' maxReverseVelocity='0'";
    let twins = triangle(both_ways, "", &[vehicle("v", slow, ""), vehicle("w", slow, "")].concat());
    assert_eq!(twins.read("a").duration("a", "b"), 30_000);
    assert_eq!(twins.trip("b", "a"), None);

    let mixed = triangle(both_ways, "", &[vehicle("v", slow, ""), vehicle("w", both_ways, "")].concat());
    assert!(mixed.error(&trip("b", "a")).contains("the vehicle types `v` and `w`"));
    assert_eq!(mixed.with("vehicle = 'w'").trip("b", "a"), Some(12_000));
    assert_eq!(mixed.ignoring("vehicle").trip("b", "a"), Some(12_000));
}

#[test]
fn a_point_is_closed_to_a_vehicle_that_does_not_fit() {
    let site = |size: &str| {
        let bounds = format!("<boundingBox {size} width='1000' height='1000'/>");
        triangle("maxVelocity='0'", "", &vehicle("v", FORWARDS, &bounds))
    };
    assert_eq!(site("length='2000'").trip("a", "b"), Some(20_000));
    assert_eq!(site("length='2001'").trip("a", "b"), None);
    assert_eq!(site("length='1500' referenceOffsetX='300'").trip("a", "b"), None);
    assert_eq!(site("length='2001'").ignoring("maxVehicleBoundingBox").trip("a", "b"), Some(20_000));
}

#[test]
fn an_infinite_routing_cost_bars_its_group() {
    let cost = |name: &str, value: &str| format!("<property name='tcs:routingCost{name}' value='{value}'/>");
    let heavy = vehicle("v", FORWARDS, "<property name='tcs:routingGroup' value='Heavy'/>");
    assert_eq!(triangle(FORWARDS, &cost("Forward", "Infinity"), "").trip("a", "b"), Some(20_000));
    assert_eq!(triangle(FORWARDS, &cost("Reverse", "Infinity"), "").trip("a", "b"), Some(12_000));
    assert_eq!(triangle(FORWARDS, &cost("ForwardHeavy", "Infinity"), "").trip("a", "b"), Some(12_000));
    assert_eq!(triangle(FORWARDS, &cost("ForwardHeavy", "Infinity"), &heavy).trip("a", "b"), Some(20_000));
    triangle(FORWARDS, &cost("ForwardHeavy", "70"), &heavy).refuses("tcs:routingCostForwardHeavy", "value='70'");
}

#[test]
fn what_cannot_be_obeyed_is_refused_unless_it_is_ignored() {
    let report = "<point name='r' xPosition='0' yPosition='9000' type='REPORT_POSITION'/>";
    let newer = String::from_utf8(triangle(FORWARDS, "", "").bytes).unwrap().replace("7.0.0", "7.1.0");
    for (site, property, place) in [
        (triangle(FORWARDS, "", report), "REPORT_POSITION", "type='REPORT"),
        (triangle(FORWARDS, "", "<staticRoute name='s'/>"), "staticRoute", "<staticRoute"),
        (triangle(FORWARDS, "<typeLock vehicleType='t' locked='true'/>", ""), "typeLock", "<typeLock"),
        (triangle(&format!("{FORWARDS} routingCost='5'"), "", ""), "routingCost", "routingCost"),
        (triangle(FORWARDS, "", &vehicle("v", "maxVelocity='0'", "")), "vehicle", "<vehicle"),
        (Site::new(newer), "version", "version='7.1.0'"),
    ] {
        site.refuses(property, place);
        assert_eq!(site.ignoring(property).trip("a", "b"), Some(12_000));
    }
}

#[test]
fn heights_and_maps_are_levels() {
    let at_heights = |[a, b, c]: [f64; 3]| {
        model(&[point("a", [0.0, 0.0, a], ""), point("b", [3.0, 0.0, b], ""), point("c", [6.0, 0.0, c], "")])
    };
    assert_eq!(at_heights([0.0, 0.02, 4.0]).read("a").levels(), ["a b", "c"]);
    at_heights([0.0, 0.6, 1.2]).refuses("positionZ", "positionZ='1200'");
    assert_eq!(at_heights([0.0, 0.6, 1.2]).ignoring("positionZ").read("a").levels(), ["a b c"]);

    let on_map = |name: &str| point(name, [0.0; 3], &format!("<property name='vda5050:mapId' value='{name}'/>"));
    let floors = |attributes: &str| model(&[on_map("a"), on_map("b"), path("ab", attributes, "")]);
    assert_eq!(floors(&format!("{FORWARDS} length='6000'")).trip("a", "b"), Some(6000));
    floors(FORWARDS).refused("<path", "`lift = 10`");
    model(&[on_map("a"), on_map("b"), point("c", [0.0; 3], "")]).refuses("vda5050:mapId", "<point name='c'");
}

fn drawn(kind: &str, controls: &[[i32; 2]]) -> String {
    let controls: String = controls.iter().map(|[x, y]| format!("<controlPoint x='{x}' y='{y}'/>")).collect();
    format!("<pathLayout connectionType='{kind}'>{controls}</pathLayout>")
}

#[test]
fn a_drawn_curve_is_the_track() {
    let both_ways = "maxVelocity='1' maxReverseVelocity='1'";
    let scale = "<visualLayout scaleX='100' scaleY='50'/>";
    let read = |kind: &str, controls: &[[i32; 2]]| triangle(both_ways, &drawn(kind, controls), scale).read("a");
    let corners = read("POLYPATH", &[[0, 60], [120, 60]]);
    assert_eq!(*corners.lane("a", "b").via, [[0.0, -3.0], [12.0, -3.0]]);
    assert_eq!(*corners.lane("b", "a").via, [[12.0, -3.0], [0.0, -3.0]]);
    assert_eq!(corners.lane("a", "b").length, 18_000);
    // Halfway, a cubic curve has gone three quarters of the way to its two control points.
    assert!(read("BEZIER", &[[0, 80], [120, 80]]).lane("a", "b").via.contains(&[6.0, -3.0]));
    assert!(read("BEZIER", &[[60, 80]]).lane("a", "b").via.contains(&[6.0, -3.0]));
    let double = read("BEZIER_3", &[[0, 80], [60, 80], [60, 0], [60, -80], [120, -80]]);
    assert!([[3.0, -3.0], [6.0, 0.0], [9.0, 3.0]].iter().all(|point| double.lane("a", "b").via.contains(point)));
    assert!(read("DIRECT", &[]).lane("a", "b").via.is_empty());
    triangle(FORWARDS, &drawn("BEZIER", &[[0, 0]; 3]), "").refuses("controlPoint", "connectionType");
}

#[test]
fn older_versions_draw_points_apart_from_where_they_lie() {
    let site = |drawn_at: [i32; 2]| {
        let figure = |name: &str, properties: [(&str, String); 2]| {
            let properties =
                properties.map(|(key, value)| format!("<property name='{key}' value='{value}'/>")).concat();
            format!("<modelLayoutElement visualizedObjectName='{name}'>{properties}</modelLayoutElement>")
        };
        let at = |x: i32| [("POSITION_X", x.to_string()), ("POSITION_Y", "0".to_owned())];
        let curve = [("CONN_TYPE", "POLYPATH".to_owned()), ("CONTROL_POINTS", "100,-60;".to_owned())];
        let figures = [figure("a", at(drawn_at[0])), figure("b", at(drawn_at[1])), figure("ab", curve)].concat();
        model(&[
            "<point name='a' xPosition='0' yPosition='0'/><point name='b' xPosition='8000' yPosition='0'/>".to_owned(),
            path("ab", FORWARDS, ""),
            format!("<visualLayout scaleX='50' scaleY='50'>{figures}</visualLayout>"),
        ])
    };
    assert_eq!(*site([1000, 9000]).read("a").lane("a", "b").via, [[4.0, 3.0]]);
    site([1000, 5000]).refuses("CONTROL_POINTS", "value='POLYPATH'");

    let elsewhere = point("b", [8.0, 0.0, 0.0], "<pointLayout xPosition='3000' yPosition='0'/>");
    let site = model(&[point("a", [0.0; 3], ""), elsewhere, path("ab", FORWARDS, &drawn("BEZIER", &[[9, 9]]))]);
    site.refuses("controlPoint", "connectionType");
    assert_eq!(site.ignoring("controlPoint").trip("a", "b"), Some(8000));
}
