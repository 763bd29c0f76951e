//! A piece that only ever goes through neighbouring cells of a line gets past nobody while it stays in that line.

use std::collections::BTreeMap;

use fewest_base::budget::Budget;
use fewest_model::puzzle::{Cell, Named, Open, Piece, Point, Space};

use super::finding::{Doubt, Proof, require};

/// The goal that the piece must take, if the board is one cell wide and no piece of its label can pass another.
pub(super) fn destination<'a>(puzzle: &'a Open, piece: &Piece<Point>) -> Option<&'a Point> {
    let is_row = match &puzzle.space {
        Space::Line => true,
        Space::Rectangle { width, height } if *width == 1 || *height == 1 => *height == 1,
        _ => return None,
    };
    let mut motions = puzzle.setting.rule(piece.label).motions().iter();
    let may_pass = motions.any(|motion| {
        let is_along = if is_row { motion.dy == 0 } else { motion.dx == 0 };
        let is_short = (motion.dx + motion.dy).abs() == 1;
        is_along && (!is_short || motion.gait.hurdles())
    });
    let of_label = &puzzle.pieces[puzzle.setting.labels[piece.label as usize].pieces.clone()];
    if may_pass || of_label.iter().any(|other| other.goal.fixed().is_none()) {
        return None;
    }
    // A label's fixed goals are sorted.
    of_label[of_label.iter().filter(|other| other.start < piece.start).count()].goal.fixed()
}

pub(super) fn confirm(puzzle: &Open, cells: &[Cell; 2]) -> Result<Proof, Doubt> {
    let trip = |cell: &Cell| {
        let start = puzzle.space.find(cell).map_err(Doubt::False)?;
        let piece = puzzle.pieces.iter().find(|piece| piece.start == start);
        let piece = piece.ok_or_else(|| Doubt::False(format!("no piece starts on {cell}")))?;
        let goal = destination(puzzle, piece);
        Ok::<_, Doubt>((start, goal.ok_or_else(|| Doubt::False(format!("the piece on {cell} is not held in order")))?))
    };
    let (start, goal) = trip(&cells[0])?;
    let (other_start, other_goal) = trip(&cells[1])?;
    let must_pass = start.cmp(&other_start) != goal.cmp(other_goal);
    require(must_pass, || "the two pieces need not pass each other".to_owned())?;
    Ok(Proof::Impossible)
}

/// What the order shows, for an answer that brings no evidence.
pub(super) fn derive(puzzle: &Open, budget: &Budget) -> Option<Proof> {
    let mut trips = Vec::new();
    for piece in &puzzle.pieces {
        budget.check().ok()?;
        if let Some(goal) = destination(puzzle, piece) {
            trips.push((&piece.start, goal));
        }
    }
    trips.sort_unstable();
    (!trips.is_sorted_by_key(|&(_, goal)| goal)).then_some(Proof::Impossible)
}

/// The `step` pieces and rooks that must leave the row, or the column, that holds both their start and their only goal.
///
/// Each then makes two moves across it that its distance does not count. Those that stay keep their order.
pub(super) fn sidesteps(puzzle: &Open, budget: &Budget) -> Result<u64, Doubt> {
    let mut lines = BTreeMap::<_, Vec<(&Point, &Point)>>::new();
    for (label, entry) in (0..).zip(&puzzle.setting.labels) {
        if let [piece] = &puzzle.pieces[entry.pieces.clone()]
            && let Some([goal]) = piece.goal.cells()
            && [Some(Named::Step), Some(Named::Rook)].contains(&puzzle.setting.rule(label).name())
        {
            for (axis, from, to) in [('x', &piece.start.x, &goal.x), ('y', &piece.start.y, &goal.y)] {
                if from == to {
                    lines.entry((axis, from)).or_default().push((&piece.start, goal));
                }
            }
        }
    }
    let mut leaving = 0;
    for mut trips in lines.into_values() {
        trips.sort_unstable();
        // For each piece, the most that can stay if it is the last of them.
        let mut staying: Vec<usize> = Vec::new();
        for (_, goal) in &trips {
            budget.check()?;
            let before = trips.iter().zip(&staying).filter(|((_, other_goal), _)| other_goal < goal);
            staying.push(1 + before.map(|(_, &most)| most).max().unwrap_or(0));
        }
        leaving += (trips.len() - staying.into_iter().max().unwrap_or(0)) as u64;
    }
    Ok(leaving)
}
