//! The last phase of a solve that was asked for a schedule: the plan is made prompt, and gets its times and their bounds.

use std::sync::Arc;
use std::time::Duration;

use super::fleet::Retimer;
use super::options::Options;
use crate::answer::{Answer, Moves, Plan, Schedule, Status};
use crate::budget::{Budget, Stop};
use crate::graph::distances;
use crate::int::Int;
use crate::plain::Replay;
use crate::puzzle::{Count, Finite, Leapers, Piece, Puzzle, Setting, Step, Way};

/// About how long one move takes to be put in order, replayed, timed and written.
const TO_FINISH: Duration = Duration::from_nanos(900);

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
    let retimer =
        (!finite.setting.count.joins_runs()).then(|| Retimer::new(&finite, &steps, options, budget).ok()).flatten();
    let has_choices =
        finite.pieces.len() > finite.setting.labels.len() || finite.pieces.iter().any(|own| own.goal.fixed().is_none());
    let alone = retimer.as_ref().filter(|_| !has_choices).and_then(Retimer::distances);
    let alone = alone.or_else(|| times_alone(&finite, budget).ok()).unwrap_or_default();
    let ceiling = answer.lower_bound.as_ref().map(|bound| options.gap.ceiling(bound)).max(answer.cost.clone());
    let ceiling = ceiling.and_then(|ceiling| ceiling.to_u64()).unwrap_or(u64::MAX);
    let prompt = retimer.and_then(|retimer| retimer.prompt(ceiling, options, budget));
    let steps = prompt.filter(|prompt| adopt(&finite, prompt, ceiling, &mut answer)).unwrap_or(steps);

    answer.schedule = Schedule::earliest(&finite, &steps, options.no_follow).map(|schedule| {
        Box::new(Schedule {
            makespan_bound: alone.iter().copied().max().unwrap_or(0).into(),
            arrivals_bound: alone.iter().copied().map(u128::from).sum::<u128>().into(),
            times: if options.plan { schedule.times } else { Vec::new() },
            ..schedule
        })
    });
    Answer { plan: options.plan.then_some(Plan(Moves::Numbered { puzzle: finite, steps })), ..answer }
}

/// Replays the plan by the plain rules, and only then makes its cost the answer's.
fn adopt(puzzle: &Arc<Finite>, steps: &[Step], ceiling: u64, answer: &mut Answer) -> bool {
    let mut replay = Replay::new(&**puzzle);
    let is_legal =
        steps.iter().all(|step| replay.play(Some(step.label), &step.from, &step.to).is_ok()) && replay.finish().is_ok();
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
    is_sound
}

/// The time that each piece needs to its nearest goal, with nobody in its way.
fn times_alone(puzzle: &Finite, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let count = if puzzle.board.has_lengths() { Count::Length } else { Count::Moves };
    let timed = &Finite { setting: Setting { count, ..(*puzzle.setting).clone() }.into(), ..puzzle.clone() };
    let board = Leapers { puzzle: timed }.compact(budget)?;
    let (_memory, mut times) = (budget.reserve(16 * board.len())?, Vec::new());
    // Labels that follow each other with the same moves and the same list of goals need one search.
    let zone = |piece: &Piece<u32>| piece.goal.cells().filter(|_| piece.goal.fixed().is_none()).map(<[u32]>::as_ptr);
    let way_of = |piece: &Piece<u32>| board.graph.of_label[piece.label as usize] as usize;
    let labels: Vec<_> = board.pieces.chunk_by(|a, b| a.label == b.label).collect();
    for alike in
        labels.chunk_by(|a, b| zone(&a[0]).is_some() && (zone(&a[0]), way_of(&a[0])) == (zone(&b[0]), way_of(&b[0])))
    {
        let Some(goals) = Piece::goals_of(alike[0]) else { continue };
        let starts = alike.iter().flat_map(|own| own.iter()).map(|piece| piece.start as usize);
        budget.check()?;
        match &board.graph.list[way_of(&alike[0][0])] {
            Way::TwoWay(graph) => {
                let all = distances(graph, goals.into_iter().copied(), budget)?;
                times.extend(starts.map(|start| u64::from(all[start])));
            }
            Way::Directed(lanes) => {
                let all = lanes.distances_to(&goals.into_iter().map(|&goal| (goal, 0)).collect::<Vec<_>>(), budget)?;
                times.extend(starts.map(|start| all[start] as u64));
            }
        }
    }
    Ok(times)
}
