//! The searches of this state space as methods of the portfolio.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::MILLISECOND;
use fewest_model::puzzle::{Feature, Features, Finite, Leapers, features};
use fewest_portfolio::{Entry, Incumbent, Start, resumed};

use super::decoupled::{self, Star};
use super::placements::Merging;
use super::widths;
use crate::search::{Census, position_bits};

const TAKES: Features = features![
    Still,
    Grid,
    Graph,
    OneWay,
    KeepOut,
    Walls,
    Leaps,
    Rides,
    Glides,
    GlidesToPieces,
    Toward,
    MixedRules,
    Runs,
    SharedLabels,
    Zones,
    FreePieces,
    Exits,
    GoalList,
    Blocks,
    Alike
];

/// Whether this state space takes the puzzle. It leaves to `search`'s what that can state.
pub fn applies(puzzle: &Finite) -> bool {
    let features = puzzle.features();
    let is_needed = [Feature::Blocks, Feature::Exits, Feature::GoalList, Feature::Alike].map(|own| features.has(own));
    is_needed.contains(&true) && features.are_within(TAKES) && widths::fits(puzzle)
}

/// Maps a puzzle to which it [applies], no further than `distance`.
pub fn take_census(
    puzzle: &Finite,
    census: &mut Census<u32>,
    distance: u64,
    threads: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    widths::space(puzzle, Merging::Class, budget)?.census(census, distance, threads, budget)
}

/// The bits of a position, if `fleet` takes each goal and there are too many for a search to go first.
fn bits_beside_fleet(puzzle: &Finite) -> Option<f64> {
    let has_fleet = puzzle.features().are_within(features![..Leapers::TRAVELLERS, GoalList]);
    // With a list of goals, the pieces' own targets make all look alike.
    let first = puzzle.choices.first().map(|choice| puzzle.with_goal(choice));
    has_fleet.then(|| position_bits(first.as_ref().unwrap_or(puzzle))).filter(|&bits| bits > 24.0)
}

pub const SLIDING: Entry = Entry {
    name: "sliding blocks",
    takes: TAKES,
    // The head start settles most toys, which have some 100,000 positions at most.
    start: Start::Finite(|puzzle, task| {
        let space = applies(puzzle).then_some(|budget: &Budget| widths::space(puzzle, Merging::Role, budget))?;
        let (head_start, part): (_, fn(&Incumbent) -> f64) = match bits_beside_fleet(puzzle) {
            None => (40 * MILLISECOND, |_| 0.9),
            Some(..=100.0) => (0, |_| 0.3),
            Some(_) => (0, |incumbent| if incumbent.cost.is_none() { 0.05 } else { 0.0 }),
        };
        resumed(task, head_start, part, space, |space, task| space.bfs(task.options.threads, &task.budget))
    }),
};

pub const DECOUPLED: Entry = Entry {
    name: "decoupled search",
    takes: features![
        Grid,
        KeepOut,
        Walls,
        Leaps,
        Rides,
        Toward,
        MixedRules,
        Runs,
        SharedLabels,
        Zones,
        FreePieces,
        Exits,
        Blocks,
        Alike
    ],
    // Where it finds lanes it is many times faster than breadth-first search. Elsewhere it ends at once.
    start: Start::Finite(|puzzle, task| {
        let star = (applies(puzzle) && Star::may_fit(puzzle)).then_some(|budget: &Budget| Star::new(puzzle, budget))?;
        resumed(
            task,
            0,
            |_| 5.0,
            star,
            |star, task| {
                Ok(Box::new(star.as_ref().map(|star| decoupled::Search::new(star, &task.budget)).transpose()?))
            },
        )
    }),
};

pub const BEAM: Entry = Entry {
    name: "beam of sliding blocks",
    takes: TAKES,
    start: Start::Finite(|puzzle, task| {
        let space = applies(puzzle).then_some(|budget: &Budget| widths::space(puzzle, Merging::Role, budget))?;
        let part: fn(&Incumbent) -> f64 = match bits_beside_fleet(puzzle) {
            // So many blocks are seldom settled.
            None if puzzle.pieces.len() > 32 => |_| 2.0,
            None => |incumbent| if incumbent.cost.is_none() { 0.12 } else { 0.06 },
            Some(_) => |incumbent| if incumbent.cost.is_none() { 0.05 } else { 0.0 },
        };
        resumed(task, 0, part, space, |space, task| space.beam(task.options.seed, &task.budget))
    }),
};
