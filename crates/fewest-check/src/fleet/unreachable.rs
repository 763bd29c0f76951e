//! Pieces that reach too few goals. Each ends on a cell of its own, to which its own moves lead from its start.
//!
//! A piece with stops is named alone, with the stop that it cannot make, or as one that cannot go on to a goal.

use std::collections::BTreeSet;

use fewest_base::budget::Budget;
use fewest_base::words::counted;
use fewest_model::answer::evidence::fleet::Unreachable;
use fewest_model::answer::evidence::verdict::Standing;
use fewest_model::puzzle::{Cell, Finite};
use rustc_hash::{FxHashMap, FxHashSet};

use super::distances::{Goals, NO_POTENTIAL, potential};
use super::names::Names;
use crate::finding::{Doubt, Proof, require};

pub(crate) fn confirm(puzzle: &Finite, evidence: &Unreachable, budget: &Budget) -> Result<Proof, Doubt> {
    let board = Names::new(puzzle, budget)?;
    let goals = Goals::new(&board, &[], budget)?;
    match evidence {
        Unreachable::Unreachable { pieces, goals: stated } => too_few_goals(&goals, pieces, *stated, budget)?,
        Unreachable::UnreachableStop { piece, stop, cells } => misses_stop(&goals, piece, *stop, cells, budget)?,
    }
    Ok(Proof::Impossible)
}

/// The stop's `number` counts from 1.
fn misses_stop(
    goals: &Goals<'_>,
    standing: &Standing,
    number: u32,
    cells: &[Cell],
    budget: &Budget,
) -> Result<(), Doubt> {
    let board = goals.board;
    let piece = board.piece(&standing.label, &standing.cell)?;
    let label = goals.piece(piece).label;
    let leg = number.checked_sub(1 + board.stops_behind(label));
    let ahead = leg.and_then(|leg| Some((leg, board.stops_ahead(label).get(leg as usize)?)));
    let (leg, stop) = ahead.ok_or_else(|| Doubt::False(format!("{standing} has no stop {number} still to make")))?;
    let named = cells.iter().map(|cell| board.puzzle.board.find(cell).map_err(Doubt::False));
    let named = named.collect::<Result<BTreeSet<u32>, _>>()?;
    require(named.iter().eq(&stop.cells), || format!("stop {number} of {standing} is on other cells"))?;
    let ends = board.poses_of_stop(stop).map(|pose| (pose, 0)).collect();
    require(goals.of_start(piece, leg, ends, budget)? == NO_POTENTIAL, || {
        format!("{standing} can make its stop {number}")
    })
}

fn too_few_goals(goals: &Goals<'_>, pieces: &[Standing], stated: u64, budget: &Budget) -> Result<(), Doubt> {
    let board = goals.board;
    let pieces = pieces.iter().map(|piece| board.piece(&piece.label, &piece.cell));
    let pieces = pieces.collect::<Result<FxHashSet<usize>, _>>()?;
    let leaves = pieces.iter().any(|&piece| goals.leaves(goals.piece(piece).label));
    require(!leaves || pieces.len() == 1, || "a piece that leaves the board takes no cell from another".to_owned())?;
    let mut by_label = FxHashMap::<u32, Vec<_>>::default();
    for &piece in &pieces {
        by_label.entry(goals.piece(piece).label).or_default().push((board.start_pose(piece), 0));
    }
    let mut reached = FxHashSet::default();
    for (label, starts) in by_label {
        let last_leg = board.stops_ahead(label).len() as u32;
        if last_leg > 0 {
            require(pieces.len() == 1, || "a piece with stops is named only alone".to_owned())?;
            let left = goals.of_start(board.label(label).pieces.start, last_leg, goals.poses_of(label), budget)?;
            require(left == NO_POTENTIAL, || "the piece can make its stops and reach a goal".to_owned())?;
            continue;
        }
        let distances = potential(board.steps(label, 0), starts, &[], budget)?;
        let poses = goals.poses_of(label).into_iter().filter(|&(pose, _)| distances[pose as usize] != NO_POTENTIAL);
        reached.extend(poses.map(|(pose, _)| board.cell_of(pose)));
    }
    require(reached.len() < pieces.len() && reached.len() as u64 == stated, || {
        format!("{} can reach {} on which to end", counted(pieces.len(), "such piece"), counted(reached.len(), "cell"))
    })
}
