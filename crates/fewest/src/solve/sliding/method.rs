//! The searches of this state space as methods of the portfolio.

use super::placements::Merging;
use super::widths::{self, AnySpace, Searching};
use crate::budget::{Budget, Stop};
use crate::puzzle::{Feature, Features, Finite, features};
use crate::solve::portfolio::{Demand, Entry, Incumbent, Method, Pace, Start, Started, Task};
use crate::solve::search::Census;
use crate::work::{MILLISECOND, Work};

const TAKES: Features = features![
    Grid,
    Graph,
    OneWay,
    KeepOut,
    Walls,
    Leaps,
    Rides,
    Glides,
    GlidesToPieces,
    Toward,
    MixedRules,
    Runs,
    SharedLabels,
    Zones,
    FreePieces,
    Exits,
    GoalList,
    Blocks,
    Alike
];

/// Whether this state space takes the puzzle. It leaves to `search`'s what that can state.
pub(crate) fn applies(puzzle: &Finite) -> bool {
    let features = puzzle.features();
    let is_needed = [Feature::Blocks, Feature::Exits, Feature::GoalList, Feature::Alike].map(|own| features.has(own));
    is_needed.contains(&true) && features.are_within(TAKES) && widths::fits(puzzle)
}

/// Maps a puzzle to which it [applies], no further than `distance`.
pub(crate) fn take_census(
    puzzle: &Finite,
    census: &mut Census<u32>,
    distance: u64,
    threads: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    widths::space(puzzle, Merging::Class, budget)?.census(census, distance, threads, budget)
}

pub(crate) const SLIDING: Entry = Entry {
    name: "sliding blocks",
    takes: TAKES,
    // The head start settles most toys, which have some 100,000 positions at most.
    start: Start::Finite(|puzzle, task| {
        start(puzzle, task, 10 * MILLISECOND, |_| 0.9, |space, task| space.bfs(task.options.threads, &task.budget))
    }),
};

type Begin = for<'a> fn(&'a dyn AnySpace, &'a Task<'a>) -> Result<Searching<'a>, Stop>;

fn start<'a>(
    puzzle: &'a Finite,
    task: &'a Task<'a>,
    head_start: Work,
    part: fn(&Incumbent) -> f64,
    begin: Begin,
) -> Started<'a> {
    applies(puzzle).then(|| Box::new(InTurns { puzzle, task, head_start, part, begin, running: None }) as _)
}

struct InTurns<'a> {
    puzzle: &'a Finite,
    task: &'a Task<'a>,
    head_start: Work,
    part: fn(&Incumbent) -> f64,
    begin: Begin,
    running: Option<Running<'a>>,
}

type Owner<'a> = (Box<dyn AnySpace + 'a>, &'a Task<'a>);

self_cell::self_cell! {
    struct Running<'a> {
        owner: Owner<'a>,
        #[not_covariant]
        dependent: Searching,
    }
}

impl Method for InTurns<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match self.running {
            None if self.head_start > 0 => Demand::Now(self.head_start),
            _ => Demand::Part((self.part)(incumbent)),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let running = match &mut self.running {
            Some(running) => running,
            none => {
                let space = widths::space(self.puzzle, Merging::Role, budget)?;
                none.insert(Running::try_new((space, self.task), |(space, task)| (self.begin)(&**space, task))?)
            }
        };
        let all = work.saturating_mul(self.task.options.threads as Work);
        Ok(running.with_dependent_mut(|_, search| search.advance(all, budget, incumbent))?.then_some(work))
    }
}
