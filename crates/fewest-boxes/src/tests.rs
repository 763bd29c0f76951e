use std::collections::BTreeMap;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::{Answer, Status};
use fewest_model::puzzle::{Count, Puzzle};
use fewest_portfolio::Options;
use fewest_testing::{boxes_of_size, brute_force, by_method, check_text, json_of, optimum, puzzle, random_boxes};

use crate::floor::Floor;
use crate::level::Level;
use crate::proof::{Proof, Tuning};
use crate::tables::Tables;
use crate::{PLANNER, PROOF, applies};

/// From the first visit on, it seeks deadlocks and shares batches among threads.
const EAGER: Tuning = Tuning { expanded_per_batch: 1, least_for_a_thread: 8, deadlocks_after: 0 };

fn proved(puzzle: &Puzzle) -> Answer {
    by_method(&PROOF, puzzle, &Options::default()).unwrap()
}

fn tables(puzzle: &Puzzle) -> Option<Tables> {
    Tables::new(Floor::of(&Level::of(&puzzle.finite().unwrap()).unwrap())?, &Budget::unlimited()).unwrap()
}

fn is_verified(puzzle: &Puzzle, answer: &Answer) -> bool {
    check_text(puzzle, &json_of(answer)).ruling() == fewest_check::Ruling::Verified
}

fn lurd(puzzle: &Puzzle, answer: &Answer) -> String {
    let mut line = Vec::new();
    answer.write_lurd(puzzle, &mut line).unwrap();
    String::from_utf8(line).unwrap().trim_end().to_owned()
}

#[test]
fn the_proof_equals_brute_force_and_its_reasons_are_confirmed() {
    let mut kinds = BTreeMap::<String, usize>::new();
    let mut symmetric = 0;
    for seed in 0..1500 {
        let puzzle = random_boxes(&mut Rng::with_seed(seed));
        let answer = proved(&puzzle);
        assert_eq!(optimum(&answer), brute_force(&*puzzle.finite().unwrap()), "seed {seed}");
        assert!(answer.status == Status::Optimal || is_verified(&puzzle, &answer), "seed {seed}: {}", answer.reason);
        *kinds.entry(answer.reason.kind()).or_default() += 1;
        symmetric += usize::from(tables(&puzzle).is_some_and(|tables| tables.symmetries.len() > 1));
    }
    for kind in ["search", "exhausted", "stranded-box", "frozen-boxes", "short-of-boxes"] {
        assert!(kinds.contains_key(kind), "{kinds:?}");
    }
    assert!(kinds["search"] >= 500 && symmetric >= 50, "{kinds:?}, {symmetric}");
}

/// The checker's search, which is itself tested against brute force, reaches levels in which corrals and deadlocks occur.
#[test]
fn deadlocks_and_threads_change_no_optimum() {
    let mut searched = 0;
    for seed in 0..250 {
        let puzzle = boxes_of_size(&mut Rng::with_seed(seed), 6, 5);
        let Some(tables) = tables(&puzzle).filter(|_| puzzle.count() != Count::Runs) else { continue };
        let budget = Budget::unlimited();
        let threads = if seed % 4 == 0 { 2 } else { 1 };
        let mut proof = Proof::new(tables.into(), puzzle.count() == Count::Moves, threads, EAGER, &budget).unwrap();
        proof.advance(u64::MAX, u32::MAX, &budget).unwrap();
        let answer = proved(&puzzle);
        assert_eq!(
            Some(proof.bound()).filter(|&bound| bound != u32::MAX).map(u64::from),
            optimum(&answer),
            "seed {seed}"
        );
        assert!(is_verified(&puzzle, &answer), "seed {seed}");
        searched += 1;
    }
    assert!(searched >= 100, "{searched}");
}

#[test]
fn the_planner_finds_a_plan_wherever_there_is_one() {
    let mut planned = 0;
    for seed in 0..400 {
        let puzzle = boxes_of_size(&mut Rng::with_seed(seed), 6, 4);
        let threads = if seed % 8 == 0 { 2 } else { 1 };
        let answer = by_method(&PLANNER, &puzzle, &Options { threads, ..Options::default() }).unwrap();
        assert_eq!(answer.plan.is_some(), proved(&puzzle).plan.is_some(), "seed {seed}");
        planned += usize::from(answer.plan.is_some());
    }
    assert!(planned >= 200, "{planned}");
}

#[test]
fn each_obstacle_is_named() {
    let shut_in =
        "start = 'P.B./..##/###.'\nmoves = { P = ['step', 'push'], B = 'none' }\ngoal = { B = 'd3', P = 'd1' }";
    let cases = [
        ("#####\n#$ .#\n# @ #\n#####", "The box on [1, 1] can reach no goal"),
        ("#######\n#.$$ .#\n#  @  #\n#######", "The boxes on [2, 1] and [3, 1] are frozen"),
        ("#######\n#@.$  #\n#######", "The box on [3, 1] can reach no goal"),
        ("#######\n# $ $.#\n#@   .#\n#     #\n#######", "No box can reach the target on [5, 2]."),
        ("########\n#.$ $  #\n#      #\n#.@$  .#\n########", "Only one box can reach any of the 2 targets"),
        (shut_in, "The piece on [0, 0] cannot reach its goal"),
    ];
    for (text, reason) in cases {
        let puzzle = puzzle(text);
        let answer = proved(&puzzle);
        assert!(answer.reason.to_string().starts_with(reason), "{text}\n{}", answer.reason);
        assert!(is_verified(&puzzle, &answer), "{text}");
    }
}

#[test]
fn where_pushes_count_the_walks_are_shortest() {
    let level = puzzle(
        "start = 'P..../.#.#./...B./.####'\nmoves = { P = ['step', 'push'], B = 'none' }\ngoal = { B = 'e2', P = 'a1' }",
    );
    let level = level.with_count(Count::Pushes).unwrap();
    let answer = proved(&level);
    assert_eq!(optimum(&answer), Some(1));
    assert_eq!(lurd(&level, &answer).len(), 4 + 1 + 4);
}

/// Sets of cells have one, two, four, eight or many words, and rows that end anywhere in them.
#[test]
fn levels_of_every_size_have_their_optimum() {
    for (width, height) in [(8, 8), (11, 9), (13, 17), (40, 11), (23, 30), (63, 65)] {
        let from_corner = |places: u64| [width - 1 - places, height - 1 - places];
        let text = format!(
            "board = '{width}x{height}'\nmoves = {{ P = ['step', 'push'], B = 'none' }}\n\
             start = {{ P = {:?}, B = {:?} }}\ngoal = {{ P = '?', B = {:?} }}",
            from_corner(4),
            from_corner(3),
            from_corner(0)
        );
        // A step to stand behind the box, its pushes, and two steps round it.
        let pushes = 6;
        let level = puzzle(&text);
        assert_eq!(optimum(&proved(&level)), Some(1 + pushes + 2), "{text}");
        assert_eq!(optimum(&proved(&level.with_count(Count::Pushes).unwrap())), Some(pushes), "{text}");
    }
}

#[test]
fn other_rules_are_left_to_other_methods() {
    let with = |moves: &str| {
        puzzle(&format!("start = 'PB../....'\ngoal = {{ B = 'd2', P = '?' }}\nmoves = {moves}")).finite().unwrap()
    };
    assert!(applies(&with("{ P = ['step', 'push'], B = 'none' }")));
    for moves in [
        "{ P = 'push', B = 'none' }",
        "{ P = ['king', 'push'], B = 'none' }",
        "{ P = ['step', { push = [1, 1] }], B = 'none' }",
        "{ P = ['step', { push = [0, 1], at_most = 2 }], B = 'none' }",
        "{ P = ['step', 'push'], B = 'step' }",
    ] {
        assert!(!applies(&with(moves)), "{moves}");
    }
}

#[test]
fn a_bound_holds_when_memory_runs_out() {
    let level = puzzle("#########\n#.     .#\n# $   $ #\n#   @   #\n# $  $  #\n#..  $ .#\n#########");
    let best = optimum(&proved(&level)).unwrap();
    let budget = Budget::unlimited().memory_limit(20_000);
    let mut proof = Proof::new(tables(&level).unwrap().into(), true, 1, Tuning::USUAL, &budget).unwrap();
    assert_eq!(proof.advance(u64::MAX, u32::MAX, &budget), Err(Stop::Memory));
    assert!((1..=best).contains(&proof.bound().into()));
}
