//! Rules on a schedule: its times keep the rules, its figures are those of its times, and its bounds hold.
//!
//! All times here are in thousandths.

use std::collections::BTreeMap;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::int::Int;
use fewest_base::words::quoted;
use fewest_model::answer::{Plan, Schedule, Timing};
use fewest_model::plain::Driving;
use fewest_model::puzzle::{DECIMALS, Finite, Puzzle};
use rustc_hash::FxHashMap;

use super::finding::{Doubt, require};
use super::fleet::{Goals, Names};
use super::move_graph::Measure;
use super::plan::{self, Played};
use super::times::{self, Traveller};
use super::{conflicts, scope};

/// The plan, if there is one, must be legal.
pub(super) fn confirm(puzzle: &Puzzle, schedule: &Schedule, plan: Option<&Plan>, budget: &Budget) -> Result<(), Doubt> {
    let puzzle = puzzle.finite().ok_or_else(|| Doubt::False("a schedule needs a bounded board".to_owned()))?;
    if let Some(feature) = puzzle.features().beyond(scope::SCHEDULE).next() {
        return Err(Doubt::False(format!("no schedule applies to a puzzle with {}", feature.phrase())));
    }
    let finer = || Doubt::Unchecked("its times are finer than a thousandth".to_owned());
    let unit = 10i128.pow(DECIMALS.checked_sub(schedule.decimals).ok_or_else(finer)?);
    let [makespan, arrivals, makespan_bound, arrivals_bound] =
        [&schedule.makespan, &schedule.arrivals, &schedule.makespan_bound, &schedule.arrivals_bound]
            .map(|figure| figure * &Int::from(unit));

    let timed = plan.filter(|plan| !schedule.times.is_empty() || plan.entries().len() == 0);
    if let Some(plan) = timed {
        let [last, sum] = last_and_sum(confirm_times(&puzzle, schedule, plan, unit, budget)?);
        require(last == makespan, || format!("its makespan is {}", written(last.clone())))?;
        require(sum == arrivals, || format!("its arrivals add up to {}", written(sum.clone())))?;
    }
    let alone = arrivals_alone(&puzzle, budget)?.ok_or_else(|| Doubt::False("a piece can reach no goal".to_owned()))?;
    let [last_alone, sum_alone] = last_and_sum(alone);
    let figures =
        [("makespan", makespan, makespan_bound, last_alone), ("sum of arrivals", arrivals, arrivals_bound, sum_alone)];
    for (name, figure, bound, least) in &figures {
        require(figure >= bound, || format!("its own {name} is below its bound"))?;
        require(figure >= least, || format!("no {name} is below {}", written(least.clone())))?;
    }
    if let Some((name, .., least)) = figures.into_iter().find(|(_, _, bound, least)| bound > least) {
        return Err(Doubt::Unchecked(format!("the distances bound the {name} only by {}", written(least))));
    }
    if timed.is_none() {
        return Err(Doubt::Unchecked("the answer does not give the times of its moves".to_owned()));
    }
    Ok(())
}

fn written(thousandths: impl Into<Int>) -> String {
    decimal::written(&thousandths.into(), DECIMALS)
}

fn last_and_sum(arrivals: Vec<i128>) -> [Int; 2] {
    [arrivals.iter().copied().max().unwrap_or(0).into(), arrivals.iter().sum::<i128>().into()]
}

/// When a move is made.
struct Span {
    start: i128,
    end: i128,
    /// If it takes its piece off the board: when that has waited at its last stops, and is gone.
    gone: Option<i128>,
}

/// Each piece's arrival, if the times keep the rules. One of the schedule's times is `unit` thousandths.
fn confirm_times(
    puzzle: &Arc<Finite>,
    schedule: &Schedule,
    plan: &Plan,
    unit: i128,
    budget: &Budget,
) -> Result<Vec<i128>, Doubt> {
    require(schedule.times.len() == plan.entries().len(), || "only some of the moves have times".to_owned())?;
    let _memory = budget.reserve(schedule.times.len() * (size_of::<Played>() + size_of::<Span>()))?;
    let mut moves = Vec::with_capacity(schedule.times.len());
    plan::on_finite(puzzle, plan, budget, |played| moves.push(played))?;

    let mut travellers: Vec<_> = (0..puzzle.pieces.len()).map(|piece| Traveller::on_start(puzzle, piece)).collect();
    let mut last_ends = vec![0; travellers.len()];
    let mut spans = Vec::with_capacity(moves.len());
    let mut ticker = budget.ticker();
    for ((played, timing), number) in moves.iter().zip(&schedule.times).zip(1usize..) {
        ticker.spend(4)?;
        let start = i128::from(timing.start) * unit;
        let end = i128::from(timing.end) * unit;
        let speed = puzzle.label_of(played.piece).speed;
        let duration = match played.lane.zip(puzzle.board.table()) {
            Some((lane, table)) => times::along(puzzle, table.get(lane), speed),
            None => times::over(puzzle, puzzle.board.cost(played.from, played.to), speed),
        };
        require(end - start == duration.into(), || format!("move {number} does not last {}", written(duration)))?;
        let traveller = &mut travellers[played.piece];
        require(start >= traveller.ready, || {
            let event = match traveller.ready {
                ready if ready == last_ends[played.piece] => "is there",
                ready if ready == traveller.arrival => "has waited at its stop",
                _ => "is ready",
            };
            format!("move {number} starts before {}, when its piece {event}", written(traveller.ready))
        })?;
        traveller.stand(played.to, end);
        last_ends[played.piece] = end;
        spans.push(Span { start, end, gone: traveller.leaves_from(played.to).then_some(traveller.arrival) });
    }
    match puzzle.driving().zip(puzzle.setting.spacing.as_deref()) {
        Some((driving, spacing)) => {
            conflicts::confirm(driving, spacing, &moves, schedule, budget)?;
            confirm_exits(driving, &moves, &spans, budget)?;
        }
        None => confirm_cells(&moves, &spans, schedule, budget)?,
    }
    Ok(travellers.iter().map(|traveller| traveller.arrival).collect())
}

/// Where only cells are held, each move waits for the one that frees its target.
fn confirm_cells(moves: &[Played], spans: &[Span], schedule: &Schedule, budget: &Budget) -> Result<(), Doubt> {
    // For each cell: the last move that freed it, and when.
    let mut freed = FxHashMap::<u32, (usize, i128)>::default();
    let mut ticker = budget.ticker();
    for (index, ((played, span), Timing { after, .. })) in moves.iter().zip(spans).zip(&schedule.times).enumerate() {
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
                require(span.start >= time, || {
                    format!("move {number} starts before {}, when its target is free", written(time))
                })?;
            }
        }
        freed.insert(played.from, (index, if schedule.no_follow { span.end } else { span.start }));
        if let Some(gone) = span.gone {
            freed.insert(played.to, (index, gone));
        }
    }
    Ok(())
}

/// A vehicle that waits on its exit still stands there. Any other wait ends with a move, which later ones conflict with.
fn confirm_exits(driving: Driving<'_>, moves: &[Played], spans: &[Span], budget: &Budget) -> Result<(), Doubt> {
    // For each exit: when the last vehicle that waited there is gone.
    let mut exits = BTreeMap::<u32, i128>::new();
    let mut ticker = budget.ticker();
    for ((played, span), number) in moves.iter().zip(spans).zip(1usize..) {
        ticker.spend(1 + exits.len())?;
        let lane = driving.table.get(played.lane.expect("a move on such a board has its lane"));
        for (&exit, &gone) in exits.iter().filter(|&(_, &gone)| span.start < gone) {
            require(exit != played.to && !driving.shuts(lane, exit), || {
                let exit = quoted(&driving.network.names[exit as usize]);
                format!("move {number} starts before {}, when the vehicle that waits on {exit} has left", written(gone))
            })?;
        }
        if let Some(gone) = span.gone.filter(|&gone| gone > span.end) {
            exits.insert(played.to, gone);
        }
    }
    Ok(())
}

/// When each piece could arrive on its nearest goal, with nobody in its way but the pieces that never move.
fn arrivals_alone(puzzle: &Finite, budget: &Budget) -> Result<Option<Vec<i128>>, Doubt> {
    let all_last_alike = !puzzle.board.has_lengths() && puzzle.board.table().is_none();
    let board = Names::measuring(puzzle, if all_last_alike { Measure::Moves } else { Measure::Time }, budget)?;
    let Some(distances) = Goals::new(&board, &[], budget)?.of_starts(budget)? else { return Ok(None) };
    let arrival = |(piece, distance): (usize, i64)| {
        let unit = if all_last_alike { times::over(puzzle, 1, puzzle.label_of(piece).speed) } else { 1 };
        Traveller::on_start(puzzle, piece).arrival_after(i128::from(distance) * i128::from(unit))
    };
    Ok(Some(distances.into_iter().enumerate().map(arrival).collect()))
}
