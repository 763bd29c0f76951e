//! Two sides in a single file, which pass each other by jumps.
//!
//! Add up how far one side has gone ahead and the other back, less the pairs that have passed. A step changes that by
//! one, and so does a jump over the other side: two cells, and one pair. So the change from start to goal is a bound. A
//! plan meets it if each move goes the right way, and depth-first search looks for one. It backs out of *freeze
//! deadlocks*: two pieces side by side let nobody of the other side through until a hole is in front of them.

use std::hash::BuildHasher;

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::counting::Counting;
use fewest_model::puzzle::{Feature, Finite, Gait, Piece, Step};
use fewest_portfolio::Incumbent;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::METHOD;

/// What stands on a cell, as the way that it goes.
type Row = Vec<i8>;
const AHEAD: i8 = 1;
const BACK: i8 = -1;
const EMPTY: i8 = 0;
/// The search looks at so many positions for each move of the plan and each cell, and then leaves it to the others.
const PATIENCE: u64 = 4;
const MOST_POSITIONS: u64 = 1 << 22;
const MOST_CELLS: usize = 1 << 10;

pub(super) struct File<'a> {
    puzzle: &'a Finite,
    cells: Vec<u32>,
    /// Each label's moves, as cells along the file.
    moves: [Vec<i64>; 2],
}

impl<'a> File<'a> {
    pub(super) fn new(puzzle: &'a Finite) -> Option<File<'a>> {
        let grid = puzzle.board.grid()?;
        let [one, other] = &puzzle.setting.labels[..] else { return None };
        let is_file =
            grid.width().min(grid.height()) == 1 && grid.cell_count() == (grid.width() * grid.height()) as usize;
        let has_fixed_goals = || puzzle.pieces.iter().all(|piece| piece.goal.fixed().is_some());
        if !is_file || grid.cell_count() > MOST_CELLS || one.side == other.side || !has_fixed_goals() {
            return None;
        }
        let mut moves = [Vec::new(), Vec::new()];
        for (label, moves) in (0..).zip(&mut moves) {
            for motion in puzzle.setting.rule(label).motions() {
                let (along, across) = if grid.height() == 1 { (motion.dx, motion.dy) } else { (motion.dy, motion.dx) };
                match motion.gait {
                    _ if across != 0 => {}
                    _ if along.abs() != 1 => return None,
                    Gait::Leap => moves.push(along.into()),
                    Gait::Jump | Gait::JumpOther => moves.push(2 * i64::from(along)),
                    Gait::Ride | Gait::Drive | Gait::Glide | Gait::GlideToPiece | Gait::Mirror | Gait::Push => {
                        return None;
                    }
                }
            }
        }
        Some(File { puzzle, cells: puzzle.board.cells().collect(), moves })
    }

    pub(super) fn solve(&self, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
        for ahead in 0..2 {
            let start = self.row(ahead, |piece| piece.start);
            let goal = self.row(ahead, |piece| *piece.goal.fixed().expect("all goals are fixed"));
            let (cells_before, passes_before) = progress(&start);
            let (cells_after, passes_after) = progress(&goal);
            let cells = cells_after - cells_before;
            let passes = passes_after - passes_before;
            let Some(bound) = u64::try_from(cells - passes).ok().filter(|&bound| bound > 0) else { continue };
            // A jump over its own side gains two cells and passes nobody.
            if !self.puzzle.features().has(Feature::Jumps) {
                incumbent.offer_bound(
                    METHOD,
                    bound,
                    Counting::Passes { ahead: self.puzzle.setting.name(ahead).clone(), cells, passes },
                );
            }
            let most = (PATIENCE * (bound + 16) * self.cells.len() as u64).min(MOST_POSITIONS);
            if let Some(steps) = self.search(start, &goal, ahead, most, budget)? {
                incumbent.offer_plan(METHOD, self.puzzle, steps);
            }
        }
        Ok(())
    }

    /// The pieces on these cells, where those with the label `ahead` go ahead.
    fn row(&self, ahead: u32, cell_of: impl Fn(&Piece<u32>) -> u32) -> Row {
        let mut row = vec![EMPTY; self.cells.len()];
        for piece in &self.puzzle.pieces {
            let place = self.cells.partition_point(|&cell| cell < cell_of(piece));
            row[place] = if piece.label == ahead { AHEAD } else { BACK };
        }
        row
    }

    /// The moves that go the right way, as the places from and to which each goes. Jumps come last.
    fn forward_moves(&self, row: &Row, ahead: u32) -> Vec<(usize, usize)> {
        let source = |to: usize, span: i64| {
            let from = to.checked_add_signed(-span as isize)?;
            let way = span.signum() as i8;
            let is_clear = span.abs() == 1 || *row.get((from + to) / 2)? == -way;
            let is_legal = *row.get(from)? == way && is_clear && self.moves[label(way, ahead) as usize].contains(&span);
            is_legal.then_some((from, to))
        };
        let holes = (0..row.len()).filter(|&to| row[to] == EMPTY);
        holes.flat_map(|to| [1, -1, 2, -2].into_iter().filter_map(move |span| source(to, span))).collect()
    }

    /// A plan of such moves, if one turns up among `most` positions.
    fn search(
        &self,
        mut row: Row,
        goal: &Row,
        ahead: u32,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Step>>, Stop> {
        let mut seen = FxHashSet::default();
        let mut memory = budget.reserve(0)?;
        let mut ticker = budget.ticker();
        // Each move so far, with those that are still to be tried after it. The first is no move.
        let mut path = vec![((0, 0), self.forward_moves(&row, ahead))];
        while row != *goal {
            ticker.spend(row.len())?;
            if seen.len() as u64 >= most {
                return Ok(None);
            }
            let Some(((last_from, last_to), untried)) = path.last_mut() else { return Ok(None) };
            let Some((from, to)) = untried.pop() else {
                row.swap(*last_from, *last_to);
                path.pop();
                continue;
            };
            row.swap(from, to);
            // Two rows with one hash would only lose a plan.
            if !is_dead(&row, goal) && seen.insert(FxBuildHasher.hash_one(&row)) {
                memory.grow(128)?;
                path.push(((from, to), self.forward_moves(&row, ahead)));
            } else {
                row.swap(from, to);
            }
        }
        let step = |&((from, to), _): &((usize, usize), _)| Step {
            label: label(if from < to { AHEAD } else { BACK }, ahead),
            from: self.cells[from],
            to: self.cells[to],
        };
        Ok(Some(path[1..].iter().map(step).collect()))
    }
}

/// The label that goes this way, if the label `ahead` goes ahead.
fn label(way: i8, ahead: u32) -> u32 {
    if way == AHEAD { ahead } else { 1 - ahead }
}

/// How far the sides have gone their ways, and the pairs that have passed.
fn progress(row: &Row) -> (i64, i64) {
    let mut cells = 0;
    let mut passes = 0;
    let mut back = 0;
    for (place, &way) in (0..).zip(row) {
        cells += place * i64::from(way);
        back += i64::from(way == BACK);
        passes += if way == AHEAD { back } else { 0 };
    }
    (cells, passes)
}

/// Whether pieces that can never move again are not as the goal has them.
fn is_dead(row: &Row, goal: &Row) -> bool {
    // The first hole, and the place after the last.
    let first = row.iter().take_while(|&&way| way != EMPTY).count();
    let last = row.iter().rposition(|&way| way == EMPTY).map_or(0, |last| last + 1);
    let prefix = row[..first].windows(2).rposition(|pair| pair == [BACK; 2]).map_or(0, |place| place + 2);
    let suffix = row[last..].windows(2).position(|pair| pair == [AHEAD; 2]).map_or(row.len(), |place| last + place);
    let is_deadlock = |(four, wanted): (&[i8], &[i8])| four == [AHEAD, AHEAD, BACK, BACK] && four != wanted;
    row[..prefix] != goal[..prefix]
        || row[suffix..] != goal[suffix..]
        || row.windows(4).zip(goal.windows(4)).any(is_deadlock)
}
