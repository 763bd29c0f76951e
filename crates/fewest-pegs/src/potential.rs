//! Counts what a position has yet to do, so that the exact search need only count the moves that do none of it.
//!
//! The potential is the number of some disjoint [regions](crate::regions) that are full. No move lowers it by more
//! than 1. Where nothing is captured, the cells that every goal fills and that are empty count as well, and a move
//! lowers it by at most 2. That most is the *scale*, and a move's *waste* is by how much it falls short of it.
//! A plan's waste is the scale times its moves, less a constant, so the least waste gives the fewest moves.

use crate::game::Game;
use crate::regions;
use crate::set::{Bits, Set, size};
use crate::symmetry::Symmetry;

#[derive(Clone)]
pub struct Potential<B> {
    pub scale: i64,
    /// That of the start, and a number that no goal's exceeds.
    pub at_start: i64,
    pub at_goal: i64,
    /// By cell: what a piece adds by standing there. It is 1 on a region of one cell, and -1 on a cell to be filled.
    weights: Vec<i64>,
    /// The regions of several cells.
    wide: Vec<B>,
    /// By cell: the least and the greatest weight within its colour.
    ranges: Vec<[i64; 2]>,
}

impl<B: Bits> Potential<B> {
    pub fn new(game: &Game, symmetries: &[Symmetry]) -> Potential<B> {
        let regions = regions::packing(game, symmetries);
        let always_filled = game.goals.iter().fold(!game.start, |cells, goal| cells & goal.fixed);
        let targets = if game.has_captures() { 0 } else { always_filled };
        let weight = |cell: usize| i64::from(regions.contains(&Set::only(cell))) - i64::from(targets.has(cell));
        let weights: Vec<i64> = (0..game.cells()).map(weight).collect();
        let mut ranges = vec![[0; 2]; game.cells()];
        for colour in game.colours() {
            let weights = || colour.cells().map(weight);
            let range = [weights().min().unwrap_or(0), weights().max().unwrap_or(0)];
            colour.cells().for_each(|cell| ranges[cell] = range);
        }
        Potential {
            scale: if targets == 0 { 1 } else { 2 },
            at_start: regions.len() as i64,
            at_goal: (regions.len() - regions::bound(game, &regions)) as i64 - size(targets) as i64,
            weights,
            wide: regions.into_iter().filter(|&region| size(region) > 1).map(B::narrowed).collect(),
            ranges,
        }
    }

    /// The potential, less the number of cells to be filled.
    pub fn of(&self, position: B) -> i64 {
        position.cells().map(|cell| self.weights[cell]).sum::<i64>() + self.of_wide(position)
    }

    #[inline(always)]
    pub fn of_cell(&self, cell: usize) -> i64 {
        self.weights[cell]
    }

    #[inline(always)]
    pub fn of_wide(&self, position: B) -> i64 {
        self.wide.iter().filter(|&&region| position.includes(region)).count() as i64
    }

    /// The cells of the regions of several cells that are full, or else of those that are not.
    #[inline(always)]
    pub fn wide_cells(&self, position: B, are_full: bool) -> B {
        let chosen = self.wide.iter().filter(|&&region| position.includes(region) == are_full);
        chosen.fold(B::NONE, |cells, &region| cells | region)
    }

    /// No move from this cell wastes less, unless it opens a region of several cells.
    #[inline(always)]
    pub fn least_waste_from(&self, cell: usize) -> i64 {
        self.scale - self.weights[cell] + self.ranges[cell][0]
    }

    /// The same for a move to this cell.
    #[inline(always)]
    pub fn least_waste_to(&self, cell: usize) -> i64 {
        self.scale - self.ranges[cell][1] + self.weights[cell]
    }

    /// The waste of a plan of so many moves.
    pub fn waste(&self, moves: u64) -> i64 {
        self.scale * moves as i64 - self.at_start + self.at_goal
    }

    /// The fewest moves of a plan that has this waste or more.
    pub fn moves(&self, waste: u64) -> u64 {
        ((waste as i64 + self.at_start - self.at_goal).max(0) as u64).div_ceil(self.scale as u64)
    }
}
