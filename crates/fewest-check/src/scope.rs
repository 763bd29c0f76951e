//! The features of a puzzle for which each kind of evidence is a proof. These lists are the checker's own.
//!
//! A feature joins a list only once the argument beside that kind's test has been read again with it in mind.

use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::answer::evidence::counting::Counting;
use fewest_model::answer::evidence::fleet::Fleet;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::answer::evidence::pair::Pair;
use fewest_model::puzzle::{Features, features};

use super::finding::Doubt;

/// A thin wall only takes offsets away from a cell, as a `#` does, and every test asks the grid for those.
/// A hexagonal board is a grid with `#`s, whose rules have other offsets.
const BOARDS: Features = features![Grid, Hex, Graph, Walls];
const GAITS: Features = features![Leaps, Rides, Glides, Jumps, SidedJumps, Mirrors, Toward, MixedRules];
/// For arguments that hold whatever the other pieces and the turns forbid.
const ONE_AT_A_TIME: Features = features![..GAITS, Runs, Turns, NoAttack, SharedLabels, Zones, FreePieces];
const PEBBLES: Features = features![..BOARDS, Leaps, SharedLabels, Zones, FreePieces];

/// Pieces that each have a move graph of their own.
pub(super) const LEAPERS: Features = features![..PEBBLES, OneWay, KeepOut, Length, Toward, MixedRules];

/// Leapers whose moves may need more than their target to be empty, and may depend on the move before.
pub(super) const VEHICLES: Features = features![..LEAPERS, Still, ClosedLanes, NoTurn, Clearance, Exclusive];

/// No move costs less than 1, which for a length is a thousandth.
pub(super) const MISPLACED: Features = features![..ONE_GOAL, GoalList, EmptySide, Stops, ShortRides, Chains];
/// The same, but one move may settle any number of pieces.
pub(super) const ANY_MISPLACED: Features = features![..MISPLACED, Pushes, RowPushes, Captures, Quotas];
const ONE_GOAL: Features = features![
    ..ONE_AT_A_TIME,
    Grid,
    Hex,
    Graph,
    OpenBoard,
    OneWay,
    KeepOut,
    Length,
    Walls,
    GlidesToPieces,
    Exits,
    Blocks,
    Alike,
    Still,
    ClosedLanes,
    NoTurn,
    Clearance,
    Exclusive
];
pub(super) const ARITHMETIC: Features = features![..ONE_AT_A_TIME, OpenBoard, GlidesToPieces];
pub(super) const FLOOD: Features = features![..GAITS, Grid, Hex, Graph, Walls, Runs, Zones, FreePieces];
pub(super) const CHECKERS: Features = features![OpenBoard, Mirrors, Turns, NoAttack, SharedLabels];
const PAIR_BOUND: Features = features![..BOARDS, Leaps, SharedLabels];
/// It is tested on the bare graph, without directions, bans, turns and spacing, which only adds moves.
const OBSTACLE: Features = features![..LEAPERS, Rides, Runs, ClosedLanes, NoTurn, Clearance, Exclusive];
/// A* with each piece's distance, by the plain rules.
pub(super) const CHEAPEST: Features = features![..VEHICLES, Exits, Turns, NoAttack, Stops];

/// Pieces whose steps and jumps can be listed cell by cell, and whose goals say only which cells they end on.
pub(super) const JUMPERS: Features =
    features![..PEBBLES, KeepOut, Jumps, Toward, Runs, GoalList, Captures, Chains, Quotas];

/// A sum of distances in which other pieces only ever help.
pub(super) const RELAXED: Features = features![..LAYERS, Turns, NoAttack];
/// Breadth-first search on packed positions.
pub(super) const LAYERS: Features = features![..LEAPS_AND_SLIDES, Jumps, SidedJumps, Mirrors];
/// Moves that need nothing but room, and perhaps something to stop them.
pub(super) const LEAPS_AND_SLIDES: Features = features![
    ..PEBBLES,
    OneWay,
    KeepOut,
    Still,
    Rides,
    Glides,
    GlidesToPieces,
    Toward,
    MixedRules,
    Runs,
    Exits,
    GoalList,
    Blocks,
    Alike
];
/// Every move can be taken back.
pub(super) const REVERSIBLE: Features =
    features![..PEBBLES, KeepOut, Still, Rides, Jumps, SidedJumps, Mirrors, MixedRules, Runs, GoalList, Blocks, Alike];
/// Searches that take a piece's moves from one undirected graph.
pub(super) const ONE_GRAPH: Features = features![..PEBBLES, Runs];
pub(super) const DESCENT: Features = PEBBLES;
/// Any other move depends on cells that a schedule does not keep in order.
pub(super) const SCHEDULE: Features = features![..VEHICLES, Runs, Exits, Stops];
/// Labels with the same goals are one label.
pub(super) const POOLING: Features = features![
    ..BOARDS,
    OneWay,
    Length,
    Leaps,
    Rides,
    Glides,
    GlidesToPieces,
    Jumps,
    Mirrors,
    Toward,
    Runs,
    SharedLabels,
    Zones,
    NoTurn,
    Clearance,
    Exclusive
];

/// One walker and equal boxes, which the test then looks for. What cannot be reached is so under any count.
pub(super) const BOXES: Features =
    features![Grid, Leaps, Pushes, Still, MixedRules, SharedLabels, Zones, FreePieces, PushCount, Runs];

/// `None` for kinds that prove nothing by themselves.
pub(super) fn of(evidence: &Evidence) -> Option<Features> {
    Some(match evidence {
        Evidence::Basic(Basic::Misplaced { pieces: 0 }) => Features::ALL,
        Evidence::Basic(Basic::Misplaced { pieces: 1 }) => ANY_MISPLACED,
        Evidence::Basic(Basic::Misplaced { .. }) => MISPLACED,
        Evidence::Basic(
            Basic::FreeMoves | Basic::Unread | Basic::Fault { .. } | Basic::Unstated { .. } | Basic::Malformed { .. },
        )
        | Evidence::Search(_) => return None,
        Evidence::Counting(Counting::Cycles { .. } | Counting::Frozen { .. }) => ONE_GOAL,
        Evidence::Counting(Counting::Turns { .. }) => {
            features![..PEBBLES, OneWay, KeepOut, Toward, MixedRules, Turns, NoAttack]
        }
        Evidence::Counting(Counting::Passes { .. }) => {
            features![Grid, Leaps, SidedJumps, Toward, MixedRules, SharedLabels]
        }
        Evidence::Lone(Lone::Stride(_)) => features![OpenBoard, Leaps, Toward],
        Evidence::Lone(
            Lone::Formula { .. }
            | Lone::FormulaSum { .. }
            | Lone::Drift { .. }
            | Lone::Order { .. }
            | Lone::Invariant(_),
        ) => ARITHMETIC,
        // Each goal's own evidence has its own scope.
        Evidence::Goals(_) => Features::ALL,
        Evidence::Lone(Lone::Flood { .. } | Lone::Enclosed { .. }) => FLOOD,
        Evidence::Mirror(_) => CHECKERS,
        Evidence::Pair(Pair::Distances { .. } | Pair::Wait { .. } | Pair::Junction { .. }) => PAIR_BOUND,
        Evidence::Pair(Pair::Apart { .. } | Pair::Corridor { .. }) => features![..PAIR_BOUND, Runs],
        Evidence::Jumps(_) => JUMPERS,
        Evidence::Verdict(_) => OBSTACLE,
        Evidence::Boxes(_) => BOXES,
        Evidence::Fetch(_) => features![..PEBBLES, Exits],
        // Other pieces only ever cut a ride short. A group's search does not see what a ride passes over.
        Evidence::Fleet(Fleet::Distances { .. }) => features![..VEHICLES, Exits, Rides, Stops],
        Evidence::Fleet(Fleet::Groups { .. }) => features![..VEHICLES, Exits, Stops],
        // To forbid a move, as turns and attacks do, frees nobody.
        Evidence::Jam(_) => features![..VEHICLES, Exits, Runs, Turns, NoAttack, Stops],
        Evidence::Unreachable(_) => features![..VEHICLES, Runs, Turns, NoAttack, Exits, Rides, Stops],
    })
}

/// Refutes evidence that is given for a puzzle outside its scope.
pub(super) fn require(features: Features, scope: Features) -> Result<(), Doubt> {
    let outside = features.beyond(scope).next();
    outside.map_or(Ok(()), |feature| {
        Err(Doubt::False(format!("its reason is none for a puzzle with {}", feature.phrase())))
    })
}
