//! What exploring finds, layer by layer.

use std::sync::Arc;

use fewest_base::budget::Stop;
use fewest_base::int::Int;
use fewest_model::answer::Plan;
use fewest_model::plain::World;
use fewest_model::puzzle::{Cell, Count, Placement, Puzzle};
use fewest_spaces::{Map, Sample};

/// What [`Solver::explore`](crate::Solver::explore) found.
///
/// A position is an arrangement of the pieces. Where sides alternate, it counts once whoever is to move, at the
/// least distance at which it occurs. [From the goal](crate::explore::ExploreOptions::from_goal), the positions are those that
/// can reach it, and a position's distance is the one to the goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// The unit of distance. A length is in thousandths.
    pub count: Count,
    /// How many positions lie at each distance from the start, from 0. Only whole layers are listed.
    pub layers: Vec<u64>,
    /// Under [`Count::Length`], the distance of each layer. Only distances that occur have a layer.
    pub distances: Option<Vec<u64>>,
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
    /// Whether the map was made from the goal.
    pub from_goal: bool,
    /// Different optimal plans from the start, if they were [asked for](crate::explore::ExploreOptions::solutions) and no limit came first.
    pub solutions: Option<Vec<Plan>>,
    pub(super) lists_solutions: bool,
    pub(super) puzzle: Puzzle,
}

impl Exploration {
    /// The number of positions that the start can reach, itself included, if all were seen.
    pub fn reachable(&self) -> Option<u64> {
        self.complete.then(|| self.layers.iter().sum())
    }

    /// The greatest distance from the start, if all positions were seen.
    pub fn farthest(&self) -> Option<u64> {
        (self.complete && !self.farthest_positions.is_empty()).then(|| self.last_distance())
    }

    pub(super) fn distance_of(&self, layer: usize) -> u64 {
        self.distances.as_ref().and_then(|distances| distances.get(layer)).copied().unwrap_or(layer as u64)
    }

    pub(super) fn last_distance(&self) -> u64 {
        self.distance_of(self.layers.len().saturating_sub(1))
    }

    pub(super) fn new<W: World>(puzzle: &Puzzle, world: &W, map: Map<W::Cell>) -> Self {
        let Map { layers, distances, complete, samples, goal_distance, optimal_solutions, stopped, .. } = map;
        let farthest_positions = samples.into_iter().map(|sample| placement(world, sample)).collect();
        Exploration {
            count: puzzle.count(),
            layers,
            distances,
            complete,
            farthest_positions,
            goal_distance,
            optimal_solutions,
            stopped,
            from_goal: false,
            solutions: None,
            lists_solutions: false,
            puzzle: puzzle.clone(),
        }
    }
}

/// A block has all its cells, and a piece that has left has none.
pub(super) fn placement<W: World>(world: &W, mut pieces: Sample<W::Cell>) -> Placement {
    let first = |label: u32| world.setting().labels[label as usize].pieces.start;
    pieces.retain(|(label, cell)| world.gone(first(*label), cell).is_none());
    pieces.sort_unstable();
    let entry = |pieces: &[(u32, W::Cell)]| {
        let cells = pieces.iter().flat_map(|(label, cell)| world.body(first(*label), cell));
        (world.setting().name(pieces[0].0).clone(), cells.map(|cell| world.name(&cell)).collect())
    };
    pieces.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}
