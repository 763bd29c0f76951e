//! What a method is: the features that it takes, the view that it works on, and work that can be done in turns.

use std::any::Any;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Work;
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{Features, Finite, Layout, Open, Pebbles, Puzzle};

use super::incumbent::Incumbent;
use crate::Options;

/// One method's work on one puzzle.
pub trait Method {
    /// What it asks of the scheduler now.
    fn demand(&self, incumbent: &Incumbent, pace: Pace) -> Demand;

    /// Works for about `work`. Returns the work to charge, or `None` once it can do no more.
    ///
    /// What it found stays in `incumbent` when a limit comes. After [`Stop::Memory`] the others go on without it.
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    /// A turn of this length, before any that are shared out.
    Now(Work),
    /// This part of all work. With 0 it runs only when nothing else does.
    Part(f64),
    /// Of what the parts leave, a share in proportion to this. With 0 it runs once no other has a weight.
    Weight(f64),
    /// Nothing, as things stand.
    Idle,
}

/// How fast plans have lately got cheaper, in cost for each unit of work.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub own: f64,
    /// The fastest among the other methods that have a weight.
    pub rival: f64,
}

/// A method that does all its work in one turn, which it asks for if it `pays`.
pub fn once<'a>(pays: bool, work: impl FnMut(&Budget, &mut Incumbent) -> Result<(), Stop> + 'a) -> Started<'a> {
    struct Once<F>(bool, F);
    impl<F: FnMut(&Budget, &mut Incumbent) -> Result<(), Stop>> Method for Once<F> {
        fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
            if self.0 { Demand::Now(Work::MAX) } else { Demand::Idle }
        }

        fn advance(&mut self, _: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
            self.1(budget, incumbent).map(|()| None)
        }
    }
    Some(Box::new(Once(pays, work)))
}

/// `None` where the puzzle has the features, but not the shape, that the method needs.
pub type Started<'a> = Option<Box<dyn Method + 'a>>;

/// A line in the list of methods.
pub struct Entry {
    /// For the soak. Answers have names of their own, which do not change.
    pub name: &'static str,
    pub takes: Features,
    pub start: Start,
}

/// The view that a method works on. Starting does no work yet.
pub enum Start {
    Open(for<'a> fn(&'a Open, &'a Task<'a>) -> Started<'a>),
    Finite(for<'a> fn(&'a Finite, &'a Task<'a>) -> Started<'a>),
    Pebbles(for<'a> fn(Pebbles<'a>, &'a Task<'a>) -> Started<'a>),
}

/// One call of the solver.
pub struct Task<'a> {
    pub puzzle: Cow<'a, Puzzle>,
    pub methods: &'a [Entry],
    pub options: &'a Options,
    /// What the solver keeps from one puzzle to the next. Each method knows the type of its own.
    pub caches: [&'a dyn Any; 1],
    pub budget: Cow<'a, Budget>,
    /// A rectangle is laid out only once a method for finite boards is reached.
    pub numbered: OnceCell<Option<Numbered>>,
}

/// A puzzle on numbered cells.
pub struct Numbered {
    pub(super) stated: Arc<Finite>,
    /// An easier puzzle with the same plans, if there is one.
    simpler: Option<Finite>,
    features: Features,
}

impl<'a> Task<'a> {
    /// The same call, about another puzzle. Its progress is not reported.
    pub fn about(&self, puzzle: Puzzle, budget: Budget) -> Task<'a> {
        Task { puzzle: Cow::Owned(puzzle), budget: Cow::Owned(budget.silent()), numbered: OnceCell::new(), ..*self }
    }

    pub fn cache<T: Any>(&self) -> &'a T {
        self.caches.iter().find_map(|cache| cache.downcast_ref()).expect("the solver has each method's cache")
    }

    pub(super) fn numbered(&self) -> Option<&Numbered> {
        let number = |stated: Arc<Finite>| {
            let unspaced = without_idle_spacing(&stated, &self.budget);
            let simpler = unspaced.as_ref().unwrap_or(&stated).pooled().or(unspaced);
            Numbered { features: simpler.as_ref().unwrap_or(&stated).features(), stated, simpler }
        };
        self.numbered.get_or_init(|| self.puzzle.finite().map(number)).as_ref()
    }

    /// The only way to a method: it never sees a puzzle with a feature that it has not listed.
    pub fn start(&'a self, entry: &Entry) -> Started<'a> {
        let finite = || {
            let numbered = self.numbered().filter(|numbered| numbered.features.are_within(entry.takes))?;
            Some(numbered.simpler.as_ref().unwrap_or(&numbered.stated))
        };
        match (&entry.start, &self.puzzle.0) {
            (Start::Open(start), Layout::Open(open)) if open.features().are_within(entry.takes) => start(open, self),
            (Start::Open(_), _) => None,
            (Start::Finite(start), _) => start(finite()?, self),
            (Start::Pebbles(start), _) => start(finite()?.pebbles()?, self),
        }
    }
}

/// The puzzle without its clearance and zones, if they forbid no move. Then they matter only to a schedule.
fn without_idle_spacing(puzzle: &Finite, budget: &Budget) -> Option<Finite> {
    let proximity = Proximity::of(puzzle, budget).ok()??;
    proximity.forbids_no_move(puzzle.board.table()?, budget).ok()?.then(|| puzzle.without_spacing())
}
