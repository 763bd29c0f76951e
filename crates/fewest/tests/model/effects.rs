//! Pushes, captures, chains and stops by the literal rules, on cases whose answers are known from elsewhere.

use fewest::{Budget, Entry, Move, Puzzle, Ruling, Solver};
use fewest_testing::{check_text, optimum, puzzle, solve_checked};

fn least(text: &str) -> Option<u64> {
    optimum(&solve_checked(&puzzle(text)))
}

fn refusal(text: &str) -> String {
    text.parse::<Puzzle>().unwrap_err().message().to_owned()
}

fn moves(puzzle: &Puzzle) -> Vec<Move> {
    let plan = solve_checked(puzzle).plan.unwrap();
    plan.entries().map(|entry| if let Entry::Move(one) = entry { one } else { panic!("a repeat") }).collect()
}

const PUSHER: &str = "moves = { P = ['step', 'push'], B = 'none' }\n";
const PEGS: &str = "moves = { jump = [0, 1], capture = true, chain = true }\n";

#[test]
fn a_push_shifts_one_piece_or_a_row() {
    assert_eq!(least(&format!("{PUSHER}start = 'PB..'\ngoal = '..PB'")), Some(2));
    assert_eq!(least(&format!("{PUSHER}start = 'PBB.'\ngoal = '.PBB'")), None);
    let rows = |at_most: &str| {
        format!(
            "moves = {{ P = {{ push = [0, 1], at_most = {at_most} }}, B = 'none' }}\nstart = 'PBBB.'\ngoal = '.PBBB'"
        )
    };
    assert_eq!([least(&rows("2")), least(&rows("3")), least(&rows("'any'"))], [None, Some(1), Some(1)]);
    assert_eq!(moves(&puzzle(&rows("3")))[0].pushes, [(1, 0), (2, 0), (3, 0)].map(Into::into));
}

#[test]
fn walls_keep_out_and_exits_hold_for_what_is_pushed() {
    let row = format!("{PUSHER}start = 'PB..'\n");
    assert_eq!(least(&format!("{row}goal = '..PB'\nwalls = [['c1', 'd1']]")), None);
    assert_eq!(least(&format!("{row}goal = '..PB'\nkeep_out.B = ['c1']")), None);
    assert_eq!(least(&format!("{row}goal = {{ P = 'd1', B = {{ exit = ['c1'] }} }}")), Some(3));
}

#[test]
fn where_pushes_count_nobody_walks_farther_than_need_be() {
    let level = puzzle(&format!("{PUSHER}count = 'pushes'\nstart = '..../.PB./....'\ngoal = {{ B = 'c1', P = 'a3' }}"));
    assert_eq!(solve_checked(&level).headline(), "Optimal: 1 push, the fewest possible");
    assert_eq!(moves(&level).len(), 2 + 1 + 3);
    assert_eq!(least(&format!("{PUSHER}count = 'pushes'\nstart = 'P../..B'\ngoal = '..P/..B'")), Some(0));
}

#[test]
fn a_chain_is_one_move_and_states_its_landings() {
    let pegs = puzzle(&format!("{PEGS}start = 'oo.o.'\ngoal = '....o'"));
    let [chain] = &moves(&pegs)[..] else { panic!("one move") };
    assert_eq!((&chain.via[..], &chain.captures[..]), (&[(2, 0).into()][..], &[(1, 0).into(), (3, 0).into()][..]));
    for (typed, ruling) in [
        ("a1-c1-e1", Ruling::Verified),
        ("Optimal: 1 move\no a1 -> c1 -> e1 (captures b1, d1)", Ruling::Verified),
        ("Optimal: 1 move\na1-c1 c1-e1", Ruling::False),
        ("a1-e1", Ruling::False),
        ("a1-c1-e1 (captures b1)", Ruling::False),
        ("a1-c1-e1 (pushes b1)", Ruling::False),
    ] {
        assert_eq!(check_text(&pegs, typed).ruling(), ruling, "{typed}");
    }
}

#[test]
fn a_chain_may_come_round_only_if_it_captures() {
    assert_eq!(least(&format!("{PEGS}start = 'Ao./o.o/.o.'\ngoal = 'A../.../...'")), Some(1));
    let hopper = puzzle(
        "moves = { A = { jump = [0, 1], chain = true }, o = 'none' }\nstart = 'Ao./o.o/.o.'\ngoal = '.o./o.o/.oA'",
    );
    assert_eq!(hopper.legal_moves().unwrap().len(), 3);
    assert_eq!(check_text(&hopper, "a3-c3-c1-a1-a3 a3-c3-c1").ruling(), Ruling::False);
}

#[test]
fn a_goal_names_the_survivors() {
    let row = |goal: &str| least(&format!("{PEGS}start = 'oo.o.'\ngoal = {goal}"));
    assert_eq!(
        [row("{ o = '?' }"), row("{ o = { left = 2 } }"), row("{ o = { left = 0 } }")],
        [Some(0), Some(1), None]
    );
    assert_eq!(
        [row("{ '*' = { left = 1 } }"), row("{ o = ['b1'] }"), row("{ o = ['c1', '?'] }")],
        [Some(1), Some(2), Some(1)]
    );
    let taken_first = "moves = { K = { leap = [0, 1], capture = true }, o = 'none' }\nstart = 'Ko.'";
    assert_eq!(least(&format!("{taken_first}\ngoal = {{ K = 'b1' }}")), Some(1));
    assert_eq!(least(&format!("{taken_first}\ngoal = {{ K = 'b1', o = {{ exit = ['c1'] }} }}")), None);
}

#[test]
fn a_move_that_can_push_or_capture_must_say_which() {
    let both = "moves = { P = ['push', { leap = [0, 1], capture = true }], B = 'none' }\nstart = 'PB.'\ngoal = '.P.'";
    assert!(check_text(&puzzle(both), "a1-b1").to_string().contains("two meanings"));
    assert_eq!(check_text(&puzzle(both), "a1-b1 (captures b1)").ruling(), Ruling::Verified);
    assert_eq!(check_text(&puzzle(both), "a1-b1 (pushes b1)").ruling(), Ruling::False);
}

#[test]
fn one_move_may_settle_several_pieces() {
    let level =
        puzzle("moves = { P = { push = [0, 1], at_most = 2 }, A = 'none', B = 'none' }\nstart = 'PAB.'\ngoal = '.PAB'");
    let forged = r#"{"status": "unknown", "lower_bound": 3, "reason": {"kind": "misplaced", "pieces": 3}}"#;
    assert_eq!(check_text(&level, forged).ruling(), Ruling::False);
    assert_eq!(optimum(&solve_checked(&level)), Some(1));
}

#[test]
fn a_ride_goes_at_most_so_far() {
    assert_eq!(least("moves = { ride = [0, 1], at_most = 3 }\nstart = 'A.......'\ngoal = '.......A'"), Some(3));
}

#[test]
fn stops_are_made_in_order_and_an_exit_waits_for_them() {
    assert_eq!(least("start = '.A...'\ngoal = '..A..'\nstops.A = ['b1', 'e1', 'a1']"), Some(3 + 4 + 2));
    let errand = puzzle("start = 'A..'\ngoal.A.exit = ['b1']\nstops.A = ['c1']");
    let said: Vec<_> = moves(&errand).iter().map(|one| (one.stops, one.leaves)).collect();
    assert_eq!(said, [(None, false), (Some(1), false), (None, true)]);
    assert!(check_text(&errand, "a1-b1").to_string().contains("before `A` has made its stop 1"));
    assert_eq!(check_text(&errand, "a1-b1 (stop 1) b1-c1-b1").ruling(), Ruling::False);
}

#[test]
fn a_run_that_is_under_way_goes_on_for_nothing() {
    let game = puzzle("count = 'runs'\nalternate = ['A', 'B']\nstart = 'A../B..'\ngoal = '..A/B..'");
    let left = game.after(&Move::new("A", "a2", "b2")).unwrap();
    assert_eq!(optimum(&solve_checked(&left)), Some(0));
    assert_eq!(least(&left.to_toml().unwrap()), Some(0));
}

#[test]
fn the_text_of_an_answer_reads_back() {
    for text in [
        format!("{PUSHER}count = 'pushes'\nstart = 'P.B..'\ngoal = '...PB'"),
        format!("{PEGS}count = 'runs'\nstart = 'oo.o./...o.'\ngoal = {{ o = {{ left = 2 }} }}"),
        "start = 'A..'\ngoal.A.exit = ['b1']\nstops.A = ['c1']".to_owned(),
    ] {
        let level = puzzle(&text);
        let answer = Solver::default().solve(&level, &Budget::unlimited());
        let mut written = Vec::new();
        answer.write_text(&level, None, &mut written).unwrap();
        let read = fewest::Answer::read(&written[..], &level, &Budget::unlimited()).unwrap();
        let notes = |entry: Entry| match entry {
            Entry::Move(one) => ([one.via, one.pushes, one.captures].map(|cells| cells.len()), one.stops, one.leaves),
            Entry::Repeat(_) => panic!("a repeat"),
        };
        assert!(read.plan.unwrap().entries().map(notes).eq(answer.plan.unwrap().entries().map(notes)), "{text}");
        assert_eq!(check_text(&level, str::from_utf8(&written).unwrap()).ruling(), Ruling::Verified);
    }
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    for (text, cause) in [
        ("moves = { leap = [0, 1], chain = true }", "`chain` belongs to a `jump`"),
        ("moves = { push = [0, 1], capture = true }", "`capture` belongs to"),
        ("moves = { jump = [0, 1], at_most = 2 }", "`at_most` belongs to"),
        ("moves = { ride = [0, 1], at_most = 0 }", "a number from 1 up"),
        ("count = 'pushes'", "no piece has a rule that pushes"),
        ("moves = { leap = [0, 1], capture = true }\nno_attack = true", "`no_attack`"),
        ("moves = 'rook'\nstops.A = ['c1']", "only where a schedule does"),
        ("stops.A = ['z9']", "stop 1 of `A` is no cell"),
        ("stops.A = [{ at = 'c1', wait = -1 }]", "has the wait"),
        ("speed = 0", "has the speed"),
        ("running = 'a1'", "`count = \"runs\"`"),
    ] {
        let message = refusal(&format!("start = 'AB.'\ngoal = '.AB'\n{text}"));
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert!(refusal("board = 'plane'\nmoves = 'push'\nstart.A = [0, 0]\ngoal.A = [1, 0]").contains("`push`"));
    assert!(refusal("start = 'AA.'\ngoal = '.AA'\nstops.A = ['c1']").contains("a label with one piece"));
    assert!(refusal("start = 'AA.'\ngoal.A.left = 1").contains("`left` needs a rule with `capture`"));
    assert_eq!(
        least(
            "board = '3x1'\nmoves = { push = 'rook', chain = 'none' }\nstart = { push = 'a1', chain = 'c1' }\ngoal = { push = 'b1', chain = 'c1' }"
        ),
        Some(1)
    );
}
