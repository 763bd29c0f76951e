use std::sync::Arc;

use fastrand::Rng;
use fewest_model::puzzle::{Finite, MoveGraph, Setup};
use fewest_portfolio::{Incumbent, Options};
use fewest_testing::brute_force;

use super::*;
use crate::pair::on_graph;
use crate::pair::tests::optimum;

fn exchange(grid: &Grid, a: Point, b: Point) -> Arc<Finite> {
    let mut setup = Setup::new(grid.clone().into());
    setup.piece("A", (a[0], a[1]), (b[0], b[1])).piece("B", (b[0], b[1]), (a[0], a[1]));
    setup.build().unwrap().finite().unwrap()
}

fn cells(grid: &Grid) -> Vec<Point> {
    (0..grid.slots() as u32).filter(|&cell| grid.contains(cell)).map(|cell| grid.coordinates(cell).into()).collect()
}

/// Returns the number of cases.
fn try_all_walls(width: usize, height: usize) -> usize {
    let mut cases = 0;
    for open in 0..1u32 << (width * height) {
        let grid = Grid::from_fn(width, height, |x, y| open >> (y * width + x) & 1 == 1);
        let cells = cells(&grid);
        for (a, b) in (0..cells.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let puzzle = exchange(&grid, cells[a], cells[b]);
            assert_eq!(optimum(&puzzle, false), brute_force(&*puzzle), "{puzzle:?}");
            cases += 1;
        }
    }
    cases
}

#[test]
fn equals_brute_force_with_all_walls_on_small_grids() {
    assert_eq!([try_all_walls(3, 3), try_all_walls(5, 2)], [36 << 7, 45 << 8]);
}

#[test]
#[ignore = "takes about a minute"]
fn equals_brute_force_with_all_walls_on_four_by_four() {
    assert_eq!(try_all_walls(4, 4), 120 << 14);
}

/// Scattered walls, or a few wandering corridors. Sizes straddle those of tiles and of words.
fn random_grid(rng: &mut Rng) -> Grid {
    let mut side = || rng.choice([2, 5, 7, 8, 9, 16, 31, 63, 64, 65, 70, 128, 140]).unwrap();
    let (width, height) = (side(), side());
    if rng.u8(..3) == 0 {
        let walls = rng.u8(..45);
        return Grid::from_fn(width, height, |x, y| x + y <= 1 || rng.u8(..100) >= walls);
    }
    let mut open = vec![vec![false; width]; height];
    open[0][0] = true;
    open[0][1] = true;
    let mut here = [0, 0];
    let straightness = rng.choice([2, 10, 100]).unwrap();
    let pitch = rng.usize(1..=3);
    for _ in 0..rng.choice([3, 6, 12, 40, 400]).unwrap() {
        let heading = Heading(rng.u8(..4));
        for _ in 0..pitch * rng.usize(1..=straightness) {
            let next = heading.step(here);
            if let Some(cell) = open.get_mut(next[1] as usize).and_then(|row| row.get_mut(next[0] as usize)) {
                *cell = true;
                here = next;
            }
        }
    }
    Grid::from_fn(width, height, |x, y| open[y][x])
}

fn two_cells(rng: &mut Rng, grid: &Grid) -> (Point, Point) {
    let cells = cells(grid);
    let first = rng.usize(..cells.len());
    let apart = if rng.bool() { rng.usize(1..cells.len()) } else { rng.usize(1..cells.len().min(5)) };
    (cells[first], cells[(first + apart) % cells.len()])
}

fn by_the_general_method(puzzle: &Finite) -> Option<u64> {
    let MoveGraph::Steps(steps) = puzzle.pebbles().unwrap().graph else { panic!("the pieces step") };
    let goals = [1, 0].map(|piece| puzzle.pieces[piece].start);
    let mut incumbent = Incumbent::new(puzzle);
    on_graph(&steps, puzzle, goals, &Options::default(), &Budget::unlimited(), &mut incumbent).unwrap();
    incumbent.cost()
}

#[test]
fn equals_the_general_method_on_larger_grids() {
    let mut rng = Rng::with_seed(4);
    let mut kinds = [0; 6];
    for _ in 0..1500 {
        let grid = random_grid(&mut rng);
        let (a, b) = two_cells(&mut rng, &grid);
        let puzzle = exchange(&grid, a, b);
        let expected = by_the_general_method(&puzzle);
        assert_eq!([false, true].map(|plan| optimum(&puzzle, plan)), [expected; 2], "{puzzle:?}");
        kinds[match figures(&grid, [a, b].map(|[x, y]| grid.index(x, y)), &Budget::unlimited()).unwrap() {
            Figures::Solved { at_junction: true, .. } => 0,
            Figures::Solved { extra: 0, .. } => 1,
            Figures::Solved { extra: 2, .. } => 2,
            Figures::Solved { .. } => 3,
            Figures::Apart { .. } => 4,
            Figures::Corridor { .. } => 5,
        }] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 0), "{kinds:?}");
}

#[test]
fn arms_are_the_same_by_cells_and_by_words() {
    let mut rng = Rng::with_seed(6);
    let budget = Budget::unlimited();
    let mut long = 0;
    for _ in 0..1000 {
        let grid = random_grid(&mut rng);
        let (a, b) = two_cells(&mut rng, &grid);
        let [by_cells, by_words] = [u64::MAX, 0]
            .map(|steps_by_cell| Maze { steps_by_cell, ..Maze::new(&grid, &budget) }.arms(a, b, &[]).unwrap());
        assert_eq!(by_cells, by_words, "{grid:?} {a:?} {b:?}");
        long += by_cells.iter().filter(|arm| arm.length > 16).count();
    }
    assert!(long > 0, "no arm was long");
}

/// Breadth-first search that counts routes.
fn count_routes(grid: &Grid, query: Query) -> Option<Shortest> {
    let index = |[x, y]: Point| grid.index(x, y) as usize;
    let mut found = vec![None; grid.slots()];
    found[index(query.from)] = Some(Shortest { length: 0, is_unique: true });
    let mut queue = std::collections::VecDeque::from([(query.from, query.exits)]);
    while let Some((here, exits)) = queue.pop_front() {
        let route: Shortest = found[index(here)].unwrap();
        for next in exits.iter().map(|heading| heading.step(here)) {
            match &mut found[index(next)] {
                Some(known) => known.is_unique &= known.length != route.length + 1,
                unseen => {
                    *unseen = Some(Shortest { length: route.length + 1, ..route });
                    queue.push_back((next, Exits::at(grid, next)));
                }
            }
        }
    }
    found[index(query.to)].filter(|route| route.length <= query.limit)
}

#[test]
fn both_searches_equal_counting_routes_on_every_kind_of_grid() {
    let mut rng = Rng::with_seed(5);
    let budget = Budget::unlimited();
    let mut unique = 0;
    for _ in 0..1500 {
        let grid = random_grid(&mut rng);
        let (from, to) = two_cells(&mut rng, &grid);
        let exits = Exits::at(&grid, from).without(Heading(rng.u8(..8)));
        let query = Query { from, exits, to, limit: if rng.bool() { u64::MAX } else { rng.u64(..60) } };
        let expected = count_routes(&grid, query);
        assert_eq!(flood::shortest(&grid, query, &budget), Ok(expected), "{grid:?} {query:?}");
        assert_eq!(
            Corridors::new(&grid, &budget).unwrap().shortest(query, &budget),
            Ok(expected),
            "{grid:?} {query:?}"
        );
        let mut filled = Corridors::new(&grid, &budget).unwrap();
        filled.fill_dead_ends([from, to], &budget).unwrap();
        assert_eq!(filled.shortest(query, &budget), Ok(expected), "{grid:?} {query:?}");
        unique += usize::from(expected.is_some_and(|route| route.is_unique));
    }
    assert!((1..1500).contains(&unique), "{unique}");
}
