use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_check::{Ruling, check};
use fewest_model::plain::Search;
use fewest_model::puzzle::{Board, Cell, Count, Goal, Layout, Named, Point, Puzzle, Rule, Setup};
use fewest_portfolio::Options;
use fewest_testing::{
    brute_force, by_method, check_text, encloses, json_of, optimum, puzzle, random_leaper, random_rule,
};

use crate::testing::{solve, solve_checked};

const RULES: [Named; 6] = [Named::Step, Named::King, Named::Knight, Named::Rook, Named::Bishop, Named::Queen];

fn lone(board: Board, rule: Rule, start: impl Into<Cell>, goal: impl Into<Cell>) -> Puzzle {
    let mut setup = Setup::new(board);
    setup.rule(rule).piece("A", start, goal);
    setup.build().unwrap()
}

/// Compares every goal from one start with the plain search on the same board as a grid; returns the cases run.
fn compare_from(rule: Named, (width, height): (usize, usize), start: (usize, usize), checked_one_in: usize) -> usize {
    let budget = Budget::unlimited();
    let mut puzzle = lone(Board::rectangle(width, height).unwrap(), rule.into(), start, start);
    let finite = puzzle.finite().unwrap();
    let mut distances = vec![None; finite.board.slots()];
    let mut search = Search::new(&*finite, &budget).unwrap();
    for depth in 0.. {
        for number in search.layer() {
            distances[search.cells(number)[0] as usize] = Some(depth);
        }
        if search.layer().is_empty() {
            break;
        }
        search.advance(|_| false).unwrap();
    }
    for (index, cell) in finite.board.cells().enumerate() {
        let Layout::Open(open) = &mut puzzle.0 else { unreachable!() };
        open.set_lone_ends(Point::new(start.0, start.1), Point::new(index % width, index / width));
        let mut answer = solve(&puzzle, &budget);
        assert_eq!(
            optimum(&answer),
            distances[cell as usize],
            "{rule:?} on {width}x{height} from {start:?} to {index}"
        );
        if (index + start.0 + 3 * start.1).is_multiple_of(checked_one_in) {
            // Without the plan, only the checker's own derivation stands behind the answer.
            answer.plan = None;
            assert_eq!(check(&puzzle, &answer, &budget).ruling(), Ruling::Verified, "{puzzle:?}");
        }
    }
    width * height
}

/// All rules, on all rectangles with sides of up to `most`, with all pairs of cells. Returns the cases run.
fn compare_on_rectangles(most: usize) -> usize {
    let mut cases = 0;
    for rule in RULES {
        for (width, height) in (1..=most).flat_map(|width| (1..=most).map(move |height| (width, height))) {
            let checked_one_in = if rule == Named::Knight && width * height > 30 { 37 } else { 1 };
            for at in 0..width * height {
                cases += compare_from(rule, (width, height), (at % width, at / width), checked_one_in);
            }
        }
    }
    cases
}

#[test]
fn formulas_equal_brute_force_on_every_rectangle_up_to_7x7() {
    assert_eq!(compare_on_rectangles(7), 6 * 140 * 140);
}

#[test]
#[ignore = "takes twenty seconds"]
fn formulas_equal_brute_force_on_every_rectangle_up_to_12x12() {
    assert_eq!(compare_on_rectangles(12), 6 * 650 * 650);
}

/// Knights and bishops on these boards, from the cells near a corner. Returns the cases run.
fn compare_from_corners(boards: &[(usize, usize)]) -> usize {
    let mut cases = 0;
    for rule in [Named::Knight, Named::Bishop] {
        for &(long, short) in boards {
            for (along, across) in (0..3).flat_map(|along| (0..short.min(4)).map(move |across| (along, across))) {
                cases += compare_from(rule, (long, short), (along, across), 11);
                cases += compare_from(rule, (short, long), (across, long - 1 - along), 11);
            }
        }
    }
    cases
}

#[test]
fn long_trips_equal_brute_force_on_narrow_boards_and_from_corners() {
    assert_eq!(compare_from_corners(&[(40, 2), (40, 3), (41, 4), (40, 5), (22, 21)]), 45_888);
}

#[test]
#[ignore = "takes some seconds"]
fn longer_trips_equal_brute_force_on_narrow_boards_and_from_corners() {
    let boards = [(70, 2), (70, 3), (71, 4), (70, 5), (70, 6), (69, 7), (70, 13), (60, 30), (45, 44)];
    assert_eq!(compare_from_corners(&boards), 309_816);
}

#[test]
fn the_plane_and_the_line_equal_a_board_too_large_to_matter() {
    let mut rng = Rng::with_seed(1);
    let mut cases = 0;
    for rule in RULES.into_iter().cycle().take(300) {
        let (x, y) = (rng.i64(-14..=14), rng.i64(-14..=14));
        let roomy = lone(Board::grid(61, 61, |_, _| true).unwrap(), rule.into(), (30, 30), (30 + x, 30 + y));
        assert_eq!(
            optimum(&solve_checked(&lone(Board::plane(), rule.into(), (0, 0), (x, y)))),
            brute_force(&*roomy.finite().unwrap())
        );
        let row = lone(Board::grid(61, 1, |_, _| true).unwrap(), rule.into(), (30, 0), (30 + x, 0));
        assert_eq!(
            optimum(&solve_checked(&lone(Board::line(), rule.into(), 0, x))),
            brute_force(&*row.finite().unwrap())
        );
        cases += 2;
    }
    assert_eq!(cases, 600);
}

#[test]
fn trips_beyond_64_bits_have_short_plans_that_the_checker_confirms() {
    let mut rng = Rng::with_seed(2);
    let mut cases = 0;
    for rule in RULES.into_iter().cycle().take(1200) {
        let side = |rng: &mut Rng| if rng.u8(..3) == 0 { rng.u128(1..8) } else { rng.u128(1..1 << 100) };
        let (width, height) = (side(&mut rng), side(&mut rng));
        let mut within = |size: u128| [0, size - 1, rng.u128(..size), rng.u128(..size)][rng.usize(..4)];
        let start = (within(width), within(height));
        let goal = (within(width), within(height));
        let answer = solve_checked(&lone(Board::rectangle(width, height).unwrap(), rule.into(), start, goal));
        assert!(answer.cost == answer.lower_bound && answer.plan.is_none_or(|plan| plan.entries().len() < 50));
        cases += 1;
    }
    assert_eq!(cases, 1200);
    let corridor = puzzle(
        "board = '1000000000000000000001x2'\nmoves = 'knight'\nstart = { N = 'a1' }\ngoal = { N = ['1000000000000000000000', 1] }",
    );
    assert_eq!(solve_checked(&corridor).cost, Some(Int::from(5 * 10u128.pow(20))));
}

#[test]
fn the_flood_equals_brute_force_with_walls_and_any_rule() {
    let mut rng = Rng::with_seed(3);
    let mut reached = 0;
    for _ in 0..6000 {
        let (width, height) = (rng.usize(1..=11), rng.usize(1..=11));
        let mut cell = || (rng.usize(..width), rng.usize(..height));
        let start = cell();
        let goals = [cell(), cell()];
        let board =
            Board::grid(width, height, |x, y| start == (x, y) || goals.contains(&(x, y)) || rng.u8(..5) > 0).unwrap();
        let mut setup = Setup::new(board);
        setup.rule(random_rule(&mut rng)).start("A", start).count(if rng.u8(..8) == 0 {
            Count::Runs
        } else {
            Count::Moves
        });
        setup.goal("A", Goal::AnyOf(goals[..rng.usize(1..=2)].iter().map(|&goal| goal.into()).collect()));
        let puzzle = setup.build().unwrap();
        if !puzzle.features().are_within(super::FLOOD.takes) {
            continue;
        }
        let expected = brute_force(&*puzzle.finite().unwrap());
        assert_eq!(optimum(&solve_checked(&puzzle)), expected, "{puzzle:?}");
        reached += usize::from(expected.is_some());
    }
    assert!((1..6000).contains(&reached), "{reached} of 6000 could be solved");
}

#[test]
fn any_leaper_gets_a_bound_that_holds() {
    let mut possible = 0;
    let mut proved = 0;
    for seed in 0..600 {
        let puzzle = random_leaper(&mut Rng::with_seed(seed), 60 + seed as i64 % 2);
        let Some(truth) = brute_force(&*puzzle.finite().unwrap()) else { continue };
        let answer = by_method(&super::LEAPER, &puzzle, &Options::default()).unwrap();
        let json = json_of(&answer);
        assert!(encloses(&answer, Some(truth)), "{json}\n{puzzle:?}");
        assert_eq!(check_text(&puzzle, &json).ruling(), Ruling::Verified, "{json}");
        if answer.reason.kind() == "stride" {
            let forged = json.replace("\"waste\":", "\"waste\":1");
            assert_eq!(check_text(&puzzle, &forged).ruling(), Ruling::False, "{forged}");
        }
        possible += 1;
        proved += usize::from(answer.cost == answer.lower_bound);
    }
    assert!(possible > 200 && proved > 0, "{proved} of {possible}");
}

#[test]
fn far_leapers_and_one_way_rules_are_settled() {
    for (board, rule, goal, moves) in [
        ("line", "leap = [0, 2]", "1000000000", Some(500_000_000)),
        ("line", "leap = [0, 1], toward = 'right'", "-5", None),
        ("2x1000000000", "leap = [0, 1], toward = 'down'", "[0, 999999999]", Some(999_999_999)),
        ("plane", "leap = [1, 3]", "[3000000000, 0]", Some(1_000_000_000)),
        ("plane", "leap = [2, 3], toward = ['right', 'down']", "[1000, 100]", None),
        ("plane", "leap = [2, 3]", "[5000000001, 5000000000]", Some(2_000_000_001)),
    ] {
        let start = if board == "line" { "0" } else { "[0, 0]" };
        let puzzle = puzzle(&format!("board = '{board}'\nmoves = {{ {rule} }}\nstart.a = {start}\ngoal.a = {goal}"));
        assert_eq!(optimum(&solve_checked(&puzzle)), moves, "{rule} {goal}");
    }
}
