//! Replays a stated plan by the plain rules.

use std::sync::Arc;

use super::finding::Doubt;
use crate::answer::{Entry, Move, Moves, Plan};
use crate::budget::Budget;
use crate::int::Int;
use crate::plain::{ANY_LABEL, Refusal, Replay, World, replay_entries};
use crate::puzzle::{Cell, Finite, Layout, Open, OpenEntry, Point, Puzzle, Setting, Space, Step};
use crate::words::quoted;

const STAYS: &str = "its piece does not leave the board there";

/// The plan's cost, if it is legal and reaches the goal.
pub(super) fn cost(puzzle: &Puzzle, plan: &Plan, budget: &Budget) -> Result<Int, Doubt> {
    match &puzzle.0 {
        Layout::Finite(finite) => on_finite(finite, plan, budget).map(Int::from),
        Layout::Open(open) => on_open(open, plan, budget),
    }
}

/// The plan's cost, or why it is no plan for this puzzle, however long that takes.
pub(crate) fn plan_cost(puzzle: &Puzzle, plan: &Plan) -> Result<Int, String> {
    cost(puzzle, plan, &Budget::unlimited()).map_err(|(Doubt::False(why) | Doubt::Unchecked(why))| why)
}

fn resolve<C>(one: &Move, setting: &Setting, find: impl Fn(&Cell) -> Result<C, String>) -> Result<Step<C>, String> {
    let label = if one.piece.is_empty() { Some(ANY_LABEL) } else { setting.find_label(&one.piece) };
    let label = label.ok_or_else(|| format!("the puzzle has no piece {}", quoted(&one.piece)))?;
    Ok(Step { label, from: find(&one.from)?, to: find(&one.to)? })
}

fn on_finite(puzzle: &Arc<Finite>, plan: &Plan, budget: &Budget) -> Result<u128, Doubt> {
    let steps: Box<dyn Iterator<Item = Result<(Step, bool), String>>> = match &plan.0 {
        Moves::Numbered { puzzle: own, steps } if Arc::ptr_eq(own, puzzle) => {
            Box::new(steps.iter().map(|&step| Ok((step, false))))
        }
        _ => Box::new(plan.entries().map(|entry| match entry {
            Entry::Move(one) => Ok((resolve(&one, &puzzle.setting, |cell| puzzle.board.find(cell))?, one.leaves)),
            Entry::Repeat(_) => Err("a repeat needs the line, the plane or an open rectangle".to_owned()),
        })),
    };
    let (mut replay, work, mut ticker) = (Replay::new(&**puzzle), puzzle.move_work(), budget.ticker());
    for (step, number) in steps.zip(1usize..) {
        ticker.spend(work)?;
        let played = step.and_then(|(step, leaves)| {
            let piece = replay.play(Some(step.label).filter(|&label| label != ANY_LABEL), &step.from, &step.to)?;
            if leaves && !puzzle.label_of(piece).leaves_at(step.to) { Err(STAYS.to_owned()) } else { Ok(()) }
        });
        played.map_err(|why| Doubt::False(format!("move {number}: {why}")))?;
    }
    replay.finish().map(|()| replay.cost).map_err(Doubt::False)
}

fn on_open(puzzle: &Open, plan: &Plan, budget: &Budget) -> Result<Int, Doubt> {
    let step = |one: &Move| match one.leaves {
        true => Err(STAYS.to_owned()),
        false => resolve(one, &puzzle.setting, |cell| puzzle.space.find(cell)),
    };
    let resolved = |entry: Entry| match entry {
        Entry::Move(one) => step(&one).map(OpenEntry::Step),
        Entry::Repeat(repeat) => {
            let shift: Point =
                if puzzle.space == Space::Line { Space::Line } else { Space::Plane }.find(&repeat.shift)?;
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
