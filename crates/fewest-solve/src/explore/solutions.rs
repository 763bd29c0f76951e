//! Several optimal plans.
//!
//! The table of distances finds them fast, unless far more placements lead to the goal than the start leads to, or
//! the board is endless. So it takes turns with a search from the start, each with four times the room of its last turn.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_model::answer::{Entry, Move, Moves, Plan};
use fewest_model::plain::World;
use fewest_model::puzzle::{Action, Finite, Layout, Point, Puzzle};
use fewest_spaces::{Extent, MOST_LISTED, Routes, Table, general};

use super::ways::Ways;

/// The states of the table's first turn.
const FIRST_ROOM: usize = 1 << 18;
/// A state costs the search from the start about so many times what it costs the table.
const SLOWER: usize = 16;

type Plans<C> = Vec<Vec<Action<C>>>;

/// Up to `most`, and none unless the goal is within `distance`, with the memory that they hold.
pub(super) fn find(
    puzzle: &Puzzle,
    most: usize,
    distance: u64,
    budget: &Budget,
) -> Result<(Vec<Plan>, Reservation), Error> {
    let finite = match (puzzle.finite(), &puzzle.0) {
        (None, Layout::Open(open)) => {
            let entry = |Action { step, .. }: &Action<Point>| {
                Entry::Move(Move::between(open.setting.name(step.label), open.name(&step.from), open.name(&step.to)))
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
    let memory = admit(&plans, 2 * size_of::<Action>(), budget)?;
    let numbered = |actions: Vec<Action>| {
        budget.check().map(|()| Plan::of_actions(&finite, &actions).expect("an optimal way is a plan"))
    };
    Ok((plans.into_iter().map(numbered).collect::<Result<_, _>>()?, memory))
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
    let mut room = FIRST_ROOM;
    let mut start_fits = true;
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
    match table.distance_of_start(budget)? {
        Some(cost) => Routes { world: &**puzzle, cost, distance: |at: &_| table.distance(at), budget }.plans(most),
        None => table.stopped().map_or(Ok(Vec::new()), Err),
    }
}

/// The number of optimal solutions of a puzzle whose optimum is `cost`.
pub(super) fn count(puzzle: &Finite, cost: u64, budget: &Budget) -> Result<Int, Stop> {
    let ways = Ways::search(puzzle, cost, usize::MAX, budget)?.ok_or(Stop::Memory)?;
    Routes { world: puzzle, cost, distance: |at: &_| ways.distance(puzzle, at), budget }.count()
}

/// `None` if that takes more than `room` states.
pub(super) fn from_start<W: World>(
    world: &W,
    most: usize,
    distance: u64,
    room: usize,
    budget: &Budget,
) -> Result<Option<Plans<W::Cell>>, Stop> {
    let plans = |ways: Ways<W::Cell>| match ways.cost {
        Some(cost) => Routes { world, cost, distance: |at: &_| ways.distance(world, at), budget }.plans(most),
        None => Ok(Vec::new()),
    };
    Ways::search(world, distance, room, budget)?.map(plans).transpose()
}
