//! One label's moves on the empty board.

use fewest_base::budget::{Stop, Ticker};
use fewest_model::puzzle::{Finite, FiniteBoard, Label, Motion};

use super::placements::NOWHERE;
use crate::tokens::space::Way;

pub(super) struct Mobility<'a> {
    puzzle: &'a Finite,
    pub(super) label: &'a Label,
    pub(super) slides: Vec<Motion>,
    leaps: Vec<Motion>,
}

impl<'a> Mobility<'a> {
    pub(super) fn new(puzzle: &'a Finite, label: u32) -> Mobility<'a> {
        let motions = if puzzle.board.grid().is_some() { puzzle.setting.rule(label).motions() } else { &[] };
        let label = &puzzle.setting.labels[label as usize];
        // Within a run a ride is as good as its steps, unless it passes over an exit.
        let is_stepwise = puzzle.setting.count.joins_runs() && label.exit.is_none();
        let is_leap = |motion: &&Motion| motion.gait.leaps() || (is_stepwise && motion.gait.rides());
        let (leaps, slides) = motions.iter().partition(is_leap);
        Mobility { puzzle, label, slides, leaps }
    }

    /// The ticks that one [`shift`](Mobility::shift) takes. It looks at each cell of the piece.
    pub(super) fn ticks_per_shift(&self) -> usize {
        self.label.offsets().len()
    }

    /// The ticks that it takes to try every offset from one cell.
    pub(super) fn ticks_per_cell(&self) -> usize {
        self.ticks_per_shift() * (1 + self.slides.len() + self.leaps.len())
    }

    pub(super) fn shift(&self, cell: u32, motion: &Motion, way: Way) -> Option<u32> {
        let grid = self.puzzle.board.grid()?;
        match way {
            Way::Forward => self.puzzle.shift(grid, self.label, cell, motion.dx, motion.dy),
            Way::Backward => self.puzzle.shift(grid, self.label, cell, -motion.dx, -motion.dy),
        }
    }

    pub(super) fn leaps(&self, cell: u32, way: Way) -> impl Iterator<Item = u32> {
        let is_still = self.puzzle.setting.rules[self.label.rule as usize].is_still();
        let lanes = match (&self.puzzle.board, way) {
            (FiniteBoard::Network(network), Way::Forward) if !is_still => network.successors(cell),
            (FiniteBoard::Network(network), Way::Backward) if !is_still => network.predecessors(cell),
            _ => &[],
        };
        let lanes = lanes.iter().copied().filter(|&cell| self.label.may_enter(cell));
        lanes.chain(self.leaps.iter().filter_map(move |motion| self.shift(cell, motion, way)))
    }

    /// The cells that offsets join to `start`, in either direction, sorted. It marks each in `numbers`.
    pub(super) fn component(&self, start: u32, numbers: &mut [u32], ticker: &mut Ticker<'_>) -> Result<Vec<u32>, Stop> {
        let mut cells = vec![start];
        let mut done = 0;
        numbers[start as usize] = 0;
        while let Some(&cell) = cells.get(done) {
            for way in [Way::Forward, Way::Backward] {
                ticker.spend(self.ticks_per_cell())?;
                let slides = self.slides.iter().filter_map(|motion| self.shift(cell, motion, way));
                for next in self.leaps(cell, way).chain(slides) {
                    if numbers[next as usize] == NOWHERE {
                        numbers[next as usize] = 0;
                        cells.push(next);
                    }
                }
            }
            done += 1;
        }
        cells.sort_unstable();
        Ok(cells)
    }
}
