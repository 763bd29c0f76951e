//! What one call of `solve` costs when there is almost nothing to do. Run with `cargo bench --bench tiny`.

use std::hint::black_box;
use std::time::Instant;

use fewest::{Budget, Options, Puzzle, Solver};

const CALLS: u32 = 200_000;

const PUZZLES: [(&str, &str); 3] = [
    ("A bishop on 8×8", "board = '8x8'\nmoves = 'bishop'\nstart = { B = 'a1' }\ngoal = { B = 'c1' }"),
    ("Three checkers", "board = 'line'\nmoves = 'mirror'\nstart = { o = [1, 2, 3] }\ngoal = { o = [0, 3, 5] }"),
    ("Two pass at a side cell", "start = '#.#/A.B'\ngoal = '#.#/B.A'"),
];

fn nanoseconds(puzzle: &Puzzle, with_plan: bool) -> u128 {
    let options = Options { plan: with_plan, ..Options::default() };
    let solver = Solver::new(options);
    let budget = Budget::unlimited();
    let start = Instant::now();
    for _ in 0..CALLS {
        black_box(solver.solve(black_box(puzzle), &budget));
    }
    (start.elapsed() / CALLS).as_nanos()
}

fn main() -> Result<(), fewest::Error> {
    println!("| Puzzle | Without the plan, ns | With it, replayed, ns |\n|---|--:|--:|");
    for (name, text) in PUZZLES {
        let puzzle = text.parse()?;
        println!("| {name} | {} | {} |", nanoseconds(&puzzle, false), nanoseconds(&puzzle, true));
    }
    Ok(())
}
