//! The finite board on which a puzzle's table is made: its own, or the part of an endless one that is near the goal.

use std::sync::Arc;

use fewest_base::budget::Stop;
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_model::puzzle::{Finite, Gone, Layout, Open, Point, Puzzle, Space};
use fewest_spaces::general;

/// The most cells of an endless board that are laid out.
const MOST_CELLS: u64 = 1 << 24;

pub(super) struct Frame<'a> {
    puzzle: &'a Puzzle,
    pub(super) finite: Arc<Finite>,
    /// Where its top left lies on an open board.
    corner: Point,
    /// Whether it starts as the puzzle does. Else that start is too far from the goal to be in the frame.
    pub(super) has_start: bool,
}

impl<'a> Frame<'a> {
    /// It holds every placement up to `distance` from the goal.
    pub(super) fn new(puzzle: &'a Puzzle, distance: u64) -> Result<Frame<'a>, Error> {
        if !puzzle.has_goal() {
            return Err(Error::new("the key `goal` is missing, and this works backwards from the goal"));
        }
        let frame = match (puzzle.finite(), &puzzle.0) {
            (Some(finite), _) => Some(Frame { puzzle, finite, corner: Point::new(0, 0), has_start: true }),
            (None, Layout::Open(open)) => Frame::near_goal(puzzle, open, distance),
            (None, Layout::Finite(_)) => None,
        };
        let why = "this board has too many placements to map; bound it, or ask for a few moves of leapers or jumpers to a fixed goal";
        let frame = frame.ok_or_else(|| Error::at_limit(Stop::Memory, why))?;
        general::require(&frame.finite, "no table is made").map(|()| frame)
    }

    fn near_goal(puzzle: &'a Puzzle, open: &Open, distance: u64) -> Option<Frame<'a>> {
        let only = open.pieces.iter().map(|piece| &piece.goal).filter(|_| open.choices.is_empty());
        let targets: Vec<&[Point]> = only
            .chain(open.choices.iter().flat_map(|goal| &goal.targets))
            .map(|target| target.cells())
            .collect::<Option<_>>()?;
        let motions = || open.setting.rules.iter().flat_map(|rule| rule.motions());
        if open.setting.count.joins_runs() || motions().any(|motion| motion.gait.slides()) || distance > MOST_CELLS {
            return None;
        }
        let mirrors = motions().any(|motion| motion.gait.mirrors());
        let longest = motions()
            .map(|motion| u64::from(motion.dx.abs().max(motion.dy.abs()) as u32) << u32::from(motion.gait.hurdles()))
            .max()?;
        // The first coordinate and the length of the frame along one axis, on which the board may end.
        let axis = |part: fn(&Point) -> &Int, length: Option<&Int>| {
            let parts = || targets.iter().copied().flatten().map(part);
            let least = parts().min()?;
            let most = parts().max()?;
            let span = (most - least).to_u64()?;
            let mut margin = 0u64;
            for _ in 0..if length.is_some_and(|length| *length == 1) { 0 } else { distance } {
                // A mirror jump goes no further beyond the others than they are apart.
                let hop = if mirrors { longest.max(span.checked_add(margin)?) } else { longest };
                margin = margin.checked_add(hop).filter(|&margin| margin <= MOST_CELLS)?;
            }
            let first = least - &Int::from(margin);
            let end = most + &Int::from(margin + 1);
            let (first, end) =
                length.map_or((first.clone(), end.clone()), |length| (first.max(Int::ZERO), end.min(length.clone())));
            Some(((&end - &first).to_u64()?, first))
        };
        let (width, height) = match &open.space {
            Space::Rectangle { width, height } => (Some(width), Some(height)),
            Space::Line => (None, Some(&Int::ONE)),
            Space::Plane => (None, None),
        };
        let ((width, x), (height, y)) = (axis(|point| &point.x, width)?, axis(|point| &point.y, height)?);
        width.checked_mul(height).filter(|&cells| cells <= MOST_CELLS)?;
        let corner = Point { x, y };
        let cropped = |open: &Open| open.cropped(&corner, width as usize, height as usize).map(Arc::new);
        let with_start = cropped(open);
        let has_start = with_start.is_some();
        let finite = with_start.or_else(|| cropped(&open.restarted(&vec![corner.clone(); open.pieces.len()], 0)))?;
        Some(Frame { puzzle, finite, corner, has_start })
    }

    /// The puzzle with piece `i` on `cells[i]` of the frame.
    pub(super) fn restarted(&self, cells: &[u32]) -> Puzzle {
        Puzzle(match &self.puzzle.0 {
            Layout::Finite(finite) => Layout::Finite(finite.restarted(cells, 0, Gone::Kept).into()),
            Layout::Open(open) => Layout::Open(open.restarted(&self.points(cells), 0)),
        })
    }

    /// Cells of the frame as points of the open board.
    pub(super) fn points(&self, cells: &[u32]) -> Vec<Point> {
        let grid = self.finite.board.grid().expect("an open board is laid out as a grid");
        cells.iter().map(|&cell| grid.coordinates(cell)).map(|(x, y)| Point::new(x, y).plus(&self.corner)).collect()
    }
}
