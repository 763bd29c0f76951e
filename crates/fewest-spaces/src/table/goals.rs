//! Lists the placements that meet a goal, by backtracking.

use std::cmp::Reverse;

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::{Choice, Target};

use super::floor::Floor;
use super::space::Space;

/// A piece without a fixed target.
struct Loose<'a> {
    piece: usize,
    target: &'a Target<u32>,
    /// Where the first of its group is in the list, and how many of the group come after it.
    first: usize,
    after: usize,
    /// For the first of a group: where the goal lets it stand, and which of those places the earlier groups left.
    zone: Vec<u32>,
    free: Vec<u32>,
    /// Into `free`.
    at: usize,
}

/// Visits each placement once for every goal that it meets. More than `tries` steps count as a lack of memory.
pub(super) fn for_each(
    space: &Space,
    mut tries: usize,
    budget: &Budget,
    mut visit: impl FnMut(&[u32]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (puzzle, mut ticker) = (&*space.puzzle, budget.ticker());
    let mut spend = |work: usize| {
        tries = tries.checked_sub(work).ok_or(Stop::Memory)?;
        ticker.spend(work)
    };
    let only = [Choice { targets: puzzle.pieces.iter().map(|piece| piece.goal.clone()).collect(), empty: Vec::new() }];
    let (mut floor, mut cells) = (Floor::new(puzzle, budget)?, vec![0; puzzle.pieces.len()]);
    for choice in if puzzle.choices.is_empty() { &only[..] } else { &puzzle.choices } {
        spend(cells.len())?;
        let Some((fixed, mut loose)) = set_fixed(space, choice, &mut cells) else { continue };
        fixed.iter().for_each(|&piece| floor.toggle(piece, cells[piece]));
        let mut memory = budget.reserve(0)?;
        for (_, own) in loose.iter_mut().enumerate().filter(|(index, own)| *index == own.first) {
            let label = puzzle.label_of(own.piece);
            let all = own.target.cells().unwrap_or(&space.cells[..puzzle.board.cell_count()]);
            memory.grow(8 * all.len())?;
            let is_clear = |cell: u32| puzzle.body(label, cell).all(|cell| choice.empty.binary_search(&cell).is_err());
            for &cell in all {
                spend(label.offsets().len())?;
                own.zone.extend((space.may_stand(own.piece, cell) && is_clear(cell)).then_some(cell));
            }
        }
        // The pieces before `level` are set down. One that is `fresh` has not been tried since they moved.
        let (mut level, mut is_fresh) = (0, true);
        loop {
            let is_set = if level == loose.len() {
                spend(cells.len())?;
                for_each_pose(space, &cells, &mut spend, &mut visit)?;
                false
            } else {
                spend(advance(&mut loose, level, is_fresh, &mut floor, &mut cells) + 1)?;
                loose[level].at != usize::MAX
            };
            let Some(next) = (if is_set { Some(level + 1) } else { level.checked_sub(1) }) else { break };
            (level, is_fresh) = (next, is_set);
        }
        fixed.iter().for_each(|&piece| floor.toggle(piece, cells[piece]));
    }
    Ok(())
}

/// Visits a placement once for each way that its pieces can have come, unless two of them exclude each other.
fn for_each_pose(
    space: &Space,
    cells: &[u32],
    spend: &mut impl FnMut(usize) -> Result<(), Stop>,
    visit: &mut impl FnMut(&[u32]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let Some(driving) = space.puzzle.driving() else { return visit(cells) };
    let on_board: Vec<usize> =
        (0..cells.len()).filter(|&piece| !space.puzzle.label_of(piece).leaves_at(cells[piece])).collect();
    for (index, &piece) in on_board.iter().enumerate().filter(|_| space.puzzle.setting.spacing.is_some()) {
        spend(index)?;
        if on_board[..index].iter().any(|&other| driving.exclude_each_other(cells[piece], cells[other])) {
            return Ok(());
        }
    }
    // The poses count up as the digits of a number do.
    let mut poses = cells.to_vec();
    loop {
        spend(cells.len())?;
        visit(&poses)?;
        let carries = on_board.iter().all(|&piece| {
            let next = driving.table.poses_on(cells[piece]).find(|&pose| pose > poses[piece]);
            poses[piece] = next.unwrap_or(cells[piece]);
            next.is_none()
        });
        if carries {
            return Ok(());
        }
    }
}

/// Moves one piece on to its next place with room, or sets its `at` to the maximum. Returns the places looked at.
fn advance(loose: &mut [Loose<'_>], level: usize, is_fresh: bool, floor: &mut Floor<'_>, cells: &mut [u32]) -> usize {
    let (Loose { piece, first, after, at, .. }, mut work) = (&loose[level], 0);
    let (piece, first, after, at) = (*piece, *first, *after, *at);
    let from = if !is_fresh {
        floor.toggle(piece, cells[piece]);
        at + 1
    } else if level == first {
        let Loose { zone, free, .. } = &mut loose[level];
        free.clear();
        free.extend(zone.iter().filter(|&&cell| floor.has_room(piece, cell)));
        work = zone.len();
        0
    } else {
        // The places of a group rise, so that each placement comes once.
        loose[level - 1].at + 1
    };
    let free = &loose[first].free;
    let found = (from..free.len().saturating_sub(after)).find(|&at| floor.has_room(piece, free[at]));
    if let Some(at) = found {
        cells[piece] = free[at];
        floor.toggle(piece, free[at]);
    }
    work += found.unwrap_or(free.len()).saturating_sub(from);
    loose[level].at = found.unwrap_or(usize::MAX);
    work
}

/// Sets the cells of the pieces with a fixed target or an exit, and returns them and the others. `None` if one cannot be there.
fn set_fixed<'a>(space: &Space, choice: &'a Choice<u32>, cells: &mut [u32]) -> Option<(Vec<usize>, Vec<Loose<'a>>)> {
    let (puzzle, mut fixed, mut others) = (&*space.puzzle, Vec::new(), Vec::new());
    for class in puzzle.setting.classes() {
        let mut left: Vec<usize> = class.clone().collect();
        for &cell in choice.targets[class.clone()].iter().filter_map(Target::fixed) {
            let piece = left.swap_remove(left.iter().position(|&piece| space.may_stand(piece, cell))?);
            cells[piece] = cell;
            fixed.push(piece);
        }
        for piece in left {
            match &puzzle.label_of(piece).exit {
                Some(exit) => {
                    cells[piece] =
                        exit.stands.iter().find(|&&cell| space.may_stand(piece, cell)).map(|_| exit.stands[0])?
                }
                None => others.push((piece, &choice.targets[class.end - 1])),
            }
        }
    }
    // Pieces with few places go first, and then the large ones, so that dead ends show early.
    others.sort_by_key(|&(piece, target)| {
        (
            target.cells().map_or(usize::MAX, <[_]>::len),
            Reverse(puzzle.label_of(piece).offsets().len()),
            space.group_of[piece],
        )
    });
    let mut loose = Vec::new();
    for group in others.chunk_by(|a, b| space.group_of[a.0] == space.group_of[b.0]) {
        let first = loose.len();
        for (after, &(piece, target)) in (0..group.len()).rev().zip(group) {
            loose.push(Loose { piece, target, first, after, zone: Vec::new(), free: Vec::new(), at: 0 });
        }
    }
    Some((fixed, loose))
}
