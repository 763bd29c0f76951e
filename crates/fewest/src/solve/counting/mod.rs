//! Bounds from counting what any plan must contain: second moves, turns and passes.

mod cycles;
mod passes;
#[cfg(test)]
mod tests;
mod turns;

use super::portfolio::{Entry, Start, once};
use crate::budget::Stop;
use crate::plain::World;
use crate::puzzle::{Feature, Features, Leapers, features};
use crate::solve::portfolio::Incumbent;

const METHOD: &str = "count";

/// Pieces only ever go to empty cells, and there is one goal.
const TAKES: Features = features![
    ..Leapers::TRAVELLERS,
    OpenBoard,
    Glides,
    GlidesToPieces,
    Jumps,
    SidedJumps,
    Mirrors,
    Turns,
    NoAttack,
    Blocks,
    Alike
];

/// For leapers that count moves, distances say more than cycles do.
fn pays(features: Features) -> bool {
    [Feature::Runs, Feature::Rides, Feature::Turns].into_iter().any(|own| features.has(own))
}

fn at_a_glance(world: &impl World, incumbent: &mut Incumbent) -> Result<(), Stop> {
    turns::refute(world, incumbent);
    cycles::count(world, incumbent);
    Ok(())
}

pub(super) const ON_OPEN: Entry = Entry {
    name: "cycles on an open board",
    takes: TAKES,
    start: Start::Open(|puzzle, _| once(pays(puzzle.features()), |_, incumbent| at_a_glance(puzzle, incumbent))),
};

pub(super) const ON_FINITE: Entry = Entry {
    name: "cycles",
    takes: TAKES,
    start: Start::Finite(|puzzle, _| once(pays(puzzle.features()), |_, incumbent| at_a_glance(puzzle, incumbent))),
};

pub(super) const TURNS: Entry = Entry {
    name: "turns",
    takes: features![
        Grid,
        Graph,
        Walls,
        OneWay,
        KeepOut,
        Leaps,
        Toward,
        MixedRules,
        Turns,
        NoAttack,
        SharedLabels,
        Zones,
        FreePieces
    ],
    start: Start::Finite(|puzzle, _| {
        once(true, |budget, incumbent| turns::count(puzzle, budget, incumbent))
            .filter(|_| !puzzle.setting.alternate.is_empty())
    }),
};

pub(super) const PASSES: Entry = Entry {
    name: "passes",
    takes: features![Grid, Leaps, Jumps, SidedJumps, Toward, MixedRules, SharedLabels],
    start: Start::Finite(|puzzle, _| {
        let file = passes::File::new(puzzle)?;
        once(true, move |budget, incumbent| file.solve(budget, incumbent))
    }),
};
