//! What exploring finds, layer by layer.

use std::sync::Arc;

use crate::budget::{Budget, Progress, Stop};
use crate::int::Int;
use crate::plain::World;
use crate::puzzle::{Cell, Count, Puzzle};

/// The most positions that are kept of the farthest layer.
pub(super) const SAMPLES: usize = 10;

/// Each label with its cells, as in a puzzle's `start`.
pub(super) type Placement = Vec<(Arc<str>, Vec<Cell>)>;

/// What [`Solver::explore`](crate::Solver::explore) found.
///
/// A position is an arrangement of the pieces. Where sides alternate, it counts once whoever is to move, at the
/// least distance at which it occurs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// The unit of distance.
    pub count: Count,
    /// How many positions lie at each distance from the start, from 0. Only whole layers are listed.
    pub layers: Vec<u64>,
    /// Whether the layers hold every position that the start can reach.
    pub complete: bool,
    /// Up to ten positions of the last layer, each as its labels with their cells.
    pub farthest_positions: Vec<Vec<(Arc<str>, Vec<Cell>)>>,
    /// The distance of the goal, if the puzzle has one and it was reached.
    pub goal_distance: Option<u64>,
    /// The number of shortest sequences of positions to the goal, and 0 if there is none.
    /// `None` if the puzzle has no goal, or if the work ended before this was known.
    pub optimal_solutions: Option<Int>,
    /// The limit that ended the work.
    pub stopped: Option<Stop>,
    pub(super) puzzle: Puzzle,
}

impl Exploration {
    /// The number of positions that the start can reach, itself included, if all were seen.
    pub fn reachable(&self) -> Option<u64> {
        self.complete.then(|| self.layers.iter().sum())
    }

    /// The greatest distance from the start, if all positions were seen.
    pub fn farthest(&self) -> Option<u64> {
        self.complete.then(|| self.layers.len() as u64 - 1)
    }

    /// Only the start, before any work.
    pub(super) fn new<W: World>(puzzle: &Puzzle, world: &W) -> Exploration {
        let start = placement(world, world.pieces().iter().map(|piece| (piece.label, piece.start.clone())));
        Exploration {
            count: puzzle.count(),
            layers: vec![1],
            complete: false,
            farthest_positions: vec![start],
            goal_distance: None,
            optimal_solutions: None,
            stopped: None,
            puzzle: puzzle.clone(),
        }
    }

    /// Notes a whole layer, unless an earlier method has already given it.
    pub(super) fn add_layer(&mut self, distance: u64, size: u64, samples: Vec<Placement>, budget: &Budget) {
        if size > 0 && distance >= self.layers.len() as u64 {
            // Where sides alternate, a layer may hold only arrangements that were seen on another turn.
            self.layers.resize(distance as usize, 0);
            self.layers.push(size);
            self.farthest_positions = samples;
            if distance < 1024 || distance.is_multiple_of(1024) {
                budget.report(Progress {
                    cost: self.goal_distance,
                    lower_bound: distance,
                    positions: Some(self.layers.iter().sum()),
                });
            }
        }
    }

    pub(super) fn seeks_goal(&self) -> bool {
        self.puzzle.has_goal() && self.optimal_solutions.is_none()
    }

    pub(super) fn finish(&mut self) {
        self.complete = true;
        if self.seeks_goal() {
            self.optimal_solutions = Some(Int::ZERO);
        }
    }
}

/// A position from the label and the cell of each piece.
pub(super) fn placement<W: World>(world: &W, pieces: impl Iterator<Item = (u32, W::Cell)>) -> Placement {
    let mut pieces: Vec<_> = pieces.collect();
    pieces.sort_unstable();
    let entry = |own: &[(u32, W::Cell)]| {
        (world.setting().name(own[0].0).clone(), own.iter().map(|piece| world.name(&piece.1)).collect())
    };
    pieces.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}
