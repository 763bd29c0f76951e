//! Exact search as a method of the portfolio: its share of the work follows the size of the state space.

use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::puzzle::Finite;
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start, Task};

use super::space::{Merging, StateSpace};
use super::turns::Search;

pub const SEARCH: Entry = Entry {
    name: "search",
    takes: StateSpace::TAKES,
    start: Start::Finite(|puzzle, task| {
        let (head_starts, part) = allotment(puzzle);
        Some(Box::new(Exact { puzzle, task, head_starts, part, running: None }))
    }),
};

/// The least part while only a search can tell whether there is a plan.
const PART_IN_DOUBT: f64 = 0.3;

struct Exact<'a> {
    puzzle: &'a Finite,
    task: &'a Task<'a>,
    /// The turns that it takes before any are shared out. The last is next.
    head_starts: Vec<Work>,
    part: f64,
    running: Option<Running<'a>>,
}

type Owner<'a> = (StateSpace, &'a Finite, &'a Task<'a>);

self_cell::self_cell! {
    struct Running<'a> {
        owner: Owner<'a>,
        #[not_covariant]
        dependent: Search,
    }
}

/// The search's head starts and its part, by the bits that one position takes.
fn allotment(puzzle: &Finite) -> (Vec<Work>, f64) {
    // Little else proves anything here. Where plans can be had by single leaps, they get a tenth, or all if it is hopeless.
    if puzzle.leapers().is_none() {
        let part = match puzzle.by_single_leaps() {
            None => 1.0,
            Some(_) if position_bits(puzzle) <= 100.0 => 0.9,
            Some(_) => return (Vec::new(), if position_bits(puzzle) <= 160.0 { 0.3 } else { 0.0 }),
        };
        return (vec![50 * MILLISECOND, MILLISECOND], part);
    }
    let (cells, pieces) = (puzzle.board.cell_count(), puzzle.pieces.len());
    let (bits, is_sliding) = (position_bits(puzzle), cells <= 64 && cells <= pieces + 3);
    let (head_start, part) = match bits {
        // A million positions are all seen in the head start, and pattern databases settle a 15-puzzle in it.
        _ if bits <= 20.0 || (is_sliding && (cells <= 32 || bits <= 64.0)) => (150 * MILLISECOND, 0.9),
        // `fleet` has no bound on runs.
        ..=100.0 if puzzle.setting.count.joins_runs() => (50 * MILLISECOND, 0.9),
        // Two ends of 2^20 positions each meet within a second.
        ..=40.0 => (0, 0.7),
        // A* often ends where `fleet` is a few moves from its bound, but `fleet` is likelier to close that gap.
        ..=100.0 => (0, 0.3),
        // It will not end, but its bound is the best that a sliding puzzle gets.
        _ if is_sliding => (0, 0.3),
        // A long shot: up to some twenty pieces on a small map.
        ..=160.0 => (0, 0.05),
        _ => (0, 0.0),
    };
    // Easy puzzles end before the complete planner starts, and hard ones have its plan before the search takes long.
    ([head_start, head_start / 32].into_iter().filter(|&work| work > 0).collect(), part)
}

/// The logarithm of the number of positions, with all pieces that may end anywhere taken as alike.
pub fn position_bits(puzzle: &Finite) -> f64 {
    let log_factorial = |n: usize| (2..=n).map(|factor| (factor as f64).log2()).sum::<f64>();
    let cells = puzzle.board.cell_count();
    let (mut bits, mut free) =
        ((0..puzzle.pieces.len()).map(|placed| ((cells - placed) as f64).log2()).sum::<f64>(), 0);
    for own in puzzle.setting.labels.iter().map(|label| &puzzle.pieces[label.pieces.clone()]) {
        match own[0].goal.cells() {
            None => free += own.len(),
            Some(_) => bits -= log_factorial(own.len()),
        }
    }
    bits - log_factorial(free)
}

impl Method for Exact<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match self.head_starts.last() {
            Some(&work) => Demand::Now(work),
            None if incumbent.cost().is_none() && !incumbent.plan_exists => Demand::Part(self.part.max(PART_IN_DOUBT)),
            None => Demand::Part(self.part),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let running = match &mut self.running {
            Some(running) => running,
            none => {
                let space = StateSpace::new(self.puzzle, Merging::Role, &self.task.budget)?;
                none.insert(Running::new((space, self.puzzle, self.task), |(space, puzzle, task)| {
                    Search::new(puzzle, space, task.options, task.cache(), &task.budget)
                }))
            }
        };
        let mut search =
            |work, slice: &Budget| running.with_dependent_mut(|_, search| search.advance(work, slice, incumbent));
        if self.head_starts.pop().is_none() {
            // A search counts the work of all its threads.
            return search(work.saturating_mul(self.task.options.threads as Work), budget).map(|()| Some(work));
        }
        // However slow the machine, a head start leaves the others three quarters of the time.
        match search(work, &budget.slice(budget.time_left().map_or(Duration::MAX, |left| left / 4))) {
            Ok(()) | Err(Stop::Time) => budget.check().map(|()| Some(work)),
            Err(stop) => Err(stop),
        }
    }
}
