//! All that a puzzle's start can reach, layer by layer, from a census of the fastest space that takes the puzzle.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_model::plain::World;
use fewest_model::puzzle::{Count, Finite, Open};
use fewest_search::{Census, Copies, Extent};

use crate::searches::PuzzleSpace;
use crate::{general, open, sliding, tokens};

/// The most positions that are kept of the farthest layer.
pub const SAMPLES: usize = 10;

/// The label and the cell of each piece.
pub type Sample<C> = Vec<(u32, C)>;

/// The fields are those of `Exploration`.
#[derive(Clone, Debug)]
pub struct Map<C> {
    pub layers: Vec<u64>,
    pub distances: Option<Vec<u64>>,
    pub complete: bool,
    pub samples: Vec<Sample<C>>,
    pub goal_distance: Option<u64>,
    pub optimal_solutions: Option<Int>,
    pub stopped: Option<Stop>,
    has_goal: bool,
    count: Count,
}

impl Map<u32> {
    /// Goes no further than `distance`. When a limit comes, it keeps the whole layers.
    pub fn of_finite(puzzle: &Finite, distance: u64, threads: usize, budget: &Budget) -> Result<Map<u32>, Error> {
        let mut map = Map::new(puzzle);
        let extent = Extent { distance, ..Extent::WHOLE };
        let ended = if puzzle.features().are_within(tokens::TAKES) {
            tokens::census::take(puzzle, &mut map, distance, threads, budget)
        } else if sliding::applies(puzzle) {
            sliding::Blocks::for_census(puzzle, budget).and_then(|space| map.fill(&space, extent, threads, budget))
        } else {
            general::require(puzzle, "no map is made")?;
            general::General::blind(puzzle.clone().into(), budget)
                .and_then(|space| map.fill(&space, extent, threads, budget))
        };
        Ok(Map { stopped: ended.err(), ..map })
    }

    pub(crate) fn fill(
        &mut self,
        space: &dyn PuzzleSpace,
        extent: Extent,
        threads: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let census = self.census(&mut space.copies(threads, budget)?, extent, budget)?;
        self.adopt(census, |key| space.sample(key))
    }
}

impl Map<fewest_model::puzzle::Point> {
    /// The same on an open board. Fails if a piece has too many moves to list.
    pub fn of_open(puzzle: &Open, distance: u64, budget: &Budget) -> Result<Self, Error> {
        if puzzle.setting.open_run.is_some() {
            return Err(Error::new("no map is made of an endless board while a run is under way"));
        }
        let mut map = Map::new(puzzle);
        let mut space = open::Points::new(puzzle, budget)?;
        let census = map.census(&mut Copies::of([&mut space]), Extent { distance, ..Extent::WHOLE }, budget);
        if space.has_too_many_moves {
            return Err(Error::new(
                "a piece has too many moves to list on this board; explore it on a smaller, bounded one",
            ));
        }
        let ended = census.and_then(|census| map.adopt(census, |key| space.sample(key)));
        Ok(Map { stopped: ended.err(), ..map })
    }
}

impl<C: Clone> Map<C> {
    /// Only the start, before any work.
    pub(crate) fn new(world: &impl World<Cell = C>) -> Map<C> {
        let setting = world.setting();
        Map {
            layers: vec![1],
            distances: setting.count.adds_lengths().then(|| vec![0]),
            complete: false,
            samples: vec![world.pieces().iter().map(|piece| (piece.label, piece.start.clone())).collect()],
            goal_distance: None,
            optimal_solutions: None,
            stopped: None,
            has_goal: setting.has_goal,
            count: setting.count,
        }
    }

    pub(crate) fn census(&self, copies: &mut Copies<'_>, extent: Extent, budget: &Budget) -> Result<Census, Stop> {
        Census::take(copies, extent, self.has_goal, &reporting_in(self.count, budget))
    }

    /// Returns the limit that ended the census.
    pub(crate) fn adopt(&mut self, census: Census, mut sample: impl FnMut(&[u64]) -> Sample<C>) -> Result<(), Stop> {
        // Free moves lead to more than the start.
        self.layers[0] = census.layers.first().map_or(1, |layer| layer.states);
        for layer in &census.layers {
            self.add_layer(layer.distance, layer.states);
        }
        if !census.farthest.is_empty() {
            self.samples = census.farthest.iter().map(|key| sample(key)).collect();
        }
        self.complete = census.is_complete;
        self.goal_distance = census.goal_distance;
        self.optimal_solutions = census.solutions;
        census.stopped.map_or(Ok(()), Err)
    }

    /// Notes a whole layer, and says whether it is beyond those that were known.
    pub(crate) fn add_layer(&mut self, distance: u64, size: u64) -> bool {
        match &mut self.distances {
            Some(distances) if distance > 0 => distances.push(distance),
            // Where sides alternate, a layer may hold only arrangements that were seen on another turn.
            None if distance >= self.layers.len() as u64 => self.layers.resize(distance as usize, 0),
            _ => return false,
        }
        self.layers.push(size);
        true
    }

    pub(crate) fn seeks_goal(&self) -> bool {
        self.has_goal && self.optimal_solutions.is_none()
    }
}

/// The same budget, whose reports of progress are in the puzzle's unit. The engine knows none.
pub(crate) fn reporting_in(count: Count, budget: &Budget) -> Budget {
    let outer = budget.clone();
    budget.clone().on_progress(move |progress| outer.report(Progress { decimals: count.decimals(), ..*progress }))
}
