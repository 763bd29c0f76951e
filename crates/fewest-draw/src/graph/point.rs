//! Points, boxes and lines of several parts, on the page. There y goes downwards.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use crate::markup::put;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

impl Point {
    pub(crate) const fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }

    pub(crate) fn of_angle(radians: f64) -> Point {
        Point::new(radians.cos(), radians.sin())
    }

    pub(crate) fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    pub(crate) fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    /// The right-hand side of one who goes in this direction.
    pub(crate) fn right(self) -> Point {
        Point::new(-self.y, self.x)
    }

    /// A line too short to see, as part of a path. The cap of its stroke makes it a dot.
    pub(crate) fn dot(self) -> String {
        format!("M{self}h.01")
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", tenths(self.x), tenths(self.y))
    }
}

pub(crate) fn tenths(number: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (number * 10.0).round() / 10.0 + 0.0
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub(crate) low: Point,
    pub(crate) high: Point,
}

impl Bounds {
    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Bounds {
        let boxes = points.into_iter().map(|point| Bounds { low: point, high: point });
        boxes.reduce(Bounds::with).unwrap_or_default()
    }

    pub(crate) fn with(self, other: Bounds) -> Bounds {
        Bounds {
            low: Point::new(self.low.x.min(other.low.x), self.low.y.min(other.low.y)),
            high: Point::new(self.high.x.max(other.high.x), self.high.y.max(other.high.y)),
        }
    }

    pub(crate) fn padded(self, margin: f64) -> Bounds {
        let corner = Point::new(margin, margin);
        Bounds { low: self.low - corner, high: self.high + corner }
    }

    pub(crate) fn holds(self, point: Point) -> bool {
        (self.low.x..=self.high.x).contains(&point.x) && (self.low.y..=self.high.y).contains(&point.y)
    }

    /// It is 0 for a point within.
    pub(crate) fn distance(self, point: Point) -> f64 {
        let beyond = |low: f64, part: f64, high: f64| (low - part).max(part - high).max(0.0);
        beyond(self.low.x, point.x, self.high.x).hypot(beyond(self.low.y, point.y, self.high.y))
    }

    pub(crate) fn size(self) -> Point {
        self.high - self.low
    }
}

pub(crate) fn length(line: &[Point]) -> f64 {
    line.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum()
}

/// The point so far on from the line's middle, and the direction there.
pub(crate) fn along(line: &[Point], ahead: f64) -> (Point, Point) {
    let mut remaining = length(line) / 2.0 + ahead;
    let mut found = (line[0], Point::new(1.0, 0.0));
    for pair in line.windows(2).filter(|pair| pair[0] != pair[1]) {
        let span = (pair[1] - pair[0]).length();
        let direction = (pair[1] - pair[0]) * (1.0 / span);
        found = (pair[0] + direction * remaining.clamp(0.0, span), direction);
        if remaining <= span {
            break;
        }
        remaining -= span;
    }
    found
}

/// The direction in which the line leaves its first point.
pub(crate) fn setting_out(line: &[Point]) -> Point {
    along(line, f64::NEG_INFINITY).1
}

/// The line as part of a path.
pub(crate) fn path(line: &[Point]) -> String {
    let mut path = String::new();
    for (index, point) in line.iter().enumerate() {
        put!(path, "{}{point}", if index == 0 { 'M' } else { 'L' });
    }
    path
}
