//! A step piece or a chess piece alone on a rectangle, the line or the plane, in a constant number of operations.

use super::frame::{Frame, Pen};
use super::{bishop, knight};
use crate::int::Int;
use crate::puzzle::{Named, OpenPlan, Point, Rule, Space};

/// A rule whose distances on an empty board are known.
#[derive(Clone, Copy)]
pub(crate) struct Formula(Named);

impl Formula {
    #[inline]
    pub(crate) fn of(rule: &Rule) -> Option<Formula> {
        rule.name().filter(|name| name.has_formula()).map(Formula)
    }

    pub(crate) fn name(self) -> Named {
        self.0
    }

    /// The fewest moves, or `None` if the goal cannot be reached.
    #[inline]
    pub(crate) fn distance(self, space: &Space, start: &Point, goal: &Point) -> Option<Int> {
        self.trip(&Frame::new(space, start, goal), None)
    }

    /// Appends a shortest plan for a goal that can be reached.
    pub(crate) fn plan(self, space: &Space, label: u32, start: &Point, goal: &Point, route: &mut OpenPlan) {
        let frame = Frame::new(space, start, goal);
        self.trip(&frame, Some(&mut frame.pen(label, route)));
    }

    #[inline]
    fn trip(self, frame: &Frame<'_>, pen: Option<&mut Pen<'_>>) -> Option<Int> {
        let Frame { long, short, .. } = frame;
        Some(match self.0 {
            _ if *long == 0 => Int::ZERO,
            Named::Bishop => bishop::trip(frame, pen)?,
            Named::Knight => knight::trip(frame, pen)?,
            Named::Step | Named::King => {
                let (straight, aside) = if self.0 == Named::Step { (long.clone(), 0) } else { (long - short, 1) };
                if let Some(pen) = pen {
                    pen.repeat(straight.clone(), &[Point::new(1, 0)]);
                    pen.repeat(short.clone(), &[Point::new(aside, 1)]);
                }
                straight + short
            }
            Named::Queen if long == short => {
                pen.into_iter().for_each(|pen| pen.go(long.clone(), short.clone()));
                Int::ONE
            }
            _ => {
                if let Some(pen) = pen {
                    pen.go(long.clone(), 0);
                    pen.go(0, short.clone());
                }
                (1 + i64::from(*short != 0)).into()
            }
        })
    }
}
