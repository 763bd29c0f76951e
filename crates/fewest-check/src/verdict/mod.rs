//! Tests the evidence of `verdict` against a puzzle, in about linear time.
//!
//! Each test rests on a short argument, given beside it, that no move changes something which the goal needs changed.

mod bicomponents;
mod corridor;
mod region;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::words::{counted, quoted};
use fewest_model::answer::evidence::verdict::Obstacle;
use fewest_model::puzzle::{Cell, Finite, Rule};

use super::finding::{Doubt, Proof, require};
use region::Region;

pub(super) fn confirm(puzzle: &Finite, evidence: &Obstacle, budget: &Budget) -> Result<Proof, Doubt> {
    // A ride is a row of leaps through empty cells, so only the offsets matter.
    let offsets = |rule: &Rule, sign: i32| -> BTreeSet<_> {
        rule.motions().iter().map(|motion| (sign * motion.dx, sign * motion.dy)).collect()
    };
    let backwards = offsets(&puzzle.setting.rules[0], -1);
    require(puzzle.setting.rules.iter().all(|rule| offsets(rule, 1) == backwards), || {
        "the pieces do not all leap or ride the same ways, there and back".to_owned()
    })?;
    let around = |cell: &Cell| Region::around(puzzle, cell, budget);
    let around_first =
        |cells: &[Cell]| around(cells.first().ok_or_else(|| Doubt::False("it names no cell".to_owned()))?);
    match evidence {
        Obstacle::CutOff { piece, goal } => {
            let region = around(&piece.cell)?;
            let label = region.start[region.piece(piece)?];
            let goal = puzzle.board.find(goal).map_err(Doubt::False)?;
            let of_label = label.map(|label| &puzzle.pieces[puzzle.setting.labels[label as usize].pieces.clone()]);
            require(matches!(of_label, Some([only]) if only.goal.fixed() == Some(&goal)), || {
                format!("{piece} need not end on that cell")
            })?;
            require(!region.cells.contains(&goal), || format!("{piece} has a path to its goal"))?;
        }
        Obstacle::TooFewPieces { label, cell, pieces, goals } => {
            let region = around(cell)?;
            let label = Some(find_label(puzzle, label)?);
            let count = |labels: &[Option<u32>]| labels.iter().filter(|&&other| other == label).count();
            let found_pieces = count(&region.start);
            let found_goals = count(&region.fixed);
            compare((*pieces, *goals), (found_pieces, found_goals), found_pieces < found_goals)?;
        }
        Obstacle::TooFewGoals { labels, cell, pieces, goals } => {
            let (found_pieces, found_goals) = pieces_and_places(&around(cell)?, labels)?;
            compare((*pieces, *goals), (found_pieces, found_goals), found_pieces > found_goals)?;
        }
        Obstacle::NoHole { piece } => {
            let region = around(&piece.cell)?;
            let vertex = region.piece(piece)?;
            require(region.holes() == 0, || format!("{piece} can reach an empty cell"))?;
            let may_stay = region.start[vertex].is_some_and(|label| {
                region.fixed[vertex] == Some(label) || (region.is_loose(label) && region.zone_holds(label, vertex))
            });
            require(!may_stay, || format!("{piece} may end where it starts"))?;
        }
        Obstacle::NoPassing(evidence) => corridor::confirm(&around_first(&evidence.corridor)?, evidence)?,
        Obstacle::RingOrder { ring, pieces } => bicomponents::confirm_ring(&around_first(ring)?, ring, pieces)?,
        Obstacle::Parity { edge, cells, pieces } => {
            bicomponents::confirm_parity(&around(&edge[0])?, edge, *cells, pieces)?
        }
        Obstacle::SevenCells { cells } => bicomponents::confirm_seven(&around_first(cells)?, cells)?,
    }
    Ok(Proof::Impossible)
}

fn find_label(puzzle: &Finite, name: &str) -> Result<u32, Doubt> {
    puzzle.setting.find_label(name).ok_or_else(|| Doubt::False(format!("there is no piece {}", quoted(name))))
}

fn compare(stated: (u64, u64), (pieces, goals): (usize, usize), is_obstacle: bool) -> Result<(), Doubt> {
    require(is_obstacle && stated == (pieces as u64, goals as u64), || {
        format!("that part of the board has {} and {} for them", counted(pieces, "such piece"), counted(goals, "goal"))
    })
}

/// How many pieces with these labels the region has, and on how many of its cells one of them may end.
fn pieces_and_places(region: &Region<'_>, names: &[Arc<str>]) -> Result<(usize, usize), Doubt> {
    let labels = names.iter().map(|name| find_label(region.puzzle, name)).collect::<Result<Vec<u32>, Doubt>>()?;
    let mut is_named = vec![false; region.puzzle.setting.labels.len()];
    for &label in &labels {
        is_named[label as usize] = true;
    }
    let named = |labels: &[Option<u32>]| labels.iter().flatten().filter(|&&label| is_named[label as usize]).count();
    let mut is_place = vec![false; region.cells.len()];
    for (vertices, _) in region.zones(labels.iter().map(|&label| (label, 1)))? {
        for vertex in vertices {
            is_place[vertex] = true;
        }
    }
    Ok((named(&region.start), named(&region.fixed) + is_place.iter().filter(|&&place| place).count()))
}
