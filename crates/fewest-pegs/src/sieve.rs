//! Rules out goals before any search, by their class and by pagoda functions.

use fewest_base::budget::{Budget, Stop};

use crate::game::{Game, Pattern};
use crate::pagoda::{self, Weights};
use crate::parity::{parity_sets, tells_apart};
use crate::set::Set;

/// Goals are taken position by position while they have no more than so many.
pub const MOST_LISTED: usize = 50_000;
/// The most goals for which a pagoda function is sought.
const MOST_PAGODAS: usize = 32;

pub struct Sieve {
    /// The goals that may be within reach.
    pub goals: Vec<Pattern>,
    /// Each of the others is ruled out by one of these parity sets, or one of the pagoda functions.
    pub parities: Vec<Set>,
    pub pagodas: Vec<Weights>,
}

impl Sieve {
    pub fn new(game: &Game, budget: &Budget) -> Result<Sieve, Stop> {
        let mut positions = Vec::new();
        let is_listed = game.goals.iter().all(|goal| goal.list(&mut positions, MOST_LISTED));
        positions.sort_unstable();
        positions.dedup();
        let goals = if is_listed { positions.into_iter().map(Pattern::exactly).collect() } else { game.goals.clone() };
        let mut sieve = Sieve { goals, parities: Vec::new(), pagodas: Vec::new() };
        sieve.by_class(game, budget)?;
        // Pieces that step and are never taken can go wherever a fraction of them could.
        if game.has_captures() || game.hops().all(|hop| hop.over.is_some()) {
            sieve.by_weight(game, budget)?;
        }
        Ok(sieve)
    }

    fn by_class(&mut self, game: &Game, budget: &Budget) -> Result<(), Stop> {
        let mut zones: Vec<Set> = self.goals.iter().map(|goal| goal.loose).collect();
        zones.sort_unstable();
        zones.dedup();
        for set in zones.into_iter().flat_map(|loose| parity_sets(game, loose)) {
            let before = self.goals.len();
            budget.ticker().spend(before)?;
            self.goals.retain(|goal| !tells_apart(set, game.start, goal));
            if self.goals.len() < before {
                self.parities.push(set);
            }
        }
        Ok(())
    }

    /// It ends at the first goal for which there is none, since a search is needed then.
    fn by_weight(&mut self, game: &Game, budget: &Budget) -> Result<(), Stop> {
        while self.pagodas.len() < MOST_PAGODAS
            && let Some(goal) = self.goals.first()
            && let Some(weights) = pagoda::find(game, goal, budget)?
        {
            budget.ticker().spend(self.goals.len())?;
            self.goals.retain(|goal| !pagoda::outweighs(&weights, game.start, goal));
            self.pagodas.push(weights);
        }
        Ok(())
    }
}
