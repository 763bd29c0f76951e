//! One piece's trip, turned and reflected so that every formula has one case.

use fewest_base::int::Int;
use fewest_model::puzzle::{OpenPlan, Point, Space, Step};

/// How far the board goes on behind the start and ahead of it along one axis; `None` is endless.
pub(super) type Room = [Option<Int>; 2];

/// The start is the origin, and the goal is at `long` ≥ `short` ≥ 0.
pub(super) struct Frame<'a> {
    pub(super) long: Int,
    pub(super) short: Int,
    space: &'a Space,
    start: &'a Point,
    /// The direction of the goal in x and in y.
    signs: [i64; 2],
    /// Whether the long axis is y.
    is_turned: bool,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(super) fn new(space: &'a Space, start: &'a Point, goal: &Point) -> Frame<'a> {
        let Point { x, y } = goal.minus(start);
        let signs = [x.signum() | 1, y.signum() | 1];
        let (x, y) = (x.abs(), y.abs());
        let is_turned = y > x;
        let (long, short) = if is_turned { (y, x) } else { (x, y) };
        Frame { long, short, space, start, signs, is_turned }
    }

    #[inline]
    fn room(&self, is_y: bool) -> Room {
        let (at, size) = match self.space {
            Space::Rectangle { height, .. } if is_y => (&self.start.y, height),
            Space::Rectangle { width, .. } => (&self.start.x, width),
            Space::Line if is_y => return [Some(Int::ZERO), Some(Int::ZERO)],
            _ => return [None, None],
        };
        let below = Some(at.clone());
        let above = Some(size - at - 1);
        if self.signs[usize::from(is_y)] > 0 { [below, above] } else { [above, below] }
    }

    pub(super) fn long_room(&self) -> Room {
        self.room(self.is_turned)
    }

    #[inline]
    pub(super) fn short_room(&self) -> Room {
        self.room(!self.is_turned)
    }

    /// The board's offset for one in this frame.
    fn offset(&self, Point { x: long, y: short }: &Point) -> Point {
        let (x, y) = if self.is_turned { (short, long) } else { (long, short) };
        Point { x: x * self.signs[0], y: y * self.signs[1] }
    }

    pub(super) fn pen<'b>(&'b self, label: u32, route: &'b mut OpenPlan) -> Pen<'b> {
        Pen { frame: self, label, at: self.start.clone(), route }
    }
}

/// Writes moves that are given in a frame's own offsets into a route on the board.
pub(super) struct Pen<'a> {
    frame: &'a Frame<'a>,
    label: u32,
    at: Point,
    route: &'a mut OpenPlan,
}

impl Pen<'_> {
    /// Makes one move, unless the offset is zero.
    pub(super) fn go(&mut self, long: impl Into<Int>, short: impl Into<Int>) {
        let offset = Point::new(long, short);
        if offset != Point::new(0, 0) {
            let to = self.at.plus(&self.frame.offset(&offset));
            let from = std::mem::replace(&mut self.at, to.clone());
            self.route.step(Step { label: self.label, from, to });
        }
    }

    pub(super) fn repeat(&mut self, times: Int, offsets: &[Point]) {
        let mut end = self.at.clone();
        let mut steps = Vec::with_capacity(offsets.len());
        for offset in offsets {
            let to = end.plus(&self.frame.offset(offset));
            steps.push(Step { label: self.label, from: end, to: to.clone() });
            end = to;
        }
        let shift = end.minus(&self.at);
        self.at = self.at.plus(&shift.times(&times));
        self.route.repeat(times, shift, steps);
    }
}
