//! The checker's last resort: the plain search, for as long as that is cheap.

use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{self, Outcome, World};
use fewest_model::puzzle::{Finite, Layout, Open, Puzzle};

use super::exact_cost::is_reached;
use super::numbered::{arrangements, finite};

/// A puzzle with no more arrangements than this gets the whole budget.
const SMALL: f64 = 5e7;

/// Any other gets this much memory and time.
const MOST_MEMORY: usize = 400 << 20;
const MOST_TIME: Duration = Duration::from_secs(5);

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
    let found = on_either(
        puzzle,
        budget,
        |finite, budget| run(finite, enough, budget),
        |open, budget| run(open, enough, budget),
    );
    // This module's own limits are none of the caller's.
    Found { stop: found.stop.and(budget.check().err()), ..found }
}

/// Whether a plan has exactly this cost, if that is found out.
pub(super) fn has_plan_of(puzzle: &Puzzle, cost: &Int, budget: &Budget) -> Option<bool> {
    let found = on_either(
        puzzle,
        budget,
        |finite, budget| is_reached(finite, cost, budget),
        |open, budget| is_reached(open, cost, budget),
    );
    found.ok().flatten()
}

fn on_either<T>(
    puzzle: &Puzzle,
    budget: &Budget,
    on_finite: impl FnOnce(&Finite, &Budget) -> T,
    on_open: impl FnOnce(&Open, &Budget) -> T,
) -> T {
    let limited = budget.clone().memory_limit(MOST_MEMORY).time_limit(MOST_TIME);
    match (finite(puzzle), &puzzle.0) {
        (Some(finite), _) => on_finite(&finite, if arrangements(&finite) <= SMALL { budget } else { &limited }),
        (None, Layout::Open(open)) => on_open(open, &limited),
        (None, Layout::Finite(_)) => unreachable!("a finite puzzle has numbered cells"),
    }
}

fn run(world: &impl World, enough: u64, budget: &Budget) -> Found {
    match plain::shortest(world, enough, budget) {
        Outcome::Found { cost, bound, .. } => Found { bound, cost: Some(cost), stop: None },
        Outcome::Exhausted { .. } => Found { bound: u64::MAX, ..Found::default() },
        Outcome::Unfinished { bound, stop } => Found { bound, cost: None, stop },
    }
}
