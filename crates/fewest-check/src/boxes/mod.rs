//! Tests the evidence about a walker and its boxes.
//!
//! Other boxes only ever forbid a push or a step. So what a box cannot do alone among the walls, and among the boxes
//! that never move, it cannot do in the puzzle.

mod level;
mod search;
#[cfg(test)]
mod tests;

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::boxes::Boxes;
use fewest_model::puzzle::{Cell, Finite};
use rustc_hash::FxHashSet;

use super::finding::{Doubt, Proof, require};
pub(super) use level::Level;
use level::{NEVER, Walk};
pub(super) use search::search;

pub(super) fn confirm(puzzle: &Finite, evidence: &Boxes, budget: &Budget) -> Result<Proof, Doubt> {
    let level = &Level::of(puzzle)
        .ok_or_else(|| Doubt::False("its evidence is about one walker and equal boxes".to_owned()))?;
    let _memory = budget.reserve(puzzle.board.slots().saturating_mul(96))?;
    let mut starts: Vec<u32> = level.starts().collect();
    starts.sort_unstable();
    let find_among = |cells: &[u32], what: &str, cell: &Cell| {
        let found = puzzle.board.find(cell).ok().filter(|found| cells.binary_search(found).is_ok());
        found.ok_or_else(|| Doubt::False(format!("there is no {what} on {cell}")))
    };
    let find_all = |cells: &[u32], what: &str, named: &[Cell]| {
        let mut found = named.iter().map(|cell| find_among(cells, what, cell)).collect::<Result<Vec<_>, _>>()?;
        found.sort_unstable();
        found.dedup();
        Ok::<_, Doubt>(found)
    };
    let is_free = level.floor_without(&level.frozen_among(starts.clone(), |_| true));
    match evidence {
        Boxes::StrandedBox { piece } => {
            let can_end =
                can_reach(level, &is_free, find_among(&starts, "box", piece)?, |cell| level.is_goal(cell), budget)?;
            require(!can_end, || format!("the box on {piece} can reach a goal if no other is in its way"))?;
        }
        Boxes::FrozenBoxes { pieces } => {
            let boxes = find_all(&starts, "box", pieces)?;
            let distances = level.pushes_to_goal();
            let frozen = level.frozen_among(boxes.clone(), |cell| distances[cell as usize] != NEVER);
            require(frozen == boxes, || "one of those boxes has room to move".to_owned())?;
            require(!boxes.iter().all(|&cell| level.is_goal(cell)), || {
                "those boxes may end where they are".to_owned()
            })?;
        }
        Boxes::ShortOfBoxes { targets, boxes } => {
            let targets = find_all(&level.targets, "target", targets)?;
            let mut able = 0;
            for &start in &starts {
                able +=
                    u64::from(can_reach(level, &is_free, start, |cell| targets.binary_search(&cell).is_ok(), budget)?);
            }
            require(able <= *boxes, || format!("{able} of the boxes can reach those targets, not {boxes}"))?;
            require(*boxes < targets.len() as u64, || "that is a box for each of those targets".to_owned())?;
        }
        Boxes::WalkerShutIn { piece } => {
            let mut walk = Walk::new(level);
            walk.spread(level, find_among(&[level.walker.start], "walker", piece)?, &is_free);
            require(walk.steps_to_end(level).is_none(), || {
                "only boxes that may move are in the walker's way".to_owned()
            })?;
        }
    }
    Ok(Proof::Impossible)
}

/// Whether the box on `start` can come to a cell that is wanted, with no other on the floor that `is_free`.
fn can_reach(
    level: &Level<'_>,
    is_free: &[bool],
    start: u32,
    is_wanted: impl Fn(u32) -> bool,
    budget: &Budget,
) -> Result<bool, Stop> {
    if !is_free[start as usize] {
        return Ok(is_wanted(start));
    }
    let mut is_free = is_free.to_vec();
    let mut walk = Walk::new(level);
    let mut seen = FxHashSet::default();
    let mut waiting = vec![(start, level.walker.start)];
    let mut ticker = budget.ticker();
    while let Some((cell, walker)) = waiting.pop() {
        if is_wanted(cell) {
            return Ok(true);
        }
        is_free[cell as usize] = false;
        walk.spread(level, walker, &is_free);
        is_free[cell as usize] = true;
        ticker.spend(walk.cells.len())?;
        for (stand, to) in level.pushes(cell) {
            if walk.steps_to(stand).is_some() && is_free[to as usize] && seen.insert((to, cell)) {
                waiting.push((to, cell));
            }
        }
    }
    Ok(false)
}
