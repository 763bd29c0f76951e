//! The verdict against brute force, and its evidence against the checker.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::evidence::verdict::Obstacle;
use fewest_model::puzzle::Finite;
use fewest_testing::{brute_force, confirm_on, random_puzzle};
use rustc_hash::FxHashMap;

use super::boards::*;
use crate::feasibility::{Feasibility, survey};

pub(super) fn outcome(puzzle: &Finite) -> Feasibility {
    survey(&puzzle.pebbles().unwrap(), &Budget::unlimited(), &mut |_, _| Ok(())).unwrap()
}

/// How often each kind of verdict came.
#[derive(Debug, Default)]
struct Tally(BTreeMap<String, usize>);

impl Tally {
    /// Asserts that the verdict is not wrong, and that the checker accepts its evidence.
    fn judge(&mut self, puzzle: &Finite, is_possible: bool) -> Option<Obstacle> {
        let (kind, obstacle) = match outcome(puzzle) {
            Feasibility::Possible => {
                assert!(is_possible, "{puzzle:?}");
                ("possible".to_owned(), None)
            }
            Feasibility::Open => (format!("open, {}", if is_possible { "possible" } else { "impossible" }), None),
            Feasibility::Impossible(obstacle) => {
                assert!(!is_possible, "{obstacle:?} {puzzle:?}");
                assert_eq!(confirm_on(puzzle, obstacle.clone()).err(), None, "{obstacle:?} {puzzle:?}");
                let json = serde_json::to_value(&obstacle).unwrap();

                (json["kind"].as_str().unwrap().to_owned(), Some(obstacle))
            }
        };
        *self.0.entry(kind).or_default() += 1;
        obstacle
    }

    fn of(&self, kind: &str) -> usize {
        self.0.get(kind).copied().unwrap_or(0)
    }

    fn total(&self) -> usize {
        self.0.values().sum()
    }

    fn open(&self) -> usize {
        self.of("open, possible") + self.of("open, impossible")
    }
}

/// The first `goals` arrangements of `items` as the goal. The starts are random, among those that one of them reaches.
/// Evidence is also offered for a puzzle with the same start that can be solved.
fn first_arrangements(rng: &mut Rng, edges: &Edges, items: Position, goals: usize, tally: &mut Tally) {
    let positions = arrangements(items);
    let mut orbit = FxHashMap::default();
    let mut members = FxHashMap::<usize, Vec<&Position>>::default();
    for (number, position) in positions.iter().enumerate() {
        if !orbit.contains_key(position) {
            flood(edges, position, number, &mut orbit);
        }
        members.entry(orbit[position]).or_default().push(position);
    }
    let reachable = &members[&orbit[&positions[rng.usize(..positions.len())]]];
    let mut puzzle = Arc::into_inner(fixed_puzzle(edges, &positions[0], &positions[0])).unwrap();
    for goal in positions.iter().take(goals) {
        let start = reachable[rng.usize(..reachable.len())];
        rearrange(&mut puzzle, start, goal);
        if let Some(obstacle) = tally.judge(&puzzle, orbit[start] == orbit[goal]) {
            rearrange(&mut puzzle, start, reachable[rng.usize(..reachable.len())]);
            assert!(confirm_on(&puzzle, obstacle.clone()).err().is_some(), "{obstacle:?} {puzzle:?}");
        }
    }
}

fn every_arrangement(rng: &mut Rng, edges: &Edges, items: Position, tally: &mut Tally) {
    first_arrangements(rng, edges, items, usize::MAX, tally);
}

/// Every connected graph of `len` vertices, with every number of holes: once with all labels different, and once
/// with some alike. Returns the number of graphs.
fn sweep(len: u32, tally: &mut Tally) -> usize {
    let mut rng = Rng::with_seed(len.into());
    let graphs = connected_graphs(len);
    for edges in &graphs {
        for pieces in 1..=len as u8 {
            let labelled =
                |labels: u8| (0..len as u8).map(|at| if at < pieces { 1 + at % labels } else { 0 }).collect();
            every_arrangement(&mut rng, edges, labelled(pieces), tally);
            if pieces > 2 {
                every_arrangement(&mut rng, edges, labelled(pieces - 1), tally);
            }
            if pieces > 3 {
                every_arrangement(&mut rng, edges, labelled(2), tally);
            }
        }
    }
    graphs.len()
}

#[test]
fn equals_brute_force_on_every_graph_of_up_to_five_cells() {
    let mut tally = Tally::default();
    assert_eq!([2, 3, 4, 5].map(|len| sweep(len, &mut tally)), [1, 2, 6, 21]);
    assert_eq!((tally.total(), tally.open()), (11_419, 0), "{tally:?}");
}

#[test]
#[ignore = "takes minutes"]
fn equals_brute_force_on_every_graph_of_up_to_seven_cells() {
    let mut tally = Tally::default();
    assert_eq!([2, 3, 4, 5, 6, 7].map(|len| sweep(len, &mut tally)), [1, 2, 6, 21, 112, 853]);
    println!("{} cases: {tally:?}", tally.total());
    assert!(tally.open() == 0 && tally.of("seven-cells") > 0);
}

#[test]
fn wilsons_exception_reaches_one_order_in_six() {
    let edges = vec![(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 0), (0, 6), (3, 6)];
    let mut tally = Tally::default();
    // These are all the goals with the hole on cell 0.
    first_arrangements(&mut Rng::with_seed(1), &edges, (0..7).collect(), 720, &mut tally);
    assert_eq!((tally.of("possible"), tally.of("seven-cells")), (120, 600));
}

fn random_sparse(graphs: u64, most_cells: u32) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..graphs {
        let rng = &mut Rng::with_seed(seed);
        let len = rng.u32(6..=most_cells);
        let cycles = rng.u32(0..=3);
        let edges = sparse_graph(rng, len, cycles);
        let holes = rng.choice([1, 1, 2, 2, 3, 4, 5]).unwrap();
        let start = random_position(rng, len, len - holes);
        let mut reachable = FxHashMap::default();
        flood(&edges, &start, 0, &mut reachable);
        for _ in 0..30 {
            let mut goal = stirred(rng, &edges, &start, 400);
            for _ in 0..rng.u8(..3) {
                goal.swap(rng.usize(..start.len()), rng.usize(..start.len()));
            }
            tally.judge(&fixed_puzzle(&edges, &start, &goal), reachable.contains_key(&goal));
        }
    }
    assert_eq!((tally.total() as u64, tally.open()), (30 * graphs, 0));
    assert!(["possible", "no-passing", "ring-order", "parity"].iter().all(|kind| tally.of(kind) > 0), "{tally:?}");
    tally
}

#[test]
fn equals_brute_force_on_random_sparse_graphs() {
    random_sparse(400, 8);
}

#[test]
#[ignore = "takes minutes"]
fn equals_brute_force_on_many_random_sparse_graphs() {
    println!("{:?}", random_sparse(10_000, 10));
}

#[test]
fn loose_goals_get_sound_verdicts() {
    let mut tally = Tally::default();
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let len = rng.u32(3..=8);
        let cycles = rng.u32(0..=2);
        let mut edges = sparse_graph(rng, len, cycles);
        let holes = rng.u32(0..len).min(rng.u32(1..len));
        let start = random_position(rng, len, len - holes);
        let mut goal = stirred(rng, &edges, &start, 200);
        let solvable = loose_puzzle(rng, &edges, &start, &goal, true);
        goal.swap(rng.usize(..start.len()), rng.usize(..start.len()));
        if seed % 5 == 0 {
            edges.swap_remove(0);
        }
        let puzzle = loose_puzzle(rng, &edges, &start, &goal, seed % 2 == 0);
        if let Some(obstacle) = tally.judge(&puzzle, brute_force(&*puzzle).is_some()) {
            assert!(confirm_on(&solvable, obstacle.clone()).err().is_some(), "{obstacle:?} {solvable:?}");
        }
    }
    assert_eq!(tally.total(), 4000, "{tally:?}");
    let kinds = ["cut-off", "too-few-pieces", "too-few-goals", "no-hole", "no-passing", "ring-order", "parity"];
    assert!(kinds.iter().all(|kind| tally.of(kind) > 0), "{tally:?}");
}

#[test]
fn holds_on_grids_with_any_leaps_and_either_count() {
    let mut rng = Rng::with_seed(4);
    let mut tally = Tally::default();
    while tally.total() < 1500 {
        if let Some(puzzle) = random_puzzle(&mut rng).finite().filter(|puzzle| puzzle.pebbles().is_some()) {
            tally.judge(&puzzle, brute_force(&*puzzle).is_some());
        }
    }
    assert!((1..tally.total()).contains(&tally.of("possible")), "{tally:?}");
}
