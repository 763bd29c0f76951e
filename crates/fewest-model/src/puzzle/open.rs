//! A puzzle on a board without walls, whose coordinates may be of any size.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Choice, Finite, FiniteBoard, Grid, Motion, Piece, Point, Setting, Space, Target, piece};

/// Rectangles of up to this many cells are laid out as grids for the solvers of finite boards.
const MOST_LAID_OUT: u64 = 1 << 26;

#[derive(Clone, Debug)]
pub struct Open {
    pub setting: Arc<Setting>,
    pub space: Space,
    /// In order of label: see [`Label::pieces`](super::Label::pieces).
    pub pieces: SmallVec<[Piece<Point>; 1]>,
    /// The goals, if there are several. The pieces' own targets then say nothing. None has cells that must end empty.
    pub choices: Vec<Choice<Point>>,
}

impl Open {
    /// Gives the only piece another start and goal, which must be on the board.
    #[inline]
    pub fn set_lone_ends(&mut self, start: Point, goal: Point) {
        assert!(self.pieces.len() == 1 && self.space.contains(&start) && self.space.contains(&goal));
        self.pieces[0] = Piece { label: 0, start, goal: Target::At(goal) };
    }

    /// The puzzle with this goal alone.
    pub fn with_goal(&self, choice: &Choice<Point>) -> Open {
        let pieces =
            self.pieces.iter().zip(&choice.targets).map(|(piece, goal)| Piece { goal: goal.clone(), ..piece.clone() });
        Open { setting: self.setting.clone(), space: self.space.clone(), pieces: pieces.collect(), choices: Vec::new() }
    }

    /// The motions of a label's rule for which the board is wide and high enough.
    pub fn motions(&self, label: u32) -> impl Iterator<Item = &Motion> + Clone {
        self.setting.rule(label).motions().iter().filter(|motion| match &self.space {
            Space::Rectangle { width, height } => {
                *width > i64::from(motion.dx.abs()) && *height > i64::from(motion.dy.abs())
            }
            Space::Line => motion.dy == 0,
            Space::Plane => true,
        })
    }

    /// Whether the board is so large for its pieces that they seldom meet, and would be slow to lay out.
    pub fn is_roomy(&self) -> bool {
        self.cells_to_lay_out().is_none_or(|cells| cells >= 256 * (self.pieces.len() as u64).pow(2))
    }

    /// The number of cells, if the board is a rectangle that is small enough to lay out.
    pub fn cells_to_lay_out(&self) -> Option<u64> {
        let Space::Rectangle { width, height } = &self.space else { return None };
        (width * height).to_u64().filter(|&cells| cells <= MOST_LAID_OUT)
    }

    /// The same puzzle on a grid, if the board is a rectangle that is small enough.
    pub fn laid_out(&self) -> Option<Finite> {
        let Space::Rectangle { width, height } = &self.space else { return None };
        self.cells_to_lay_out()?;
        self.cropped(&Point::new(0, 0), width.to_u64()? as usize, height.to_u64()? as usize)
    }

    /// The same puzzle on the part of the board that has its top left at `corner`, if that holds every start and goal.
    pub fn cropped(&self, corner: &Point, width: usize, height: usize) -> Option<Finite> {
        let grid = Grid::from_fn(width, height, |_, _| true);
        let number = |point: &Point| {
            let Point { x, y } = point.minus(corner);
            grid.cell_at(x.to_i64()?, y.to_i64()?)
        };
        let choice = |choice: &Choice<Point>| {
            piece::renumber_targets(&self.pieces, choice.targets.iter(), number).map(Choice::of)
        };
        let pieces = piece::renumber(&self.pieces, number)?;
        let choices = self.choices.iter().map(choice).collect::<Option<_>>()?;
        Some(Finite { setting: self.setting.clone(), board: FiniteBoard::Grid(grid), pieces, choices })
    }
}
