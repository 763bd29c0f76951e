//! Several optimal plans.
//!
//! The table of distances finds them fast, unless far more placements lead to the goal than the start leads to, or
//! the board is endless. So it takes turns with a search from the start, each with four times the room of its last turn.

use std::collections::BTreeMap;
use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::error::Error;
use fewest_model::answer::{Entry, Move, Moves, Plan};
use fewest_model::plain::{Position, World, lanes_of};
use fewest_model::puzzle::{Finite, Layout, Point, Puzzle, Step};
use fewest_spaces::{Extent, MOST_LISTED, Routes, Table, general, turns_from};
use rustc_hash::FxHashMap;

/// The states of the table's first turn.
const FIRST_ROOM: usize = 1 << 18;
/// A state costs the search from the start about so many times what it costs the table.
const SLOWER: usize = 16;

type Plans<C> = Vec<Vec<Step<C>>>;

/// Up to `most`, and none unless the goal is within `distance`, with the memory that they hold.
pub(super) fn find(
    puzzle: &Puzzle,
    most: usize,
    distance: u64,
    budget: &Budget,
) -> Result<(Vec<Plan>, Reservation), Error> {
    let finite = match (puzzle.finite(), &puzzle.0) {
        (None, Layout::Open(open)) => {
            let entry = |step: &Step<Point>| {
                let (piece, from, to) = (open.setting.name(step.label), open.name(&step.from), open.name(&step.to));
                Entry::Move(Move::between(piece, from, to))
            };
            let plans = from_start(open, most, distance, usize::MAX, budget)?.ok_or(Stop::Memory)?;
            let memory = admit(&plans, size_of::<Entry>(), budget)?;
            let listed =
                |steps: Vec<_>| budget.check().map(|()| Plan(Moves::Listed(steps.iter().map(entry).collect())));
            return Ok((plans.into_iter().map(listed).collect::<Result<_, _>>()?, memory));
        }
        (finite, _) => finite.expect("a board that is not open is finite"),
    };
    let plans = from_either_end(&finite, most, distance, budget)?;
    let memory = admit(&plans, size_of::<Step>(), budget)?;
    let numbered =
        |steps: Vec<Step>| Plan(Moves::Numbered { puzzle: finite.clone(), lanes: lanes_of(&finite, &steps), steps });
    Ok((plans.into_iter().map(numbered).collect(), memory))
}

/// Refuses plans that are too many to list, and reserves so many bytes for each of their moves.
fn admit<C>(plans: &Plans<C>, bytes: usize, budget: &Budget) -> Result<Reservation, Error> {
    let moves: usize = plans.iter().map(Vec::len).sum();
    if moves > MOST_LISTED && plans.len() > 1 {
        let fitting = plans.len() - 1;
        return Err(Error::new(format!(
            "the listed solutions may have {MOST_LISTED} moves together, so ask for at most {fitting}"
        )));
    }
    Ok(budget.reserve(moves * bytes + plans.len() * size_of::<Plan>())?)
}

fn from_either_end(puzzle: &Arc<Finite>, most: usize, distance: u64, budget: &Budget) -> Result<Plans<u32>, Stop> {
    // More room is of no use to a search that has run out of memory.
    let (mut room, mut start_fits) = (FIRST_ROOM, true);
    loop {
        match from_goal(puzzle, most, Extent { distance, states: room, to_start: true }, budget) {
            Err(Stop::Memory) => {}
            plans => return plans,
        }
        if start_fits {
            match from_start(&**puzzle, most, distance, room / SLOWER, budget).transpose() {
                None => {}
                Some(Err(Stop::Memory)) => start_fits = false,
                Some(plans) => return plans,
            }
        }
        if room / SLOWER >= budget.memory_left() / 256 {
            return Err(Stop::Memory);
        }
        room = room.saturating_mul(4);
    }
}

fn from_goal(puzzle: &Arc<Finite>, most: usize, extent: Extent, budget: &Budget) -> Result<Plans<u32>, Stop> {
    if !puzzle.features().are_within(general::TAKES) {
        return Err(Stop::Memory);
    }
    let table = Table::new(puzzle.clone(), extent, 1, budget)?;
    match table.distance(&Position::start(&**puzzle)) {
        Some(cost) => Routes { world: &**puzzle, cost, distance: |at: &_| table.distance(at), budget }.plans(most),
        None => table.stopped().map_or(Ok(Vec::new()), Err),
    }
}

/// Uniform-cost search by the plain rules, or `None` if that takes more than `room` states.
pub(super) fn from_start<W: World>(
    world: &W,
    most: usize,
    distance: u64,
    room: usize,
    budget: &Budget,
) -> Result<Option<Plans<W::Cell>>, Stop> {
    let start = Position::start(world);
    let (bytes, mut memory) = (200 + 2 * size_of_val(start.cells()), budget.reserve(0)?);
    // By number: each state's cost, and the states before it on its cheapest ways.
    let (mut numbers, mut nodes) = (FxHashMap::from_iter([(start.state(world), 0)]), vec![(0, Vec::new())]);
    let mut pending = BTreeMap::from([(0, vec![(0, start.state(world))])]);
    while let Some((cost, layer)) = pending.pop_first().filter(|layer| layer.0 <= distance) {
        let (mut goals, mut ticker) = (Vec::new(), budget.ticker());
        for (number, state) in layer.iter().filter(|(number, _)| nodes[*number].0 == cost) {
            ticker.spend(world.goal_work())?;
            goals.extend((state.clone().position(world).misplaced(world) == 0).then_some(*number));
        }
        if !goals.is_empty() {
            let mut is_on_a_way = vec![false; nodes.len()];
            while let Some(number) = goals.pop() {
                if !std::mem::replace(&mut is_on_a_way[number], true) {
                    goals.extend(&nodes[number].1);
                }
            }
            let distance = |at: &Position<W::Cell>| {
                numbers.get(&at.state(world)).filter(|&&own| is_on_a_way[own]).map(|&own| cost - nodes[own].0)
            };
            return Routes { world, cost, distance, budget }.plans(most).map(Some);
        }
        for (number, state) in layer.into_iter().filter(|_| cost < distance) {
            if nodes[number].0 < cost {
                continue;
            }
            for turn in turns_from(world, &state.position(world), budget, |_, _| true)? {
                let (state, cost) = (turn.position.state(world), cost.checked_add(turn.cost).ok_or(Stop::Memory)?);
                let next = *numbers.entry(state.clone()).or_insert(nodes.len());
                if next >= room {
                    return Ok(None);
                } else if next == nodes.len() {
                    memory.grow(bytes)?;
                    nodes.push((u64::MAX, Vec::new()));
                }
                if cost < nodes[next].0 {
                    nodes[next] = (cost, Vec::new());
                    pending.entry(cost).or_default().push((next, state));
                }
                let (least, before) = &mut nodes[next];
                before.extend((cost == *least).then_some(number));
            }
        }
    }
    Ok(Some(Vec::new()))
}
