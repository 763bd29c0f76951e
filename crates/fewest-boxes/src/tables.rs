//! What is worked out once for a level, and shared by its searches and their threads.

use fewest_base::budget::{Budget, Stop};

use crate::distances::Distances;
use crate::floor::{Cell, Floor, Way};
use crate::keys::Keys;
use crate::matching::Matching;
use crate::sides::Sides;
use crate::symmetry::{Symmetry, symmetries};

pub struct Tables {
    pub floor: Floor,
    pub symmetries: Vec<Symmetry>,
    pub sides: Sides,
    pub distances: Distances,
    /// The cells on which a box can stand in the course of a plan, sorted. The others are *dead*.
    pub live: Vec<Cell>,
    pub keys: Keys,
    /// The cost of the start's matching.
    pub least_pushes: u32,
}

impl Tables {
    /// `None` if the boxes cannot all be given targets, so that there is no plan.
    pub fn new(floor: Floor, budget: &Budget) -> Result<Option<Tables>, Stop> {
        let symmetries = symmetries(&floor);
        let starts: Vec<Cell> = symmetries.iter().map(|image| image[usize::from(floor.walker)]).collect();
        let sides = Sides::of(&floor, budget)?;
        let distances = Distances::new(&floor, &sides, &starts, budget)?;
        let stances: Vec<_> = floor.boxes.iter().map(|&cell| sides.stance(cell, floor.walker)).collect();
        let mut matching = Matching::new(Way::Push, stances.len(), sides.len());
        let Some(least_pushes) = matching.set(&stances, &distances) else { return Ok(None) };
        let is_live = |&cell: &Cell| sides.stances(cell).any(|stance| distances.is_live(stance));
        let live: Vec<Cell> = floor.cells.iter().copied().filter(is_live).collect();
        let keys = Keys::new(live.clone(), floor.places());
        Ok(Some(Tables { floor, symmetries, sides, distances, live, keys, least_pushes }))
    }

    pub fn matching(&self, way: Way) -> Matching {
        Matching::new(way, self.floor.boxes.len(), self.sides.len())
    }
}
