//! Reads a schedule back: its figures, and the times of its moves.

use fewest_base::decimal;
use fewest_base::int::Int;

use crate::answer::{Entry, Plan, Schedule, Timing};
use crate::puzzle::{DECIMALS, Layout, Puzzle, Step};
use crate::schedule;

/// A number in thousandths. What is finer must be only the noise of a float.
pub(super) fn thousandths(digits: &str) -> Result<Int, String> {
    let millionths = decimal::scaled(digits, 2 * DECIMALS)
        .ok_or_else(|| format!("{} is not a number", fewest_base::words::quoted(digits)))?
        .0;
    millionths
        .div_exact(&1000.into())
        .ok_or_else(|| format!("{} is finer than a thousandth", fewest_base::words::quoted(digits)))
}

/// The clearance that an answer says it keeps, in thousandths.
pub(super) fn read_clearance(digits: &str) -> Result<u64, String> {
    thousandths(digits)?.to_u64().ok_or_else(|| format!("{} is no clearance", fewest_base::words::quoted(digits)))
}

/// What an answer says of its schedule, in thousandths.
#[derive(Default)]
pub(super) struct Stated {
    /// In the order of [`Schedule::KEYS`].
    pub(super) figures: [Option<Int>; 4],
    pub(super) no_follow: bool,
    times: Vec<Timing>,
}

impl Stated {
    /// `after` counts moves from 0.
    pub(super) fn push(&mut self, [start, end]: [&str; 2], after: Vec<Int>) -> Result<(), String> {
        let time = |digits| thousandths(digits)?.to_i64().ok_or_else(|| "this time is beyond 9 times 10^15".to_owned());
        // No move has such an index, so `check` finds it false.
        let index = |index: Int| index.to_u64().and_then(|index| index.try_into().ok()).unwrap_or(usize::MAX);
        let after = after.into_iter().map(index).collect();
        self.times.push(Timing { start: time(start)?, end: time(end)?, after });
        Ok(())
    }

    /// Reads what follows `Schedule:`, as in `makespan 9 (at least 7), arrivals 20 (at least 12), no following`.
    pub(super) fn read_line(&mut self, line: &str) -> Result<(), String> {
        let line = line.to_lowercase();
        let words: Vec<&str> = line.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', ';'])).collect();
        let mut words = &words[..];
        let mut figure = None;
        while !words.is_empty() {
            let (index, digits, rest) = match (words, figure) {
                (["makespan", digits, rest @ ..], _) => (0, digits, rest),
                (["arrivals", digits, rest @ ..], _) => (1, digits, rest),
                (["at", "least", digits, rest @ ..], Some(figure @ (0 | 1))) => (figure + 2, digits, rest),
                (["no", "following"], _) => {
                    self.no_follow = true;
                    break;
                }
                _ => {
                    return Err(
                        "a schedule is stated as in `Schedule: makespan 9 (at least 7), arrivals 20 (at least 12)`"
                            .to_owned(),
                    );
                }
            };
            if self.figures[index].replace(thousandths(digits)?).is_some() {
                return Err(format!("the schedule's {} is stated twice", Schedule::KEYS[index]));
            }
            words = rest;
            figure = Some(index);
        }
        Ok(())
    }

    /// Takes `(time 0 to 2.5, after move 3)` off the end of a move's line, and returns the rest.
    pub(super) fn read_time<'a>(&mut self, line: &'a str) -> Result<&'a str, String> {
        let Some((rest, time)) = line.strip_suffix(')').and_then(|line| line.rsplit_once("(time ")) else {
            return Ok(line);
        };
        let form = || "a move's time is stated as in `(time 0 to 2.5, after move 3)`".to_owned();
        match time.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
            [start, "to", end] => self.push([start, end], Vec::new()),
            [start, "to", end, "after", "move" | "moves", ref numbers @ ..] if !numbers.is_empty() => {
                let indices = numbers.iter().map(|number| number.parse::<Int>().map(|number| number - 1));
                self.push([start, end], indices.collect::<Result<_, _>>().map_err(|_| form())?)
            }
            _ => Err(form()),
        }
        .map(|()| rest)
    }

    /// `None` if it claims nothing. A figure that is left out claims no more than the times do.
    pub(super) fn finish(self, puzzle: &Puzzle, plan: Option<&Plan>) -> Option<Box<Schedule>> {
        let Stated { figures, no_follow, mut times } = self;
        if times.is_empty() && figures.iter().all(Option::is_none) {
            return None;
        }
        let lacks_figure = figures[..2].contains(&None);
        let came = plan.filter(|_| lacks_figure).and_then(|plan| arrivals_of(puzzle, plan, &times)).unwrap_or_default();
        let [makespan, arrivals, makespan_bound, arrivals_bound] = figures;
        let mut figures = [
            makespan.unwrap_or_else(|| came.iter().copied().max().unwrap_or(0).into()),
            arrivals.unwrap_or_else(|| came.iter().sum::<i128>().into()),
            makespan_bound.unwrap_or(Int::ZERO),
            arrivals_bound.unwrap_or(Int::ZERO),
        ];
        let is_whole = !matches!(&puzzle.0, Layout::Finite(finite) if finite.durations().decimals > 0)
            && times.iter().all(|timing| timing.start % 1000 == 0 && timing.end % 1000 == 0)
            && figures.iter().all(|figure| figure.div_exact(&1000.into()).is_some());
        if is_whole {
            times.iter_mut().for_each(|timing| (timing.start, timing.end) = (timing.start / 1000, timing.end / 1000));
            figures = figures.map(|figure| figure.div_floor(&1000.into()));
        }
        let ([makespan, arrivals, makespan_bound, arrivals_bound], decimals) =
            (figures, if is_whole { 0 } else { DECIMALS });
        Some(Box::new(Schedule { makespan, arrivals, makespan_bound, arrivals_bound, no_follow, decimals, times }))
    }
}

/// Each piece's arrival in thousandths. `None` if the moves are none of this puzzle's, which `check` then says.
fn arrivals_of(puzzle: &Puzzle, plan: &Plan, times: &[Timing]) -> Option<Vec<i128>> {
    let puzzle = puzzle.finite()?;
    // A typed move need not name its piece.
    let step = |entry: Entry| match entry {
        Entry::Move(one) => {
            Some(Step { label: 0, from: puzzle.board.find(&one.from).ok()?, to: puzzle.board.find(&one.to).ok()? })
        }
        Entry::Repeat(_) => None,
    };
    let steps: Vec<Step> = plan.entries().map(step).collect::<Option<_>>()?;
    let movers = schedule::movers(&puzzle, &steps)?;
    let stays = schedule::stays(&puzzle, &steps, &movers);
    let scale = 10i128.pow(DECIMALS - puzzle.durations().decimals);
    Some(schedule::arrivals(&puzzle, &movers, &stays, times, scale))
}
