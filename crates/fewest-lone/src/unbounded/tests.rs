use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_check::Ruling;
use fewest_model::answer::Status;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::lone::Mirror;
use fewest_model::puzzle::{Board, Layout, Named, Puzzle, Setup};
use fewest_testing::{brute_force, check_text, encloses, json_of, on_a_strip, optimum, puzzle, random_rule};

use crate::testing::{solve, solve_checked};

type Checkers = [(i64, u8); 3];

fn checkers<T: Into<Int> + Clone>(start: &[(T, u8)], goal: &[(T, u8)]) -> Puzzle {
    let mut setup = Setup::new(Board::line());
    setup.rule(Named::Mirror.into());
    for ((from, label), (to, goal_label)) in start.iter().zip(goal) {
        setup.start(&label.to_string(), from.clone().into());
        setup.goal(&goal_label.to_string(), fewest_model::puzzle::Goal::At(to.clone().into().into()));
    }
    setup.build().unwrap()
}

/// Distances by jumping in every way, within a window three times as wide as the positions that are asked about.
fn jump_everywhere(start: Checkers, reach: i64) -> HashMap<Checkers, u64> {
    let mut distances = HashMap::from([(start, 0)]);
    let mut queue = VecDeque::from([start]);
    while let Some(position) = queue.pop_front() {
        for (piece, hurdle, third) in [(0, 1, 2), (1, 0, 2), (1, 2, 0), (2, 1, 0)] {
            let from = position[piece].0;
            let to = 2 * position[hurdle].0 - position[piece].0;
            let mut next = position;
            next[piece].0 = to;
            next.sort_unstable();
            if to.abs() <= 3 * reach
                && !(from.min(to)..=from.max(to)).contains(&position[third].0)
                && !distances.contains_key(&next)
            {
                distances.insert(next, distances[&position] + 1);
                queue.push_back(next);
            }
        }
    }
    distances
}

/// All starts and goals within `reach` of 0, with one label and with three. Returns the cases run.
fn compare_within(reach: i64) -> usize {
    let triples: Vec<[i64; 3]> = (-reach..=reach)
        .flat_map(|a| (a + 1..=reach).flat_map(move |b| (b + 1..=reach).map(move |c| [a, b, c])))
        .collect();
    let labelled = |cells: &[i64; 3], labels: [u8; 3]| [0, 1, 2].map(|index| (cells[index], labels[index]));
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let budget = Budget::unlimited();
    let mut cases = 0;
    for start in &triples {
        let alike = jump_everywhere(labelled(start, [0; 3]), reach);
        let apart = jump_everywhere(labelled(start, orders[0]), reach);
        for goal in &triples {
            let mut compare = |distances: &HashMap<Checkers, u64>, start: Checkers, goal: Checkers| {
                let puzzle = checkers(&start, &goal);
                let answer = solve(&puzzle, &budget);
                assert_eq!(optimum(&answer), distances.get(&goal).copied(), "{start:?} to {goal:?}");
                assert_eq!(
                    fewest_check::check(&puzzle, &answer, &budget).ruling(),
                    Ruling::Verified,
                    "{start:?} to {goal:?}"
                );
                cases += 1;
            };
            compare(&alike, labelled(start, [0; 3]), labelled(goal, [0; 3]));
            if alike.contains_key(&labelled(goal, [0; 3])) {
                for &order in orders.iter() {
                    compare(&apart, labelled(start, orders[0]), labelled(goal, order));
                }
            }
        }
    }
    cases
}

#[test]
fn mirror_equals_brute_force_on_all_positions_within_5() {
    let cases = compare_within(5);
    assert!(cases > 165 * 165, "{cases}");
}

#[test]
#[ignore = "takes some seconds"]
fn mirror_equals_brute_force_on_all_positions_within_8() {
    assert_eq!(compare_within(8), 462_400 + 6 * 18_172);
}

#[test]
fn mirror_finds_the_distance_between_two_long_walks_down_the_tree() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        // Outward runs on alternating sides never turn back, so each walk's length is its depth below the fork.
        let mut walk = |mut cells: [(Int, u8); 3], mut is_left: bool| {
            let mut length = Int::ZERO;
            for _ in 0..rng.usize(1..12) {
                let jumps = Int::from(if rng.bool() { rng.u64(1..5) } else { rng.u64(1..) });
                let outer = if is_left { 0 } else { 2 };
                let shift = (&cells[outer].0 - &cells[1].0) * &jumps;
                (cells[outer].0, cells[1].0) = (&cells[outer].0 + &shift, &cells[1].0 + &shift);
                if jumps.is_odd() {
                    (cells[outer].1, cells[1].1) = (cells[1].1, cells[outer].1);
                }
                length = length + jumps;
                is_left = !is_left;
            }
            (cells, length)
        };
        let (fork, _) = walk([(Int::from(-3), 0), (4.into(), 1), (11.into(), 2)], true);
        let (start, up) = walk(fork.clone(), true);
        let (goal, down) = walk(fork, false);
        assert_eq!(solve_checked(&checkers(&start, &goal)).cost, Some(up + down));
    }
}

#[test]
fn an_offset_outside_the_lattice_is_impossible_on_an_endless_board() {
    let solve = |text: &str| solve_checked(&puzzle(text));
    let camel = "board = 'plane'\nmoves = { leap = [1, 3] }\nstart = { C = [0, 0] }\ngoal = { C = ";
    assert_eq!(solve(&format!("{camel}[1, 0] }}")).status, Status::Impossible);
    assert_eq!(optimum(&solve(&format!("{camel}[2, 0] }}"))), Some(2));
    let odd =
        solve("board = 'line'\nmoves = 'mirror'\nstart = { o = [0, 2, 4, 6, 9] }\ngoal = { o = [0, 2, 4, 6, 8] }");
    assert_eq!(odd.reason.to_string(), "No move of the piece on 9 changes x modulo 2, and its goal differs in that.");
}

#[test]
fn pieces_that_need_not_meet_are_solved_on_a_board_of_any_size() {
    let text = "board = 'plane'\nmoves = { N = 'knight', R = 'rook' }\nstart = { N = [0, 0], R = [5, 0], s = [1000000000000, 7] }";
    let goal = "goal = { N = [2000000000000, 1000000000000], R = [-9, 99], s = [0, 0] }";
    assert_eq!(optimum(&solve_checked(&puzzle(&format!("{text}\n{goal}")))), Some(2_000_000_000_009));
}

#[test]
fn a_plan_too_large_for_memory_is_unknown_and_said_to_exist() {
    let mut small = Int::ONE;
    let mut large = Int::ONE;
    for _ in 0..3000 {
        (small, large) = (large.clone(), &small + &large);
    }
    let wide = [(Int::ZERO, 0), (small.clone(), 0), (&small + &large, 0)];
    let elsewhere = solve(&checkers(&wide, &[(0.into(), 0), (5.into(), 0), (10.into(), 0)]), &Budget::unlimited());
    let Evidence::Mirror(Mirror::Roots { start: root, .. }) = elsewhere.reason.evidence else {
        panic!("the roots differ")
    };
    let root = root.map(|cell| (cell, 0));
    let answer = solve(&checkers(&wide, &root), &Budget::unlimited().memory_limit(100_000));
    assert_eq!(
        (answer.status, answer.stopped, answer.lower_bound),
        (Status::Unknown, Some(Stop::Memory), Some(3000.into()))
    );
    assert!(answer.reason.to_string().starts_with("A plan exists"));
}

#[test]
fn order_sidesteps_and_shunting_agree_with_brute_force() {
    let mut rng = Rng::with_seed(6);
    let budget = Budget::unlimited();
    let mut settled = HashMap::<String, usize>::new();
    for case in 0..2000 {
        let rule = |rng: &mut Rng| if case % 2 == 0 { Named::Step.into() } else { random_rule(rng) };
        let puzzle = on_a_strip(&mut rng, rule);
        let Layout::Open(open) = &puzzle.0 else { panic!("a rectangle is open") };
        let answer = fewest_testing::alone(&puzzle, |incumbent| {
            super::order::refute(open, incumbent);
            if !incumbent.is_settled() {
                super::apart::one_by_one(open, &budget, incumbent).unwrap();
            }
        });
        let json = json_of(&answer);
        assert!(encloses(&answer, brute_force(open)), "{json}\n{puzzle:?}");
        assert_eq!(check_text(&puzzle, &json).ruling(), Ruling::Verified, "{json}\n{puzzle:?}");
        let kind = ["\"order\"", "\"sidesteps\":0", "\"sidesteps\""].into_iter().find(|kind| json.contains(kind));
        *settled.entry(kind.unwrap_or("other").to_owned()).or_default() +=
            usize::from(answer.lower_bound == answer.cost);
    }
    assert!(settled.len() == 4 && settled.values().all(|&count| count > 0), "{settled:?}");
}

#[test]
fn two_steppers_exchange_far_cells_on_the_plane_and_never_on_the_line() {
    let exchange = |board: &str, rule: &str, near: &str, far: &str| {
        let ends = format!("start = {{ a = {near}, b = {far} }}\ngoal = {{ a = {far}, b = {near} }}");
        puzzle(&format!("board = '{board}'\nmoves = '{rule}'\n{ends}"))
    };
    for (rule, moves) in [("step", 2_000_000_000_002), ("king", 2_000_000_000_000), ("knight", 1_000_000_000_000)] {
        assert_eq!(optimum(&solve_checked(&exchange("plane", rule, "[0, 0]", "[1000000000000, 0]"))), Some(moves));
    }
    let answer = solve_checked(&exchange("line", "rook", "0", "1000000000000"));
    assert_eq!(answer.status, Status::Impossible);
    let jumpers = exchange("line", "jump", "0", "1000000000000");
    assert_eq!(check_text(&jumpers, &json_of(&answer)).ruling(), Ruling::False);
    let in_order = puzzle("board = 'line'\nstart = { a = 0, b = 1000000000000 }\ngoal = { a = 1, b = 2 }");
    assert_eq!(check_text(&in_order, &json_of(&answer)).ruling(), Ruling::False);
    assert_eq!(optimum(&solve_checked(&in_order)), Some(999_999_999_999));
}
