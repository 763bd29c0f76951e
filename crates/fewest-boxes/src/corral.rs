//! PI-corrals (Damgaard and Meger): fenced areas into which a box must be pushed anyway, and might as well be now.
//!
//! A *corral* is free cells that the walker cannot reach, and its *fence* is boxes that include all beside it. Until a
//! box of the fence is pushed, nothing enters the corral. Suppose that one of them must be pushed some time, and that
//! every push that could be the first of those goes into the corral and can be made now. Then any plan can make that
//! push first, since it only clears the way for the pushes before it. That keeps the number of pushes, but not of moves.

use crate::board::Board;
use crate::cells::Cells;
use crate::floor::Way;

/// The fence with the fewest pushes, or all boxes if there is none. If it has no push, the position is dead.
#[inline]
pub fn boxes_to_push<const N: usize>(board: &Board<N>, boxes: Cells<N>, region: Cells<N>) -> Cells<N> {
    let free = board.floor - boxes;
    let unreached = free - region;
    let mut best = boxes;
    let mut fewest = u32::MAX;
    let mut left = unreached;
    while let Some(cell) = left.first().filter(|_| fewest > 0) {
        let corral = board.flood(Cells::one(cell), unreached);
        left -= corral;
        let Some(fence) = fence_of(board, corral, boxes, region) else { continue };
        let pushes = (0..4).map(|direction| board.movable(Way::Push, fence, region, free, direction).len()).sum();
        if pushes < fewest {
            fewest = pushes;
            best = fence;
        }
    }
    best
}

/// Widens a corral by whatever keeps a push from being made now, and returns its fence if it then is a PI-corral.
#[inline]
fn fence_of<const N: usize>(
    board: &Board<N>,
    mut corral: Cells<N>,
    boxes: Cells<N>,
    region: Cells<N>,
) -> Option<Cells<N>> {
    let unreached = board.floor - boxes - region;
    let mut fence = board.around(corral) & boxes;
    loop {
        let open = board.floor - fence;
        let mut in_the_way = Cells::NONE;
        for direction in 0..4 {
            if !board.movable(Way::Push, fence, region, region, direction).is_empty() {
                return None;
            }
            let first = board.movable(Way::Push, fence, open - corral, open, direction);
            in_the_way |= board.step(first, direction) | board.before(first, direction);
        }
        in_the_way -= region | corral;
        if in_the_way.is_empty() {
            let must_open =
                !fence.is_within(board.allowed[Way::Push as usize]) || corral.meets(board.wanted[Way::Push as usize]);
            return must_open.then_some(fence);
        }
        if in_the_way.meets(unreached) {
            corral |= board.flood(in_the_way & unreached, unreached);
        }
        fence |= (in_the_way | board.around(corral)) & boxes;
    }
}
