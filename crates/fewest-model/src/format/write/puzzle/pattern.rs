//! A list of goals as the patterns whose places they are. A puzzle keeps only the places.

use fewest_base::budget::{Budget, Stop, Ticker};

use super::diagram::{filled, has_marks_for_labels, rows};
use super::value::Value;
use crate::puzzle::{Choice, Finite, Grid, Target};

/// A list of more patterns than this is written goal by goal.
const MOST_PATTERNS: usize = 64;

/// A row and a column, so that their order is the order of reading.
type Spot = (i64, i64);

/// Goals that follow each other in a list, and differ only in where they stand.
struct Pattern<'a> {
    /// The cells that it fills or leaves empty, from the top left corner of the box around them.
    marks: Vec<(Spot, &'a str)>,
    /// That corner on the board for each goal, rising.
    corners: Vec<Spot>,
}

/// What a pattern's diagram has besides its marks, which keeps it from some places. Spots are from the same corner.
struct Frame {
    first: Spot,
    last: Spot,
    walls: Vec<Spot>,
}

/// `None` unless a few patterns give the same goals in the same order, which an answer's evidence relies on.
pub(super) fn patterns(puzzle: &Finite, grid: &Grid, budget: &Budget) -> Result<Option<Vec<Value>>, Stop> {
    let mut ticker = budget.ticker();
    let mut patterns: Vec<Pattern<'_>> = Vec::new();
    for choice in &puzzle.choices {
        let Some(next) = Pattern::of(puzzle, grid, choice) else { return Ok(None) };
        ticker.spend(choice.targets.len() + next.marks.len())?;
        match patterns.last_mut() {
            Some(last) if last.marks == next.marks && last.corners.last() < next.corners.first() => {
                last.corners.extend(next.corners)
            }
            _ => patterns.push(next),
        }
        if patterns.len() > MOST_PATTERNS {
            return Ok(None);
        }
    }
    if patterns.len() == puzzle.choices.len() || has_marks_for_labels(puzzle) {
        return Ok(None);
    }
    patterns.iter().map(|pattern| pattern.diagram(grid, &mut ticker)).collect()
}

fn is_cell(grid: &Grid, corner: Spot, spot: Spot) -> bool {
    grid.cell_at(corner.1 + spot.1, corner.0 + spot.0).is_some()
}

/// The first and the last spot of the box around these, of which there is at least one.
fn bounds(spots: impl Iterator<Item = Spot> + Clone) -> (Spot, Spot) {
    let least = |one: Spot, other: Spot| (one.0.min(other.0), one.1.min(other.1));
    let greatest = |one: Spot, other: Spot| (one.0.max(other.0), one.1.max(other.1));
    (spots.clone().reduce(least).unwrap_or_default(), spots.reduce(greatest).unwrap_or_default())
}

fn spots_from(first: Spot, last: Spot) -> impl Iterator<Item = Spot> {
    (first.0..=last.0).flat_map(move |row| (first.1..=last.1).map(move |column| (row, column)))
}

impl<'a> Pattern<'a> {
    fn of(puzzle: &'a Finite, grid: &Grid, choice: &Choice<u32>) -> Option<Pattern<'a>> {
        let spot = |cell: u32| {
            let (x, y) = grid.coordinates(cell);
            (i64::from(y), i64::from(x))
        };
        let cells = filled(puzzle, choice).into_iter().chain(choice.empty.iter().map(|&cell| (cell, ".")));
        let mut marks: Vec<(Spot, &str)> = cells.map(|(cell, mark)| (spot(cell), mark)).collect();
        let has_zones = choice.targets.iter().any(|target| matches!(target, Target::Within(_)));
        if marks.is_empty() || has_zones || !choice.quotas.is_empty() {
            return None;
        }
        let (corner, _) = bounds(marks.iter().map(|(spot, _)| *spot));
        marks.iter_mut().for_each(|(spot, _)| *spot = (spot.0 - corner.0, spot.1 - corner.1));
        Some(Pattern { marks, corners: vec![corner] })
    }

    /// The plainest diagram that has no other places: the marks alone, with a margin of `?`, or with walls too.
    fn diagram(&self, grid: &Grid, ticker: &mut Ticker<'_>) -> Result<Option<Value>, Stop> {
        let (first, last) = bounds(self.marks.iter().map(|(spot, _)| *spot));
        let bare = Frame { first, last, walls: Vec::new() };
        if self.has_no_other_place(&bare, grid, ticker)? {
            return Ok(self.drawn(&bare));
        }
        let (first_corner, last_corner) = bounds(self.corners.iter().copied());
        let first = (-first_corner.0, -first_corner.1);
        let last = (i64::from(grid.height()) - 1 - last_corner.0, i64::from(grid.width()) - 1 - last_corner.1);
        let mut widest = Frame { first, last, walls: Vec::new() };
        if self.has_no_other_place(&widest, grid, ticker)? {
            return Ok(self.drawn(&widest));
        }
        widest.walls = spots_from(first, last).filter(|&spot| !is_cell(grid, self.corners[0], spot)).collect();
        for &corner in &self.corners {
            ticker.spend(1 + widest.walls.len())?;
            widest.walls.retain(|&spot| !is_cell(grid, corner, spot));
        }
        let (first, last) = bounds(widest.walls.iter().copied().chain([bare.first, bare.last]));
        let walled = Frame { first, last, walls: widest.walls.clone() };
        for frame in [walled, widest] {
            if self.has_no_other_place(&frame, grid, ticker)? {
                return Ok(self.drawn(&frame));
            }
        }
        Ok(None)
    }

    /// The frame must fit wherever the pattern stands, so counting its places is enough.
    fn has_no_other_place(&self, frame: &Frame, grid: &Grid, ticker: &mut Ticker<'_>) -> Result<bool, Stop> {
        let last = (i64::from(grid.height()) - 1 - frame.last.0, i64::from(grid.width()) - 1 - frame.last.1);
        let mut places = 0;
        for corner in spots_from((-frame.first.0, -frame.first.1), last) {
            ticker.spend(self.marks.len() + frame.walls.len())?;
            let has_walls = frame.walls.iter().all(|&spot| !is_cell(grid, corner, spot));
            places += usize::from(has_walls && self.marks.iter().all(|&(spot, _)| is_cell(grid, corner, spot)));
        }
        Ok(places == self.corners.len())
    }

    fn drawn(&self, &Frame { first, last, ref walls }: &Frame) -> Option<Value> {
        let mut marks = vec![vec!["?"; (last.1 - first.1 + 1) as usize]; (last.0 - first.0 + 1) as usize];
        for ((row, column), mark) in walls.iter().map(|&spot| (spot, "#")).chain(self.marks.iter().copied()) {
            marks[(row - first.0) as usize][(column - first.1) as usize] = mark;
        }
        rows(&marks).map(Value::Diagram)
    }
}
