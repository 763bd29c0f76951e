//! Starts a task's methods, and gives them their turns.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Work;
use fewest_model::puzzle::{Layout, Step};

use super::closing;
use super::incumbent::Incumbent;
use super::method::{Entry, Task};
use super::scheduler::{Scheduler, Turn};

/// What the last turn of a method is taken to have cost.
const LAST_TURN: Work = 20_000;

impl<'a> Task<'a> {
    pub fn at_a_glance(&self) -> Incumbent {
        let mut incumbent = match &self.puzzle.0 {
            Layout::Finite(finite) => Incumbent::new(&**finite),
            Layout::Open(open) => Incumbent::new(open),
        };
        incumbent.gap = self.options.gap;
        incumbent
    }

    /// Improves `incumbent` until it is settled or no method is left, or returns the limit that came first.
    pub fn run(&'a self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let result = Portfolio::new(self).and_then(|mut portfolio| {
            while portfolio.turn(&self.budget, incumbent)?.is_some() {}
            Ok(())
        });
        result.and(closing::close(incumbent, self.options, &self.budget))
    }
}

pub(super) struct Portfolio<'a> {
    task: &'a Task<'a>,
    scheduler: Scheduler<'a>,
    waiting: std::slice::Iter<'a, Entry>,
    plan_memory: Reservation,
    /// The longest plan that fits into memory.
    most_moves: u64,
    has_lost_a_method: bool,
}

impl<'a> Portfolio<'a> {
    pub(super) fn new(task: &'a Task<'a>) -> Result<Portfolio<'a>, Stop> {
        Ok(Portfolio {
            task,
            scheduler: Scheduler::new(task.puzzle.setting().labels.last().map_or(0, |label| label.pieces.end)),
            waiting: task.methods.iter(),
            plan_memory: task.budget.reserve(0)?,
            most_moves: (task.budget.memory_left() / size_of::<Step>()) as u64,
            has_lost_a_method: false,
        })
    }

    /// Gives one method a turn, and returns its work. `None` once `incumbent` is settled or no method is left.
    pub(super) fn turn(&mut self, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        if incumbent.is_settled() {
            return Ok(None);
        }
        let Portfolio { task, scheduler, plan_memory, .. } = self;
        let first = self.waiting.find_map(|entry| scheduler.add(task.start(entry)?, incumbent));
        let Some(turn @ Turn { work, share, .. }) = first.or_else(|| scheduler.next(incumbent)) else {
            return if self.has_lost_a_method { Err(Stop::Memory) } else { Ok(None) };
        };
        // The plan is there already, so if it does not fit the methods get what the limit has left.
        let bytes = incumbent.steps().map_or(0, size_of_val);
        plan_memory.resize(bytes).or_else(|_| plan_memory.grow(budget.memory_left()))?;
        let slice = closing::slice(incumbent, task.options, budget);
        let before = incumbent.cost();
        let spent = match scheduler.method(&turn).advance(work, &slice, incumbent) {
            Ok(spent) => spent,
            Err(Stop::Memory) => {
                self.has_lost_a_method = true;
                None
            }
            Err(stop) => return Err(stop),
        };
        match spent {
            Some(work) => {
                scheduler.charge(&turn, work, before.zip(incumbent.cost()).map_or(0, |(then, now)| then - now))
            }
            None => scheduler.dismiss(&turn),
        }
        // One shared turn has given a bound, and that is all that can be had.
        let lacks_room =
            incumbent.lacks_room || (incumbent.bound() > self.most_moves && !task.puzzle.count().adds_lengths());
        if share.is_some() && lacks_room && incumbent.cost().is_none() && !incumbent.impossible {
            return Err(Stop::Memory);
        }
        Ok(Some(spent.unwrap_or(LAST_TURN)))
    }
}
