//! A puzzle of equal pieces that jump, with a bit for each cell. A position is the set of the cells that hold a piece.

use fewest_model::puzzle::{Cell, Choice, Finite, Gait, Target};

use crate::finding::Doubt;
use crate::scope;

pub(super) type Set = u128;

pub(super) struct Game<'a> {
    puzzle: &'a Finite,
    /// By bit: the board's cell.
    cells: Vec<u32>,
    pub(super) hops: Vec<Hop>,
    pub(super) start: Set,
    pub(super) goals: Vec<Goal>,
}

/// A step or a jump. Each field is a set of at most one cell.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub(super) from: Set,
    pub(super) over: Set,
    pub(super) taken: Set,
    pub(super) to: Set,
    /// Whether another such hop by the same piece may follow at no cost.
    pub(super) goes_on: bool,
}

/// The positions with a piece on each of the `fixed` cells, and from `fewest` to `most` others on `loose` cells.
///
/// None is the empty board, since no piece captures itself.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) fixed: Set,
    pub(super) loose: Set,
    pub(super) fewest: u32,
    pub(super) most: u32,
}

/// Each cell of a set, as a set.
pub(super) fn members(mut set: Set) -> impl Iterator<Item = Set> {
    std::iter::from_fn(move || {
        let first = set & set.wrapping_neg();
        set ^= first;
        (first != 0).then_some(first)
    })
}

pub(super) fn index(cell: Set) -> usize {
    cell.trailing_zeros() as usize
}

impl<'a> Game<'a> {
    /// `None` unless there is one label, the board is small, and only jumps capture.
    pub(super) fn of(puzzle: &'a Finite) -> Option<Game<'a>> {
        let [label] = &puzzle.setting.labels[..] else { return None };
        let grid = puzzle.board.grid().filter(|grid| grid.cell_count() <= Set::BITS as usize)?;
        if !puzzle.features().are_within(scope::JUMPERS) {
            return None;
        }
        let mut game = Game { puzzle, cells: grid.cells().collect(), hops: Vec::new(), start: 0, goals: Vec::new() };
        for motion in puzzle.setting.rule(0).motions() {
            let is_jump = motion.gait == Gait::Jump;
            if motion.manner.captures && !is_jump {
                return None;
            }
            let next = |cell: u32| puzzle.shift(grid, label, cell, motion.dx, motion.dy);
            for from in grid.cells() {
                let Some(near) = next(from) else { continue };
                let Some(to) = (if is_jump { next(near) } else { Some(near) }) else { continue };
                let over = if is_jump { game.set([near]) } else { 0 };
                game.hops.push(Hop {
                    from: game.set([from]),
                    over,
                    taken: if motion.manner.captures { over } else { 0 },
                    to: game.set([to]),
                    goes_on: motion.manner.chains || puzzle.setting.count.joins_runs(),
                });
            }
        }
        game.start = game.set(puzzle.pieces.iter().map(|piece| piece.start));
        game.goals = puzzle.goal_list().iter().filter_map(|choice| game.goal(choice)).collect();
        (game.start != 0).then_some(game)
    }

    /// A piece that has been captured is on no cell.
    fn set(&self, cells: impl IntoIterator<Item = u32>) -> Set {
        cells.into_iter().filter_map(|cell| self.cells.binary_search(&cell).ok()).fold(0, |set, bit| set | 1 << bit)
    }

    /// `None` if no position meets it.
    fn goal(&self, choice: &Choice<u32>) -> Option<Goal> {
        let fixed = self.set(choice.targets.iter().filter_map(Target::fixed).copied());
        let unplaced = choice.targets.len() as u32 - fixed.count_ones();
        let zone = choice.targets.last()?.cells().unwrap_or(&self.cells);
        let loose = self.set(zone.iter().copied()) & !fixed & !self.set(choice.empty.iter().copied());
        let (fewest, most) = match choice.quotas.first() {
            Some(quota) => (quota.left as u32).checked_sub(fixed.count_ones()).map(|left| (left, left))?,
            None if self.puzzle.setting.has_captures() => (0, unplaced),
            None => (unplaced, unplaced),
        };
        let goal = Goal { fixed, loose, fewest: fewest.max(u32::from(fixed == 0)), most: most.min(loose.count_ones()) };
        (goal.fewest <= goal.most).then_some(goal)
    }

    /// A cell that some evidence names.
    pub(super) fn find(&self, cell: &Cell) -> Result<Set, Doubt> {
        self.puzzle.board.find(cell).map(|cell| self.set([cell])).map_err(Doubt::False)
    }

    pub(super) fn find_all(&self, cells: &[Cell]) -> Result<Set, Doubt> {
        cells.iter().try_fold(0, |set, cell| Ok(set | self.find(cell)?))
    }

    /// Such as "the move from [0, 0] to [2, 0]".
    pub(super) fn name(&self, hop: &Hop) -> String {
        let [from, to] = [hop.from, hop.to].map(|cell| self.puzzle.board.name(self.cells[index(cell)]));
        format!("the move from {from} to {to}")
    }

    /// A jump that captures in the region, and neither begins nor ends in it.
    pub(super) fn jump_into(&self, region: Set) -> Option<&Hop> {
        self.hops.iter().find(|hop| hop.taken & region != 0 && (hop.from | hop.to) & region == 0)
    }

    /// The moves that the captures alone take, where no move makes two.
    pub(super) fn single_captures(&self) -> Option<u64> {
        let most_left = self.goals.iter().map(|goal| goal.fixed.count_ones() + goal.most).max().unwrap_or(0);
        let are_single = !self.hops.iter().any(|hop| hop.goes_on && hop.taken != 0);
        are_single.then(|| self.start.count_ones().saturating_sub(most_left).into())
    }

    /// No goal fills more of these disjoint regions.
    pub(super) fn most_filled(&self, regions: &[Set]) -> u32 {
        let within = |cells: Set| regions.iter().filter(|&region| region & !cells == 0).count() as u32;
        // A region that the fixed pieces do not fill needs one of the others.
        let filled = |goal: &Goal| within(goal.fixed | goal.loose).min(within(goal.fixed) + goal.most);
        self.goals.iter().map(filled).max().unwrap_or(0)
    }
}

impl Hop {
    pub(super) fn changed(&self) -> Set {
        self.from | self.taken | self.to
    }
}

impl Goal {
    pub(super) fn exactly(position: Set) -> Goal {
        Goal { fixed: position, loose: 0, fewest: 0, most: 0 }
    }

    pub(super) fn admits(&self, position: Set) -> bool {
        position & !self.loose == self.fixed
            && (self.fewest..=self.most).contains(&(position & self.loose).count_ones())
    }

    /// `None` if they are more than `limit`.
    pub(super) fn positions(&self, limit: usize) -> Option<Vec<Set>> {
        let mut positions = vec![self.fixed];
        let mut undecided = self.loose.count_ones();
        for cell in members(self.loose) {
            undecided -= 1;
            let placed = |position: Set| (position & self.loose).count_ones();
            positions = positions.iter().flat_map(|&position| [position, position | cell]).collect();
            positions.retain(|&position| placed(position) <= self.most && placed(position) + undecided >= self.fewest);
            if positions.len() > limit {
                return None;
            }
        }
        Some(positions)
    }
}
