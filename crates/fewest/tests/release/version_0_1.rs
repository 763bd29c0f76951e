//! Stored format 1. Each row of `stored/answers.jsonl` has a puzzle, and its bytes and answers as 0.1.0 wrote them.

use std::collections::BTreeSet;
use std::path::Path;

use fewest::{Answer, Budget, Puzzle, Ruling, Solver, check};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Row {
    name: String,
    file: Option<String>,
    puzzle: Option<String>,
    bytes: String,
    json: String,
    text: String,
}

fn rows() -> Vec<(Row, Puzzle)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/stored");
    let with_puzzle = |line: &str| {
        let row: Row = serde_json::from_str(line).unwrap();
        let puzzle = match &row.file {
            Some(file) => Puzzle::load(folder.join(file)),
            None => row.puzzle.as_ref().unwrap().parse(),
        };
        (row, puzzle.unwrap())
    };
    let rows: Vec<_> =
        std::fs::read_to_string(folder.join("answers.jsonl")).unwrap().lines().map(with_puzzle).collect();
    assert_eq!(rows.len(), 43);
    rows
}

/// Without the parts that a release may word as it likes.
pub(crate) fn substance(json: &[u8]) -> Value {
    let mut answer: Value = serde_json::from_slice(json).unwrap();
    (answer["file"], answer["reason"]["text"]) = (Value::Null, Value::Null);
    answer
}

#[test]
fn files_and_bytes_open_as_the_puzzles_that_they_were() {
    for (row, puzzle) in rows() {
        let from_bytes = Puzzle::from_bytes(row.bytes.as_bytes()).unwrap();
        // Equal puzzles have equal bytes, and Python's `==` rests on that.
        assert_eq!(from_bytes.to_bytes(), puzzle.to_bytes(), "{}", row.name);
        let [then, now] =
            [row.bytes.as_bytes(), &puzzle.to_bytes()].map(|bytes| serde_json::from_slice::<Value>(bytes).unwrap());
        for (key, value) in then.as_object().unwrap().iter().filter(|(key, _)| *key != "version") {
            assert_eq!(&now[key], value, "{}: {key}", row.name);
        }
        for opened in [puzzle, from_bytes] {
            let stored = Answer::read(row.json.as_bytes(), &opened, &Budget::unlimited()).unwrap();
            if stored.stopped.is_none() {
                let fresh = Solver::default().solve(&opened, &Budget::unlimited());
                assert_eq!((fresh.status, fresh.cost), (stored.status, stored.cost), "{}", row.name);
            }
        }
    }
}

#[test]
fn answers_with_each_kind_of_evidence_open_whole_and_verify() {
    let budget = Budget::unlimited();
    let mut kinds = BTreeSet::new();
    for (row, puzzle) in rows() {
        let [json, text] =
            [&row.json, &row.text].map(|stored| Answer::read(stored.as_bytes(), &puzzle, &budget).unwrap());
        let mut written = Vec::new();
        json.write_json(None, &mut written).unwrap();
        assert_eq!(substance(&written), substance(row.json.as_bytes()), "{}", row.name);
        assert_eq!((text.status, &text.cost, &text.lower_bound), (json.status, &json.cost, &json.lower_bound));
        // Text has no evidence, and no search of the endless line can stand in for an invariant.
        let is_open = row.name == "invariant";
        assert!(is_open || check(&puzzle, &text, &budget).ruling() == Ruling::Verified, "{}", row.name);

        // The evidence must hold by itself: on puzzles this small, a search would hide that it no longer does.
        let report = check(&puzzle, &json, &budget);
        assert_eq!(report.ruling(), Ruling::Verified, "{}: {report}", row.name);
        let kind = json.reason.kind();
        let detail = report.bound.or(report.impossible).unwrap().detail;
        assert!(detail.ends_with("its evidence holds") || kind == "exhausted", "{}: {detail}", row.name);
        kinds.insert(kind);
    }
    assert_eq!(kinds.len(), 31, "{kinds:?}");
}
