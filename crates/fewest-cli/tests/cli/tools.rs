//! The commands for designers and setters.

use std::fs;

use serde_json::json;

use crate::fewest;

const SIX: &str = r#"{"start": "123/45.", "goal": "123/45."}"#;
const STEP: &str = r#"{"start": "A..", "goal": ".A."}"#;

#[test]
fn generated_puzzles_are_solved_in_the_moves_that_were_asked_for() {
    let made = fewest(&["generate", "-", "--moves", "14", "--count", "500"], SIX);
    let map = fewest(&["explore", "-", "--from-goal", "--json"], SIX).json();
    assert_eq!((made.exit, json!(made.lines().len()), &map["reachable"]), (0, map["layers"][14].clone(), &json!(360)));
    let answers = fewest(&["solve", "-", "--json"], &made.out).lines();
    assert!(answers.len() > 20 && answers.iter().all(|answer| answer["cost"] == 14));
    assert_eq!(answers[answers.len() - 1]["method"], "table");
}

#[test]
fn generate_has_an_exit_for_none_for_bad_input_and_for_a_limit() {
    let exit = |flags: &[&str], input| {
        let run = fewest(&[&["generate", "-"], flags].concat(), input);
        assert!(run.out.is_empty() && !run.err.is_empty(), "{run:?}");
        run.exit
    };
    assert_eq!(exit(&["--moves", "22"], SIX), 1);
    assert_eq!(exit(&["--moves", "2.5"], SIX), 2);
    assert_eq!(exit(&["--moves", "2", "--hardest"], SIX), 2);
    assert_eq!(exit(&[], r#"{"start": "A."}"#), 2);
    assert_eq!(
        exit(&["--memory-limit", "32"], r#"{"start": ".abc/defg/hijk/lmno", "goal": ".abc/defg/hijk/lmno"}"#),
        3
    );
    let lanes = "board.arcs = [['a', 'b', 0.25], ['b', 'c', 1.5]]\nstart.x = 'a'\ngoal.x = 'c'";
    assert_eq!(fewest(&["generate", "-", "--moves", "1.75"], lanes).json()["start"], json!({"x": ["a"]}));
}

#[test]
fn each_listed_solution_is_an_optimal_answer() {
    let solutions = fewest(&["explore", "guarini.toml", "--solutions", "3", "--json"], "").json()["solutions"].clone();
    assert_eq!(solutions.as_array().unwrap().len(), 3);
    for plan in solutions.as_array().unwrap() {
        assert_eq!(fewest(&["check", "guarini.toml", "-", "--optimal"], &json!({ "plan": plan }).to_string()).exit, 0);
    }
}

#[test]
fn a_judge_wants_the_moves_unless_it_is_told_otherwise() {
    let exits = |answer: &str| {
        let flags: [&[&str]; 3] = [&["--optimal"], &["--optimal", "--no-plan"], &[]];
        flags.map(|flags| fewest(&[&["check", "pocket.toml", "-"], flags].concat(), answer).exit)
    };
    let proved = fewest(&["solve", "pocket.toml", "--json", "--no-plan"], "").out;
    for bare in [
        r#"{"status": "optimal", "cost": 6}"#,
        r#"{"status": "feasible", "cost": 6, "plan": null}"#,
        "Optimal: 6 moves",
        &proved,
    ] {
        assert_eq!(exits(bare), [1, 0, 0], "{bare}");
    }
    assert_eq!(exits(r#"{"status": "feasible", "cost": 8}"#), [1, 1, 0]);
    assert_eq!(exits(r#"{"status": "optimal", "cost": 6, "plan": []}"#), [1, 1, 1]);
    assert_eq!(exits(r#"{"status": "optimal", "cost": 0}"#), [1, 1, 1]);
    assert_eq!(exits(&fewest(&["solve", "pocket.toml"], "").out), [0, 0, 0]);
    assert_eq!(fewest(&["check", "loyd.toml", "-", "--optimal"], r#"{"status": "impossible"}"#).exit, 0);
}

#[test]
fn lines_are_checked_in_pairs() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["puzzles.jsonl", "answers.jsonl"].map(|name| folder.path().join(name));
    let check = |puzzles: &[&str], answers: &[&str], flags: &[&str]| {
        paths.iter().zip([puzzles, answers]).for_each(|(path, lines)| fs::write(path, lines.join("\r\n")).unwrap());
        let run =
            fewest(&[&["check", paths[0].to_str().unwrap(), paths[1].to_str().unwrap(), "--json"], flags].concat(), "");
        let word = |line: &serde_json::Value| {
            [&line["status"], &line["bound"], &line["plan"]]
                .into_iter()
                .find_map(|value| value.as_str())
                .unwrap()
                .to_owned()
        };
        (run.exit, run.lines().iter().map(word).collect::<Vec<_>>().join(" "), run.err)
    };
    let best = r#"{"plan": [{"from": "a1", "to": "b1"}]}"#;
    let detour = "a1-b1 b1-c1 c1-b1";
    assert_eq!(check(&[STEP; 2], &[best, detour], &[]), (0, "verified verified".into(), String::new()));
    assert_eq!(
        check(&[STEP; 3], &[detour, "{", best], &["--optimal"]),
        (1, "false false verified".into(), String::new())
    );
    let cases: [(&[&str], &[&str], &str, &str); 4] = [
        (&[STEP; 3], &[detour, "{", best], "verified error verified", "answers.jsonl:2:"),
        (&[STEP, "{", STEP], &[best; 3], "verified error verified", "puzzles.jsonl:2:"),
        (&[STEP; 2], &[best], "verified error", "puzzle 2 has no partner"),
        (&[STEP], &[best; 2], "verified error", "answer 2 has no partner"),
    ];
    for (puzzles, answers, words, message) in cases {
        let (exit, found, err) = check(puzzles, answers, &[]);
        assert!(exit == 2 && found == words && err.contains(message), "{found} {err}");
    }
    assert_eq!(fewest(&["check", "pocket.toml", "-", "--optimal"], "{").exit, 1);
    assert_eq!(fewest(&["check", "-", "pocket.toml", "--optimal"], "{").exit, 2);
}

#[test]
fn one_bad_rush_hour_line_loses_no_other() {
    let good = "ooooooooooooAAoooooooooooooooooooooo";
    let run = fewest(
        &["solve", "-", "--json"],
        &format!("AAoo\n{good}\n{}\n1 {good} 5\n# note\n#N/A,{good}", good.replace("AAo", "AAB")),
    );
    let statuses: Vec<_> = run.lines().iter().map(|line| line["status"].clone()).collect();
    assert_eq!((run.exit, json!(statuses)), (2, json!(["error", "optimal", "error", "optimal", "error"])));
    assert!(run.err.contains("<stdin>:3:15: `B` cannot be a car"), "{run:?}");
}

#[test]
fn rows_that_name_two_maps_each_get_their_own() {
    let folder = tempfile::tempdir().unwrap();
    for (name, middle) in [("a.map", "..."), ("b.map", ".@.")] {
        fs::write(folder.path().join(name), format!("type octile\nheight 2\nwidth 3\nmap\n{middle}\n...\n")).unwrap();
    }
    let row =
        |map: &str| json!({"board": {"map": map}, "start": {"x": [0, 0]}, "goal": {"x": [2, 0]}}).to_string() + "\n";
    let path = folder.path().join("rows.jsonl");
    fs::write(&path, (row("a.map") + &row("b.map")).repeat(40)).unwrap();
    let costs: Vec<_> = fewest(&["solve", path.to_str().unwrap(), "--json"], "")
        .lines()
        .iter()
        .map(|line| line["cost"].as_u64())
        .collect();
    assert_eq!(costs, [Some(2), Some(4)].repeat(40));
}

#[test]
fn more_solutions_or_puzzles_than_fit_are_refused_with_the_number_that_do() {
    let far = r#"{"board": "3x5000", "start": {"A": [0, 0]}, "goal": {"A": [2, 4999]}}"#;
    let run = fewest(&["explore", "-", "--solutions", "1000000000", "--time-limit", "1000"], far);
    assert!(run.exit == 2 && run.err.contains("2097152 moves together, so ask for at most 419"), "{run:?}");
    let loose = r#"{"start": "ooo../o..../...../...../.....", "goal": {"o": "?"}}"#;
    let run = fewest(&["generate", "-", "--count", "1000000000", "--memory-limit", "14"], loose);
    assert!(run.exit == 3 && run.err.contains("no room for 12650 puzzles, but for "), "{run:?}");
}

#[test]
fn a_distance_is_a_decimal_only_where_lengths_are_counted() {
    let lanes = "board.arcs = [['a', 'b', 0.25], ['b', 'c', 1.5]]\nstart.x = 'a'";
    assert_eq!(fewest(&["explore", "-", "--distance", "0.5", "--json"], lanes).json()["distances"], json!([0, 0.25]));
    assert_eq!(fewest(&["explore", "-", "--distance", "0.5"], STEP).exit, 2);
}

#[test]
fn a_timed_format_names_cells_as_the_text_does_and_is_not_read_back() {
    let corridor = r#"{"start": "A.B.C", "goal": "A.C.B"}"#;
    let timed = fewest(&["solve", "-", "--format", "csv"], corridor);
    let text = fewest(&["solve", "-"], corridor);
    assert!(timed.exit == 1 && timed.err == text.out && timed.err.contains("on e1"), "{timed:?}");
    let run = fewest(&["check", "pocket.toml", "-"], &fewest(&["solve", "pocket.toml", "--format", "csv"], "").out);
    assert!(run.exit == 2 && run.err.contains("a schedule in CSV"), "{run:?}");
}

#[test]
fn a_timed_format_refuses_a_block_that_it_would_show_as_one_cell() {
    let run = fewest(&["solve", "-", "--format", "visualizer"], r#"{"start": "aa.", "goal": ".aa", "blocks": true}"#);
    assert!(run.exit == 2 && run.err.starts_with("error: <stdin>: the timed formats have no place"), "{run:?}");
}
