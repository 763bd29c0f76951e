//! Replays a repeat of any length by making only the rounds in which something can change.
//!
//! The pieces that a round moves all end it displaced by the shift, so among themselves every round is the
//! first one again. A round can differ only where one of their cells comes into line with a piece that
//! stays, passes one, or crosses an edge, and each of those happens at a round that a division finds. Between
//! two such rounds legality is periodic, so one period after each of them, and the last round, stand for all.

use std::collections::BTreeSet;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_base::words::brief;
use num_integer::Integer;

use super::{Replay, World};
use crate::puzzle::{Open, OpenEntry, Point, Space, Step};

/// Why a plan was not accepted.
pub enum Refusal {
    Illegal(String),
    Stopped(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::Stopped(stop)
    }
}

/// The label of a move that names no piece.
pub const ANY_LABEL: u32 = u32::MAX;

/// The cost of a plan on an open board.
pub fn replay_entries(puzzle: &Open, entries: &[OpenEntry], budget: &Budget) -> Result<Int, Refusal> {
    let mut replayer = Replayer { puzzle, replay: Replay::new(puzzle), budget };
    let mut skipped_cost = Int::ZERO;
    let mut ticker = budget.ticker();
    for (entry, number) in entries.iter().zip(1usize..) {
        match entry {
            OpenEntry::Step(step) => {
                ticker.spend(puzzle.move_work() + step.to.heap_bytes())?;
                replayer.play(step).map_err(|why| Refusal::Illegal(format!("move {number}: {why}")))?;
            }
            OpenEntry::Repeat { times, shift, steps } => {
                let skipped = replayer.repeat(times, shift, steps).map_err(|refusal| match refusal {
                    Refusal::Illegal(why) => Refusal::Illegal(format!("repeat {number}: {why}")),
                    stopped => stopped,
                });
                skipped_cost = skipped_cost + skipped?;
            }
        }
    }
    replayer.replay.finish().map_err(Refusal::Illegal)?;
    Ok(skipped_cost + Int::from(replayer.replay.cost))
}

struct Replayer<'a> {
    puzzle: &'a Open,
    replay: Replay<'a, Open>,
    budget: &'a Budget,
}

impl Replayer<'_> {
    fn play(&mut self, step: &Step<Point>) -> Result<usize, String> {
        if !self.puzzle.space.contains(&step.to) {
            return Err(format!("{} is off the board", brief(&self.puzzle.space.name(&step.to).to_string())));
        }
        self.replay.play(Some(step.label).filter(|&label| label != ANY_LABEL), &step.from, &step.to)
    }

    /// Makes one round, counted from 0, and returns the piece of each move.
    fn round(&mut self, round: &Int, shift: &Point, steps: &[Step<Point>]) -> Result<Vec<usize>, Refusal> {
        let offset = shift.times(round);
        let play = |step: &Step<Point>| {
            self.budget.check()?;
            self.play(&step.shifted(&offset))
                .map_err(|why| Refusal::Illegal(format!("round {}: {why}", brief(&(round + 1).to_string()))))
        };
        steps.iter().map(play).collect()
    }

    /// Makes a repeat, and returns the cost of the rounds that were skipped.
    fn repeat(&mut self, times: &Int, shift: &Point, steps: &[Step<Point>]) -> Result<Int, Refusal> {
        if *times < 0 {
            return Err(Refusal::Illegal("the number of rounds is negative".to_owned()));
        }
        if *times == 0 || steps.is_empty() {
            return Ok(Int::ZERO);
        }
        let before = self.replay.position.cells().to_vec();
        let movers: BTreeSet<usize> = self.round(&Int::ZERO, shift, steps)?.into_iter().collect();
        if movers.iter().any(|&piece| self.replay.position.cells()[piece] != before[piece].plus(shift)) {
            return Err(Refusal::Illegal(
                "a piece that the round moves does not end it displaced by the shift".to_owned(),
            ));
        }
        let staying: Vec<&Point> =
            (0..before.len()).filter(|piece| !movers.contains(piece)).map(|piece| &before[piece]).collect();

        let mut next = Int::ONE;
        let mut round_cost = 0;
        let mut skipped = Int::ZERO;
        let period = self.period().unwrap_or_else(|| times.clone());
        for critical in self.critical_rounds(times, shift, steps, &staying)? {
            let first = &critical - 1;
            if first > next {
                // Round 1 has been made, and every later one costs what it did.
                let cost = (&first - &next) * round_cost;
                let turns = Int::from(self.puzzle.setting.alternate.len().max(1));
                let mut cells = self.replay.position.cells().to_vec();
                movers.iter().for_each(|&piece| cells[piece] = before[piece].plus(&shift.times(&first)));
                let turn = (&cost + self.replay.position.turn as i64).div_mod(&turns).1.to_u64().unwrap_or(0);
                self.replay.position.teleport(self.puzzle, cells, turn as usize);
                skipped = skipped + cost;
                next = first;
            }
            let end = (critical + 2 + &period).min(times.clone());
            while next < end {
                let cost = self.replay.cost;
                self.round(&next, shift, steps)?;
                round_cost = (self.replay.cost - cost) as i64;
                next = next + 1;
            }
        }
        Ok(skipped)
    }

    /// After how many rounds legality repeats while nothing is crossed; `None` if every round must be made.
    fn period(&self) -> Option<Int> {
        let setting = &self.puzzle.setting;
        let mut period = setting.alternate.len().max(1) as i64;
        for motion in setting.rules.iter().flat_map(|rule| rule.motions()).filter(|motion| !motion.gait.leaps()) {
            // A mirror attack depends on where three pieces stand, which the critical rounds do not cover.
            if setting.no_attack && motion.gait.mirrors() {
                return None;
            }
            // An offset such as [0, 2] meets only every other cell of its line.
            let stride = i64::from(motion.dx.gcd(&motion.dy));
            period = period.checked_mul(stride / period.gcd(&stride))?;
        }
        Some(period.into())
    }

    /// The first round, the last, and each near which a cell that matters to a move meets a piece's line or an edge.
    fn critical_rounds(
        &self,
        times: &Int,
        shift: &Point,
        steps: &[Step<Point>],
        staying: &[&Point],
    ) -> Result<BTreeSet<Int>, Stop> {
        let mut rounds = BTreeSet::from([Int::ZERO, times - 1]);
        let mut add = |distance: Int, pace: &Int| {
            rounds.extend((*pace != 0).then(|| distance.div_floor(pace)).filter(|round| *round > 0 && round < times));
        };
        let cross = |a: &Point, b: &Point| &a.x * &b.y - &a.y * &b.x;
        let on_line = self.puzzle.space == Space::Line;
        let motions = self
            .puzzle
            .setting
            .rules
            .iter()
            .flat_map(|rule| rule.motions())
            .filter(|motion| !on_line || motion.dy == 0);
        let units: BTreeSet<Point> = motions.map(|motion| Point::new(motion.dx, motion.dy)).collect();
        let mut ticker = self.budget.ticker();
        for (step, unit) in steps.iter().flat_map(|step| units.iter().map(move |unit| (step, unit))) {
            let sum = step.from.plus(&step.to);
            let middle = Point::new(sum.x.div_floor(&2.into()), sum.y.div_floor(&2.into()));
            // A move looks at most two offsets beyond a piece, and a mirror's hurdle is at its middle.
            let around = [&step.from, &step.to]
                .into_iter()
                .flat_map(|end| (-2..=2).map(|steps| end.plus(&unit.times(&steps.into()))));
            for anchor in around.chain([middle]) {
                ticker.spend(staying.len() + 1 + anchor.heap_bytes())?;
                if let Space::Rectangle { width, height } = &self.puzzle.space {
                    for (at, size, pace) in [(&anchor.x, width, &shift.x), (&anchor.y, height, &shift.y)] {
                        add(-at, pace);
                        add(size - at, pace);
                    }
                }
                for offset in staying.iter().map(|cell| cell.minus(&anchor)) {
                    add(cross(&offset, unit), &cross(shift, unit));
                    if cross(&offset, shift) == 0 {
                        if shift.x == 0 { add(offset.y, &shift.y) } else { add(offset.x, &shift.x) }
                    }
                }
            }
        }
        Ok(rounds)
    }
}
