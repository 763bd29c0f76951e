//! Results and exit codes.

use std::fs;

use serde_json::{Value, json};

use crate::{fewest, root};

#[test]
fn every_example_has_its_known_figure_and_a_legal_plan() {
    let table = fs::read_to_string(root().join("examples/expected.tsv")).unwrap();
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    for &(file, figure) in &rows {
        let run = fewest(&["solve", file, "--json", "--time-limit", "100"], "");
        let answer = run.json();
        let cost = answer["cost"].to_string();
        let (found, claim) = match answer["status"].as_str().unwrap() {
            "optimal" => ((cost.trim_matches('"'), 0), "plan"),
            status => ((status, 1), "impossible"),
        };
        assert_eq!(found, (figure, run.exit), "{file}");
        let report = fewest(&["check", file, "-", "--json", "--memory-limit", "40"], &run.out).json();
        assert!(report[claim] == "verified" && report["bound"] != "false", "{file}: {report}");
    }
    let files = fs::read_dir(root().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(rows.len(), files.filter(|path| path.extension().is_some_and(|ending| ending == "toml")).count());
}

#[test]
fn the_example_fleet_is_proved_and_the_proof_confirmed() {
    for flags in [&[][..], &["--agents", "20"], &["--interchangeable"]] {
        let run = fewest(&[&["solve", "warehouse.scen", "--json", "--time-limit", "100"], flags].concat(), "");
        assert_eq!(run.json()["status"], "optimal");
        let checked = fewest(&[&["check", "warehouse.scen", "-", "--time-limit", "100"], flags].concat(), &run.out);
        assert_eq!(checked.exit, 0, "{checked:?}");
    }
}

#[test]
fn an_answer_has_every_key_of_its_format() {
    let run = fewest(&["solve", "-", "--json"], "board='line'\nmoves='mirror'\nstart={o=[1,2,3]}\ngoal={o=[0,3,5]}");
    let mut answer = run.json();
    assert!(answer["reason"]["text"].take().is_string());
    let plan = json!([{"piece": "o", "from": 2, "to": 0}, {"piece": "o", "from": 1, "to": 5}]);
    let expected = json!({
        "format": 1, "file": "-", "status": "optimal", "count": "moves", "cost": 2, "lower_bound": 2, "stopped": null,
        "method": "mirror", "plan": plan, "reason": {"kind": "tree-path", "text": null},
    });
    assert_eq!(answer, expected);
    assert_eq!(fewest(&["solve", "guarini.toml", "--json", "--no-plan"], "").json()["plan"], Value::Null);
}

#[test]
fn every_puzzle_is_tried_and_the_worst_exit_wins() {
    let statuses = |files: &[&str], input: &str| {
        let run = fewest(&[&["solve", "--json", "--memory-limit", "20"], files].concat(), input);
        let statuses: Vec<_> = run.lines().iter().map(|line| line["status"].as_str().unwrap().to_owned()).collect();
        (statuses.join(" "), run.exit)
    };
    assert_eq!(statuses(&["pocket.toml", "guarini.toml"], ""), ("optimal optimal".into(), 0));
    assert_eq!(statuses(&["loyd.toml", "pocket.toml"], ""), ("impossible optimal".into(), 1));
    assert_eq!(statuses(&["-", "loyd.toml"], crate::limits::FIVE_CHECKERS), ("unknown impossible".into(), 3));
    assert_eq!(statuses(&["missing.toml", "-"], crate::limits::FIVE_CHECKERS), ("error unknown".into(), 2));
    let lines = "{\"start\": \"A.\", \"goal\": \".A\"}\n{\"start\": 1}\n{\"start\": \"A#.\", \"goal\": \".#A\"}";
    assert_eq!(statuses(&["-"], lines), ("optimal error impossible".into(), 2));
}

#[test]
fn bad_input_is_shown_on_standard_error_with_its_place() {
    let run = fewest(&["solve", "-"], "start = 'A.'\ngoal = '.A'\nmoves = 'knigt'");
    assert_eq!((run.exit, run.out.as_str()), (2, ""));
    assert!(run.err.starts_with("error: <stdin>:3:9: ") && run.err.contains("`knight`"), "{}", run.err);
    let refused = [
        &["solve"][..],
        &["solve", "pocket.toml", "--time-limit", "soon"],
        &["solve", "pocket.toml", "--threads", "0"],
        &["solve", "pocket.toml", "--agents", "1"],
        &["solve", "warehouse.scen", "--agents", "1000"],
        &["solve", "guarini.toml", "--format", "tracker"],
        &["solve", "."],
        &["check", "-", "-"],
        &["check", "pocket.toml", "missing.json"],
        &["explore", "missing.toml"],
        &["judge", "swap"],
    ];
    for arguments in refused {
        let run = fewest(arguments, "");
        assert!(run.exit == 2 && run.out.is_empty() && run.err.starts_with("error: "), "{arguments:?}: {run:?}");
    }
}

#[test]
fn check_reads_what_solve_prints_and_what_people_type() {
    let exit = |file: &str, answer: &str| fewest(&["check", file, "-"], answer).exit;
    for file in ["guarini.toml", "guarini-crossed.toml", "far-checkers.toml", "guarini-runs.toml"] {
        assert_eq!(exit(file, &fewest(&["solve", file], "").out), 0, "{file}");
    }
    assert_eq!(exit("guarini.toml", "a1-b3 c1-a2"), 1);
    assert_eq!(exit("guarini.toml", "Impossible: I tried"), 1);
    assert_eq!(exit("guarini.toml", "something else"), 2);
    let unproved = fewest(&["check", "knights-5x5.toml", "-", "--memory-limit", "10"], "Impossible: I tried");
    assert_eq!(unproved.exit, 3, "{unproved:?}");
}

#[test]
fn the_judges_exit_with_0_whatever_they_answer() {
    for (problem, input, output) in [
        ("swap", "4 5 2 2 2 4\n#####\n#...#\n##.##\n#####\n", "6\n"),
        ("swap", "4 4 2 2 2 3\n####\n#..#\n####\n####\n", "-1\n"),
        ("checkers", "1 2 3\n0 2 4\n", "NO\n"),
        ("bishop", "3\n1 1 1 1\n1 1 1 2\n1 1 1 3\n", "0\n-1\n2\n"),
    ] {
        let run = fewest(&["judge", problem], input);
        assert_eq!((run.exit, run.out.as_str()), (0, output));
    }
}

#[test]
fn bad_input_is_json_too_when_json_was_asked_for() {
    for command in [&["solve", "-"][..], &["explore", "-"], &["check", "-", "pocket.toml"]] {
        let run = fewest(&[command, &["--json"]].concat(), "start = 'A./.'");
        assert_eq!((run.exit, &run.json()["status"]), (2, &"error".into()), "{run:?}");
    }
}

#[test]
fn the_flags_of_a_schedule_reach_the_answer() {
    let train = r#"{"start": "AB.", "goal": ".AB"}"#;
    let makespan = |flags: &[&str]| {
        fewest(&[&["solve", "-", "--json"], flags].concat(), train).json()["schedule"]["makespan"].clone()
    };
    assert_eq!(makespan(&[]), Value::Null);
    assert_eq!(makespan(&["--schedule"]), 1);
    assert_eq!(makespan(&["--schedule", "--no-follow"]), 2);
    let table = fewest(&["solve", "-", "--format", "csv"], train).out;
    let rows = ["move,piece,from_x,from_y,to_x,to_y,start,end,after", "0,B,1,0,2,0,0,1,", "1,A,0,0,1,0,0,1,0"];
    assert_eq!(table.lines().collect::<Vec<_>>(), rows);
    assert_eq!(fewest(&["solve", "-", "--gap", "-1"], train).exit, 2);
}
