//! LIF's forbidden rotations, as turns.

use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use serde_json::{Value, json};

use super::lif::{edge, layout, node};
use super::{Site, trip};

const AT_START: &str = "rotationAtStartNodeAllowed";
const AT_END: &str = "rotationAtEndNodeAllowed";

fn facing(orientation: f64, at_start: &str, at_end: &str) -> Value {
    json!({"vehicleOrientation": orientation, "rotationAllowed": false, AT_START: at_start, AT_END: at_end})
}

fn with(mut entry: Value, key: &str, value: Value) -> Value {
    entry[key] = value;
    entry
}

/// From m, w lies 4 to the west, e 4 to the east and n 4 to the north. f lies 4 beyond e.
fn cross(at_middle: Value, edges: &[(&str, Value)]) -> Site {
    let outer = [("w", [-4.0, 0.0]), ("e", [4.0, 0.0]), ("n", [0.0, 4.0]), ("f", [8.0, 0.0])];
    let mut nodes = outer.map(|(id, place)| node(id, place, "t", json!({}))).to_vec();
    nodes.push(node("m", [0.0, 0.0], "t", at_middle));
    layout(&nodes, &edges.iter().map(|(id, entry)| edge(id, "t", entry.clone())).collect::<Vec<_>>())
}

fn can_turn_north(entering: Value, leaving: Value) -> bool {
    cross(json!({}), &[("wm", entering), ("mn", leaving)]).trip("w", "n").is_some()
}

#[test]
fn a_turn_needs_a_sense_that_both_edges_allow() {
    for (at_end, at_start, is_allowed) in [
        ("BOTH", "BOTH", true),
        ("CCW", "BOTH", true),
        ("CW", "CW", true),
        ("CW", "CCW", false),
        ("NONE", "BOTH", false),
        ("BOTH", "NONE", false),
    ] {
        let can_turn = can_turn_north(facing(0.0, "NONE", at_end), facing(0.0, at_start, "NONE"));
        assert_eq!(can_turn, is_allowed, "{at_end} {at_start}");
    }
}

#[test]
fn a_turn_without_a_rotation_is_allowed() {
    let rigid = |orientation: f64| facing(orientation, "NONE", "NONE");
    let global = |orientation: f64| with(rigid(orientation), "orientationType", json!("GLOBAL"));
    let several = |orientations: Value| json!({"mobileRobotOrientations": orientations, AT_START: "NONE"});
    assert!(can_turn_north(rigid(0.0), rigid(-FRAC_PI_2)));
    assert!(!can_turn_north(rigid(0.0), rigid(FRAC_PI_2)));
    assert!(can_turn_north(rigid(0.0), global(0.0)));
    assert!(!can_turn_north(global(1.0), global(0.0)));
    assert!(can_turn_north(rigid(0.0), with(rigid(0.0), "rotationAllowed", json!(true))));
    assert!(can_turn_north(rigid(0.0), several(json!([0.0, -FRAC_PI_2]))));
    assert!(!can_turn_north(rigid(0.0), several(json!([0.0, PI]))));
    assert!(can_turn_north(rigid(0.0), with(several(json!([0.0])), "reachOrientationBeforeEntering", json!(false))));
    assert!(can_turn_north(rigid(0.0), json!({AT_START: "NONE"})));

    let site = cross(json!({}), &[("wm", rigid(0.0)), ("me", rigid(0.02)), ("mn", rigid(0.0)), ("mw", rigid(PI))]);
    assert_eq!([site.trip("w", "e"), site.trip("w", "n"), site.trip("m", "n")], [Some(8000), None, Some(4000)]);
    assert_eq!(site.read("w").0.board.table().unwrap().turns().len(), 1);
    let ignoring = site.with(&format!("ignore = ['{AT_START}', '{AT_END}']"));
    assert_eq!(ignoring.trip("w", "n"), Some(8000));
}

#[test]
fn a_curve_has_the_headings_of_its_tangents() {
    let bend = |middle: [f64; 2]| {
        let points = [[0.0, 0.0], middle, [0.0, 4.0]].map(|[x, y]| json!({"x": x, "y": y}));
        let trajectory = json!({"degree": 2, "knotVector": [0, 0, 0, 1, 1, 1], "controlPoints": points});
        with(facing(0.0, "NONE", "NONE"), "trajectory", trajectory)
    };
    assert!(can_turn_north(facing(0.0, "NONE", "NONE"), bend([3.0, 0.0])));
    assert!(!can_turn_north(facing(0.0, "NONE", "NONE"), bend([3.0, 1.0])));
}

#[test]
fn a_nodes_heading_holds_where_no_rotation_is_allowed() {
    let edges = [("wm", facing(0.0, "BOTH", "CW")), ("me", facing(0.0, "CCW", "BOTH"))];
    assert_eq!(cross(json!({"theta": 0.0}), &edges).trip("w", "e"), Some(8000));
    assert_eq!(cross(json!({"theta": 1.5}), &edges).trip("w", "e"), None);
    cross(json!({"theta": 1.5}), &[("wm", facing(0.0, "BOTH", "NONE"))]).refuses("theta", "1.5");
    cross(json!({"theta": 90}), &edges).refused("90", "radians");
    cross(json!({}), &[edges[0].clone(), ("me", facing(90.0, "NONE", "BOTH"))]).refused("90", "radians");
}

#[test]
fn each_type_has_its_own_turns() {
    let nodes = [("w", [-4.0, 0.0]), ("m", [0.0, 0.0]), ("n", [0.0, 4.0]), ("x", [9.0, 9.0])];
    let nodes = nodes.map(|(id, place)| node(id, place, "pq", json!({})));
    let mut entering = edge("wm", "pq", facing(0.0, "BOTH", "BOTH"));
    entering["vehicleTypeEdgeProperties"][1][AT_END] = json!("NONE");
    let site = layout(&nodes, &[entering, edge("mn", "pq", facing(0.0, "BOTH", "BOTH"))]);
    let ends = "start = { A = 'w', B = 'x' }\ngoal = { A = 'n', B = 'x' }";
    assert_eq!(site.with("vehicle = { A = 'p', B = 'q' }").solve(ends), Some(8000));
    assert_eq!(site.with("vehicle = { A = 'q', B = 'p' }").solve(ends), None);
}

#[test]
fn what_three_nodes_cannot_say_is_refused() {
    let rigid = |orientation: f64| facing(orientation, "NONE", "NONE");
    let either_way = json!({"mobileRobotOrientations": [0.0, PI]});
    let unstated = json!({"rotationAllowed": false});
    for (edges, cause) in [
        (vec![("wm", rigid(0.0)), ("me", rigid(0.0)), ("me2", rigid(PI))], "parallel edges"),
        (vec![("wm", rigid(0.0)), ("mn", rigid(0.0)), ("mm", json!({}))], "to itself"),
        (vec![("wm", rigid(0.0)), ("mn", unstated.clone())], "no orientation"),
        (vec![("wm", rigid(0.0)), ("me", either_way), ("ef", rigid(PI))], "more than the edge before"),
    ] {
        cross(json!({}), &edges).refused("{", cause);
        cross(json!({}), &edges).refused("{", AT_END);
    }
    assert_eq!(cross(json!({}), &[("wm", rigid(0.0)), ("me", unstated), ("mm", json!({}))]).trip("w", "e"), Some(8000));
}

/// An edge on a grid. Its angles are in quarters of a circle.
struct Step {
    ends: [usize; 2],
    direction: usize,
    /// Empty if a vehicle may rotate on it.
    orientations: Vec<usize>,
    /// At its start and at its end. The two bits are the two senses.
    senses: [usize; 2],
}

const SENSES: [&str; 4] = ["NONE", "CW", "CCW", "BOTH"];
const CELLS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

fn random_steps(rng: &mut Rng) -> Vec<Step> {
    let eastwards = [[0, 1], [1, 2], [3, 4], [4, 5]].map(|ends| (ends, 0));
    let northwards = [[0, 3], [1, 4], [2, 5]].map(|ends| (ends, 1));
    let mut steps = Vec::new();
    for ([from, to], direction) in eastwards.into_iter().chain(northwards) {
        for (ends, direction) in [([from, to], direction), ([to, from], direction + 2)] {
            let count = rng.choice([0, 1, 1, 1, 1, 1, 1, 2]).unwrap();
            let orientations = (0..count).map(|_| rng.usize(..4)).collect();
            if rng.u8(..4) > 0 {
                steps.push(Step { ends, direction, orientations, senses: [rng.usize(..4), rng.usize(..4)] });
            }
        }
    }
    steps
}

/// The fewest steps from the first cell to the last, by a search over each vehicle's true heading.
fn drive(steps: &[Step]) -> Option<u64> {
    let successors = |&(cell, heading, senses): &(usize, Option<usize>, usize)| {
        let mut next = Vec::new();
        for step in steps.iter().filter(|step| step.ends[0] == cell) {
            let may_rotate = heading.is_none() || senses & step.senses[0] != 0;
            let can_take = |wanted: &usize| match step.orientations.as_slice() {
                [] => true,
                orientations => {
                    let is_offered = orientations.iter().any(|turn| (step.direction + turn) % 4 == *wanted);
                    is_offered && (may_rotate || heading == Some(*wanted))
                }
            };
            next.extend((0..4).filter(can_take).map(|heading| (step.ends[1], Some(heading), step.senses[1])));
        }
        next
    };
    pathfinding::prelude::bfs(&(0, None, 0), successors, |state| state.0 == 5).map(|route| route.len() as u64 - 1)
}

#[test]
fn turns_agree_with_a_search_over_headings() {
    let mut rng = Rng::with_seed(5);
    let nodes: Vec<_> = (0..6)
        .map(|cell| node(CELLS[cell], [cell % 3, cell / 3].map(|part| 2.0 * part as f64), "t", json!({})))
        .collect();
    let mut compared = 0;
    for _ in 0..300 {
        let steps = random_steps(&mut rng);
        let as_edge = |step: &Step| {
            let orientations: Vec<_> = step.orientations.iter().map(|&turn| turn as f64 * FRAC_PI_2).collect();
            let [at_start, at_end] = step.senses.map(|senses| SENSES[senses]);
            let entry = json!({"mobileRobotOrientations": orientations, AT_START: at_start, AT_END: at_end});
            edge(&step.ends.map(|end| CELLS[end]).concat(), "t", entry)
        };
        let site = layout(&nodes, &steps.iter().map(as_edge).collect::<Vec<_>>());
        match site.load(&trip("a", "f")) {
            Err(error) => assert!(error.message().contains("more than the edge before"), "{error}"),
            Ok(_) => {
                assert_eq!(site.trip("a", "f"), drive(&steps).map(|count| 2000 * count));
                compared += 1;
            }
        }
    }
    // Only an edge with two orientations can be refused, and a third of the sites have none.
    assert!(compared >= 75, "{compared}");
}
