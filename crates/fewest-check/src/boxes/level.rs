//! One walker who steps and pushes, and equal boxes that never move by themselves.

use fewest_model::puzzle::{Finite, Grid, Named, Piece, Rule, Target};

use crate::scope;

/// For a cell that is not reached.
pub(super) const NEVER: u32 = u32::MAX;

pub(crate) struct Level<'a> {
    pub(super) grid: &'a Grid,
    pub(super) walker: &'a Piece<u32>,
    boxes: &'a [Piece<u32>],
    /// The cells that must hold a box in the end, rising.
    pub(super) targets: Vec<u32>,
    /// Where any other boxes may end.
    rest: Option<&'a Target<u32>>,
}

impl<'a> Level<'a> {
    pub(crate) fn of(puzzle: &'a Finite) -> Option<Level<'a>> {
        if !puzzle.features().are_within(scope::BOXES) || puzzle.setting.labels.len() != 2 {
            return None;
        }
        let pieces_with = |rule: Rule| {
            let label = puzzle
                .setting
                .labels
                .iter()
                .find(|label| puzzle.setting.rules[label.rule as usize].motions() == rule.motions())?;
            Some(&puzzle.pieces[label.pieces.clone()])
        };
        let [walker] = pieces_with(Rule::from(Named::Step).or(&Named::Push.into()))? else { return None };
        let boxes = pieces_with(Named::None.into())?;
        Some(Level {
            grid: puzzle.board.grid()?,
            walker,
            boxes,
            targets: boxes.iter().filter_map(|piece| piece.goal.fixed().copied()).collect(),
            rest: boxes.iter().map(|piece| &piece.goal).find(|goal| goal.fixed().is_none()),
        })
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = u32> + Clone {
        self.boxes.iter().map(|piece| piece.start)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = u32> {
        (0..self.grid.slots() as u32).filter(|&cell| self.grid.contains(cell))
    }

    /// Whether some box may end on this cell.
    pub(super) fn is_goal(&self, cell: u32) -> bool {
        self.targets.binary_search(&cell).is_ok() || self.rest.is_some_and(|rest| rest.admits(&cell))
    }

    /// For each of the four pushes of a box on this cell: where the walker stands, and where the box goes.
    #[inline]
    pub(super) fn pushes(&self, cell: u32) -> [(u32, u32); 4] {
        let row = self.grid.stride();
        [(cell - 1, cell + 1), (cell + 1, cell - 1), (cell - row, cell + row), (cell + row, cell - row)]
    }

    /// By place: whether it is a cell, and none of these.
    pub(super) fn floor_without(&self, closed: &[u32]) -> Vec<bool> {
        let mut is_floor: Vec<bool> = (0..self.grid.slots() as u32).map(|place| self.grid.contains(place)).collect();
        closed.iter().for_each(|&cell| is_floor[cell as usize] = false);
        is_floor
    }

    /// By place: the pushes that take a lone box from there to a goal, if the walker could stand wherever it liked.
    pub(super) fn pushes_to_goal(&self) -> Vec<u32> {
        let mut distances = vec![NEVER; self.grid.slots()];
        let mut queue: Vec<u32> = self.cells().filter(|&cell| self.is_goal(cell)).collect();
        queue.iter().for_each(|&cell| distances[cell as usize] = 0);
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            for (from, _) in self.pushes(cell) {
                if self.grid.contains(from) && self.grid.contains(2 * from - cell) && distances[from as usize] == NEVER
                {
                    distances[from as usize] = distances[cell as usize] + 1;
                    queue.push(from);
                }
            }
            done += 1;
        }
        distances
    }

    /// The largest part of these boxes of which none can be the first to move to a cell that `admits` it.
    pub(super) fn frozen_among(&self, mut boxes: Vec<u32>, admits: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut is_free = self.floor_without(&boxes);
        let mut doubtful = boxes.clone();
        while let Some(cell) = doubtful.pop() {
            let is_possible = |(stand, to): (u32, u32)| is_free[stand as usize] && is_free[to as usize] && admits(to);
            if !is_free[cell as usize] && self.pushes(cell).into_iter().any(is_possible) {
                is_free[cell as usize] = true;
                doubtful.extend(
                    self.pushes(cell).map(|(next, _)| next).into_iter().filter(|&next| self.grid.contains(next)),
                );
            }
        }
        boxes.retain(|&cell| !is_free[cell as usize]);
        boxes
    }
}

/// Breadth-first search for the walker.
pub(super) struct Walk {
    /// By place.
    steps: Vec<u32>,
    /// The cells that it has reached, nearest first.
    pub(super) cells: Vec<u32>,
}

impl Walk {
    pub(super) fn new(level: &Level<'_>) -> Walk {
        Walk { steps: vec![NEVER; level.grid.slots()], cells: Vec::new() }
    }

    pub(super) fn spread(&mut self, level: &Level<'_>, from: u32, is_free: &[bool]) {
        self.cells.drain(..).for_each(|cell| self.steps[cell as usize] = NEVER);
        self.steps[from as usize] = 0;
        self.cells.push(from);
        let mut done = 0;
        while let Some(&cell) = self.cells.get(done) {
            for (next, _) in level.pushes(cell) {
                if is_free[next as usize] && self.steps[next as usize] == NEVER {
                    self.steps[next as usize] = self.steps[cell as usize] + 1;
                    self.cells.push(next);
                }
            }
            done += 1;
        }
    }

    #[inline]
    pub(super) fn steps_to(&self, cell: u32) -> Option<u32> {
        Some(self.steps[cell as usize]).filter(|&steps| steps != NEVER)
    }

    /// The steps to the nearest cell on which the walker may end.
    pub(super) fn steps_to_end(&self, level: &Level<'_>) -> Option<u32> {
        self.steps_to(*self.cells.iter().find(|cell| level.walker.goal.admits(cell))?)
    }
}
