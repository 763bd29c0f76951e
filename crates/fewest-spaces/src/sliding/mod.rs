//! The space of sliding blocks and cars, and of any pieces with an exit or several goals.

mod decoupled;
mod goals;
mod layout;
mod mobility;
mod moves;
mod occupancy;
mod pinned;
mod placements;
mod steps;
#[cfg(test)]
mod tests;

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::{Action, Feature, Features, Finite, features};
use fewest_portfolio::{Share, Started, Task, resumed};
use fewest_search::{Copies, Key};

use crate::Sample;
use crate::searches::{self, PuzzleSpace};
use decoupled::Star;
use layout::Layout;
use moves::Mover;
use occupancy::{Bits, Flags};
use placements::{Merging, Placements};

pub const TAKES: Features = features![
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
pub const DECOUPLED_TAKES: Features = features![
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
];

/// Tables of this many placements take some 400 MB.
const MOST_PLACEMENTS: usize = 1 << 22;

/// Whether this space takes the puzzle. It leaves to [`tokens`](crate::tokens) what that can state.
pub fn applies(puzzle: &Finite) -> bool {
    let features = puzzle.features();
    let beyond_tokens = [Feature::Blocks, Feature::Exits, Feature::GoalList, Feature::Alike];
    let is_needed = beyond_tokens.into_iter().any(|feature| features.has(feature));
    // One more placement may stand for "gone".
    let placements = (puzzle.board.cell_count() + 1).saturating_mul(puzzle.setting.classes().count());
    is_needed && features.are_within(TAKES) && placements <= MOST_PLACEMENTS
}

/// Breadth-first search and A*.
pub fn exact<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    let space = applies(puzzle).then_some(|budget: &Budget| Blocks::new(puzzle, Merging::Role, budget))?;
    resumed(task, share, space, |space, task| searches::exact(space, task))
}

pub fn beams<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    let space = applies(puzzle).then_some(|budget: &Budget| Blocks::new(puzzle, Merging::Role, budget))?;
    resumed(task, share, space, |space, task| searches::beams(space, task))
}

/// Decoupled search. It ends at once unless the pieces keep to two lanes or more.
pub fn decoupled<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    let star = (applies(puzzle) && Star::may_fit(puzzle)).then_some(|budget: &Budget| Star::new(puzzle, budget))?;
    resumed(task, share, star, |star, task| {
        Ok(Box::new(star.as_ref().map(|star| decoupled::Search::new(star, &task.budget)).transpose()?))
    })
}

pub(crate) struct Blocks<'a>(Layout<'a>);

impl<'a> Blocks<'a> {
    fn new(puzzle: &'a Finite, merging: Merging, budget: &Budget) -> Result<Blocks<'a>, Stop> {
        Layout::new(Placements::new(puzzle, merging, budget)?, budget).map(Blocks)
    }

    /// It tells apart all that the puzzle does.
    pub(crate) fn for_census(puzzle: &'a Finite, budget: &Budget) -> Result<Blocks<'a>, Stop> {
        Blocks::new(puzzle, Merging::Class, budget)
    }
}

impl PuzzleSpace for Blocks<'_> {
    fn puzzle(&self) -> &Finite {
        self.0.placements.puzzle
    }

    /// Small boards get moves that are compiled for their size.
    fn copies<'a>(&'a self, threads: usize, budget: &'a Budget) -> Result<Copies<'a>, Stop> {
        let layout = &self.0;
        match (layout.packing.words(), self.puzzle().board.cell_count()) {
            (1, ..=64) => Mover::<Bits<1>, 1>::copies(layout, threads, budget),
            (2, ..=64) => Mover::<Bits<1>, 2>::copies(layout, threads, budget),
            (2, ..=128) => Mover::<Bits<2>, 2>::copies(layout, threads, budget),
            (_, ..=256) => Mover::<Bits<4>, { moves::ANY_WORDS }>::copies(layout, threads, budget),
            _ => Mover::<Flags, { moves::ANY_WORDS }>::copies(layout, threads, budget),
        }
    }

    fn estimate_of_start(&self) -> u64 {
        self.0.estimate(&self.0.start())
    }

    fn actions(&self, keys: &[Key]) -> Vec<Action> {
        steps::along(&self.0, keys).into_iter().map(Action::from).collect()
    }

    fn sample(&self, key: &[u64]) -> Sample<u32> {
        self.puzzle().pieces.iter().map(|piece| piece.label).zip(self.0.cells(key)).collect()
    }
}
