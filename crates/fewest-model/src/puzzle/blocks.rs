//! Validates `blocks`: the shape of each label, the same shape in the goal, and rules that a rigid piece can follow.

use std::sync::Arc;

use fewest_base::error::{Error, Origin};
use fewest_base::words::quoted;
use rustc_hash::FxHashSet;

use super::label::is_cut;
use super::setup::StatedGoal;
use super::{Cell, Goal, Grid, Label, Motion, Offset, Rule, Setting, Setup};

/// The most that a block's cells may be, times the cells on which it may end or leave.
const MOST_TESTS: usize = 1 << 28;

/// Refuses a block that is too large to be tried on each of so many cells.
pub(super) fn admit_zone(label: &Label, cells: usize, origin: Origin) -> Result<(), Error> {
    let size = label.offsets().len();
    let most = MOST_TESTS / size;
    if cells <= most {
        return Ok(());
    }
    let name = quoted(&label.name);
    Err(Error::at(origin, format!("{name} has {size} cells, so it may be given at most {most} to end on, not {cells}")))
}

/// Cells as (row, column), in reading order, as offsets from the first.
fn shape_of(cells: &[(i64, i64)]) -> Vec<Offset> {
    cells.iter().map(|&(y, x)| ((x - cells[0].1) as i32, (y - cells[0].0) as i32)).collect()
}

/// For each label, its cells as (row, column) with their places in `cells`, in reading order.
///
/// Cells that are not on the grid are left out: placing the pieces refuses them.
fn by_label<'a>(
    grid: &Grid,
    labels: usize,
    cells: impl Iterator<Item = (usize, u32, &'a Cell)>,
) -> Vec<Vec<((i64, i64), usize)>> {
    let mut lists = vec![Vec::new(); labels];
    for (index, label, cell) in cells {
        let point = cell.on_grid(&grid.height().into()).and_then(|(x, y)| y.to_i64().zip(x.to_i64()));
        lists[label as usize].extend(point.filter(|&(y, x)| grid.cell_at(x, y).is_some()).map(|point| (point, index)));
    }
    lists.iter_mut().for_each(|list| list.sort_unstable());
    lists
}

/// Gives each label its shape.
pub(super) fn assign_shapes(setup: &Setup, grid: &Grid, labels: &mut [Label]) -> Result<(), Error> {
    let starts = setup.starts.iter().enumerate().map(|(index, ((label, cell), _))| (index, *label, cell));
    let lists = by_label(grid, labels.len(), starts);
    let mut shapes = FxHashSet::<Arc<[Offset]>>::default();
    for (label, list) in labels.iter_mut().zip(lists).filter(|(_, list)| list.len() > 1) {
        let (cells, places): (Vec<_>, Vec<_>) = list.into_iter().unzip();
        let shape = shape_of(&cells);
        if is_cut(grid, &shape, grid.index(cells[0].1 as u32, cells[0].0 as u32)) {
            let message = format!("a wall runs through the block {}", quoted(&label.name));
            return Err(Error::at(setup.starts[places[0]].1, message));
        }
        let shape = shapes.get(&*shape).cloned().unwrap_or_else(|| shape.into());
        shapes.insert(shape.clone());
        label.shape = Some(shape);
    }
    Ok(())
}

/// The parts of the goal that hold a block's first cell.
pub(super) fn first_cells(grid: &Grid, setting: &Setting, goal: &StatedGoal) -> Result<FxHashSet<usize>, Error> {
    let parts = goal.parts.iter().enumerate();
    let cells = parts.filter_map(
        |(index, ((label, part), _))| if let Goal::At(cell) = part { Some((index, *label, cell)) } else { None },
    );
    let mut firsts = FxHashSet::default();
    for (label, list) in setting.labels.iter().zip(by_label(grid, setting.labels.len(), cells)) {
        let (cells, places): (Vec<_>, Vec<_>) = list.into_iter().unzip();
        if let Some(&first) = places.first().filter(|_| shape_of(&cells) != label.offsets()) {
            let why = match (cells.len(), label.offsets().len()) {
                (drawn, size) if drawn == size => "a block never turns".to_owned(),
                (drawn, size) => format!("a goal has all of a block's cells, and this has {drawn} for {size}"),
            };
            let message = format!("the goal has {} in another shape than the start: {why}", quoted(&label.name));
            return Err(Error::at(goal.parts[first].1, message));
        }
        firsts.extend(places.first());
    }
    Ok(firsts)
}

/// The rule as this label follows it: a car keeps the rides along its length.
pub(super) fn fitted(rule: &Rule, label: &Label, blocks: bool, origin: Origin) -> Result<Rule, Error> {
    let refusal = |why: &str| Error::at(origin, format!("{} {why}", quoted(&label.name)));
    let is_straight = |motion: &Motion| !motion.gait.hurdles() && motion.dx.abs() + motion.dy.abs() == 1;
    if blocks && !rule.motions().iter().all(is_straight) {
        return Err(refusal("is a block, which moves by \"step\", or rides or glides along rows and columns"));
    } else if !rule.motions().iter().any(|motion| motion.gait.drives()) {
        return Ok(rule.clone());
    }
    let is_along =
        |offset: fn(i32) -> Offset| label.offsets().iter().copied().eq((0..label.offsets().len() as i32).map(offset));
    let is_level = match (is_along(|dx| (dx, 0)), is_along(|dy| (0, dy))) {
        _ if !blocks => return Err(refusal("cannot be a car without `blocks = true`, since it has one cell")),
        (true, true) => return Err(refusal("cannot be a car: it has one cell, and a car has two or more")),
        (false, false) => return Err(refusal("cannot be a car: it is bent or in parts, and a car is straight")),
        (is_level, _) => is_level,
    };
    let kept = rule.keeping(|motion| !motion.gait.drives() || (motion.dy == 0) == is_level);
    kept.ok_or_else(|| refusal("is a car whose rule has no way along its length"))
}
