//! Lists the placements that meet a goal, by backtracking.

use std::cmp::Reverse;

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_model::puzzle::{Choice, TAKEN, Target};

use super::floor::Floor;
use super::keys::Keys;

/// Why a listing ends early.
enum Halt {
    OutOfTries,
    Limit(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Limit(stop)
    }
}

/// A piece without a fixed target, and the target that it has.
type Unplaced<'a> = (usize, &'a Target<u32>);

/// Such a piece as it is tried on each cell.
struct Loose<'a> {
    piece: usize,
    target: &'a Target<u32>,
    /// Where the first of its group is in the list, and how many of the group come after it.
    first: usize,
    after: usize,
    /// For the first of a group: where the goal lets it stand, and which of those cells the earlier groups left.
    admitted: Vec<u32>,
    free: Vec<u32>,
    /// Into the group's `free`.
    at: usize,
}

struct Lister<'a, V> {
    keys: &'a Keys,
    budget: &'a Budget,
    floor: Floor<'a>,
    cells: Vec<u32>,
    tries_left: usize,
    ticker: Ticker<'a>,
    visit: V,
}

/// Visits the poses of each placement, once for every goal that it meets. Returns false if that takes more than `tries` steps.
pub(super) fn for_each(
    keys: &Keys,
    tries: usize,
    budget: &Budget,
    visit: impl FnMut(&[u32]) -> Result<(), Stop>,
) -> Result<bool, Stop> {
    let puzzle = &*keys.puzzle;
    let floor = Floor::new(puzzle, budget)?;
    let cells = vec![0; puzzle.pieces.len()];
    let mut lister = Lister { keys, budget, floor, cells, tries_left: tries, ticker: budget.ticker(), visit };
    match puzzle.goal_list().iter().try_for_each(|choice| lister.list(choice)) {
        Ok(()) => Ok(true),
        Err(Halt::OutOfTries) => Ok(false),
        Err(Halt::Limit(stop)) => Err(stop),
    }
}

impl<V: FnMut(&[u32]) -> Result<(), Stop>> Lister<'_, V> {
    fn spend(&mut self, tries: usize) -> Result<(), Halt> {
        self.tries_left = self.tries_left.checked_sub(tries).ok_or(Halt::OutOfTries)?;
        Ok(self.ticker.spend(tries)?)
    }

    fn list(&mut self, choice: &Choice<u32>) -> Result<(), Halt> {
        let puzzle = &*self.keys.puzzle;
        self.spend(puzzle.setting.labels.iter().map(|label| label.pieces.len() * label.offsets().len()).sum())?;
        let Some((fixed, others)) = set_fixed(self.keys, choice, &mut self.cells) else { return Ok(()) };
        fixed.iter().for_each(|&piece| self.floor.toggle(piece, self.cells[piece]));
        let groups: Vec<&[Unplaced<'_>]> =
            others.chunk_by(|a, b| self.keys.group_of[a.0] == self.keys.group_of[b.0]).collect();
        // How many of each group are captured. These count up as the digits of a number do.
        let mut captured = vec![0; groups.len()];
        'counting: loop {
            self.list_survivors(choice, &groups, &captured)?;
            for (count, group) in captured.iter_mut().zip(&groups).filter(|_| puzzle.setting.has_captures()) {
                *count = (*count + 1) % (group.len() + 1);
                if *count > 0 {
                    continue 'counting;
                }
            }
            break;
        }
        fixed.iter().for_each(|&piece| self.floor.toggle(piece, self.cells[piece]));
        Ok(())
    }

    /// Lists the places of the pieces without a fixed target, of which so many of each group are captured.
    fn list_survivors(
        &mut self,
        choice: &Choice<u32>,
        groups: &[&[Unplaced<'_>]],
        captured: &[usize],
    ) -> Result<(), Halt> {
        let puzzle = &*self.keys.puzzle;
        self.spend(self.cells.len())?;
        let mut loose = Vec::new();
        for (group, &count) in groups.iter().zip(captured) {
            let (taken, survivors) = group.split_at(count);
            taken.iter().for_each(|&(piece, _)| self.cells[piece] = TAKEN);
            let first = loose.len();
            for (after, &(piece, target)) in (0..survivors.len()).rev().zip(survivors) {
                self.cells[piece] = 0;
                loose.push(Loose { piece, target, first, after, admitted: Vec::new(), free: Vec::new(), at: 0 });
            }
        }
        for quota in &choice.quotas {
            let pieces = quota.labels.iter().flat_map(|&label| puzzle.setting.labels[label as usize].pieces.clone());
            if pieces.filter(|&piece| self.cells[piece] != TAKEN).count() != quota.left {
                return Ok(());
            }
        }
        let mut memory = self.budget.reserve(0)?;
        for (_, first) in loose.iter_mut().enumerate().filter(|(index, loose)| *index == loose.first) {
            let label = puzzle.label_of(first.piece);
            memory.grow(12 * first.target.cells().map_or(puzzle.board.cell_count(), <[_]>::len))?;
            let is_clear = |cell: u32| puzzle.body(label, cell).all(|cell| choice.empty.binary_search(&cell).is_err());
            for cell in first.target.cells().map_or_else(|| puzzle.board.cells().collect(), <[_]>::to_vec) {
                self.spend(label.offsets().len())?;
                if self.keys.may_stand(first.piece, cell) && is_clear(cell) {
                    first.admitted.push(cell);
                }
            }
        }
        // The pieces before `level` are set down. One that is fresh has not been tried since they moved.
        let mut level = 0;
        let mut is_fresh = true;
        loop {
            if level == loose.len() {
                self.visit_poses()?;
                is_fresh = false;
            } else {
                is_fresh = self.advance(&mut loose, level, is_fresh)?;
            }
            match (is_fresh, level) {
                (true, _) => level += 1,
                (false, 0) => return Ok(()),
                (false, _) => level -= 1,
            }
        }
    }

    /// Moves one piece on to its next cell with room, and returns whether there is one.
    fn advance(&mut self, loose: &mut [Loose<'_>], level: usize, is_fresh: bool) -> Result<bool, Halt> {
        let Loose { piece, first, after, at, .. } = loose[level];
        let size = self.keys.puzzle.label_of(piece).offsets().len();
        let from = if !is_fresh {
            self.floor.toggle(piece, self.cells[piece]);
            at + 1
        } else if level == first {
            let Loose { admitted, free, .. } = &mut loose[level];
            free.clear();
            for some in admitted.chunks(64) {
                self.spend(some.len() * size.div_ceil(8))?;
                free.extend(some.iter().filter(|&&cell| self.floor.has_room(piece, cell)));
            }
            0
        } else {
            // The cells of a group rise, so that each placement comes once.
            loose[level - 1].at + 1
        };
        for at in from..loose[first].free.len().saturating_sub(after) {
            self.spend(size.div_ceil(8))?;
            let cell = loose[first].free[at];
            if self.floor.has_room(piece, cell) {
                self.cells[piece] = cell;
                self.floor.toggle(piece, cell);
                loose[level].at = at;
                return Ok(true);
            }
        }
        self.spend(1).map(|()| false)
    }

    /// Visits the placement once for each way that its pieces can have come, unless two of them exclude each other.
    fn visit_poses(&mut self) -> Result<(), Halt> {
        let puzzle = &*self.keys.puzzle;
        self.spend(self.cells.len())?;
        let Some(driving) = puzzle.driving() else { return Ok((self.visit)(&self.cells)?) };
        let cells = self.cells.clone();
        let on_board: Vec<usize> =
            (0..cells.len()).filter(|&piece| !puzzle.label_of(piece).leaves_at(cells[piece])).collect();
        for (index, &piece) in on_board.iter().enumerate().filter(|_| puzzle.setting.spacing.is_some()) {
            self.spend(index)?;
            if on_board[..index].iter().any(|&other| driving.exclude_each_other(cells[piece], cells[other])) {
                return Ok(());
            }
        }
        // The poses count up as the digits of a number do.
        let mut poses = cells.clone();
        'counting: loop {
            self.spend(cells.len())?;
            (self.visit)(&poses)?;
            for &piece in &on_board {
                let next = driving.table.poses_on(cells[piece]).find(|&pose| pose > poses[piece]);
                poses[piece] = next.unwrap_or(cells[piece]);
                if next.is_some() {
                    continue 'counting;
                }
            }
            return Ok(());
        }
    }
}

/// Sets the cells of the pieces with a fixed target or an exit, and returns them and the others. `None` if one cannot be there.
fn set_fixed<'a>(keys: &Keys, choice: &'a Choice<u32>, cells: &mut [u32]) -> Option<(Vec<usize>, Vec<Unplaced<'a>>)> {
    let puzzle = &*keys.puzzle;
    let mut fixed = Vec::new();
    let mut others = Vec::new();
    for class in puzzle.setting.classes() {
        let mut left: Vec<usize> = class.clone().collect();
        for &cell in choice.targets[class.clone()].iter().filter_map(Target::fixed) {
            let piece = left.swap_remove(left.iter().position(|&piece| keys.may_stand(piece, cell))?);
            cells[piece] = cell;
            fixed.push(piece);
        }
        for piece in left {
            match &puzzle.label_of(piece).exit {
                Some(exit) if exit.stands.iter().any(|&cell| keys.may_stand(piece, cell)) => {
                    cells[piece] = exit.stands[0]
                }
                Some(_) => return None,
                None => others.push((piece, &choice.targets[class.end - 1])),
            }
        }
    }
    // Pieces with few cells go first, and then the large ones, so that dead ends show early.
    others.sort_by_key(|&(piece, target)| {
        let size = puzzle.label_of(piece).offsets().len();
        (target.cells().map_or(usize::MAX, <[_]>::len), Reverse(size), keys.group_of[piece])
    });
    Some((fixed, others))
}
