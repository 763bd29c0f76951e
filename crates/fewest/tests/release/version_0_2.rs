//! Each row of `stored/0.2.0.jsonl` has a puzzle's file, and what 0.2.0 made of it: its bytes, its text and its answer.

use std::collections::BTreeSet;

use fewest::{Answer, Budget, Puzzle, Ruling, Solver, check};
use fewest_testing::{Survey, json_of};
use serde::Deserialize;
use serde_json::Value;

use crate::version_0_1::substance;

#[derive(Deserialize)]
struct Row {
    name: String,
    puzzle: String,
    bytes: String,
    /// What `to_json` gave, unless it failed.
    written: Option<String>,
    json: String,
    text: String,
}

fn rows() -> Vec<Row> {
    let rows: Vec<Row> =
        include_str!("stored/0.2.0.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), 28);
    rows
}

#[test]
fn bytes_and_texts_open_as_the_puzzles_that_they_were() {
    let mut keys = BTreeSet::new();
    for row in rows() {
        let puzzle: Puzzle = row.puzzle.parse().unwrap();
        let from_bytes = Puzzle::from_bytes(row.bytes.as_bytes()).unwrap();
        assert_eq!(from_bytes.to_json().ok(), puzzle.to_json().ok(), "{}", row.name);
        let stored = Answer::read(row.json.as_bytes(), &puzzle, &Budget::unlimited()).unwrap();
        for opened in row.written.iter().map(|text| text.parse().unwrap()).chain([from_bytes]) {
            assert_eq!(Survey::of(&opened, 200), Survey::of(&puzzle, 200), "{}", row.name);
            let fresh = Solver::default().solve(&opened, &Budget::unlimited());
            assert_eq!((fresh.status, &fresh.cost), (stored.status, &stored.cost), "{}", row.name);
        }
        keys.extend(serde_json::from_str::<Value>(&row.puzzle).unwrap().as_object().unwrap().keys().cloned());
    }
    assert_eq!(keys.len(), 15, "0.2.0 had 15 keys: {keys:?}");
}

#[test]
fn answers_open_whole_and_verify() {
    let budget = Budget::unlimited();
    let mut kinds = BTreeSet::new();
    for row in rows() {
        let puzzle = Puzzle::from_bytes(row.bytes.as_bytes()).unwrap();
        let [json, text] =
            [&row.json, &row.text].map(|stored| Answer::read(stored.as_bytes(), &puzzle, &budget).unwrap());
        assert_eq!(substance(json_of(&json).as_bytes()), substance(row.json.as_bytes()), "{}", row.name);
        assert_eq!((text.status, &text.cost, &text.schedule), (json.status, &json.cost, &json.schedule));
        let report = check(&puzzle, &json, &budget);
        assert_eq!(report.ruling(), Ruling::Verified, "{}: {report}", row.name);
        kinds.insert(json.reason.kind());
    }
    let new_kinds =
        "cycles drift each-goal frozen near-holes passes several-loads stride tree-crossings turns unreachable";
    for new in new_kinds.split(' ') {
        assert!(kinds.iter().any(|kind| kind == new), "{new} is not among {kinds:?}");
    }
}
