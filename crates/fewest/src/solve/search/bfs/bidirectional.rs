//! Breadth-first search from both ends, always at the end with the smaller layer.
//!
//! While the ends have not met, every plan is longer than the sum of their depths, so the first meeting is
//! a shortest plan. A goal with free pieces becomes an end only once the forward layer is as large as it.

use super::frontier::{Ground, Wave};
use crate::budget::{Budget, Stop};
use crate::solve::search::closed_set::Tag;
use crate::solve::search::outcome::Outcome;
use crate::solve::search::space::Game;
use crate::solve::search::space::goals;
use crate::solve::search::space::moves::{Phase, Way};
use crate::work::Work;

pub(super) struct TwoEnded<'a> {
    ground: Ground<'a>,
    /// By [`Way`]. The second comes when the goals are listed.
    ends: Vec<Wave>,
    goals: f64,
}

impl<'a> TwoEnded<'a> {
    /// The start must not be a goal.
    pub(super) fn new(game: &'a Game, threads: usize, budget: &'a Budget) -> Result<TwoEnded<'a>, Stop> {
        let mut ground = Ground::new(game, threads, budget)?;
        let ends = vec![Wave::new(&mut ground, Way::Forward, game.pack(&game.start, Phase::FIRST))?];
        Ok(TwoEnded { ground, ends, goals: if game.bars { f64::INFINITY } else { goals::count(game) } })
    }

    pub(super) fn bound(&self) -> u64 {
        self.ends.iter().map(|end| end.depth).sum::<u64>() + 1
    }

    pub(super) fn work(&self) -> Work {
        self.ground.store.work
    }

    pub(super) fn positions(&self) -> u64 {
        self.ground.store.len()
    }

    /// The work that it would take to prove `bound`, if layers go on growing as they have.
    pub(super) fn forecast(&self, bound: u64) -> f64 {
        let growth = |end: &Wave| {
            let recent = &end.sizes[end.sizes.len().saturating_sub(3)..];
            let ratio = recent[recent.len() - 1] as f64 / recent[0].max(1) as f64;
            if recent.len() < 3 { 4.0 } else { ratio.sqrt().max(1.01) }
        };
        let growth = self.ends.iter().map(growth).fold(f64::INFINITY, f64::min);
        let layers = bound.saturating_sub(self.bound()) as f64 / self.ends.len() as f64;
        self.work() as f64 * growth.powf(layers)
    }

    /// Works for about `work`, or until nothing can cost less than `enough`.
    pub(super) fn advance(&mut self, work: Work, enough: u64) -> Result<Option<Outcome>, Stop> {
        let (game, until) = (self.ground.game, self.work().saturating_add(work));
        while self.work() < until && self.bound() < enough {
            if let [forward] = self.ends.as_slice()
                && forward.is_between_layers()
                && self.goals <= (forward.layer.len() / game.packing.width) as f64
            {
                let keys = goals::list(game, self.ground.budget)?;
                self.ends.push(Wave::new(&mut self.ground, Way::Backward, keys)?);
            }
            let (seek_goal, left) = (self.ends.len() == 1, until - self.work());
            let end = self.ends.iter_mut().min_by_key(|end| (end.is_between_layers(), end.layer.len()));
            let end = end.expect("there is a forward end");
            if end.layer.is_empty() {
                return Ok(Some(Outcome::Exhausted));
            }
            if let Some(record) = end.advance(&mut self.ground, left, seek_goal)? {
                return Ok(Some(Outcome::Found(self.plan_through(record))));
            }
        }
        Ok(None)
    }

    fn plan_through(&mut self, mut record: Vec<u64>) -> Vec<(u32, u32)> {
        let Ground { game, store, hands, .. } = &mut self.ground;
        let mut halves = [Vec::new(), Vec::new()];
        for tag in [Tag::of(&record), store.get(&record).expect("the meeting is stored")] {
            tag.stamp(&mut record);
            halves[tag.way() as usize] = store.trace(game, &record, &mut hands[0].position);
        }
        halves.concat()
    }
}
