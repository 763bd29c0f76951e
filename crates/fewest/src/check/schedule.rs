//! Rules on a schedule: its times keep the rules, its figures are those of its times, and its bounds hold.

use rustc_hash::FxHashMap;

use super::finding::{Doubt, require};
use super::fleet::{Goals, Names};
use super::scope;
use crate::answer::{Entry, Plan, Schedule, Timing};
use crate::budget::Budget;
use crate::int::Int;
use crate::puzzle::{Count, DECIMALS, Finite, Puzzle, Setting};

/// The plan, if there is one, must be legal.
pub(super) fn confirm(puzzle: &Puzzle, schedule: &Schedule, plan: Option<&Plan>, budget: &Budget) -> Result<(), Doubt> {
    let puzzle = puzzle.finite().ok_or_else(|| Doubt::False("a schedule needs a bounded board".to_owned()))?;
    if let Some(feature) = puzzle.features().beyond(scope::SCHEDULE).next() {
        return Err(Doubt::False(format!("no schedule applies to a puzzle with {}", feature.phrase())));
    }
    // A schedule that was read may have fractions where the board has no lengths.
    let own_decimals = if puzzle.board.has_lengths() { DECIMALS } else { 0 };
    let scale = schedule.decimals.checked_sub(own_decimals).and_then(|more| 10i128.checked_pow(more.min(19)));
    let scale = scale.ok_or_else(|| Doubt::False("its times are not in the board's unit".to_owned()))?;

    let timed = plan.filter(|plan| !schedule.times.is_empty() || plan.entries().len() == 0);
    timed.map_or(Ok(()), |plan| confirm_times(&puzzle, schedule, plan, scale, budget))?;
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
    timed.map(drop).ok_or_else(|| Doubt::Unchecked("the answer does not give the times of its moves".to_owned()))
}

fn confirm_times(puzzle: &Finite, schedule: &Schedule, plan: &Plan, scale: i128, budget: &Budget) -> Result<(), Doubt> {
    let times = &schedule.times;
    require(times.len() == plan.entries().len(), || "only some of the moves have times".to_owned())?;
    // When the piece on each cell came there, and the last move out of each cell.
    let (mut came, mut last_out) = (FxHashMap::<u32, i64>::default(), FxHashMap::<u32, usize>::default());
    let mut label_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| (piece.start, piece.label)).collect();
    // When each piece that has left the board did so.
    let (mut gone, mut ticker) = (Vec::new(), budget.ticker());
    for (index, (entry, &Timing { start, end, after })) in plan.entries().zip(times).enumerate() {
        ticker.spend(8)?;
        let Entry::Move(one) = entry else { return Err(Doubt::False("a repeat has no times".to_owned())) };
        let [from, to] = [&one.from, &one.to].map(|cell| puzzle.board.find(cell).map_err(Doubt::False));
        let (from, to, number) = (from?, to?, index + 1);
        let (length, ready) = (i128::from(puzzle.board.length(from, to)) * scale, came.remove(&from).unwrap_or(0));
        require(i128::from(end) - i128::from(start) == length, || {
            format!("move {number} does not last {}", schedule.written(length))
        })?;
        require(start >= ready, || {
            format!("move {number} starts before {}, when its piece is there", schedule.written(ready))
        })?;
        let freeing = last_out.get(&to).copied();
        require(after == freeing, || match freeing {
            Some(other) => format!("move {number} must be after move {}, which frees its target", other + 1),
            None => format!("move {number} is after no move, since none has left its target"),
        })?;
        let freed = freeing.map_or(0, |other| if schedule.no_follow { times[other].end } else { times[other].start });
        require(start >= freed, || {
            format!("move {number} starts before {}, when its target is free", schedule.written(freed))
        })?;
        let label = label_on.remove(&from).ok_or_else(|| Doubt::False(format!("move {number} has no piece")))?;
        last_out.insert(from, index);
        if puzzle.setting.labels[label as usize].leaves_at(to) {
            gone.push(end);
            last_out.insert(to, index);
        } else {
            came.insert(to, end);
            label_on.insert(to, label);
        }
    }
    let makespan = Int::from(came.values().chain(&gone).copied().max().unwrap_or(0));
    let arrivals = Int::from(came.values().chain(&gone).map(|&end| i128::from(end)).sum::<i128>());
    require(makespan == schedule.makespan, || format!("its makespan is {}", schedule.written(makespan.clone())))?;
    require(arrivals == schedule.arrivals, || format!("its arrivals add up to {}", schedule.written(arrivals.clone())))
}

/// The time that each piece needs to its nearest goal, with nobody in its way.
fn times_alone(puzzle: &Finite, budget: &Budget) -> Result<Option<Vec<i64>>, Doubt> {
    let count = if puzzle.board.has_lengths() { Count::Length } else { Count::Moves };
    let timed = Finite { setting: Setting { count, ..(*puzzle.setting).clone() }.into(), ..puzzle.clone() };
    Goals::new(&Names::new(&timed, budget)?, &[], budget)?.of_starts(budget)
}
