//! Prints the median microseconds of reading, and of solving, the puzzle that is given as the argument.
//!
//! `bench/python.py` compares the Python package with this.

use std::hint::black_box;
use std::time::Instant;

use fewest::{Budget, Error, Options, Puzzle, Solver};

fn median_microseconds<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..1001).map(once).collect();
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn main() -> Result<(), Error> {
    let text = std::env::args().nth(1).unwrap_or_default();
    let puzzle: Puzzle = text.parse()?;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let solver = Solver::new(Options { threads, ..Options::default() });
    let reading = median_microseconds(|| text.parse::<Puzzle>());
    let solving = median_microseconds(|| solver.solve(&puzzle, &Budget::unlimited()));
    println!("{reading} {solving}");
    Ok(())
}
