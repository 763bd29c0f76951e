//! The commands, flags, exit codes and keys of version 0.1.0. Later releases add to this file, and change nothing in it.

use serde_json::{Value, json};

use crate::fewest;

const SHARED_FLAGS: &str = "--time-limit 100 --memory-limit 500 --threads 1";
const SCENARIO_FLAGS: &str = "warehouse.scen --agents 2 --map warehouse.map --interchangeable";

fn run(line: &str, input: &str) -> crate::Run {
    fewest(&line.split(' ').collect::<Vec<_>>(), input)
}

/// Whether `found` has all that `wanted` has.
fn includes(found: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(keys) => {
            keys.iter().all(|(key, wanted)| found.get(key).is_some_and(|value| includes(value, wanted)))
        }
        _ => found == wanted,
    }
}

#[test]
fn every_command_takes_its_flags() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("picture").display().to_string();
    let answer = run(&format!("solve {SCENARIO_FLAGS} --json"), "").out;
    let commands = [
        "solve {} --format text --steps --seed 1".to_owned(),
        "solve {} --format json --no-plan".to_owned(),
        "solve {} --format visualizer".to_owned(),
        "solve {} --format tracker".to_owned(),
        "check {} - --json".to_owned(),
        "explore {} --json --distance 1".to_owned(),
        format!("show {{}} -o {picture}.svg --seed 1"),
        format!("show {{}} - --output {picture}.html"),
    ];
    for command in &commands {
        let done = run(&format!("{} {SHARED_FLAGS}", command.replace("{}", SCENARIO_FLAGS)), &answer);
        assert!(done.exit == 0 && !done.out.is_empty(), "{command}: {done:?}");
    }
    for command in ["--version", "--help", "man", "completions bash", "completions zsh", "completions fish"] {
        assert!(run(command, "").out.contains("fewest"), "{command}");
    }
    let swap = "4 4 2 2 2 3\n####\n#..#\n#..#\n####\n";
    let judged = [("swap", swap, "4\n"), ("checkers", "1 2 3 0 3 5", "YES\n2\n"), ("bishop", "1 1 1 1 2", "-1\n")];
    for (problem, input, output) in judged {
        assert_eq!(run(&format!("judge {problem}"), input).out, output);
    }
}

#[test]
fn every_output_has_its_keys_and_its_exit() {
    let walk = r#"{"start": "A.", "goal": ".A"}"#;
    let cases = [
        (
            "solve - --json",
            walk,
            0,
            json!({"format": 1, "file": "-", "status": "optimal", "count": "moves", "cost": 1, "lower_bound": 1,
                "stopped": null, "plan": [{"piece": "A", "from": [0, 0], "to": [1, 0]}]}),
        ),
        (
            "solve loyd.toml --json",
            "",
            1,
            json!({"status": "impossible", "cost": null, "lower_bound": null, "plan": null}),
        ),
        ("solve - --json", "start = 1", 2, json!({"format": 1, "file": "-", "status": "error"})),
        ("solve knights-5x5.toml --json --time-limit 0", "", 3, json!({"status": "unknown", "stopped": "time"})),
        (
            "check pocket.toml - --json",
            "a1-b1",
            1,
            json!({"format": 1, "plan": "false", "bound": null, "impossible": null,
                "details": {"bound": null, "impossible": null}}),
        ),
        (
            "explore - --json",
            walk,
            0,
            json!({"format": 1, "file": "-", "count": "moves", "complete": true, "stopped": null, "reachable": 2,
                "layers": [1, 1], "farthest": 1, "farthest_positions": [{"A": [[1, 0]]}], "goal_distance": 1,
                "optimal_solutions": 1}),
        ),
        (
            "solve - --format tracker",
            walk,
            0,
            json!({"map_name": "-", "scen_type": "custom", "type_id": 1, "agents": 1, "solution_plan": ["r"]}),
        ),
    ];
    for (command, input, exit, wanted) in &cases {
        let done = run(command, input);
        assert!(done.exit == *exit && includes(&done.json(), wanted), "{command}: {done:?}");
    }
    let answer = run("solve - --json", walk).json();
    assert!(
        [&answer["method"], &answer["reason"]["kind"], &answer["reason"]["text"]].iter().all(|key| key.is_string())
    );
    assert!(run("solve - --json", "start = 1").json()["error"].is_string());
    assert!(run("solve - --format tracker", walk).json()["flip_up_down"].is_boolean());
    assert_eq!(run("solve - --format visualizer", walk).out, "0:(0,0),\n1:(1,0),\n");
}
