//! Retrieval in puzzle-based storage (Gue and Kim, 2007): a few loads, among pebbles that may end anywhere.
//!
//! Every move takes one hole along one edge. A load comes nearer to a goal than ever before once for each unit of its
//! distance, and leaves a hole behind it. That hole takes two moves or more to be in front of it again. So all those
//! steps cost three, but for the first with each hole.

mod beam;
mod exact;
mod near;
mod one_load;
mod route;
mod shifter;
mod store;
#[cfg(test)]
mod tests;
mod tree;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::distances;
use fewest_base::work::{Meter, Work};
use fewest_model::answer::evidence::fetch::Fetch;
use fewest_model::puzzle::{Finite, features};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start};

use beam::{Beam, Weights};
use store::{METHOD, Store};
pub use tree::TREE;

/// A pass with a wider beam takes many seconds, and loses all if a limit comes.
const WIDEST: usize = 1 << 14;
/// The first pass's width, and the factor by which it grows.
const NARROWEST: f64 = 32.0;
const WIDENING: f64 = 1.4;
/// So many passes are made before any other method has a turn.
const FIRST_PASSES: usize = 4;

pub const RETRIEVAL: Entry = Entry {
    name: "retrieval",
    takes: features![Grid, Graph, Walls, Leaps, SharedLabels, Zones, FreePieces, Exits],
    start: Start::Finite(|puzzle, task| {
        let rng = Rng::with_seed(task.options.seed);
        Store::fits(puzzle).then(|| Box::new(Retrieval { puzzle, rng, several: None, passes: 0 }) as _)
    }),
};

struct Retrieval<'a> {
    puzzle: &'a Finite,
    rng: Rng,
    several: Option<(Store<'a>, Beam)>,
    passes: usize,
}

impl Method for Retrieval<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        // No other method comes near its plans.
        if self.passes < FIRST_PASSES { Demand::Now(0) } else { Demand::Part(0.8) }
    }

    /// One pass, whatever its work.
    fn advance(&mut self, _: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let mut meter = Meter::new(budget);
        let (store, beam) = match &mut self.several {
            Some(several) => several,
            none => {
                let store =
                    Store::new(self.puzzle, budget)?.filter(|store| store.loads.iter().any(|load| load.distance() > 0));
                let Some(store) = store else { return Ok(None) };
                if let [load] = &store.loads[..] {
                    one_load::improve(&store, load, budget, incumbent)?;
                    return Ok(None);
                }
                count_returns(&store, budget, incumbent)?;
                let beam = Beam::new(&store, budget)?;
                none.insert((store, beam))
            }
        };
        let width = (NARROWEST * WIDENING.powi(self.passes as i32)) as usize;
        let weights = Weights::random(&mut self.rng);
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        if let Some(moves) = beam.pass(store, width, weights, enough, budget, &mut meter)? {
            incumbent.offer_plan(METHOD, store.puzzle, store.labelled(moves));
        }
        self.passes += 1;
        if self.passes == FIRST_PASSES {
            for load in store.loads.iter().filter(|load| load.distance() > 0) {
                near::raise_bound(store, load, 2, budget, &mut meter, incumbent)?;
            }
        }
        budget.report(incumbent.progress());
        Ok((width < WIDEST).then_some(meter.total))
    }
}

/// Counts, by the distance from any load's goal, the moves that bring holes back in front of the loads.
fn count_returns(store: &Store<'_>, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let levels = distances(&store.board.graph, store.loads.iter().flat_map(|load| &load.goals).copied(), budget)?;
    let of_loads = || store.loads.iter().map(|load| u64::from(levels[load.start as usize]));
    let distances: u64 = of_loads().sum();
    let farthest = of_loads().max().unwrap_or(0);
    let loads = of_loads().filter(|&level| level > 0).count() as u64;
    // Each load that leaves adds a hole, which is of no use if it is the last to move.
    let leavers = store.loads.iter().filter(|load| load.leaves).count();
    let holes = (store.holes.len() + leavers.min(store.loads.len() - 1)) as u64;
    if let Some(approach) = store.approach(budget)?.filter(|_| distances > 0) {
        let returns = (2 * farthest.saturating_sub(holes)).max(distances.saturating_sub(loads * holes));
        incumbent.offer_bound(
            METHOD,
            approach + distances + returns,
            Box::new(Fetch::SeveralLoads { distances, approach, returns }),
        );
    }
    Ok(())
}
