//! Of pieces that each stand on the next one's goal, the first to move cannot go home, and so moves again later.

use fewest_model::answer::evidence::counting::Counting;
use fewest_model::plain::World;
use fewest_portfolio::Incumbent;
use rustc_hash::FxHashMap;

use super::METHOD;

/// Time O(pieces).
pub(super) fn count(world: &impl World, incumbent: &mut Incumbent) {
    let alone = world.setting().classes().filter(|class| class.len() == 1).map(|class| &world.pieces()[class.start]);
    let trips =
        alone.filter_map(|piece| Some((&piece.start, piece.goal.fixed().filter(|&goal| *goal != piece.start)?)));
    let mut goal_from: FxHashMap<_, _> = trips.collect();
    let mut cycles = 0;
    for first in world.pieces().iter().map(|piece| &piece.start) {
        // Each trip is followed once, so a cycle counts only for the first of its pieces.
        let mut last = None;
        while let Some(goal) = goal_from.remove(last.unwrap_or(first)) {
            last = Some(goal);
        }
        cycles += u64::from(last == Some(first));
    }
    let pieces = world.misplaced(|piece| &world.pieces()[piece].start) as u64;
    incumbent.offer_bound(METHOD, pieces + cycles, Counting::Cycles { pieces, cycles });
}
