//! All that a start can reach: the positions at each distance, the farthest, and the optimal solutions.

mod literal;
mod packed;
mod report;
mod solutions;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::budget::{Budget, Progress, Stop};
use crate::error::Error;
use crate::int::Int;
use crate::plain::World;
use crate::puzzle::{Cell, Count, Layout, Puzzle};
use crate::solve::Solver;

/// The most positions that are kept of the farthest layer.
const SAMPLES: usize = 10;

/// Each label with its cells, as in a puzzle's `start`.
type Placement = Vec<(Arc<str>, Vec<Cell>)>;

/// What [`Solver::explore`] found.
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
    puzzle: Puzzle,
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
    fn new<W: World>(puzzle: &Puzzle, world: &W) -> Exploration {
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
    fn add_layer(&mut self, distance: u64, size: u64, samples: Vec<Placement>, budget: &Budget) {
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

    fn seeks_goal(&self) -> bool {
        self.puzzle.has_goal() && self.optimal_solutions.is_none()
    }

    fn finish(&mut self) {
        self.complete = true;
        if self.seeks_goal() {
            self.optimal_solutions = Some(Int::ZERO);
        }
    }
}

/// A position from the label and the cell of each piece.
fn placement<W: World>(world: &W, pieces: impl Iterator<Item = (u32, W::Cell)>) -> Placement {
    let mut pieces: Vec<_> = pieces.collect();
    pieces.sort_unstable();
    let entry = |own: &[(u32, W::Cell)]| {
        (world.setting().name(own[0].0).clone(), own.iter().map(|piece| world.name(&piece.1)).collect())
    };
    pieces.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}

impl Solver {
    /// Maps all that the start can reach, or as many whole layers as the limits allow.
    ///
    /// Fails if a piece has too many moves to list, as a rider on an endless board has.
    ///
    /// ```
    /// use fewest::{Board, Budget, Setup, Solver};
    /// let mut setup = Setup::new(Board::rectangle(3, 3)?);
    /// setup.piece("a", (0, 0), (2, 2));
    /// let map = Solver::default().explore(&setup.build()?, &Budget::unlimited())?;
    /// assert_eq!(map.layers, [1, 2, 3, 2, 1]);
    /// assert_eq!(map.optimal_solutions, Some(6.into()));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn explore(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Exploration, Error> {
        self.explore_within(puzzle, u64::MAX, budget)
    }

    /// Like [`explore`](Solver::explore), but goes no further than `distance` from the start.
    pub fn explore_within(&self, puzzle: &Puzzle, distance: u64, budget: &Budget) -> Result<Exploration, Error> {
        let _tables = self.tables.hold(budget);
        match (puzzle.finite(), &puzzle.0) {
            (None, Layout::Open(open)) => literal::explore(open, distance, budget, Exploration::new(puzzle, open)),
            (finite, _) => {
                let finite = finite.expect("a board that is not open is finite");
                let mut map = Exploration::new(puzzle, &*finite);
                map.stopped = packed::explore(&finite, distance, self.options.threads, budget, &mut map).err();
                Ok(map)
            }
        }
    }
}
