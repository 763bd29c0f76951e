//! Tests what a sum a·x + b·y says of one piece on a board without walls. Edges and other pieces only take moves away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_model::answer::evidence::lone::Stride;
use fewest_model::puzzle::{Cell, Open, Piece, Point};
use rustc_hash::FxHashSet;

use super::finding::{Doubt, Proof, require};

const MOST_CELLS: usize = 1 << 20;

/// Every gait goes forwards along its offset.
pub(super) fn drift(puzzle: &Open, cell: &Cell, a: i64, b: i64) -> Result<Proof, Doubt> {
    let start = puzzle.space.find(cell).map_err(Doubt::False)?;
    let sum = |offset: &Point| &offset.x * a + &offset.y * b;
    let piece = puzzle.pieces.iter().find(|piece| piece.start == start);
    let label = piece.ok_or_else(|| Doubt::False(format!("no piece starts on {cell}")))?.label;
    require(puzzle.motions(label).all(|motion| sum(&Point::new(motion.dx, motion.dy)) <= 0), || {
        "a move raises the sum".to_owned()
    })?;
    let goals = Piece::goals_of(&puzzle.pieces[puzzle.setting.labels[label as usize].pieces.clone()]);
    require(goals.is_some_and(|goals| goals.iter().all(|goal| sum(goal) > sum(&start))), || {
        "the piece has a goal that is no higher".to_owned()
    })?;
    Ok(Proof::Impossible)
}

/// The piece must only leap, and its moves be counted.
pub(super) fn confirm(puzzle: &Open, Stride { a, b, main, waste }: &Stride, budget: &Budget) -> Result<Proof, Doubt> {
    let Some(goal) = puzzle.pieces[0].goal.fixed().filter(|_| puzzle.pieces.len() == 1) else {
        return Err(Doubt::False("its evidence is about one piece with one goal".to_owned()));
    };
    let trip = goal.minus(&puzzle.pieces[0].start);
    let sum = |offset: &Point| &offset.x * *a + &offset.y * *b;
    let leaps: Vec<Point> = puzzle.motions(0).map(|motion| Point::new(motion.dx, motion.dy)).collect();
    let most = leaps
        .iter()
        .map(sum)
        .max()
        .filter(|most| *most > 0)
        .ok_or_else(|| Doubt::False("no move raises its sum".to_owned()))?;
    let main: Vec<Point> = main.iter().map(|&[x, y]| Point::new(x, y)).collect();
    let cross = |one: &Point, other: &Point| &one.x * &other.y - &one.y * &other.x;
    let are_independent = main.len() < 2 || (main.len() == 2 && cross(&main[0], &main[1]) != 0);
    require(are_independent && main.iter().all(|leap| sum(leap) == most), || {
        "its main moves are not the best ones".to_owned()
    })?;
    // Equal for cells that differ by main moves, and so by the same for any plan.
    let remainder = |value: Int, modulus: Int| value.div_mod(&modulus).1;
    let dot = |one: &Point, other: &Point| &one.x * &other.x + &one.y * &other.y;
    let class = |cell: &Point| match &main[..] {
        [] => (cell.x.clone(), cell.y.clone()),
        [only] => (cross(only, cell), remainder(dot(cell, only), dot(only, only))),
        [one, other, ..] => {
            let area = cross(one, other).abs();
            (remainder(cross(one, cell), area.clone()), remainder(cross(other, cell), area))
        }
    };
    let mut seen = FxHashSet::default();
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let mut queue = BinaryHeap::from([Reverse((Int::ZERO, 0, Point::new(0, 0)))]);
    let wanted = class(&trip);
    while let Some(Reverse((wasted, moves, cell))) = queue.pop()
        && wasted < *waste
    {
        require(class(&cell) != wanted, || format!("a way to the goal wastes only {wasted}"))?;
        if seen.len() > MOST_CELLS {
            return Err(Doubt::Unchecked("its search is too large to repeat".to_owned()));
        }
        if seen.insert(class(&cell)) {
            ticker.spend(8 * leaps.len())?;
            memory.resize(160 * (seen.len() + queue.len()))?;
            queue.extend(leaps.iter().map(|leap| Reverse((&wasted + &most - sum(leap), moves + 1, cell.plus(leap)))));
        }
    }
    Ok(Proof::Bound((sum(&trip) + *waste).div_ceil(&most)))
}
