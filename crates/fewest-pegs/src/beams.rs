//! The method that finds plans where the exact search would take too long. It proves nothing.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;
use fewest_portfolio::{Incumbent, Resumable, Searching, Task};
use fewest_search::{Beam, Copies, Finding, Key, Search, Space};

use crate::clearing::Clearing;
use crate::proving::LONGEST_STRETCH;
use crate::set::Bits;
use crate::tables::Tables;
use crate::transfer::Transfer;
use crate::view::View;

const METHOD: &str = "beam";
/// What a move costs in the beam that seeks a short plan, and in the one that seeks any.
const DEAR_MOVE: u64 = 100;
const CHEAP_MOVE: u64 = 10;
/// The layers for which a beam may come no nearer to the goal.
const PATIENCE: u64 = 30;

pub fn begin<'a, B: Bits>(view: &'a View<'_, B>, task: &'a Task<'a>) -> Result<Searching<'a>, Stop> {
    let Some(tables) = &view.tables else { return Ok(Box::new(None::<Beams<'a, B>>)) };
    let lanes = if tables.game.has_captures() {
        let lane = |move_cost| Lane::new(Clearing::new(tables, move_cost), move_cost, task);
        vec![lane(DEAR_MOVE)?, lane(CHEAP_MOVE)?]
    } else {
        vec![Lane::new(Transfer::new(tables), 1, task)?]
    };
    Ok(Box::new(Beams { view, tables, budget: &task.budget, lanes }))
}

struct Beams<'a, B> {
    view: &'a View<'a, B>,
    tables: &'a Tables<B>,
    /// It outlasts any turn.
    budget: &'a Budget,
    /// They take turns until there is a plan, and then the first goes on alone.
    lanes: Vec<Lane<'a>>,
}

/// Ever wider beams in one space.
struct Lane<'a> {
    copies: Copies<'a>,
    beam: Beam,
    move_cost: u64,
}

impl<'a> Lane<'a> {
    fn new(space: impl Space + Clone + 'a, move_cost: u64, task: &Task<'_>) -> Result<Lane<'a>, Stop> {
        let mut copies = Copies::new(task.options.threads, || Ok(space.clone()))?;
        let beam = Beam::new(&mut copies, PATIENCE, task.options.seed, &task.budget)?.by_estimate_alone();
        Ok(Lane { copies, beam, move_cost })
    }

    /// The positions of a path between whole moves. Within a chain, the next hop is free.
    fn positions<B: Bits>(&mut self, keys: &[Key]) -> Vec<B> {
        let mut positions = Vec::new();
        for pair in keys.windows(2) {
            if !self.copies.successors(&pair[0]).contains(&(pair[1].clone(), 0)) {
                positions.push(B::read(&pair[0]));
            }
        }
        positions.extend(keys.last().map(|key| B::read(key)));
        positions.dedup();
        positions
    }
}

impl<B: Bits> Resumable for Beams<'_, B> {
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let mut left = work.saturating_mul(self.lanes[0].copies.threads() as Work);
        while left > 0 && !incumbent.is_settled() {
            slice.check()?;
            if incumbent.cost().is_some() {
                self.lanes.truncate(1);
            }
            let lane = self.lanes.iter_mut().min_by_key(|lane| lane.beam.work()).expect("one is always left");
            let before = lane.beam.work();
            // Ranks are no lower bounds, so the beam is told of no plan.
            match lane.beam.advance(&mut lane.copies, left.min(LONGEST_STRETCH / 2), u64::MAX, self.budget)? {
                Some(Finding::Path(path)) if incumbent.cost().is_none_or(|cost| path.cost / lane.move_cost < cost) => {
                    let routes = self.tables.routes(lane.positions(&path.keys).into_iter(), self.budget)?;
                    incumbent.offer_actions(METHOD, self.view.puzzle, self.view.actions(&routes));
                    self.budget.report(incumbent.progress());
                }
                Some(Finding::Path(_)) | None => {}
                Some(Finding::Exhausted | Finding::Spent) => return Ok(false),
            }
            left = left.saturating_sub((lane.beam.work() - before).max(1));
        }
        Ok(!incumbent.is_settled())
    }
}
