//! Positions and goals as diagrams.

use std::collections::BTreeMap;

use fewest_base::words::printable;
use rustc_hash::FxHashSet;

use super::value::Value;
use crate::puzzle::{Cell, Choice, Finite, Grid, Label, Placement, Target};

/// Larger boards have their positions written as tables.
pub(super) const MOST_DRAWN: u32 = 64;

/// `None` unless a diagram can hold the labels.
pub(super) fn rows(marks: &[Vec<&str>]) -> Option<Vec<String>> {
    let is_mark = |c: char| c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace());
    let is_drawable =
        |mark: &&str| matches!(*mark, "." | "#" | "?") || (mark.chars().all(is_mark) && printable(mark) == *mark);
    let widest = marks.iter().flatten().map(|mark| mark.chars().count()).max()?;
    let line = |row: &Vec<&str>| {
        row.iter().map(|mark| format!("{mark:>widest$}")).collect::<Vec<_>>().join(if widest > 1 { " " } else { "" })
    };
    // A single column has no separators, so its longer labels would be read as several pieces.
    (marks.iter().flatten().all(is_drawable) && (widest == 1 || marks[0].len() > 1))
        .then(|| marks.iter().map(line).collect())
}

/// The same for the marks of a whole board.
fn rows_on(grid: &Grid, marks: &[Vec<&str>]) -> Option<Vec<String>> {
    if !grid.is_hex() {
        return rows(marks);
    }
    let rows = rows(marks).filter(|_| marks.iter().flatten().all(|mark| mark.chars().count() == 1))?;
    Some(spaced(grid, &rows))
}

/// Takes out the `#`s that a hexagonal diagram does without. Each row and the first column keep a mark, since
/// coordinates count from those.
fn spaced(grid: &Grid, rows: &[String]) -> Vec<String> {
    let (first_x, first_y) = grid.coordinates(grid.cells().next().expect("a hexagonal board has a cell"));
    let has_left_cell = rows.iter().any(|row| !row.starts_with('#'));
    let spaced_row = |(y, row): (usize, &String)| {
        let leftmost = (y + (first_x + first_y) as usize) % 2;
        let cells: Vec<usize> = row.chars().enumerate().filter(|(_, mark)| *mark != '#').map(|(x, _)| x).collect();
        let first = cells.first().copied().filter(|_| has_left_cell).unwrap_or(leftmost);
        let last = cells.last().copied().unwrap_or(leftmost);
        let marks = row.chars().chain(['#']).take(last + 1).enumerate();
        marks.map(|(x, mark)| if x >= first && x % 2 == leftmost { mark } else { ' ' }).collect()
    };
    rows.iter().enumerate().map(spaced_row).collect()
}

fn blank(grid: &Grid) -> Vec<Vec<&'static str>> {
    let mark = |x: u32, y: u32| if grid.contains(grid.index(x, y)) { "." } else { "#" };
    (0..grid.height()).map(|y| (0..grid.width()).map(|x| mark(x, y)).collect()).collect()
}

pub(super) fn board(grid: &Grid) -> Value {
    let mark = |x: u32, y: u32| if grid.contains(grid.index(x, y)) { '.' } else { '#' };
    let rows: Vec<String> = (0..grid.height()).map(|y| (0..grid.width()).map(|x| mark(x, y)).collect()).collect();
    Value::Diagram(if grid.is_hex() { spaced(grid, &rows) } else { rows })
}

/// `None` unless the grid is small, and a diagram can hold the labels.
pub(super) fn position(grid: &Grid, placement: &Placement) -> Option<Vec<String>> {
    if grid.width().max(grid.height()) > MOST_DRAWN
        || placement.iter().any(|(label, _)| matches!(&**label, "." | "#" | "?"))
    {
        return None;
    }
    let mut marks = blank(grid);
    for (label, cells) in placement {
        for cell in cells {
            let Cell::Point(x, y) = cell else { return None };
            marks[y.to_u64()? as usize][x.to_u64()? as usize] = label;
        }
    }
    // Where no cell is `.`, a `0` would be read as one.
    let has = |mark: &str| marks.iter().flatten().any(|drawn| *drawn == mark);
    rows_on(grid, &marks).filter(|_| has(".") || !has("0"))
}

/// The cells that fixed targets fill, with their labels.
pub(super) fn filled<'a>(puzzle: &'a Finite, choice: &Choice<u32>) -> BTreeMap<u32, &'a str> {
    let fixed = choice
        .targets
        .iter()
        .enumerate()
        .filter_map(|(piece, target)| Some((puzzle.label_of(piece), *target.fixed()?)));
    fixed.flat_map(|(label, cell)| puzzle.body(label, cell).map(|cell| (cell, &*label.name))).collect()
}

pub(super) fn has_marks_for_labels(puzzle: &Finite) -> bool {
    puzzle.setting.labels.iter().any(|label| matches!(&*label.name, "." | "#" | "?"))
}

/// A goal as a diagram of the whole board.
pub(super) struct DrawnGoal {
    pub(super) diagram: Value,
    /// Whether its `?` cells are enough for the pieces that it does not show. If not, only a pattern can say so.
    pub(super) has_room: bool,
}

/// `None` unless one set of `?` cells says where all the pieces without a fixed target may end.
pub(super) fn goal(puzzle: &Finite, grid: &Grid, choice: &Choice<u32>) -> Option<DrawnGoal> {
    let filled = filled(puzzle, choice);
    let is_open = |cell: &u32| !filled.contains_key(cell) && choice.empty.binary_search(cell).is_err();
    let stands = |label: &Label, is_allowed: &dyn Fn(&u32) -> bool| -> Vec<u32> {
        let is_within =
            |&cell: &u32| puzzle.board.holds(label, cell) && puzzle.body(label, cell).all(|cell| is_allowed(&cell));
        puzzle.board.cells().filter(is_within).collect()
    };
    let mut spare = FxHashSet::default();
    let mut zones = Vec::new();
    let mut needed = 0;
    let mut seen = FxHashSet::default();
    for (piece, target) in choice.targets.iter().enumerate().filter(|(_, target)| target.fixed().is_none()) {
        let label = puzzle.label_of(piece);
        needed += label.offsets().len();
        if seen.insert((label.offsets(), target)) {
            let zone: Vec<u32> = stands(label, &is_open).into_iter().filter(|cell| target.admits(cell)).collect();
            match target {
                Target::Anywhere => spare.extend(puzzle.board.cells().filter(is_open)),
                Target::At(_) | Target::Within(_) => {
                    spare.extend(zone.iter().flat_map(|&cell| puzzle.body(label, cell)))
                }
            }
            zones.push((label, zone));
        }
    }
    // A diagram without `.` frees its pieces altogether, and evidence may rest on their being out of place.
    let would_lose_zones = spare.len() + filled.len() == grid.cell_count()
        && choice.targets.iter().any(|target| matches!(target, Target::Within(_)));
    if puzzle.setting.has_exits()
        || !choice.quotas.is_empty()
        || would_lose_zones
        || zones.iter().any(|(label, zone)| *zone != stands(label, &|cell| spare.contains(cell)))
    {
        return None;
    }
    let has_room = needed <= spare.len() || puzzle.setting.has_captures();
    let mut marks = blank(grid);
    for (cell, mark) in spare.into_iter().map(|cell| (cell, "?")).chain(filled) {
        let (x, y) = grid.coordinates(cell);
        marks[y as usize][x as usize] = mark;
    }
    rows_on(grid, &marks).map(|rows| DrawnGoal { diagram: Value::Diagram(rows), has_room })
}
