//! The last phase of a solve that was asked for a schedule: the plan is made prompt, and gets its times and their bounds.

use std::sync::Arc;
use std::time::Duration;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_fleet::{Retimer, times_alone};
use fewest_model::answer::{Answer, Plan, Schedule, Status};
use fewest_model::plain::{Replay, WhichLane, lanes_of};
use fewest_model::puzzle::{Finite, Puzzle, Step};
use fewest_portfolio::Options;

/// About how long one move takes to be put in order, replayed, timed and written.
const TO_FINISH: Duration = Duration::from_nanos(1800);

/// The options for finding the plan. The cost comes first, so the schedule gets two fifths of the time at most.
pub(super) fn for_planning(options: &Options, budget: &Budget) -> Options {
    let most = budget.time_left().map(|left| left / 5 * 2).into_iter().chain(options.schedule_time).min();
    Options { plan: true, schedule_time: most, ..options.clone() }
}

/// The answer with a schedule, if it has a plan. A schedule must apply to the puzzle.
pub(super) fn add(puzzle: &Puzzle, mut answer: Answer, options: &Options, budget: &Budget) -> Answer {
    let finite = puzzle.finite().expect("a schedule applies");
    let Some(steps) = answer.plan.as_ref().and_then(|plan| plan.steps_on(&finite)).map(|steps| steps.into_owned())
    else {
        return answer;
    };
    let finishing = TO_FINISH * steps.len().try_into().unwrap_or(u32::MAX);
    let left = budget.time_left().into_iter().chain(options.schedule_time).min();
    let budget = &budget.slice(left.map_or(Duration::MAX, |left| left.saturating_sub(finishing)));

    // Under runs the order of moves is the cost, so it stays.
    let lanes = lanes_of(&finite, &steps);
    let retimer = (!finite.setting.count.joins_runs())
        .then(|| Retimer::new(&finite, &steps, &lanes, options, budget).ok())
        .flatten();
    let has_choices = finite.pieces.len() > finite.setting.labels.len()
        || finite.pieces.iter().any(|piece| piece.goal.fixed().is_none());
    let alone = retimer.as_ref().filter(|_| !has_choices).and_then(Retimer::distances);
    let alone = alone.or_else(|| times_alone(&finite, budget).ok()).unwrap_or_default();
    let ceiling = ceiling(&answer, options);
    let prompt = retimer.and_then(|retimer| retimer.prompt(ceiling, options, budget));
    let adopted =
        prompt.and_then(|(steps, lanes)| Some((adopt(&finite, &steps, &lanes, ceiling, &mut answer)?, steps)));
    let (lanes, steps) = adopted.unwrap_or((lanes, steps));

    answer.schedule = Schedule::earliest(&finite, &steps, &lanes, options.no_follow).map(|schedule| {
        Box::new(Schedule {
            makespan_bound: alone.iter().copied().max().unwrap_or(0).into(),
            arrivals_bound: alone.iter().copied().map(u128::from).sum::<u128>().into(),
            times: if options.plan { schedule.times } else { Vec::new() },
            ..schedule
        })
    });
    Answer { plan: options.plan.then(|| Plan::of_steps(&finite, steps, &lanes).expect("the plan is legal")), ..answer }
}

/// The most that a prompter plan may cost: all that the gap allows, or 1% more than a plan that is beyond the gap.
fn ceiling(answer: &Answer, options: &Options) -> u64 {
    let [cost, within_gap] = [answer.cost.clone(), answer.lower_bound.as_ref().map(|bound| options.gap.ceiling(bound))]
        .map(|amount| amount.and_then(|amount| amount.to_u64()).unwrap_or(u64::MAX));
    if cost <= within_gap { within_gap } else { cost.saturating_add(cost / 100) }
}

/// Replays the plan by the plain rules, and only then makes its cost the answer's. Returns the lanes that it takes.
///
/// `wanted` are its moves' lanes, unless each takes the cheapest.
fn adopt(puzzle: &Arc<Finite>, steps: &[Step], wanted: &[u32], ceiling: u64, answer: &mut Answer) -> Option<Vec<u32>> {
    let mut replay = Replay::new(&**puzzle);
    let mut lanes = Vec::new();
    let is_playable = steps.iter().enumerate().all(|(index, step)| {
        let lane = wanted.get(index).copied().map_or(WhichLane::Cheapest, WhichLane::Number);
        let played = replay.play_by(Some(step.label), &step.from, &step.to, lane);
        lanes.extend(replay.lane);
        played.is_ok()
    });
    let is_legal = is_playable && replay.finish().is_ok();
    let cost = Some(Int::from(replay.cost));
    let is_sound = is_legal && replay.cost <= ceiling.into() && cost >= answer.lower_bound;
    debug_assert!(is_sound, "a prompt plan failed its replay");
    if is_sound {
        (answer.status, answer.stopped) = match cost == answer.lower_bound {
            true => (Status::Optimal, None),
            false => (Status::Feasible, answer.stopped.or(Some(Stop::Gap))),
        };
        answer.cost = cost;
    }
    is_sound.then_some(lanes)
}
