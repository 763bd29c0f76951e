//! Pieces that reach too few goals. Each ends on a cell of its own, to which its own moves lead from its start.

use fewest_base::budget::Budget;
use fewest_base::words::counted;
use fewest_model::answer::evidence::fleet::Unreachable;
use fewest_model::puzzle::Finite;
use rustc_hash::{FxHashMap, FxHashSet};

use super::distances::{Goals, NO_POTENTIAL, potential};
use super::names::Names;
use crate::finding::{Doubt, Proof, require};

pub(crate) fn confirm(puzzle: &Finite, evidence: &Unreachable, budget: &Budget) -> Result<Proof, Doubt> {
    let Unreachable::Unreachable { pieces, goals: stated } = evidence;
    let board = Names::new(puzzle, budget)?;
    let goals = Goals::new(&board, &[], budget)?;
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
        let distances = potential(goals.steps(label), starts, &[], budget)?;
        let poses = goals.poses_of(label).into_iter().filter(|&(pose, _)| distances[pose as usize] != NO_POTENTIAL);
        reached.extend(poses.map(|(pose, _)| board.cell_of(pose)));
    }
    require(reached.len() < pieces.len() && reached.len() as u64 == *stated, || {
        format!("{} can reach {} on which to end", counted(pieces.len(), "such piece"), counted(reached.len(), "cell"))
    })?;
    Ok(Proof::Impossible)
}
