//! A whole portfolio at work on a related puzzle, whose plan or bound serves the one that was asked.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;
use fewest_model::puzzle::Puzzle;

use super::incumbent::Incumbent;
use super::method::Task;
use super::turns::Portfolio;

self_cell::self_cell! {
    struct Running<'a> {
        owner: Task<'a>,
        #[not_covariant]
        dependent: Portfolio,
    }
}

pub struct Subtask<'a> {
    /// `None` once it can do no more.
    running: Option<Running<'a>>,
    pub incumbent: Incumbent,
    pub is_out_of_memory: bool,
}

impl<'a> Subtask<'a> {
    pub fn new(puzzle: Puzzle, parent: &Task<'a>) -> Result<Subtask<'a>, Stop> {
        let task = parent.about(puzzle, (*parent.budget).clone());
        let incumbent = task.at_a_glance();
        Ok(Subtask {
            running: Some(Running::try_new(task, |task| Portfolio::new(task))?),
            incumbent,
            is_out_of_memory: false,
        })
    }

    pub fn is_over(&self) -> bool {
        self.running.is_none()
    }

    /// Ends the work, and frees its memory.
    pub fn end(&mut self) {
        self.running = None;
    }

    /// Works for about `work`, and returns what it spent.
    pub fn advance(&mut self, work: Work, budget: &Budget) -> Result<Work, Stop> {
        let budget = budget.clone().silent();
        let mut spent = 1;
        while let Some(running) = &mut self.running {
            match running.with_dependent_mut(|_, portfolio| portfolio.turn(&budget, &mut self.incumbent)) {
                Ok(Some(work)) => spent = work.saturating_add(spent),
                Ok(None) => self.end(),
                Err(Stop::Memory) => (self.running, self.is_out_of_memory) = (None, true),
                Err(stop) => return Err(stop),
            }
            if spent >= work && !self.incumbent.is_settled() {
                break;
            }
        }
        Ok(spent)
    }
}
