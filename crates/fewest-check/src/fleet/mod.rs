//! Tests the evidence of `fleet` against a puzzle.
//!
//! Every plan costs at least the pieces' priced distances (`distances`) plus their extras. Each group shows that
//! one of its members exceeds an allowance (`group`), and `hitting_set` finds the least extras that do so in all groups.

mod distances;
mod group;
mod hitting_set;
mod names;
mod taxicab;
#[cfg(test)]
mod tests;
pub(super) mod unreachable;

use fewest_base::budget::Budget;
use fewest_model::answer::evidence::fleet::{Fleet, Jam};
use fewest_model::puzzle::Finite;

use super::finding::{Doubt, Proof, require};
pub(super) use distances::{Goals, NO_POTENTIAL};
use group::Arena;
pub(super) use names::Names;

pub(super) fn confirm(puzzle: &Finite, evidence: &Fleet, budget: &Budget) -> Result<Proof, Doubt> {
    let (Fleet::Distances { distances, prices } | Fleet::Groups { distances, prices, .. }) = evidence;
    let board = Names::new(puzzle, budget)?;
    let written = |cost: i128| fewest_base::decimal::written(&cost.into(), puzzle.setting.count.decimals());
    let goals = Goals::new(&board, prices, budget)?;
    let total = goals.total(budget)?;
    let has_choices = puzzle.pieces.len() > puzzle.setting.labels.len()
        || puzzle.pieces.iter().any(|piece| piece.goal.fixed().is_none());
    if prices.is_empty() && has_choices && total < i128::from(*distances) {
        return Err(Doubt::Unchecked("its evidence has no prices for the goals".to_owned()));
    }
    let stated = i128::from(*distances);
    // Without groups, a smaller figure will do too.
    let holds = total == stated || (total > stated && matches!(evidence, Fleet::Distances { .. }));
    require(holds, || format!("the distances add up to {}, not {}", written(total), written(stated)))?;
    let Fleet::Groups { extra, groups, .. } = evidence else { return Ok(Proof::Bound((*distances).into())) };

    let mut needs = Vec::new();
    let arena = Arena::new(&goals, budget)?;
    for (number, group) in (1..).zip(groups) {
        let members = board.members(group)?;
        let window = group.cells.iter().map(|cell| board.vertex(cell)).collect::<Result<_, _>>()?;
        let limited: Vec<_> = members.iter().map(|&(piece, allowance)| (piece, Some(allowance))).collect();
        require(arena.is_in_conflict(&limited, &window, group.backward)?, || {
            format!("group {number} can finish within its allowances")
        })?;
        needs.push(members.into_iter().map(|(piece, allowance)| (piece, allowance.saturating_add(1))).collect());
    }
    let least = hitting_set::least(needs, *extra, budget)?;
    require(least >= *extra, || {
        format!("the groups force {} more, not {}", puzzle.setting.count.amount(least), written((*extra).into()))
    })?;
    let bound = distances.checked_add(*extra).ok_or_else(|| Doubt::Unchecked("the bound is too large".to_owned()))?;
    Ok(Proof::Bound(bound.into()))
}

/// A group in which nobody has an allowance, and every cell holds one piece at a time.
pub(super) fn confirm_jam(puzzle: &Finite, evidence: &Jam, budget: &Budget) -> Result<Proof, Doubt> {
    let Jam::Jam { pieces, backward } = evidence;
    let board = Names::new(puzzle, budget)?;
    let goals = Goals::new(&board, &[], budget)?;
    let members = pieces.iter().map(|piece| Ok((board.piece(&piece.label, &piece.cell)?, None)));
    let mut members = members.collect::<Result<Vec<_>, Doubt>>()?;
    members.sort_unstable();
    members.dedup();
    let window = (0..puzzle.board.cell_count() as u32).collect();
    let is_jammed = Arena::new(&goals, budget)?.is_in_conflict(&members, &window, *backward)?;
    require(is_jammed, || "the pieces that it names can all reach their goals".to_owned())?;
    Ok(Proof::Impossible)
}
