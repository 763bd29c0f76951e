//! Replays every plan by the plain rules, and only then makes it an answer.

use std::sync::Arc;
use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::answer::{Answer, Entry, Move, Moves, Plan, Reason, Recorder, Repeat, Status};
use fewest_model::plain::{Refusal, WhichLane, replay_entries};
use fewest_model::puzzle::{Action, Finite, Layout, Open, OpenEntry, OpenPlan, Point, Step};

use super::incumbent::{Draft, Incumbent};
use super::method::Task;

/// The time that a plan gets for its replay once a limit has come.
const GRACE: Duration = Duration::from_millis(200);

#[inline]
pub fn publish(task: &Task<'_>, mut incumbent: Incumbent, mut stopped: Option<Stop>) -> Answer {
    let plan = match incumbent.plan.take().map(|draft| replayed(task, draft, &incumbent)) {
        None => None,
        Some(Ok(plan)) => plan,
        Some(Err(Refusal::Illegal(why))) => return fault(task, why),
        Some(Err(Refusal::Stopped(stop))) => {
            incumbent.withdraw_plan();
            stopped = Some(stop);
            None
        }
    };
    let status = match (&incumbent.cost, incumbent.impossible) {
        (None, true) => Status::Impossible,
        (None, false) => Status::Unknown,
        (Some(cost), false) if *cost == incumbent.bound => Status::Optimal,
        (Some(cost), false) if *cost > incumbent.bound => Status::Feasible,
        _ => return fault(task, "it contradicts the bound".to_owned()),
    };
    if incumbent.is_settled() {
        stopped = Some(Stop::Gap);
    }
    let count = task.puzzle.count();
    let plan_exists = incumbent.plan_exists && status == Status::Unknown;
    Answer {
        status,
        count,
        stopped: stopped.filter(|_| matches!(status, Status::Feasible | Status::Unknown)),
        cost: incumbent.cost,
        lower_bound: (!incumbent.impossible).then_some(incumbent.bound),
        method: incumbent.method.into(),
        plan,
        schedule: None,
        schedule_error: None,
        clearance: task.puzzle.clearance(),
        reason: Reason { plan_exists, ..Reason::new(incumbent.evidence, count) },
    }
}

/// What is left when a method is caught in a false claim: nothing that it said is trusted.
#[cold]
fn fault(task: &Task<'_>, detail: String) -> Answer {
    debug_assert!(false, "{detail}");
    publish(task, Incumbent::with_bound("none", task.puzzle.count(), Int::ZERO, Basic::Fault { detail }), None)
}

/// The plan, if one was asked for.
fn replayed(task: &Task<'_>, draft: Draft, incumbent: &Incumbent) -> Result<Option<Plan>, Refusal> {
    let with_plan = task.options.plan;
    let stated = || &task.numbered().expect("the moves are on numbered cells").stated;
    let (cost, moves) = match (draft, &task.puzzle.0) {
        (Draft::Open(plan), Layout::Open(open)) => {
            (replay_open(open, &plan.entries, with_plan, &task.budget)?, with_plan.then(|| listed(open, plan)))
        }
        (Draft::Open(_), Layout::Finite(_)) => return Err(Refusal::Illegal("it is for another board".to_owned())),
        // The plan of no moves needs no board to be laid out.
        (Draft::Steps(steps), Layout::Open(open)) if steps.is_empty() => {
            (replay_open(open, &[], with_plan, &task.budget)?, Some(Moves::Listed(Vec::new())))
        }
        (Draft::Steps(steps), _) => replay_steps(stated(), steps, &task.budget)?,
        (Draft::Actions(actions), _) => replay_actions(stated(), &actions).map_err(Refusal::Illegal)?,
    };
    if Some(&cost) != incumbent.cost.as_ref() {
        return Err(Refusal::Illegal("its cost was miscounted".to_owned()));
    }
    Ok(moves.filter(|_| with_plan).map(Plan))
}

/// Returns the cost and the moves. Only large blocks make a replay so slow that it is given up.
fn replay_steps(puzzle: &Arc<Finite>, mut steps: Vec<Step>, budget: &Budget) -> Result<(Int, Option<Moves>), Refusal> {
    let mut recorder = Recorder::new(puzzle);
    let is_slow = puzzle.has_slow_moves();
    let mut grace = None;
    for step in &mut steps {
        if is_slow && let Err(stop) = budget.check() {
            grace.get_or_insert_with(|| Budget::unlimited().time_limit(GRACE)).check().map_err(|_| stop)?;
        }
        *step = recorder.step(*step, WhichLane::Cheapest).map_err(Refusal::Illegal)?;
    }
    Ok((recorder.replay.cost.into(), Some(recorder.finish(steps).map_err(Refusal::Illegal)?.0)))
}

fn replay_actions(puzzle: &Arc<Finite>, actions: &[Action]) -> Result<(Int, Option<Moves>), String> {
    let mut recorder = Recorder::new(puzzle);
    let steps = actions.iter().map(|action| recorder.action(action)).collect::<Result<_, _>>()?;
    Ok((recorder.replay.cost.into(), Some(recorder.finish(steps)?.0)))
}

fn replay_open(puzzle: &Open, entries: &[OpenEntry], with_plan: bool, budget: &Budget) -> Result<Int, Refusal> {
    let cost = match replay_entries(puzzle, entries, budget) {
        Err(Refusal::Stopped(stop)) => match replay_entries(puzzle, entries, &Budget::unlimited().time_limit(GRACE)) {
            Err(Refusal::Stopped(_)) => return Err(stop.into()),
            replayed => replayed?,
        },
        replayed => replayed?,
    };
    let is_late = with_plan && budget.time_left().is_some_and(|left| time_to_write(entries) > left + GRACE);
    if is_late { Err(Stop::Time.into()) } else { Ok(cost) }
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

fn listed(puzzle: &Open, route: OpenPlan) -> Moves {
    let name = |point: &Point| puzzle.space.name(point);
    let one = |step: &Step<Point>| Move::between(puzzle.setting.name(step.label), name(&step.from), name(&step.to));
    let entry = |entry: OpenEntry| match entry {
        OpenEntry::Step(step) => Entry::Move(one(&step)),
        OpenEntry::Repeat { times, shift, steps } => {
            Entry::Repeat(Repeat { times, shift: name(&shift), moves: steps.iter().map(one).collect() })
        }
    };
    Moves::Listed(route.entries.into_iter().map(entry).collect())
}
