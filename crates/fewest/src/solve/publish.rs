//! Replays every plan by the plain rules, and only then makes it an answer.

use std::sync::Arc;
use std::time::Duration;

use super::portfolio::incumbent::Best;
use super::portfolio::known::Known;
use crate::answer::{Answer, Entry, Move, Moves, Plan, Repeat};
use crate::budget::{Budget, Stop};
use crate::plain::{Refusal, Replay, replay_entries};
use crate::puzzle::{Finite, Open, OpenEntry, OpenPlan, Point, Step};

/// The time that a plan gets for its replay once a limit has come.
const GRACE: Duration = Duration::from_millis(200);

pub(super) fn finite(puzzle: Arc<Finite>, best: Best, stopped: Option<Stop>, with_plan: bool) -> Answer {
    let Best { method, cost, mut plan, bound, impossible, evidence, plan_exists, .. } = best;
    let known = match plan.as_mut().map(|steps| replay_and_label(&puzzle, steps)) {
        Some(Err(why)) => Known::fault(why),
        Some(Ok(replayed)) if Some(replayed) != cost => Known::fault("its cost was miscounted".to_owned()),
        _ => Known {
            method,
            cost: cost.map(Into::into),
            plan,
            bound: (!impossible).then(|| bound.into()),
            evidence,
            plan_exists,
        },
    };
    known.answer(puzzle.setting.count, stopped, |steps| with_plan.then_some(Plan(Moves::Numbered { puzzle, steps })))
}

/// Each move takes the label of the piece that makes it, which differs where labels were pooled.
fn replay_and_label(puzzle: &Finite, steps: &mut [Step]) -> Result<u64, String> {
    let mut replay = Replay::new(puzzle);
    for step in steps {
        step.label = puzzle.pieces[replay.play(None, &step.from, &step.to)?].label;
    }
    replay.finish().map(|()| replay.cost)
}

#[inline]
pub(super) fn open(
    puzzle: &Open,
    mut known: Known<OpenPlan>,
    mut stopped: Option<Stop>,
    with_plan: bool,
    budget: &Budget,
) -> Answer {
    if known.plan.is_some() {
        stopped = replay_route(puzzle, &mut known, with_plan, budget).err().or(stopped);
    }
    known.answer(puzzle.setting.count, stopped, |route| with_plan.then(|| listed(puzzle, route)))
}

fn replay_route(puzzle: &Open, known: &mut Known<OpenPlan>, with_plan: bool, budget: &Budget) -> Result<(), Stop> {
    let entries = known.plan.as_ref().map_or(&[][..], |route| &route.entries);
    let replayed = match replay_entries(puzzle, entries, budget) {
        Err(Refusal::Stopped(stop)) => {
            replay_entries(puzzle, entries, &Budget::unlimited().time_limit(GRACE)).map_err(|refusal| match refusal {
                Refusal::Stopped(_) => Refusal::Stopped(stop),
                illegal => illegal,
            })
        }
        replayed => replayed,
    };
    let stop = match replayed {
        Err(Refusal::Stopped(stop)) => stop,
        Ok(_) if with_plan && budget.time_left().is_some_and(|left| time_to_write(entries) > left + GRACE) => {
            Stop::Time
        }
        Ok(cost) if Some(&cost) == known.cost.as_ref() => return Ok(()),
        Ok(_) | Err(Refusal::Illegal(_)) => {
            *known = Known::fault(if let Err(Refusal::Illegal(why)) = replayed {
                why
            } else {
                "its cost was miscounted".to_owned()
            });
            return Ok(());
        }
    };
    known.withdraw_plan();
    Err(stop)
}

/// Writing a long integer in decimal takes time that is about quadratic in its length, and the time limit includes that.
fn time_to_write(entries: &[OpenEntry]) -> Duration {
    let nanoseconds = |point: &Point| point.heap_bytes().pow(2) as u64 / 48 + 20 * point.heap_bytes() as u64;
    let of_step = |step: &Step<Point>| nanoseconds(&step.from) + nanoseconds(&step.to);
    let of_entry = |entry: &OpenEntry| match entry {
        OpenEntry::Step(step) => of_step(step),
        OpenEntry::Repeat { shift, steps, .. } => nanoseconds(shift) + steps.iter().map(of_step).sum::<u64>(),
    };
    Duration::from_nanos(entries.iter().map(of_entry).sum())
}

fn listed(puzzle: &Open, route: OpenPlan) -> Plan {
    let name = |point: &Point| puzzle.space.name(point);
    let one = |step: &Step<Point>| Move {
        piece: puzzle.setting.name(step.label).clone(),
        from: name(&step.from),
        to: name(&step.to),
    };
    let entry = |entry: OpenEntry| match entry {
        OpenEntry::Step(step) => Entry::Move(one(&step)),
        OpenEntry::Repeat { times, shift, steps } => {
            Entry::Repeat(Repeat { times, shift: name(&shift), moves: steps.iter().map(one).collect() })
        }
    };
    Plan(Moves::Listed(route.entries.into_iter().map(entry).collect()))
}
