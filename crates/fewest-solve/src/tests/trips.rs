//! Schedules with stops, waits, `ready` times and speeds.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::{Answer, Entry, Schedule, Status};
use fewest_model::puzzle::{Feature, Puzzle};
use fewest_portfolio::Options;
use fewest_testing::{brute_force, check_text, json_of, optimum, puzzle, random_trips};
use serde_json::{Value, json};

use super::simulator::Simulator;
use crate::Solver;

fn scheduled(puzzle: &Puzzle) -> Answer {
    Solver::new(Options { schedule: true, ..Options::default() }).solve(puzzle, &Budget::unlimited())
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The makespan, the arrivals and their bounds, and the decimals, of a schedule that `check` confirms.
fn figures(text: &str) -> ([String; 4], u32) {
    let puzzle = puzzle(text);
    let answer = scheduled(&puzzle);
    let report = check_text(&puzzle, &json_of(&answer));
    assert_eq!(report.ruling(), Ruling::Verified, "{report}\n{text}");
    let schedule = answer.schedule.unwrap();
    (schedule.figures(), schedule.decimals)
}

#[test]
fn a_piece_arrives_when_its_last_move_and_its_last_wait_are_over() {
    let there = "start = 'v..' \n goal = '..v' \n";
    let home = "start = 'v..' \n goal = 'v..' \n";
    let lane = "board.arcs = [{ from = 'a', to = 'b', length = 6, speed = 2 }] \n start.v = 'a' \n goal.v = 'b' \n";
    let cases = [
        (there, "ready.v = 3", "5", 0),
        (there, "ready.v = 0.5", "2.5", 3),
        (there, "speed = 0.25", "8", 0),
        (there, "speed = 3", "0.668", 3),
        (there, "stops.v = [{ at = 'b1', wait = 4 }, { at = 'c1', wait = 1 }, { at = 'c1', wait = 2 }]", "9", 0),
        (there, "ready.v = 3 \n stops.v = [{ at = 'a1', wait = 4 }]", "9", 0),
        (home, "ready.v = 3", "0", 0),
        (home, "ready.v = 3 \n stops.v = ['a1']", "0", 0),
        (home, "ready.v = 3 \n stops.v = [{ at = 'a1', wait = 4 }]", "7", 0),
        (lane, "speed = 1.5", "4", 3),
        (lane, "speed = 4", "3", 3),
    ];
    for (trip, keys, arrival, decimals) in cases {
        assert_eq!(figures(&format!("{trip}{keys}")), ([arrival; 4].map(String::from), decimals), "{keys}");
    }
}

#[test]
fn an_exit_is_freed_only_after_the_last_wait() {
    let leaving = "goal = { A = { exit = ['out'] }, B = 'out' } \n stops.A = [{ at = 'out', wait = 7 }]
        start = { A = 'p', B = 'q' } \n board.xy = { p = [0, 0], out = [1, 0], q = [2, 0] }
        board.edges = [['p', 'out', 1], ['q', 'out', 1]]";
    for text in [leaving.to_owned(), format!("clearance = 0.5 \n {leaving}")] {
        assert_eq!(figures(&text).0, ["9", "17", "8", "9"]);
        let early = json!({ "plan": [
            { "from": "p", "to": "out", "start": 0, "end": 1 },
            { "from": "q", "to": "out", "start": 7.999, "end": 8.999, "after": [0] },
        ]});
        let claim = check_text(&puzzle(&text), &early.to_string()).schedule.unwrap();
        assert!(claim.ruling == Ruling::False && claim.detail.contains("move 2 starts before 8"), "{claim:?}");
    }
}

#[test]
fn the_order_at_a_shared_stop_follows_the_times() {
    let crossing = "start = '#A#/B../#.#' \n goal = '#.#/..B/#A#' \n";
    for [slow, quick] in [["A", "B"], ["B", "A"]] {
        let cases = [
            (format!("stops = {{ {slow} = [{{ at = 'b2', wait = 20 }}], {quick} = ['b2'] }}"), "25"),
            (format!("ready.{slow} = 20"), "24"),
            (format!("speed.{slow} = 0.1"), "23"),
        ];
        for (keys, arrivals) in cases {
            assert_eq!(figures(&format!("{crossing}{keys}")).0[1], arrivals, "{keys}");
        }
    }
}

#[test]
fn schedules_with_stops_keep_the_optimum_and_a_forged_one_passes_only_if_it_can_be_driven() {
    let mut scheduled_cases = 0;
    let mut passed = 0;
    let mut caught = 0;
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = random_trips(rng);
        let options = Options { schedule: true, no_follow: rng.bool(), seed, ..Options::default() };
        let answer = Solver::new(options).solve(&puzzle, &Budget::unlimited());
        assert_eq!(optimum(&answer), brute_force(&*puzzle.finite().unwrap()), "seed {seed}");
        let json = json_of(&answer);
        for text in [json.clone(), written(|out| answer.write_text(&puzzle, None, out))] {
            let report = check_text(&puzzle, &text);
            assert_eq!(report.ruling(), Ruling::Verified, "seed {seed}: {report}\n{text}");
            assert_eq!(Answer::read(text.as_bytes(), &puzzle, &Budget::unlimited()).unwrap().schedule, answer.schedule);
        }
        let Some(schedule) = answer.schedule.as_ref().filter(|schedule| !schedule.times.is_empty()) else { continue };
        scheduled_cases += 1;
        let honest: Value = serde_json::from_str(&json).unwrap();
        let simulator = Simulator::new(&puzzle, &honest);
        assert_eq!(simulator.drive_on_time().and(simulator.drive_with_delays(rng)), Ok(()), "seed {seed}: {json}");

        for _ in 0..4 {
            let forged = with_one_move_shifted(&puzzle, &honest, rng.usize(..schedule.times.len()), rng);
            let is_verified = check_text(&puzzle, &forged.to_string()).ruling() == Ruling::Verified;
            if is_verified {
                assert_eq!(Simulator::new(&puzzle, &forged).drive_on_time(), Ok(()), "seed {seed}: {forged}");
            }
            passed += usize::from(is_verified);
            caught += usize::from(!is_verified);
        }
    }
    assert!(scheduled_cases > 100 && passed > 20 && caught > 100, "{scheduled_cases} {passed} {caught}");
}

/// The forger takes care that the figures agree, by having them read from the times.
fn with_one_move_shifted(puzzle: &Puzzle, honest: &Value, index: usize, rng: &mut Rng) -> Value {
    let mut forged = honest.clone();
    let shift = rng.choice([-2.0, -0.5, -0.001, 0.001, 0.5]).unwrap();
    for key in ["start", "end"] {
        let time = &mut forged["plan"][index][key];
        *time = json!(((time.as_f64().unwrap() + shift) * 1000.0).round() / 1000.0);
    }
    forged["schedule"] = json!({ "no_follow": honest["schedule"]["no_follow"] == true });
    let read = Answer::read(forged.to_string().as_bytes(), puzzle, &Budget::unlimited()).unwrap();
    serde_json::from_str(&json_of(&read)).unwrap()
}

#[test]
fn a_false_time_is_false() {
    let errand = puzzle(
        "start = 'v..' \n goal = '..v' \n ready = 1 \n speed = 0.5 \n stops.v = [{ at = 'b1', wait = 4 }, { at = 'c1', wait = 3 }]",
    );
    let honest: Value = serde_json::from_str(&json_of(&scheduled(&errand))).unwrap();
    assert_eq!(
        honest["schedule"],
        json!({ "makespan": 12, "arrivals": 12, "makespan_bound": 12, "arrivals_bound": 12 })
    );
    let changes = [
        ("/plan/0", json!({ "from": "a1", "to": "b1", "start": 0, "end": 2 }), "before 1, when its piece is ready"),
        ("/plan/0/end", json!(2), "does not last 2"),
        ("/plan/1", json!({ "from": "b1", "to": "c1", "start": 6, "end": 8 }), "before 7, when its piece has waited"),
        ("/schedule/makespan", json!(9), "its makespan is 12"),
        ("/schedule/arrivals_bound", json!(13), "below its bound"),
    ];
    for (path, value, said) in changes {
        let mut forged = honest.clone();
        *forged.pointer_mut(path).unwrap() = value;
        let claim = check_text(&errand, &forged.to_string()).schedule.unwrap();
        assert!(claim.ruling == Ruling::False && claim.detail.contains(said), "{path}: {claim:?}");
    }
}

#[test]
fn each_format_holds_the_times_or_names_what_it_cannot() {
    let trip = "start = 'v.' \n goal = '.v' \n";
    let waiting = puzzle(&format!("{trip} ready = 1 \n stops.v = [{{ at = 'b1', wait = 2 }}]"));
    let answer = scheduled(&waiting);
    let csv = written(|out| answer.write_csv(&waiting, out));
    assert_eq!(csv, "move,piece,from_x,from_y,to_x,to_y,start,end,after,stops\n0,v,0,0,1,0,1,2,,1\n");
    let steps = written(|out| answer.write_visualizer(&waiting, out));
    assert_eq!(steps, "0:(0,0),\n1:(0,0),\n2:(1,0),\n3:(1,0),\n4:(1,0),\n");
    assert!(written(|out| answer.write_tracker(&waiting, "", out)).contains(r#"["wrww"]"#));

    let refused = [
        ("speed = 2", "the `speed` of `v`"),
        ("ready = 0.5", "the `ready` time of `v`"),
        ("stops.v = [{ at = 'b1', wait = 1e8 }]", "a `wait` of `v`"),
    ];
    for (keys, said) in refused {
        let refusal = Schedule::has_time_steps(&puzzle(&format!("{trip}{keys}"))).unwrap_err();
        assert!(refusal.to_string().contains(said), "{refusal}");
    }
}

#[test]
fn the_longest_times_fit_and_longer_ones_are_refused() {
    let far = "board.edges = [['a', 'b', 1e9], ['b', 'c', 1e9], ['b', 'd', 1]] \n start = { v = 'a', w = 'c' }
        goal = { v = 'c', w = 'a' } \n stops.v = [{ at = 'd', wait = 1e9 }] \n ready.w = 1e9 \n";
    assert_eq!(figures(far).0[2], "3000000002");
    let refusal = format!("{far} speed.w = 0.5").parse::<Puzzle>().unwrap_err().to_string();
    assert!(refusal.contains("the `speed` of `w` is so low"), "{refusal}");
}

#[test]
fn a_plan_with_stops_is_played_move_by_move() {
    let mut left = puzzle("start = 'v..' \n goal = 'v..' \n stops.v = ['b1', 'c1']");
    for entry in scheduled(&left).plan.unwrap().entries() {
        let Entry::Move(one) = entry else { panic!("a grid has no repeats") };
        left = left.after(&one).unwrap();
    }
    assert!(left.is_solved());
}

#[test]
fn one_piece_with_stops_is_proved_by_its_distances_on_a_large_board() {
    let tour = puzzle(
        "board = '200x200' \n start.v = [[0, 0]] \n goal.v = [[0, 0]]
        stops.v = [[199, 0], { any_of = [[0, 199], [199, 199]] }, [100, 100]]",
    );
    assert!(tour.features().has(Feature::Stops));
    let answer = scheduled(&tour);
    assert_eq!((answer.status, optimum(&answer)), (Status::Optimal, Some(199 + 199 + 198 + 200)));
    assert!(json_of(&answer).contains(r#""kind":"distances""#));
    assert_eq!(check_text(&tour, &json_of(&answer)).ruling(), Ruling::Verified);
}
