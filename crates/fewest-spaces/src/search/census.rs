//! What a breadth-first search of a whole state space finds, layer by layer.

use fewest_base::budget::{Budget, Progress};
use fewest_base::int::Int;
use fewest_model::plain::World;
use fewest_model::puzzle::DECIMALS;

/// The most positions that are kept of the farthest layer.
pub const SAMPLES: usize = 10;

/// The label and the cell of each piece.
pub type Sample<C> = Vec<(u32, C)>;

/// The fields are those of `Exploration`.
#[derive(Clone)]
pub struct Census<C> {
    pub layers: Vec<u64>,
    pub distances: Option<Vec<u64>>,
    pub complete: bool,
    pub samples: Vec<Sample<C>>,
    pub goal_distance: Option<u64>,
    pub optimal_solutions: Option<Int>,
    has_goal: bool,
}

impl<C: Clone> Census<C> {
    /// Only the start, before any work.
    pub fn new(world: &impl World<Cell = C>) -> Census<C> {
        let samples = vec![world.pieces().iter().map(|piece| (piece.label, piece.start.clone())).collect()];
        let has_goal = world.setting().has_goal;
        let distances = world.setting().count.adds_lengths().then(|| vec![0]);
        Census {
            layers: vec![1],
            distances,
            complete: false,
            samples,
            goal_distance: None,
            optimal_solutions: None,
            has_goal,
        }
    }

    /// Notes a whole layer, unless an earlier search has already given it.
    pub fn add_layer(&mut self, distance: u64, size: u64, samples: Vec<Sample<C>>, budget: &Budget) {
        match &mut self.distances {
            _ if size == 0 => return,
            Some(distances) if distance > 0 => distances.push(distance),
            // Where sides alternate, a layer may hold only arrangements that were seen on another turn.
            None if distance >= self.layers.len() as u64 => self.layers.resize(distance as usize, 0),
            _ => return,
        }
        self.layers.push(size);
        self.samples = samples;
        if self.layers.len() <= 1024 || self.layers.len().is_multiple_of(1024) {
            let (positions, decimals) =
                (Some(self.layers.iter().sum()), self.distances.as_ref().map_or(0, |_| DECIMALS));
            budget.report(Progress { cost: self.goal_distance, lower_bound: distance, positions, decimals });
        }
    }

    pub fn seeks_goal(&self) -> bool {
        self.has_goal && self.optimal_solutions.is_none()
    }

    pub fn finish(&mut self) {
        self.complete = true;
        if self.seeks_goal() {
            self.optimal_solutions = Some(Int::ZERO);
        }
    }
}
