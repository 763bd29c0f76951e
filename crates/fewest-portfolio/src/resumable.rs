//! A search that borrows its own tables, and can pause, as a method. Both are built at its first turn.

use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

use super::incumbent::Incumbent;
use super::method::{Demand, Method, Pace, Started, Task};

pub trait Resumable {
    /// Works for about `work` on each of its threads. Returns whether there is more to do.
    ///
    /// One that gets a head start must be able to go on after `slice` has ended.
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop>;
}

pub type Searching<'a> = Box<dyn Resumable + 'a>;

/// What a search gets of a portfolio's work. The search does not know its rivals, so the list of methods decides this.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// The turns that it takes before any are shared out. Those of length 0 are left out.
    pub head_starts: [Work; 2],
    /// Its [part](Demand::Part) once a plan is known to exist.
    pub part: f64,
    /// Its part before that.
    pub part_in_doubt: f64,
}

impl Share {
    pub const fn part(part: f64) -> Share {
        Share { head_starts: [0; 2], part, part_in_doubt: part }
    }

    pub const fn after(self, head_starts: [Work; 2]) -> Share {
        Share { head_starts, ..self }
    }

    pub const fn in_doubt(self, part_in_doubt: f64) -> Share {
        Share { part_in_doubt, ..self }
    }
}

/// Tables, with the way to begin a search on them.
trait Tables {
    fn begin(&self) -> Result<Searching<'_>, Stop>;
}

type Begin<T> = for<'b> fn(&'b T, &'b Task<'b>) -> Result<Searching<'b>, Stop>;

struct Built<'a, T> {
    tables: T,
    begin: Begin<T>,
    task: &'a Task<'a>,
}

impl<T> Tables for Built<'_, T> {
    fn begin(&self) -> Result<Searching<'_>, Stop> {
        (self.begin)(&self.tables, self.task)
    }
}

type Owner<'a> = Box<dyn Tables + 'a>;
type Build<'a> = Box<dyn Fn(&Budget) -> Result<Owner<'a>, Stop> + 'a>;

self_cell::self_cell! {
    struct Running<'a> {
        owner: Owner<'a>,
        #[not_covariant]
        dependent: Searching,
    }
}

/// A search that its tables rule out.
impl<T: Resumable> Resumable for Option<T> {
    fn advance(&mut self, work: Work, slice: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        self.as_mut().map_or(Ok(false), |search| search.advance(work, slice, incumbent))
    }
}

struct Resumed<'a> {
    share: Share,
    build: Build<'a>,
    running: Option<Running<'a>>,
}

pub fn resumed<'a, T: 'a>(
    task: &'a Task<'a>,
    share: Share,
    tables: impl Fn(&Budget) -> Result<T, Stop> + 'a,
    begin: Begin<T>,
) -> Started<'a> {
    let build = move |budget: &Budget| Ok(Box::new(Built { tables: tables(budget)?, begin, task }) as Owner<'a>);
    Some(Box::new(Resumed { share, build: Box::new(build), running: None }))
}

impl Method for Resumed<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match self.share.head_starts.into_iter().find(|&work| work > 0) {
            Some(work) => Demand::Now(work),
            None if incumbent.cost.is_none() && !incumbent.plan_exists => Demand::Part(self.share.part_in_doubt),
            None => Demand::Part(self.share.part),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let running = match &mut self.running {
            Some(running) => running,
            none => none.insert(Running::try_new((self.build)(budget)?, |tables| tables.begin())?),
        };
        let mut search =
            |slice: &Budget| running.with_dependent_mut(|_, search| search.advance(work, slice, incumbent));
        let Some(head_start) = self.share.head_starts.iter_mut().find(|work| **work > 0) else {
            return Ok(search(budget)?.then_some(work));
        };
        *head_start = 0;
        // However slow the machine, a head start leaves the others three quarters of the time.
        match search(&budget.slice(budget.time_left().map_or(Duration::MAX, |left| left / 4))) {
            Err(Stop::Time) => budget.check().map(|()| Some(work)),
            goes_on => Ok(goes_on?.then_some(work)),
        }
    }
}
