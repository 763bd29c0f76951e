//! What the searches of one game share.

use fewest_base::budget::{Budget, Stop};

use crate::game::Game;
use crate::moves::Moves;
use crate::route::{self, Route};
use crate::set::Bits;
use crate::symmetry::{Canon, Symmetry};

pub struct Tables<B> {
    pub game: Game,
    pub symmetries: Vec<Symmetry>,
    pub canon: Canon<B>,
    pub forward: Moves<B>,
    /// The keys of the goals, sorted, if each goal is one position.
    pub listed_goals: Option<Vec<B>>,
}

impl<B: Bits> Tables<B> {
    pub fn new(game: Game) -> Tables<B> {
        let symmetries = Symmetry::all(&game);
        let canon = Canon::new(&game, &symmetries);
        let listed_goals = game.goals.iter().all(|goal| goal.loose == 0).then(|| {
            let mut keys: Vec<B> = game.goals.iter().map(|goal| canon.of(B::narrowed(goal.fixed))).collect();
            keys.sort_unstable();
            keys.dedup();
            keys
        });
        Tables { forward: Moves::forward(&game), game, symmetries, canon, listed_goals }
    }

    #[inline]
    pub fn is_goal(&self, key: B) -> bool {
        match &self.listed_goals {
            Some(goals) => goals.binary_search(&key).is_ok(),
            None => self.game.goals.iter().any(|goal| goal.admits(key.widened())),
        }
    }

    /// The moves through these keys, of which the first is the start's.
    pub fn routes(&self, keys: impl Iterator<Item = B>, budget: &Budget) -> Result<Vec<Route>, Stop> {
        route::through(&self.game, &self.forward, &self.canon, keys.skip(1), budget)
    }
}
