//! Equal pieces that jump, on a small board: all that the methods of this crate know of a puzzle.

use std::ops::RangeInclusive;

use crate::set::{Bits, Set, size};

#[derive(Clone, Debug)]
pub struct Game {
    /// By cell, in reading order: its x and y. They only suggest symmetries.
    pub places: Vec<[i64; 2]>,
    pub is_hex: bool,
    /// The hops that are a whole move.
    pub singles: Vec<Hop>,
    /// The hops of which one or more make a move. Either all of them capture, or none does.
    pub links: Vec<Hop>,
    /// Not empty.
    pub start: Set,
    /// Any of them will do.
    pub goals: Vec<Pattern>,
}

/// A step or a jump, to an empty cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hop {
    pub from: usize,
    /// The cell that must hold a piece. A step has none.
    pub over: Option<usize>,
    pub to: usize,
    pub captures: bool,
}

/// The positions that meet one goal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The cells that must hold a piece.
    pub fixed: Set,
    /// The other cells that may.
    pub loose: Set,
    /// How many of those do.
    pub spare: RangeInclusive<usize>,
}

impl Game {
    pub fn cells(&self) -> usize {
        self.places.len()
    }

    pub fn hops(&self) -> impl Iterator<Item = &Hop> {
        self.singles.iter().chain(&self.links)
    }

    pub fn has_captures(&self) -> bool {
        self.hops().any(|hop| hop.captures)
    }

    /// The cells on which a piece may end.
    pub fn last_cells(&self) -> Set {
        self.goals.iter().fold(0, |cells, goal| cells | goal.fixed | goal.loose)
    }

    /// Neighbours are 1 apart.
    pub fn squared_distance(&self, one: usize, other: usize) -> f64 {
        let [dx, dy] = [0, 1].map(|axis| (self.places[one][axis] - self.places[other][axis]) as f64);
        if self.is_hex { (dx * dx + 3.0 * dy * dy) / 4.0 } else { dx * dx + dy * dy }
    }

    /// The sets of cells that no piece ever leaves or enters.
    pub fn colours(&self) -> Vec<Set> {
        let mut colours: Vec<Set> = (0..self.cells()).map(Set::only).collect();
        for hop in self.hops() {
            let ends = Set::only(hop.from) | Set::only(hop.to);
            let joined = colours.extract_if(.., |colour| *colour & ends != 0).fold(0, |joined, colour| joined | colour);
            colours.push(joined);
        }
        colours.sort_unstable();
        colours
    }
}

impl Hop {
    pub fn hurdle(&self) -> Set {
        self.over.map_or(0, Set::only)
    }

    pub fn taken(&self) -> Set {
        if self.captures { self.hurdle() } else { 0 }
    }

    /// The cells that it empties or fills.
    pub fn changed(&self) -> Set {
        Set::only(self.from) | self.taken() | Set::only(self.to)
    }
}

impl Pattern {
    pub fn exactly(position: Set) -> Pattern {
        Pattern { fixed: position, loose: 0, spare: 0..=0 }
    }

    pub fn admits(&self, position: Set) -> bool {
        position & !self.loose == self.fixed && self.spare.contains(&size(position & self.loose))
    }

    /// The most pieces that it leaves.
    pub fn most_pieces(&self) -> usize {
        size(self.fixed) + size(self.loose).min(*self.spare.end())
    }

    /// The fewest pieces that it has on these cells.
    pub fn fewest_on(&self, cells: Set) -> usize {
        size(self.fixed & cells) + self.spare.start().saturating_sub(size(self.loose & !cells))
    }

    /// No position of it fills more of these sets, which are disjoint.
    pub fn most_filled(&self, sets: &[Set]) -> usize {
        let always = sets.iter().filter(|&&set| self.fixed.includes(set)).count();
        let possibly = sets.iter().filter(|&&set| (self.fixed | self.loose).includes(set)).count();
        always + (possibly - always).min(*self.spare.end())
    }

    /// Adds its positions to the list. Returns false, with some left out, if the list would get longer than `most`.
    pub fn list(&self, positions: &mut Vec<Set>, most: usize) -> bool {
        let mut counts = self.spare.clone().take_while(|&count| count <= size(self.loose));
        counts.all(|count| choose(self.fixed, self.loose, count, positions, most))
    }
}

fn choose(chosen: Set, mut cells: Set, count: usize, positions: &mut Vec<Set>, most: usize) -> bool {
    if count == 0 {
        positions.push(chosen);
        return positions.len() <= most;
    }
    while size(cells) >= count
        && let Some(cell) = cells.pop()
    {
        if !choose(chosen | Set::only(cell), cells, count - 1, positions, most) {
            return false;
        }
    }
    true
}
