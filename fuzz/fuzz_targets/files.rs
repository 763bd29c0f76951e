//! MovingAI maps and scenarios, edge lists, and sites, in any encoding. Each input is read as each of them.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use fewest::Reader;
use fewest_fuzz::{budget, examine};
use tempfile::TempDir;

const PUZZLES: [&str; 5] = [
    "board.map = 'input'\nstart.a = [0, 0]\ngoal.a = [1, 0]",
    "board.arcs = 'input'\nstart.a = 1\ngoal.a = 2",
    "board.site = 'input'\nstart.a = 1\ngoal.a = 2",
    "board = { site = 'input', lift = 5 }\nstart.a = 1\ngoal.a = 2",
    "board = { site = 'input', lift = 5, vehicle = { a = 0, b = 1 } }\nstart = { a = 1, b = 2 }\ngoal = { a = 2, b = 1 }",
];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m.map"), "type octile\nheight 2\nwidth 3\nmap\n...\n@.@\n").unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let read = |reader: &Reader, bytes: &[u8], name: &str| {
        reader.read(bytes, FOLDER.path().join(name).to_str().unwrap(), &budget())?.only_puzzle(&budget())
    };
    let mut reader = Reader::default();
    fs::write(FOLDER.path().join("input"), input).unwrap();
    PUZZLES.iter().for_each(|text| examine(read(&reader, text.as_bytes(), "p.toml")));
    reader.map = Some(FOLDER.path().join("m.map"));
    examine(read(&reader, input, "s.scen"));
});
