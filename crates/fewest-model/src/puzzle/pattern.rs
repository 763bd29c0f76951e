//! A goal that may stand anywhere on a grid becomes one goal for each place where it fits.

use fewest_base::budget::Budget;
use fewest_base::error::{Error, Origin};

use super::setup::StatedGoal;
use super::{Cell, Choice, Goal, Grid, Target};

/// `choice` validates the pattern at its first place. The others follow by shifting, unless they are more than `most`.
pub(super) fn everywhere(
    grid: &Grid,
    goal: &StatedGoal,
    most: usize,
    budget: &Budget,
    choice: impl FnOnce(&StatedGoal) -> Result<Choice<u32>, Error>,
) -> Result<Vec<Choice<u32>>, Error> {
    let mut goal = goal.clone();
    let origin = goal.origin();
    let frame = goal.frame.take();
    goal.spare_cells = None;
    let points: Vec<(i64, i64)> =
        cells(&mut goal)?.into_iter().map(|(cell, origin)| point(cell, origin)).collect::<Result<_, _>>()?;
    let span = |part: fn(&(i64, i64)) -> i64, length: fn(&Grid) -> u32| match &frame {
        Some(frame) => (0, i64::from(length(frame)) - 1),
        None => (points.iter().map(part).min().unwrap_or(0), points.iter().map(part).max().unwrap_or(0)),
    };
    let ((left, right), (top, bottom)) = (span(|point| point.0, Grid::width), span(|point| point.1, Grid::height));
    let (width, height) = (i64::from(grid.width()), i64::from(grid.height()));
    if right - left >= width || bottom - top >= height {
        let across = right - left + 1;
        let down = bottom - top + 1;
        return Err(Error::at(origin, format!("the pattern is {across}x{down}, and the board only {width}x{height}")));
    }
    let all = (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y)));
    let solid: Vec<_> =
        frame.iter().flat_map(|frame| all.clone().filter(|&(x, y)| frame.cell_at(x, y).is_none())).collect();

    let mut shifts = Vec::new();
    let mut ticker = budget.ticker();
    for (dx, dy) in (-top..height - bottom).flat_map(|dy| (-left..width - right).map(move |dx| (dx, dy))) {
        ticker.spend(1 + points.len() + solid.len())?;
        let is_cell = |&(x, y): &(i64, i64)| grid.cell_at(x + dx, y + dy).is_some();
        if points.iter().all(is_cell) && !solid.iter().any(is_cell) {
            shifts.push((dx, dy));
        }
        if shifts.len().saturating_mul(1 + goal.empty_cells.len() / 8) > most {
            return Err(Error::at(
                origin,
                format!("the pattern has more than {most} places, which is the most for so many pieces"),
            ));
        }
    }
    let &(dx, dy) =
        shifts.first().ok_or_else(|| Error::at(origin, "the pattern fits nowhere between the board's walls"))?;
    cells(&mut goal)?.into_iter().zip(points).for_each(|((cell, _), (x, y))| *cell = (x + dx, y + dy).into());
    let first = choice(&goal)?;
    let shifted = |&(x, y): &(i64, i64)| {
        let shift = |cell: &u32| cell.wrapping_add_signed(((y - dy) * i64::from(grid.stride()) + x - dx) as i32);
        let target = |target: &Target<u32>| target.fixed().map_or(Target::Anywhere, |cell| Target::At(shift(cell)));
        Choice {
            empty: first.empty.iter().map(shift).collect(),
            ..Choice::of(first.targets.iter().map(target).collect())
        }
    };
    let _memory = budget.reserve(shifts.len() * (64 + size_of_val(&*first.targets) + size_of_val(&*first.empty)))?;
    Ok(shifts.iter().map(shifted).collect())
}

/// The cells that the pattern fills or leaves empty.
fn cells(goal: &mut StatedGoal) -> Result<Vec<(&mut Cell, Origin)>, Error> {
    let mut cells: Vec<_> = goal.empty_cells.iter_mut().map(|(cell, origin)| (cell, *origin)).collect();
    for ((_, part), origin) in &mut goal.parts {
        match part {
            Goal::At(cell) => cells.push((cell, *origin)),
            Goal::OneFree | Goal::AllFree => {}
            Goal::AnyOf(_) | Goal::Exit(_) | Goal::Left(_) => {
                return Err(Error::at(*origin, "a pattern has no `any_of`, no `exit` and no `left`"));
            }
        }
    }
    Ok(cells)
}

fn point(cell: &Cell, origin: Origin) -> Result<(i64, i64), Error> {
    let small = |part: &fewest_base::int::Int| part.to_i64().filter(|&part| i32::try_from(part).is_ok());
    let point = if let Cell::Point(x, y) = cell { small(x).zip(small(y)) } else { None };
    point.ok_or_else(|| Error::at(origin, "a pattern's cells are [x, y], within the board's size"))
}
