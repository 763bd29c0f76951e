//! Which files a puzzle may name, and that none of them is overwritten.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Run, command};

fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut child = command(arguments).current_dir(folder).spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    Run::of(child)
}

fn trip(board: Value) -> String {
    json!({"board": board, "start": {"v": "a"}, "goal": {"v": "z"}}).to_string()
}

#[test]
fn every_command_bounds_a_puzzle_from_standard_input() {
    let root = tempfile::tempdir().unwrap();
    let work = root.path().join("work");
    fs::create_dir(&work).unwrap();
    fs::write(root.path().join("lanes"), "a SECRET\nSECRET z").unwrap();
    fs::write(work.join("moves"), "a-SECRET-z").unwrap();
    let text = trip(json!({"edges": "../lanes"}));
    for line in ["solve -", "check - moves", "explore -", "generate -", "inspect -", "show - -o p.svg"] {
        let arguments: Vec<&str> = line.split(' ').collect();
        let run = run_in(&work, &arguments, &text);
        assert!(run.exit == 2 && run.out.is_empty() && run.err.contains("--files"), "{run:?}");
        assert_eq!(run_in(&work, &[&arguments[..], &["--files", ".."]].concat(), &text).exit, 0, "{line}");
    }
    assert_eq!(run_in(&work, &["inspect", "-"], r#"{"board": {"edges": "../lanes"}}"#).exit, 2);
    assert_eq!(run_in(&work, &["solve", "-", "--files", ".."], &trip(json!({"edges": "lanes"}))).exit, 0);
    assert_eq!(run_in(&work, &["solve", "-", "--files", "none"], &text).exit, 2);
    #[cfg(unix)]
    assert_eq!(run_in(&work, &["solve", "/dev/stdin"], &trip(json!({"edges": root.path().join("lanes")}))).exit, 2);

    fs::write(work.join("p.json"), &text).unwrap();
    assert_eq!(run_in(&work, &["solve", "p.json"], "").exit, 0);
    assert_eq!(run_in(&work, &["solve", "p.json", "--files", "."], "").exit, 2);

    let run = run_in(&work, &["solve", "-", "--json"], &trip(json!({"map": "moves"})));
    assert!(run.out.contains("moves:1:1: this is no MovingAI map"), "{run:?}");
    assert!(!format!("{run:?}").contains("SECRET"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn a_named_pipe_or_device_is_refused_and_the_next_row_is_answered() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let named = [("map", "pipe"), ("edges", "pipe"), ("site", "pipe"), ("arcs", "/dev/null")];
    let rows =
        named.map(|(key, name)| trip(json!({key: name})) + "\n").concat() + &trip(json!({"edges": [["a", "z"]]}));
    fs::write(folder.path().join("rows.jsonl"), &rows).unwrap();
    for arguments in [&["solve", "rows.jsonl", "--json"][..], &["solve", "-", "--json", "--files", "/"]] {
        let answers = run_in(folder.path(), arguments, &rows).lines();
        let is_refused = |answer: &Value| answer["error"].as_str().unwrap().contains("is a pipe or a device");
        assert!(answers[..4].iter().all(is_refused) && answers[4]["cost"] == 1, "{answers:?}");
    }
    fs::write(folder.path().join("s.scen"), "version 1\n0 pipe 2 1 0 0 1 0 1\n").unwrap();
    assert!(run_in(folder.path(), &["solve", "s.scen"], "").err.contains("is a pipe or a device"));
    // A flag may name a pipe, and the time limit then holds.
    assert_eq!(run_in(folder.path(), &["solve", "s.scen", "--map", "pipe", "--time-limit", "0.05"], "").exit, 3);
}

#[cfg(unix)]
#[test]
fn show_overwrites_no_file_that_it_reads() {
    let map = "type octile\nheight 1\nwidth 2\nmap\n..\n";
    let site = r#"{"features": [{"geometry": {"type": "Point", "coordinates": [0, 0]}, "properties": {"id": "a"}}]}"#;
    for (content, puzzle) in [
        ("a z", trip(json!({"edges": "data.svg"}))),
        ("a z", trip(json!({"arcs": "link.svg"}))),
        (site, r#"{"board": {"site": "data.svg"}}"#.to_owned()),
        (map, "board.map = 'data.svg'\nstart.v = 'a1'\ngoal.v = 'b1'".to_owned()),
        (map, "version 1\n0 data.svg 2 1 0 0 1 0 1\n".to_owned()),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("data.svg"), content).unwrap();
        fs::write(path("p"), &puzzle).unwrap();
        std::os::unix::fs::symlink("data.svg", path("link.svg")).unwrap();
        fs::hard_link(path("data.svg"), path("twin.svg")).unwrap();
        for (input, output) in [("p", "data.svg"), ("-", "./data.svg"), ("p", "link.svg"), ("p", "twin.svg")] {
            let run = run_in(folder.path(), &["show", input, "-o", output], &puzzle);
            assert!(run.exit == 2 && run.err.contains("would be overwritten"), "{puzzle} {run:?}");
            assert_eq!(fs::read_to_string(path(output)).unwrap(), content);
        }
        fs::write(path("old.svg"), content).unwrap();
        assert_eq!(run_in(folder.path(), &["show", "p", "-o", "old.svg"], "").exit, 0);
    }
}
