//! Plans on an open board, where a few moves may be repeated any number of times.

use fewest_base::int::Int;

use super::{Point, Step};

/// One move, or `times` rounds of `steps`, each shifted by `shift` from the one before.
#[derive(Clone, Debug)]
pub enum OpenEntry {
    Step(Step<Point>),
    Repeat { times: Int, shift: Point, steps: Vec<Step<Point>> },
}

impl Step<Point> {
    pub fn shifted(&self, offset: &Point) -> Step<Point> {
        Step { label: self.label, from: self.from.plus(offset), to: self.to.plus(offset) }
    }
}

/// Builds a plan, writing short repeats out.
#[derive(Clone, Debug, Default)]
pub struct OpenPlan {
    pub entries: Vec<OpenEntry>,
}

impl OpenPlan {
    pub fn step(&mut self, step: Step<Point>) {
        self.entries.push(OpenEntry::Step(step));
    }

    pub fn repeat(&mut self, times: Int, shift: Point, steps: Vec<Step<Point>>) {
        /// Up to this many moves read better one by one.
        const WRITTEN_OUT: i64 = 8;
        match times.to_i64().filter(|&times| times <= 1 || times <= WRITTEN_OUT / steps.len() as i64) {
            Some(times) => (0..times).for_each(|round| {
                let offset = shift.times(&round.into());
                self.entries.extend(steps.iter().map(|step| OpenEntry::Step(step.shifted(&offset))));
            }),
            None => self.entries.push(OpenEntry::Repeat { times, shift, steps }),
        }
    }

    /// Appends the moves that undo `other`.
    pub fn undo(&mut self, other: OpenPlan) {
        let back = |Step { label, from, to }| Step { label, from: to, to: from };
        self.entries.extend(other.entries.into_iter().rev().map(|entry| match entry {
            OpenEntry::Step(step) => OpenEntry::Step(back(step)),
            OpenEntry::Repeat { times, shift, steps } => {
                let last = shift.times(&(&times - 1));
                let steps = steps.iter().rev().map(|step| back(step.shifted(&last))).collect();
                OpenEntry::Repeat { times, shift: Point { x: -shift.x, y: -shift.y }, steps }
            }
        }));
    }
}
