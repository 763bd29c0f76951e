use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_check::Ruling;
use fewest_model::answer::{Answer, Schedule, Status, Timing};
use fewest_model::puzzle::{Feature, Finite, Puzzle, Step};
use fewest_portfolio::{Gap, Options};
use fewest_testing::{brute_force, check_text, json_of, puzzle, random_puzzle, random_site, random_toy};
use serde_json::{Value, json};

use super::simulator::Simulator;
use crate::Solver;

fn scheduled(puzzle: &Puzzle, options: Options) -> Answer {
    Solver::new(Options { schedule: true, ..options }).solve(puzzle, &Budget::unlimited())
}

fn warehouse() -> Puzzle {
    Puzzle::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/warehouse.scen")).unwrap()
}

fn simulator(puzzle: &Puzzle, answer: &Answer) -> Simulator {
    Simulator::new(puzzle, &serde_json::from_str(&json_of(answer)).unwrap())
}

fn drive(puzzle: &Puzzle, answer: &Answer, rng: &mut Rng) {
    let simulator = simulator(puzzle, answer);
    assert_eq!(simulator.drive_on_time().and(simulator.drive_with_delays(rng)), Ok(()), "{}", json_of(answer));
}

#[test]
fn a_piece_that_leaves_frees_its_exit_once_it_has_arrived() {
    let parked = "board.edges = [['p', 'out', 10], ['q', 'out', 1]]
        start = { A = 'p', B = 'q' }
        goal = { A = { exit = ['out'] }, B = 'out' }";
    let together = "start = 'A.B' \n goal = { A = { exit = ['b1'] }, B = { exit = ['b1'] } }";
    for (text, makespan) in [(parked, "11"), (together, "2")] {
        let puzzle = puzzle(text);
        let mut answer = scheduled(&puzzle, Options::default());
        assert_eq!(answer.schedule.as_ref().unwrap().figures()[0], makespan);
        drive(&puzzle, &answer, &mut Rng::with_seed(1));

        // Both set out at once.
        let schedule = answer.schedule.as_mut().unwrap();
        let [first, second] = &mut schedule.times[..] else { panic!("each piece makes one move") };
        second.end -= second.start;
        second.start = 0;
        schedule.makespan = first.end.max(second.end).into();
        schedule.arrivals = (first.end + second.end).into();
        assert!(simulator(&puzzle, &answer).drive_on_time().unwrap_err().contains("meets"));
        let claim = check_text(&puzzle, &json_of(&answer)).schedule.unwrap();
        assert!(claim.ruling == Ruling::False && claim.detail.contains("when its target is free"), "{claim:?}");
    }
}

#[test]
fn schedules_keep_the_optimum_are_verified_and_can_be_driven() {
    let mut cases = 0;
    let mut shortened = 0;
    let mut with_exits = 0;
    let mut with_walls = 0;
    for seed in 0..3500 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = match seed {
            1500.. => random_toy(rng),
            _ if rng.bool() => random_site(rng),
            _ => random_puzzle(rng),
        };
        if seed >= 1500 && Schedule::applies_to(&puzzle).is_err() {
            continue;
        }
        let options = Options { no_follow: rng.bool(), seed, ..Options::default() };
        let finite = puzzle.finite().unwrap();
        let answer = scheduled(&puzzle, options.clone());
        assert_eq!(answer.cost, brute_force(&*finite).map(Int::from), "{seed}");
        assert_eq!(answer.schedule.is_some(), answer.cost.is_some() && Schedule::applies_to(&puzzle).is_ok());
        assert_eq!(answer.schedule_error, Schedule::applies_to(&puzzle).err());
        let Some(schedule) = &answer.schedule else { continue };
        let mut text = Vec::new();
        answer.write_text(&puzzle, None, &mut text).unwrap();
        for written in [json_of(&answer), String::from_utf8(text).unwrap()] {
            let report = check_text(&puzzle, &written);
            assert!(report.ruling() == Ruling::Verified && report.schedule.is_some(), "{seed}: {report}\n{written}");
            let read = Answer::read(written.as_bytes(), &puzzle, &Budget::unlimited()).unwrap();
            assert_eq!(read.schedule, answer.schedule, "{seed}");
        }
        drive(&puzzle, &answer, rng);
        let plain = Solver::new(options.clone()).solve(&puzzle, &Budget::unlimited()).plan.unwrap();
        let steps = plain.steps_on(&finite).unwrap();
        let unshortened = Schedule::earliest(&finite, &steps, &[], options.no_follow).unwrap();
        cases += 1;
        shortened += usize::from(schedule.arrivals < unshortened.arrivals);
        with_exits += usize::from(puzzle.features().has(Feature::Exits));
        with_walls += usize::from(puzzle.features().has(Feature::Walls));
    }
    assert!(cases > 400 && shortened > 10, "{cases} {shortened}");
    assert!(with_exits > 30 && with_walls > 30, "{with_exits} {with_walls}");
}

/// Whether no piece makes two moves at once, and none sets out for a cell before the last one there has set out too.
fn keeps_the_rules(puzzle: &Finite, steps: &[Step], Schedule { times, no_follow, .. }: &Schedule) -> bool {
    let movers = fewest_model::schedule::movers(puzzle, steps).unwrap();
    let leaves = |number: usize| puzzle.label_of(movers[number] as usize).leaves_at(steps[number].to);
    (0..steps.len()).all(|number| {
        let Timing { start, end, ref after } = times[number];
        let frees = |&other: &usize| {
            steps[other].from == steps[number].to || (leaves(other) && steps[other].to == steps[number].to)
        };
        let is_free = |other: usize| {
            start
                >= if *no_follow || steps[other].to == steps[number].to { times[other].end } else { times[other].start }
        };
        start >= 0
            && i128::from(end - start) == puzzle.board.cost(steps[number].from, steps[number].to).into()
            && (0..number).all(|other| movers[other] != movers[number] || times[other].end <= start)
            && *after == Vec::from_iter((0..number).rfind(frees))
            && after.iter().copied().all(is_free)
    })
}

#[test]
fn a_forged_schedule_passes_only_if_it_keeps_the_rules() {
    let rng = &mut Rng::with_seed(1);
    let mut passed = 0;
    let mut caught = 0;
    while passed + caught < 2000 {
        let puzzle = if rng.bool() { random_site(rng) } else { random_toy(rng) };
        let honest = scheduled(&puzzle, Options { no_follow: rng.bool(), ..Options::default() });
        let Some(schedule) = honest.schedule.as_ref().filter(|schedule| schedule.times.len() > 2) else { continue };
        let finite = puzzle.finite().unwrap();
        let steps = honest.plan.as_ref().unwrap().steps_on(&finite).unwrap();
        let movers = fewest_model::schedule::movers(&finite, &steps).unwrap();
        for _ in 0..20 {
            let mut forged = schedule.clone();
            let number = rng.usize(..steps.len());
            let time = &mut forged.times[number];
            let shift = rng.i64(-2..=2);
            match rng.u8(..6) {
                0 => time.end += shift,
                1 => time.after = Vec::from_iter(rng.usize(..=number).checked_sub(2)),
                2 => forged.no_follow ^= true,
                _ => (time.start, time.end) = (time.start + shift, time.end + shift),
            }
            // The forger takes care that the totals agree.
            let last = |piece| Some(forged.times[movers.iter().rposition(|&mover| mover == piece)?].end);
            let ends: Vec<i64> = (0..finite.pieces.len() as u32).filter_map(last).collect();
            forged.makespan = (*ends.iter().max().unwrap()).into();
            forged.arrivals = ends.iter().sum::<i64>().into();
            let holds = keeps_the_rules(&finite, &steps, &forged);
            let report = fewest_check::check(
                &puzzle,
                &Answer { schedule: Some(forged), ..honest.clone() },
                &Budget::unlimited(),
            );
            assert_eq!(report.ruling(), if holds { Ruling::Verified } else { Ruling::False }, "{report}\n{puzzle:?}");
            passed += usize::from(holds);
            caught += usize::from(!holds);
        }
    }
    assert!(passed > 400 && caught > 400, "{passed} {caught}");
}

#[test]
fn a_fleet_is_prompt_at_no_cost_on_any_number_of_threads() {
    let puzzle = warehouse();
    for (threads, no_follow) in [(1, false), (3, false), (2, true)] {
        let answer = scheduled(&puzzle, Options { threads, no_follow, ..Options::default() });
        let schedule = answer.schedule.as_ref().unwrap();
        assert_eq!(
            (answer.status, check_text(&puzzle, &json_of(&answer)).ruling()),
            (Status::Optimal, Ruling::Verified)
        );
        assert!(&schedule.arrivals * 10 < &schedule.arrivals_bound * if no_follow { 19 } else { 15 }, "{schedule:?}");
        drive(&puzzle, &answer, &mut Rng::with_seed(1));
    }
}

#[test]
fn a_gap_is_spent_on_finishing_sooner() {
    // The second takes the long way round, rather than wait for the first to come through the aisle.
    let site = puzzle(
        "board.edges = [['a', 'm', 5], ['m', 'z', 5], ['b', 'm', 5], ['m', 'y', 5], ['b', 'y', 11]]
        start = { p = 'a', q = 'b' }\ngoal = { p = 'z', q = 'y' }",
    );
    let figures = |percent: f64| {
        let answer =
            scheduled(&site, Options { gap: Gap::percent(percent).unwrap(), no_follow: true, ..Options::default() });
        assert_eq!(check_text(&site, &json_of(&answer)).ruling(), Ruling::Verified);
        (answer.cost.unwrap(), answer.stopped, answer.schedule.unwrap().makespan)
    };
    assert_eq!(figures(4.9), (20_000.into(), None, 20_000.into()));
    assert_eq!(figures(5.0), (21_000.into(), Some(Stop::Gap), 11_000.into()));
}

#[test]
fn each_tampering_with_a_schedule_is_found() {
    let line = puzzle("start = 'ab..'\ngoal = '..ab'");
    let one = |from: u32, start: u32, after: Option<u32>| json!({"from": [from, 0], "to": [from + 1, 0], "start": start, "end": start + 1, "after": after});
    let honest: Value = json!({
    "plan": [one(1, 0, None), one(0, 0, Some(0)), one(2, 1, None), one(1, 1, Some(2))],
    "schedule": {"makespan": 2, "arrivals": 4, "makespan_bound": 2, "arrivals_bound": 4},
    });
    assert_eq!(check_text(&line, &honest.to_string()).ruling(), Ruling::Verified);
    let changes = [
        ("/schedule/makespan", json!(3), "its makespan is 2"),
        ("/schedule/arrivals", json!(4.5), "add up to 4"),
        ("/schedule/makespan_bound", json!(3), "below its bound"),
        ("/schedule/arrivals_bound", json!(5), "below its bound"),
        ("/plan/0/start", json!(-1), "does not last 1"),
        ("/plan/1/after", json!(null), "must be after move 1"),
        ("/plan/1/after", json!(-1), "must be after move 1"),
        ("/plan/0/after", json!(0), "is after no move"),
        ("/plan/3/end", json!("x"), "only some"),
        ("/schedule", json!({"makespan": 2, "no_follow": true}), "when its target is free"),
        ("/plan/0", json!({"from": [1, 0], "to": [2, 0], "start": 0.5, "end": 1.5}), "when its piece is there"),
        ("/plan/2", json!({"from": [2, 0], "to": [3, 0], "start": 1.5, "end": 2.5}), "when its target is free"),
        ("/plan/2", json!({"from": [2, 0], "to": [3, 0], "start": 0, "end": 1}), "when its piece is there"),
    ];
    for (path, value, said) in changes {
        let mut forged = honest.clone();
        *forged.pointer_mut(path).unwrap() = value;
        let claim = check_text(&line, &forged.to_string()).schedule.unwrap();
        assert!(claim.ruling == Ruling::False && claim.detail.contains(said), "{path}: {claim:?}");
    }
    let bare = scheduled(&line, Options { plan: false, ..Options::default() });
    assert_eq!(check_text(&line, &json_of(&bare)).schedule.unwrap().ruling, Ruling::NotChecked);
    let rooks = puzzle("start = 'ab..'\ngoal = '..ab'\nmoves = 'rook'");
    assert_eq!(check_text(&rooks, &honest.to_string()).schedule.unwrap().ruling, Ruling::False);
}

#[test]
fn labels_stay_text_in_a_spreadsheet() {
    let site = puzzle("board.arcs = [['@a', 'b, \"c\"', 2.5]]\nstart.'=1+1' = '@a'\ngoal.'=1+1' = 'b, \"c\"'");
    let mut table = Vec::new();
    scheduled(&site, Options::default()).write_csv(&site, &mut table).unwrap();
    assert_eq!(str::from_utf8(&table), Ok("move,piece,from,to,start,end,after\n0,'=1+1,'@a,\"b, \"\"c\"\"\",0,2.5,\n"));
}
