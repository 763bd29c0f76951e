//! A *turn* is one move, or under `runs` one whole run. This lists a position's turns by the literal rules.
//!
//! Between two turns, a position's runner is set only if that piece may not take the next one, and its `turn` is 0 if
//! all turns are the same. So positions are equal exactly where play goes on alike.

use std::hash::Hash;

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Action, Step};
use rustc_hash::FxHashSet;

/// The length of the order of turns, or 1 if every turn is the same.
pub(crate) fn turn_count(world: &impl World) -> usize {
    let order = &world.setting().alternate;
    if order.windows(2).all(|sides| sides[0] == sides[1]) { 1 } else { order.len() }
}

/// A turn as it is listed.
pub(crate) struct Taken<'a, C> {
    /// Its own turn and runner do not count.
    pub(crate) position: &'a Position<C>,
    pub(crate) piece: usize,
    pub(crate) cost: u64,
    pub(crate) next_turn: usize,
    /// Whether the piece may not take the next turn.
    pub(crate) is_barred: bool,
    last: &'a Action<C>,
    /// The earlier moves of the run are found from this one of `run`.
    before: Option<usize>,
    run: &'a [Via<C>],
}

/// A position that a run has come to.
struct Via<C> {
    position: Position<C>,
    before: Option<usize>,
    action: Action<C>,
}

impl<C: Clone> Taken<'_, C> {
    pub(crate) fn actions(&self) -> Vec<Action<C>> {
        let earlier = std::iter::successors(self.before, |&via| self.run[via].before);
        let mut actions: Vec<_> =
            [self.last].into_iter().chain(earlier.map(|via| &self.run[via].action)).cloned().collect();
        actions.reverse();
        actions
    }
}

/// About the memory that a position holds, with its place in a set.
pub(crate) fn bytes_of<C: Clone + Ord + Hash>(position: &Position<C>) -> usize {
    200 + 8 * size_of_val(position.cells())
}

/// Visits each turn, some perhaps twice. Returns false if a piece has too many moves, or a run more than `longest_run` ends.
pub(crate) fn for_each_turn<W: World>(
    world: &W,
    mut position: Position<W::Cell>,
    longest_run: usize,
    budget: &Budget,
    mut visit: impl FnMut(Taken<'_, W::Cell>) -> Result<(), Stop>,
) -> Result<bool, Stop> {
    let setting = world.setting();
    let has_turns = turn_count(world) > 1;
    let barred = position.runner.take();
    let mut ticker = budget.ticker();
    let mut run = Vec::<Via<W::Cell>>::new();
    let mut reached = FxHashSet::default();
    let has_effects = setting.has_effects();
    for piece in (0..world.pieces().len()).filter(|&piece| Some(piece) != barred) {
        run.clear();
        reached.clear();
        let mut before = None::<usize>;
        while before.is_none_or(|via| via < run.len()) {
            ticker.spend(world.threat_work())?;
            let mut later = before.map(|via| run[via].position.clone());
            let from = later.as_mut().unwrap_or(&mut position);
            let cell = from.cells()[piece].clone();
            let is_listed = from.for_each_action(world, piece, budget, |next, to, effects, price| {
                ticker.spend(world.pieces().len())?;
                let step = Step { label: world.pieces()[piece].label, from: cell.clone(), to: to.clone() };
                let action = Action::new(step, effects);
                if setting.count.joins_runs() {
                    let others = has_effects.then(|| next.state(world));
                    if !reached.insert((next.cells()[piece].clone(), next.counters(piece), others)) {
                        return Ok(());
                    }
                    run.push(Via { position: next.clone(), before, action: action.clone() });
                }
                let has_next_turn = has_turns && setting.alternate[next.turn] == world.side_of(piece);
                visit(Taken {
                    position: next,
                    piece,
                    // A run's first move pays for all of it.
                    cost: if setting.count.joins_runs() { 1 } else { price },
                    next_turn: if has_turns { next.turn } else { 0 },
                    is_barred: has_next_turn && next.runner.is_some(),
                    last: &action,
                    before,
                    run: &run,
                })
            })?;
            if !is_listed || run.len() > longest_run {
                return Ok(false);
            } else if !run.is_empty() && run.len().saturating_mul(bytes_of(&position)) > budget.memory_left() {
                return Err(Stop::Memory);
            }
            before = Some(before.map_or(0, |via| via + 1));
        }
    }
    Ok(true)
}

/// A turn with its moves.
#[derive(Clone)]
pub struct Turn<C> {
    pub actions: Vec<Action<C>>,
    pub cost: u64,
    pub position: Position<C>,
}

impl<C: Clone + Ord + Hash> Turn<C> {
    /// About the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        bytes_of(&self.position) + self.actions.capacity() * size_of::<Action<C>>()
    }
}

/// The turns that lead to a wanted position, one for each position and cost. A piece with too many moves is a lack of memory.
pub fn turns_from<W: World>(
    world: &W,
    position: &Position<W::Cell>,
    budget: &Budget,
    is_wanted: impl Fn(&Position<W::Cell>, u64) -> bool,
) -> Result<Vec<Turn<W::Cell>>, Stop> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let is_whole = for_each_turn(world, position.clone(), usize::MAX, budget, |taken| {
        let mut position = taken.position.clone();
        position.turn = taken.next_turn;
        position.runner = taken.is_barred.then_some(taken.piece);
        if is_wanted(&position, taken.cost) && seen.insert((position.state(world), taken.cost)) {
            let turn = Turn { actions: taken.actions(), cost: taken.cost, position };
            ticker.spend(turn.actions.len())?;
            memory.grow(turn.bytes())?;
            found.push(turn);
        }
        Ok(())
    })?;
    if is_whole { Ok(found) } else { Err(Stop::Memory) }
}
