//! Where sides take turns and nobody may pass, a plan's length says how many moves each side makes.
//!
//! Its pieces need at least their distances for those. A walk can be made longer by two, but seldom by one, so the
//! distances of even and of odd walks are kept apart.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::counting::Counting;
use fewest_model::plain::World;
use fewest_model::puzzle::{Finite, Piece, Way};
use fewest_portfolio::Incumbent;

use super::METHOD;

const NEVER: u64 = u64::MAX;
/// The bound is not worked out where a round has more turns, since that takes time in their square.
const LONGEST_ROUND: u64 = 64;

/// Proves the puzzle impossible if a piece must move whose side has no turn.
pub(super) fn refute(world: &impl World, incumbent: &mut Incumbent) {
    let turns = &world.setting().alternate;
    if turns.is_empty() {
        return;
    }
    for class in world.setting().classes().filter(|class| !turns.contains(&world.side_of(class.start))) {
        let pieces = &world.pieces()[class];
        let Some(mut goals) = Piece::goals_of(pieces) else { continue };
        goals.sort_unstable();
        if let Some(piece) = pieces.iter().find(|piece| goals.binary_search(&&piece.start).is_err()) {
            return incumbent.prove_impossible(METHOD, Counting::Frozen { piece: world.name(&piece.start).into() });
        }
    }
}

/// Time O(cells) for each label.
pub(super) fn count(puzzle: &Finite, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let turns = &puzzle.setting.alternate;
    let mut free = puzzle.clone();
    let setting = Arc::make_mut(&mut free.setting);
    setting.alternate = Vec::new();
    setting.no_attack = false;
    let Some(board) = free.leapers().map(|leapers| leapers.compact(budget)).transpose()? else { return Ok(()) };
    let _memory = budget.reserve(48 * board.len())?;
    // By side: the fewest moves, if they are even and if they are odd.
    let mut least = rustc_hash::FxHashMap::<u32, [u64; 2]>::default();
    for label in &puzzle.setting.labels {
        let pieces = &board.pieces[label.pieces.clone()];
        let goals = Piece::goals_of(pieces)
            .map_or_else(|| (0..board.len() as u32).collect(), |goals| goals.into_iter().copied().collect());
        let walks = walks(board.way(label.pieces.start as u32), board.len(), goals, budget)?;
        for more in pieces.iter().map(|piece| walks[piece.start as usize]) {
            let side = least.entry(label.side).or_insert([0, NEVER]);
            *side =
                [0, 1].map(|parity| side[0].saturating_add(more[parity]).min(side[1].saturating_add(more[1 - parity])));
        }
    }
    let round = turns.len() as u64;
    if round > LONGEST_ROUND {
        return Ok(());
    }
    // For plans that end so far into a round. After two rounds all parities are the same again.
    let shortest = |rest: u64| {
        let doubles = least.iter().map(|(&side, least)| {
            let count =
                |moves: u64| turns.iter().cycle().take(moves as usize).filter(|&&turn| turn == side).count() as u64;
            let made = count(rest);
            let wanted = least[count(rest) as usize % 2];
            match wanted.saturating_sub(made) {
                0 => Some(0),
                lacking => (wanted != NEVER && count(round) > 0).then(|| lacking.div_ceil(2 * count(round))),
            }
        });
        Some(rest + 2 * round * doubles.collect::<Option<Vec<u64>>>()?.into_iter().max()?)
    };
    if let Some(bound) = (0..2 * round).filter_map(shortest).min() {
        incumbent.offer_bound(METHOD, bound, Counting::Turns { bound });
    }
    Ok(())
}

/// By vertex: the shortest even walk to a goal, and the shortest odd one.
fn walks(way: &Way, len: usize, goals: Vec<u32>, budget: &Budget) -> Result<Vec<[u64; 2]>, Stop> {
    let mut walks = vec![[NEVER; 2]; len];
    let mut layer = goals;
    let mut ticker = budget.ticker();
    for &goal in &layer {
        walks[goal as usize][0] = 0;
    }
    for moves in 1.. {
        ticker.spend(layer.len())?;
        for &before in std::mem::take(&mut layer).into_iter().flat_map(|vertex| way.predecessors(vertex)) {
            let known = &mut walks[before as usize][moves as usize % 2];
            if *known == NEVER {
                *known = moves;
                layer.push(before);
            }
        }
        if layer.is_empty() {
            break;
        }
    }
    Ok(walks)
}
