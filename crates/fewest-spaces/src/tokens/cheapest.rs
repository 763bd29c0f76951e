//! The space where moves cost their lengths.
//!
//! The estimate is the sum of each piece's distance to the nearest cell that admits it.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Digraph, NO_WAY};
use fewest_base::work::Meter;
use fewest_model::puzzle::{Action, Finite};
use fewest_search::{Copies, DEAD_END, Key, Space, Successors};

use super::finding::{moves, spell};
use super::space::{Merging, StateSpace, Way};
use super::walker::Walker;
use crate::Sample;
use crate::searches::PuzzleSpace;

/// An estimate stays below this, so that sums never overflow.
const MOST: u64 = 1 << 62;

pub(crate) struct Lengths<'a> {
    puzzle: &'a Finite,
    space: StateSpace,
    /// By class and cell.
    distances: Vec<Vec<i64>>,
    _memory: Reservation,
}

impl<'a> Lengths<'a> {
    pub(crate) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Lengths<'a>, Stop> {
        let space = StateSpace::new(puzzle, Merging::Role, budget)?;
        let _memory = budget.reserve(8 * space.len() * space.classes.len())?;
        let mut lanes_by_rule = vec![None; space.moves.rule_count()];
        let mut distances = Vec::new();
        for class in &space.classes {
            let leaving = |from: u32| {
                let heads = space.moves.leaps(class.rule, Way::Forward, from).iter();
                heads.map(move |&to| (from, to, puzzle.board.cost(from, to)))
            };
            let lanes = lanes_by_rule[class.rule as usize].get_or_insert_with(|| {
                Digraph::from_arcs(space.len(), (0..space.len() as u32).flat_map(leaving).collect())
            });
            let goals = class.fixed.iter().copied().chain(space.loose_cells(class));
            distances.push(lanes.distances_to(&goals.map(|cell| (cell, 0)).collect::<Vec<_>>(), budget)?);
        }
        Ok(Lengths { puzzle, space, distances, _memory })
    }

    /// Piece `i` stands on `cells[i]`.
    fn estimate(&self, cells: &[u32]) -> u64 {
        let mut sum = 0;
        for (&cell, &class) in cells.iter().zip(&self.space.class_of) {
            match self.distances[class as usize][cell as usize] {
                NO_WAY => return DEAD_END,
                distance => sum = (sum + distance as u64).min(MOST),
            }
        }
        sum
    }
}

impl PuzzleSpace for Lengths<'_> {
    fn puzzle(&self) -> &Finite {
        self.puzzle
    }

    fn copies<'a>(&'a self, threads: usize, budget: &'a Budget) -> Result<Copies<'a>, Stop> {
        Copies::new(threads, || Ok(Driver { lengths: self, walker: Walker::new(&self.space, budget)? }))
    }

    fn estimate_of_start(&self) -> u64 {
        self.estimate(&self.space.start)
    }

    fn actions(&self, keys: &[Key]) -> Vec<Action> {
        spell(self.puzzle, &self.space, &moves(&self.space, keys)).into_iter().map(Action::from).collect()
    }

    fn sample(&self, key: &[u64]) -> Sample<u32> {
        super::census::sample(&self.space, key)
    }
}

struct Driver<'a> {
    lengths: &'a Lengths<'a>,
    walker: Walker<'a>,
}

impl Space for Driver<'_> {
    fn words(&self) -> usize {
        self.walker.words()
    }

    fn start(&mut self) -> Key {
        self.walker.start()
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Walker { space, position, after, .. } = &mut self.walker;
        space.unpack(key, position);
        let estimate = self.lengths.estimate(&position.cells);
        if estimate == DEAD_END {
            return Ok(());
        }
        let mut tried = 0;
        position.for_each_move(space, Way::Forward, meter, |position, step| {
            let distances = &self.lengths.distances[space.class_of[step.piece] as usize];
            let left = match distances[step.to as usize] {
                NO_WAY => DEAD_END,
                distance => estimate.saturating_sub(distances[step.from as usize] as u64) + distance as u64,
            };
            let length = self.lengths.puzzle.board.cost(step.from, step.to);
            if next.wants(length, left) {
                space.pack_after(position, step, after);
                next.add_with(after, length, left);
            }
            tried += 1;
        })?;
        meter.spend(150 + 40 * tried)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.walker.is_goal(key)
    }

    fn has_costs(&self) -> bool {
        true
    }
}
