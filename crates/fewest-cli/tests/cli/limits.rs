//! Runs that are cut short still end well. How closely limits are kept is measured in `bench/limits.py`.

use std::io::{Read, Write};

use crate::{Run, command, fewest};

/// No method settles this, and its search goes on until a limit comes.
pub const FIVE_CHECKERS: &str = "board = 'line'\nmoves = 'mirror'\nstart = { o = [0, 1, 2, 3, 4] }\ngoal = { o = [1000001, 2000002, 5000003, 9000004, 70000000] }";

fn assert_stopped(run: &Run, stop: &str) {
    let answer = run.json();
    assert_eq!((run.exit, &answer["status"], &answer["stopped"]), (3, &"unknown".into(), &stop.into()), "{run:?}");
}

#[test]
fn a_limit_gives_a_bound_and_says_which_limit_it_was() {
    assert_stopped(&fewest(&["solve", "-", "--json", "--time-limit", "0.2"], FIVE_CHECKERS), "time");
    let limits = ["--memory-limit", "20", "--time-limit", "100"];
    assert_stopped(&fewest(&[&["solve", "-", "--json"][..], &limits].concat(), FIVE_CHECKERS), "memory");
}

#[test]
fn input_that_never_ends_is_given_up_at_the_time_limit() {
    let mut child = command(&["solve", "-", "--json", "--time-limit", "0.1"]).spawn().unwrap();
    let _still_open = child.stdin.take();
    assert_stopped(&Run::of(child), "time");
}

#[cfg(unix)]
#[test]
fn ctrl_c_acts_as_a_limit() {
    let mut child = command(&["solve", "pocket.toml", "-", "--json", "--time-limit", "100"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(FIVE_CHECKERS.as_bytes()).unwrap();
    // Once the first answer is out, the program is listening for the signal.
    let mut bytes = child.stdout.as_mut().unwrap();
    let mut byte = [0];
    while byte != *b"\n" {
        Read::read_exact(&mut bytes, &mut byte).unwrap();
    }
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_stopped(&Run::of(child), "interrupt");
}

#[test]
fn a_closed_pipe_keeps_the_exit_of_the_result() {
    let mut child = command(&["solve", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"start = 'A#.'\ngoal = '.#A'").unwrap();
    let run = Run::of(child);
    assert_eq!((run.exit, run.err.as_str()), (1, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_no_panic() {
    for arguments in [&["solve", "pocket.toml"][..], &["explore", "pocket.toml", "--json"]] {
        let run = Run::of(command(arguments).stdout(std::fs::File::create("/dev/full").unwrap()).spawn().unwrap());
        assert!(run.exit == 2 && run.err.starts_with("error: the result cannot be written"), "{run:?}");
    }
}
