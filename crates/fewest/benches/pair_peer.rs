//! An exchange in a 200x200 maze, beside A* on pairs of cells from the `pathfinding` crate.
//!
//! Run with `cargo bench --bench pair_peer`. Both sides start from the maze in memory and build the plan.

use std::time::{Duration, Instant};

use fastrand::Rng;
use fewest::{Board, Budget, Setup, Solver};
use pathfinding::prelude::{astar, dijkstra_all};

const SIDE: usize = 200;

struct Maze {
    open: Vec<bool>,
    ends: [usize; 2],
}

impl Maze {
    /// A depth-first perfect maze inside a border of walls, with the two people in opposite corners.
    fn new(seed: u64) -> Maze {
        let mut rng = Rng::with_seed(seed);
        let first = SIDE + 1;
        let last = (SIDE - 3) * (SIDE + 1);
        let mut open = vec![false; SIDE * SIDE];
        let mut stack = vec![first];
        open[first] = true;
        while let Some(&cell) = stack.last() {
            let is_new = |&next: &usize| next <= last && next % SIDE < SIDE - 1 && !open[next];
            let near = [cell + 2, cell - 2, cell + 2 * SIDE, cell.wrapping_sub(2 * SIDE)];
            match rng.choice(near.into_iter().filter(is_new).collect::<Vec<_>>()) {
                Some(next) => {
                    (open[next], open[(cell + next) / 2]) = (true, true);
                    stack.push(next);
                }
                None => _ = stack.pop(),
            }
        }
        Maze { open, ends: [first, last] }
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        [cell - SIDE, cell - 1, cell + 1, cell + SIDE].into_iter().filter(|&next| self.open[next])
    }

    fn by_fewest(&self) -> usize {
        let [a, b] = self.ends.map(|cell| (cell % SIDE, cell / SIDE));
        let mut setup = Setup::new(Board::grid(SIDE, SIDE, |x, y| self.open[y * SIDE + x]).expect("a small board"));
        setup.piece("A", a, b).piece("B", b, a);
        let answer = Solver::default().solve(&setup.build().expect("a valid puzzle"), &Budget::unlimited());
        answer.plan.expect("a maze has junctions").entries().len()
    }

    /// `estimate(cell, end)` never exceeds the distance from the cell to that end.
    fn by_astar(&self, estimate: impl Fn(usize, usize) -> usize) -> usize {
        let [first, last] = self.ends;
        let moves = |&(a, b): &(usize, usize)| {
            let by_a = self.neighbours(a).map(move |next| (next, b));
            by_a.chain(self.neighbours(b).map(move |next| (a, next))).filter(|(a, b)| a != b).map(|next| (next, 1))
        };
        let found = astar(&(first, last), moves, |&(a, b)| estimate(a, 1) + estimate(b, 0), |&at| at == (last, first));
        found.expect("a maze has junctions").1
    }

    /// On taxicab distances, A* runs for many minutes.
    fn by_astar_on_true_distances(&self) -> usize {
        let tables = self.ends.map(|end| {
            let mut table = vec![0; SIDE * SIDE];
            for (cell, (_, distance)) in dijkstra_all(&end, |&cell| self.neighbours(cell).map(|next| (next, 1))) {
                table[cell] = distance;
            }
            table
        });
        self.by_astar(|cell, end| tables[end][cell])
    }
}

/// The moves, and the median time of as many runs as fit in a fifth of a second.
fn measure(solve: impl Fn() -> usize) -> (usize, Duration) {
    let mut moves = 0;
    let mut times = Vec::new();
    while times.iter().sum::<Duration>() < Duration::from_millis(200) {
        let start = Instant::now();
        moves = solve();
        times.push(start.elapsed());
    }
    times.sort();
    (moves, times[times.len() / 2])
}

fn main() {
    let maze = Maze::new(1);
    let (optimum, ours) = measure(|| maze.by_fewest());
    println!("| Solver | Moves | ms | Ratio |\n|---|--:|--:|--:|");
    let report = |name: &str, (moves, time): (usize, Duration)| {
        assert_eq!(moves, optimum, "{name} disagrees");
        println!("| {name} | {moves} | {:.2} | {:.0} |", time.as_secs_f64() * 1e3, time.div_duration_f64(ours));
    };
    report("`fewest`", (optimum, ours));
    report("A*, true distances", measure(|| maze.by_astar_on_true_distances()));
}
