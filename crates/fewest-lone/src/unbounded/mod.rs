//! The line, the plane and open rectangles: methods whose work does not grow with the board.

mod apart;
mod checkers;
mod invariant;
mod order;
mod shunt;
#[cfg(test)]
mod tests;
mod window;

use fewest_model::puzzle::{Features, features};
use fewest_portfolio::{Entry, Start, once};

/// What the arguments about one piece at a time allow for: other pieces and turns only take moves away.
const TAKES: Features = features![
    OpenBoard,
    Leaps,
    Rides,
    Glides,
    GlidesToPieces,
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

pub const CHECKERS: Entry = Entry {
    name: "checkers",
    takes: features![OpenBoard, Mirrors, SharedLabels],
    start: Start::Open(|puzzle, task| {
        once(true, |budget, incumbent| checkers::solve(puzzle, task.options.plan, budget, incumbent))
    }),
};

pub const INVARIANT: Entry = Entry {
    name: "invariant",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(puzzle.is_roomy(), |budget, incumbent| invariant::refute(puzzle, budget, incumbent))
    }),
};

pub const ORDER: Entry = Entry {
    name: "order",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(puzzle.is_roomy(), |_, incumbent| {
            order::refute(puzzle, incumbent);
            Ok(())
        })
    }),
};

pub const APART: Entry = Entry {
    name: "apart",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(puzzle.is_roomy(), |budget, incumbent| apart::one_by_one(puzzle, budget, incumbent))
    }),
};

pub const WINDOW: Entry = Entry {
    name: "window",
    takes: TAKES,
    start: Start::Open(|puzzle, task| Some(Box::new(window::Window::new(puzzle, task)?))),
};
