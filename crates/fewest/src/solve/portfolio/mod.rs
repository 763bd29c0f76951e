//! An algorithm portfolio: methods take turns at one incumbent, until it is settled or a limit comes.
//!
//! They are started in the order of their list, and each gets its first turn at once if it asks. So an easy puzzle ends
//! before the later methods exist. The rest of the work is shared out.

mod closing;
mod incumbent;
mod method;
mod publish;
mod scheduler;

pub(crate) use incumbent::{Draft, Incumbent};
pub(crate) use method::{Demand, Entry, Method, Pace, Start, Task, once};
pub(crate) use publish::publish;
use scheduler::{Scheduler, Turn};

use crate::budget::Stop;
use crate::puzzle::{Layout, Step};

impl<'a> Task<'a> {
    pub(crate) fn at_a_glance(&self) -> Incumbent {
        let mut incumbent = match &self.puzzle.0 {
            Layout::Finite(finite) => Incumbent::new(&finite.setting, &finite.pieces),
            Layout::Open(open) => Incumbent::new(&open.setting, &open.pieces),
        };
        incumbent.gap = self.options.gap;
        incumbent
    }

    /// Improves `incumbent` until it is settled or no method is left, or returns the limit that came first.
    pub(crate) fn run(&'a self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let result = self.take_turns(incumbent);
        result.and(closing::close(incumbent, self.options, self.budget))
    }

    fn take_turns(&'a self, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let pieces = self.puzzle.setting().labels.last().map_or(0, |label| label.pieces.end);
        let (mut scheduler, mut waiting) = (Scheduler::new(pieces), self.methods.iter());
        let (mut plan_memory, mut ended) = (self.budget.reserve(0)?, Ok(()));
        let most_moves = (self.budget.memory_left() / size_of::<Step>()) as u64;
        while !incumbent.is_settled() {
            let first = waiting.by_ref().find_map(|entry| scheduler.add(self.start(entry)?, incumbent));
            let Some(turn @ Turn { work, share, .. }) = first.or_else(|| scheduler.next(incumbent)) else {
                return ended;
            };
            // The plan is there already, so if it does not fit the methods get what the limit has left.
            let bytes = incumbent.steps().map_or(0, size_of_val);
            plan_memory.resize(bytes).or_else(|_| plan_memory.grow(self.budget.memory_left()))?;

            let (slice, before) = (closing::slice(incumbent, self.options, self.budget), incumbent.cost());
            match scheduler.method(&turn).advance(work, &slice, incumbent) {
                Ok(Some(work)) => {
                    scheduler.charge(&turn, work, before.zip(incumbent.cost()).map_or(0, |(then, now)| then - now));
                }
                Ok(None) => scheduler.dismiss(&turn),
                Err(Stop::Memory) => {
                    ended = Err(Stop::Memory);
                    scheduler.dismiss(&turn);
                }
                Err(stop) => return Err(stop),
            }
            // One shared turn has given a bound, and that is all that can be had.
            let lacks_room =
                incumbent.lacks_room || (incumbent.bound() > most_moves && !self.puzzle.count().adds_lengths());
            if share.is_some() && lacks_room && incumbent.cost().is_none() && !incumbent.impossible {
                return Err(Stop::Memory);
            }
        }
        Ok(())
    }
}
