//! Moves that cost nothing: those of a run that is under way at the start, and walks where only pushes count.
//!
//! Solutions are not told apart by their free moves, so here a walk is part of the turn that follows it.

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Action, Step};
use rustc_hash::FxHashSet;

use crate::turns::{Turn, turn_count, turns_from};

/// Each position that free moves lead to, by the fewest of them, and as it is between two turns. The nearest is first.
fn closure<W: World>(world: &W, position: Position<W::Cell>, budget: &Budget) -> Result<Vec<Turn<W::Cell>>, Stop> {
    let mut seen = FxHashSet::from_iter([position.state(world)]);
    let mut walks = vec![Turn { actions: Vec::new(), cost: 0, position }];
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let mut done = 0;
    while let Some(Turn { actions, mut position, .. }) = walks.get(done).cloned() {
        for (piece, label) in world.pieces().iter().map(|piece| piece.label).enumerate() {
            let from = position.cells()[piece].clone();
            let is_listed = position.for_each_action(world, piece, budget, |next, to, effects, price| {
                ticker.spend(world.pieces().len())?;
                if price == 0 && seen.insert(next.state(world)) {
                    let last = Action::new(Step { label, from: from.clone(), to: to.clone() }, effects);
                    let walk = Turn { actions: [&actions[..], &[last]].concat(), cost: 0, position: next.clone() };
                    memory.grow(walk.bytes())?;
                    walks.push(walk);
                }
                Ok::<(), Stop>(())
            })?;
            if !is_listed {
                return Err(Stop::Memory);
            }
        }
        done += 1;
    }
    let has_turns = turn_count(world) > 1;
    for Turn { position, .. } in &mut walks {
        let has_next_turn =
            |&piece: &usize| has_turns && world.setting().alternate[position.turn] == world.side_of(piece);
        position.runner = position.runner.filter(has_next_turn);
        position.turn = if has_turns { position.turn } else { 0 };
    }
    Ok(walks)
}

/// The positions before the first turn: the start, and wherever a run that is under way may end.
pub fn openings<W: World>(world: &W, budget: &Budget) -> Result<Vec<Turn<W::Cell>>, Stop> {
    let start = Position::start(world);
    match start.runner {
        Some(_) => closure(world, start, budget),
        None => Ok(vec![Turn { actions: Vec::new(), cost: 0, position: start }]),
    }
}

/// As [`turns_from`], but no turn is free: each begins with a shortest walk to where it can be taken.
pub fn paid_turns_from<W: World>(
    world: &W,
    position: &Position<W::Cell>,
    budget: &Budget,
    is_wanted: impl Fn(&Position<W::Cell>, u64) -> bool,
) -> Result<Vec<Turn<W::Cell>>, Stop> {
    if !world.setting().count.is_per_push() {
        return turns_from(world, position, budget, is_wanted);
    }
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    for walk in closure(world, position.clone(), budget)? {
        for turn in turns_from(world, &walk.position, budget, |next, cost| cost > 0 && is_wanted(next, cost))? {
            if seen.insert(turn.position.state(world)) {
                found.push(Turn { actions: [&walk.actions[..], &turn.actions].concat(), ..turn });
            }
        }
    }
    Ok(found)
}

/// The fewest moves to the goal from a position between two turns, if it can be had for nothing.
pub fn finish<W: World>(
    world: &W,
    position: &Position<W::Cell>,
    budget: &Budget,
) -> Result<Option<Vec<Action<W::Cell>>>, Stop> {
    if !world.setting().count.is_per_push() {
        return Ok((position.misplaced(world) == 0).then(Vec::new));
    }
    let mut walks = closure(world, position.clone(), budget)?.into_iter();
    Ok(walks.find(|walk| walk.position.misplaced(world) == 0).map(|walk| walk.actions))
}
