//! Equal pieces that jump on a small board, as in peg solitaire and Chinese checkers.
//!
//! [`view`] makes a [`Game`](game::Game) of a puzzle, and nothing else knows the model. A [`sieve`] rules out goals by
//! their class and by pagoda functions. An [`exact`] search from both ends proves the optimum, and beams find plans
//! where that would take too long.

mod beams;
mod clearing;
mod exact;
mod game;
mod moves;
mod pagoda;
mod parity;
mod potential;
mod proving;
mod regions;
mod route;
mod set;
mod sieve;
mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod transfer;
mod view;

use fewest_base::budget::Budget;
use fewest_base::work::MILLISECOND;
use fewest_model::puzzle::{Features, Finite, features};
use fewest_portfolio::{Entry, Share, Start, Started, Task, resumed};

use set::Bits;
use view::View;
pub use view::applies;

const TAKES: Features = features![
    Grid,
    Hex,
    Walls,
    KeepOut,
    Leaps,
    Jumps,
    Toward,
    Runs,
    SharedLabels,
    Zones,
    FreePieces,
    GoalList,
    Captures,
    Chains,
    Quotas
];

pub const SEARCH: Entry = Entry {
    name: "search of jumps",
    takes: TAKES,
    start: Start::Finite(|puzzle, task| by_size(puzzle, task, search::<u64>, search::<u128>)),
};

pub const BEAMS: Entry = Entry {
    name: "beam of jumps",
    takes: TAKES,
    start: Start::Finite(|puzzle, task| by_size(puzzle, task, beams::<u64>, beams::<u128>)),
};

type Starter = for<'a> fn(&'a Finite, &'a Task<'a>) -> Started<'a>;

fn by_size<'a>(puzzle: &'a Finite, task: &'a Task<'a>, in_one_word: Starter, in_two: Starter) -> Started<'a> {
    let start = if puzzle.board.cell_count() <= 64 { in_one_word } else { in_two };
    applies(puzzle).then(|| start(puzzle, task))?
}

/// Its head start settles boards of up to some twenty cells.
fn search<'a, B: Bits>(puzzle: &'a Finite, task: &'a Task<'a>) -> Started<'a> {
    let share = Share::part(0.85).after([10 * MILLISECOND, 0]);
    resumed(task, share, |budget: &Budget| View::<B>::new(puzzle, budget), |view, task| proving::begin(view, task))
}

fn beams<'a, B: Bits>(puzzle: &'a Finite, task: &'a Task<'a>) -> Started<'a> {
    let share = Share::part(0.15).in_doubt(0.5).after([10 * MILLISECOND, 0]);
    resumed(task, share, |budget: &Budget| View::<B>::new(puzzle, budget), |view, task| beams::begin(view, task))
}
