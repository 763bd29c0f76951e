//! The guide's five state spaces at a large size, beside the `pathfinding` crate. It prints a Markdown table.
//!
//! Both get the same states and the same function for the moves. Each run is a process of its own, for its peak memory.

#![allow(dead_code)]

#[path = "../examples/amphipod.rs"]
mod amphipod;
#[path = "../examples/bloxorz.rs"]
mod bloxorz;
#[path = "../examples/hanoi.rs"]
mod hanoi;
#[path = "../examples/keys_and_doors.rs"]
mod keys_and_doors;
#[path = "../examples/tilt.rs"]
mod tilt;

use std::hash::Hash;
use std::process::Command;
use std::time::Instant;

use fastrand::Rng;
use fewest::Budget;
use fewest::search::{Problem, State};
use smallvec::SmallVec;

const THREADS: usize = 2;
const SPACES: [(&str, Search); 5] = [
    ("Tilt, 8×8 with 20 sliders", tilt),
    ("Bloxorz, 2000×2000", bloxorz),
    ("Keys and doors, 14 keys in 41×41", keys_and_doors),
    ("Amphipod, 5 rooms of 3", amphipod),
    ("Hanoi, 4 pegs and 12 discs", hanoi),
];

#[derive(Clone, Copy)]
enum Solver {
    Fewest,
    Pathfinding,
}

/// The optimum, and the states that `fewest` stored.
type Found = (Option<u64>, u64);
type Search = fn(Solver) -> Found;

/// `pathfinding` asks for a collection of successors. This one needs no allocation.
fn listed<S, T>(moves: impl Fn(&S, &mut Vec<T>)) -> impl FnMut(&S) -> SmallVec<[T; 16]> {
    let mut next = Vec::new();
    move |state| {
        moves(state, &mut next);
        next.drain(..).collect()
    }
}

fn shortest<S: State + Clone + Eq + Hash + Send + Sync>(
    solver: Solver,
    start: S,
    moves: impl Fn(&S, &mut Vec<S>) + Sync,
    is_goal: impl Fn(&S) -> bool + Sync,
    is_reversible: bool,
) -> Found {
    if let Solver::Pathfinding = solver {
        return (pathfinding::prelude::bfs(&start, listed(moves), is_goal).map(|path| path.len() as u64 - 1), 0);
    }
    let problem = Problem::new(start, moves, is_goal).threads(THREADS);
    let outcome = if is_reversible { problem.reversible() } else { problem }.solve(&Budget::unlimited());
    (outcome.optimum(), outcome.states)
}

/// A square drawing with a wall all round.
fn drawing(side: usize, wall: u8, mut mark: impl FnMut() -> u8) -> Vec<u8> {
    let is_inside = |part: usize| (1..=side).contains(&part);
    let row = |y: usize| (0..side + 3).map(move |x| (x, y));
    let marks = (0..side + 2).flat_map(row).map(|(x, y)| match x {
        _ if x == side + 2 => b'\n',
        _ if is_inside(x) && is_inside(y) => mark(),
        _ => wall,
    });
    marks.collect()
}

/// Puts each mark on a random cell that has `free`.
fn scatter(mut drawing: Vec<u8>, free: u8, marks: &str, rng: &mut Rng) -> String {
    let mut places: Vec<usize> = (0..drawing.len()).filter(|&place| drawing[place] == free).collect();
    rng.shuffle(&mut places);
    places.into_iter().zip(marks.bytes()).for_each(|(place, mark)| drawing[place] = mark);
    String::from_utf8(drawing).unwrap()
}

fn tilt(solver: Solver) -> Found {
    let drawing = scatter(drawing(8, b'#', || b'.'), b'.', "O############ggggggggggggggggggbb", &mut Rng::with_seed(7));
    let board = tilt::Board::new(&drawing);
    let start = (tilt::cells(&drawing, "g"), tilt::cells(&drawing, "b"));
    shortest(solver, start, |state, next| board.moves(state, next), |&(green, _)| green == 0, false)
}

fn bloxorz(solver: Solver) -> Found {
    const SIDE: usize = 2000;
    let mut rng = Rng::with_seed(0);
    let drawing = String::from_utf8(drawing(SIDE, b'.', || b"##################w."[rng.usize(..20)])).unwrap();
    let stage = bloxorz::Stage::new(&drawing);
    let [start, goal] = [drawing.find("####"), drawing.rfind("####")].map(|at| (at.unwrap() as u32, bloxorz::STANDING));
    shortest(solver, start, |block, next| stage.moves(block, next), |&block| block == goal, true)
}

fn keys_and_doors(solver: Solver) -> Found {
    let mut rng = Rng::with_seed(0);
    let walls = drawing(41, b'#', || b"....#"[rng.usize(..5)]);
    let drawing = scatter(walls, b'.', "@abcdefghijklmnABCDEFGHIJKLMN", &mut rng);
    let maze = keys_and_doors::Maze::new(&drawing);
    shortest(solver, maze.start, |at, next| maze.moves(at, next), |&(_, keys)| keys == maze.all_keys, false)
}

fn amphipod(solver: Solver) -> Found {
    let start = amphipod::burrow(&["BAD", "CEC", "EAB", "DBD", "ACE"]);
    let goal = amphipod::burrow(&["AAA", "BBB", "CCC", "DDD", "EEE"]);
    let moves = |at: &_, next: &mut _| amphipod::moves(&[1, 3, 10, 30, 100], 3, at, next);
    if let Solver::Pathfinding = solver {
        return (
            pathfinding::prelude::dijkstra(&start, listed(moves), |&at| at == goal).map(|found| found.1.into()),
            0,
        );
    }
    let outcome = Problem::with_costs(start, moves, |&at| at == goal).threads(THREADS).solve(&Budget::unlimited());
    (outcome.optimum(), outcome.states)
}

fn hanoi(solver: Solver) -> Found {
    const DISCS: u32 = 12;
    shortest(solver, 0, |&state, next| hanoi::moves(DISCS, state, next), |&state| state == hanoi::goal(DISCS), true)
}

/// What one run has printed.
struct Run {
    optimum: String,
    states: f64,
    seconds: f64,
    mebibytes: f64,
}

fn run_here(space: usize, solver: Solver) {
    let start = Instant::now();
    let (optimum, states) = SPACES[space].1(solver);
    let seconds = start.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status").expect("the peak memory is read from /proc");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()).unwrap();
    println!("{} {states} {seconds} {kibibytes}", optimum.map_or("none".to_owned(), |cost| cost.to_string()));
}

fn run_apart(space: usize, solver: &str) -> Run {
    let output = Command::new(std::env::current_exe().unwrap()).args([solver, &space.to_string()]).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let words: Vec<&str> = printed.split_whitespace().collect();
    let [states, seconds, kibibytes] = [1, 2, 3].map(|index| words[index].parse::<f64>().unwrap());
    Run { optimum: words[0].to_owned(), states, seconds, mebibytes: kibibytes / 1024.0 }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.first().map(String::as_str) {
        Some("fewest") => return run_here(words[1].parse().unwrap(), Solver::Fewest),
        Some("pathfinding") => return run_here(words[1].parse().unwrap(), Solver::Pathfinding),
        _ => {}
    }
    println!("| Space | Optimum | Million states | `fewest` | `pathfinding` | Speed | Memory |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (space, (name, _)) in SPACES.iter().enumerate() {
        let [ours, theirs] = ["fewest", "pathfinding"].map(|solver| run_apart(space, solver));
        assert_eq!(ours.optimum, theirs.optimum, "{name}");
        let [our_cost, their_cost] =
            [&ours, &theirs].map(|run| format!("{:.2} s, {:.0} MiB", run.seconds, run.mebibytes));
        println!(
            "| {name} | {} | {:.1} | {our_cost} | {their_cost} | {:.1} times | {:.0}% |",
            ours.optimum,
            ours.states / 1e6,
            theirs.seconds / ours.seconds,
            100.0 * ours.mebibytes / theirs.mebibytes
        );
    }
}
