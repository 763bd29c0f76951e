//! How good a position looks, in each attempt.

use super::agenda::Bin;
use super::packing::Packing;
use crate::cells::Cells;
use crate::floor::Cell;

/// What a lesson adds to a cell's weight.
const LESSON: i32 = 12;

/// What is measured of a position.
#[derive(Clone, Copy)]
pub struct Features {
    /// The pushes of the matching.
    pub distance: u32,
    /// The boxes that are not packed, and those of them that are in the way of a target's turn.
    pub unpacked: u32,
    pub early: u32,
    /// The parts into which the boxes cut the floor.
    pub parts: u32,
    /// The boxes that the walker can come up to.
    pub touched: u32,
    /// The hauls that led to it.
    pub hauls: u32,
    /// The sum of the weights of the boxes' cells.
    pub weight: i32,
}

/// How one attempt judges: what one of each feature adds to the score, and two choices.
struct Recipe {
    distance: i32,
    unpacked: i32,
    early: i32,
    parts: i32,
    touched: i32,
    hauls: i32,
    /// Whether the bins go by the distance, and not by the boxes that are unpacked.
    bins_by_distance: bool,
    /// Whether a box on a target is packed only if that was filled in its turn.
    keeps_order: bool,
}

const BY_DISTANCE: Recipe = Recipe {
    distance: 4,
    unpacked: 16,
    early: 0,
    parts: 16,
    touched: 0,
    hauls: 0,
    bins_by_distance: true,
    keeps_order: true,
};
const BY_PACKING: Recipe = Recipe { distance: 1, unpacked: 200, parts: 40, bins_by_distance: false, ..BY_DISTANCE };

/// Attempts take these in turn, since each finds plans that the others miss.
const RECIPES: [Recipe; 7] = [
    BY_DISTANCE,
    Recipe { early: 30, touched: -8, hauls: 8, ..BY_PACKING },
    Recipe { bins_by_distance: false, ..BY_DISTANCE },
    Recipe { keeps_order: false, ..BY_DISTANCE },
    BY_PACKING,
    Recipe { parts: 32, touched: -8, hauls: 8, bins_by_distance: false, keeps_order: false, ..BY_DISTANCE },
    Recipe { early: 30, parts: 60, hauls: 20, ..BY_PACKING },
];

pub struct Judge<const N: usize> {
    packing: Packing<N>,
    targets: Cells<N>,
    /// By place: what it costs to have a box there.
    weights: Vec<i32>,
    /// The attempts that are over.
    pub attempts: usize,
    recipe: &'static Recipe,
}

impl<const N: usize> Judge<N> {
    pub fn new(packing: Packing<N>, targets: Cells<N>, places: usize) -> Judge<N> {
        Judge { packing, targets, weights: vec![0; places], attempts: 0, recipe: &RECIPES[0] }
    }

    /// Sets the features that follow from the boxes, and from the cells `beside` the walker's region.
    #[inline]
    pub fn measure(&self, boxes: Cells<N>, beside: impl Fn() -> Cells<N>, features: &mut Features) {
        let unpacked = boxes - if self.recipe.keeps_order { self.packing.packed(boxes) } else { self.targets };
        features.unpacked = unpacked.len();
        if self.recipe.early != 0 {
            features.early = (unpacked & self.packing.crowded).len();
        }
        if self.recipe.touched != 0 {
            features.touched = (unpacked & beside()).len();
        }
    }

    /// Each recipe is first tried without the lessons.
    #[inline]
    pub fn weight(&self, cell: Cell) -> i32 {
        if self.attempts < RECIPES.len() { 0 } else { self.weights[usize::from(cell)] }
    }

    /// Lower is better.
    #[inline]
    pub fn score(&self, features: Features) -> i32 {
        let recipe = self.recipe;
        features.weight
            + recipe.distance * features.distance as i32
            + recipe.unpacked * features.unpacked as i32
            + recipe.early * features.early as i32
            + recipe.parts * features.parts as i32
            + recipe.touched * features.touched as i32
            + recipe.hauls * features.hauls as i32
    }

    pub fn bin(&self, features: Features) -> Bin {
        [if self.recipe.bins_by_distance { features.distance / 4 } else { features.unpacked }, features.parts]
    }

    /// Begins the next attempt, after one that came no further than these boxes. Older lessons fade.
    pub fn learn(&mut self, boxes: Cells<N>) {
        self.weights.iter_mut().for_each(|weight| *weight -= *weight / 8);
        (boxes - self.targets).iter().for_each(|cell| self.weights[usize::from(cell)] += LESSON);
        (self.targets - boxes).iter().for_each(|cell| self.weights[usize::from(cell)] -= LESSON);
        self.attempts += 1;
        self.recipe = &RECIPES[self.attempts % RECIPES.len()];
    }
}
