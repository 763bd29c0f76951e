//! openTCS's vehicle envelopes, as zones.

use super::Site;
use super::opentcs::{FORWARDS, model, path, point};

/// In metres.
fn envelope(key: &str, corners: &[[i32; 2]]) -> String {
    let vertex = |[x, y]: &[i32; 2]| format!("<vertex x='{}' y='{}'/>", 1000 * x, 1000 * y);
    format!("<vehicleEnvelope key='{key}'>{}</vehicleEnvelope>", corners.iter().map(vertex).collect::<String>())
}

/// The path from a to b takes up a triangle. The point c, at this height, has `beside`.
fn site(beside: &str, height: f64, more: &str) -> Site {
    model(&[
        point("a", [0.0, 0.0, 0.0], &envelope("k", &[[0, 0], [-1, 0], [0, -1]])),
        point("b", [10.0, 0.0, 0.0], ""),
        point("c", [5.0, 5.0, height], beside),
        point("d", [30.0, 0.0, 0.0], ""),
        path("ab", FORWARDS, &envelope("k", &[[0, 0], [10, 0], [0, 10], [0, 0]])),
        more.to_owned(),
    ])
}

const CROSSING: [[i32; 2]; 3] = [[4, 4], [9, 4], [4, 9]];

#[test]
fn envelopes_that_meet_are_a_zone() {
    for (corners, do_meet) in [
        (CROSSING, true),
        ([[5, 5], [9, 5], [5, 9]], true),
        ([[1, 1], [2, 1], [1, 2]], true),
        ([[6, 5], [9, 5], [6, 9]], false),
        ([[11, 0], [12, 0], [5, 9]], false),
    ] {
        let zones = site(&envelope("k", &corners), 0.0, "").read("a").zones();
        assert_eq!(zones, Vec::from_iter(do_meet.then_some("c a-b")), "{corners:?}");
    }
    let around = envelope("k", &[[-50, -50], [90, -50], [-50, 90]]);
    assert_eq!(site(&around, 0.0, "").read("a").zones(), ["a c", "c a-b"]);

    let crossing = envelope("k", &CROSSING);
    let past = "start = { A = 'a', B = 'c' }\ngoal = { A = 'b', B = 'c' }";
    assert_eq!(site(&crossing, 0.0, "").solve(past), None);
    assert_eq!(site(&crossing, 3.0, "").solve(past), Some(10_000));
    assert_eq!(site(&crossing, 0.0, "").ignoring("vehicleEnvelope").solve(past), Some(10_000));
}

#[test]
fn a_vehicle_in_a_block_takes_up_all_its_envelopes() {
    let block = "<block name='B' type='SINGLE_VEHICLE_ONLY'><member name='c'/><member name='d'/></block>";
    assert_eq!(site(&envelope("k", &CROSSING), 0.0, block).read("a").zones(), ["c d", "c d a-b"]);
}

#[test]
fn only_the_vehicles_own_key_counts() {
    let vehicle = |name: &str, key: &str| format!("<vehicle name='{name}' envelopeKey='{key}'/>");
    let mixed = site(&envelope("k", &CROSSING), 0.0, &[vehicle("v", "k"), vehicle("w", "other")].concat());
    assert_eq!(mixed.with("vehicle = 'v'").read("a").zones(), ["c a-b"]);
    assert!(mixed.with("vehicle = 'w'").read("a").zones().is_empty());
    mixed.with("vehicle = { A = 'v', B = 'w' }").refuses("vehicleEnvelope", "<vehicleEnvelope");
    site(&envelope("other", &CROSSING), 0.0, "").refuses("vehicleEnvelope", "<vehicleEnvelope");
}
