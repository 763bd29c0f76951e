//! Rules on a schedule: its times keep the rules, its figures are those of its times, and its bounds hold.

use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_model::answer::{Plan, Schedule, Timing};
use fewest_model::puzzle::{Finite, Puzzle};
use rustc_hash::FxHashMap;

use super::finding::{Doubt, require};
use super::fleet::{Goals, Names};
use super::move_graph::Measure;
use super::plan::{self, Played};
use super::{conflicts, scope};

/// The plan, if there is one, must be legal.
pub(super) fn confirm(puzzle: &Puzzle, schedule: &Schedule, plan: Option<&Plan>, budget: &Budget) -> Result<(), Doubt> {
    let puzzle = puzzle.finite().ok_or_else(|| Doubt::False("a schedule needs a bounded board".to_owned()))?;
    if let Some(feature) = puzzle.features().beyond(scope::SCHEDULE).next() {
        return Err(Doubt::False(format!("no schedule applies to a puzzle with {}", feature.phrase())));
    }
    // A schedule that was read may have fractions where the board has no lengths.
    let scale = schedule.decimals.checked_sub(puzzle.time_decimals()).and_then(|more| 10i128.checked_pow(more.min(19)));
    let scale = scale.ok_or_else(|| Doubt::False("its times are not in the board's unit".to_owned()))?;

    let timed = plan.filter(|plan| !schedule.times.is_empty() || plan.entries().len() == 0);
    if let Some(plan) = timed {
        confirm_times(&puzzle, schedule, plan, scale, budget)?;
    }
    let alone = times_alone(&puzzle, budget)?.ok_or_else(|| Doubt::False("a piece can reach no goal".to_owned()))?;
    let alone = || alone.iter().map(|&time| i128::from(time) * scale);
    let figures = [
        ("makespan", &schedule.makespan, &schedule.makespan_bound, Int::from(alone().max().unwrap_or(0))),
        ("sum of arrivals", &schedule.arrivals, &schedule.arrivals_bound, alone().sum::<i128>().into()),
    ];
    for (name, figure, bound, least) in &figures {
        require(figure >= bound, || format!("its own {name} is below its bound"))?;
        require(*figure >= least, || format!("no {name} is below {}", schedule.written(least.clone())))?;
    }
    if let Some((name, .., least)) = figures.into_iter().find(|(_, _, bound, least)| *bound > least) {
        return Err(Doubt::Unchecked(format!("the distances bound the {name} only by {}", schedule.written(least))));
    }
    if timed.is_none() {
        return Err(Doubt::Unchecked("the answer does not give the times of its moves".to_owned()));
    }
    Ok(())
}

fn confirm_times(
    puzzle: &Arc<Finite>,
    schedule: &Schedule,
    plan: &Plan,
    scale: i128,
    budget: &Budget,
) -> Result<(), Doubt> {
    require(schedule.times.len() == plan.entries().len(), || "only some of the moves have times".to_owned())?;
    let _memory = budget.reserve(schedule.times.len() * size_of::<Played>())?;
    let mut moves = Vec::with_capacity(schedule.times.len());
    plan::on_finite(puzzle, plan, budget, |played| moves.push(played))?;

    let mut arrivals = vec![0; puzzle.pieces.len()];
    let mut ticker = budget.ticker();
    for ((played, &Timing { start, end, .. }), number) in moves.iter().zip(&schedule.times).zip(1usize..) {
        ticker.spend(4)?;
        let lane = played.lane.zip(puzzle.board.table()).map(|(lane, table)| table.get(lane));
        let duration = lane.map_or_else(|| puzzle.board.cost(played.from, played.to), |lane| puzzle.duration(lane));
        let duration = i128::from(duration) * scale;
        require(i128::from(end) - i128::from(start) == duration, || {
            format!("move {number} does not last {}", schedule.written(duration))
        })?;
        let ready = arrivals[played.piece];
        arrivals[played.piece] = end;
        require(start >= ready, || {
            format!("move {number} starts before {}, when its piece is there", schedule.written(ready))
        })?;
    }
    match puzzle.driving().zip(puzzle.setting.spacing.as_deref()) {
        Some((driving, spacing)) => conflicts::confirm(driving, spacing, &moves, schedule, budget)?,
        None => confirm_cells(puzzle, &moves, schedule, budget)?,
    }
    let makespan = Int::from(arrivals.iter().copied().max().unwrap_or(0));
    let arrivals = Int::from(arrivals.into_iter().map(i128::from).sum::<i128>());
    require(makespan == schedule.makespan, || format!("its makespan is {}", schedule.written(makespan.clone())))?;
    require(arrivals == schedule.arrivals, || format!("its arrivals add up to {}", schedule.written(arrivals.clone())))
}

/// Where only cells are held, each move waits for the one that frees its target.
fn confirm_cells(puzzle: &Finite, moves: &[Played], schedule: &Schedule, budget: &Budget) -> Result<(), Doubt> {
    // For each cell: the last move that freed it, and when.
    let mut freed = FxHashMap::<u32, (usize, i64)>::default();
    let mut ticker = budget.ticker();
    for (index, (played, Timing { start, end, after })) in moves.iter().zip(&schedule.times).enumerate() {
        ticker.spend(4)?;
        let number = index + 1;
        match freed.get(&played.to) {
            None => {
                require(after.is_empty(), || format!("move {number} is after no move, since none has left its target"))?
            }
            Some(&(freeing, time)) => {
                require(after[..] == [freeing], || {
                    format!("move {number} must be after move {}, which frees its target", freeing + 1)
                })?;
                require(*start >= time, || {
                    format!("move {number} starts before {}, when its target is free", schedule.written(time))
                })?;
            }
        }
        freed.insert(played.from, (index, if schedule.no_follow { *end } else { *start }));
        if puzzle.label_of(played.piece).leaves_at(played.to) {
            freed.insert(played.to, (index, *end));
        }
    }
    Ok(())
}

/// The time that each piece needs to its nearest goal, with nobody in its way but the pieces that never move.
fn times_alone(puzzle: &Finite, budget: &Budget) -> Result<Option<Vec<i64>>, Doubt> {
    let board = Names::measuring(puzzle, Measure::Time, budget)?;
    Goals::new(&board, &[], budget)?.of_starts(budget)
}
