//! Every method against the plain search, on random puzzles: all together as `solve` takes them, and each alone.
//!
//! Alone, a method need not settle a puzzle. But its plan must replay, its bound must hold, and `check` must agree.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;

use super::fleet::Fleet;
use super::pebbles::construct;
use super::pebbles::{feasibility, pair, retrieval};
use super::portfolio::incumbent::Best;
use super::search::Search;
use super::search::space::StateSpace;
use super::search::space::class::Merging;
use super::{Solver, publish, single, unbounded};
use crate::answer::evidence::Evidence;
use crate::answer::{Answer, Status};
use crate::budget::{Budget, Stop};
use crate::check::Ruling;
use crate::machine::in_parallel;
use crate::plain::{self, Outcome};
use crate::puzzle::{Board, Finite, Layout, Named, Puzzle, Setup};
use crate::solve::Options;
use crate::testing::{
    brute_force, check_text, encloses, json_of, on_a_strip, random_puzzle, random_rule, random_store,
};

const WAYS: [&str; 10] =
    ["solve", "solve, interrupted", "lone", "pair", "verdict", "fleet", "fetch", "search", "mirror", "open"];

/// For each way, the puzzles on which it proved something: an optimum above 0, or that no plan exists.
type Tally = [u64; WAYS.len()];

struct Case<'a> {
    seed: u64,
    puzzle: &'a Puzzle,
    optimum: Option<u64>,
    tally: &'a mut Tally,
}

impl Case<'_> {
    /// Says whether the answer settles the puzzle.
    fn judge(&mut self, way: &str, answer: &Answer) -> bool {
        let about = || format!("seed {}, {way}: {} is {:?}", self.seed, json_of(answer), self.optimum);
        assert!(encloses(answer, self.optimum), "{}", about());
        // To check a search is to do the plain search again.
        if !matches!(answer.reason.evidence, Evidence::Search(_)) || self.seed.is_multiple_of(16) {
            let report = check_text(self.puzzle, &json_of(answer));
            assert_eq!(report.ruling(), Ruling::Verified, "{report}\n{}", about());
        }
        let is_settled = matches!(answer.status, Status::Optimal | Status::Impossible);
        self.tally[WAYS.iter().position(|known| *known == way).unwrap()] +=
            u64::from(is_settled && answer.cost != Some(0.into()));
        is_settled
    }

    fn alone(&mut self, way: &str, finite: &Arc<Finite>, method: impl FnOnce(&mut Best) -> Result<(), Stop>) {
        let mut best = Best::new(finite);
        method(&mut best).unwrap();
        assert!(!best.plan_exists || self.optimum.is_some(), "seed {}, {way}", self.seed);
        self.judge(way, &publish::finite(finite.clone(), best, None, true));
    }
}

fn on_a_finite_board(seed: u64, rng: &mut Rng, tally: &mut Tally) {
    let puzzle = &if rng.u8(..12) == 0 { random_store(rng) } else { random_puzzle(rng) };
    let finite = &puzzle.finite().unwrap();
    let mut case = Case { seed, puzzle, optimum: brute_force(&**finite), tally };
    let options = Options { seed, threads: if seed.is_multiple_of(50) { 2 } else { 1 }, ..Options::default() };
    let (solver, budget) = (Solver::new(options.clone()), &Budget::unlimited());
    assert!(case.judge("solve", &solver.solve(puzzle, budget)), "seed {seed}");
    let (looks, patience) = (AtomicU32::new(0), rng.u32(..4));
    let cut =
        Budget::unlimited().stop_when(move || (looks.fetch_add(1, Relaxed) >= patience).then_some(Stop::Interrupt));
    case.judge("solve, interrupted", &solver.solve(puzzle, &cut));
    if case.optimum == Some(0) {
        return;
    }

    let pooled = finite.pooled();
    let given = pooled.as_ref().unwrap_or(finite);
    if given.pieces.len() == 1 {
        case.alone("lone", finite, |best| single::flood(given, budget, best));
    }
    case.alone("search", finite, |best| {
        let space = StateSpace::new(given, Merging::Role, budget)?;
        Search::new(given, &space, &options, &solver.tables, budget).advance(u64::MAX, budget, best)
    });
    let Some(pebbles) = &given.pebbles() else { return };
    if given.pieces.len() == 2 {
        case.alone("pair", finite, |best| pair::solve(pebbles, &options, budget, best));
    }
    case.alone("verdict", finite, |best| {
        feasibility::decide(pebbles, budget, best)?;
        if best.plan_exists {
            best.offer_plan("verdict", construct::plan(pebbles, budget)?.expect("the planner is complete"));
        }
        Ok(())
    });
    case.alone("fetch", finite, |best| retrieval::improve(pebbles, budget, best));
    case.alone("fleet", finite, |best| Fleet::new(pebbles, &options).advance(300_000, budget, best).map(drop));
}

/// Three checkers on the line. The plain search of an endless board stops at a depth that no answer here reaches.
fn on_the_line(seed: u64, rng: &mut Rng, tally: &mut Tally) {
    let mut setup = Setup::new(Board::line());
    let [starts, goals] = [0; 2].map(|_| rng.choose_multiple(-2..4, 3));
    let first_goal = rng.usize(..3);
    for (piece, start) in starts.into_iter().enumerate() {
        setup.piece(["a", "b", "c"][rng.usize(..=piece)], start, goals[(first_goal + piece) % 3]);
    }
    setup.rule(Named::Mirror.into());
    let puzzle = &setup.build().unwrap();
    let Layout::Open(open) = &puzzle.0 else { panic!("the line is open") };
    let budget = &Budget::unlimited();
    let optimum = if let Outcome::Found { cost, .. } = plain::shortest(open, 7, budget) { Some(cost) } else { None };
    assert!(Case { seed, puzzle, optimum, tally }.judge("mirror", &Solver::default().solve(puzzle, budget)));
}

/// The methods for vast boards, on one that brute force can follow.
fn in_the_open(seed: u64, rng: &mut Rng, tally: &mut Tally) {
    let puzzle = &on_a_strip(rng, |rng| if seed.is_multiple_of(2) { Named::Step.into() } else { random_rule(rng) });
    let Layout::Open(strip) = &puzzle.0 else { panic!("a rectangle is open") };
    let (mut known, budget) = (unbounded::at_a_glance(strip), &Budget::unlimited());
    unbounded::with_room(strip, budget, &mut known).unwrap();
    Case { seed, puzzle, optimum: brute_force(strip), tally }
        .judge("open", &publish::open(strip, known, None, true, budget));
}

fn soak(seeds: Range<u64>, threads: usize) {
    let tallies = in_parallel(0..threads, |thread| {
        let (mut tally, mut puzzles) = (Tally::default(), 0);
        for seed in seeds.clone().skip(thread).step_by(threads) {
            let rng = &mut Rng::with_seed(seed);
            match rng.u8(..25) {
                0 => on_the_line(seed, rng, &mut tally),
                1 | 2 => in_the_open(seed, rng, &mut tally),
                _ => on_a_finite_board(seed, rng, &mut tally),
            }
            puzzles += 1;
        }
        (tally, puzzles)
    });
    let puzzles = seeds.end - seeds.start;
    assert_eq!(tallies.iter().map(|tally| tally.1).sum::<u64>(), puzzles);
    for (index, way) in WAYS.iter().enumerate() {
        let proofs: u64 = tallies.iter().map(|tally| tally.0[index]).sum();
        println!("{way}: {proofs} of {puzzles} puzzles proved");
        assert!(proofs > puzzles / 50, "{way}");
    }
}

#[test]
fn two_thousand_puzzles() {
    soak(0..2000, 1);
}

#[test]
#[ignore = "takes many minutes"]
fn a_million_puzzles() {
    soak(1_000_000..2_000_000, std::thread::available_parallelism().map_or(1, usize::from));
}
