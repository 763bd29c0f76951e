//! Programs written for one puzzle each with the `pathfinding` crate. `bench/search.py` times them beside `fewest`.
//!
//! Arguments: `astar` or `idastar`, `step` or `knight`, the width, and the start and the goal with one character for
//! each cell (`.` is the only hole and `#` a wall). It prints the fewest moves. Without arguments it times both
//! methods on the hardest 8-puzzle.

use std::time::Instant;

use pathfinding::prelude::{astar, dijkstra_all, idastar};

const MOST_CELLS: usize = 49;
const STEP: &[(i32, i32)] = &[(0, -1), (-1, 0), (1, 0), (0, 1)];
const KNIGHT: &[(i32, i32)] = &[(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];

/// The heuristic, a sum of distances to the nearest goal, is kept up move by move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position<const N: usize> {
    hole: u8,
    estimate: u8,
    cells: [u8; N],
}

fn solve<const N: usize>(method: &str, leaps: &[(i32, i32)], width: usize, start: &[u8], goal: &[u8]) -> Option<u32> {
    let neighbours_of = |cell: usize| {
        let leap = |&(dx, dy): &(i32, i32)| {
            let x = (cell % width).checked_add_signed(dx as isize).filter(|&x| x < width)?;
            let next = (cell / width).checked_add_signed(dy as isize)? * width + x;
            (*goal.get(next)? != b'#').then_some(next)
        };
        leaps.iter().filter_map(leap).collect::<Vec<_>>()
    };
    let neighbours: Vec<_> = (0..goal.len()).map(neighbours_of).collect();
    let mut distances = [[u8::MAX; N]; 256];
    for (home, &label) in goal.iter().enumerate() {
        distances[label as usize][home] = 0;
        for (cell, (_, distance)) in dijkstra_all(&home, |&cell| neighbours[cell].iter().map(|&next| (next, 1))) {
            distances[label as usize][cell] = distances[label as usize][cell].min(distance);
        }
    }

    let pieces = start.iter().enumerate().filter(|(_, label)| !b".#".contains(label));
    let estimate = pieces.map(|(cell, &label)| distances[label as usize][cell]).sum();
    let hole = start.iter().position(|&label| label == b'.')? as u8;
    let start =
        Position { hole, estimate, cells: std::array::from_fn::<_, N, _>(|cell| *start.get(cell).unwrap_or(&0)) };
    let moves = |&position: &Position<N>| {
        let to = position.hole as usize;
        let distances = &distances;
        neighbours[to].iter().map(move |&from| {
            let mut next = position;
            let of_tile = &distances[position.cells[from] as usize];
            next.cells.swap(from, to);
            (Position { hole: from as u8, estimate: next.estimate - of_tile[from] + of_tile[to], ..next }, 1)
        })
    };
    let estimate = |at: &Position<N>| u32::from(at.estimate);
    let is_goal = |at: &Position<N>| at.estimate == 0;
    let found = if method == "astar" {
        astar(&start, moves, estimate, is_goal)
    } else {
        idastar(&start, moves, estimate, is_goal)
    };
    found.map(|(_, cost)| cost)
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [method, rule, width, start, goal] = arguments.as_slice() else {
        for method in ["astar", "idastar"] {
            let began = Instant::now();
            assert_eq!(solve::<16>(method, STEP, 3, b"8672543.1", b"12345678."), Some(31));
            println!("{method} on the hardest 8-puzzle: {:.1?}", began.elapsed());
        }
        return;
    };
    let solve = match goal.len() {
        ..=16 => solve::<16>,
        17..=25 => solve::<25>,
        _ => solve::<MOST_CELLS>,
    };
    let leaps = if rule == "knight" { KNIGHT } else { STEP };
    let width = width.parse().expect("a width");
    println!("{}", solve(method, leaps, width, start.as_bytes(), goal.as_bytes()).expect("a plan exists"));
}
