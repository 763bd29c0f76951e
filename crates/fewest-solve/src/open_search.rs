//! The plain search, for open boards, whose cells have no numbers.
//!
//! Where a ride is too long to list it tries some stops only, which gives plans but no bound.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::plain::{Outcome, Search};
use fewest_model::puzzle::{Features, Open, OpenEntry, OpenPlan, Point};
use fewest_portfolio::{Demand, Draft, Entry, Incumbent, Method, Pace, Start};

const METHOD: &str = "search";
const PART: f64 = 0.3;
/// A search of so few moves may end before a large board is laid out.
const SHALLOW: u64 = 6;
/// About what one position costs, with all its moves.
const POSITION: Work = 3000;

pub(super) const PLAIN: Entry = Entry {
    name: "plain search of an open board",
    takes: Features::ALL,
    start: Start::Open(|puzzle, task| Some(Box::new(ByLayers { puzzle, budget: &task.budget, search: None }))),
};

struct ByLayers<'a> {
    puzzle: &'a Open,
    budget: &'a Budget,
    search: Option<Search<'a, Open>>,
}

impl Method for ByLayers<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        let cells = self.puzzle.cells_to_lay_out();
        let is_flooded = self.puzzle.pieces.len() == 1 && cells.is_some();
        match cells {
            _ if !self.puzzle.is_roomy() || is_flooded => Demand::Idle,
            _ if self.search.is_none() && incumbent.bound() <= SHALLOW => Demand::Now(5 * MILLISECOND),
            Some(cells) if cells < 1 << 20 || incumbent.bound() > 2 * SHALLOW => Demand::Idle,
            _ => Demand::Part(PART),
        }
    }

    fn advance(&mut self, work: Work, _: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::new(self.puzzle, self.budget)?),
        };
        let before = search.layer().start;
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        loop {
            let outcome = search.run(enough.min(search.next_depth() + 1));
            let goes_on = matches!(outcome, Outcome::Unfinished { stop: None, .. }) && !search.layer().is_empty();
            let spent = (search.layer().start - before) as Work * POSITION;
            if !goes_on || search.next_depth() >= enough {
                return offer(outcome, incumbent).map(|()| None);
            } else if spent >= work {
                return offer(outcome, incumbent).map(|()| Some(spent));
            }
        }
    }
}

fn offer(outcome: Outcome<Point>, incumbent: &mut Incumbent) -> Result<(), Stop> {
    match outcome {
        Outcome::Found { cost, bound, actions } => {
            let plan = OpenPlan { entries: actions.into_iter().map(|action| OpenEntry::Step(action.step)).collect() };
            incumbent.offer(METHOD, cost.into(), Some(Draft::Open(plan)));
            incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
        }
        Outcome::Exhausted { positions } => incumbent.prove_impossible(METHOD, Searched::Exhausted { positions }),
        Outcome::Unfinished { bound, stop } => {
            incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
            return stop.map_or(Ok(()), Err);
        }
    }
    Ok(())
}
