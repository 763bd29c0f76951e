//! The order in which methods take a puzzle on the line, the plane or an open rectangle.

mod apart;
mod checkers;
mod invariant;
mod order;
mod shunt;
#[cfg(test)]
mod tests;
mod window;

use super::portfolio::incumbent::Best;
use super::portfolio::known::Known;
use crate::answer::evidence::Evidence;
use crate::answer::evidence::basic::Basic;
use crate::answer::evidence::search::Searched;
use crate::budget::{Budget, Stop};
use crate::int::Int;
use crate::plain::{Outcome, Search};
use crate::puzzle::{Finite, Open, OpenEntry, OpenPlan, misplaced};

pub(super) use apart::lone;

/// What is known at a glance: each piece that is out of place must move.
pub(super) fn at_a_glance(puzzle: &Open) -> Known<OpenPlan> {
    let pieces = misplaced(&puzzle.setting, &puzzle.pieces, |piece| &puzzle.pieces[piece].start) as u64;
    let mut known = Known::new("none", Some(pieces.into()), Basic::Misplaced { pieces });
    if pieces == 0 {
        (known.cost, known.plan) = (Some(Int::ZERO), Some(OpenPlan::default()));
    }
    known
}

/// The methods whose work does not grow with the board.
pub(super) fn by_arithmetic(
    puzzle: &Open,
    with_plan: bool,
    budget: &Budget,
    known: &mut Known<OpenPlan>,
) -> Result<(), Stop> {
    if !known.is_settled() {
        checkers::solve(puzzle, with_plan, budget, known)?;
    }
    // The methods for finite boards do better, unless a few pieces have a large board to themselves.
    if puzzle.cells_to_lay_out().is_some_and(|cells| cells < 1 << 16 || puzzle.pieces.len() > 16) {
        return Ok(());
    }
    with_room(puzzle, budget, known)
}

/// Holds on any board, but pays only where the pieces have room.
pub(super) fn with_room(puzzle: &Open, budget: &Budget, known: &mut Known<OpenPlan>) -> Result<(), Stop> {
    if !known.is_settled() {
        invariant::refute(puzzle, budget, known)?;
    }
    if !known.is_settled() {
        order::refute(puzzle, known);
    }
    if known.is_settled() { Ok(()) } else { apart::one_by_one(puzzle, budget, known) }
}

/// Improves `known` until it is settled or a limit comes. `on_finite` solves a window of the board.
pub(super) fn by_search(
    puzzle: &Open,
    on_finite: impl FnOnce(&Finite, &Budget) -> Best,
    budget: &Budget,
    known: &mut Known<OpenPlan>,
) -> Result<(), Stop> {
    window::plan(puzzle, on_finite, budget, known)?;
    if known.is_settled() { Ok(()) } else { search(puzzle, budget, known) }
}

impl Known<OpenPlan> {
    fn offer_plan(&mut self, method: &'static str, cost: Int, route: OpenPlan) {
        if self.cost.as_ref().is_none_or(|known| cost < *known) {
            (self.method, self.cost, self.plan) = (method, Some(cost), Some(route));
        }
    }

    fn offer_bound(&mut self, method: &'static str, bound: Int, evidence: impl Into<Evidence>) {
        if self.bound.as_ref().is_some_and(|known| bound > *known) {
            (self.method, self.bound, self.evidence) = (method, Some(bound), evidence.into());
        }
    }
}

/// The plain search. Where a ride is too long to list it tries some stops only, which gives plans but no bound.
fn search(puzzle: &Open, budget: &Budget, known: &mut Known<OpenPlan>) -> Result<(), Stop> {
    let mut search = Search::new(puzzle, budget)?;
    let (bound, stop) = match search.run(known.cost.as_ref().and_then(Int::to_u64).unwrap_or(u64::MAX)) {
        Outcome::Found { cost, steps } => {
            known.offer_plan(
                "search",
                cost.into(),
                OpenPlan { entries: steps.into_iter().map(OpenEntry::Step).collect() },
            );
            (search.proved(cost), None)
        }
        Outcome::Exhausted { positions } => {
            *known = Known::new("search", None, Searched::Exhausted { positions });
            return Ok(());
        }
        Outcome::Unfinished { bound, stop } => (bound, stop),
    };
    known.offer_bound("search", bound.into(), Searched::Search { bound });
    stop.map_or(Ok(()), Err)
}
