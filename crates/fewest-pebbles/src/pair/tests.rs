use std::sync::Arc;

use fastrand::Rng;
use fewest_base::graph::Graph;
use fewest_model::plain;
use fewest_model::puzzle::{Board, Named, Setup};
use fewest_testing as testing;
use fewest_testing::brute_force;

use super::fields::{Ends, Journey, distances_avoiding};
use super::*;

/// What `pair` alone makes of the puzzle. It must settle it, and its plan must replay.
pub(super) fn optimum(puzzle: &Finite, plan: bool) -> Option<u64> {
    let mut incumbent = Incumbent::new(puzzle);
    if !incumbent.is_settled() {
        solve(
            &puzzle.pebbles().unwrap(),
            &Options { plan, ..Options::default() },
            &Budget::unlimited(),
            &mut incumbent,
        )
        .unwrap();
    }
    assert!(incumbent.impossible || incumbent.cost() == Some(incumbent.bound()), "not settled: {puzzle:?}");
    if plan && !incumbent.impossible {
        assert_eq!(plain::replay(puzzle, incumbent.steps().unwrap()).ok(), incumbent.cost(), "{puzzle:?}");
    }
    incumbent.cost()
}

fn assert_equals_brute_force(puzzle: &Finite) {
    assert_eq!(optimum(puzzle, true), brute_force(puzzle), "{puzzle:?}");
}

/// The edges of every graph on this many cells, once for each shape.
fn all_graphs(cells: u32) -> Vec<Vec<(u32, u32)>> {
    let pairs: Vec<(u32, u32)> = (0..cells).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    let edges =
        |set: usize| pairs.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, edge)| *edge);
    let mut seen = vec![false; 1 << pairs.len()];
    let mut graphs = Vec::new();
    for set in 0..seen.len() {
        if seen[set] {
            continue;
        }
        seen[set] = true;
        graphs.push(edges(set).collect());
        // Exchanging neighbouring numbers reaches every renumbering.
        let mut stack = vec![set];
        while let Some(set) = stack.pop() {
            for low in 1..cells {
                let rename = |cell: u32| if cell == low || cell + 1 == low { 2 * low - 1 - cell } else { cell };
                let bit = |a: u32, b: u32| 1usize << (a.max(b) * (a.max(b) - 1) / 2 + a.min(b));
                let renamed: usize = edges(set).map(|(a, b)| bit(rename(a), rename(b))).sum();
                if !seen[renamed] {
                    seen[renamed] = true;
                    stack.push(renamed);
                }
            }
        }
    }
    graphs
}

/// Tries all starts and goals, with two labels and with one. Returns how many there were.
fn try_all_placements(cells: u32, edges: &[(u32, u32)]) -> usize {
    let places: Vec<_> = (0..cells).flat_map(|a| (0..cells).map(move |b| (a, b))).filter(|(a, b)| a != b).collect();
    let mut cases = 0;
    for (&(a, b), &(a_goal, b_goal)) in places.iter().flat_map(|start| places.iter().map(move |goal| (start, goal))) {
        for label in [1, 0].into_iter().take(if a_goal < b_goal { 2 } else { 1 }) {
            assert_equals_brute_force(&testing::on_graph(cells, edges, &[(0, a, a_goal), (label, b, b_goal)]));
            cases += 1;
        }
    }
    cases
}

fn try_all_graphs(cells: u32) -> (usize, usize) {
    let graphs = all_graphs(cells);
    (graphs.len(), graphs.iter().map(|edges| try_all_placements(cells, edges)).sum())
}

#[test]
fn equals_brute_force_on_every_graph_of_up_to_five_cells() {
    assert_eq!([2, 3, 4, 5].map(try_all_graphs), [(2, 12), (4, 216), (11, 2376), (34, 20_400)]);
}

#[test]
#[ignore = "takes about a minute"]
fn equals_brute_force_on_every_graph_of_six_and_seven_cells() {
    assert_eq!([6, 7].map(try_all_graphs), [(156, 210_600), (1044, 2_762_424)]);
}

/// Long corridors with few junctions and rings, where two pebbles are most in each other's way.
fn sparse_graph(rng: &mut Rng, cells: u32, most_chords: u32) -> Vec<(u32, u32)> {
    let forks = rng.u32(2..12);
    let mut edges: Vec<_> =
        (1..cells).map(|cell| (cell, if rng.u32(..forks) == 0 { rng.u32(..cell) } else { cell - 1 })).collect();
    edges.extend((0..rng.u32(..=most_chords)).map(|_| (rng.u32(..cells), rng.u32(..cells))));
    let mut numbers: Vec<u32> = (0..cells).collect();
    rng.shuffle(&mut numbers);
    edges.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize])).collect()
}

/// Two starts and two goals, which often coincide.
fn placement<T: Copy>(rng: &mut Rng, cells: &mut [T]) -> [T; 4] {
    rng.shuffle(cells);
    let (a, b) = (cells[0], cells[1]);
    let pool = rng.usize(2..=6).min(cells.len());
    rng.shuffle(&mut cells[..pool]);
    [a, b, cells[0], cells[1]]
}

fn random_graph_puzzle(rng: &mut Rng) -> Arc<Finite> {
    let cells = rng.u32(4..=26);
    let edges = sparse_graph(rng, cells, 3);
    let [a, b, a_goal, b_goal] = placement(rng, &mut Vec::from_iter(0..cells));
    testing::on_graph(cells, &edges, &[(0, a, a_goal), (u32::from(rng.u8(..8) > 0), b, b_goal)])
}

fn random_grid_puzzle(rng: &mut Rng) -> Arc<Finite> {
    let width = rng.usize(2..=7);
    let height = rng.usize(1..=6);
    let walls = rng.u8(..55);
    let mut cells: Vec<_> = (0..width * height).map(|cell| (cell % width, cell / width)).collect();
    cells.retain(|&(x, y)| (y == 0 && x < 2) || rng.u8(..100) >= walls);
    let mut setup = Setup::new(Board::grid(width, height, |x, y| cells.contains(&(x, y))).unwrap());
    let [a, b, a_goal, b_goal] = placement(rng, &mut cells);
    setup.rule(rng.choice([Named::Step, Named::Knight, Named::King]).unwrap().into());
    setup.piece("A", a, a_goal).piece(if rng.u8(..8) == 0 { "A" } else { "B" }, b, b_goal);
    setup.build().unwrap().finite().unwrap()
}

#[test]
fn equals_brute_force_on_sparse_graphs_and_for_steppers_knights_and_kings() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..6000 {
        assert_equals_brute_force(&random_graph_puzzle(&mut rng));
        assert_equals_brute_force(&random_grid_puzzle(&mut rng));
    }
}

#[test]
#[ignore = "takes a few minutes"]
fn equals_brute_force_on_a_million_random_puzzles() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500_000 {
        assert_equals_brute_force(&random_graph_puzzle(&mut rng));
        assert_equals_brute_force(&random_grid_puzzle(&mut rng));
    }
}

#[test]
fn replacement_paths_equal_a_search_without_each_cell() {
    let mut rng = Rng::with_seed(3);
    let budget = Budget::unlimited();
    let mut detours = 0;
    for _ in 0..20_000 {
        let cells = rng.u32(4..60);
        let graph = Graph::from_edges(cells as usize, sparse_graph(&mut rng, cells, 12));
        let [a, b, a_goal, b_goal] = placement(&mut rng, &mut Vec::from_iter(0..cells));
        let [starts, goals] = [[a, b], [a_goal, b_goal]].map(|ends| Ends::new(&graph, ends, 1, &budget).unwrap());
        let journey = Journey { from: starts.field(0), to: goals.field(0) };
        let route = journey.route(&graph, &budget).unwrap();
        let useful = if rng.bool() { UNREACHED } else { route.len() as u32 + rng.u32(..8) };
        let lengths = replacement::lengths_without(&graph, journey, &route, useful, &budget).unwrap();
        for (&cell, length) in route.iter().zip(lengths) {
            let without = distances_avoiding(&graph, a, cell, &budget).unwrap()[a_goal as usize];
            let expected = if cell == a { UNREACHED } else { without };
            assert_eq!(length.min(useful), expected.min(useful), "{graph:?} {route:?} {cell}");
            detours += usize::from(expected < useful);
        }
    }
    assert!(detours > 0, "no cell had a way round it");
}

#[test]
fn limits_leave_only_true_claims() {
    let mut setup = Setup::new(Board::grid(200, 200, |x, y| x % 2 == 0 || y == 0).unwrap());
    setup.piece("A", (0, 199), (198, 199)).piece("B", (198, 199), (0, 199));
    let puzzle = setup.build().unwrap().finite().unwrap();
    let run = |plan: bool, budget: Budget| {
        let mut incumbent = Incumbent::new(&*puzzle);
        let stop =
            solve(&puzzle.pebbles().unwrap(), &Options { plan, ..Options::default() }, &budget, &mut incumbent).err();
        assert!(
            !incumbent.impossible && incumbent.bound() <= 1194 && incumbent.cost() == stop.is_none().then_some(1194)
        );
        (stop, incumbent.bound())
    };
    assert_eq!(run(true, Budget::unlimited().memory_limit(1000)), (Some(Stop::Memory), 2));
    assert_eq!(run(false, Budget::unlimited().memory_limit(1000)), (Some(Stop::Memory), 2));

    assert_eq!(run(true, Budget::unlimited().stop_when(|| Some(Stop::Interrupt))), (Some(Stop::Interrupt), 1194));
    assert_eq!(run(true, Budget::unlimited().memory_limit(1 << 20)), (None, 1194));
}

#[test]
fn the_bound_stands_where_its_plan_does_not_fit() {
    let snake = |x, y| y % 2 == 0 || x == if y % 4 == 1 { 199 } else { 0 } || (x, y) == (198, 1);
    let mut setup = Setup::new(Board::grid(200, 199, snake).unwrap());
    setup.piece("A", (0, 0), (0, 198)).piece("B", (0, 198), (0, 0));
    let puzzle = setup.build().unwrap().finite().unwrap();
    let budget = Budget::unlimited().memory_limit(200_000);
    let mut incumbent = Incumbent::new(&*puzzle);
    let stop = solve(&puzzle.pebbles().unwrap(), &Options::default(), &budget, &mut incumbent).err();
    assert_eq!((stop, incumbent.bound(), incumbent.cost()), (Some(Stop::Memory), 40_194, None));
}
