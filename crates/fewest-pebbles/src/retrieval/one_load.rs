//! A store with one load: the optimum with one hole, and mostly with more.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Meter, Work};
use fewest_model::answer::evidence::fetch::Fetch;
use fewest_model::puzzle::Step;
use fewest_portfolio::Incumbent;

use super::exact::{self, Ending, Exact};
use super::near;
use super::route::{Advance, Breadth, Router};
use super::store::{Load, METHOD, Store};

/// The positions that are kept for each cell of the load, round by round, where there are several holes.
pub(super) const WIDTHS: [usize; 5] = [2, 8, 32, 128, 512];
/// No round begins that is likely to take the work beyond this, since `fleet` and the search are waiting.
const MOST_WORK: Work = 300 * MILLISECOND;
/// The positions of one exact search, which `check` must repeat.
const MOST_POSITIONS: usize = 1 << 21;

/// The load must have to move.
pub(super) fn improve(store: &Store<'_>, load: &Load, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let one = OneLoad { store, load, budget };
    if store.holes.len() == 1 {
        return one.settle(incumbent);
    }
    one.count_returns(incumbent)?;
    one.plan(&WIDTHS[..2], incumbent)?;
    let mut meter = Meter::new(budget);
    // With fewer holes, the exact search is the quicker proof.
    let early_recall = if store.holes.len() > 3 { 3 } else { 2 };
    for recall in 2..=early_recall {
        one.charge_holes(recall, &mut meter, incumbent)?;
    }
    one.plan(&WIDTHS[2..], incumbent)?;
    one.search(incumbent)?;
    for recall in early_recall + 1..=near::MOST_RECALL {
        one.charge_holes(recall, &mut meter, incumbent)?;
    }
    Ok(())
}

pub(super) struct OneLoad<'a> {
    pub(super) store: &'a Store<'a>,
    pub(super) load: &'a Load,
    pub(super) budget: &'a Budget,
}

impl OneLoad<'_> {
    /// For one hole.
    pub(super) fn settle(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let mut router = Router::new(&self.store.board.graph, &self.load.to_goal, self.budget);
        let advances = router.route(self.load.start, &self.store.holes, Breadth::Direct, u64::MAX)?;
        let steps = advances.map(|advances| self.single_moves(&advances)).transpose()?;
        let moves = steps.as_ref().map(|steps| steps.len() as u64);
        let evidence = Box::new(Fetch::OneHole { piece: self.load.name.clone(), moves });
        match steps {
            Some(steps) => {
                incumbent.offer_bound(METHOD, steps.len() as u64, evidence);
                incumbent.offer_plan(METHOD, self.store.puzzle, steps);
            }
            None => incumbent.prove_impossible(METHOD, evidence),
        }
        Ok(())
    }

    pub(super) fn count_returns(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let distance = u64::from(self.load.distance());
        let holes = self.store.holes.len() as u64;
        // The verdict has the better reason where no hole can come.
        if let Some(approach) = self.store.approach(self.budget)? {
            let evidence = Box::new(Fetch::FewHoles { piece: self.load.name.clone(), distance, holes, approach });
            incumbent.offer_bound(METHOD, approach + distance + 2 * distance.saturating_sub(holes), evidence);
        }
        Ok(())
    }

    pub(super) fn plan(&self, widths: &[usize], incumbent: &mut Incumbent) -> Result<(), Stop> {
        let Store { puzzle, board, holes, .. } = self.store;
        let mut router = Router::new(&board.graph, &self.load.to_goal, self.budget);
        let per_width = board.len() as Work * (400 + holes.len() as Work * 5 / 4);
        let direct = (widths[0] == WIDTHS[0]).then_some(Breadth::Direct);
        for breadth in direct.into_iter().chain(widths.iter().copied().map(Breadth::Kept)) {
            let forecast = if let Breadth::Kept(width) = breadth { width as u64 * per_width } else { 0 };
            if incumbent.is_settled() || forecast.max(4 * router.work()) > MOST_WORK {
                break;
            }
            if let Some(advances) =
                router.route(self.load.start, holes, breadth, incumbent.cost().unwrap_or(u64::MAX))?
            {
                incumbent.offer_plan(METHOD, puzzle, self.single_moves(&advances)?);
                self.budget.report(incumbent.progress());
            }
        }
        Ok(())
    }

    /// `meter` has the work of the rounds with less recall, which is about a sixth of this one's.
    pub(super) fn charge_holes(
        &self,
        recall: usize,
        meter: &mut Meter<'_>,
        incumbent: &mut Incumbent,
    ) -> Result<(), Stop> {
        if incumbent.cost().is_none() || incumbent.is_settled() || meter.total >= 4 * MOST_WORK {
            return Ok(());
        }
        let route = near::raise_bound(self.store, self.load, recall, self.budget, meter, incumbent)?;
        if let Some(moves) = route.moves(self.store, self.budget)? {
            incumbent.offer_plan(METHOD, self.store.puzzle, self.store.labelled(moves));
        }
        self.budget.report(incumbent.progress());
        Ok(())
    }

    /// Raises the bound until it meets the plan, or the search grows too large.
    pub(super) fn search(&self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let Store { puzzle, board, holes, .. } = self.store;
        if incumbent.cost().is_none() || holes.len() > exact::MOST_HOLES || board.len() > exact::MOST_CELLS {
            return Ok(());
        }
        let mut exact = Exact::new(&board.graph, &self.load.to_goal, self.load.start, holes, self.budget)?;
        let evidence = |bound| Box::new(Fetch::HoleSearch { piece: self.load.name.clone(), bound });
        let mut spent = 0;
        while !incumbent.is_settled() && spent < MOST_POSITIONS {
            match exact.search(incumbent.bound() + 1, MOST_POSITIONS)? {
                Ending::Found(moves) => incumbent.offer_plan(METHOD, puzzle, self.store.labelled(moves)),
                Ending::Cleared { positions, bound } => {
                    incumbent.offer_bound(METHOD, bound, evidence(bound));
                    spent += positions;
                }
                Ending::TooLarge => break,
            }
            self.budget.report(incumbent.progress());
        }
        Ok(())
    }

    /// The single moves of a route.
    fn single_moves(&self, advances: &[Advance]) -> Result<Vec<Step>, Stop> {
        let mut shifter = self.store.shifter(self.budget)?;
        for &Advance { from, to, hole } in advances {
            shifter.fetch(Some(hole), to, &[from])?;
            shifter.advance(from, to, false);
        }
        Ok(self.store.labelled(shifter.moves))
    }
}
