//! The plain search, for puzzles that no tuned search takes: endless boards, and rare mixes of features.
//!
//! Where a ride is too long to list it tries some stops only, which gives plans but no bound.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_fleet as fleet;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::plain::{self, Outcome, Search, World};
use fewest_model::puzzle::{Features, Finite, OpenEntry, OpenPlan, Step};
use fewest_portfolio::{Demand, Draft, Entry, Incumbent, Method, Pace, Start};
use fewest_spaces::{search, sliding};

const METHOD: &str = "search";
const PART: f64 = 0.3;
/// A search of so few moves may end before a large board is laid out.
const SHALLOW: u64 = 6;
/// About what one position costs, with all its moves.
const POSITION: Work = 3000;

pub(super) const ON_OPEN: Entry = Entry {
    name: "plain search of an open board",
    takes: Features::ALL,
    start: Start::Open(|world, task| {
        let draft = |steps: Vec<_>| Draft::Open(OpenPlan { entries: steps.into_iter().map(OpenEntry::Step).collect() });
        Some(Box::new(ByLayers {
            world,
            budget: &task.budget,
            demand: |world, incumbent, is_fresh| match world.cells_to_lay_out() {
                _ if !world.is_roomy() || (world.pieces.len() == 1 && world.cells_to_lay_out().is_some()) => {
                    Demand::Idle
                }
                _ if is_fresh && incumbent.bound() <= SHALLOW => Demand::Now(5 * MILLISECOND),
                Some(cells) if cells < 1 << 20 || incumbent.bound() > 2 * SHALLOW => Demand::Idle,
                _ => Demand::Part(PART),
            },
            draft,
            search: None,
        }))
    }),
};

pub(super) const ON_FINITE: Entry = Entry {
    name: "plain search",
    takes: Features::ALL,
    start: Start::Finite(|world, task| {
        if !world.setting.count.adds_lengths() {
            let demand: Asking<Finite> =
                if is_needed(world) { |_, _, _| Demand::Part(PART) } else { |_, _, _| Demand::Idle };
            return Some(Box::new(ByLayers { world, budget: &task.budget, demand, draft: Draft::Steps, search: None }));
        }
        Some(Box::new(Restarting { world, pays: is_needed(world), polls: 0 }))
    }),
};

fn is_needed(world: &Finite) -> bool {
    !world.features().are_within(search::CHEAPEST.takes) && !sliding::applies(world) && !fleet::searches_exactly(world)
}

/// What a search asks for, also by whether it has yet to begin.
type Asking<W> = fn(&W, &Incumbent, bool) -> Demand;

/// A search that cannot pause starts again at each turn, and gets twice as far.
struct Restarting<'a> {
    world: &'a Finite,
    pays: bool,
    /// How often the last one could look at its limits.
    polls: Work,
}

impl Method for Restarting<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        if self.pays { Demand::Part(PART) } else { Demand::Idle }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        self.polls = (work / MILLISECOND).max(2 * self.polls).max(1);
        let (left, outer) = (AtomicI64::new(self.polls.try_into().unwrap_or(i64::MAX)), budget.clone());
        let ends = move || outer.check().err().or((left.fetch_sub(1, Relaxed) < 0).then_some(Stop::Interrupt));
        let outcome =
            plain::shortest(self.world, incumbent.cost().unwrap_or(u64::MAX), &budget.clone().stop_when(ends));
        match offer(outcome, Draft::Steps, incumbent) {
            Err(Stop::Interrupt) => budget.check().map(|()| Some(self.polls * MILLISECOND)),
            ended => ended.map(|()| None),
        }
    }
}

struct ByLayers<'a, W: World> {
    world: &'a W,
    budget: &'a Budget,
    demand: Asking<W>,
    draft: fn(Vec<Step<W::Cell>>) -> Draft,
    search: Option<Search<'a, W>>,
}

impl<W: World> Method for ByLayers<'_, W> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        (self.demand)(self.world, incumbent, self.search.is_none())
    }

    fn advance(&mut self, work: Work, _: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::new(self.world, self.budget)?),
        };
        let (before, enough) = (search.layer().start, incumbent.cost().unwrap_or(u64::MAX));
        loop {
            let outcome = search.run(enough.min(search.depth() + 2));
            let goes_on = matches!(outcome, Outcome::Unfinished { stop: None, .. }) && !search.layer().is_empty();
            let spent = (search.layer().start - before) as Work * POSITION;
            if !goes_on || search.depth() + 1 >= enough {
                return offer(outcome, self.draft, incumbent).map(|()| None);
            } else if spent >= work {
                return offer(outcome, self.draft, incumbent).map(|()| Some(spent));
            }
        }
    }
}

fn offer<C>(outcome: Outcome<C>, draft: fn(Vec<Step<C>>) -> Draft, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let (bound, stop) = match outcome {
        Outcome::Found { cost, bound, steps } => {
            incumbent.offer(METHOD, cost.into(), Some(draft(steps)));
            (bound, None)
        }
        Outcome::Exhausted { positions } => {
            incumbent.prove_impossible(METHOD, Searched::Exhausted { positions });
            return Ok(());
        }
        Outcome::Unfinished { bound, stop } => (bound, stop),
    };
    incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
    stop.map_or(Ok(()), Err)
}
