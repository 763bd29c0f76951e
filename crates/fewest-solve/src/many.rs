//! Many puzzles on all threads: easy ones side by side, and each hard one with every thread to itself.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::in_parallel;
use fewest_model::answer::Answer;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::{Options, publish};

use super::shared_tables::Tabled;
use super::solver::Solver;

/// A puzzle that one thread does not settle in this is hard. It is also about the longest that an answer waits.
const TRIAL: Duration = Duration::from_millis(25);
/// Enough tiny puzzles for each thread to make starting it cheap.
const AHEAD: usize = 256;

enum Slot {
    Fresh(Puzzle, Option<Tabled>),
    Hard(Puzzle, Option<Tabled>),
    Done(Answer),
}

impl Solver {
    /// The answers in order. Each puzzle gets a new `budget` when its work begins.
    ///
    /// Once many have shared a board, rules and goal, one table of distances answers the rest of them, in later calls too.
    /// With several threads, some hundreds of puzzles are taken from `puzzles` before the first is answered.
    ///
    /// ```
    /// use fewest::{Budget, Puzzle, Solver};
    /// let puzzles = ["A..", ".A."].map(|start| format!("start = '{start}'\ngoal = '..A'").parse::<Puzzle>().unwrap());
    /// let costs: Vec<_> = Solver::default().solve_many(puzzles, Budget::unlimited).map(|answer| answer.cost).collect();
    /// assert_eq!(costs, [Some(2.into()), Some(1.into())]);
    /// ```
    pub fn solve_many(
        &self,
        puzzles: impl IntoIterator<Item = Puzzle>,
        budget: impl Fn() -> Budget + Sync,
    ) -> impl Iterator<Item = Answer> {
        let mut puzzles = puzzles.into_iter().fuse();
        let mut slots = VecDeque::new();
        let threads = self.options.threads;
        std::iter::from_fn(move || {
            if !matches!(slots.front(), Some(Slot::Hard(..) | Slot::Done(_))) {
                let room = if threads > 1 { AHEAD * threads - slots.len() } else { 1 };
                slots.extend(puzzles.by_ref().take(room).map(|puzzle| self.admit(puzzle, &budget)));
                if slots.iter().filter(|slot| matches!(slot, Slot::Fresh(..))).count() > 1 {
                    self.try_side_by_side(slots.make_contiguous(), &budget);
                }
            }
            Some(match slots.pop_front()? {
                Slot::Done(answer) => answer,
                Slot::Fresh(puzzle, tabled) => self.answer(&puzzle, tabled.as_ref(), &self.options, &budget()),
                Slot::Hard(puzzle, tabled) => {
                    let budget = budget();
                    let left = budget.time_left().map_or(Duration::MAX, |left| left.saturating_sub(TRIAL));
                    self.answer(&puzzle, tabled.as_ref(), &self.options, &budget.time_limit(left))
                }
            })
        })
    }

    /// A cost alone is looked up in less time than it takes to hand the puzzle to a thread.
    fn admit(&self, puzzle: Puzzle, budget: &impl Fn() -> Budget) -> Slot {
        let tabled = self.families.notice(&puzzle, &self.options, budget);
        let Some(quick) = tabled.as_ref().filter(|_| !self.options.plan) else { return Slot::Fresh(puzzle, tabled) };
        self.look_up(&puzzle, quick, &Budget::unlimited()).map_or(Slot::Fresh(puzzle, None), Slot::Done)
    }

    fn look_up(&self, puzzle: &Puzzle, tabled: &Tabled, budget: &Budget) -> Option<Answer> {
        Some(publish(&self.task(puzzle, budget), tabled.look_up(&self.options, budget)?, None))
    }

    fn answer(&self, puzzle: &Puzzle, tabled: Option<&Tabled>, options: &Options, budget: &Budget) -> Answer {
        tabled
            .and_then(|tabled| self.look_up(puzzle, tabled, budget))
            .unwrap_or_else(|| self.solve_with(puzzle, options, budget))
    }

    /// Tries the fresh puzzles in order, until one proves hard or a trial's time has passed.
    fn try_side_by_side(&self, slots: &mut [Slot], budget: &(impl Fn() -> Budget + Sync)) {
        let next = AtomicUsize::new(0);
        let is_over = AtomicBool::new(false);
        let threads = self.options.threads.min(slots.len());
        let round = Budget::unlimited().time_limit(TRIAL);
        let alone = Options { threads: 1, ..self.options.clone() };
        let tried = in_parallel(0..threads, |_| {
            let mut tried = Vec::new();
            while !is_over.load(Relaxed)
                && let Some((index, slot)) = Some(next.fetch_add(1, Relaxed)).and_then(|at| Some((at, slots.get(at)?)))
            {
                let Slot::Fresh(puzzle, tabled) = slot else { continue };
                let whole = budget();
                let trial = Budget::unlimited().time_limit(TRIAL);
                // An interrupt, since a deadline would make the methods plan for it.
                let share = whole.clone().memory_limit(whole.memory_left() / threads).silent();
                let share =
                    share.stop_when(move || whole.check().err().or(trial.check().err().map(|_| Stop::Interrupt)));
                let answer = self.answer(puzzle, tabled.as_ref(), &alone, &share);
                let is_hard = matches!(answer.stopped, Some(Stop::Interrupt | Stop::Memory))
                    || (alone.schedule && share.check().is_err());
                is_over.fetch_or(is_hard || round.check().is_err(), Relaxed);
                tried.push((
                    index,
                    if is_hard { Slot::Hard(puzzle.clone(), tabled.clone()) } else { Slot::Done(answer) },
                ));
            }
            tried
        });
        tried.into_iter().flatten().for_each(|(index, slot)| slots[index] = slot);
    }
}
