//! What is asked: a board, pieces, their rules and a goal. Valid by construction.

mod action;
mod blocks;
mod board;
mod cell;
mod classes;
mod count;
mod effects;
mod ends;
mod exits;
mod features;
mod finite;
mod gait;
mod goals;
mod grid;
pub(crate) mod hex;
mod keep_out;
mod label;
mod lane;
mod lane_setup;
mod lanes;
mod motion;
mod names;
mod network;
mod open;
mod open_plan;
mod pattern;
mod piece;
mod restart;
mod rounding;
mod rule;
mod setting;
mod setup;
mod snapshot;
mod space;
mod spacing;
mod trip;
mod validate;
mod vehicles;
mod views;
mod walls;

use std::sync::Arc;

pub use action::{Action, Effects, Step};
pub use board::{Board, Shape};
pub use cell::{Cell, Place};
pub use effects::{LEFT, TAKEN};
pub(crate) use ends::Parts;
pub use ends::Placement;
pub use features::{Feature, Features, features};
pub use finite::{Finite, FiniteBoard};
pub use gait::Gait;
pub use grid::{Grid, GridWriter};
pub use hex::HEX_OFFSETS;
pub use label::{Exit, Label, Offset};
pub use lane::{Lane, LaneTable, SPEED_DECIMALS, UNIT_SPEED, Xy};
pub use lane_setup::{DECIMALS, LaneSetup};
pub use lanes::Lanes;
pub use motion::{Manner, Motion};
pub use names::clash;
pub use network::{Network, Zone};
pub use open::Open;
pub use open_plan::{OpenEntry, OpenPlan};
pub use piece::{Choice, Piece, Quota, Target, misplaced, renumber};
pub use restart::Gone;
pub use rule::{Direction, Named, Rule};
pub use setting::{Count, Mobilities, Setting};
pub use setup::{Goal, Setup};
pub use space::{Point, Space};
pub use spacing::Spacing;
pub use trip::{TripStop, Waypoint};
pub use views::{Compact, Itinerary, Leapers, MoveGraph, Pebbles, Way, Ways};

/// A board, its pieces, the way they move, a start and a goal.
///
/// Build one with [`Setup`], or read one with [`Reader`](crate::format::Reader). Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Puzzle(pub Layout);

#[derive(Clone, Debug)]
pub enum Layout {
    Finite(Arc<Finite>),
    Open(Open),
}

impl Puzzle {
    /// The title, if it was given one.
    pub fn title(&self) -> Option<&str> {
        self.setting().title.as_deref()
    }

    /// The unit that costs are counted in.
    pub fn count(&self) -> Count {
        self.setting().count
    }

    /// The least distance between two vehicles' centres, in thousandths. `None` where only cells are held.
    ///
    /// It is 0 for a puzzle that has zones and no clearance.
    pub fn clearance(&self) -> Option<u64> {
        self.setting().spacing.as_ref().map(|spacing| spacing.clearance)
    }

    /// Whether a goal was given. A puzzle without one can be explored; every position solves it.
    pub fn has_goal(&self) -> bool {
        self.setting().has_goal
    }

    #[inline]
    pub fn setting(&self) -> &Setting {
        match &self.0 {
            Layout::Finite(finite) => &finite.setting,
            Layout::Open(open) => &open.setting,
        }
    }

    pub fn setting_mut(&mut self) -> &mut Setting {
        Arc::make_mut(match &mut self.0 {
            Layout::Finite(finite) => &mut Arc::make_mut(finite).setting,
            Layout::Open(open) => &mut open.setting,
        })
    }

    /// The number of goals, if there are several, and else 0.
    pub fn choices(&self) -> usize {
        match &self.0 {
            Layout::Finite(finite) => finite.choices.len(),
            Layout::Open(open) => open.choices.len(),
        }
    }

    /// The same puzzle with a list of goals, if it has one or is [a pair with choices](Finite::pairs_of_goals).
    pub fn as_list(&self) -> Option<Puzzle> {
        if self.choices() > 0 {
            return Some(self.clone());
        }
        let finite = self.finite().filter(|_| self.setting().labels.len() == 2)?;
        let choices: Vec<_> = finite.pairs_of_goals().collect();
        (!choices.is_empty()).then(|| Puzzle(Layout::Finite(Finite { choices, ..(*finite).clone() }.into())))
    }

    /// The puzzle with one of its several goals.
    pub fn with_goal(&self, goal: usize) -> Puzzle {
        Puzzle(match &self.0 {
            Layout::Finite(finite) => Layout::Finite(finite.with_goal(&finite.choices[goal]).into()),
            Layout::Open(open) => Layout::Open(open.with_goal(&open.choices[goal])),
        })
    }

    pub fn has_cell(&self, cell: &Cell) -> bool {
        match &self.0 {
            Layout::Finite(finite) => match &finite.board {
                FiniteBoard::Network(network) => network.find(cell).is_some(),
                board => board.find(cell).is_ok(),
            },
            Layout::Open(open) => open.space.find(cell).is_ok(),
        }
    }

    /// The puzzle on numbered cells: itself, or an open rectangle that is small enough to lay out.
    pub fn finite(&self) -> Option<Arc<Finite>> {
        match &self.0 {
            Layout::Finite(finite) => Some(finite.clone()),
            Layout::Open(open) => open.laid_out().map(Arc::new),
        }
    }
}
