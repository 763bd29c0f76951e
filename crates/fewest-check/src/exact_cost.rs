//! Whether some plan has exactly a given cost above the optimum, by the sets of positions that each cost reaches.
//!
//! Each set follows from the last, so once one comes again they go round for ever, and any cost is soon decided.

use std::collections::BTreeSet;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Position, World};
use rustc_hash::FxHashMap;

/// `None` if a piece has too many moves to list, and those that were tried give no such plan.
pub(super) fn is_reached<W: World>(world: &W, cost: &Int, budget: &Budget) -> Result<Option<bool>, Stop> {
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let mut is_complete = true;
    let bytes = 2 * (size_of::<Position<W::Cell>>() + world.pieces().len() * size_of::<W::Cell>());
    // The positions that are still to be expanded, by how much more than the present cost they took.
    let mut pending = BTreeSet::from([(0, Position::start(world).state(world))]);
    let mut left = cost.clone();
    let mut seen = FxHashMap::default();
    while let Some(&(gap, _)) = pending.first()
        && left >= Int::from(gap)
    {
        left = left - Int::from(gap);
        pending = pending.into_iter().map(|(more, state)| (more - gap, state)).collect();
        memory.grow(pending.len() * bytes)?;
        ticker.spend(pending.len())?;
        if let Some(before) = seen.insert(pending.clone(), left.clone()) {
            let period = before - &left;
            left = left.div_mod(&period).1;
            seen.clear();
        }
        let mut expanded = BTreeSet::new();
        while let Some((0, _)) = pending.first()
            && let Some((_, state)) = pending.pop_first()
        {
            if !expanded.insert(state.clone()) {
                continue;
            }
            let mut position = state.position(world);
            if left == 0 && position.misplaced(world) == 0 {
                return Ok(Some(true));
            }
            for piece in 0..world.pieces().len() {
                is_complete &= position.for_each_move(world, piece, budget, |next, _, price| {
                    ticker.spend(8 * world.pieces().len())?;
                    let is_new = pending.insert((price, next.state(world)));
                    memory.grow(if is_new { bytes } else { 0 })
                })?;
            }
        }
    }
    Ok(is_complete.then_some(false))
}
