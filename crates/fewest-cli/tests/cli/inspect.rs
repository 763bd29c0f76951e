//! `fewest inspect`, and `fewest show` of a bare board.

use std::fs;

use serde_json::json;

use crate::{Run, fewest};

fn run(line: &str, input: &str) -> Run {
    fewest(&line.split(' ').collect::<Vec<_>>(), input)
}

/// A LIF layout in which a tug has a lane from `a` to `b`, and a forklift has one back too.
fn layout() -> String {
    let types = |names: &[&str]| {
        names.iter().map(|name| json!({ "vehicleTypeId": name, "rotationAllowed": true })).collect::<Vec<_>>()
    };
    let node = |id: &str, x: f64| {
        let open_to = json!([{ "vehicleTypeId": "tug" }, { "vehicleTypeId": "forklift" }]);
        json!({ "nodeId": id, "nodePosition": { "x": x, "y": 0 }, "vehicleTypeNodeProperties": open_to })
    };
    let edge = |from: &str, to: &str, names: &[&str]| {
        let id = format!("{from}{to}");
        json!({ "edgeId": id, "startNodeId": from, "endNodeId": to, "vehicleTypeEdgeProperties": types(names) })
    };
    let edges = [edge("a", "b", &["tug", "forklift"]), edge("b", "a", &["forklift"])];
    let layout = json!({ "layoutId": "hall", "nodes": [node("a", 0.0), node("b", 0.7)], "edges": edges });
    json!({ "layouts": [layout] }).to_string()
}

#[test]
fn a_site_is_inspected_at_the_default_clearance_or_a_given_one() {
    let default = run("inspect - --vehicle forklift", &layout());
    assert_eq!(default.exit, 0, "{default:?}");
    assert!(default.out.starts_with("Site: 2 nodes and 1 lane, all two-way\n"), "{default:?}");
    assert!(default.out.contains("1 m between vehicles' centres, the default on a site; --clearance sets another"));
    assert!(default.out.contains("\n  a and b are 0.7 m apart\n"));

    let given = run("inspect - --vehicle tug --clearance 0.7 --json", &layout()).json();
    assert_eq!((&given["clearance"], &given["is_default_clearance"]), (&json!(0.7), &json!(false)));
    assert_eq!((&given["near_cells"], &given["size"]["one_way"]), (&json!([]), &json!(1)));
    assert_eq!(given["cells"][1]["xy"], json!([0.7, 0.0]));
}

#[test]
fn maps_scenarios_edge_lists_and_puzzles_are_inspected() {
    let cases = [
        ("warehouse.map", "", "map", 171),
        ("warehouse.scen --agents 2", "", "puzzle", 171),
        ("depot.toml", "", "puzzle", 22),
        ("- --one-way", "source,target,length\na,b,2\n", "edge_list", 2),
    ];
    for (words, input, source, cells) in cases {
        let found = run(&format!("inspect {words} --json"), input).json();
        assert_eq!((&found["source"], &found["size"]["cells"]), (&json!(source), &json!(cells)), "{words}");
    }
}

#[test]
fn what_cannot_be_inspected_or_shown_says_why() {
    let cases = [
        ("inspect -", layout(), "`vehicle`"),
        ("inspect - --vehicle barge", layout(), "`barge`"),
        ("inspect depot.toml --clearance -1", String::new(), "expected a length from 0"),
        ("inspect warehouse.map --clearance 1", String::new(), "warehouse.map: `clearance` needs a graph"),
        ("inspect warehouse.map --agents 2", String::new(), "scenarios only"),
        ("inspect depot.toml --lift 3", String::new(), "a puzzle has it in its `board`"),
        ("inspect nowhere.geojson", String::new(), "nowhere.geojson: cannot be read"),
        ("inspect -", "{\"features\": [".to_owned(), "<stdin>:1:15: the input ends early"),
        ("show depot.toml", String::new(), "needs --output"),
        ("show warehouse.map answer.json", String::new(), "has no answer"),
    ];
    for (line, input, cause) in cases {
        let done = run(line, &input);
        assert!(done.exit == 2 && done.out.is_empty() && done.err.contains(cause), "{line}: {done:?}");
    }
    assert_eq!(run("inspect - --json", &layout()).json()["status"], "error");
}

#[test]
fn a_limit_ends_an_inspection_with_exit_3() {
    let map = format!("type octile\nheight 400\nwidth 400\nmap\n{}", format!("{}\n", ".".repeat(400)).repeat(400));
    for limit in ["--memory-limit 1", "--time-limit 0"] {
        let done = run(&format!("inspect - {limit}"), &map);
        assert!(done.exit == 3 && done.out.is_empty(), "{limit}: {done:?}");
    }
}

#[test]
fn a_bare_board_is_shown_as_text_and_in_both_formats() {
    let text = run("show fleet/depot.geojson", "");
    assert!(text.exit == 0 && text.out.contains("▲ Dead end") && text.out.contains("22"), "{text:?}");
    let folder = tempfile::tempdir().unwrap();
    for name in ["site.svg", "site.html"] {
        let path = folder.path().join(name);
        let done = fewest(&["show", "fleet/depot.geojson", "--clearance", "3.5", "-o", path.to_str().unwrap()], "");
        assert_eq!((done.exit, done.out.lines().next()), (0, text.out.lines().next()));
        let picture = fs::read_to_string(&path).unwrap();
        assert!(["Dead end", "Too near a node or a lane", "3.5 m between"].iter().all(|part| picture.contains(part)));
        let refused = fewest(&["show", "depot.toml", "--clearance", "3.5", "-o", path.to_str().unwrap()], "");
        assert!(refused.exit == 2 && refused.err.contains("the key `clearance`"), "{refused:?}");
    }
}
