//! The line, the plane and open rectangles: methods whose work does not grow with the board.

mod apart;
mod checkers;
mod invariant;
mod order;
mod shunt;
#[cfg(test)]
mod tests;
mod window;

use super::portfolio::{Draft, Entry, Incumbent, Start, once};
use crate::answer::evidence::search::Searched;
use crate::budget::{Budget, Stop};
use crate::plain::{self, Outcome};
use crate::puzzle::{Features, Open, OpenEntry, OpenPlan, features};

/// What the arguments about one piece at a time allow for: other pieces and turns only take moves away.
const TAKES: Features = features![
    OpenBoard,
    Leaps,
    Rides,
    Glides,
    Jumps,
    SidedJumps,
    Mirrors,
    Toward,
    MixedRules,
    Runs,
    Turns,
    NoAttack,
    SharedLabels,
    Zones,
    FreePieces
];

pub(super) const CHECKERS: Entry = Entry {
    name: "checkers",
    takes: features![OpenBoard, Mirrors, SharedLabels],
    start: Start::Open(|puzzle, task| {
        once(true, |budget, incumbent| checkers::solve(puzzle, task.options.plan, budget, incumbent))
    }),
};

pub(super) const INVARIANT: Entry = Entry {
    name: "invariant",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(has_room(puzzle), |budget, incumbent| invariant::refute(puzzle, budget, incumbent))
    }),
};

pub(super) const ORDER: Entry = Entry {
    name: "order",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(has_room(puzzle), |_, incumbent| {
            order::refute(puzzle, incumbent);
            Ok(())
        })
    }),
};

pub(super) const APART: Entry = Entry {
    name: "apart",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(has_room(puzzle), |budget, incumbent| apart::one_by_one(puzzle, budget, incumbent))
    }),
};

pub(super) const WINDOW: Entry = Entry {
    name: "window",
    takes: TAKES,
    start: Start::Open(|puzzle, task| {
        once(is_vast(puzzle), |budget, incumbent| window::plan(puzzle, task, budget, incumbent))
    }),
};

pub(super) const PLAIN_SEARCH: Entry = Entry {
    name: "plain search",
    takes: TAKES,
    start: Start::Open(|puzzle, _| once(is_vast(puzzle), |budget, incumbent| search(puzzle, budget, incumbent))),
};

fn is_vast(puzzle: &Open) -> bool {
    puzzle.cells_to_lay_out().is_none()
}

/// The methods for finite boards do better, unless a few pieces have a board of 256 by 256 or more to themselves.
fn has_room(puzzle: &Open) -> bool {
    puzzle.cells_to_lay_out().is_none_or(|cells| cells >= 1 << 16 && puzzle.pieces.len() <= 16)
}

/// Where a ride is too long to list it tries some stops only, which gives plans but no bound.
fn search(puzzle: &Open, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let (bound, stop) = match plain::shortest(puzzle, incumbent.cost().unwrap_or(u64::MAX), budget) {
        Outcome::Found { cost, bound, steps } => {
            let entries = steps.into_iter().map(OpenEntry::Step).collect();
            incumbent.offer("search", cost.into(), Some(Draft::Open(OpenPlan { entries })));
            (bound, None)
        }
        Outcome::Exhausted { positions } => {
            incumbent.prove_impossible("search", Searched::Exhausted { positions });
            return Ok(());
        }
        Outcome::Unfinished { bound, stop } => (bound, stop),
    };
    incumbent.offer_bound("search", bound, Searched::Search { bound });
    stop.map_or(Ok(()), Err)
}
