//! The rules taken literally: replay, and breadth-first or uniform-cost search.
//!
//! This is the oracle that solvers are tested against, and all that the checker trusts. It is written
//! to be obviously right, not fast.

mod dijkstra;
mod driving;
mod effects;
mod finite;
mod front;
pub mod geometry;
mod open;
mod outcome;
mod position;
mod repeat;
mod replay;
mod search;
mod survivors;

use std::fmt::Debug;
use std::hash::Hash;

use fewest_base::budget::{Budget, Stop};

use crate::puzzle::{Cell, Choice, Effects, Features, Piece, Setting, misplaced};
pub use driving::{Driving, WhichLane};
pub use outcome::Outcome;
pub use position::{Counters, Position, State};
pub use repeat::{ANY_LABEL, Refusal, replay_entries};
pub use replay::{Replay, STAYS, cost_of, lanes_of, replay, replay_actions};
pub use search::Search;

/// Runs until a goal, the end, a limit, or until it is known that no plan costs less than `enough`.
pub fn shortest<W: World>(world: &W, enough: u64, budget: &Budget) -> Outcome<W::Cell> {
    let count = world.setting().count;
    if count.adds_lengths() || count.is_per_push() {
        return dijkstra::search(world, enough, budget);
    }
    match Search::new(world, budget) {
        Ok(mut search) => search.run(enough),
        Err(stop) => Outcome::Unfinished { bound: 0, stop: Some(stop) },
    }
}

pub type TakenLane = Result<(u32, u64), Option<String>>;

/// Where the mover ends, and what else the move does.
pub type MoveWithEffects<C> = (C, Effects<C>);

/// A puzzle on either kind of board.
pub trait World {
    type Cell: Clone + Ord + Hash + Debug;

    fn setting(&self) -> &Setting;

    fn features(&self) -> Features;

    fn pieces(&self) -> &[Piece<Self::Cell>];

    fn choices(&self) -> &[Choice<Self::Cell>];

    /// Whether any piece covers more than one cell, or may leave the board.
    fn has_bodies(&self) -> bool {
        false
    }

    /// The cells that the piece covers as it comes to stand on `cell`.
    fn body(&self, _piece: usize, cell: &Self::Cell) -> impl Iterator<Item = Self::Cell> {
        std::iter::once(cell.clone())
    }

    /// If the piece is off the board on `cell`, once it has made its stops: the one cell on which it is kept from then
    /// on, covering nothing.
    fn gone(&self, _piece: usize, _cell: &Self::Cell) -> Option<Self::Cell> {
        None
    }

    /// The cell of a piece that has been captured, if any rule captures.
    fn taken(&self) -> Option<Self::Cell> {
        None
    }

    /// How many pieces are out of place when piece `i` stands on `cell_of(i)`. Zero exactly at a goal, stops aside.
    fn misplaced<'a>(&'a self, cell_of: impl Fn(usize) -> &'a Self::Cell + Copy) -> usize {
        let setting = self.setting();
        let taken = self.taken();
        let for_choice = |choice: &'a Choice<Self::Cell>| {
            let is_in_the_way = |&piece: &usize| {
                self.gone(piece, cell_of(piece)).is_none()
                    && self.body(piece, cell_of(piece)).any(|cell| choice.empty.binary_search(&cell).is_ok())
            };
            let in_the_way =
                if choice.empty.is_empty() { 0 } else { (0..self.pieces().len()).filter(is_in_the_way).count() };
            let target_of = |piece: usize| &choice.targets[piece];
            in_the_way.max(match &taken {
                Some(taken) => survivors::misplaced(setting, &choice.quotas, taken, target_of, cell_of),
                None => misplaced(setting, target_of, cell_of),
            })
        };
        let target_of = |piece: usize| &self.pieces()[piece].goal;
        self.choices().iter().map(for_choice).min().unwrap_or_else(|| match &taken {
            Some(taken) => survivors::misplaced(setting, &setting.quotas, taken, target_of, cell_of),
            None => misplaced(setting, target_of, cell_of),
        })
    }

    /// About the units of work that [`misplaced`](World::misplaced) takes.
    fn goal_work(&self) -> usize {
        self.pieces().len() * self.choices().len().max(1)
    }

    /// The cell as answers write it.
    fn name(&self, cell: &Self::Cell) -> Cell;

    /// The cell that an answer names, or why there is none.
    fn find(&self, cell: &Cell) -> Result<Self::Cell, String>;

    /// Visits the cells to which a move without effects would take the piece if that cell were empty, some perhaps twice.
    ///
    /// Returns false if there are too many and some empty ones were left out.
    fn reach(&self, position: &Position<Self::Cell>, piece: usize, visit: impl FnMut(Self::Cell)) -> bool;

    /// Whether a move without effects takes the piece to the empty cell `to`.
    fn allows(&self, position: &Position<Self::Cell>, piece: usize, to: &Self::Cell) -> bool;

    /// Each move of the piece that pushes, captures or is a chain, with the cell on which it ends.
    ///
    /// Of the chains that end on one cell and capture the same pieces, only a shortest is listed.
    fn moves_with_effects(
        &self,
        _: &Position<Self::Cell>,
        _piece: usize,
        _: &Budget,
    ) -> Result<Vec<MoveWithEffects<Self::Cell>>, Stop> {
        Ok(Vec::new())
    }

    /// The effects that a move to `to` with the `stated` landings can have, if it has any.
    ///
    /// A chain captures no more than it must, unless that is stated.
    fn effects_of(
        &self,
        _: &Position<Self::Cell>,
        _piece: usize,
        _to: &Self::Cell,
        _stated: &Effects<Self::Cell>,
    ) -> Vec<Effects<Self::Cell>> {
        Vec::new()
    }

    /// For a move that the rule does not allow: what a person may have overlooked.
    fn hindrance(&self, _piece: usize, _from: &Self::Cell, _to: &Self::Cell) -> Option<&'static str> {
        None
    }

    /// What `count = "length"` may count for a move that the rule allows: the cost of each open lane, the least first.
    fn lengths(&self, _: &Position<Self::Cell>, _piece: usize, _to: &Self::Cell) -> impl Iterator<Item = u64> {
        std::iter::once(1)
    }

    /// On a board with a table of lanes: the number and the cost of the lane that the piece takes to the empty cell
    /// `to`, or perhaps why it cannot.
    #[inline]
    fn lane(&self, _: &Position<Self::Cell>, _piece: usize, _to: &Self::Cell, _: WhichLane<'_>) -> Option<TakenLane> {
        None
    }

    /// Whether a piece's next moves may depend on more than where the pieces stand.
    fn has_counters(&self) -> bool {
        false
    }

    /// The number of stops that the piece must make.
    fn stops_of(&self, _piece: usize) -> u32 {
        0
    }

    /// Those of a piece that is put on `cell` before the first move.
    fn counters_on(&self, _piece: usize, _cell: &Self::Cell) -> Counters {
        Counters::default()
    }

    fn first_counters(&self, _piece: usize) -> Counters {
        Counters::default()
    }

    fn counters_after(&self, _piece: usize, _before: Counters, _from: &Self::Cell, _to: &Self::Cell) -> Counters {
        Counters::default()
    }

    /// Bytes that a cell holds outside itself.
    fn heap_bytes(_cell: &Self::Cell) -> usize {
        0
    }

    #[inline]
    fn side_of(&self, piece: usize) -> u32 {
        self.setting().side(self.pieces()[piece].label)
    }

    /// Like [`reach`](World::reach), but it may leave out any empty cell.
    fn threats(&self, position: &Position<Self::Cell>, piece: usize, visit: impl FnMut(Self::Cell)) {
        self.reach(position, piece, visit);
    }

    /// About the units of work that one piece's threats take.
    fn threat_work(&self) -> usize;

    /// About the units of work that the cells of the largest block add to a move. Time O(labels).
    fn body_work(&self) -> usize {
        0
    }

    /// About the units of work that replaying one move takes, besides [`body_work`](World::body_work).
    fn move_work(&self) -> usize {
        self.threat_work().saturating_mul(if self.setting().no_attack { self.pieces().len() } else { 1 })
    }

    /// A piece of another side that this one could move onto.
    fn victim(&self, position: &Position<Self::Cell>, piece: usize) -> Option<usize> {
        let mut victim = None;
        self.threats(position, piece, |cell| {
            victim = victim.or(position.occupant(&cell).filter(|&other| self.side_of(other) != self.side_of(piece)));
        });
        victim
    }
}
