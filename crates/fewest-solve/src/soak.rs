//! Every method against the plain search, on random puzzles: all together as `solve` takes them, and each alone.
//!
//! Alone, a method need not settle a puzzle. But its plan must replay, its bound must hold, and `check` must agree.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::in_parallel;
use fewest_base::work::MILLISECOND;
use fewest_check::Ruling;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::{Answer, Status};
use fewest_model::plain::{self, Outcome};
use fewest_model::puzzle::{Board, Feature, Layout, Named, Puzzle, Setup};
use fewest_pebbles::construct::CONSTRUCT;
use fewest_portfolio::{Options, publish};
use fewest_testing::{
    brute_force, check_text, encloses, json_of, on_a_strip, random_cars, random_file, random_gliders, random_leaper,
    random_puzzle, random_rule, random_site, random_store, random_toy, random_tree, random_vehicles,
};

use super::Solver;
use super::methods::METHODS;

/// For each way to solve, the puzzles on which it found something. For each feature, those that had it.
type Tally = BTreeMap<&'static str, u64>;

const TOGETHER: [&str; 3] = ["solve", "solve without a plan", "solve, interrupted"];

struct Case<'a> {
    seed: u64,
    puzzle: &'a Puzzle,
    optimum: Option<u64>,
    tally: &'a mut Tally,
}

impl Case<'_> {
    /// Says whether the answer settles the puzzle.
    fn judge(&mut self, way: &'static str, answer: &Answer) -> bool {
        let about = || format!("seed {}, {way}: {} is {:?}", self.seed, json_of(answer), self.optimum);
        assert!(encloses(answer, self.optimum), "{}", about());
        // To check a search, or a cost without its plan, is to do the plain search again.
        let (is_searched, is_full) =
            (matches!(answer.reason.evidence, Evidence::Search(_)), self.seed.is_multiple_of(16));
        // And the walks of one length above the least are too many to list.
        let is_vague = answer.count.adds_lengths() && answer.status == Status::Feasible;
        if answer.method != "none" && (is_full || !is_searched) {
            let keeps_cost = answer.plan.is_some() || answer.cost.is_none() || (is_full && !is_vague);
            let bound_alone = || json_of(&Answer { cost: None, status: Status::Unknown, ..answer.clone() });
            let report = check_text(self.puzzle, &if keeps_cost { json_of(answer) } else { bound_alone() });
            assert_eq!(report.ruling(), Ruling::Verified, "{report}\n{}", about());
        }
        *self.tally.entry(way).or_default() += u64::from(answer.method != "none");
        matches!(answer.status, Status::Optimal | Status::Impossible)
    }

    fn together(&mut self, options: &Options, patience: u32) {
        for (way, plan) in [(TOGETHER[0], true), (TOGETHER[1], false)] {
            let answer = Solver::new(Options { plan, ..options.clone() }).solve(self.puzzle, &Budget::unlimited());
            assert!(self.judge(way, &answer), "seed {}, {way}", self.seed);
        }
        let looks = AtomicU32::new(0);
        let is_cut = move || (looks.fetch_add(1, Relaxed) >= patience).then_some(Stop::Interrupt);
        self.judge(
            TOGETHER[2],
            &Solver::new(options.clone()).solve(self.puzzle, &Budget::unlimited().stop_when(is_cut)),
        );
    }

    /// Every other time there is a long plan to begin with, for the methods that only shorten one.
    fn each_alone(&mut self, options: &Options) {
        // Only memory ends a search of an endless board.
        let budget =
            &Budget::unlimited().memory_limit(if self.puzzle.finite().is_some() { usize::MAX } else { 1 << 17 });
        let solver = Solver::new(options.clone());
        let task = solver.task(self.puzzle, budget);
        for entry in METHODS {
            let (Some(mut method), mut incumbent) = (task.start(entry), task.at_a_glance()) else { continue };
            if let Some(mut construct) = task.start(&CONSTRUCT).filter(|_| self.seed % 2 == 1) {
                construct.advance(0, budget, &mut incumbent).unwrap();
                incumbent.method = "none";
            }
            for work in [MILLISECOND / 4, MILLISECOND / 8] {
                match (!incumbent.is_settled()).then(|| method.advance(work, budget, &mut incumbent)) {
                    Some(Ok(Some(_))) => {}
                    Some(Err(stop)) if self.puzzle.finite().is_some() => panic!("seed {}: {stop}", self.seed),
                    _ => break,
                }
            }
            assert!(!incumbent.plan_exists || self.optimum.is_some(), "seed {}, {}", self.seed, entry.name);
            self.judge(entry.name, &publish(&task, incumbent, None));
        }
    }
}

/// Three checkers. The plain search of an endless board stops at a depth that no answer here reaches.
fn on_the_line(rng: &mut Rng) -> (Puzzle, Option<u64>) {
    let mut setup = Setup::new(Board::line());
    let [starts, goals] = [0; 2].map(|_| rng.choose_multiple(-2..4, 3));
    let first_goal = rng.usize(..3);
    for (piece, start) in starts.into_iter().enumerate() {
        setup.piece(["a", "b", "c"][rng.usize(..=piece)], start, goals[(first_goal + piece) % 3]);
    }
    setup.rule(Named::Mirror.into());
    let puzzle = setup.build().unwrap();
    let Layout::Open(open) = &puzzle.0 else { panic!("the line is open") };
    let found = plain::shortest(open, 7, &Budget::unlimited());
    (puzzle, if let Outcome::Found { cost, .. } = found { Some(cost) } else { None })
}

/// Names the seed and the puzzle of a case in which the library panics.
struct Seed(u64, String);

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("at seed {}: {}", self.0, self.1);
        }
    }
}

fn one_case(seed: u64, tally: &mut Tally) {
    let (rng, mut name) = (&mut Rng::with_seed(seed), Seed(seed, String::new()));
    let solved = |puzzle: Puzzle| (puzzle.clone(), brute_force(&*puzzle.finite().unwrap()));
    let (puzzle, optimum) = match rng.u8(..51) {
        43.. => solved(random_vehicles(rng)),
        42 => solved(random_tree(rng, 6 + seed as u32 % 7, 1 + seed as u32 % 5)),
        36 => solved(random_file(rng)),
        37 | 38 => solved(random_leaper(rng, 8 + seed as i64 % 2)),
        39 | 40 => solved(on_a_strip(rng, |_| Named::Rook.into())),
        0 => on_the_line(rng),
        1 => solved(on_a_strip(rng, |_| Named::Step.into())),
        2 => solved(on_a_strip(rng, random_rule)),
        3 | 4 => solved(random_store(rng)),
        5..=8 => solved(random_site(rng)),
        9 => solved(random_cars(rng)),
        10 => solved(random_gliders(rng)),
        11..=20 => solved(random_toy(rng)),
        _ => solved(random_puzzle(rng)),
    };
    name.1 = puzzle.to_json().unwrap_or_default();
    for feature in Feature::ALL {
        *tally.entry(feature.phrase()).or_default() += u64::from(puzzle.features().has(*feature));
    }
    let options = Options { seed, threads: if seed.is_multiple_of(50) { 2 } else { 1 }, ..Options::default() };
    let mut case = Case { seed, puzzle: &puzzle, optimum, tally };
    case.together(&options, rng.u32(..4));
    if optimum != Some(0) {
        case.each_alone(&Options { plan: !seed.is_multiple_of(3), ..options });
    }
}

fn soak(seeds: Range<u64>, threads: usize) {
    let tallies = in_parallel(0..threads, |thread| {
        let mut tally = Tally::new();
        let cases = seeds.clone().skip(thread).step_by(threads).map(|seed| one_case(seed, &mut tally)).count();
        (tally, cases as u64)
    });
    let puzzles = seeds.end - seeds.start;
    assert_eq!(tallies.iter().map(|tally| tally.1).sum::<u64>(), puzzles);
    let features = Feature::ALL.iter().map(|feature| feature.phrase());
    let names = TOGETHER.into_iter().chain(METHODS.iter().map(|entry| entry.name)).chain(features);
    let counts = names.map(|name| (name, tallies.iter().filter_map(|tally| tally.0.get(name)).sum::<u64>()));
    let counts = counts.inspect(|(name, count)| println!("{name}: {count} of {puzzles} puzzles"));
    assert_eq!(counts.filter(|(_, count)| *count <= puzzles / 200).collect::<Vec<_>>(), []);
}

#[test]
fn two_thousand_puzzles() {
    soak(0..2000, 1);
}

/// `FEWEST_SEEDS=FIRST..END` picks others.
#[test]
#[ignore = "takes hours"]
fn ten_million_puzzles() {
    let seeds = std::env::var("FEWEST_SEEDS").unwrap_or_else(|_| "10000000..20000000".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    soak(first.parse().unwrap()..end.parse().unwrap(), std::thread::available_parallelism().map_or(1, usize::from));
}
