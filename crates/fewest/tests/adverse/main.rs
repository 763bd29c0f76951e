//! Attempts to make the library lie or panic, through its public interface.
//!
//! `FEWEST_ROUNDS=100 cargo test --test adverse` runs a hundred times as many cases, and `FEWEST_SEED` picks others.

mod answers;
mod corpus;
mod metamorphic;
mod mutate;
mod parsers;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use fewest::{Answer, Budget, Puzzle, Report, Stop, check};

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

/// Runs `case` so many times, and asserts that at least `telling` of them returned true.
fn cases(count: u64, telling: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let rounds = setting("FEWEST_ROUNDS", 1);
    let mut rng = Rng::with_seed(setting("FEWEST_SEED", 0));
    let told = (0..count * rounds).filter(|_| case(&mut rng)).count() as u64;
    assert!(told >= telling * rounds, "only {told} of {} cases tested anything", count * rounds);
}

/// Shows the input if `test` panics.
fn about<T>(input: &[u8], test: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(test)).unwrap_or_else(|panic| {
        eprintln!("input: {:?}", String::from_utf8_lossy(input));
        resume_unwind(panic)
    })
}

/// A budget that is interrupted after so many looks at it, which unlike a time limit is repeatable.
fn patience(looks: u32) -> Budget {
    let seen = AtomicU32::new(0);
    let hook = move || (seen.fetch_add(1, Relaxed) >= looks).then_some(Stop::Interrupt);
    Budget::unlimited().memory_limit(64 << 20).stop_when(hook)
}

fn json_of(answer: &Answer) -> Vec<u8> {
    let mut json = Vec::new();
    answer.write_json(None, &mut json).unwrap();
    json
}

/// Checks an answer as it is read back from its JSON.
fn report_on(puzzle: &Puzzle, answer: &Answer, budget: &Budget) -> Report {
    check(puzzle, &Answer::read(&json_of(answer)[..], puzzle, &Budget::unlimited()).unwrap(), budget)
}
