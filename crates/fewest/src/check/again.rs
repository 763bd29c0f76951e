//! The checker's last resort: the plain search, for as long as that is cheap.

use std::time::Duration;

use super::numbered::{arrangements, finite};
use crate::budget::{Budget, Stop};
use crate::plain::{Outcome, Search, World};
use crate::puzzle::{Layout, Puzzle};

/// A puzzle with no more arrangements than this gets the whole budget.
const SMALL: f64 = 5e7;

/// Any other gets this much memory and time.
const GLANCE: (usize, Duration) = (400 << 20, Duration::from_secs(5));

/// What a search found out, in the puzzle's own count.
#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    /// No plan costs less; `u64::MAX` if there is none at all.
    pub(super) bound: u64,
    /// The cost of a plan.
    pub(super) cost: Option<u64>,
    pub(super) stop: Option<Stop>,
}

/// Looks for a plan that costs less than `enough`.
pub(super) fn search(puzzle: &Puzzle, enough: u64, budget: &Budget) -> Found {
    let glance = budget.clone().memory_limit(GLANCE.0).time_limit(GLANCE.1);
    let found = match (finite(puzzle), &puzzle.0) {
        (Some(finite), _) => run(&*finite, enough, if arrangements(&finite) <= SMALL { budget } else { &glance }),
        (None, Layout::Open(open)) => run(open, enough, &glance),
        (None, Layout::Finite(_)) => unreachable!("a finite puzzle has numbered cells"),
    };
    // The end of a glance is no limit of the caller's.
    Found { stop: found.stop.and(budget.check().err()), ..found }
}

fn run(world: &impl World, enough: u64, budget: &Budget) -> Found {
    let mut search = match Search::new(world, budget) {
        Ok(search) => search,
        Err(stop) => return Found { stop: Some(stop), ..Found::default() },
    };
    match search.run(enough) {
        Outcome::Found { cost, .. } => Found { bound: search.proved(cost), cost: Some(cost), stop: None },
        Outcome::Exhausted { .. } => Found { bound: u64::MAX, ..Found::default() },
        Outcome::Unfinished { bound, stop } => Found { bound, cost: None, stop },
    }
}
