use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::plain::{Position, Replay, World, replay_entries};
use fewest_model::puzzle::{Board, Count, Goal, Layout, Open, OpenEntry, Point, Setup, Step};
use fewest_testing::{brute_force, puzzle, random_puzzle, random_rule};

fn fewest(text: &str) -> Option<u64> {
    brute_force(&*puzzle(text).finite().unwrap())
}

/// The cells to which `A` can move, in reading order.
fn moves_of(rule: &str, start: &str) -> String {
    let puzzle = fewest_model::format::Reader { goal_optional: true, ..Default::default() };
    let puzzle =
        puzzle.parse(&format!("moves = {rule}\nstart = '{start}'"), &Budget::unlimited()).unwrap().finite().unwrap();
    let piece = puzzle.setting.labels[puzzle.setting.find_label("A").unwrap() as usize].pieces.start;
    let mut cells = Vec::new();
    let mut note = |next: &Position<u32>, _: &u32, _: u64| {
        cells.push(puzzle.board.name(next.cells()[piece]).to_string().replace(", ", ""));
        Ok::<(), fewest_base::budget::Stop>(())
    };
    Position::start(&*puzzle).for_each_move(&*puzzle, piece, &Budget::unlimited(), &mut note).unwrap();
    cells.concat()
}

#[test]
fn each_gait_moves_as_documented() {
    for (rule, start, expected) in [
        ("{ leap = [0, 2] }", ".#Ab.", "[00][40]"),
        ("'rook'", ".#.A..b.", "[20][40][50]"),
        ("{ ride = [0, 2] }", "A#.b.#b..", "[20][40]"),
        ("'glide'", "..A..b.", "[00][40]"),
        ("'jump'", ".#Ab.", "[40]"),
        ("{ jump = [0, 1], over = 'other' }", ".AAb./#####", ""),
        ("{ jump = [0, 1], over = 'other' }", "Ab.", "[20]"),
        ("'mirror'", "..b.A.b#.", "[00]"),
        ("'mirror'", ".bb.A.b.b", ""),
        ("{ leap = [1, 1], toward = ['right', 'down'] }", ".../.A./...", "[22]"),
        ("{ leap = [1, 1], toward = ['right', 'up', 'down'] }", ".../.A./...", "[20][22]"),
        ("{ leap = [0, 1], toward = ['right', 'down'] }", ".../.A./...", "[21][12]"),
    ] {
        assert_eq!(moves_of(rule, start), expected, "{rule} on {start}");
    }
}

#[test]
fn conditions_hold_as_documented() {
    let two = "start = 'A../B..'\ngoal = '..A/B..'\n";
    assert_eq!(fewest(two), Some(2));
    assert_eq!(fewest(&format!("{two}count = 'runs'")), Some(1));
    // B may not pass, so it steps out and has to come back.
    assert_eq!(fewest(&format!("{two}alternate = ['A', 'B']")), Some(4));
    assert_eq!(fewest(&format!("{two}alternate = ['B', 'A']\ncount = 'runs'")), Some(2));
    // The start may be under attack; no later position may.
    assert_eq!(fewest("start = 'A..B'\ngoal = '..AB'\nno_attack = true"), None);
    assert_eq!(fewest("start = '..AB'\ngoal = 'A..B'\nno_attack = true"), Some(2));
    assert_eq!(fewest("start = 'A..B'\ngoal = '..AB'\nno_attack = true\nsides = { both = ['A', 'B'] }"), Some(2));
    // A glider attacks only where it would stop.
    assert_eq!(
        fewest(
            "start = 'A.../.B..'\ngoal = 'AB../....'\nno_attack = true\nmoves = { A = 'glide', B = { leap = [0, 1], toward = 'up' } }"
        ),
        Some(1)
    );
    // `.` must end empty, so the free piece has to leave it.
    assert_eq!(fewest("start = 'Ab../....'\ngoal = '...?/A...'"), Some(3));
}

#[test]
fn the_rules_by_arithmetic_equal_the_rules_by_walking() {
    let mut rng = Rng::with_seed(6);
    let mut cases = 0;
    while cases < 1500 {
        let puzzle = random_puzzle(&mut rng);
        if let Layout::Open(open) = &puzzle.0 {
            assert_eq!(brute_force(open), brute_force(&*puzzle.finite().unwrap()), "{puzzle:?}");
            cases += 1;
        }
    }
}

/// A few pieces near the corner of a long board, others far off, and a random legal round that can be repeated.
fn random_round(rng: &mut Rng) -> Option<(Open, Point, Vec<Step<Point>>)> {
    let (width, height) = rng.choice([(60, 1), (60, 2), (60, 4), (25, 25)]).unwrap();
    let mut setup = Setup::new(Board::rectangle(width, height).unwrap());
    let labels = ["a", "b", "c", "d"];
    for (index, label) in labels.into_iter().enumerate() {
        let cell = if index < 2 {
            (rng.i64(2..7), rng.i64(0..height.min(3)))
        } else {
            (rng.i64(0..width), rng.i64(0..height))
        };
        setup.start(label, cell).goal(label, Goal::AllFree).rule_for(label, random_rule(rng).or(&random_rule(rng)));
    }
    if rng.u8(..5) == 0 {
        setup.alternate(["a", "b", "a"].into_iter().take(rng.usize(2..=3)));
    }
    setup.no_attack(rng.u8(..3) == 0).count(if rng.u8(..4) == 0 { Count::Runs } else { Count::Moves });
    let Layout::Open(open) = setup.build().ok()?.0 else { unreachable!() };
    let mut position = Position::start(&open);
    let mut steps = Vec::new();
    for _ in 0..rng.usize(1..=4) {
        let piece = rng.usize(..2);
        let mut targets = Vec::new();
        let note = |next: &Position<Point>, _: &Point, _: u64| {
            targets.push(next.cells()[piece].clone());
            Ok::<(), fewest_base::budget::Stop>(())
        };
        position.for_each_move(&open, piece, &Budget::unlimited(), note).unwrap();
        let to = rng.choice(targets)?;
        steps.push(Step { label: piece as u32, from: position.play(&open, piece, to.clone()), to });
    }
    let shift =
        |step: &Step<Point>| position.cells()[step.label as usize].minus(&open.pieces()[step.label as usize].start);
    let first = shift(&steps[0]);
    steps.iter().all(|step| shift(step) == first).then(|| (open.clone(), first, steps))
}

#[test]
fn a_repeat_is_legal_exactly_when_its_unrolling_is() {
    let mut rng = Rng::with_seed(7);
    let budget = Budget::unlimited();
    let mut rounds = 0;
    let mut broken_late = 0;
    while rounds < 4000 {
        let Some((open, shift, steps)) = random_round(&mut rng) else { continue };
        let mut replay = Replay::new(&open);
        let mut costs = vec![0];
        let mut play = |step: Step<Point>| {
            (open.space.contains(&step.to) && replay.play(None, &step.from, &step.to).is_ok())
                .then_some(replay.cost as u64)
        };
        for round in 0..70 {
            let cost = steps.iter().try_fold(0, |_, step| play(step.shifted(&shift.times(&round.into()))));
            let Some(cost) = cost else { break };
            costs.push(cost);
        }
        let legal = costs.len() - 1;
        for times in [legal - 1, legal, legal + 1, legal + 5, legal + 17].into_iter().filter(|&times| times <= 70) {
            let entry = OpenEntry::Repeat { times: times.into(), shift: shift.clone(), steps: steps.clone() };
            let cost = replay_entries(&open, &[entry], &budget).ok().map(|cost| cost.to_u64().unwrap());
            assert_eq!(cost, costs.get(times).copied(), "{times} of {steps:?} on {open:?}");
        }
        rounds += 1;
        broken_late += usize::from((6..70).contains(&legal));
    }
    assert!(broken_late > 300, "only {broken_late} repeats broke after their fifth round");
}

#[test]
fn a_piece_leaves_by_the_nearer_cell_of_its_exit() {
    for [first, second] in [[1, 2], [2, 1]] {
        let lanes = format!("board.arcs = [['a', 'x', {first}], ['a', 'y', {second}]]");
        assert_eq!(fewest(&format!("{lanes}\nstart.A = 'a'\ngoal.A = {{ exit = ['x', 'y'] }}")), Some(1000));
    }
}
