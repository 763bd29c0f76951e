//! Random puzzles through all that can be done with one, against brute force.
//!
//! A new kind of puzzle is a row of `KINDS` in `puzzles.rs`, and then goes through every trial.
//! A new thing to do with a puzzle is a row of [`TRIALS`], and then meets every kind.

mod copies;
mod driving;
mod exploring;
mod generating;
mod playing;
mod puzzles;
mod solving;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use fewest_base::machine::in_parallel;
use fewest_model::puzzle::{Feature, Puzzle};

/// It panics if it finds a fault.
type Trial = (&'static str, fn(&mut Case<'_>));

const TRIALS: [Trial; 6] = [
    ("solving", solving::trial),
    ("copies", copies::trial),
    ("playing", playing::trial),
    ("exploring", exploring::trial),
    ("generating", generating::trial),
    ("driving", driving::trial),
];

/// For each thing that the soak must meet, the puzzles on which it did.
type Tally = BTreeMap<&'static str, u64>;

/// One puzzle in one trial.
struct Case<'a> {
    seed: u64,
    puzzle: &'a Puzzle,
    rng: Rng,
    tally: &'a mut Tally,
}

impl Case<'_> {
    /// The soak fails unless this holds for more than one puzzle in 200, so that no trial passes by doing nothing.
    fn must_meet(&mut self, what: &'static str, holds: bool) {
        *self.tally.entry(what).or_default() += u64::from(holds);
    }
}

#[derive(Default)]
struct Findings {
    puzzles: u64,
    tally: Tally,
    failures: Vec<String>,
}

impl Findings {
    fn add(&mut self, seed: u64, trials: &[Trial]) {
        let mut rng = Rng::with_seed(seed);
        let puzzle = &puzzles::random(&mut rng);
        self.puzzles += 1;
        for (name, trial) in trials {
            let mut case = Case { seed, puzzle, rng: rng.clone(), tally: &mut self.tally };
            if catch_unwind(AssertUnwindSafe(|| trial(&mut case))).is_err() {
                let failure = format!("{name} fails at seed {seed}: {}", puzzles::written(puzzle));
                eprintln!("{failure}");
                self.failures.push(failure);
            }
        }
        for feature in Feature::ALL {
            *self.tally.entry(feature.phrase()).or_default() += u64::from(puzzle.features().has(*feature));
        }
    }
}

fn soak(seeds: Range<u64>, trials: &[Trial], threads: usize) {
    let parts = in_parallel(0..threads, |thread| {
        let mut findings = Findings::default();
        seeds.clone().skip(thread).step_by(threads).for_each(|seed| findings.add(seed, trials));
        findings
    });
    let puzzles = seeds.end - seeds.start;
    assert_eq!(parts.iter().map(|part| part.puzzles).sum::<u64>(), puzzles);
    let mut tally = Tally::new();
    for (what, count) in parts.iter().flat_map(|part| &part.tally) {
        *tally.entry(what).or_default() += count;
    }
    tally.iter().for_each(|(what, count)| println!("{what}: {count} of {puzzles} puzzles"));
    let failures: Vec<&String> = parts.iter().flat_map(|part| &part.failures).collect();
    assert!(failures.is_empty(), "{} failures, such as: {}", failures.len(), failures[0]);
    tally.retain(|_, count| *count <= puzzles / 200);
    assert!(tally.is_empty(), "too seldom met: {tally:?}");
}

#[test]
fn two_thousand_puzzles_are_solved() {
    soak(0..2000, &TRIALS[..1], 1);
}

#[test]
fn five_hundred_puzzles_pass_the_other_trials() {
    soak(0..500, &TRIALS[1..], 1);
}

/// `FEWEST_SEEDS=FIRST..END` picks others, and `FEWEST_TRIALS=copies,playing` only some trials.
#[test]
#[ignore = "takes hours"]
fn a_million_puzzles() {
    let seeds = std::env::var("FEWEST_SEEDS").unwrap_or_else(|_| "10000000..11000000".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut trials = TRIALS.to_vec();
    if let Ok(names) = std::env::var("FEWEST_TRIALS") {
        trials.retain(|(name, _)| names.split(',').any(|wanted| wanted == *name));
        assert_eq!(trials.len(), names.split(',').count(), "no such trial");
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    soak(first.parse().unwrap()..end.parse().unwrap(), &trials, threads);
}
