//! Plans from the methods for finite boards, on a window around all starts and goals.
//!
//! A shorter plan might leave the window, so nothing that is proved inside it is kept.

use std::sync::Arc;
use std::time::Duration;

use crate::budget::{Budget, Stop};
use crate::int::Int;
use crate::plain::{Refusal, replay_entries};
use crate::puzzle::{FiniteBoard, Layout, Open, OpenEntry, OpenPlan, Point, Puzzle, Space, Step};
use crate::solve::portfolio::{Draft, Incumbent, Task};

const MARGIN: i64 = 4;
const MOST_CELLS: u64 = 1 << 24;

pub(super) fn plan(puzzle: &Open, task: &Task<'_>, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let ends =
        || puzzle.pieces.iter().flat_map(|piece| piece.goal.cells().unwrap_or_default().iter().chain([&piece.start]));
    let extent = |coordinate: fn(&Point) -> &Int, size: Option<&Int>| {
        let (least, most) = (ends().map(coordinate).min()? - MARGIN, ends().map(coordinate).max()? + MARGIN + 1);
        let (least, most) =
            size.map_or((least.clone(), most.clone()), |size| (least.max(Int::ZERO), most.min(size.clone())));
        Some(((most - &least).to_u64().filter(|&length| length <= MOST_CELLS)?, least))
    };
    let (width, height) = match &puzzle.space {
        Space::Rectangle { width, height } => (Some(width), Some(height)),
        Space::Line => (None, Some(&Int::ONE)),
        Space::Plane => (None, None),
    };
    let Some(((width, x), (height, y))) = extent(|point| &point.x, width).zip(extent(|point| &point.y, height)) else {
        return Ok(());
    };
    let corner = Point { x, y };
    let Some(window) =
        (width * height <= MOST_CELLS).then(|| puzzle.cropped(&corner, width as usize, height as usize)).flatten()
    else {
        return Ok(());
    };

    // The plain search, which can prove what this cannot, keeps most of the time.
    let share = budget.time_left().map_or(Duration::from_secs(5), |left| left / 3);
    let (window, slice) = (Arc::new(window), budget.slice(share).silent());
    let part = task.about(Puzzle(Layout::Finite(window.clone())), slice);
    let mut inside = part.at_a_glance();
    // Its limits are not the caller's.
    _ = part.run(&mut inside);
    let (Some(steps), FiniteBoard::Grid(grid)) = (inside.steps(), &window.board) else { return Ok(()) };
    let _memory = budget.reserve(steps.len() * 2 * size_of::<OpenEntry>())?;
    let point = |cell: u32| {
        let (x, y) = grid.coordinates(cell);
        corner.plus(&Point::new(x, y))
    };
    let entries: Vec<OpenEntry> = steps
        .iter()
        .map(|step| OpenEntry::Step(Step { label: step.label, from: point(step.from), to: point(step.to) }))
        .collect();
    match replay_entries(puzzle, &entries, budget) {
        Ok(cost) => incumbent.offer(inside.method, cost, Some(Draft::Open(OpenPlan { entries }))),
        Err(Refusal::Stopped(stop)) => return Err(stop),
        // A glide that the window's edge stopped goes on beyond it.
        Err(Refusal::Illegal(_)) => {}
    }
    Ok(())
}
