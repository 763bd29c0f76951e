//! Some plan, for a level whose proof would take too long.
//!
//! A greedy search hauls one box at a time, and soon runs into a deadlock that it cannot see. So it is made in short
//! *attempts*, and each teaches the next: the boxes that were left over, and the targets that stayed empty, are dealt
//! with sooner. One seeker pushes from the start and one pulls from the goal, since either may be much the easier.

mod agenda;
mod blockades;
mod hauls;
mod judge;
mod packing;
mod seeker;

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::in_parallel_if;
use fewest_base::work::Work;

use crate::cells::with_size;
use crate::floor::Cell;
use crate::tables::Tables;
use seeker::{Seek, Seeker};

pub enum Finding {
    /// The walker's cells in a plan.
    Route(Vec<Cell>),
    /// There is no plan.
    Spent,
}

pub struct Planner {
    seekers: Vec<Box<dyn Seek>>,
    threads: usize,
}

impl Planner {
    pub fn new(tables: Arc<Tables>, threads: usize, budget: &Budget) -> Result<Planner, Stop> {
        let mut seekers = Vec::<Box<dyn Seek>>::new();
        for &way in tables.floor.ways() {
            seekers.push(with_size!(tables.floor.places(), |N| Box::new(Seeker::<N>::new(
                tables.clone(),
                way,
                budget
            )?)));
        }
        Ok(Planner { seekers, threads })
    }

    /// Works for about `work` on each thread.
    pub fn advance(&mut self, work: Work, budget: &Budget) -> Result<Option<Finding>, Stop> {
        let share = work / self.seekers.len().div_ceil(self.threads) as Work;
        let results = in_parallel_if(self.threads > 1, self.seekers.iter_mut(), |seeker| seeker.advance(share, budget));
        let worth = |result: &Result<Option<Finding>, Stop>| match result {
            Ok(Some(Finding::Route(route))) => (0, route.len()),
            Ok(Some(Finding::Spent)) => (1, 0),
            Err(_) => (2, 0),
            Ok(None) => (3, 0),
        };
        results.into_iter().min_by_key(worth).unwrap_or(Ok(None))
    }
}
