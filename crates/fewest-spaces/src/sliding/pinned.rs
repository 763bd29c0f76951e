//! Tells most positions from those in a long list of goals, without trying each goal.
//!
//! A piece is *pinned* if every goal names its cell, and the cells of its whole class. So at a goal, the pinned pieces
//! stand in one of as many ways as there are goals. A set holds a hash of each such way.

use std::hash::BuildHasher;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::puzzle::Finite;
use rustc_hash::{FxBuildHasher, FxHashSet};

struct Pin {
    piece: usize,
    /// The first piece of its class.
    class: usize,
}

pub(super) struct Pinned {
    pins: Vec<Pin>,
    hashes: FxHashSet<u64>,
    _memory: Reservation,
}

impl Pinned {
    /// `None` unless the puzzle has a list of goals.
    pub(super) fn new(puzzle: &Finite, budget: &Budget) -> Result<Option<Pinned>, Stop> {
        if puzzle.choices.is_empty() {
            return Ok(None);
        }
        let mut ticker = budget.ticker();
        let mut pins = Vec::new();
        for class in puzzle.setting.classes() {
            ticker.spend(class.len() * puzzle.choices.len())?;
            let is_fixed = |piece: usize| puzzle.targets_of(piece).all(|target| target.fixed().is_some());
            // Pieces that have left may share a cell.
            if puzzle.label_of(class.start).exit.is_none() && class.clone().all(is_fixed) {
                pins.extend(class.clone().map(|piece| Pin { piece, class: class.start }));
            }
        }
        let _memory = budget.reserve(24 * puzzle.choices.len())?;
        let mut hashes = FxHashSet::default();
        for choice in &puzzle.choices {
            ticker.spend(pins.len())?;
            hashes.insert(hash(&pins, |piece| *choice.targets[piece].fixed().expect("the piece is pinned")));
        }
        Ok(Some(Pinned { pins, hashes, _memory }))
    }

    /// False only if no goal has the pieces on these cells.
    pub(super) fn may_be_goal(&self, cells: &[u32]) -> bool {
        self.hashes.contains(&hash(&self.pins, |piece| cells[piece]))
    }
}

/// A sum, so that the order within a class does not matter. The terms are squared, or sums would often be equal.
fn hash(pins: &[Pin], cell_of: impl Fn(usize) -> u32) -> u64 {
    let term = |pin: &Pin| FxBuildHasher.hash_one((pin.class, cell_of(pin.piece))).wrapping_pow(2);
    pins.iter().map(term).fold(0, u64::wrapping_add)
}
