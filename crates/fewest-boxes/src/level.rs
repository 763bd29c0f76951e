//! The puzzles that this crate takes, in plain terms.

use fewest_model::puzzle::{Features, Finite, Gait, Grid, Label, Manner, Motion, features};

/// The most places, walls included, that a level may have.
pub const MOST_PLACES: usize = 4096;

pub const TAKES: Features =
    features![Grid, Leaps, Pushes, Still, MixedRules, SharedLabels, Zones, FreePieces, PushCount, Runs];

/// The labels of the walker and of the boxes, if a puzzle has just those, on a grid that is not too large.
pub fn labels(puzzle: &Finite) -> Option<[&Label; 2]> {
    let [one, other] = &puzzle.setting.labels[..] else { return None };
    let motions = |label: &Label| puzzle.setting.rules[label.rule as usize].motions();
    let [walker, boxes] = if motions(other).is_empty() { [one, other] } else { [other, one] };
    let is_plain = |motion: &Motion| {
        matches!(motion.gait, Gait::Leap | Gait::Push)
            && motion.manner == Manner::usual(motion.gait)
            && motion.dx.abs() + motion.dy.abs() == 1
    };
    // No two motions are equal, so these are the four steps and the four pushes.
    let walks = walker.pieces.len() == 1 && motions(walker).len() == 8 && motions(walker).iter().all(is_plain);
    let is_taken =
        walks && motions(boxes).is_empty() && puzzle.features().are_within(TAKES) && fits(puzzle.board.grid()?);
    is_taken.then_some([walker, boxes])
}

/// Whether a grid is small enough for its cells to be a few words of bits, with a row or a column shorter than one.
fn fits(grid: &Grid) -> bool {
    grid.width() as usize * grid.height() as usize <= MOST_PLACES && grid.width().min(grid.height()) < 64
}

/// A level on the cells of a grid. All lists of cells are sorted.
#[derive(Clone)]
pub struct Level {
    pub grid: Grid,
    pub walker: u32,
    /// The cells on which the walker may end, or `None` for all.
    pub ends: Option<Vec<u32>>,
    pub boxes: Vec<u32>,
    /// The cells that must hold a box in the end. There are no more than boxes.
    pub targets: Vec<u32>,
    /// The cells on which the spare boxes may end, or `None` for all.
    pub parking: Option<Vec<u32>>,
}

impl Level {
    pub fn of(puzzle: &Finite) -> Option<Level> {
        let [walker, boxes] = labels(puzzle)?.map(|label| &puzzle.pieces[label.pieces.clone()]);
        let mut starts: Vec<u32> = boxes.iter().map(|piece| piece.start).collect();
        starts.sort_unstable();
        let spare = boxes.last().filter(|piece| piece.goal.fixed().is_none());
        Some(Level {
            grid: puzzle.board.grid()?.clone(),
            walker: walker[0].start,
            ends: walker[0].goal.cells().map(<[_]>::to_vec),
            boxes: starts,
            targets: boxes.iter().map_while(|piece| piece.goal.fixed().copied()).collect(),
            parking: spare.and_then(|piece| piece.goal.cells()).map(<[_]>::to_vec),
        })
    }

    /// The boxes that no target needs.
    pub fn spare_boxes(&self) -> usize {
        self.boxes.len() - self.targets.len()
    }

    pub fn is_target(&self, cell: u32) -> bool {
        self.targets.binary_search(&cell).is_ok()
    }

    /// Whether a spare box may end on this cell.
    pub fn is_parking(&self, cell: u32) -> bool {
        self.spare_boxes() > 0 && self.parking.as_ref().is_none_or(|cells| cells.binary_search(&cell).is_ok())
    }

    /// Whether some box may end on this cell.
    pub fn is_goal(&self, cell: u32) -> bool {
        self.is_target(cell) || self.is_parking(cell)
    }

    pub fn is_end(&self, cell: u32) -> bool {
        self.ends.as_ref().is_none_or(|cells| cells.binary_search(&cell).is_ok())
    }

    /// The four places around a cell, of which the first two and the last two lie opposite each other.
    pub fn around(&self, cell: u32) -> [u32; 4] {
        [cell + 1, cell - 1, cell + self.grid.stride(), cell - self.grid.stride()]
    }

    /// The boxes of which none can be the first to move, if a box may only be pushed onto a cell that `admits` it.
    pub fn frozen_boxes(&self, admits: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut is_free: Vec<bool> = (0..self.grid.slots() as u32).map(|place| self.grid.contains(place)).collect();
        self.boxes.iter().for_each(|&cell| is_free[cell as usize] = false);
        let mut doubtful = self.boxes.clone();
        while let Some(cell) = doubtful.pop() {
            let around = self.around(cell);
            let is_open = |[one, other]: &[u32; 2]| {
                is_free[*one as usize] && is_free[*other as usize] && (admits(*one) || admits(*other))
            };
            if !is_free[cell as usize] && around.as_chunks().0.iter().any(is_open) {
                is_free[cell as usize] = true;
                doubtful.extend(around.into_iter().filter(|&next| self.grid.contains(next) && !is_free[next as usize]));
            }
        }
        self.boxes.iter().copied().filter(|&cell| !is_free[cell as usize]).collect()
    }
}
