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
pub(crate) mod tests;
pub(super) mod unreachable;

use super::finding::{Doubt, Proof, require};
use crate::answer::evidence::fleet::Fleet;
use crate::budget::Budget;
use crate::puzzle::Finite;
pub(super) use distances::{Goals, NO_POTENTIAL};
pub(super) use names::Names;

pub(super) fn confirm(puzzle: &Finite, evidence: &Fleet, budget: &Budget) -> Result<Proof, Doubt> {
    let (Fleet::Distances { distances, prices } | Fleet::Groups { distances, prices, .. }) = evidence;
    let board = Names::new(puzzle, budget)?;
    let written = |cost: i128| crate::decimal::written(&cost.into(), puzzle.setting.count.decimals());
    let goals = Goals::new(&board, prices, budget)?;
    let total = goals.total(budget)?;
    let has_choices = puzzle.pieces.len() > puzzle.setting.labels.len()
        || puzzle.pieces.iter().any(|piece| piece.goal.fixed().is_none());
    if prices.is_empty() && has_choices && total < i128::from(*distances) {
        return Err(Doubt::Unchecked("its evidence has no prices for the goals".to_owned()));
    }
    require(
        total == i128::from(*distances)
            || (total > i128::from(*distances) && matches!(evidence, Fleet::Distances { .. })),
        || format!("the distances add up to {}, not {}", written(total), written((*distances).into())),
    )?;
    let Fleet::Groups { extra, groups, .. } = evidence else { return Ok(Proof::Bound((*distances).into())) };

    let mut needs = Vec::new();
    for (number, group) in (1..).zip(groups) {
        let members = board.members(group)?;
        let window = group.cells.iter().map(|cell| board.vertex(cell)).collect::<Result<_, _>>()?;
        require(group::is_in_conflict(&goals, &members, &window, group.backward, budget)?, || {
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
