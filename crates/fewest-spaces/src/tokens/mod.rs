//! The space of pieces that cover one cell each, with any gait, turns and `no_attack`.
//!
//! Beside the engine's searches it has two of its own: IDA* with pattern databases, and breadth-first search over a
//! numbering of all positions.

mod bfs;
pub(crate) mod census;
mod cheapest;
mod exact;
mod finding;
mod heuristic;
mod ida;
mod informed;
mod ranked;
pub(crate) mod space;
#[cfg(test)]
mod tests;
pub(crate) mod walker;

use fewest_model::puzzle::{Features, Finite, features};
use fewest_portfolio::{Share, Started, Task, resumed};

use cheapest::Lengths;
use exact::Exact;
pub use heuristic::databases::DatabaseCache;
use space::{Merging, StateSpace};

pub const TAKES: Features = features![
    Grid,
    Hex,
    Graph,
    OneWay,
    KeepOut,
    Walls,
    Still,
    GlidesToPieces,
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
pub const TAKES_WITH_LENGTHS: Features = features![..TAKES, Length];

/// All searches that count moves or runs. The start must not be a goal.
pub fn exact<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    resumed(
        task,
        share,
        |_| Ok((&*puzzle, StateSpace::new(puzzle, Merging::Role, &task.budget)?)),
        |(puzzle, space), task| Ok(Box::new(Exact::new(puzzle, space, task.options, task.cache(), &task.budget))),
    )
}

/// A*, for a puzzle that counts lengths.
pub fn cheapest<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    resumed(task, share, |budget| Lengths::new(puzzle, budget), |space, task| crate::searches::exact(space, task))
}
