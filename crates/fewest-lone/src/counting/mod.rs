//! Bounds from counting what any plan must contain: second moves, turns and passes.

mod cycles;
mod passes;
#[cfg(test)]
mod tests;
mod turns;

use fewest_base::budget::Stop;
use fewest_model::plain::World;
use fewest_model::puzzle::{Feature, Features, Leapers, features};
use fewest_portfolio::{Entry, Incumbent, Start, once};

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
    [Feature::Runs, Feature::Rides, Feature::Turns].into_iter().any(|feature| features.has(feature))
}

fn refute_or_count_cycles(world: &impl World, incumbent: &mut Incumbent) -> Result<(), Stop> {
    turns::refute(world, incumbent);
    cycles::count(world, incumbent);
    Ok(())
}

pub const ON_OPEN: Entry = Entry {
    name: "cycles on an open board",
    takes: TAKES,
    start: Start::Open(|puzzle, _| {
        once(pays(puzzle.features()), |_, incumbent| refute_or_count_cycles(puzzle, incumbent))
    }),
};

pub const ON_FINITE: Entry = Entry {
    name: "cycles",
    takes: TAKES,
    start: Start::Finite(|puzzle, _| {
        once(pays(puzzle.features()), |_, incumbent| refute_or_count_cycles(puzzle, incumbent))
    }),
};

pub const TURNS: Entry = Entry {
    name: "turns",
    takes: features![
        Grid,
        Hex,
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
        if puzzle.setting.alternate.is_empty() {
            return None;
        }
        once(true, |budget, incumbent| turns::count(puzzle, budget, incumbent))
    }),
};

pub const PASSES: Entry = Entry {
    name: "passes",
    takes: features![Grid, Leaps, Jumps, SidedJumps, Toward, MixedRules, SharedLabels],
    start: Start::Finite(|puzzle, _| {
        let file = passes::File::new(puzzle)?;
        once(true, move |budget, incumbent| file.solve(budget, incumbent))
    }),
};
