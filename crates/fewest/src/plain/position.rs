//! Where every piece stands, and whose turn it is.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::World;
use crate::budget::{Budget, Stop};
use crate::puzzle::{Count, misplaced};

/// Up to this many pieces, looking at each is faster than hashing.
const SCANNED: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Position<C> {
    /// By piece.
    cells: Vec<C>,
    occupants: FxHashMap<C, usize>,
    /// The index into `alternate` of the next turn.
    pub(crate) turn: usize,
    /// Under `runs`, the piece that moved last, and so moves on for free.
    pub(crate) runner: Option<usize>,
}

/// A position with its cells sorted within each label, and its turn and runner: equal where play goes on alike.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct State<C>(Vec<C>, usize, Option<usize>);

impl<C: Clone + Ord + Hash> From<State<C>> for Position<C> {
    fn from(State(cells, turn, runner): State<C>) -> Position<C> {
        Position { turn, runner, ..Position::new(cells) }
    }
}

impl<C: Clone + Ord + Hash> Position<C> {
    pub(crate) fn state(&self, world: &impl World<Cell = C>) -> State<C> {
        let mut cells = self.cells.clone();
        world.setting().labels.iter().for_each(|label| cells[label.pieces.clone()].sort_unstable());
        let runner = self.runner.and_then(|piece| cells.iter().position(|cell| *cell == self.cells[piece]));
        State(cells, self.turn, runner)
    }
    pub(crate) fn start(world: &impl World<Cell = C>) -> Position<C> {
        Position::new(world.pieces().iter().map(|piece| piece.start.clone()).collect())
    }

    /// Piece `i` on `cells[i]`, before the first turn.
    pub(crate) fn new(cells: Vec<C>) -> Position<C> {
        let occupants =
            if cells.len() > SCANNED { cells.iter().cloned().zip(0..).collect() } else { FxHashMap::default() };
        Position { cells, occupants, turn: 0, runner: None }
    }

    #[inline]
    pub(crate) fn cells(&self) -> &[C] {
        &self.cells
    }

    #[inline]
    pub(crate) fn occupant(&self, cell: &C) -> Option<usize> {
        if self.cells.len() > SCANNED {
            self.occupants.get(cell).copied()
        } else {
            self.cells.iter().position(|own| own == cell)
        }
    }

    /// Puts a piece on an empty cell, whatever the rules say, and returns where it stood.
    #[inline]
    pub(crate) fn put(&mut self, piece: usize, to: C) -> C {
        if self.cells.len() > SCANNED {
            self.occupants.remove(&self.cells[piece]);
            self.occupants.insert(to.clone(), piece);
        }
        std::mem::replace(&mut self.cells[piece], to)
    }

    /// Puts all pieces on other cells at once, and keeps the runner.
    pub(crate) fn teleport(&mut self, cells: Vec<C>, turn: usize) {
        *self = Position { turn, runner: self.runner, ..Position::new(cells) };
    }

    /// Whether it is the turn of `piece`.
    #[inline]
    pub(crate) fn may_move(&self, world: &impl World<Cell = C>, piece: usize) -> bool {
        self.runner == Some(piece)
            || world.setting().alternate.get(self.turn).is_none_or(|&side| side == world.side_of(piece))
    }

    /// What moving `piece` to `to` next would cost.
    #[inline]
    pub(crate) fn price(&self, world: &impl World<Cell = C>, piece: usize, to: &C) -> u64 {
        match world.setting().count {
            Count::Moves => 1,
            Count::Runs => u64::from(self.runner != Some(piece)),
            Count::Length => world.length(&self.cells[piece], to),
        }
    }

    /// Makes a move of a piece whose turn it is, and returns where the piece stood.
    #[inline]
    pub(crate) fn play(&mut self, world: &impl World<Cell = C>, piece: usize, to: C) -> C {
        let setting = world.setting();
        if self.runner != Some(piece) && !setting.alternate.is_empty() {
            self.turn = (self.turn + 1) % setting.alternate.len();
        }
        self.runner = (setting.count.joins_runs()).then_some(piece);
        self.put(piece, to)
    }

    /// How many pieces must still move. Zero exactly at the goal.
    pub(crate) fn misplaced(&self, world: &impl World<Cell = C>) -> usize {
        misplaced(world.setting(), world.pieces(), |piece| &self.cells[piece])
    }

    /// Visits the position after each legal move of `piece`, with what the move costs.
    ///
    /// Returns false if the piece has too many moves and some were left out.
    pub(crate) fn for_each_move<E: From<Stop>>(
        &mut self,
        world: &impl World<Cell = C>,
        piece: usize,
        budget: &Budget,
        mut visit: impl FnMut(&Position<C>, u64) -> Result<(), E>,
    ) -> Result<bool, E> {
        if !self.may_move(world, piece) {
            return Ok(true);
        }
        let mut targets = smallvec::SmallVec::<[C; 16]>::new();
        let complete = world.reach(self, piece, |cell| {
            if self.occupant(&cell).is_none() {
                targets.push(cell);
            }
        });
        targets.sort_unstable();
        targets.dedup();
        let (turn, runner) = (self.turn, self.runner);
        for to in targets {
            let price = self.price(world, piece, &to);
            let from = self.play(world, piece, to);
            let visited = match world.setting().no_attack.then(|| self.is_peaceful(world, budget)) {
                None | Some(Ok(true)) => visit(self, price),
                Some(Ok(false)) => Ok(()),
                Some(Err(stop)) => Err(stop.into()),
            };
            self.put(piece, from);
            (self.turn, self.runner) = (turn, runner);
            visited?;
        }
        Ok(complete)
    }

    fn is_peaceful(&self, world: &impl World<Cell = C>, budget: &Budget) -> Result<bool, Stop> {
        let (work, mut ticker) = (world.threat_work(), budget.ticker());
        for piece in 0..self.cells.len() {
            ticker.spend(work)?;
            if world.victim(self, piece).is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
