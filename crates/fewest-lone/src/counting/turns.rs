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

/// Proves the puzzle impossible if a piece must move whose side has no turn.
pub(super) fn refute(world: &impl World, incumbent: &mut Incumbent) {
    let turns = &world.setting().alternate;
    for class in
        world.setting().classes().filter(|class| !turns.is_empty() && !turns.contains(&world.side_of(class.start)))
    {
        let own = &world.pieces()[class];
        let mut goals = Piece::goals_of(own);
        goals.iter_mut().for_each(|goals| goals.sort_unstable());
        if let Some(piece) =
            own.iter().find(|piece| goals.as_ref().is_some_and(|goals| goals.binary_search(&&piece.start).is_err()))
        {
            return incumbent.prove_impossible(METHOD, Counting::Frozen { piece: world.name(&piece.start).into() });
        }
    }
}

/// Time O(cells) for each label.
pub(super) fn count(puzzle: &Finite, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let (turns, mut free) = (&puzzle.setting.alternate, puzzle.clone());
    let setting = Arc::make_mut(&mut free.setting);
    (setting.alternate, setting.no_attack) = (Vec::new(), false);
    let Some(board) = free.leapers().map(|leapers| leapers.compact(budget)).transpose()? else { return Ok(()) };
    let _memory = budget.reserve(48 * board.len())?;
    // By side: the fewest moves, if they are even and if they are odd.
    let mut least = rustc_hash::FxHashMap::<u32, [u64; 2]>::default();
    for label in &puzzle.setting.labels {
        let own = &board.pieces[label.pieces.clone()];
        let goals = Piece::goals_of(own)
            .map_or_else(|| (0..board.len() as u32).collect(), |goals| goals.into_iter().copied().collect());
        let walks = walks(board.way(label.pieces.start as u32), board.len(), goals, budget)?;
        for more in own.iter().map(|piece| walks[piece.start as usize]) {
            let side = least.entry(label.side).or_insert([0, NEVER]);
            *side =
                [0, 1].map(|parity| side[0].saturating_add(more[parity]).min(side[1].saturating_add(more[1 - parity])));
        }
    }
    let round = turns.len() as u64;
    // For plans that end so far into a round. After two rounds all parities are the same again.
    let shortest = |rest: u64| {
        let doubles = least.iter().map(|(&side, least)| {
            let count =
                |moves: u64| turns.iter().cycle().take(moves as usize).filter(|&&own| own == side).count() as u64;
            let (made, wanted) = (count(rest), least[count(rest) as usize % 2]);
            match wanted.saturating_sub(made) {
                0 => Some(0),
                lacking => (wanted != NEVER && count(round) > 0).then(|| lacking.div_ceil(2 * count(round))),
            }
        });
        Some(rest + 2 * round * doubles.collect::<Option<Vec<u64>>>()?.into_iter().max()?)
    };
    if let Some(bound) = (0..2 * round).filter(|_| round <= 64).filter_map(shortest).min() {
        incumbent.offer_bound(METHOD, bound, Counting::Turns { bound });
    }
    Ok(())
}

/// By vertex: the shortest even walk to a goal, and the shortest odd one.
fn walks(way: &Way, len: usize, goals: Vec<u32>, budget: &Budget) -> Result<Vec<[u64; 2]>, Stop> {
    let (mut walks, mut layer, mut ticker) = (vec![[NEVER; 2]; len], goals, budget.ticker());
    layer.iter().for_each(|&goal| walks[goal as usize][0] = 0);
    for moves in 1.. {
        ticker.spend(layer.len())?;
        for &before in std::mem::take(&mut layer).into_iter().flat_map(|vertex| way.predecessors(vertex)) {
            let known = &mut walks[before as usize][moves as usize % 2];
            layer.extend((*known == NEVER).then_some(before));
            *known = moves.min(*known);
        }
        if layer.is_empty() {
            break;
        }
    }
    Ok(walks)
}
