//! Maps and scenarios in, timed schedules out.

use std::collections::HashSet;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_model::answer::{Entry, Schedule, Status};
use fewest_model::format::Reader;
use fewest_model::puzzle::{Board, Puzzle, Setup};
use fewest_solve::Solver;
use fewest_testing::{optimum, puzzle, solve_checked};

use super::spellings::as_saved;

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n@.TW\n.GS.\n";

fn scenario(rows: &[[i32; 4]]) -> String {
    let row = |[a, b, c, d]: &[i32; 4]| format!("0\tmaps/my map.map\t4\t2\t{a}\t{b}\t{c}\t{d}\t1.41421356\n");
    format!("version 1\n{}", rows.iter().map(row).collect::<String>())
}

fn load(map: &[u8], scenario: &[u8], reader: &Reader) -> Result<Puzzle, Error> {
    let folder = tempfile::tempdir().unwrap();
    let budget = Budget::unlimited();
    std::fs::write(folder.path().join("my map.map"), map).unwrap();
    std::fs::write(folder.path().join("a.SCEN"), scenario).unwrap();
    reader.open(folder.path().join("a.SCEN"), &budget)?.only_puzzle(&budget)
}

#[test]
fn scenarios_are_read_however_they_were_saved() {
    let exchange = scenario(&[[0, 1, 2, 1], [2, 1, 0, 1], [3, 1, 3, 1]]);
    for (map, rows) in as_saved(MAP).into_iter().zip(as_saved(&exchange)) {
        assert_eq!(optimum(&solve_checked(&load(&map, &rows, &Reader::default()).unwrap())), Some(6));
    }
    let fewest = |reader: Reader| optimum(&solve_checked(&load(MAP.as_bytes(), exchange.as_bytes(), &reader).unwrap()));
    assert_eq!(fewest(Reader { agents: Some(1), ..Reader::default() }), Some(2));
    assert_eq!(fewest(Reader { interchangeable: true, ..Reader::default() }), Some(0));
}

#[test]
fn interchangeable_agents_keep_their_labels_in_the_plan() {
    let rows = scenario(&[[0, 1, 3, 1], [1, 1, 2, 1]]);
    let answer = solve_checked(
        &load(MAP.as_bytes(), rows.as_bytes(), &Reader { interchangeable: true, ..Reader::default() }).unwrap(),
    );
    let pieces: HashSet<_> = answer
        .plan
        .unwrap()
        .entries()
        .map(|entry| if let Entry::Move(one) = entry { one.piece } else { "".into() })
        .collect();
    assert_eq!((answer.cost, pieces), (Some(4.into()), HashSet::from(["0".into(), "1".into()])));
}

#[test]
fn bad_rows_are_refused_by_number() {
    let good = [0, 1, 2, 1];
    let one = scenario(&[good]);
    for (map, rows, agents, cause) in [
        (MAP, scenario(&[good, [0, 0, 3, 1]]), None, "a.SCEN:3:23: row 2 (agent 1): the start [0, 0] is on a wall"),
        (
            MAP,
            scenario(&[[1, 0, 1, 3]]),
            None,
            "the goal [1, 3] is off the map; exchanging x and y would mend every row",
        ),
        (
            MAP,
            scenario(&[good, [0, 1, 3, 1]]),
            None,
            "row 2 (agent 1): the start [0, 1] is repeated: it is also the start of row 1",
        ),
        (MAP, scenario(&[good, [1, 1, 2, 1]]), None, "the goal [2, 1] is repeated"),
        (MAP, one.clone(), Some(2), "2 agents were asked for, and the scenario has 1 row"),
        (MAP, one.replace("\t4\t", "\t5\t"), None, "row 1 (agent 0): its size 5x2 disagrees with the map"),
        (MAP, one.replace("my map", "other"), None, "row 1 (agent 0): the map `maps/other.map` is missing"),
        (MAP, one.replace("my map", "m").replace("\t1.41421356", ""), None, "row 1 (agent 0): expected 9 fields"),
        (MAP, one.replace("\t0\t", "\tx\t"), None, "the start x `x` is not an integer"),
        (&MAP.replace("height 2", "height 99999999999"), one.clone(), None, "my map.map:6:5: the input ends early"),
        (&MAP.replace("@.TW", "@.T"), one.clone(), None, "my map.map:5:1: row 1 has 3 cells"),
        (&MAP.replace('W', "x"), one.clone(), None, "my map.map:5:4: `x` is no terrain"),
    ] {
        let error =
            load(map.as_bytes(), rows.as_bytes(), &Reader { agents, ..Reader::default() }).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

type Frames = Vec<Vec<(i64, i64)>>;

fn read_visualizer(text: &str) -> Frames {
    let frame = |(line, time): (&str, usize)| {
        let cells = line.strip_prefix(&format!("{time}:")).unwrap().split_terminator("),");
        cells
            .map(|cell| cell.strip_prefix('(').unwrap().split_once(',').unwrap())
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            .collect()
    };
    text.lines().zip(0..).map(frame).collect()
}

/// The server exchanges `u` and `d` once for `flip_up_down` and once always, and then takes `d` for y + 1.
fn read_tracker(text: &str, starts: &[(i64, i64)]) -> Frames {
    let json: serde_json::Value = serde_json::from_str(text).unwrap();
    let head = [&json["map_name"], &json["scen_type"], &json["type_id"], &json["agents"], &json["flip_up_down"]];
    assert_eq!(serde_json::json!(head), serde_json::json!(["room-4", "even", 7, starts.len(), true]));
    let paths: Vec<&str> =
        json["solution_plan"].as_array().unwrap().iter().map(|path| path.as_str().unwrap()).collect();
    assert!(paths.iter().all(|path| !path.ends_with('w') && path.chars().all(|c| "udlrw".contains(c))));
    let after = |time: usize, path: &str, (x, y): (i64, i64)| {
        let count = |letter: char| path.chars().take(time).filter(|&c| c == letter).count() as i64;
        (x + count('r') - count('l'), y + count('d') - count('u'))
    };
    let last = paths.iter().map(|path| path.len()).max().unwrap();
    (0..=last).map(|time| paths.iter().zip(starts).map(|(path, &start)| after(time, path, start)).collect()).collect()
}

#[test]
fn timed_formats_hold_the_same_moves_without_a_collision() {
    let mut rng = Rng::with_seed(9);
    let mut cases = 0;
    let mut side_by_side = 0;
    while cases < 200 {
        let mut cells: Vec<(i64, i64)> = (0..12).map(|at| (at % 4, at / 4)).collect();
        let mut some = |len: usize| {
            rng.shuffle(&mut cells);
            cells[..len].to_vec()
        };
        let starts = some(1 + cases % 5);
        let goals = some(1 + cases % 5);
        let mut setup = Setup::new(Board::rectangle(4, 3).unwrap());
        starts
            .iter()
            .zip(&goals)
            .enumerate()
            .for_each(|(agent, (&start, &goal))| _ = setup.piece(&agent.to_string(), start, goal));
        let puzzle = setup.build().unwrap();
        let answer = Solver::default().solve(&puzzle, &Budget::unlimited());
        assert_eq!(answer.status, Status::Optimal);
        let [mut visualizer, mut tracker] = [Vec::new(), Vec::new()];
        answer.write_visualizer(&puzzle, &mut visualizer).unwrap();
        answer.write_tracker(&puzzle, "scens/room-4-even-7.scen", &mut tracker).unwrap();
        let frames = read_visualizer(str::from_utf8(&visualizer).unwrap());
        assert_eq!(frames, read_tracker(str::from_utf8(&tracker).unwrap(), &starts));
        assert_eq!((&frames[0], &frames[frames.len() - 1]), (&starts, &goals));
        let mut moves = 0;
        for pair in frames.windows(2) {
            assert_eq!(pair[1].iter().collect::<HashSet<_>>().len(), starts.len(), "two agents share a cell");
            let made: HashSet<_> = pair[0].iter().zip(&pair[1]).filter(|(from, to)| from != to).collect();
            assert!(
                made.iter().all(
                    |&(from, to)| (from.0 - to.0).abs() + (from.1 - to.1).abs() == 1 && !made.contains(&(to, from))
                )
            );
            moves += made.len() as u64;
            side_by_side += usize::from(made.len() > 1);
        }
        assert_eq!(Some(moves), optimum(&answer));
        cases += 1;
    }
    assert!(side_by_side > 200);
}

#[test]
fn a_train_moves_in_one_step_and_only_steppers_are_timed() {
    let train = puzzle("start = 'abc.'\ngoal = '.abc'");
    let mut text = Vec::new();
    solve_checked(&train).write_visualizer(&train, &mut text).unwrap();
    assert_eq!(text, b"0:(0,0),(1,0),(2,0),\n1:(1,0),(2,0),(3,0),\n");
    assert!(Schedule::has_time_steps(&puzzle("start = 'a.'\ngoal = '.a'\nmoves = 'rook'")).is_err());
}
