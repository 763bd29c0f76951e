//! A search that borrows its own tables, and can pause, as a method. Both are built at its first turn.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;

use super::incumbent::Incumbent;
use super::method::{Demand, Method, Pace, Started, Task};

pub trait Resumable {
    /// Works for about `work` on each of its threads. Returns whether there is more to do.
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop>;
}

pub type Searching<'a> = Box<dyn Resumable + 'a>;

/// Tables, with the way to begin a search on them.
trait Tables {
    fn begin(&self) -> Result<Searching<'_>, Stop>;
}

type Begin<T> = for<'b> fn(&'b T, &'b Task<'b>) -> Result<Searching<'b>, Stop>;

impl<T> Tables for (T, Begin<T>, &Task<'_>) {
    fn begin(&self) -> Result<Searching<'_>, Stop> {
        (self.1)(&self.0, self.2)
    }
}

type Owner<'a> = Box<dyn Tables + 'a>;

self_cell::self_cell! {
    struct Running<'a> {
        owner: Owner<'a>,
        #[not_covariant]
        dependent: Searching,
    }
}

/// A search that its tables rule out.
impl<T: Resumable> Resumable for Option<T> {
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        self.as_mut().map_or(Ok(false), |search| search.advance(work, budget, incumbent))
    }
}

struct Resumed<'a, F> {
    head_start: Work,
    part: fn(&Incumbent) -> f64,
    build: F,
    running: Option<Running<'a>>,
}

/// After its head start, if it has one, it asks for a `part` of the work.
pub fn resumed<'a, T: 'a>(
    task: &'a Task<'a>,
    head_start: Work,
    part: fn(&Incumbent) -> f64,
    tables: impl Fn(&Budget) -> Result<T, Stop> + 'a,
    begin: Begin<T>,
) -> Started<'a> {
    let build = move |budget: &Budget| Ok(Box::new((tables(budget)?, begin, task)) as Owner<'a>);
    Some(Box::new(Resumed { head_start, part, build, running: None }))
}

impl<'a, F: Fn(&Budget) -> Result<Owner<'a>, Stop>> Method for Resumed<'a, F> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match self.running {
            None if self.head_start > 0 => Demand::Now(self.head_start),
            _ => Demand::Part((self.part)(incumbent)),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let running = match &mut self.running {
            Some(running) => running,
            none => none.insert(Running::try_new((self.build)(budget)?, |tables| tables.begin())?),
        };

        Ok(running.with_dependent_mut(|_, search| search.advance(work, budget, incumbent))?.then_some(work))
    }
}
