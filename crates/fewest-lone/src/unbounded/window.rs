//! Plans from the methods for finite boards, on a window around all starts and goals.
//!
//! A shorter plan might leave the window, so nothing that is proved inside it is kept.

use std::sync::Arc;
use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::plain::{Refusal, replay_entries};
use fewest_model::puzzle::{Finite, Layout, Open, OpenEntry, OpenPlan, Point, Puzzle, Space, Step};
use fewest_portfolio::{Demand, Draft, Incumbent, Method, Pace, Subtask, Task};

const MARGIN: i64 = 4;
const MOST_CELLS: u64 = 1 << 24;
/// Most windows are settled in this, before a large board is laid out.
const HEAD_START: Work = 100 * MILLISECOND;

pub(super) struct Window<'a> {
    puzzle: &'a Open,
    task: &'a Task<'a>,
    corner: Point,
    width: u64,
    height: u64,
    inside: Option<(Arc<Finite>, Subtask<'a>)>,
    /// Of the last plan that was taken over.
    cost: Option<u64>,
}

impl<'a> Window<'a> {
    pub(super) fn new(puzzle: &'a Open, task: &'a Task<'a>) -> Option<Window<'a>> {
        let ends = || {
            puzzle.pieces.iter().flat_map(|piece| piece.goal.cells().unwrap_or_default().iter().chain([&piece.start]))
        };
        let extent = |coordinate: fn(&Point) -> &Int, size: Option<&Int>| {
            let mut first = ends().map(coordinate).min()? - MARGIN;
            let mut end = ends().map(coordinate).max()? + MARGIN + 1;
            if let Some(size) = size {
                first = first.max(Int::ZERO);
                end = end.min(size.clone());
            }
            let length = (end - &first).to_u64().filter(|&length| length <= MOST_CELLS)?;
            Some((length, first))
        };
        let (width, height) = match &puzzle.space {
            Space::Rectangle { width, height } => (Some(width), Some(height)),
            Space::Line => (None, Some(&Int::ONE)),
            Space::Plane => (None, None),
        };
        let (width, x) = extent(|point| &point.x, width)?;
        let (height, y) = extent(|point| &point.y, height)?;
        let window = Window { puzzle, task, corner: Point { x, y }, width, height, inside: None, cost: None };
        (width * height <= MOST_CELLS).then_some(window)
    }

    fn offer(
        &self,
        window: &Finite,
        inside: &Incumbent,
        budget: &Budget,
        incumbent: &mut Incumbent,
    ) -> Result<(), Stop> {
        let (Some(steps), Some(grid)) = (inside.steps(), window.board.grid()) else { return Ok(()) };
        let _memory = budget.reserve(steps.len() * 2 * size_of::<OpenEntry>())?;
        let point = |cell: u32| {
            let (x, y) = grid.coordinates(cell);
            self.corner.plus(&Point::new(x, y))
        };
        let entry =
            |step: &Step| OpenEntry::Step(Step { label: step.label, from: point(step.from), to: point(step.to) });
        let entries: Vec<OpenEntry> = steps.iter().map(entry).collect();
        match replay_entries(self.puzzle, &entries, budget) {
            Ok(cost) => incumbent.offer(inside.method, cost, Some(Draft::Open(OpenPlan { entries }))),
            Err(Refusal::Stopped(stop)) => return Err(stop),
            // A glide that the window's edge stopped goes on beyond it.
            Err(Refusal::Illegal(_)) => {}
        }
        Ok(())
    }
}

impl Method for Window<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        let is_board_hardly_larger =
            self.puzzle.cells_to_lay_out().is_some_and(|cells| cells < 16 * self.width * self.height);
        match self.inside {
            _ if is_board_hardly_larger => Demand::Idle,
            None => Demand::Now(HEAD_START),
            Some(_) => Demand::Weight(1.0),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let (window, mut subtask) = match self.inside.take() {
            Some(inside) => inside,
            None => {
                let window = self.puzzle.cropped(&self.corner, self.width as usize, self.height as usize).map(Arc::new);
                let Some(window) = window else { return Ok(None) };
                (window.clone(), Subtask::new(Puzzle(Layout::Finite(window)), self.task)?)
            }
        };
        // Its plan must still be replayed when the limit comes.
        let time = budget.time_left().map_or(Duration::MAX, |left| left / 10 * 9);
        let spent = subtask.advance(work, &budget.slice(time));
        if subtask.incumbent.cost() != self.cost {
            self.cost = subtask.incumbent.cost();
            self.offer(&window, &subtask.incumbent, budget, incumbent)?;
        }
        let goes_on = !subtask.is_over();
        self.inside = Some((window, subtask));
        let Ok(spent) = spent else {
            // The end of the slice ends only this method.
            budget.check()?;
            return Ok(None);
        };
        Ok(goes_on.then_some(spent))
    }
}
