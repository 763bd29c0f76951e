//! The method that proves: first the arguments that a person can follow, and then the exact search.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::jumps::Jumping;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::Cell;
use fewest_portfolio::{Incumbent, Resumable, Searching, Task};
use fewest_search::{Copies, Crossing, Finding, Search};

use crate::exact::Exact;
use crate::game::Pattern;
use crate::pagoda::Weights;
use crate::potential::Potential;
use crate::regions;
use crate::set::{Bits, Set, size};
use crate::tables::Tables;
use crate::view::View;

const METHOD: &str = "jumps";
/// For each thread. The part of the budget that a turn gets is read only this often.
pub const LONGEST_STRETCH: Work = 10 * MILLISECOND;

pub fn begin<'a, B: Bits>(view: &'a View<'_, B>, task: &'a Task<'a>) -> Result<Searching<'a>, Stop> {
    Ok(Box::new(Proving { view, task, search: None }))
}

struct Proving<'a, B> {
    view: &'a View<'a, B>,
    task: &'a Task<'a>,
    search: Option<ExactSearch<'a, B>>,
}

impl<B: Bits> Resumable for Proving<'_, B> {
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let Proving { view, task, .. } = *self;
        let Some(tables) = &view.tables else {
            incumbent.prove_impossible(METHOD, obstacle(view));
            return Ok(false);
        };
        let search = match &mut self.search {
            Some(search) => search,
            none => {
                offer_bounds(view, incumbent);
                none.insert(ExactSearch::new(tables, task)?)
            }
        };
        let threads = search.copies.threads() as Work;
        let until = search.crossing.work().saturating_add(work.saturating_mul(threads));
        while search.crossing.work() < until && !incumbent.is_settled() {
            slice.check()?;
            let work = (until - search.crossing.work()).min(LONGEST_STRETCH * threads);
            search.advance(view, work, &task.budget, incumbent)?;
        }
        Ok(!incumbent.is_settled())
    }
}

fn names<B: Bits>(view: &View<'_, B>, sets: &[Set]) -> Vec<Vec<Cell>> {
    sets.iter().map(|set| set.cells().map(|cell| view.name(cell)).collect()).collect()
}

/// Why no goal has passed the sieve.
fn obstacle<B: Bits>(view: &View<'_, B>) -> Jumping {
    let sets = names(view, &view.sieve.parities);
    let function = |weights: &Weights| {
        let weighted = weights.iter().enumerate().filter(|(_, weight)| **weight != 0);
        weighted.map(|(cell, &weight)| (view.name(cell), weight)).collect()
    };
    match &view.sieve.pagodas[..] {
        [] if sets.is_empty() => Jumping::NoSurvivor,
        [] => Jumping::PositionClass { sets },
        pagodas => Jumping::Pagoda { functions: pagodas.iter().map(function).collect(), sets },
    }
}

fn offer_bounds<B: Bits>(view: &View<'_, B>, incumbent: &mut Incumbent) {
    let game = &view.stated;
    if !game.links.iter().any(|link| link.captures) {
        let left = game.goals.iter().map(Pattern::most_pieces).max().unwrap_or(0);
        let pieces = size(game.start).saturating_sub(left) as u64;
        incumbent.offer_bound(METHOD, pieces, Jumping::Captures { pieces });
    }
    let regions = regions::packing(game, &[]);
    let opened = regions::bound(game, &regions) as u64;
    incumbent.offer_bound(METHOD, opened, Jumping::Regions { regions: names(view, &regions), opened });
    if let Some(bound) = view.only_length {
        incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
    }
}

struct ExactSearch<'a, B> {
    tables: &'a Tables<B>,
    potential: Potential<B>,
    copies: Copies<'a>,
    crossing: Crossing,
}

impl<'a, B: Bits> ExactSearch<'a, B> {
    fn new(tables: &'a Tables<B>, task: &Task<'_>) -> Result<ExactSearch<'a, B>, Stop> {
        let space = Exact::new(tables);
        let mut copies = Copies::new(task.options.threads, || Ok(space.clone()))?;
        let potential = space.potential;
        let least = potential.waste(potential.moves(0)) as u64;
        let crossing = Crossing::new(&mut copies, least, potential.scale as u64, &task.budget)?;
        Ok(ExactSearch { tables, potential, copies, crossing })
    }

    fn advance(
        &mut self,
        view: &View<'_, B>,
        work: Work,
        budget: &Budget,
        incumbent: &mut Incumbent,
    ) -> Result<(), Stop> {
        // Where all plans have one length, the first settles the puzzle. A move of the search is never more than one.
        let enough = incumbent.cost().map_or(u64::MAX, |cost| self.potential.waste(cost) as u64);
        let finding = self.crossing.advance(&mut self.copies, work, enough, budget);
        let positions = self.crossing.states();
        let is_exhausted = matches!(finding, Ok(Some(Finding::Exhausted)));
        match incumbent.cost() {
            Some(bound) if is_exhausted => incumbent.offer_bound(METHOD, bound, Searched::Search { bound }),
            None if is_exhausted => incumbent.prove_impossible(METHOD, Searched::Exhausted { positions }),
            _ => {
                let bound = self.potential.moves(self.crossing.bound().min(enough));
                incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
            }
        }
        if let Some(Finding::Path(path)) = finding? {
            let (_empty_board, keys) = path.keys.split_last().expect("a path has keys");
            let routes = self.tables.routes(keys.iter().map(|key| B::read(key)), budget)?;
            incumbent.offer_actions(METHOD, view.puzzle, view.actions(&routes));
        }
        budget.report(Progress { positions: Some(positions), ..incumbent.progress() });
        Ok(())
    }
}
