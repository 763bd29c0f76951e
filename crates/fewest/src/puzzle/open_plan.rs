//! Plans on an open board, where a few moves may be repeated any number of times.

use super::{Point, Step};
use crate::int::Int;

/// One move, or `times` rounds of `steps`, each shifted by `shift` from the one before.
#[derive(Clone, Debug)]
pub(crate) enum Leg {
    Step(Step<Point>),
    Repeat { times: Int, shift: Point, steps: Vec<Step<Point>> },
}

impl Step<Point> {
    pub(crate) fn shifted(&self, offset: &Point) -> Step<Point> {
        Step { label: self.label, from: self.from.plus(offset), to: self.to.plus(offset) }
    }
}

/// Builds a plan, writing short repeats out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    pub(crate) legs: Vec<Leg>,
}

impl Route {
    pub(crate) fn step(&mut self, step: Step<Point>) {
        self.legs.push(Leg::Step(step));
    }

    pub(crate) fn repeat(&mut self, times: Int, shift: Point, steps: Vec<Step<Point>>) {
        /// Up to this many moves read better one by one.
        const WRITTEN_OUT: i64 = 8;
        match times.to_i64().filter(|&times| times <= 1 || times <= WRITTEN_OUT / steps.len() as i64) {
            Some(times) => (0..times).for_each(|round| {
                let offset = shift.times(&round.into());
                self.legs.extend(steps.iter().map(|step| Leg::Step(step.shifted(&offset))));
            }),
            None => self.legs.push(Leg::Repeat { times, shift, steps }),
        }
    }

    /// Appends the moves that undo `other`.
    pub(crate) fn undo(&mut self, other: Route) {
        let back = |Step { label, from, to }| Step { label, from: to, to: from };
        self.legs.extend(other.legs.into_iter().rev().map(|leg| match leg {
            Leg::Step(step) => Leg::Step(back(step)),
            Leg::Repeat { times, shift, steps } => {
                let last = shift.times(&(&times - 1));
                let steps = steps.iter().rev().map(|step| back(step.shifted(&last))).collect();
                Leg::Repeat { times, shift: Point { x: -shift.x, y: -shift.y }, steps }
            }
        }));
    }
}
