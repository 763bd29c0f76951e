//! Two sides in a single file, which pass each other by jumps.
//!
//! Add up how far one side has gone ahead and the other back, less the pairs that have passed. A step changes that by
//! one, and so does a jump over the other side: two cells, and one pair. So the change from start to goal is a bound. A
//! plan meets it if each move goes the right way, and depth-first search looks for one. It backs out of *freeze
//! deadlocks*: two pieces side by side let nobody of the other side through until a hole is in front of them.

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::counting::Counting;
use fewest_model::puzzle::{Feature, Finite, Gait, Step};
use fewest_portfolio::Incumbent;
use rustc_hash::FxHashSet;

use super::METHOD;

/// What stands on a cell, as the way that it goes.
type Row = Vec<i8>;
const AHEAD: i8 = 1;
const BACK: i8 = -1;
/// The search looks at so many positions for each move of the plan and each cell, and then leaves it to the others.
const PATIENCE: u64 = 4;
const MOST_CELLS: usize = 1 << 10;

pub(super) struct File<'a> {
    puzzle: &'a Finite,
    cells: Vec<u32>,
    /// Each label's moves, as cells along the file.
    moves: [Vec<i64>; 2],
}

impl<'a> File<'a> {
    pub(super) fn new(puzzle: &'a Finite) -> Option<File<'a>> {
        let (grid, [one, other]) = (puzzle.board.grid()?, &puzzle.setting.labels[..]) else { return None };
        let is_file =
            grid.width().min(grid.height()) == 1 && grid.cell_count() == (grid.width() * grid.height()) as usize;
        if !is_file
            || grid.cell_count() > MOST_CELLS
            || one.side == other.side
            || puzzle.pieces.iter().any(|piece| piece.goal.fixed().is_none())
        {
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
                    Gait::Ride | Gait::Drive | Gait::Glide | Gait::GlideToPiece | Gait::Mirror => return None,
                }
            }
        }
        Some(File { puzzle, cells: puzzle.board.cells().collect(), moves })
    }

    pub(super) fn solve(&self, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
        for ahead in 0..2 {
            let (mut start, mut goal) = (vec![0; self.cells.len()], vec![0; self.cells.len()]);
            for piece in &self.puzzle.pieces {
                for (row, cell) in [(&mut start, &piece.start), (&mut goal, piece.goal.fixed().unwrap_or(&piece.start))]
                {
                    row[self.cells.partition_point(|own| own < cell)] = if piece.label == ahead { AHEAD } else { BACK };
                }
            }
            let ((cells, passes), (cells_before, passes_before)) = (progress(&goal), progress(&start));
            let (cells, passes) = (cells - cells_before, passes - passes_before);
            let Some(bound) = u64::try_from(cells - passes).ok().filter(|&bound| bound > 0) else { continue };
            // A jump over its own side gains two cells and passes nobody.
            if !self.puzzle.features().has(Feature::Jumps) {
                incumbent.offer_bound(
                    METHOD,
                    bound,
                    Counting::Passes { ahead: self.puzzle.setting.name(ahead).clone(), cells, passes },
                );
            }
            if let Some(steps) =
                self.search(start, &goal, ahead, PATIENCE * (bound + 16) * self.cells.len() as u64, budget)?
            {
                incumbent.offer_plan(METHOD, self.puzzle, steps);
            }
        }
        Ok(())
    }

    fn search(
        &self,
        mut row: Row,
        goal: &Row,
        ahead: u32,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Step>>, Stop> {
        let label = |way: i8| if way == AHEAD { ahead } else { 1 - ahead };
        let moves = |row: &Row| {
            let into = |to: usize| {
                // Jumps go first, as the last is taken first.
                [1i64, -1, 2, -2].into_iter().filter_map(move |span| {
                    let (from, way) = (to.checked_add_signed(-span as isize)?, span.signum() as i8);
                    let is_clear = span.abs() == 1 || *row.get((from + to) / 2)? == -way;
                    (*row.get(from)? == way && is_clear && self.moves[label(way) as usize].contains(&span))
                        .then_some((from, to))
                })
            };
            (0..row.len()).filter(|&to| row[to] == 0).flat_map(into).collect::<Vec<_>>()
        };
        let (mut seen, mut memory, mut ticker) = (FxHashSet::default(), budget.reserve(0)?, budget.ticker());
        // Each move so far, with those that are still to be tried after it.
        let mut path = vec![((0, 0), moves(&row))];
        while row != *goal {
            ticker.spend(row.len())?;
            let Some((made, untried)) = path.last_mut().filter(|_| (seen.len() as u64) < most.min(1 << 22)) else {
                return Ok(None);
            };
            let Some((from, to)) = untried.pop() else {
                row.swap(made.0, made.1);
                path.pop();
                continue;
            };
            row.swap(from, to);
            // Two rows with one hash would only lose a plan.
            if !is_dead(&row, goal) && seen.insert(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &row)) {
                memory.grow(128)?;
                path.push(((from, to), moves(&row)));
            } else {
                row.swap(from, to);
            }
        }
        let step = |&((from, to), _): &((usize, usize), _)| Step {
            label: label(if from < to { AHEAD } else { BACK }),
            from: self.cells[from],
            to: self.cells[to],
        };
        Ok(Some(path[1..].iter().map(step).collect()))
    }
}

/// How far the sides have gone their ways, and the pairs that have passed.
fn progress(row: &Row) -> (i64, i64) {
    let (mut cells, mut passes, mut back) = (0, 0, 0);
    for (place, &way) in (0..).zip(row) {
        cells += place * i64::from(way);
        back += i64::from(way == BACK);
        passes += if way == AHEAD { back } else { 0 };
    }
    (cells, passes)
}

/// Whether pieces that can never move again are not as the goal has them.
fn is_dead(row: &Row, goal: &Row) -> bool {
    let (first, last) = (
        row.iter().take_while(|&&own| own != 0).count(),
        row.iter().rposition(|&own| own == 0).map_or(0, |last| last + 1),
    );
    let prefix = row[..first].windows(2).rposition(|pair| pair == [BACK; 2]).map_or(0, |place| place + 2);
    let suffix = row[last..].windows(2).position(|pair| pair == [AHEAD; 2]).map_or(row.len(), |place| last + place);
    let is_jam = |(own, wanted): (&[i8], &[i8])| own == [AHEAD, AHEAD, BACK, BACK] && own != wanted;
    row[..prefix] != goal[..prefix]
        || row[suffix..] != goal[suffix..]
        || row.windows(4).zip(goal.windows(4)).any(is_jam)
}
