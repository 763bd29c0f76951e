//! What a breadth-first search of a whole state space finds, layer by layer.

use crate::budget::{Budget, Progress};
use crate::int::Int;
use crate::plain::World;

/// The most positions that are kept of the farthest layer.
pub(crate) const SAMPLES: usize = 10;

/// The label and the cell of each piece.
pub(crate) type Sample<C> = Vec<(u32, C)>;

/// The fields are those of [`Exploration`](crate::Exploration).
#[derive(Clone)]
pub(crate) struct Census<C> {
    pub(crate) layers: Vec<u64>,
    pub(crate) complete: bool,
    pub(crate) samples: Vec<Sample<C>>,
    pub(crate) goal_distance: Option<u64>,
    pub(crate) optimal_solutions: Option<Int>,
    has_goal: bool,
}

impl<C: Clone> Census<C> {
    /// Only the start, before any work.
    pub(crate) fn new(world: &impl World<Cell = C>) -> Census<C> {
        let samples = vec![world.pieces().iter().map(|piece| (piece.label, piece.start.clone())).collect()];
        let has_goal = world.setting().has_goal;
        Census { layers: vec![1], complete: false, samples, goal_distance: None, optimal_solutions: None, has_goal }
    }

    /// Notes a whole layer, unless an earlier search has already given it.
    pub(crate) fn add_layer(&mut self, distance: u64, size: u64, samples: Vec<Sample<C>>, budget: &Budget) {
        if size > 0 && distance >= self.layers.len() as u64 {
            // Where sides alternate, a layer may hold only arrangements that were seen on another turn.
            self.layers.resize(distance as usize, 0);
            self.layers.push(size);
            self.samples = samples;
            if distance < 1024 || distance.is_multiple_of(1024) {
                let positions = Some(self.layers.iter().sum());
                budget.report(Progress { cost: self.goal_distance, lower_bound: distance, positions });
            }
        }
    }

    pub(crate) fn seeks_goal(&self) -> bool {
        self.has_goal && self.optimal_solutions.is_none()
    }

    pub(crate) fn finish(&mut self) {
        self.complete = true;
        if self.seeks_goal() {
            self.optimal_solutions = Some(Int::ZERO);
        }
    }
}
