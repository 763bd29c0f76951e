//! Replays a stated plan by the plain rules.

use std::sync::Arc;
use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_base::words::quoted;
use fewest_model::answer::{Entry, Move, Moves, Plan};
use fewest_model::plain::{ANY_LABEL, Refusal, Replay, STAYS, WhichLane, World, replay_entries};
use fewest_model::puzzle::{Cell, Finite, Layout, Open, OpenEntry, Point, Puzzle, Setting, Space, Step};

use super::finding::Doubt;

/// The plan's cost, if it is legal and reaches the goal.
pub(super) fn cost(puzzle: &Puzzle, plan: &Plan, budget: &Budget) -> Result<Int, Doubt> {
    match &puzzle.0 {
        Layout::Finite(finite) => on_finite(finite, plan, budget, |_| {}).map(Int::from),
        Layout::Open(open) => on_open(open, plan, budget),
    }
}

/// A move of a plan, as the replay has made it.
pub(super) struct Played {
    pub(super) piece: usize,
    pub(super) from: u32,
    pub(super) to: u32,
    /// On a board with a table of lanes.
    pub(super) lane: Option<u32>,
}

/// The plan's cost, or why it is no plan for this puzzle, however long that takes.
pub fn plan_cost(puzzle: &Puzzle, plan: &Plan) -> Result<Int, String> {
    cost(puzzle, plan, &Budget::unlimited()).map_err(|(Doubt::False(why) | Doubt::Unchecked(why))| why)
}

/// The same, but a limit ends the replay if [each move is slow](Finite::has_slow_moves) and a moment more will not do.
pub fn plan_cost_within(puzzle: &Puzzle, plan: &Plan, budget: &Budget) -> Result<Result<Int, String>, Stop> {
    const GRACE: Duration = Duration::from_millis(200);
    if !matches!(&puzzle.0, Layout::Finite(finite) if finite.has_slow_moves()) {
        return Ok(plan_cost(puzzle, plan));
    }
    let replayed = match cost(puzzle, plan, budget) {
        Err(Doubt::Unchecked(_)) => cost(puzzle, plan, &Budget::unlimited().time_limit(GRACE)),
        replayed => replayed,
    };
    match replayed {
        Ok(cost) => Ok(Ok(cost)),
        Err(Doubt::False(why)) => Ok(Err(why)),
        Err(Doubt::Unchecked(_)) => Err(budget.check().err().unwrap_or(Stop::Time)),
    }
}

fn resolve<C>(one: &Move, setting: &Setting, find: impl Fn(&Cell) -> Result<C, String>) -> Result<Step<C>, String> {
    let label = if one.piece.is_empty() { Some(ANY_LABEL) } else { setting.find_label(&one.piece) };
    let label = label.ok_or_else(|| format!("the puzzle has no piece {}", quoted(&one.piece)))?;
    Ok(Step { label, from: find(&one.from)?, to: find(&one.to)? })
}

/// The plan's cost, if it is legal and reaches the goal. Each move is shown to `note`.
pub(super) fn on_finite(
    puzzle: &Arc<Finite>,
    plan: &Plan,
    budget: &Budget,
    mut note: impl FnMut(Played),
) -> Result<u128, Doubt> {
    let mut replay = Replay::new(&**puzzle);
    let work = puzzle.move_work().saturating_add(puzzle.body_work());
    let mut ticker = budget.ticker();
    let refuted = |index: usize, why: String| Doubt::False(format!("move {}: {why}", index + 1));
    match &plan.0 {
        Moves::Numbered { puzzle: numbered_for, steps, lanes, details }
            if Arc::ptr_eq(numbered_for, puzzle) && !puzzle.setting.has_effects() =>
        {
            for (index, &Step { label, from, to }) in steps.iter().enumerate() {
                ticker.spend(work)?;
                let lane = lanes.get(index).copied().map_or(WhichLane::Cheapest, WhichLane::Number);
                let piece = replay.play_by(Some(label), &from, &to, lane).map_err(|why| refuted(index, why))?;
                let leaves = replay.position.is_gone(&**puzzle, piece);
                if details.get(index).is_some_and(|detail| (detail.stops, detail.leaves) != (replay.stops, leaves)) {
                    return Err(refuted(index, "its piece does not stop or leave as it states".to_owned()));
                }
                note(Played { piece, from, to, lane: replay.lane });
            }
        }
        _ => {
            for (index, entry) in plan.entries().enumerate() {
                let Entry::Move(one) = entry else {
                    return Err(refuted(index, "a repeat needs the line, the plane or an open rectangle".to_owned()));
                };
                ticker.spend(work + one.via.len())?;
                let piece = replay.play_stated(&one).map_err(|why| refuted(index, why))?;
                let [from, to] = [&one.from, &one.to].map(|cell| puzzle.board.find(cell).expect("the move is legal"));
                note(Played { piece, from, to, lane: replay.lane });
            }
        }
    }
    replay.finish().map(|()| replay.cost).map_err(Doubt::False)
}

fn on_open(puzzle: &Open, plan: &Plan, budget: &Budget) -> Result<Int, Doubt> {
    let step = |one: &Move| {
        if one.leaves {
            return Err(STAYS.to_owned());
        } else if one.has_details() {
            return Err("no move on this board has landings, pushes, captures or stops".to_owned());
        }
        resolve(one, &puzzle.setting, |cell| puzzle.space.find(cell))
    };
    let resolved = |entry: Entry| match entry {
        Entry::Move(one) => step(&one).map(OpenEntry::Step),
        Entry::Repeat(repeat) => {
            let offsets = if puzzle.space == Space::Line { Space::Line } else { Space::Plane };
            let shift: Point = offsets.find(&repeat.shift)?;
            Ok(OpenEntry::Repeat {
                times: repeat.times,
                shift,
                steps: repeat.moves.iter().map(step).collect::<Result<_, _>>()?,
            })
        }
    };
    let _memory = budget.reserve(plan.entries().len() * size_of::<OpenEntry>())?;
    let entries = plan
        .entries()
        .zip(1usize..)
        .map(|(entry, number)| resolved(entry).map_err(|why| Doubt::False(format!("move {number}: {why}"))));
    replay_entries(puzzle, &entries.collect::<Result<Vec<_>, _>>()?, budget).map_err(|refusal| match refusal {
        Refusal::Illegal(why) => Doubt::False(why),
        Refusal::Stopped(stop) => stop.into(),
    })
}
